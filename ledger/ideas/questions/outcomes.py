"""The metrics on which an idea can compare two methods, and the words by which a paper speaks of each."""

from typing import Literal, NamedTuple


class Outcome(NamedTuple):
    """A sentence without its `words` makes no claim on which the metric bears."""

    short: str  # for titles
    clause: str  # what the hypothesis says of the candidate
    predict: Literal["lower", "higher"]
    words: str
    is_performance: bool = True  # whether a method that "does better" does so by this metric


#: These speak of any metric, but only in a sentence that says what is compared.
BETTER = r"(out|under)perform|performance|surpass|superior|better|worse|beats?\b|competitive|improvements? over"
_GRADIENTS = r"barren|plateau|gradients?\b(?! (descent|free|based|independent|eval))|trainability|variance"
_SOLUTIONS = r"approximat\w+ (ratio|perf)|solution|(near )?optim(al|um)|success|probabilit|feasib|energ|converg"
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
        "gradient decay", "loses gradient variance more slowly with each added qubit", "lower", _GRADIENTS, False
    ),
    "gradient_variance": Outcome("gradient variance", "keeps a larger gradient variance", "higher", _GRADIENTS, False),
    "approximation_ratio": Outcome("approximation ratio", "reaches a higher approximation ratio", "higher", _SOLUTIONS),
    "optimal_probability": Outcome("success rate", "finds the best feasible solution more often", "higher", _SOLUTIONS),
    "state_error": Outcome(
        "simulation error",
        "ends closer to the exact state",
        "lower",
        r"errors?\b|accura|(in)?fidelit|precision|gates?\b|depth|efficien|converg",
    ),
    "error": Outcome(
        "estimation error",
        "gives a smaller error in the energy",
        "lower",
        r"errors?\b(?! (mitigat|cancel|correct|propagat|protect|estimat|detect|rates?))|accura|bias|(in)?fidelit"
        r"|precision|variance|noiseless|deviations?|expectation values|sample efficien"
        r"|correct answers|shots|sample complexity|(fewer|number of) (measurement|samples)"
        r"|overhead|measurement (cost|settings)",
    ),
    "overhead": Outcome("overhead", "has a smaller sampling overhead", "lower", _OVERHEAD),
    "log_overhead": Outcome("overhead", "has a smaller sampling overhead", "lower", _OVERHEAD),
    "accuracy": Outcome(
        "accuracy",
        "reaches a higher test accuracy",
        "higher",
        r"accura|f1\b|auc\b|generaliz|advantage",
    ),
}
