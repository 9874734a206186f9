"""Which circuit finds a ground state best."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import (
    DEEPER,
    FEWER,
    GENERIC,
    GROUND_STATES,
    LEARNING,
    NEURAL_STATES,
    NOISE,
    NOISY,
    ON_CIRCUITS,
    QAOA_WORDS,
    SHALLOW,
    SHAPED,
    TENSOR_WORDS,
    UNDER_NOISE,
    VARIATIONAL_WORDS,
)
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method, together

SHAPED_DEEP = replace(
    SHAPED, label="a six-layer Hamiltonian-variational circuit", settings={**SHAPED.settings, "layers": 6}
)
EXCHANGE = method(
    "ansatz",
    "exchange",
    "a circuit of symmetry-preserving exchange gates",
    r"su\(2\) (equivar|symm|invar)\w+|eswap|exchange gate|symmetry preserving",
    short="exchange gates",
)
UCCSD = method("ansatz", "uccsd", "UCCSD", r"uccsd|unitary coupled cluster", layers=1)
ADAPT = method("ansatz", "adapt", "ADAPT-VQE with up to 20 generators", r"adapt vqe", layers=20, short="ADAPT-VQE")
CONVERGED_ADAPT = replace(ADAPT, label="ADAPT-VQE grown to convergence", settings={**ADAPT.settings, "layers": 30})
DEEP = Option("deep", "a circuit of four layers", {"layers": 4}, DEEPER, short="four layers")
_CHEMISTRY = r"molecul|chemi|hartree|electronic|uccsd|coupled cluster|lih\b"
_SEARCHED = (
    r"adapt\b|adaptive\w* (\S+ ){0,2}(ansatz|vqe|variational|circuit|construct)|pools?\b|architecture search|qas\b"
    r"|reinforcement learning|evolutionary|genetic|prun\w+|automat\w+ (\S+ ){0,2}(design|ansatz|circuit)|ansatz search"
)

_CUES = (
    Cue(r"ansatz|adapt vqe|architecture search|coupled cluster|pools?\b|circuit (design|architecture|struct|topol)"),
    Cue(r"ansatz", title=1.3, own=0.65),
    Cue(r"expressib|depth (optimization|reduction)|number of layers|circuit depth", title=0.8, own=0.2),
    Cue(r"adapt vqe|adaptive (variational quantum eigen|vqe|ansatz)|(operator|generator|excitation) pool", 1.5, 1),
    Cue(r"architecture search|qas\b|ansatz (design|search|construction|selection|discovery)", 2, 1),
    Cue(r"circuit (design|architecture|structure|topolog)|entangl\w+ (topolog|pattern|layout|layer)", 1, 0.6),
    Cue(r"hardware efficient (ansatz|circuit)|hamiltonian variational|u?ccsd|unitary (coupled )?cluster", 1, 0.6),
    Cue(r"(propos|introduc|construct|design|develop|present|compar)\w* (\S+ ){0,8}ansatz", own=0.7),
    Cue(rf"{FEWER}(cnot|gate|parameter|depth|circuit|ansatz|layer)|(low|shallow) depth", 0.5, 0.4),
    Cue(r"(reinforcement learning|rl\b|evolutionary|genetic)\S* (\S+ ){0,9}(circuit|gate sequence|ansatz)", 1, 0.4),
    Cue(r"vqe|quantum eigensolver|molecul", anywhere=0.7),
    Cue(VARIATIONAL_WORDS, anywhere=1.3),
    Cue(ON_CIRCUITS, anywhere=1.7),
    Cue(r"", anywhere=-2.4),
    Cue(r"bethe ansatz", anywhere=-3),
    Cue(QAOA_WORDS, title=-2, own=-0.7),
    Cue(r"classif", own=-0.4),
    Cue(TENSOR_WORDS, title=-1.5, own=-0.4),
    Cue(r"barren plateau|trainability|mitigat|optimizers?\b|initializ|propagation", title=-0.9),
    Cue(r"emulat|simulator|gpu|compil|workflow|problem\b", title=-1.3),
    Cue(r"optimizers|resource estimat", own=-0.4),
    NEURAL_STATES,
)

_ASKED = (
    Question(
        "adaptive", _SEARCHED, (CONVERGED_ADAPT,), (UCCSD,), s.MOLECULES, needs=_CHEMISTRY, metric="cnots",
        why="A circuit grown for the problem spends parameters only where the energy gradient is large.",
        risk="Choosing each generator costs measurements that the gate count does not show.",
    ),
    Question(
        "adaptive", _SEARCHED, (ADAPT,), (GENERIC, SHAPED), (*s.SPINS, s.HUBBARD),
        why="A circuit grown for the problem spends parameters only where the energy gradient is large.",
        risk="A greedy choice can stall where every generator's gradient vanishes.",
    ),
    Question(
        "chemistry", _CHEMISTRY, (UCCSD,), (GENERIC,), s.MOLECULES, is_broad=True,
        why="Excitations from the Hartree-Fock state stay among states with the right number of electrons.",
        risk="UCCSD needs many more two-qubit gates, which a noiseless run does not punish.",
    ),
    Question(
        "symmetry",
        r"symmetry (preserv|adapt|aware|respect|protect|restrict)\w+|equivarian\w+|symmetries|symmetric",
        (EXCHANGE,), (GENERIC,), (s.HEISENBERG, s.J1J2, s.HEISENBERG_LADDER),
        why="A circuit that keeps the model's symmetry searches a far smaller space, which holds the ground state.",
        risk="The circuit starts from singlets, which are already close to the ground state.",
    ),
    Question(
        "depth", together(NOISY, rf"expressi|number of layers|overparam|{DEEPER}"),
        (replace(DEEP, name="noisy-deep"),), (SHALLOW,), s.SPINS,
        why="Further layers reach more entangled states.", condition=UNDER_NOISE, problem=NOISE,
        risk="The best depth depends on the strength of the noise, and only one strength is tried at first.",
    ),
    Question(
        "depth", r"deeper|(more|three|four) layers|increasing (\S+ )?depth|layers (needed|required|suffice)",
        (DEEP,), (SHALLOW,), s.SPINS,
        why="Further layers reach more entangled states.",
        risk="A deeper circuit contains the shallower one, so only a harder optimisation can make it lose.",
    ),
    Question(
        "structure", r"ansatz\w*|problem (inspired|specific|tailored)|physics (informed|inspired)|topolog\w+",
        (SHAPED_DEEP,), (GENERIC,), (*s.SPINS, s.HUBBARD), is_broad=True,
        why="Gates that follow the problem's couplings put entanglement where the ground state has it.",
        risk="With about as many parameters, this circuit has several times the two-qubit gates.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES, _ASKED, metric="energy_error", qubits=6, most_qubits=8, task=GROUND_STATES, elsewhere=LEARNING
)
