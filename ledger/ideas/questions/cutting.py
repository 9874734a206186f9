"""Where and how to cut a circuit."""

from dataclasses import replace

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import SAME_SHOTS
from ledger.ideas.questions.shapes import Cue, Question, Questions, method

BEST_CUT = method(
    "partition", "best", "the cut through the fewest gates", r"cut (location|placement)s?", short="best cut"
)
HALVES = method("partition", "halves", "cutting the register in the middle", r"naive", short="middle cut")
ROTATION_CUT = method("method", "rotation", "cutting each ZZ rotation directly", r"gate cut\w*", short="cut rotations")
ANY_CUT = replace(
    ROTATION_CUT, label="cutting the circuit in two", words=r"(circuit|gate|wire) (cut|knit)\w*", short="cut circuit"
)
CNOT_CUT = method("method", "cnot", "cutting its two CNOTs", short="cut CNOTs")
UNCUT = method("method", "uncut", "running the circuit whole", r"uncut|without cutting", short="uncut circuit")
_CUT = (s.TFIM, s.MAXCUT)

_CUES = (
    Cue(r"(circuit|wire|gate) (cut|knit)|cutting quantum circuit|entanglement forging", 3, 1.5, 1),
    Cue(r"cutting|knitting|partitioning", title=1, own=0.6),
    Cue(r"sampling overhead|quasi ?probabilit|reconstruct|cut (location|placement)|cuts\b", own=0.5),
    Cue(r"runtime|schedul|workflow|architecture search", title=-3),
)

_ASKED = (
    Question(
        "placement", r"cut (location|placement|point|position|selection)s?|partition\w+|where to cut|number of cuts",
        (BEST_CUT,), (HALVES,), (s.MAXCUT,), metric="log_overhead",
        why="The sampling overhead multiplies with each gate that is cut.",
        risk="Every partition can be tried at this size, and not at a useful one.",
    ),
    Question(
        "noise", r"noisy|noise|fidelity|uncut|hardware", (ANY_CUT,), (UNCUT,), _CUT,
        why="A cut trades a noisy two-qubit gate for local operations, which may outweigh the added variance.",
        risk="Both halves share one noise rate, while a cut can also spare a device its routing and its worst qubits.",
        condition=f"{SAME_SHOTS} and 2% two-qubit noise", problem={"noise": 0.02},
    ),
    Question(
        "decomposition", r"sampling overhead|decompos\w+|quasi ?probabilit\w+", (ROTATION_CUT,), (CNOT_CUT,), _CUT,
        why="A decomposition made for the gate has a smaller overhead than one for each of its CNOTs.",
        risk="Only gates are cut here, with no classical communication and no joint cuts.", condition=SAME_SHOTS,
    ),
)  # fmt: skip

QUESTIONS = Questions(_CUES, _ASKED, metric="error", qubits=6, most_qubits=8)
