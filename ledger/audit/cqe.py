"""The Collaboration Quality Evaluation: six dimensions, each the mean of the probes that had evidence."""

from collections.abc import Mapping, Sequence
from statistics import fmean, geometric_mean
from typing import Literal

from ledger.records.audit import Check, Finding
from ledger.records.base import Model
from ledger.records.markdown import escape, join_blocks, table

#: For each dimension, the points of the checklist with their scores for a pass and for a failure.
_POINTS: dict[str, dict[str, tuple[int, int]]] = {
    "Novelty rigour": {"current-baselines": (90, 35), "tolerance-aware-dominance": (85, 35)},
    "Reproducibility": {"rerunnable-claim-audit": (85, 30)},
    "Methodological rigour": {"wilson-intervals": (85, 35), "recomputable-ratios": (80, 40)},
    "Falsifiability": {"multi-vendor-prediction": (85, 35), "reported-failures": (90, 25)},
    "Domain depth": {"float64-reference": (85, 30)},
    "Communication": {},
}
#: Probes that only a finding can settle: finding nothing is no evidence of merit.
_FAULTS: dict[str, dict[str, tuple[str, ...]]] = {
    "Reproducibility": {"consistent-tools": ("simulator-laundering",)},
    "Methodological rigour": {
        "claim-support": ("conflated-regimes", "asymptotic-only-claim", "antecedent-basis", "claim-dependency")
    },
    "Domain depth": {
        "active-space": ("active-space-handwave",),
        "mapping": ("mapping-by-convenience",),
        "physical-bounds": ("below-ground-state", "chemical-accuracy-miss", "unit-conversion-mismatch", "operability"),
    },
}
_FAULT_SCORE = 30
_EDITOR = {"accept": 85, "minor-revisions": 75, "major-revisions": 55, "reject": 25}


class Probe(Model):
    """One piece of evidence. The score is null if there was none."""

    name: str
    score: int | None
    evidence: str


class Dimension(Model):
    """The rounded mean of the probes that have a score."""

    name: str
    score: int | None
    probes: list[Probe]


class Scores(Model):
    """The content of `cqe_scores.json`."""

    composite: int | None
    composite_method: Literal["geometric_mean"] = "geometric_mean"
    mode: str
    dimensions: list[Dimension]


def combine(probes: Mapping[str, Sequence[Probe]], mode: str) -> Scores:
    """Scores from the probes of each dimension. What has no score counts neither for nor against."""
    dimensions = []
    for name, group in probes.items():
        points = [probe.score for probe in group if probe.score is not None]
        dimensions.append(Dimension(name=name, score=round(fmean(points)) if points else None, probes=list(group)))
    scores = [max(dimension.score, 1) for dimension in dimensions if dimension.score is not None]
    return Scores(composite=round(geometric_mean(scores)) if scores else None, mode=mode, dimensions=dimensions)


def audit_scores(
    checks: Sequence[Check], findings: Sequence[Finding], fallacies: Sequence[Finding] | None, verdict: str | None
) -> Scores:
    """`fallacies` and the editor's `verdict` are None if their stages did not run."""
    by_name = {check.name: check for check in checks}
    probes = {
        dimension: [_point(name, by_name.get(name), *scores) for name, scores in points.items()]
        + [_fault(name, findings, kinds) for name, kinds in _FAULTS.get(dimension, {}).items()]
        for dimension, points in _POINTS.items()
    }
    return combine(probes | {"Communication": communication(fallacies, verdict)}, "paper-audit")


def communication(fallacies: Sequence[Finding] | None, verdict: str | None) -> list[Probe]:
    """The probes of the last dimension."""
    editor = Probe(
        name="editor",
        score=_EDITOR.get(verdict or ""),
        evidence=f"The editor's verdict is {verdict}." if verdict else "Not assessed: no panel gave a verdict.",
    )
    if fallacies is None:
        return [Probe(name="fallacies", score=None, evidence="Not assessed: the fallacy stage did not run."), editor]
    severities = [finding.severity for finding in fallacies]
    score = 30 if "critical" in severities else 65 if severities.count("high") > 1 else 80 if severities else 95
    evidence = f"Fallacies found: {', '.join(finding.name for finding in fallacies) or 'none'}."
    return [Probe(name="fallacies", score=score, evidence=evidence), editor]


def _point(name: str, check: Check | None, passed: int, failed: int) -> Probe:
    if not check:
        return Probe(name=name, score=None, evidence="Not assessed: the checklist did not run.")
    score = {"PASS": passed, "PARTIAL": (passed + failed) // 2, "FAIL": failed}.get(check.status)
    where = f" ({check.location})" if check.location else ""
    return Probe(
        name=name, score=score, evidence=f"{check.status.replace('-', ' ').capitalize()}: {check.reason}{where}"
    )


def _fault(name: str, findings: Sequence[Finding], kinds: Sequence[str]) -> Probe:
    if fault := next((finding for finding in findings if finding.name in kinds and finding.at_least("medium")), None):
        return Probe(name=name, score=_FAULT_SCORE, evidence=f"{fault.name} ({fault.location})")
    return Probe(name=name, score=None, evidence="Not assessed: no fault was found, which shows no merit.")


def headline(scores: Scores) -> str:
    """The composite, with how much it rests on."""
    if scores.composite is None:
        return "CQE: not assessed."
    assessed = sum(dimension.score is not None for dimension in scores.dimensions)
    if assessed == 1:
        return f"CQE: only 1 of {len(scores.dimensions)} dimensions could be assessed, which is too few to go by."
    return f"CQE {scores.composite}/100 (uncalibrated), from {assessed} of {len(scores.dimensions)} dimensions."


def summary(scores: Scores) -> str:
    """`process_summary.md`."""

    def shown(score: int | None) -> str:
        return "not assessed" if score is None else str(score)

    blocks = ["# Process summary", f"{headline(scores)} The composite is the geometric mean of those assessed."]
    for dimension in scores.dimensions:
        rows = [(probe.name, shown(probe.score), escape(probe.evidence)) for probe in dimension.probes]
        blocks += [f"## {dimension.name}: {shown(dimension.score)}", table(("Probe", "Score", "Evidence"), rows)]
    return join_blocks(*blocks)
