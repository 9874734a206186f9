"""Searching Crossref and OpenAlex (https://docs.openalex.org/api-entities/works)."""

import json
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import quote

from ledger.literature.sources.client import Client, Params, ServiceError
from ledger.literature.sources.crossref import WRONG_SHAPE, read_work
from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.fields import describe
from ledger.records.paper import Paper


def search_crossref(client: Client, reference: str, limit: int = 5) -> list[Paper]:
    """The works that best match a title or a whole reference. Raises ServiceError."""
    url, params = f"{client.settings.crossref_url.rstrip('/')}/works", {"query.bibliographic": reference[:500]}
    return _papers(client, url, {**params, "rows": limit}, lambda reply: map(read_work, reply["message"]["items"]))


def search_openalex(client: Client, words: str, limit: int = 5) -> list[Paper]:
    """The best matches that have a DOI. Raises ServiceError."""
    query = " ".join("".join(c if c.isalnum() else " " for c in words.lower()[:500]).split())  # no operators
    url, params = f"{client.settings.openalex_url.rstrip('/')}/works", {"search": query}
    return _papers(client, url, {**params, "per-page": limit}, lambda reply: map(_read, reply["results"]))


def fetch_openalex(client: Client, doi: str) -> list[Paper]:
    """The work, if OpenAlex has it. Unlike Crossref it knows the DOIs of Zenodo and the like. Raises ServiceError."""
    try:
        url = f"{client.settings.openalex_url.rstrip('/')}/works/https://doi.org/{quote(doi, safe='')}"
        return _papers(client, url, {}, lambda reply: [_read(reply)])
    except ServiceError as error:
        if error.status != 404:
            raise
        return []


def _papers(
    client: Client, url: str, params: Params, read: Callable[[Any], Iterable[Announced | Skipped]]
) -> list[Paper]:
    try:
        return [entry.paper for entry in read(json.loads(client.get(url, params))) if isinstance(entry, Announced)]
    except WRONG_SHAPE as error:
        raise ServiceError(f"{client.service}'s reply does not describe works") from error


def _read(work: dict[str, Any]) -> Announced | Skipped:
    places = {at: word for word, spots in (work.get("abstract_inverted_index") or {}).items() for at in spots}
    return describe(
        work["doi"] or "",
        work["title"] or "",
        authors=[entry["author"].get("display_name") or "" for entry in work.get("authorships") or ()],
        abstract=" ".join(word for _, word in sorted(places.items())),
        year=work.get("publication_year"),
        withdrawn=work.get("is_retracted"),
    )
