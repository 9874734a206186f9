"""How to estimate an energy from few shots."""

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import FEWER, SAME_SHOTS
from ledger.ideas.questions.shapes import Cue, Question, Questions, method

SHADOWS = method(
    "method",
    "shadows",
    "uniform shadow estimation",
    r"classical shadows?|shadow estimation",
    r"shadow tomography",
    short="classical shadows",
)
BIASED = method(
    "method",
    "biased-shadows",
    "locally biased shadow estimation",
    r"locally biased|biased (classical )?shadows?",
    short="biased shadows",
)
DERANDOMISED = method(
    "method", "derandomised", "derandomised shadow estimation", r"derandomiz\w+", short="derandomised shadows"
)
GROUPED = method(
    "method", "grouped", "measuring commuting groups", r"grouping|commuting (group|set)s?", short="grouping"
)
DIRECT = method("method", "direct", "measuring term by term", r"direct(ly)? measur\w+", short="term by term")
_MEASURED = (s.H4, s.LIH, s.WATER, s.TFIM, s.HEISENBERG, s.HUBBARD)

_CUES = (
    Cue(
        r"shadow|randomized measurement|(pauli|commuting|measurement|observable|operator) group|shot (alloc|budget)"
        r"|grouping|measurement (overhead|cost|reduction|setting|budget|scheme)|number of (measurements|shots)"
    ),
    Cue(r"classical shadow|shadow (estimat|tomograph|protocol|importance)|(?<!with )shadows\b|derandomiz", 2, 0.9),
    Cue(r"(pauli|commuting|measurement|observable|operator) group|grouping|shot (alloc|frugal)", 2, 1),
    Cue(rf"{FEWER}(measurements|shots|measurement (overhead|cost|setting|count|budget))", 2, 1.3),
    Cue(r"estimat\w+ (\S+ ){0,4}(observable|expectation|energ)|(observable|energy|fidelity) estimat", 1, 0.4),
    Cue(r"variance|qubit ?wise|measurement (circuit|setting|bases)", own=0.4),
    Cue(r"molecul|hamiltonian|pauli (string|operator|term)", anywhere=0.5),
    Cue(r"measurement", title=0.6),
    Cue(r"copy|metrolog|adversar", title=-1),
    Cue(r"lower bound|copies|cryptograph|black hole|continuous variable|bosonic|photon", anywhere=-1.3),
)

_ASKED = (
    Question(
        "grouping", r"grouping|commut\w+|shot allocation|simultaneous\w*|measurement (settings|circuits)", (GROUPED,),
        (DIRECT, SHADOWS), _MEASURED, condition=SAME_SHOTS,
        why="Terms that commute share their shots.",
        risk="Groups commute qubit by qubit. Larger groups need entangling gates, and bring their noise.",
    ),
    Question(
        "tailored",
        r"derandomiz\w+|biased"
        r"|(optimal|optimized|improv\w+|adaptive|tailored) (\S+ ){0,3}(shadow|measurement|estimat)\w*",
        (BIASED, DERANDOMISED), (SHADOWS,), _MEASURED, condition=SAME_SHOTS,
        needs=r"shadow|randomized measurement",
        why="Bases chosen with the observable in mind hit its heavy terms more often.",
        risk="The gain is for one known observable, while uniform shadows serve any that is asked later.",
    ),
    Question(
        "shadows", r"shadows?\b|randomized measurements?", (SHADOWS,), (DIRECT, GROUPED), _MEASURED,
        condition=SAME_SHOTS,
        why="Each random measurement informs many terms at once.", needs=r"shadow|randomized measurement",
        risk="The variance of local shadows grows exponentially with the weight of a term.",
    ),
    Question(
        "grouping", r"(fewer|number of) measurements|measurement (cost|overhead)|shots",
        (GROUPED,), (DIRECT,), _MEASURED, condition=SAME_SHOTS,
        why="Terms that commute share their shots.",
        risk="Groups commute qubit by qubit. Larger groups need entangling gates, and bring their noise.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES,
    _ASKED,
    metric="error",
    qubits=6,
    most_qubits=10,
    elsewhere=r"classif|erasure|homodyne|lindblad|communicat|nonlocal game|copy measurement"
    r"|entanglement (verif|detect)",
)
