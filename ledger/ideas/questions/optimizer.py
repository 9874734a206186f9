"""How a variational circuit is best trained."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import FEWER, NEURAL_STATES, QAOA_WORDS, SMALL, STARTS, UNIFORM, VARIATIONAL_WORDS
from ledger.ideas.questions.shapes import Cue, Question, Questions, method, together

NATURAL = method(
    "optimiser",
    "natural-gradient",
    "the quantum natural gradient",
    r"natural gradient|qngd?\b",
    short="natural gradient",
)
DESCENT = method("optimiser", "gradient-descent", "gradient descent", r"(?<!natural )gradient descent|sgd\b")
ADAM = method("optimiser", "adam", "Adam", r"adam\b", r"momentum|velocity|inertia\w*")
LBFGS = method("optimiser", "l-bfgs", "L-BFGS", r"(l )?bfgs|quasi newton")
SPSA = method("optimiser", "spsa", "SPSA", r"spsa|simultaneous perturbation")
COBYLA = method("optimiser", "cobyla", "COBYLA", r"cobyla", r"surrogate|bayesian|(gradient|derivative) free")
_OPTIMISED = (*s.SPINS, s.H2, s.H4, replace(s.MAXCUT, akin=f"qaoa|{s.MAXCUT.akin}"))
_SAME_CIRCUITS = ", for the same number of circuit evaluations"

_CUES = (
    Cue(rf"{VARIATIONAL_WORDS}|circuit optimization"),
    Cue(r"optimizers?\b", title=2, own=0.9),
    Cue(r"natural gradient|qng\b|bayesian optimization|spsa|cobyla|bfgs|rotosolve|adam\b|nelder|cma es", 2, 0.8),
    Cue(r"(gradient|derivative) (free|descent)|surrogate (model|based|guided)|metaheuristic|riemannian", 1.5, 0.6),
    Cue(r"learning rate|trust region|newton|momentum based|update (rule|the param)|step size", 1, 0.6),
    Cue(r"initializ|warm start|initial (param|point|guess)|parameter (transfer|predict)|meta learn", 2, 0.9),
    Cue(r"(faster|accelerat\w+|improv\w+) (\S+ ){0,2}convergence|converg\w+ (\w+ )?(faster|speed|rate|eff)", 1, 0.6),
    Cue(rf"{FEWER}(iteration|(circuit |function )?evaluation|optimization step)|local (minima|optima)", own=0.7),
    Cue(r"(optimization|training) (strateg|method|scheme|technique)|parameter (optimization|update)", 1.2, 0.4),
    Cue(r"(optimization|optimizing|training) (for |of |in )?(\w+ )?(variational|vq|paramet)|descent", title=1.2),
    Cue(r"(than|over|outperform\w*|against|compared (to|with)) (\S+ ){0,3}(optimizers|adam|cobyla|spsa|bfgs)", own=1),
    Cue(r"", anywhere=0.5),
    Cue(QAOA_WORDS, title=-0.8),
    Cue(r"mixer|phase estimation", title=-1.5, own=-0.7),
    Cue(r"classif", own=-0.4),
    NEURAL_STATES,
)

_ASKED = (
    Question(
        "geometry", r"natural gradient|qngd?\b|fubini|fisher information|riemannian|metric tensor", (NATURAL,),
        (DESCENT, ADAM, LBFGS, SPSA), _OPTIMISED, condition=_SAME_CIRCUITS,
        why="Steps measured by the change of the state, not of the angles, avoid flat and steep directions.",
        risk="Neither optimiser is tuned to the problem, and tuning could change their order.",
    ),
    Question(
        "start", STARTS, (SMALL,), (UNIFORM,), _OPTIMISED, condition=_SAME_CIRCUITS,
        why="A start near a sensible state has useful gradients and avoids distant local minima.",
        risk="Small angles are the simplest informed start. A learnt one may do better, and costs more to find.",
    ),
    Question(
        "shots", r"shot noise|finite (shot|sampling)|sampling noise|shots?\b", (SPSA,),
        (COBYLA, ADAM, DESCENT, LBFGS), (s.TFIM, s.HEISENBERG, s.H2, s.MAXCUT), problem={"shots": 1000},
        both={"budget": 200},
        condition=f"{_SAME_CIRCUITS}, at 1,000 shots each",
        why="A stochastic method averages out shot noise that misleads one built for exact values.",
        risk="The order of optimisers often changes with the number of shots.",
    ),
    Question(
        "gradient-free",
        r"(gradient|derivative) free|bayesian|cobyla|metaheuristic|evolutionary|differential evolution|swarm|"
        + together("surrogate", "optimiz"),
        (COBYLA,), (DESCENT, ADAM, LBFGS, SPSA), _OPTIMISED, condition=_SAME_CIRCUITS, both={"budget": 300},
        why="A model of the landscape reuses past evaluations, while each gradient costs two circuits per parameter.",
        risk="Methods without gradients lose ground as parameters are added.",
    ),
    Question(
        "update", r"optimizers?\b|converg\w+|update\w*", (LBFGS, ADAM),
        (DESCENT, ADAM, LBFGS, COBYLA, SPSA), _OPTIMISED,
        condition=_SAME_CIRCUITS, both={"budget": 500}, is_broad=True,
        why="An update that remembers earlier gradients adapts its steps to the curvature of the landscape.",
        risk="Exact gradients favour curvature estimates that shot noise would spoil.",
    ),
)  # fmt: skip

QUESTIONS = Questions(_CUES, _ASKED, metric="energy_error", qubits=6, most_qubits=8)
