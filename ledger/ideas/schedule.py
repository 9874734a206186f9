"""Sharing the day's experiments between follow-ups and new ideas."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.experiments.specs import review
from ledger.ideas.decisions import best_plan, may_go_on
from ledger.ideas.probes import first_spec, for_idea, open_plans
from ledger.ideas.read import IdeaOutline, IdeaView
from ledger.records.experiment import Spec
from ledger.records.settings.experiments import ExperimentSettings

#: While new ideas wait, follow-ups get at most this many experiments for each first one.
FOLLOW_UPS_PER_FIRST = 2


@dataclass(frozen=True)
class Step:
    """An idea's next experiment."""

    view: IdeaView
    spec: Spec
    purpose: str
    power: float | None = None  # how well a follow-up separates the survivors; None for a first experiment


def next_step(root: Path, view: IdeaView, settings: ExperimentSettings) -> Step | None:
    """The first experiment or the best follow-up; None while a verdict is awaited, or if none is worth running."""
    if not (first := first_spec(root, view)):
        return None
    if not view.experiments:
        return Step(view, for_idea(first, view), "Run the first experiment.")
    weighed = {piece.source for piece in view.decisions[-1].evidence} if view.decisions else set()
    if not weighed or any(e.id not in weighed and e.verdict_name != "rejected" for e in view.experiments):
        return None
    if not may_go_on(view, view.decisions[-1]):
        return None
    chosen = best_plan(view, view.decisions[-1], open_plans(view, first, settings))
    return Step(view, chosen[1].spec, chosen[2], chosen[0]) if chosen else None


def is_wanted(view: IdeaOutline) -> bool:
    """Whether the daily run may spend experiments on an idea."""
    return view.state in ("untested", "open") and not all(paper.withdrawn for paper in view.papers)


def _goes_before(follow_up: Step, first: Step, has_share: bool) -> bool:
    return has_share if follow_up.view.stands_in == first.view.stands_in else first.view.stands_in


def choose(
    steps: Sequence[Step], views: Sequence[IdeaOutline], limit: int | None, settings: ExperimentSettings
) -> list[Step]:
    """Up to `limit` of the steps that may run unapproved.

    Ideas that run a stand-in for their papers' method wait behind the others. Follow-ups go by how well they separate.
    First experiments go to people's ideas, then direct and close ones; among equals, to the family that has had
    fewest, and to the idea that most papers share.
    """
    follow_ups = sorted((s for s in steps if s.power is not None), key=lambda s: (s.view.stands_in, -(s.power or 0)))
    firsts = [step for step in steps if step.power is None and not step.spec.files]
    started = Counter(view.family for view in views if view.tests)
    followed = sum(len(view.tests) for view in views) - started.total()

    chosen: list[Step] = []
    while (follow_ups or firsts) and (limit is None or len(chosen) < limit):
        firsts.sort(key=lambda step: (step.view.remoteness, started[step.view.family], -len(step.view.papers)))
        has_share = followed < FOLLOW_UPS_PER_FIRST * started.total()
        if follow_ups and (not firsts or _goes_before(follow_ups[0], firsts[0], has_share)):
            chosen.append(follow_ups.pop(0))
            followed += 1
            continue
        step = firsts.pop(0)
        checked = review(step.spec, settings)
        if not (checked.faults or checked.approval):
            chosen.append(step)
            started[step.view.family] += 1
    return chosen
