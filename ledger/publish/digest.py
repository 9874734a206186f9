"""What happened in a span of days, gathered from the records. Reports and the site are views of this."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.experiments.read import Experiment, experiment_ids, read_experiment
from ledger.ideas.read import IdeaOutline, idea_outlines
from ledger.records.card import Card
from ledger.records.listing import Entry, Listing
from ledger.records.run import Item
from ledger.store.read import read_card, read_settings, readable
from ledger.store.runs import Budget, RunState, arrivals, budget_of, made, read_listing, read_runs

MOST_ADDED = 30  # an import of a whole library is counted, not listed


@dataclass(frozen=True)
class Digest:
    """All runs of the days from `first` to `last`, taken together, so a second run never hides the first."""

    first: dt.date
    last: dt.date
    runs: list[RunState]
    listings: dict[str, Listing]  # by run
    entries: dict[str, Entry]  # each paper seen, best first
    kept: list[Card]  # chosen from the listing, best first
    added: list[Card]  # by people and agents, at most MOST_ADDED
    added_count: int
    updated: list[Card]
    new_ideas: list[IdeaOutline]
    joined_ideas: list[IdeaOutline]  # older ideas that gained a paper
    weighed_ideas: list[IdeaOutline]
    open_ideas: list[IdeaOutline]  # of the whole ledger, those with evidence first
    registered: list[Experiment]
    tried: list[Experiment]
    budgets: list[Budget]  # for each day that had a capped run
    troubles: list[str]  # what went wrong in each day's last daily run

    @property
    def failed(self) -> bool:
        """Whether some day's last daily run failed."""
        return any(stage.status == "failed" for state in _last_dailies(self.runs) for stage in state.stages.values())


def merged_entries(listings: Iterable[Listing]) -> dict[str, Entry]:
    """Each paper once, best first. A paper that any of the listings kept counts as kept."""
    entries: dict[str, Entry] = {}
    for entry in (entry for listing in listings for entry in listing.entries):
        if entry.id not in entries or entry.fate == "kept":
            entries[entry.id] = entry
    return dict(sorted(entries.items(), key=lambda item: -item[1].score))


def gather(root: Path, first: dt.date, last: dt.date, all_ideas: Sequence[IdeaOutline] | None = None) -> Digest:
    """Read only what these days touched, besides the ledger's ideas unless they are given."""
    runs, settings = read_runs(root, first, last), read_settings(root)
    listings = {state.run.id: listing for state in runs if (listing := read_listing(root, state))}
    entries = merged_entries(listings.values())
    arrived = arrivals(runs)
    kept = [id for id, entry in entries.items() if entry.fate == "kept" and id in arrived]
    if all_ideas is None:
        all_ideas = idea_outlines(root)
    ideas, held = {idea.slug: idea for idea in all_ideas}, set(experiment_ids(root))

    def cards(ids: list[str]) -> list[Card]:
        return [card for id in ids if (card := read_card(root, id))]

    def experiments(*items: Item) -> list[Experiment]:
        ids = dict.fromkeys(id for item in items for id in made(runs, item) if id in held)
        return readable(ids, lambda id: read_experiment(root, id), errors=[])  # reading the ideas has warned of them

    def nearest_first(slugs: list[str]) -> list[IdeaOutline]:
        return sorted((ideas[slug] for slug in slugs if slug in ideas), key=lambda idea: idea.remoteness)

    new_ideas = made(runs, "ideas")
    still_open = [idea for idea in ideas.values() if idea.state in ("open", "untested")]
    days = sorted({state.run.date for state in runs if state.run.profile})
    return Digest(
        first=first,
        last=last,
        runs=runs,
        listings=listings,
        entries=entries,
        kept=cards(kept),
        added=cards(sorted(arrived.keys() - set(kept), reverse=True)[:MOST_ADDED]),
        added_count=len(arrived) - len(kept),
        updated=cards([id for id in made(runs, "updated_papers") if id not in arrived][:MOST_ADDED]),
        new_ideas=nearest_first(new_ideas),
        joined_ideas=nearest_first([slug for slug in made(runs, "joined_ideas") if slug not in new_ideas]),
        weighed_ideas=[ideas[slug] for slug in made(runs, "decisions") if slug in ideas],
        open_ideas=sorted(still_open, key=lambda idea: (idea.state != "open", idea.remoteness, -len(idea.papers))),
        registered=experiments("experiments_created"),
        tried=experiments("experiments_run", "verdicts"),
        budgets=[budget_of(runs, day, settings.budget) for day in days],
        troubles=[line for state in _last_dailies(runs) for line in _troubles(state)],
    )


def _troubles(state: RunState) -> Iterable[str]:
    """Each error once, though several stages may meet the same broken file."""
    lines: dict[str | None, str] = {}
    for stage in state.stages.values():
        if stage.status in ("failed", "degraded"):
            lines.setdefault(stage.error, f"{state.run.date}, {stage.agent} {stage.status}: {stage.error}")
    return lines.values()


def _last_dailies(runs: list[RunState]) -> list[RunState]:
    return list({state.run.date: state for state in runs if state.run.pipeline == "daily"}.values())
