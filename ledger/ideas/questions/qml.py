"""Quantum classifiers against tuned classical ones."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import DEEPER, NOISE, UNDER_NOISE
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method

KERNEL = method(
    "model",
    "quantum-kernel",
    "a quantum fidelity kernel",
    r"(quantum|fidelity) kernels?|qsv[mc]|quantum support",
    short="quantum kernel",
)
PROJECTED = method(
    "model",
    "projected-kernel",
    "a projected quantum kernel",
    r"projected (quantum )?kernel",
    r"reservoir|extreme learn",
    short="projected kernel",
)
CLASSIFIER = method(
    "model",
    "variational",
    "a variational quantum classifier",
    r"variational quantum classifier|vqcs?\b|quantum neural network|qnns?\b",
    r"quantum (classifier|models?\b)",
    short="variational classifier",
)
SVM = method(
    "model",
    "rbf-svm",
    "a tuned RBF support vector machine",
    r"rbf|radial basis|classical (svm|kernel|support)",
    short="RBF SVM",
)
MLP = method(
    "model",
    "mlp",
    "a tuned classical neural network",
    r"mlp|multi ?layer perceptron|classical (neural network|nns?\b)",
    r"classical (\S+ ){0,2}(baseline|counterpart|model|\w*net\b|network|cnn|lstm|architecture|method|approach)"
    r"|purely classical",
    short="MLP",
)
LOGISTIC = method("model", "logistic", "tuned logistic regression", r"logistic regression", short="logistic regression")
THREE_LAYERS = Option("deep", "a circuit of three layers", {"layers": 3}, DEEPER, short="three layers")
ONE_LAYER = Option("shallow", "a circuit of one layer", {"layers": 1}, r"shallow\w*|single layer", short="one layer")
ANGLE = method("encoding", "angle", "angle encoding", r"angle (\w )?(encod|embedd)ing")
AMPLITUDE = method("encoding", "amplitude", "amplitude encoding", r"amplitude (encod|embedd)ing")
ZZ = method("encoding", "zz", "the entangling ZZ feature map", r"zz ?(feature ?)?map|zz encoding|iqp", short="ZZ map")
_LEARNER = (
    r"quantum (machine learning|kernel|support vector|(\w+ ){0,2}neural net|(\w+ )?classifier|feature map|reservoir"
    r"|extreme|(enhanced )?long short|transformer|convolution)|qml\b|qsv[mcr]|q[cr]?nns?\b|qlstm|hqc?nn|qrc\b"
    r"|quanvolution|re ?uploading|vqcs?\b"
    r"|hybrid (quantum classical|classical quantum) (\w+ )?(neural|model|net|arch|\w*encoder)"
    r"|(classical and quantum|quantum and classical) (neural|model|machine|classifier)|quantum (auto)?encoder"
    r"|quantum (learning )?models"
)

_CUES = (
    Cue(rf"{_LEARNER}|variational quantum circuit|paramet\w+ quantum (circuit|architecture)"),
    Cue(_LEARNER, title=0.6, own=0.3),
    Cue(r"classif|regression|forecast|predicti|supervised|(anomaly|fraud|\w+) detection|recognition", 0.6, 0.3, 0.8),
    Cue(
        r"\w*mnist|iris\b|cifar|breast cancer|datasets?\b|data sets?\b|(medical|image|signal|real world) data",
        0,
        0,
        0.9,
    ),
    Cue(r"\w*mnist|iris\b|cifar|wine\b", anywhere=0.5),
    Cue(
        r"accurac|f1\b|auc\b|rmse|mean (squared?|absolute) error|mse\b|performance metrics|generalization",
        anywhere=0.6,
    ),
    Cue(
        r"classical (\S+ ){0,2}(baseline|counterpart|model|svm|kernel|neural|net|c?nn|method|approach|machine|lstm)"
        r"|mlps?\b|perceptron|random forest|xgboost|rbf",
        own=0.6,
        anywhere=0.2,
    ),
    Cue(
        r"quantum (kernel|support vector)|qsv[mc]|feature map|(angle|amplitude|data|feature) (encod|embed)",
        0.5,
        0.4,
    ),
    Cue(
        r"outperform|competitive|comparable|superior|experiments|benchmark|we (\w+ )?(evaluate|assess)",
        anywhere=0.4,
    ),
    Cue(r"", anywhere=-0.8),
    Cue(r"generative|gans?\b|born machine|reinforcement learning|policy|diffusion model|physics informed", -2, -0.5),
    Cue(r"attack|adversar|backdoor|privacy|federated|unlearning|watermark|testing|reservoir comput", -1, -0.2),
    Cue(r"complexity|error correction|theory|annealing|metrology|quantum inspired", title=-1.2),
    Cue(r"we (\w+ )?(prove|establish|derive)", own=-0.3),
)

_ASKED = (
    Question(
        "encoding",
        r"(angle|amplitude) (encod|embedd)ing"
        r"|(encoding|embedding|feature map)s? (strateg|scheme|choice|method|design)\w*",
        (ANGLE, AMPLITUDE), (ZZ, AMPLITUDE, ANGLE), s.DATA, both={"model": "quantum-kernel"},
        condition=", in a quantum kernel",
        why="A simpler encoding gives a smoother kernel, which generalises from fewer samples.",
        risk="The scale of the inputs can matter more than the choice of encoding.",
    ),
    Question(
        "depth", rf"{DEEPER}|depth (improves|increases|versus)|with (circuit )?depth", (THREE_LAYERS,),
        (ONE_LAYER,), s.DATA, both={"model": "variational"}, condition=", in a variational quantum classifier",
        why="Further trained layers let a classifier draw more intricate boundaries.",
        risk="A few principal components are almost linearly separable, which leaves depth little to add.",
    ),
    Question(
        "noise", r"depolariz\w+|(under|with|to) (\S+ ){0,2}noise|noisy (?!intermediate)",
        (replace(KERNEL, name="noisy-kernel"),), (SVM, LOGISTIC), s.DATA, needs=KERNEL.words,
        condition=UNDER_NOISE, problem=NOISE,
        why="Depolarising noise mostly rescales a kernel, which a support vector machine can absorb.",
        risk="The kernel is exact. A rescaled one needs more shots, which are not counted.",
    ),
    Question(
        "features", r"projected (quantum )?kernels?|reservoirs?|extreme learning|quantum features", (PROJECTED,),
        (SVM, MLP, LOGISTIC), s.DATA,
        why="Local measurements of a fixed circuit give nonlinear features that do not concentrate as fidelities do.",
        risk="Features from so few qubits are easy to compute classically, so a win is no quantum advantage.",
    ),
    Question(
        "kernel", r"kernels?\b|qsv[mcr]s?|support vector", (KERNEL,), (SVM, LOGISTIC), s.DATA,
        why="A quantum feature map may separate classes that a radial kernel does not.",
        risk="Small public data sets are nearly saturated, which leaves little room for either model to win.",
    ),
    Question(
        "scarce", r"(data|sample) (efficien\w+|limited|scarc\w+)|few shot|(limited|scarce|small|low) (training )?data",
        (replace(CLASSIFIER, name="variational-on-few"),), (MLP, SVM, LOGISTIC), s.DATA,
        condition=", from 40 training examples", problem={"samples": 60},
        why="A circuit's bounded, smooth outputs may overfit a small sample less.",
        risk="Twenty test examples a seed measure the accuracy coarsely.",
    ),
    Question(
        "classifier", r"neural net\w*|variational|vqcs?\b|q[cr]?nns?\b|classifiers?|hybrid", (CLASSIFIER,),
        (MLP, SVM, LOGISTIC), s.DATA, is_broad=True,
        why="A trained circuit may fit the classes with fewer parameters, and so generalise better.",
        risk="The circuit stands alone here. In a hybrid model, the classical layers may do most of the work.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES,
    _ASKED,
    metric="accuracy",
    qubits=4,
    most_qubits=6,
    task=r"classif|detection|recognition|diagnos|tagging|\w*mnist|iris|f1\b|auc\b|support vector|svm",
    elsewhere=r"regression(?<!logistic regression)|regressor|forecast|time series|r?mse\b|mean squared"
    r"|reconstruction|bayesian optim|fitting|clustering|sharpe|attack success",
)
