"""Tensor networks, as circuits and as their classical rival."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import (
    GENERIC,
    GROUND_STATES,
    LEARNING,
    MERA,
    ON_CIRCUITS,
    STAIRCASE,
    TENSOR_WORDS,
    TREE,
    VARIATIONAL_WORDS,
)
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method, together

GENERIC_DEEP = replace(
    GENERIC, label="a nine-layer hardware-efficient circuit", settings={**GENERIC.settings, "layers": 9}
)
TRUNCATED = method(
    "ansatz",
    "truncation",
    "a classical matrix product state of bond dimension 4",
    r"bond dimension",
    bond=4,
    short="classical MPS",
)
SNAKE = Option("snake", "a snake order of the sites", {"order": "snake"}, r"snake", short="snake order")
ROWS = Option("rows", "row-by-row order", {"order": "natural"}, short="row order")

_CUES = (
    Cue(TENSOR_WORDS, title=1.2, own=0.4),
    Cue(r"bond dimension", title=1, own=0.8),
    Cue(r"classical(ly)? simula\w+ (\S+ ){0,6}(circuit|sampling)|noisy (\S+ ){0,3}(circuit|sampling)", own=0.4),
    Cue(r"state preparation|prepar\w+ (\S+ ){0,4}(states?|mps)|(encod|load)\w+ (\S+ ){0,4}(circuit|state)", 1, 0.4),
    Cue(rf"({TENSOR_WORDS})\S* (\S+ ){{0,3}}(circuit|ansatz|disentangl|pre ?train|initializ|inspired|paramet)", 1, 0.6),
    Cue(r"(site|qubit|orbital) (re)?ordering|space filling|disentangler", title=1, own=0.7),
    Cue(r"quantum (circuit|computer)s?|eigensolver", title=0.6),
    Cue(VARIATIONAL_WORDS, anywhere=0.7),
    Cue(ON_CIRCUITS, anywhere=0.9),
    Cue(r"", anywhere=-1.1),
    Cue(r"tomograph|decod(er|ing)|error correct|phase diagram|gauge theor|contraction (order|path)|gpu", 0, 0, -1),
    Cue(r"monte carlo|control|combinatorial|verif|quantum inspired|virtual machine|library|package", title=-1.5),
)

_ASKED = (
    Question(
        "ordering", r"(site|qubit|orbital) (re)?order\w*|space filling|snake|reorder\w+", (SNAKE,), (ROWS,),
        s.LADDERS,
        why="An order that keeps neighbours close leaves less entanglement across each cut of the chain.",
        risk="On a small lattice few bonds are stretched by any order.",
        condition=", in a matrix product state of bond dimension 4", both={"ansatz": "truncation", "bond": 4},
    ),
    Question(
        "hierarchy", r"mera\b|renormalization (ansatz|circuit)|tree tensor|ttns?\b|hierarch\w+|rg based", (MERA, TREE),
        (STAIRCASE, GENERIC), s.SPINS,
        why="A hierarchical circuit links distant sites in logarithmic depth.",
        risk="A few qubits allow only two or three levels of the hierarchy.",
    ),
    Question(
        "classical", r"classical(ly)? simula\w+|dmrg|dequantiz\w+|" + together("bond dimension", "energ"),
        (TRUNCATED,), (GENERIC_DEEP,), s.SPINS,
        why="Ground states with little entanglement lose almost nothing when the bond dimension is cut.",
        risk="The state is cut from the exact one, which flatters a method that would have to find it.",
    ),
    Question(
        "circuit", r"tensor (network|train)|matrix product|mps\b", (STAIRCASE,), (GENERIC,), s.SPINS,
        is_broad=True,
        why="A circuit shaped like a tensor network matches the entanglement of a low-energy state.",
        risk="The staircase is deeper than a generic circuit of as many layers.",
    ),
)  # fmt: skip

QUESTIONS = Questions(
    _CUES, _ASKED, metric="energy_error", qubits=8, most_qubits=10, task=f"{GROUND_STATES}|ordering", elsewhere=LEARNING
)
