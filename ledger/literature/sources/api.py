"""arXiv's search API, for ids and queries: https://info.arxiv.org/help/api/user-manual.html."""

import datetime as dt
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ledger.literature.sources.client import Client, Params, ServiceError, TransientError
from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.fields import current_categories, day_of, describe
from ledger.literature.sources.markup import parse_xml, text
from ledger.records.errors import InputError
from ledger.records.ids import today
from ledger.records.paper import Paper
from ledger.records.settings.sources import SourceSettings

IDS_PER_REQUEST = 100
PAGE = 200
MAX_RESULTS = 2000
NOT_ON_ARXIV = "arXiv has no paper with this id"
_FIELD = re.compile(r"(?:^|[\s(])(?:ti|au|abs|co|jr|cat|rn|all|submittedDate):\S")


@dataclass(frozen=True)
class Found:
    """The answer to a query: `total` matches, of which `papers` came. `missing` says why any asked for did not."""

    query: str
    total: int
    papers: list[Paper]
    missing: list[str]


def read_results(feed: Element) -> list[Announced | Skipped]:
    """Every entry. Raises ServiceError for an error feed, whose one entry looks like a paper."""
    for entry in feed.iter("entry"):
        if "/api/errors" in text(entry, "id"):
            raise ServiceError(f"arXiv reports an error: {text(entry, 'summary')}", 400)
    return [_read_entry(entry) for entry in feed.iter("entry")]


def _read_entry(entry: Element) -> Announced | Skipped:
    return describe(
        text(entry, "id"),
        text(entry, "title"),
        authors=[text(author, "name") for author in entry.iter("author")],
        categories=[tag.get("term", "") for tag in (*entry.iter("primary_category"), *entry.iter("category"))],
        abstract=text(entry, "summary"),
        published=day_of(text(entry, "published")),
        updated=day_of(text(entry, "updated")),
        comment=text(entry, "comment"),
        journal_ref=text(entry, "journal_ref"),
        doi=text(entry, "doi"),
    )


def _page(client: Client, params: Params, *, expected: int = 0) -> tuple[list[Announced | Skipped], int]:
    """The entries and the total. An empty page is asked for again if it, or `expected`, says that more exist."""

    def read(body: bytes) -> tuple[list[Announced | Skipped], int]:
        feed = parse_xml(body, "feed")
        entries, stated = read_results(feed), text(feed, "totalResults")
        total = max(expected, int(stated[:12]) if stated.isdecimal() else 0)
        if not entries and total > int(params.get("start", 0)):
            raise TransientError("arXiv sent an empty page before the end of the results", 200)
        return entries, total

    try:
        return client.get(client.settings.api_url, params, read)
    except ServiceError as error:
        if error.status == 400:
            with suppress(TransientError):
                read_results(parse_xml(error.body, "feed"))  # raises with arXiv's own words
        raise


