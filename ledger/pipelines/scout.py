"""The daily run's first three roles: from the day's listing to cards."""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter

from ledger.literature.rank import rank
from ledger.literature.sources.entries import merge
from ledger.literature.sources.harvest import Harvest, fetch_papers, harvest
from ledger.pipelines.add import plan_cards
from ledger.pipelines.model_pass import enrich
from ledger.pipelines.stage import Context, Outcome
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.listing import Entry, Fate, Listing
from ledger.records.markdown import count
from ledger.records.paper import Paper
from ledger.records.run import Item
from ledger.records.settings import Settings
from ledger.store.layout import card_path, paper_of
from ledger.store.read import find, read_card, read_notes, read_optional, readable
from ledger.store.runs import LISTING_FILE, made, read_listing, read_run, read_runs

SCOUT, SUMMARIZER, CURATOR = "01-scout", "02-summarizer", "03-curator"
#: How far back a paper that was passed over is remembered, so that overlapping listings do not offer it again.
MEMORY = dt.timedelta(days=14)
_PAPERS = TypeAdapter(list[Paper])


def listen(root: Path, settings: Settings, context: Context) -> Harvest:
    """Everything announced since the last listing whose papers were all stored."""
    cursor = next((listing.through for listing in _stored_listings(root, context.run.id) if listing.through), None)
    return harvest(settings.sources, context.run.date, cursor, deadline=context.deadline - 30)


def scout(root: Path, found: Harvest, left: Mapping[Item, int], context: Context) -> Outcome:
    """Rank the whole listing, and only then apply the cap. Every entry is recorded with its fate."""
    announced = {item.paper.id: item for item in found.announced}
    again = made(
        (s for s in read_runs(root, context.run.date, context.run.date) if s.run.id == context.run.id), "papers"
    )
    passed_over = _seen_on_other_days(root, context.run.date)
    entries, kept = [], list[Paper]()
    for ranked in rank(root, [item.paper for item in found.announced]):
        item = announced[ranked.id]
        fate: Fate
        if (root / card_path(ranked.id)).exists():
            fate = "kept" if ranked.id in again else "known"
        elif not ranked.relevant:
            fate = "off-topic"
        elif item.announcement in ("replace", "replace-cross") or item.paper.withdrawn:
            fate = "revision"
        elif ranked.id in passed_over:
            fate = "seen-before"
        elif len(kept) < left["papers"]:
            fate = "kept"
            kept.append(item.paper)
        else:
            fate = "over-budget"
        entries.append(Entry(**dict(ranked), announcement=item.announcement, fate=fate))
    seen = len(entries)
    if before := read_optional(context.folder, LISTING_FILE, Listing):  # what an earlier attempt saw must not vanish
        entries += [entry for entry in before.entries if entry.id not in announced]
    heard = [*(item.paper for item in found.announced), *found.revised]
    cards = dict(readable((paper.id for paper in heard), lambda id: (id, read_card(root, id))))
    revised = [p for p in heard if (card := cards.get(p.id)) and merge(card, p) != merge(card, card)]
    listing = Listing(
        source=found.source,
        entries=sorted(entries, key=lambda entry: -entry.score),
        through=found.through,
        missing=found.missing,
        empty_because=found.empty_because,
    )
    return Outcome(
        f"Rank {count(seen, 'listed paper')} and choose {len(kept)}",
        status="done" if not found.missing else "degraded" if seen else "failed",
        error=" ".join(found.missing[:3]) or None,
        artifacts={
            "kept.json": _PAPERS.dump_json(kept, indent=1),
            "revised.json": _PAPERS.dump_json(revised, indent=1),
        },
        run_files={LISTING_FILE: listing},
        result={"papers_seen": len(entries)},
    )


def summarize(root: Path, left: Mapping[Item, int], environ: Mapping[str, str], context: Context) -> Outcome:
    """Cards for the chosen papers. A model, if the group chose one, rewrites the best few."""
    planned = plan_cards(root, _handed_over(context, "kept.json"))
    cards = [card for card in planned.records.values() if isinstance(card, Card)]
    limit = min(left["deep_summaries"], left["model_passes"])
    richer, failure = enrich(root, cards, limit, context.calls, environ, deadline=context.deadline - 30)
    deep = [card.id for card in richer if card.generated_by != "rules"]
    return replace(
        planned,
        summary=f"Write {count(len(cards), 'card')}",
        status="degraded" if failure else "done",
        error=failure,
        records={**planned.records, **{card_path(card.id): card for card in richer}},
        made={**planned.made, "deep_summaries": deep, "model_passes": deep},
    )


def curate(root: Path, settings: Settings, offline: bool, context: Context) -> Outcome:
    """Bring known cards up to date, and fetch those that people asked for with a note. Neither is capped."""
    wanted = [] if offline else list(_wanted(root))
    fetched, missing = fetch_papers(settings.sources, wanted, deadline=context.deadline - 30) if wanted else ([], {})
    planned = plan_cards(root, [*_handed_over(context, "revised.json"), *fetched])
    new, updated = planned.made.get("papers", ()), planned.made.get("updated_papers", ())
    errors = [f"no card for {paper}: {reason}" for paper, reason in missing.items()]
    read_notes(root, errors)  # the ranking left these out, and the report should say so
    return replace(
        planned,
        summary=f"Update {count(len(updated), 'card')} and fetch {len(new)} that people asked for",
        status="degraded" if errors else "done",
        error="; ".join(errors[:3]) or None,
        made={"requested_papers": new, "updated_papers": updated},
    )


def _wanted(root: Path) -> Iterator[str]:
    """The papers with a note that have no card or, coming from a library, no abstract."""
    for path in find(root, "papers/*/*.md"):
        with suppress(InputError):  # a misnamed note is left to `ledger check`
            card = read_card(root, paper := paper_of(path))
            if not card or not (card.abstract or paper.startswith("doi:")):
                yield paper


def _handed_over(context: Context, name: str) -> list[Paper]:
    file = context.artifact(SCOUT, name)
    return _PAPERS.validate_json(file.read_bytes()) if file else []


def _stored_listings(root: Path, but: str) -> Iterator[Listing]:
    """Newest first, and only those whose cards and updates reached a commit. `but` is a run to leave out."""
    for path in reversed(find(root, f"runs/*/*/{LISTING_FILE}")):
        state = read_run(root, path.rpartition("/")[0])
        stored = all(id in state.stages and state.stages[id].succeeded for id in (SUMMARIZER, CURATOR))
        if stored and state.run.id != but and (listing := read_listing(root, state)):
            yield listing


def _seen_on_other_days(root: Path, day: dt.date) -> set[str]:
    others = [state for state in read_runs(root, day - MEMORY, day + MEMORY) if state.run.date != day]
    listings = filter(None, (read_listing(root, state) for state in others))
    return {
        entry.id for listing in listings for entry in listing.entries if entry.fate in ("over-budget", "seen-before")
    }
