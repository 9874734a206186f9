"""Weighing an idea's evidence, and choosing the follow-up that best separates the survivors."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ledger.ideas.evidence import gather
from ledger.ideas.probes import MOST_EXPERIMENTS, Plan, first_spec, open_plans
from ledger.ideas.read import IdeaView
from ledger.ideas.story import listed
from ledger.reasoning import (
    CALIBRATED_THRESHOLDS,
    Branch,
    BranchMetrics,
    BranchState,
    Evidence,
    Thresholds,
    Weighing,
    branch_score,
    rank_branches,
    separating_power,
    weigh,
)
from ledger.records.audit import Audit
from ledger.records.decision import Counted, Decision, Event, Standing
from ledger.records.errors import InputError
from ledger.records.settings.experiments import ExperimentSettings


def _evidence(pieces: Sequence[Counted]) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(p.source, tuple(p.supports), tuple(p.contradicts), p.weight, p.checked, p.basis) for p in pieces
    )


def _weighing(decision: Decision) -> Weighing:
    try:
        branches = tuple(Branch(s.id, BranchMetrics(**s.metrics), BranchState(s.state)) for s in decision.hypotheses)
        return Weighing(branches, _evidence(decision.evidence), decision.leader, decision.collapsed, decision.reason)
    except (TypeError, ValueError) as error:
        raise InputError(f"The decision of {decision.run_id} is damaged: {error}. Restore it from Git.") from error


def _events(now: Weighing, before: Weighing | None) -> Iterator[Event]:
    scores = {branch.branch_id: branch_score(branch.metrics) for branch in rank_branches(now.branches)}
    if before and before.collapsed and before.leader and not (now.collapsed and now.leader == before.leader):
        yield Event(what="reopened", hypothesis=before.leader)
    if now.leader and now.leader != (before and before.leader):
        if before and before.leader and scores.get(before.leader, 0) < scores[now.leader]:
            yield Event(what="overturned", hypothesis=before.leader)
        yield Event(what="leads", hypothesis=now.leader)
    states = {branch.branch_id: branch.state for branch in before.branches} if before else {}
    for branch in now.branches:
        was = states.get(branch.branch_id, BranchState.ACTIVE)
        if branch.state != was:
            what = "revived" if branch.state == BranchState.ACTIVE else branch.state.value
            yield Event(what=what, hypothesis=branch.branch_id)
    if now.collapsed and now.leader and not (before and before.collapsed and before.leader == now.leader):
        yield Event(what="collapsed", hypothesis=now.leader)


def decide(
    run_id: str,
    names: Sequence[str],
    evidence: Sequence[Counted],
    previous: Decision | None,
    thresholds: Thresholds = CALIBRATED_THRESHOLDS,
) -> Decision:
    """The decision that follows from these alone, with no next test."""
    before = _weighing(previous) if previous else None
    now = weigh(names, _evidence(evidence), before, thresholds)
    return Decision(
        run_id=run_id,
        date=dt.date.fromisoformat(run_id[:10]),
        number=previous.number + 1 if previous else 1,
        follows=previous.run_id if previous else None,
        leader=now.leader,
        collapsed=now.collapsed,
        reason=now.reason,
        uncertainty=round(now.uncertainty, 6),
        events=list(_events(now, before)),
        hypotheses=[
            Standing(
                id=b.branch_id, state=b.state.value, score=round(branch_score(b.metrics), 6), metrics=asdict(b.metrics)
            )
            for b in now.branches
        ],
        evidence=list(evidence),
        thresholds=asdict(thresholds),
        next_test=None,
    )


def may_go_on(view: IdeaView, decision: Decision) -> bool:
    """Whether the idea is undecided, and has had fewer experiments than the daily run gives one."""
    return not decision.collapsed and len(view.experiments) < MOST_EXPERIMENTS


def best_plan(view: IdeaView, decision: Decision, plans: Sequence[Plan]) -> tuple[float, Plan, str] | None:
    """The plan that best separates the active hypotheses, or failing that all survivors, with its power and reason."""
    survivors = rank_branches(_weighing(decision).branches)
    if not (plans and may_go_on(view, decision)):
        return None

    def stakes(plan: Plan) -> dict[str, bool]:
        return {rival.id: rival.predicts[plan.probe] for rival in view.hypotheses if plan.probe in rival.predicts}

    for field in ([branch for branch in survivors if branch.state == BranchState.ACTIVE], survivors):
        power, plan = max(((round(separating_power(field, stakes(p)), 6), p) for p in plans), key=lambda pair: pair[0])
        if power:
            sides = [[b.branch_id for b in field if stakes(plan).get(b.branch_id) is side] for side in (True, False)]
            return power, plan, f"{plan.purpose}, to tell {listed(sides[0])} from {listed(sides[1])}."
    for plan in plans:
        if decision.leader and decision.leader in stakes(plan):
            return 0.0, plan, f"{plan.purpose}, to put {listed([decision.leader])} to another test."
    return None


def next_decision(
    root: Path, view: IdeaView, run_id: str, audits: Sequence[Audit], settings: ExperimentSettings
) -> Decision | None:
    """A new decision if the evidence or the hypotheses have changed since the last. Raises InputError."""
    first, last = first_spec(root, view), view.decisions[-1] if view.decisions else None
    plans = cache(lambda: open_plans(view, first, settings) if first and view.experiments else [])
    evidence, names = gather(view, first, plans, audits), [rival.id for rival in view.hypotheses]
    if evidence == (last.evidence if last else []) and (not last or names == [s.id for s in last.hypotheses]):
        return None
    if last and last.run_id == run_id:  # a stage that runs again replaces its own decision
        last = next((decision for decision in view.decisions if decision.run_id == last.follows), None)
    decision = decide(run_id, names, evidence, last)
    chosen = best_plan(view, decision, plans())
    return decision.model_copy(update={"next_test": chosen[2] if chosen else None})
