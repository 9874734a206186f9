"""How QAOA is started, mixed and deepened, and whether it beats classical heuristics."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import DEEPER, NOISE, NOISY, QAOA_WORDS, UNDER_NOISE
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method, together

WARM = method("init", "warm", "QAOA from a classical warm start", r"warm start\w*", short="warm start")
TRANSFER = method(
    "init", "transfer", "QAOA from angles trained on another graph", r"transfer\w*", short="transferred angles"
)
INTERP = method(
    "init", "interp", "QAOA grown layer by layer", r"interp\b|layer ?wise|layer by layer", short="layerwise QAOA"
)
RAMP = method("init", "ramp", "QAOA from a linear ramp", r"linear (ramp|schedule)|lr qaoa", short="linear ramp")
RANDOM_ANGLES = method("init", "random", "QAOA from random angles", r"random(ly)? initiali\w+", short="random angles")
XY = method("mixer", "xy", "QAOA with the XY mixer", r"xy\b(?! model)", short="XY mixer")
GROVER = method("mixer", "grover", "QAOA with the Grover mixer", r"grover (\S+ )?mixer", short="Grover mixer")
X = method(
    "mixer", "x", "QAOA with the X mixer and a penalty", r"x mixer|transverse field mixer|penalt\w+", short="penalty"
)
QAOA = method("method", "qaoa", "two-layer QAOA", r"qaoa", short="QAOA")
GREEDY = method("method", "greedy", "greedy search", r"greedy")
ROUNDING = method(
    "method",
    "goemans-williamson",
    "Goemans-Williamson rounding",
    r"goemans",
    r"semi ?definite|sdp\b",
    short="Goemans-Williamson",
)
ANNEALING = method("method", "annealing", "simulated annealing", r"simulated annealing")
THREE_ROUNDS = Option(
    "depth-3", "QAOA of depth 3", {"layers": 3}, DEEPER, r"(depth|p ?=) ?[2-9]\b", short="depth-3 QAOA"
)
ONE_ROUND = Option(
    "depth-1", "QAOA of depth 1", {"layers": 1}, r"p ?= ?1\b|depth (one|1)\b|single layer", short="depth-1 QAOA"
)

_CUES = (
    Cue(rf"{QAOA_WORDS}|max ?cut|falqon|feedback based (quantum )?(optim|algorithm)|xy mixer"),
    Cue(QAOA_WORDS, title=2.5, own=1.1),
    Cue(r"falqon|feedback based", title=1.2, own=0.6),
    Cue(r"combinatorial|qubo|binary optimization|constrain", anywhere=0.4),
    Cue(r"approximation ratio|mixer|max ?cut|warm start|linear ramp|angles|schedule", title=0.8, own=0.65),
    Cue(r"(outperform|compar|against)\w* (\S+ ){0,6}(qaoa|classical|greedy|annealing)", own=0.4),
    Cue(r"variational|quantum algorithm|quantum optimization", anywhere=0.4),
    Cue(r"compil|transpil|qubit (mapping|routing)|simulator\b|gpu|cutting|error (mitig|corr|det)", title=-2.5),
    Cue(r"compil|transpil|swap (gate|network|overhead)|ghz|grover's|circuit cutting|fault toleran|discuss", own=-0.6),
)

_ASKED = (
    Question(
        "mixer",
        r"(xy|grover|constraint preserving) (\S+ )?mixers?|(in)?feasible (sub|sol|sta)\w+"
        r"|constraint (aware|preserv)|hard constraints|penalty",
        (XY, GROVER), (X,), (s.BISECTION,), metric="optimal_probability",
        why="A mixer that keeps the constraint wastes no amplitude on infeasible strings.",
        risk="Preparing the feasible starting state and applying the mixer take gates that are not counted against it.",
    ),
    Question(
        "warm-start", r"warm start\w*|initial states?|biased", (WARM,), (RAMP, RANDOM_ANGLES), s.GRAPHS,
        why="A classical solution puts amplitude near good cuts before the first layer.",
        risk="The classical solution may deserve all the credit: on small graphs it is often optimal.",
    ),
    Question(
        "transfer", r"transfer\w*|(parameter|angle) concentration|fixed angle|meta learn\w*"
        r"|predict\w+ (\S+ ){0,3}(parameter|angle)s",
        (TRANSFER,), (RANDOM_ANGLES, RAMP), s.GRAPHS, both={"budget": 40}, condition=", within 40 evaluations",
        why="Good angles are nearly the same for all graphs of one kind.",
        risk="Angles may transfer far less well between graphs of different degree or weights.",
    ),
    Question(
        "schedule",
        r"schedules?\b|linear ramp|initializ\w+|adiabatic|layer ?wise"
        r"|(parameter|angle) (setting|optimiz\w+|select\w+)",
        (RAMP, INTERP), (RANDOM_ANGLES,), s.GRAPHS, both={"layers": 4}, condition=", at depth 4",
        why="Good angles change smoothly from layer to layer, as in an anneal.",
        risk="Given enough evaluations, random starts catch up at low depth.",
    ),
    Question(
        "noise", together(rf"{NOISY}|hardware|device|processor", r"depth|deep|layers|rounds|shallow"),
        (replace(THREE_ROUNDS, name="noisy-depth-3"),), (ONE_ROUND,),
        s.GRAPHS,
        why="Each layer improves the ideal result, and may gain more than its noise costs.",
        risk="Real devices add routing gates and coherent errors that this noise leaves out.",
        condition=UNDER_NOISE, problem=NOISE,
    ),
    Question(
        "depth", r"deeper|depth \d.* depth \d|(increasing|with|dynamic) (circuit )?depth|more layers",
        (THREE_ROUNDS,), (ONE_ROUND,), s.GRAPHS,
        why="Each layer lets a node feel the graph one step further away.",
        risk="On a small graph three layers already reach every node, which they do not on a large one.",
    ),
    Question(
        "classical",
        r"classical (\S+ )?(algorithm|solver|heuristic|baseline|method)s?|goemans|simulated annealing|greedy|sdp\b"
        r"|quantum advantage",
        (QAOA,), (GREEDY, ROUNDING, ANNEALING), s.GRAPHS,
        why="Interference can favour good solutions that local moves do not reach.",
        risk="Classical heuristics solve graphs this small almost exactly, so this sets a bar and says nothing of "
        "scaling.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES, _ASKED, metric="approximation_ratio", qubits=8, most_qubits=12, elsewhere=r"boltzmann|gibbs"
)
