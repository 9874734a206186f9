"""The words and the methods that several families share."""

from ledger.ideas.questions.shapes import Cue, Option, method

VARIATIONAL_WORDS = (
    r"vq[eacd]s?\b|variational(ly)? (quantum|circuit|algorithm|eigensolver)|paramet\w+ (quantum )?circuit|pqcs?\b|qaoa"
    r"|quantum approximate optim|quantum neural net|qnns?\b|quantum eigensolver|unitary coupled cluster|qml ansatz"
    r"|quantum natural gradient|born machine"
)
ON_CIRCUITS = (
    rf"{VARIATIONAL_WORDS}|quantum circuit|circuit depth|cnot|qubit gates|quantum (computer|hardware|processor)"
)
QAOA_WORDS = r"\w*qaoa|quantum approximate optimization|quantum alternating (operator|ansatz)"
TENSOR_WORDS = r"tensor (network|train|structured)|matrix product (state|operator)|mps\b|mera\b|ttns?\b|peps\b|dmrg"
FEWER = r"(fewer|reduc\w+|shallower|compact|lower\w*|minimiz\w+|sav\w+) (\S+ ){0,4}"
NEURAL_STATES = Cue(r"neural (network )?(quantum states?|wave ?function)|variational monte carlo|nqs\b", anywhere=-3)
NOISE = {"noise": 0.01}
UNDER_NOISE = ", at 1% two-qubit noise"
NOISY = r"noisy(?! intermediate)|noise\b|decoherence"
GROUND_STATES = (
    r"ground state|energ(y|ies)\b|vqe|eigen|hamiltonian|molecul|state preparation|prepar\w+ (\S+ ){0,4}states?"
)
LEARNING = r"classif|data ?sets?\b|support vector|feature map|auto ?encod|machine learning|neural net"
STARTS = r"initializ\w+|warm start\w*|initial (param|point|guess)\w*|pre ?train\w*|parameter transfer|meta learn\w*"
SAME_SHOTS = ", for the same number of shots"
DEEPER = r"deeper|(more|additional) layers|increas\w+ (the )?(\S+ )?(depth|number of layers)"
GENERIC = method(
    "ansatz",
    "hardware-efficient",
    "a hardware-efficient circuit",
    r"hardware efficient (ansatz|circuit)|heas?\b",
    r"brick ?(work|wall)|efficientsu2",
    short="hardware-efficient",
)
SHAPED = method(
    "ansatz",
    "hamiltonian-variational",
    "a circuit built from the Hamiltonian's own terms",
    r"hamiltonian variational|variational hamiltonian ansatz|hva\b",
    r"(problem|physics) (inspired|informed|tailored) (ansatz|circuit)",
    short="Hamiltonian-variational",
)
STAIRCASE = method(
    "ansatz",
    "mps",
    "a matrix-product (staircase) circuit",
    r"(matrix product( state)?|mps) (\S+ )?(circuit|ansatz|preparation)|staircase|sequential circuit",
    r"tensor network (\S+ )?(circuit|ansatz|pre ?train)|(mps|matrix product) (\S+ )?approximation",
    short="MPS circuit",
)
TREE = method(
    "ansatz",
    "tree",
    "a tree-tensor-network circuit",
    r"tree tensor|ttns?\b",
    r"qcnn|quantum convolutional|rg based",
    short="tree circuit",
)
MERA = method("ansatz", "mera", "a MERA circuit", r"d?mera\b|entanglement renormalization", short="MERA circuit")
SHALLOW = Option("shallow", "a circuit of two layers", {"layers": 2}, r"shallow\w*", short="two layers")
SMALL = method(
    "init",
    "small",
    "a start at small angles",
    r"small angle|(near )?identity initiali\w+|gaussian initiali\w+",
    short="small-angle start",
)
UNIFORM = method(
    "init",
    "uniform",
    "a uniformly random start",
    r"(random|uniform)(ly)? (parameter )?initiali\w+",
    short="random start",
)
