"""Which error mitigation is worth its shots."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import SAME_SHOTS
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method

RAW = method(
    "method",
    "none",
    "no mitigation",
    r"unmitigated|without (\S+ )?mitigation|raw (result|estimate|data|output|value)s?",
)
ZNE = method("method", "zne", "zero-noise extrapolation", r"zero noise extrapolation|zne\b", short="ZNE")
PEC = method("method", "pec", "probabilistic error cancellation", r"error cancell?ation|pec\b", short="PEC")
MISTAKEN = Option(
    "misjudged-pec",
    "error cancellation that underrates the noise by 30%",
    {"method": "pec", "assumed": 0.7},
    short="miscalibrated PEC",
)
CDR = method("method", "cdr", "Clifford data regression", r"clifford data regression|cdr\b")
READOUT = method("method", "readout", "readout correction", r"(readout|measurement) (error )?mitigation")
RICHARDSON = method("extrapolation", "richardson", "Richardson extrapolation", r"richardson", r"polynomial")
EXPONENTIAL = method(
    "extrapolation", "exponential", "exponential extrapolation", r"exponential (extrapolation|fit|model)"
)
LINEAR = method("extrapolation", "linear", "linear extrapolation", r"linear (extrapolation|fit)")
_MITIGATED = (s.TFIM, s.HEISENBERG, s.H2, s.MAXCUT)

_CUES = (
    Cue(r"(error|noise|readout) mitigat|zero noise|zne\b|error cancell?ation|virtual distillation|qem\b"),
    Cue(r"(error|noise|readout) mitigat|qem\b", title=2.4, own=0.9),
    Cue(r"zero noise|zne\b|probabilistic error|pec\b|clifford data|virtual distill|symmetry verif", 2.7, 1.9),
    Cue(r"unmitigated|mitigated|sampling (overhead|cost)|(un)?bias\b|extrapolat|noise inver|twirl", 1, 0.5),
    Cue(r"(improv|reduc|recover|suppress)\w+ (\S+ ){0,6}(error|accura|fidelity|noise|variance)", own=0.4),
    Cue(r"mitigation (technique|method|protocol|scheme|strateg)", own=0.3, anywhere=0.6),
    Cue(
        r"decod(er|ing)|surface code|logical (qubit|sub)|decoupling|erasure|pulse|key distribution|photon",
        0,
        0,
        -1.1,
    ),
)

_ASKED = (
    Question(
        "readout", r"readout|measurement error|spam\b", (READOUT,), (RAW,), _MITIGATED,
        why="Inverting the readout errors removes their bias, at a small cost in variance.",
        risk="Independent, known flips are the easy case: crosstalk and errors of preparation are left out.",
        condition=f"{SAME_SHOTS} and 2% readout error", problem={"readout": 0.02},
    ),
    Question(
        "mismatch",
        r"mismatch\w*|(imperfect|inaccurate|incorrect) (\S+ )?(noise|model|character)\w*|drift\w*|model violation",
        (MISTAKEN,), (ZNE,), _MITIGATED, condition=SAME_SHOTS,
        why="Cancelling most of the noise may leave less bias than extrapolating without a model of it.",
        risk="Only the strength of the noise is misjudged here, and not its form.",
    ),
    Question(
        "learnt",
        r"clifford data|cdr\b|(?<!quantum )(machine learning|neural)|deep learning|transformer|data driven"
        r"|learning based|training (data|circuits)",
        (CDR,), (ZNE, RAW), _MITIGATED, condition=SAME_SHOTS,
        why="A correction fitted on similar circuits with known answers needs no model of the noise.",
        risk="Depolarising noise is nearly a rescaling, which is the easiest thing to learn.",
    ),
    Question(
        "overhead", r"(sampling|runtime|shot) (overhead|cost)", (replace(ZNE, name="zne-overhead"),), (PEC,),
        _MITIGATED, metric="overhead", needs=f"{ZNE.words}|{PEC.words}",
        why="Extrapolation multiplies the variance by a constant, and cancellation by a factor for each noisy gate.",
        risk="Extrapolation leaves a bias that the overhead does not show, and the order changes with the gate count.",
    ),
    Question(
        "cancellation", r"error cancell?ation|pec\b|quasi ?probabilit\w+|(invert|invers|revers)\w+ (\S+ ){0,4}noise",
        (PEC,), (ZNE, RAW), _MITIGATED, condition=SAME_SHOTS,
        why="Inverting known noise leaves no bias, which pays as long as its sampling overhead is small.",
        risk="The noise is known exactly here, and the overhead grows exponentially with the gates.",
    ),
    Question(
        "extrapolation",
        r"richardson|(polynomial|exponential|linear) (extrapolation|fit)|extrapolation (model|method|function)s?",
        (EXPONENTIAL, RICHARDSON), (LINEAR,), _MITIGATED, condition=SAME_SHOTS, both={"method": "zne"},
        why="A curve that follows the true decay leaves less bias than a line.",
        risk="A more flexible fit amplifies shot noise.",
    ),
    Question(
        "gain", r"mitigat\w+|zero noise|zne\b", (ZNE,), (RAW,), _MITIGATED, condition=SAME_SHOTS,
        is_broad=True,
        why="Runs at amplified noise show the trend of the bias, which can then be taken out.",
        risk="Noise is scaled exactly here, which gate folding on a device only approximates.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES,
    _ASKED,
    metric="error",
    qubits=4,
    most_qubits=6,
    elsewhere=r"logical|fault toleran|surface code|gkp|gottesman|bosonic|photonic|error correct",
)
