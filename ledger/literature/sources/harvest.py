"""What a run reads: the announcements since the cursor, a saved listing, or papers by id."""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ledger.literature.sources import api, crossref, oai, rss
from ledger.literature.sources.client import Client, ServiceError
from ledger.literature.sources.entries import FIRST_ANNOUNCEMENTS, Announced, Skipped, Wanted, once
from ledger.literature.sources.fields import current_categories
from ledger.literature.sources.files import feed_day, read_file
from ledger.records.ids import today
from ledger.records.paper import Paper
from ledger.records.settings.sources import SourceSettings

FIRST_DAYS = 5
_HOLIDAY_MARGIN = 3
_DAY = dt.timedelta(days=1)


@dataclass(frozen=True)
class Harvest:
    """A listing, with each paper once."""

    source: str
    announced: list[Announced]
    through: dt.date | None = None  # the cursor: nothing announced up to this day is missing
    missing: list[str] = field(default_factory=list)
    empty_because: str | None = None
    revised: list[Paper] = field(default_factory=list)  # changed without an announcement: for the cards that exist


def harvest_file(path: Path) -> Harvest:
    """A saved listing. It never moves the cursor. Raises InputError for a file that is of no use at all."""
    entries = read_file(path)
    announced = once(entry for entry in entries if isinstance(entry, Announced))
    missing = [
        f"{entry.id}: it has no title" if isinstance(entry, Wanted) else str(entry)
        for entry in entries
        if not isinstance(entry, Announced)
    ]
    empty = None
    if not announced:
        empty = "no entry could be read" if missing else _quiet(feed_day(path))
    return Harvest(path.name, announced, None, missing, empty)


def harvest(settings: SourceSettings, day: dt.date, through: dt.date | None, *, deadline: float = math.inf) -> Harvest:
    """Everything announced after the cursor `through`, or on the last five announcement days if there is none.

    RSS gives the latest day. OAI-PMH gives the days before it and what RSS leaves out: comments, withdrawals and late
    DOIs. So only OAI-PMH moves the cursor. Never raises for the network: what arrived is kept, and `missing` says
    what did not.
    """
    since = min(through, day) if through else _weekdays_back(day, FIRST_DAYS + _HOLIDAY_MARGIN)
    feed: list[Announced | Skipped] = []
    feed_error = None
    with Client(settings, deadline=deadline) as client:
        try:
            feed = rss.fetch_feed(client)
        except ServiceError as error:
            feed_error = error
        records, covers, failures = _read_changes(client, since, day)
    listed = [entry for entry in feed if isinstance(entry, Announced)]
    changed = once(entry for entry in records if isinstance(entry, Announced))
    days = sorted({e.day for e in changed if e.day and e.day.weekday() < 5 and e.announcement in FIRST_ANNOUNCEMENTS})
    first = _next_weekday(through) if through else _weekdays_back(day, FIRST_DAYS)
    if not through and days:
        first = min(first, days[-FIRST_DAYS:][0])
    announced, revised = _combine(listed, changed, first)

    missing = [str(entry) for entry in (*feed, *records) if isinstance(entry, Skipped)]
    if feed_error and failures:
        missing.append(f"The latest listing (RSS): {feed_error}.")
    elif len(feed) >= rss.LIMIT and failures:
        missing.append(f"The latest listing (RSS) is cut off at {rss.LIMIT:,} entries.")
    for reason, categories in failures.items():
        missing.append(
            f"Announcements, withdrawals and journal references since {min(first, day)} in {', '.join(categories)}"
            f"{', beyond those in the latest listing' if listed else ''} (OAI-PMH): {reason}. The next run asks again."
        )
    if not failures:
        # A weekday with no new paper may be a late announcement, so it is asked for again.
        settled = covers.weekday() > 4 or (covers in days and (listed or feed_error))
        through = max(covers if settled else covers - _DAY, through or first - _DAY)
    elif announced:
        through = through or first - _DAY  # so that tomorrow's run still starts where this one should have
    empty = None if announced else "arXiv did not answer" if feed_error and failures else _quiet(day)
    return Harvest("arXiv", announced, through, missing, empty, revised)


def _read_changes(
    client: Client, since: dt.date, day: dt.date
) -> tuple[list[Announced | Skipped], dt.date, dict[str, list[str]]]:
    """The changed records, the last day that they cover, and the categories that failed, by reason."""
    records: list[Announced | Skipped] = []
    covers, failures = day, defaultdict(list)
    for category in current_categories(client.settings.categories):
        try:
            for page in oai.list_records(client, category, since, day if day < today() else None):
                records += page.entries
                covers = min(covers, page.covers or day)
        except ServiceError as error:
            failures[str(error)].append(category)
    return records, covers, failures


def _combine(listed: list[Announced], changed: list[Announced], first: dt.date) -> tuple[list[Announced], list[Paper]]:
    """What was announced from `first` on, and the other changed papers."""
    in_feed = {entry.paper.id: entry for entry in listed}
    announced, revised = list(listed), []
    for entry in changed:
        if (item := in_feed.get(entry.paper.id)) and (item.day or first) <= first:
            announced.append(Announced(entry.paper))  # with no day missed, the feed's word is better than a guess
        elif item or (entry.announcement and (entry.day or first) >= first):
            announced.append(entry)
        else:
            revised.append(entry.paper)
    return once(announced), revised


def _weekdays_back(day: dt.date, count: int) -> dt.date:
    """The earliest of the `count` weekdays that end with `day`."""
    return [earlier for back in range(2 * count + 2) if (earlier := day - back * _DAY).weekday() < 5][count - 1]


def _next_weekday(day: dt.date) -> dt.date:
    return day + _DAY * {4: 3, 5: 2}.get(day.weekday(), 1)


def _quiet(day: dt.date | None) -> str:
    return "weekend" if day and day.weekday() > 4 else "nothing announced"


def fetch_papers(
    settings: SourceSettings, ids: Sequence[str], *, deadline: float = math.inf
) -> tuple[list[Paper], dict[str, str]]:
    """Papers from arXiv and Crossref, and the reason for each id that gave none. Never raises for the network."""
    papers: list[Paper] = []
    reasons: dict[str, str] = {}
    if on_arxiv := [paper for paper in dict.fromkeys(ids) if not paper.startswith("doi:")]:
        with Client(settings, deadline=deadline) as client:
            papers, reasons = api.fetch_ids(client, on_arxiv)
    if dois := [paper for paper in dict.fromkeys(ids) if paper.startswith("doi:")]:
        with Client(settings, "Crossref", deadline=deadline) as client:
            works, failures = crossref.fetch_dois(client, dois)
        papers, reasons = papers + works, reasons | failures
    return papers, reasons


def does_not_exist(reason: str) -> bool:
    """Whether a reason from `fetch_papers` is the service's own "no such paper", rather than a failure to ask."""
    return reason.startswith((api.NOT_ON_ARXIV, crossref.NOT_IN_CROSSREF))
