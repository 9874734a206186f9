"""What keeps gradients from vanishing."""

from ledger.ideas.questions import systems as s
from ledger.ideas.questions.common import (
    GENERIC,
    MERA,
    SHALLOW,
    SHAPED,
    SMALL,
    STAIRCASE,
    STARTS,
    TREE,
    UNIFORM,
    VARIATIONAL_WORDS,
)
from ledger.ideas.questions.shapes import Cue, Option, Question, Questions, method, together

VERY_DEEP = Option(
    "deep", "a circuit of eight layers", {"layers": 8}, r"deep(er)? (\S+ )?circuits?", short="eight layers"
)
LOCAL = method("cost", "local", "a local cost", r"local (cost|observable|loss)", short="local cost")
GLOBAL = method("cost", "global", "a global cost", r"global (cost|observable|loss)", short="global cost")
DAMPING = method("channel", "damping", "amplitude damping", r"amplitude damping", r"non ?unital|dissipat\w+")
DEPOLARISING = method("channel", "depolarising", "depolarising noise", r"depolariz\w+")

_CUES = (
    Cue(
        r"barren plateau|trainab(ility|le at)|vanishing gradient|gradient (variance|concentrat|magnitude|vanish)"
        r"|variance of (\S+ ){0,3}(gradient|loss|cost)|gradients? (\S+ ){0,2}(vanish|concentrat|decay)",
        title=2,
        own=1,
    ),
    Cue(r"barren plateau", title=1, own=0.4, anywhere=0.8),
    Cue(
        r"gradient (variance|norm|magnitude|scaling|signal)|variances? of|loss variance|concentrat|lie algebra",
        own=0.7,
    ),
    Cue(VARIATIONAL_WORDS, anywhere=0.6),
    Cue(r"classif|dataset|regression", own=-0.2),
    Cue(r"", anywhere=-0.2),
)

_ASKED = (
    Question(
        "noise", r"noise induced|non ?unital|amplitude damping|dissipat\w+", (DAMPING,), (DEPOLARISING,), s.CHAINS,
        why="Noise that pulls towards a pure state keeps the last layers trainable, while unital noise flattens all.",
        risk="Gradients that survive only in the last layers do not make the whole circuit useful.",
        condition=", both of strength 5%", problem={"noise": 0.05}, metric="gradient_variance",
    ),
    Question(
        "start", STARTS, (SMALL,), (UNIFORM,), s.CHAINS,
        why="Near the identity a circuit is far from a random unitary, so its cost has not yet concentrated.",
        risk="Large gradients at the start do not mean that a good minimum is near.",
    ),
    Question(
        "locality", r"(local|global) (cost|observable|loss|measurement)\w*|locality", (LOCAL,), (GLOBAL,),
        s.CHAINS[:1],
        why="A local cost sees only a light cone of the circuit, and a global one all of it.",
        risk="A local cost also concentrates once the light cone covers the register.",
    ),
    Question(
        "hierarchy", r"tensor (network|structured)|mera\b|qcnns?\b|convolutional|mps\b|matrix product",
        (TREE, MERA, STAIRCASE), (GENERIC,), s.CHAINS,
        why="Each observable of a tensor-network circuit depends on few gates.",
        risk="What keeps these gradients large may also make the circuit easy to simulate classically.",
    ),
    Question(
        "structure", r"symmetr\w+|equivarian\w+|lie algebra\w*|structured|hamiltonian variational",
        (SHAPED,), (GENERIC,), (*s.CHAINS, s.MAXCUT),
        why="Generators with a small Lie algebra cannot scramble the state over the whole space.",
        risk="A parameter that many gates share gains gradient with size for that reason alone.",
    ),
    Question(
        "depth",
        r"depth(?! matched)|deep(er)? (\S+ )?circuit|shallow|number of layers|2 design|"
        + together("expressi", "anticorrel|trade ?off between"),
        (SHALLOW,), (VERY_DEEP,), s.CHAINS,
        why="A deep generic circuit approaches a 2-design, whose gradients vanish exponentially in the qubits.",
        risk="A rate fitted over a few small sizes may not be the asymptotic one.",
    ),
)  # fmt: skip

QUESTIONS = Questions(_CUES, _ASKED, metric="decay_rate", qubits=6, most_qubits=8)
