"""Running the detectors."""

from collections.abc import Iterable
from itertools import islice

from ledger.audit.fallacies import baselines, dominance, hardware, magnitudes, scale, tools
from ledger.audit.manuscript import Manuscript
from ledger.audit.recompute import energies, rates, ratios, units
from ledger.records.audit import SEVERITIES, Finding

MAX_OF_A_KIND = 10
_RECOMPUTATIONS = (
    energies.below_ground_state,
    units.chemical_accuracy,
    ratios.ratio_mismatches,
    units.conversions,
    rates.small_samples,
)
_FALLACIES = (
    baselines.cherry_picked_baseline,
    magnitudes.precision_floor,
    scale.conflated_regimes,
    scale.active_space_handwave,
    hardware.hardware_irrelevant_comparison,
    scale.asymptotic_only_claim,
    magnitudes.unit_inflation,
    tools.simulator_laundering,
    tools.mapping_by_convenience,
    dominance.pareto_axes,
    tools.cross_llm_theatre,
)


def recompute(manuscript: Manuscript) -> list[Finding]:
    """The numbers that do not follow from the manuscript's other numbers."""
    return gravest_first(found for check in _RECOMPUTATIONS for found in islice(check(manuscript), MAX_OF_A_KIND))


def find_fallacies(manuscript: Manuscript) -> list[Finding]:
    """The gravest instance of each of the eleven fallacies: a paper repeats its claim, and that is one fault."""
    return gravest_first(found for detect in _FALLACIES for found in _gravest(detect(manuscript)))


def _gravest(findings: Iterable[Finding]) -> list[Finding]:
    return gravest_first(islice(findings, MAX_OF_A_KIND))[:1]


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """One finding of a name for each passage, whoever found it: the gravest."""
    distinct: dict[tuple[str, str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity)):
        distinct.setdefault((finding.name, finding.location, finding.evidence), finding)
    return list(distinct.values())
