"""From pieces of evidence to the controller's metrics, and the choice of the next test."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ledger.reasoning.controller import Branch, BranchMetrics, branch_score, rank_branches

#: The odds that a source of weight 1 is right. An experiment at the 5% level errs about one time in 25.
ODDS = 24
_TEMPERATURE = 0.15  # the lead in score that makes a hypothesis e times as plausible


@dataclass(frozen=True)
class Evidence:
    """What one source says. A weight of 1 is one sound experiment, and weights add as log odds do."""

    source: str  # a later piece from the same source replaces this one, so a weight of 0 retracts it
    supports: tuple[str, ...] = ()
    contradicts: tuple[str, ...] = ()
    weight: float = 1.0
    checked: bool = True  # false for an opinion or a hint: it moves scores, and cannot settle anything
    basis: str | None = None  # sources with one basis can be wrong together, so they count as one

    def __post_init__(self) -> None:
        if isinstance(self.supports, str) or isinstance(self.contradicts, str):
            raise ValueError("supports and contradicts must be tuples of hypotheses")
        if not 0 <= self.weight < math.inf:
            raise ValueError(f"weight must be finite and not negative, not {self.weight!r}")
        if both := set(self.supports) & set(self.contradicts):
            raise ValueError(f"{self.source} both supports and contradicts {min(both)}")

    def stance(self, hypothesis: str) -> float:
        """The weight for the hypothesis, negative if against it."""
        return self.weight * ((hypothesis in self.supports) - (hypothesis in self.contradicts))


def standing(evidence: Iterable[Evidence]) -> list[Evidence]:
    """The latest piece from each source, without those retracted."""
    return [piece for piece in {piece.source: piece for piece in evidence}.values() if piece.weight]


def _stances(hypotheses: Sequence[str], pieces: Iterable[Evidence]) -> dict[str, list[float]]:
    """What each basis says of each hypothesis: its strongest word for, less its strongest word against."""
    groups: dict[str, list[Evidence]] = {}
    for piece in pieces:
        groups.setdefault(piece.basis or piece.source, []).append(piece)
    said = {name: [[0.0, *(piece.stance(name) for piece in group)] for group in groups.values()] for name in hypotheses}
    return {name: [max(words) + min(words) for words in said[name]] for name in hypotheses}


def _shares(stances: Mapping[str, list[float]]) -> dict[str, float]:
    """Each hypothesis's share of the likelihood, if every basis is right with the odds that its weight stands for."""
    logs = {name: -sum(math.log1p(ODDS ** min(-s, 100)) for s in values) for name, values in stances.items()}
    odds = {name: math.exp(value - max(logs.values())) for name, value in logs.items()}
    return {name: value / sum(odds.values()) for name, value in odds.items()}


def measure(hypotheses: Sequence[str], evidence: Iterable[Evidence]) -> dict[str, BranchMetrics]:
    """The metrics of each hypothesis. Raises ValueError for a hypothesis that is named twice.

    Unchecked evidence can lower a hypothesis's verification, and never raise it.
    """
    if len(set(hypotheses)) != len(hypotheses):
        raise ValueError("each hypothesis must have its own name")
    pieces = standing(evidence)
    stances = _stances(hypotheses, pieces)
    overall, checked = _shares(stances), _shares(_stances(hypotheses, (piece for piece in pieces if piece.checked)))
    metrics = {}
    for name in hypotheses:
        support, against = sum(s for s in stances[name] if s > 0), -sum(s for s in stances[name] if s < 0)
        unbeaten = sum(round(share - checked[name], 9) >= 0 for share in checked.values()) - 1
        values = {
            "evidence": support / (support + against + 0.5),
            "verification": min(overall[name], checked[name]),
            "independence": 1 - math.exp(min(0.0, against - sum(min(1.0, s) for s in stances[name] if s > 0))),
            "information_gain": 1 / (1 + support + against),
            "contradiction": against / (support + against + 0.5),
            "unresolved_assumptions": unbeaten / max(1, len(hypotheses) - 1),
        }
        metrics[name] = BranchMetrics(**{key: round(value, 6) for key, value in values.items()}, normalized_cost=0.0)
    return metrics


def plausibilities(branches: Iterable[Branch]) -> dict[str, float]:
    """A softmax of the survivors' scores. It adds up to 1 and is uncalibrated."""
    odds = {b.branch_id: math.exp((branch_score(b.metrics) - 1) / _TEMPERATURE) for b in rank_branches(branches)}
    return {name: value / sum(odds.values()) for name, value in odds.items()}


def separating_power(branches: Iterable[Branch], predictions: Mapping[str, bool]) -> float:
    """From 0 to 1: how well a test tells the survivors apart, given the outcome that each predicts.

    It is twice the chance that two survivors, drawn by plausibility, predict different outcomes.
    """
    shares = plausibilities(branches)
    yes, no = (sum(p for name, p in shares.items() if predictions.get(name) is side) for side in (True, False))
    return 4 * yes * no
