"""Which way to simulate time evolution errs least."""

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import NOISY
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method, together

TROTTER = method(
    "method", "trotter", "a fixed second-order product formula", r"trotter\w*|product formula", short="Trotter"
)
QDRIFT = method("method", "qdrift", "qDRIFT", r"qdrift")
SHUFFLED = method(
    "method",
    "randomised",
    "a product formula in random order",
    r"randomized (\S+ )?(trotter|product)\w*",
    short="random order",
)
VARIATIONAL = method(
    "method",
    "variational",
    "a variationally trained circuit",
    r"(?<!non )variational(ly)?\b(?! quantum eigen)",
    short="variational evolution",
)
_FORMULA = r"(?=\S* ((and|or|to) \w+ order |\S+ )?(\w*trotter|product|formula|suzuki|splitting|decompos|scheme|pf))"
FIRST = Option(
    "order-1", "the first-order formula", {"order": 1}, rf"first order{_FORMULA}|lie trotter", short="first order"
)
SECOND = Option(
    "order-2", "the second-order formula", {"order": 2}, rf"second order{_FORMULA}|strang\b", short="second order"
)
FOURTH = Option(
    "order-4",
    "the fourth-order formula",
    {"order": 4},
    r"fourth order",
    r"high(er)? order|yoshida|multi product",
    short="fourth order",
)
LOW_ENERGY = method(
    "state", "ground", "evolving the ground state", akin=r"low energy|eigenstates?", short="ground state"
)
PRODUCT = method("state", "neel", "evolving the Néel state", r"neel", r"product states?", short="Néel state")
TYPICAL = method(
    "state", "random", "evolving a random state", r"random (input|initial|state)s?|average case", short="random state"
)
MANY_STEPS = Option(
    "8-steps", "a run of 8 Trotter steps", {"steps": 8}, akin=r"(more|8) (trotter )?steps", short="8 Trotter steps"
)
FEW_STEPS = Option("4-steps", "a run of 4 steps", {"steps": 4}, akin=r"(fewer|4) (trotter )?steps", short="4 steps")
_SAME_GATES = ", for the same number of gates"
_GATES = {"gates": 1000}
_EVOLVED = (s.HEISENBERG, s.TFIM, s.XXZ, s.HUBBARD)

_CUES = (
    Cue(r"trotter|product formula|qdrift|suzuki"),
    Cue(r"trotter|product formula|qdrift", title=2.5, own=1),
    Cue(r"trotter steps|algorithmic errors?|exact (time )?evolution|(gate|cnot) count", own=0.4),
    Cue(r"trotter\w* (error|number|step size)|(first|second|fourth|high|higher) order (\S+ )?(trott|prod)", own=0.8),
    Cue(r"commutator (scaling|bound)|error (bound|scaling|analysis)|randomiz|step size|time steps?\b", own=0.4),
    Cue(r"(than|over|(compared|relative) (to|with)|outperform\w*|against) (\S+ ){0,4}(trotter|product f)", own=1.3),
    Cue(r"hamiltonian simulation|time evolution", title=0.9, anywhere=0.6),
    Cue(r"without trotter|trotter (error )?free|imaginary time|monte carlo|t (gate|cost)|toffoli", anywhere=-0.9),
    Cue(r"ground state|qaoa|control", title=-1.2),
)

_ASKED = (
    Question(
        "random", r"qdrift|random(ized|ization)\b|stochastic", (SHUFFLED, QDRIFT), (TROTTER,), _EVOLVED,
        why="Random choices turn coherent errors, which add up, into incoherent ones, which partly cancel.",
        risk="The gain depends on how unequal the terms are, and on the accuracy that is asked for.",
        condition=_SAME_GATES, both=_GATES,
    ),
    Question(
        "variational", r"(?<!non )variational\w*|compress\w+|optimized (\S+ )?circuits?", (VARIATIONAL,), (TROTTER,),
        _EVOLVED[:3],
        why="Trained angles can absorb the leading error of a product formula.",
        risk="Training uses the exact evolution, which a large system does not have.",
        condition=", at two steps", both={"steps": 2},
    ),
    Question(
        "state", r"low energy|initial states?|input states?|state dependent", (LOW_ENERGY, PRODUCT),
        (TYPICAL,), _EVOLVED[:3], condition=", with the same product formula",
        why="The error depends on the commutators in the state at hand, which can be far below their norm.",
        risk="One special state need not stand for the class that a bound covers.",
    ),
    Question(
        "noise", together(NOISY, r"trotter (steps?|number|error|depth)|step size|time steps?"),
        (MANY_STEPS,), (FEW_STEPS,), _EVOLVED[:3],
        why="More steps shrink the Trotter error, and may gain more than their gates' noise costs.",
        risk="The best number of steps moves with the noise and the evolution time.",
        condition=", at 0.1% two-qubit noise", problem={"noise": 0.001},
    ),
    Question(
        "order", rf"(first|second|fourth|high|higher) order{_FORMULA}|multi product|yoshida",
        (FOURTH, SECOND), (SECOND, FIRST), _EVOLVED,
        why="A higher order cancels more commutators, at the price of fewer steps for the same gates.",
        risk="Which order wins depends on the budget: low orders win when it is small.",
        condition=_SAME_GATES, both=_GATES,
    ),
)  # fmt: skip

QUESTIONS = Questions(_CUES, _ASKED, metric="state_error", qubits=6, most_qubits=8, elsewhere=r"tight(er)?\b|zeno")