def fetch_ids(client: Client, ids: Sequence[str]) -> tuple[list[Paper], dict[str, str]]:
    """The latest version of each paper, and the reason for each id that gave none. Never raises for the network."""
    papers: dict[str, Paper] = {}
    reasons: dict[str, str] = {}
    batches = [list(ids[start : start + IDS_PER_REQUEST]) for start in range(0, len(ids), IDS_PER_REQUEST)]
    while batches:
        batch = batches.pop(0)
        try:
            entries, _ = _page(client, {"id_list": ",".join(batch), "max_results": len(batch)})
        except ServiceError as error:
            if error.status == 400 and (half := len(batch) // 2):  # one bad id spoils its whole request
                batches[:0] = [batch[:half], batch[half:]]
            else:
                reasons |= dict.fromkeys(batch, f"{NOT_ON_ARXIV} ({error})" if error.status == 400 else str(error))
            continue
        papers |= {entry.paper.id: entry.paper for entry in entries if isinstance(entry, Announced)}
        absent = [paper for paper in batch if paper not in papers]
        if len(absent) == len(batch):
            reasons |= dict.fromkeys(absent, NOT_ON_ARXIV)
        elif absent:  # a short page and an unknown id look alike, until they are asked for alone
            batches.insert(0, absent)
    return [papers[paper] for paper in ids if paper in papers], reasons


def search_words(client: Client, words: str, limit: int, field: str = "all") -> list[Paper]:
    """One page of the papers that have all the longer words in a field. Raises ServiceError and InputError."""
    if not (terms := [f'{field}:"{word}"' for word in re.findall(r"[^\W_]{4,}", words.lower())[:12]]):
        raise InputError(f"{words!r:.60} has no word to search arXiv for")
    entries, _ = _page(client, {"search_query": " AND ".join(terms), "sortBy": "relevance", "max_results": limit})
    return [entry.paper for entry in entries if isinstance(entry, Announced)]


def build_query(
    query: str, categories: Sequence[str], keywords: Sequence[str], first: dt.date | None, last: dt.date | None
) -> str:
    """All words of `query`, any keyword, any category, submitted from `first` to `last`. Raises InputError.

    A query that names one of arXiv's fields, such as `au:Preskill`, is passed on as it is.
    """

    def term(words: str) -> str:
        return 'all:"' + " ".join(re.findall(r"[\w.'+-]+", words)) + '"'

    def terms(phrases: Sequence[str]) -> list[str]:
        return [term(phrase) for phrase in phrases if re.search(r"\w", phrase)]

    if unknown := [name for name in categories if not current_categories([name])]:
        raise InputError(f"{unknown[0]!r} is not an arXiv category. One looks like quant-ph or cs.LG.")
    if first and last and first > last:
        raise InputError(f"The first day, {first}, is after the last, {last}.")
    parts = [f"({query})"] if _FIELD.search(query) else terms(re.findall(r'"[^"]+"|\S+', query))
    for choices in (terms(keywords), [f"cat:{name}" for name in current_categories(categories)]):
        if choices:
            parts.append(f"({' OR '.join(choices)})")
    if first or last:  # arXiv rejects open ends
        parts.append(f"submittedDate:[{first or dt.date(1991, 1, 1):%Y%m%d}0000 TO {last or today():%Y%m%d}2359]")
    if not parts:
        raise InputError("Give words, keywords, categories or dates to search arXiv for.")
    return " AND ".join(parts)


def search_arxiv(
    settings: SourceSettings,
    query: str = "",
    *,
    categories: Sequence[str] = (),
    keywords: Sequence[str] = (),
    first: dt.date | None = None,
    last: dt.date | None = None,
    limit: int = 10,
    deadline: float = math.inf,
) -> Found:
    """The best matches for a query, or the newest papers if it has no words. See `build_query`.

    Raises InputError for a bad request, and ServiceError only if nothing arrived.
    """
    if not 1 <= limit <= MAX_RESULTS:
        raise InputError(f"Ask for 1 to {MAX_RESULTS} results, not {limit}.")
    search = build_query(query, categories, keywords, first, last)
    order = {"sortBy": "relevance" if query.strip() else "submittedDate", "sortOrder": "descending"}
    entries: list[Announced | Skipped] = []
    missing, total = [], 0
    with Client(settings, deadline=deadline) as client:
        while not entries or len(entries) < min(limit, total):
            window = {"start": len(entries), "max_results": min(PAGE, limit - len(entries))}
            try:
                page, total = _page(client, {"search_query": search, **order, **window}, expected=total)
            except ServiceError as error:
                if not entries:
                    raise
                missing.append(f"Results {len(entries) + 1} to {min(limit, total)}: {error}")
                break
            if not page:
                break
            entries += page
    papers = {entry.paper.id: entry.paper for entry in entries[:limit] if isinstance(entry, Announced)}
    missing += [str(entry) for entry in entries if isinstance(entry, Skipped)]
    return Found(search, total, list(papers.values()), missing)
