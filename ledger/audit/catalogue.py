"""Every fault that the rules can find, with its usual severity and its remedy."""

from typing import Literal, NamedTuple

from ledger.records.audit import Severity


class Fault(NamedTuple):
    """What all findings of one name share."""

    category: Literal["quantum-cs", "other"]
    recomputed: bool
    severity: Severity
    fix: str


_RECOMPUTED: dict[str, tuple[Severity, str]] = {
    "below-ground-state": ("critical", "Check the Hamiltonian's convention, its boundary and the state's norm."),
    "chemical-accuracy-miss": ("high", "Report the error as it is, and drop the claim of chemical accuracy."),
    "ratio-mismatch": ("high", "Correct the ratio, or give the numbers that it comes from."),
    "unit-conversion-mismatch": ("medium", "Correct one of the two values."),
    "small-sample-rate": ("medium", "Give the interval with the rate, or run more trials."),
}
_FALLACIES: dict[str, tuple[Severity, str]] = {
    "cherry-picked-baseline": ("high", "Compare with the strongest known method, or narrow the claim."),
    "ad-hoc-precision-floor": ("high", "Reduce the noise until the difference is resolved, or report no difference."),
    "conflated-regimes": ("high", "Limit the claim to the sizes tested, or give a proof or a larger run."),
    "active-space-handwave": ("medium", "Run a larger active space, or present the extension as untested."),
    "hardware-irrelevant-comparison": ("high", "Run both on one device, or under one calibrated noise model."),
    "asymptotic-only-claim": ("medium", "Give the constants and the size at which the costs cross."),
    "unit-inflation": ("medium", "State the effect in the unit of the results, beside a relevant threshold."),
    "simulator-laundering": ("medium", "Evaluate the same circuits in both tools, and report how well they agree."),
    "mapping-by-convenience": ("medium", "Count every method under the same mapping and the same tapering."),
    "pareto-cherry-picked-axes": ("high", "Show every recorded objective, and describe the result as a trade-off."),
    "cross-llm-theatre": ("medium", "Use models of different vendors, and score them against a computed answer."),
}
_CLAIMS: dict[str, tuple[Severity, str]] = {
    "claim-dependency": ("high", "Make the claim refer to, and narrow, one earlier claim that exists."),
    "antecedent-basis": ("medium", "Introduce the element with 'a' or 'an' first, or use the name that it was given."),
    "indefinite-term": ("low", "Give a number or a test, or define the term in the description."),
    "operability": ("high", "Narrow the claim to what physics allows, or explain why the limit does not apply."),
}
FAULTS = {
    **{name: Fault("other", True, *fault) for name, fault in _RECOMPUTED.items()},
    **{name: Fault("quantum-cs", False, *fault) for name, fault in _FALLACIES.items()},
    **{name: Fault("other", False, *fault) for name, fault in _CLAIMS.items()},
}
