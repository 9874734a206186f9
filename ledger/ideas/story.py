"""Decisions in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any

from ledger.ideas.rivals import PROBES, label
from ledger.records.decision import Counted, Decision

_EVENTS = {
    "leads": "'{}' leads",
    "overturned": "'{}' is overturned",
    "dormant": "'{}' goes dormant",
    "revived": "'{}' is revived",
    "rejected": "'{}' is rejected",
    "collapsed": "collapsed to '{}'",
    "reopened": "reopened, as '{}' is in doubt",
}
_UNTRIED = {
    "No larger problem was tried.": {"lattice", "molecule", "qubits"},
    "No noisier problem was tried.": {"noise", "readout", "shots"},
}
_ORIGINS = {"audit": "An audit", "person": "A person", "model": "A model's opinion"}


def listed(names: list[str]) -> str:
    """Such as `'real effect' and 'no effect'`."""
    *others, last = [f"'{label(name)}'" for name in names]
    return f"{', '.join(others)} and {last}" if others else last


def _level(decision: Decision) -> list[str]:
    """The leader and those level with it."""
    best = next((standing.score for standing in decision.hypotheses if standing.id == decision.leader), None)
    return [standing.id for standing in decision.hypotheses if standing.score == best and standing.state != "rejected"]


def _why(decision: Decision) -> str:
    return f"{listed(top)} fit the evidence equally well" if len(top := _level(decision)) > 1 else decision.reason


def headline(decision: Decision) -> str:
    """What changed, in one line with no full stop."""
    tied = f", level with {listed(top[1:])}" if len(top := _level(decision)) > 1 else ""
    fallen = {event.hypothesis for event in decision.events if event.what == "overturned"}
    major = [event for event in decision.events if event.what in ("reopened", "overturned", "leads", "collapsed")]
    minor = [event for event in decision.events if event not in major and event.hypothesis not in fallen]
    told = major if major and decision.collapsed else major + minor
    changes = [_EVENTS[event.what].format(label(event.hypothesis)) + tied * (event.what == "leads") for event in told]
    return "; ".join(changes) or ("still settled" if decision.collapsed else "still open")


def conclusion(decision: Decision | None, statements: Mapping[str, str], problems: Sequence[Mapping[str, Any]]) -> str:
    """Where an idea stands after a decision, and why. `problems` are those of its experiments."""
    if decision is None:
        return "No evidence has been weighed yet."
    if decision.leader is None:
        return "Open: every hypothesis is rejected, so a new one is needed."
    if decision.collapsed:
        settled = f"Settled. {statements.get(decision.leader, label(decision.leader))}"
        if problems and decision.leader == "real":
            varied = {key for problem in problems for key in problem if problem[key] != problems[0].get(key)}
            settled += "".join(f" {gap}" for gap, keys in _UNTRIED.items() if not varied & keys)
        return settled + (
            " This holds for our small simulations, and is no judgement of the papers." if problems else ""
        )
    if decision.evidence and not any(piece.checked for piece in decision.evidence):
        return f"Open: there are only hints so far, and they lean to {listed(_level(decision))}."
    lead = "" if len(_level(decision)) > 1 else f"{listed([decision.leader])} leads, but "
    return f"Open: {lead}{_why(decision)}."


def describe_evidence(piece: Counted) -> str:
    """What a piece of evidence says, and how it counts."""
    who = f"Experiment {piece.source}, a {PROBES[piece.probe]}" if piece.probe else _ORIGINS[piece.origin]
    sides = [
        f"{word} {listed(names)}" for word, names in (("for", piece.supports), ("against", piece.contradicts)) if names
    ]
    weight = f"weight {piece.weight:g}" + ("" if piece.checked else ", cannot settle anything")
    return f"{who}: {piece.says.rstrip('.')}. It counts {', and '.join(sides)} ({weight})."


def chapters(decisions: list[Decision]) -> list[tuple[str, list[str]]]:
    """For each decision, a heading and the sentences that tell what was learnt and what followed."""
    by_run, told = {decision.run_id: decision for decision in decisions}, []
    for decision in decisions:
        before = by_run[decision.follows].evidence if decision.follows in by_run else []
        known, kept = {(piece.source, piece.says) for piece in before}, {piece.source for piece in decision.evidence}
        lines = [describe_evidence(piece) for piece in decision.evidence if (piece.source, piece.says) not in known]
        lines += [f"No longer counted: {piece.says}" for piece in before if piece.source not in kept]
        scores = (
            f"{label(s.id)} {s.score:.2f}" + (f" ({s.state})" if s.state != "active" else "")
            for s in decision.hypotheses
        )
        lines.append(f"Scores: {', '.join(scores)}.")
        lines.append(f"{'Settled' if decision.collapsed else 'Not settled'}, because {_why(decision)}.")
        told.append((f"{decision.date}: {headline(decision)}", lines))
    return told
