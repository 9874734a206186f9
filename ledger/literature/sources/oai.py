"""arXiv's OAI-PMH service, which lists records by the day they last changed: https://info.arxiv.org/help/oa/."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ledger.literature.sources.client import Client, Params, ServiceError, TransientError
from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.fields import current_categories, day_of, describe
from ledger.literature.sources.markup import parse_xml, text
from ledger.records.listing import Announcement
from ledger.records.paper import Paper, month_of

_GROUPS = {"cs", "econ", "eess", "math", "q-bio", "q-fin", "stat"}  # every other archive is in `physics`
_RESTARTS = 2
_MODERATION = dt.timedelta(days=21)
#: A day's records are in by about 22:30 Eastern on the evening before: 03:30 UTC at the latest.
_UPDATE_LAG = dt.timedelta(hours=4)


class _ExpiredTokenError(ServiceError):
    pass


@dataclass(frozen=True)
class Page:
    """One reply. An entry's `day` is its datestamp."""

    entries: list[Announced | Skipped]
    token: str  # leads to the next page; empty on the last
    covers: dt.date | None  # the last announcement day that the service knew of when it replied


def set_of(category: str) -> str:
    """`physics:quant-ph`, `physics:cond-mat:str-el` or `cs:cs:LG`."""
    archive = category.partition(".")[0]
    return f"{archive if archive in _GROUPS else 'physics'}:{category.replace('.', ':')}"


def read_page(root: Element) -> Page:
    """A reply in the `arXivRaw`, `arXiv` or `oai_dc` format. Raises ServiceError for an error reply."""
    if (error := root.find("error")) is not None and (code := error.get("code")) != "noRecordsMatch":
        kind = _ExpiredTokenError if code == "badResumptionToken" else ServiceError
        raise kind(f"arXiv reports {code}: {text(root, 'error')}")
    records, token = list(root.iter("record")), text(root, "*/resumptionToken")
    if error is None and not records and not token:
        raise TransientError("arXiv sent an empty page before the end of the results", 200)
    covers = None
    with suppress(ValueError, OverflowError):
        covers = (dt.datetime.fromisoformat(text(root, "responseDate")) - _UPDATE_LAG).date()
    return Page([_read_record(record) for record in records], token, covers)


def _read_record(record: Element) -> Announced | Skipped:
    spelling, day = text(record, "header/identifier"), day_of(text(record, "header/datestamp"))
    if (data := record.find("metadata/*")) is None:
        return Skipped(spelling, "arXiv has deleted this record")
    if data.tag == "dc":  # its subjects are prose, and its names have the family name first
        names = [" ".join(reversed((name.text or "").split(", ", 1))) for name in data.iter("creator")]
        abstract, published = text(data, "description"), day_of(text(data, "date"))
        return describe(spelling, text(data, "title"), authors=names, abstract=abstract, published=published, day=day)
    versions = data.findall("version")
    names = [" ".join(text(name, part) for part in ("forenames", "keyname", "suffix")) for name in data.iter("author")]
    return describe(
        spelling + (versions[-1].get("version", "") if versions else ""),
        text(data, "title"),
        authors=names or text(data, "authors"),
        categories=text(data, "categories").split(),
        day=day,
        published=day_of(text(data, "version/date", "created")),
        updated=day_of(text(versions[-1], "date") if versions else text(data, "updated")),
        withdrawn=bool(versions) and "I" in text(versions[-1], "source_type"),
        comment=text(data, "comments"),
        journal_ref=text(data, "journal-ref"),
        abstract=text(data, "abstract"),
        doi=text(data, "doi"),
        license=text(data, "license"),
    )


def announcement_since(paper: Paper, watched: Sequence[str], since: dt.date) -> Announcement | None:
    """How a changed record was probably announced since a day; None if only its metadata changed.

    Records do not say. But an id carries the month of the first announcement, and in doubt a paper counts as new.
    """
    primary = bool(paper.categories) and any(f"{paper.categories[0]}.".startswith(f"{name}.") for name in watched)
    eve = since - dt.timedelta(days=1)  # a day's listing goes out on the evening before
    revised = (paper.version or 1) > 1
    if month_of(paper.id) >= f"{eve:%Y-%m}" and (not revised or (paper.published or since) >= since - _MODERATION):
        return "new" if primary else "cross"
    if revised and (paper.updated or since) >= since - _MODERATION:
        return "replace" if primary else "replace-cross"
    # An older paper from elsewhere changed, and no publication explains it: it may have been cross-listed just now.
    return None if primary or paper.doi or paper.journal_ref else "cross"


def fetch_record(client: Client, paper: str) -> Paper:
    """One paper with its licence and withdrawal, which the search API leaves out. Raises ServiceError."""
    params = {"verb": "GetRecord", "identifier": f"oai:arXiv.org:{paper}", "metadataPrefix": "arXivRaw"}
    for entry in _fetch_page(client, params).entries:
        if isinstance(entry, Announced) and entry.paper.id == paper:
            return entry.paper
    raise ServiceError(f"arXiv has no record of {paper}")


def _fetch_page(client: Client, params: Params) -> Page:
    return client.get(client.settings.oai_url, params, lambda body: read_page(parse_xml(body, "OAI-PMH")))


def list_records(
    client: Client, category: str, since: dt.date, until: dt.date | None = None, token: str = ""
) -> Iterator[Page]:
    """The pages of what changed in a category, from `token` if given. Raises ServiceError, possibly after some pages.

    An expired token starts the list again, so a record may come twice.
    """
    start = {"metadataPrefix": "arXivRaw", "set": set_of(category), "from": str(since)}
    start |= {"until": str(until)} if until else {}
    watched = current_categories(client.settings.categories)
    restarts, used = 0, set[str]()
    while True:
        params = {"verb": "ListRecords", **({"resumptionToken": token} if token else start)}
        try:
            page = _fetch_page(client, params)
        except ServiceError as error:
            expired = isinstance(error, _ExpiredTokenError) or b"badResumptionToken" in error.body
            if not expired or (restarts := restarts + 1) > _RESTARTS:
                raise
            token, used = "", set()
            continue
        entries = [
            replace(entry, announcement=announcement_since(entry.paper, watched, since))
            if isinstance(entry, Announced)
            else entry
            for entry in page.entries
        ]
        yield replace(page, entries=entries)
        if not (token := page.token):
            return
        if token in used:
            raise ServiceError("arXiv's pages go round in a circle")
        used.add(token)
