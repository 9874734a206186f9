"""The metrics on which an idea can compare two methods, and the words by which a paper speaks of each."""

from typing import Literal, NamedTuple


class Outcome(NamedTuple):
    """A sentence without its `words` makes no claim on which the metric bears."""

    short: str  # for titles
    clause: str  # what the hypothesis says of the candidate
    predict: Literal["lower", "higher"]
    words: str


#: These speak of any metric, but only in a sentence that says what is compared.
BETTER = r"(out|under)perform|performance|surpass|superior|better|worse|beats?\b|competitive|improv"
_GRADIENTS = r"barren|plateau|gradients?\b|trainab|variance|concentrat"
_SOLUTIONS = r"approximat\w+ (ratio|perf)|solution|(near )?optim(al|um)|success|probabilit|feasib|advantage"
_OVERHEAD = r"overhead|cost|variance|samples|shots|number of cuts"

OUTCOMES = {
    "energy_error": Outcome(
        "energy error",
        "reaches a lower energy error",
        "lower",
        r"accura|errors?\b|energ(y|ies)\b(?! calc)|infidelit|(state|high) fidelit|converg|precision"
        r"|evaluations|iterations|local minima|compact|shallower",
    ),
    "cnots": Outcome("CNOT count", "needs fewer CNOTs", "lower", r"cnots?\b|gates?\b|depth|parameters|compact|size"),
    "decay_rate": Outcome(
        "gradient decay", "loses gradient variance more slowly with each added qubit", "lower", _GRADIENTS
    ),
    "gradient_variance": Outcome("gradient variance", "keeps a larger gradient variance", "higher", _GRADIENTS),
    "approximation_ratio": Outcome("approximation ratio", "reaches a higher approximation ratio", "higher", _SOLUTIONS),
    "optimal_probability": Outcome("success rate", "finds the best feasible solution more often", "higher", _SOLUTIONS),
    "state_error": Outcome(
        "simulation error",
        "ends closer to the exact state",
        "lower",
        r"errors?\b|accura|(in)?fidelit|precision|gates?\b|depth|efficien|cost",
    ),
    "error": Outcome(
        "estimation error",
        "gives a smaller error in the energy",
        "lower",
        r"errors?\b(?! (mitigat|cancel|correct))|accura|bias|(in)?fidelit|precision|variance|noiseless"
        r"|correct answers|shots|sample complexity|(fewer|number of) (measurements|samples)"
        r"|overhead|measurement (cost|settings)",
    ),
    "overhead": Outcome("overhead", "has a smaller sampling overhead", "lower", _OVERHEAD),
    "log_overhead": Outcome("overhead", "has a smaller sampling overhead", "lower", _OVERHEAD),
    "accuracy": Outcome(
        "accuracy",
        "reaches a higher test accuracy",
        "higher",
        r"accura|f1\b|auc\b|generaliz|errors?\b|advantage|r?mse\b",
    ),
}
