"""Scores, states and the collapse rule for rival hypotheses, which the controller's fixed names call branches."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Real
from types import MappingProxyType
from typing import NamedTuple

WEIGHTS: Mapping[str, float] = MappingProxyType(
    {
        "evidence": 0.25,
        "verification": 0.25,
        "independence": 0.15,
        "information_gain": 0.10,
        "contradiction": -0.15,
        "unresolved_assumptions": -0.05,
        "normalized_cost": -0.05,
    }
)
HIGH_INFORMATION_GAIN = 0.60
_BASE_SCORE = 0.15
_DIGITS = 12  # computed values are rounded before they meet a threshold, so that 0.35 - 0.20 reaches 0.15


def _require_share(name: str, value: object) -> None:
    """Raises ValueError unless the value is a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, float | Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}")


class _Shares:
    def __post_init__(self) -> None:
        self.validate()

    def validate(self) -> None:
        """Raises ValueError unless every field is a number from 0 to 1. Construction calls it."""
        for name, value in vars(self).items():
            _require_share(name, value)


@dataclass(frozen=True)
class BranchMetrics(_Shares):
    """What is known of one hypothesis."""

    evidence: float
    verification: float
    independence: float
    information_gain: float
    contradiction: float
    unresolved_assumptions: float
    normalized_cost: float
    shared_assumption_ratio: float = 0.0
    semantic_similarity_to_leader: float = 0.0


@dataclass(frozen=True)
class Thresholds(_Shares):
    """When to collapse, reject, set aside and revive. The defaults are reference values, and uncalibrated."""

    collapse_score: float = 0.78
    collapse_verification: float = 0.75
    collapse_max_contradiction: float = 0.15
    collapse_margin: float = 0.12
    unresolved_near_leader_margin: float = 0.10
    reject_contradiction: float = 0.85
    dormant_score: float = 0.35
    revive_evidence_delta: float = 0.15
    revive_verification_delta: float = 0.25
    revive_contradiction_drop: float = 0.20


DEFAULT_THRESHOLDS = Thresholds()


class BranchState(StrEnum):
    """A dormant hypothesis is set aside and can revive. A rejected one stays so until the caller reopens it."""

    ACTIVE = "active"
    DORMANT = "dormant"
    REJECTED = "rejected"


@dataclass(frozen=True)
class Branch:
    """A hypothesis. The caller keeps `previous_metrics`, against which revival is judged."""

    branch_id: str
    metrics: BranchMetrics
    state: BranchState = BranchState.ACTIVE
    previous_metrics: BranchMetrics | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "state", BranchState(self.state))
        if not isinstance(self.metrics, BranchMetrics) or not isinstance(self.previous_metrics, BranchMetrics | None):
            raise ValueError("metrics and previous_metrics must be BranchMetrics")


class Collapse(NamedTuple):
    """Whether the leader has earned the answer, and why."""

    can_collapse: bool
    reason: str
    leader: Branch | None


def _reaches(value: float, threshold: float) -> bool:
    return round(value - threshold, _DIGITS) >= 0


def effective_independence(metrics: BranchMetrics) -> float:
    """Independence, less what is shared with other hypotheses."""
    return metrics.independence * (1 - max(metrics.shared_assumption_ratio, metrics.semantic_similarity_to_leader))


def branch_score(metrics: BranchMetrics) -> float:
    """The weighted sum of the metrics, from 0 to 0.9. It is no probability."""
    values = vars(metrics) | {"independence": effective_independence(metrics)}
    return min(1.0, max(0.0, round(_BASE_SCORE + sum(w * values[name] for name, w in WEIGHTS.items()), _DIGITS)))


def rank_branches(branches: Iterable[Branch]) -> list[Branch]:
    """Those not rejected, best first. Ties keep their order."""
    return sorted((b for b in branches if b.state != BranchState.REJECTED), key=lambda b: -branch_score(b.metrics))


def _is_fatal(branch: Branch, thresholds: Thresholds) -> bool:
    return _reaches(branch.metrics.contradiction, thresholds.reject_contradiction)


