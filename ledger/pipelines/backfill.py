"""Reading the announcements since a date. Each page is one commit, so an interrupted backfill loses nothing."""

import datetime as dt
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from ledger.literature.rank import rank
from ledger.literature.sources.client import Client, ServiceError
from ledger.literature.sources.entries import FIRST_ANNOUNCEMENTS, Announced, Skipped
from ledger.literature.sources.fields import current_categories
from ledger.literature.sources.oai import Page, list_records
from ledger.pipelines.action import PERSON, act
from ledger.pipelines.add import plan_cards
from ledger.records.errors import InputError
from ledger.records.ids import today
from ledger.records.serial import digest
from ledger.store.commit import writing
from ledger.store.files import write
from ledger.store.git import branch
from ledger.store.layout import CACHE, card_path, ignored_folder
from ledger.store.read import read_settings

FIRST_DAY = dt.date(2005, 9, 16)  # the earliest datestamp that arXiv accepts
_DONE = None


@dataclass
class Backfilled:
    """What this call did. It is complete if nothing is `missing`; `skipped` are records that could not be read."""

    seen: int = 0
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


def backfill(
    root: Path, since: dt.date, *, everything: bool = False, progress: Callable[[float, str], None] = lambda *_: None
) -> Backfilled:
    """Add the relevant papers announced since a day, or `everything`, and update known cards. No cap applies.

    The same call goes on where an unfinished one stopped. `progress` gets the share done and the current category.
    """
    if not FIRST_DAY <= since <= today():
        raise InputError(f"--since must lie between {FIRST_DAY} and today, not on {since}.")
    settings, result = read_settings(root), Backfilled()
    task = digest([since, everything, settings, branch(root)])  # another branch lacks the pages stored on this one
    bookmark = ignored_folder(root, CACHE) / f"backfill-{task[:16]}.json"
    tokens: dict[str, str | None] = {}  # by category: where its next page starts
    with suppress(FileNotFoundError, ValueError):
        tokens = TypeAdapter(dict[str, str | None]).validate_json(bookmark.read_bytes())
    categories = current_categories(settings.sources.categories)
    with Client(settings.sources) as client:
        for category in categories:
            done = sum(token is _DONE for token in tokens.values())
            progress(done / len(categories), category)
            if (token := tokens.get(category, "")) is _DONE:
                continue
            try:
                for page in list_records(client, category, since, token=token or ""):
                    _store(root, page, everything, result)
                    tokens[category] = page.token or _DONE
                    write(bookmark.parent, {bookmark.name: tokens})
                    progress((done + _share_done(page, since)) / len(categories), category)
            except ServiceError as error:
                result.missing.append(f"{category}: {error}")
    if not result.missing:
        bookmark.unlink(missing_ok=True)
    return result


def _share_done(page: Page, since: dt.date) -> float:
    """arXiv gives no total, but its pages come in order of date."""
    reached = max((entry.day for entry in page.entries if isinstance(entry, Announced) and entry.day), default=since)
    return min(1, max(0, (reached - since).days / ((today() - since).days + 1))) if page.token else 1


def _store(root: Path, page: Page, everything: bool, result: Backfilled) -> None:
    entries = [entry for entry in page.entries if isinstance(entry, Announced)]
    with writing(root):
        known = [entry.paper for entry in entries if (root / card_path(entry.paper.id)).exists()]
        new = [e.paper for e in entries if e.announcement in FIRST_ANNOUNCEMENTS and not e.paper.withdrawn]
        if new and not everything:
            relevant = {ranked.id for ranked in rank(root, new) if ranked.relevant}
            new = [paper for paper in new if paper.id in relevant]
        outcome = plan_cards(root, known + new)
        act(root, PERSON, "backfill", outcome)
    result.seen += len(page.entries)
    result.added += outcome.made["papers"]
    result.updated += outcome.made["updated_papers"]
    result.skipped += [entry for entry in page.entries if isinstance(entry, Skipped)]
