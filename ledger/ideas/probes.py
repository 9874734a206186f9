"""What kind of test each experiment is, and which tests of an idea are still to be made."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.experiments.follow_ups import FollowUp, follow_up
from ledger.experiments.read import Experiment
from ledger.experiments.specs import complete, review, setup_of
from ledger.ideas.read import IdeaView
from ledger.records.experiment import Spec
from ledger.records.idea import Probe
from ledger.records.serial import digest
from ledger.records.settings.experiments import ExperimentSettings
from ledger.store.layout import idea_folder

#: The daily run makes no more of one idea. People can.
MOST_EXPERIMENTS = 6
_PURPOSES: dict[FollowUp, str] = {
    "matched": "Give the baseline the candidate's resources",
    "larger": "Try a larger problem",
    "noisy": "Add noise",
    "fresh-seeds": "Repeat on fresh seeds",
}


@dataclass(frozen=True)
class Plan:
    """An experiment that could be registered next."""

    purpose: str
    spec: Spec
    probe: Probe


#: Gives an idea's open plans. Finding them is slow, and most weighings need none.
Plans = Callable[[], Sequence[Plan]]


def design(spec: Spec) -> str:
    """Equal for complete specs that make the same runs, whatever their words, seeds, metric and prediction."""
    arms = sorted(map(digest, (spec.candidate, spec.baseline)))
    return digest([spec.family, spec.problem, arms, spec.files])[:8]


def first_spec(root: Path, view: IdeaView) -> Spec | None:
    """The complete spec against which the others are read: the idea's own, or else its earliest experiment's."""
    if view.idea.experiment:
        return complete(view.idea.experiment, root / idea_folder(view.slug))
    return view.experiments[0].spec if view.experiments else None


def _matched_variant(spec: Spec) -> Spec | None:
    """None unless it is the baseline that has less."""
    if "gates" in spec.candidate and spec.candidate["gates"] == (spec.baseline or {}).get("gates"):
        return None  # both have one budget, and differ only in how whole steps fill it
    matched = follow_up(spec, "matched")
    return matched if matched and matched.baseline != spec.baseline else None


def _strains(spec: Spec) -> list[float]:
    problem: dict[str, Any] = spec.problem
    qubits = problem.get("qubits", 0) if spec.family == "qml" else setup_of(spec, None).problem().qubits
    return [qubits, problem.get("noise", 0), problem.get("readout", 0), -problem.get("shots", math.inf)]


def probe_of(spec: Spec, first: Spec) -> Probe:
    """Harder means more qubits, more noise or fewer shots than the first. Of a spec with files, nothing is known."""
    if spec.files or first.files:
        return "plain"
    harder = any(now > before for now, before in zip(_strains(spec), _strains(first), strict=True))
    if _matched_variant(spec):
        return "harder" if harder else "plain"
    return "matched-harder" if harder else "matched"


def advantage(experiment: Experiment, first: Spec) -> bool | None:
    """Whether the advantage that the idea predicts showed; None if the run cannot tell.

    With the idea's own arms and metric, the idea's direction counts, whatever this experiment predicted.
    """
    spec, comparison = experiment.spec, experiment.verdict and experiment.verdict.comparison
    if not comparison:
        return None
    arms, wanted = (spec.candidate, spec.baseline), spec.predict
    if spec.metric == first.metric and arms == (first.candidate, first.baseline):
        wanted = first.predict
    elif spec.metric == first.metric and arms == (first.baseline, first.candidate):
        wanted = "lower" if first.predict == "higher" else "higher"
    if comparison.effect != "unclear":
        return comparison.effect == wanted
    low, high = comparison.interval or (-math.inf, math.inf)
    return False if (high if wanted == "higher" else -low) < comparison.smallest_effect else None


def for_idea(spec: Spec, view: IdeaView) -> Spec:
    """The spec as an experiment of the idea, on seeds that none of its experiments has used."""
    used = max((experiment.spec.seed_range.stop for experiment in view.experiments), default=0)
    papers = spec.papers or [paper.id for paper in view.papers if not paper.withdrawn][:5]
    return spec.model_copy(update={"idea": view.slug, "papers": papers, "first_seed": max(spec.first_seed, used)})


def open_plans(view: IdeaView, first: Spec, settings: ExperimentSettings) -> list[Plan]:
    """The follow-ups that have not been run and may run without approval."""
    runs = Counter(design(experiment.spec) for experiment in view.experiments)
    held = {design(experiment.spec) for experiment in view.experiments if advantage(experiment, first)}
    matched = _matched_variant(first)
    stem = matched if matched and design(matched) in held else first
    wanted: list[tuple[FollowUp, Spec | None]] = [("matched", matched)]
    # A harder problem is worth trying once the advantage has shown, or where a repeat could add nothing.
    exact = any(e.verdict and e.verdict.comparison and e.verdict.comparison.deterministic for e in view.experiments)
    harder: tuple[FollowUp, ...] = ("larger", "noisy") if held or exact else ()
    for kind in harder:
        variant, earlier = follow_up(stem, kind), follow_up(first, kind)
        if variant and probe_of(variant, first).endswith("harder") and not (earlier and runs[design(earlier)]):
            wanted.append((kind, variant))
    wanted = [(kind, spec) for kind, spec in wanted if spec and not runs[design(spec)]]
    for experiment in view.experiments:
        comparison = experiment.verdict and experiment.verdict.comparison
        most_runs = 3 if advantage(experiment, first) is None else 2
        if comparison and not comparison.deterministic and runs[design(experiment.spec)] < most_runs:
            repeat = follow_up(experiment.spec, "fresh-seeds")
            if repeat and advantage(experiment, first) is None:
                wanted.append(("fresh-seeds", repeat.model_copy(update={"seeds": min(2 * repeat.seeds, 10_000)})))
            wanted.append(("fresh-seeds", repeat))
    checked = ((kind, review(for_idea(spec, view), settings)) for kind, spec in wanted if spec)
    return [Plan(_PURPOSES[k], r.spec, probe_of(r.spec, first)) for k, r in checked if not (r.faults or r.approval)]