def classify_branch(branch: Branch, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> Branch:
    """The branch in the state that its metrics call for. A rejected one stays rejected."""
    if branch.state == BranchState.REJECTED or _is_fatal(branch, thresholds):
        return replace(branch, state=BranchState.REJECTED)
    active = _reaches(branch_score(branch.metrics), thresholds.dormant_score)
    return replace(branch, state=BranchState.ACTIVE if active else BranchState.DORMANT)


def should_revive(branch: Branch, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> bool:
    """Whether a dormant branch has gained enough since its previous metrics. Never past a fatal contradiction."""
    now, before = branch.metrics, branch.previous_metrics
    if branch.state != BranchState.DORMANT or before is None or _is_fatal(branch, thresholds):
        return False
    return (
        _reaches(now.evidence - before.evidence, thresholds.revive_evidence_delta)
        or _reaches(now.verification - before.verification, thresholds.revive_verification_delta)
        or _reaches(before.contradiction - now.contradiction, thresholds.revive_contradiction_drop)
    )


def update_branch_state(branch: Branch, thresholds: Thresholds = DEFAULT_THRESHOLDS) -> Branch:
    """The branch made active if it should revive, and otherwise classified."""
    if should_revive(branch, thresholds):
        return replace(branch, state=BranchState.ACTIVE)
    return classify_branch(branch, thresholds)


def collapse_decision(branches: Iterable[Branch], thresholds: Thresholds = DEFAULT_THRESHOLDS) -> Collapse:
    """Whether to settle on the leader, with the first reason against it. States are taken as they are given."""
    if not (ranked := rank_branches(branches)):
        return Collapse(False, "no hypothesis survives", None)
    leader, score = ranked[0], branch_score(ranked[0].metrics)
    if not _reaches(score, thresholds.collapse_score):
        return Collapse(False, "the leader's score is too low", leader)
    if not _reaches(leader.metrics.verification, thresholds.collapse_verification):
        return Collapse(False, "the leader has too little verification", leader)
    if not _reaches(thresholds.collapse_max_contradiction, leader.metrics.contradiction):
        return Collapse(False, "the leader faces too much contradiction", leader)
    if len(ranked) > 1:
        margin = score - branch_score(ranked[1].metrics)
        promising = _reaches(ranked[1].metrics.information_gain, HIGH_INFORMATION_GAIN)
        if promising and _reaches(thresholds.unresolved_near_leader_margin, margin):
            return Collapse(False, "a close rival with high information gain is unresolved", leader)
        if not _reaches(margin, thresholds.collapse_margin):
            return Collapse(False, "the leader's margin is too small", leader)
    return Collapse(True, "the leader is well supported, verified and clear of every rival", leader)


def normalized_entropy(probabilities: Iterable[float]) -> float:
    """The entropy of the positive entries as a share of its maximum. Raises ValueError for a negative or NaN."""
    values = list(probabilities)
    if not all(0 <= value < math.inf for value in values):
        raise ValueError("probabilities must be finite and not negative")
    largest = max(values, default=0)  # dividing by it first keeps the sum finite
    if len(positive := [value / largest for value in values if value > 0]) < 2:
        return 0.0
    total = sum(positive)
    shares = [share for value in positive if (share := value / total)]
    return min(1.0, -sum(share * math.log2(share) for share in shares) / math.log2(len(positive)))


def uncertainty_from_branches(branches: Iterable[Branch]) -> float:
    """The entropy of the survivors' scores. It is near 1 even beside a clear leader: see `leader_uncertainty`."""
    return normalized_entropy(branch_score(branch.metrics) for branch in rank_branches(branches))


def leader_uncertainty(branches: Iterable[Branch]) -> float:
    """1 for a tie at the top, falling by a factor of e for each 0.1 of the leader's margin; 0 with no rival."""
    scores = [branch_score(branch.metrics) for branch in rank_branches(branches)]
    return math.exp((scores[1] - scores[0]) / 0.1) if len(scores) > 1 else 0.0


def recommended_width(uncertainty: float) -> tuple[int, int]:
    """The least and the most hypotheses worth keeping open. Raises ValueError outside 0 to 1."""
    _require_share("uncertainty", uncertainty)
    return (6, 10) if _reaches(uncertainty, 0.55) else (4, 6) if _reaches(uncertainty, 0.25) else (2, 3)


def diversity_ratio(pairwise_similarities: Iterable[float], duplicate_threshold: float = 0.85) -> float:
    """The share of pairs that are no duplicates; 1 for no pairs. Raises ValueError outside 0 to 1."""
    similarities = list(pairwise_similarities)
    for value in (duplicate_threshold, *similarities):
        _require_share("a similarity", value)
    distinct = sum(not _reaches(value, duplicate_threshold) for value in similarities)
    return distinct / len(similarities) if similarities else 1.0
