"""The full text of papers, by section. Few licences allow passing it on, so it stays in the ignored cache."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ledger.documents.document import Document, Role, Section
from ledger.documents.read import parse_document
from ledger.literature.cards import claims_in
from ledger.literature.sources.client import Client, ServiceError
from ledger.records.base import Model, PaperId
from ledger.records.errors import InputError
from ledger.records.settings.sources import SourceSettings
from ledger.store.index.sweep import FULL_TEXTS
from ledger.store.layout import paper_stem
from ledger.store.read import read_optional

Form = Literal["auto", "tex", "pdf"]
_FOLDERS: dict[Form, tuple[str, ...]] = {"auto": ("src", "pdf"), "tex": ("src",), "pdf": ("pdf",)}


class Part(Model):
    """One section. What precedes the first heading has no title."""

    title: str
    text: str

    @property
    def role(self) -> Role:
        """What its title says that it is."""
        return Section(self.title, 0, 0).role


class FullText(Model):
    """A paper's text. The reference list is kept apart, so that a search does not take it for the paper's words."""

    id: PaperId
    version: int | None
    license: str | None
    sections: list[Part]
    references: str

    @property
    def claims(self) -> list[Part]:
        """The authors' strongest statements of results, verbatim, each under its section's title."""
        own = [part for part in self.sections if part.role != "background" and "appendix" not in part.title.lower()]
        return [Part(title=title, text=text) for title, text in claims_in((part.title, part.text) for part in own)]


def cache_path(paper: str) -> str:
    """Where a paper's text lies, from the ledger's root."""
    return f"{FULL_TEXTS}/{paper_stem(paper)}.json"


def cached(root: Path, paper: str) -> FullText | None:
    """The paper's text, if the cache holds it undamaged."""
    with suppress(InputError):
        return read_optional(root, cache_path(paper), FullText)
    return None


def by_section(document: Document, paper: str, version: int | None, license: str | None) -> FullText:
    """A document in the form in which it is cached."""
    parts = [Part(title=section.title, text=document.text_of(section)) for section in document.sections]
    return FullText(
        id=paper,
        version=version,
        license=license,
        sections=[part for part in parts if part.role != "references" and (part.text or part.title)],
        references="\n\n".join(part.text for part in parts if part.role == "references"),
    )


def download(
    settings: SourceSettings, paper: str, version: int | None = None, form: Form = "auto", *, deadline: float = math.inf
) -> Document:
    """`fetch_document` for one paper. It needs no ledger and stores nothing."""
    with Client(settings, deadline=deadline) as client:
        return fetch_document(client, paper, version, form)


def fetch_document(client: Client, paper: str, version: int | None = None, form: Form = "auto") -> Document:
    """A version of an arXiv paper, by default the latest. `auto` takes the TeX source, and the PDF failing that.

    Raises InputError for a paper that is not on arXiv, and ServiceError if no readable text came.
    """
    if paper.startswith("doi:"):
        raise InputError(f"{paper} is not on arXiv, so its text cannot be downloaded. Give its PDF file instead.")
    name = f"{paper}v{version}" if version else paper
    reasons = []
    for folder in _FOLDERS[form]:
        try:
            return parse_document(client.get(f"{client.settings.files_url.rstrip('/')}/{folder}/{name}"), name)
        except (InputError, ServiceError) as error:
            reasons.append(str(error).removeprefix(f"{name}: ").rstrip("."))
    raise ServiceError(f"No full text for {name}: {'; '.join(dict.fromkeys(reasons))}.")
