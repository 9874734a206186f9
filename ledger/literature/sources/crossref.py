"""Crossref, for papers that have a DOI: https://api.crossref.org/swagger-ui/index.html."""

import json
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from ledger.literature.sources.client import Client, ServiceError
from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.fields import describe, journal_reference
from ledger.literature.sources.plain import from_tags
from ledger.records.paper import Paper

NOT_IN_CROSSREF = "Crossref has no work with this DOI"
#: What JSON of another shape than the documented one raises in a reader.
WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def read_work(work: dict[str, Any]) -> Announced | Skipped:
    """The `message` of a reply about one work."""
    year = ((work.get("issued") or {}).get("date-parts") or [[None]])[0][0]
    names = [
        author.get("name") or " ".join(author.get(part) or "" for part in ("given", "family", "suffix"))
        for author in work.get("author") or ()
    ]
    journal = from_tags((work.get("container-title") or [""])[0])
    pages = work.get("article-number") or work.get("page") or ""
    return describe(
        work["DOI"],
        ": ".join(from_tags(work[part][0]) for part in ("title", "subtitle") if work.get(part)),
        authors=names,
        abstract=from_tags(work.get("abstract") or ""),
        year=year,
        journal_ref=journal_reference(journal, work.get("volume") or "", pages, year),
        doi=work["DOI"],
        license=next((terms["URL"] for terms in work.get("license") or () if "creativecommons" in terms["URL"]), None),
        withdrawn=any(update.get("type") in ("retraction", "withdrawal") for update in work.get("updated-by") or ()),
    )


def fetch_dois(client: Client, ids: Sequence[str]) -> tuple[list[Paper], dict[str, str]]:
    """The paper for each `doi:` id, and the reason for each that gave none. Never raises for the network."""
    papers, reasons = [], {}
    for paper in ids:
        try:
            body = client.get(f"{client.settings.crossref_url.rstrip('/')}/works/{quote(paper[4:], safe='')}")
            entry = read_work(json.loads(body)["message"])
        except ServiceError as error:
            reasons[paper] = NOT_IN_CROSSREF if error.status == 404 else str(error)
        except WRONG_SHAPE:
            reasons[paper] = "Crossref's reply does not describe a work"
        else:
            if isinstance(entry, Skipped):
                reasons[paper] = f"Crossref's record is of no use: {entry.reason}"
            else:
                papers.append(entry.paper.model_copy(update={"id": paper}))  # an alias redirects to another DOI
    return papers, reasons
