"""Whether cited works exist, by arXiv, Crossref and OpenAlex. What could not be checked is never called invented."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ledger.literature.sources import api, works
from ledger.literature.sources.bibliography import read_citations
from ledger.literature.sources.client import Client, ServiceError
from ledger.literature.sources.fields import find_id
from ledger.literature.sources.harvest import does_not_exist, fetch_papers
from ledger.records.base import Model
from ledger.records.errors import InputError
from ledger.records.ids import slugify
from ledger.records.paper import Paper
from ledger.records.settings.sources import SourceSettings

VERIFIED, SUSPICIOUS = 0.8, 0.5
Status = Literal["verified", "suspicious", "hallucinated", "skipped"]


@dataclass(frozen=True)
class Reference:
    """An entry of a bibliography. `words` is its title, or the whole entry if that cannot be told apart."""

    key: str
    id: str | None
    words: str
    has_title: bool = False
    is_article: bool = False  # of a kind that the services are expected to list
    authors: str = ""


class Checked(Model):
    """What the services said of one reference."""

    key: str
    id: str | None
    cited_as: str
    status: Status
    reason: str
    found: str | None = None
    similarity: float | None = None
    relevance: float | None = None


def references(bibtex: Sequence[str], written: Mapping[str, str], cited: Sequence[str]) -> list[Reference]:
    """The cited entries of BibTeX files, and then the other references that are written out."""
    found = {
        key: Reference(key, id, title, bool(title), kind in ("article", "inproceedings") or bool(id), authors)
        for text in bibtex
        for key, kind, id, title, authors in read_citations(text)
        if key in cited or "*" in cited
    }
    return [*found.values(), *(Reference(k, find_id(w), w) for k, w in written.items() if k not in found)]


def similarity(reference: Reference, paper: Paper) -> float:
    """The share of words that two titles have in common, or of a title's words that stand in a whole entry."""
    ours, theirs = (set(slugify(words, 2000).split("-")) - {""} for words in (reference.words, paper.title))
    return round(len(ours & theirs) / max(len(theirs), len(ours) * reference.has_title, 1), 3)


def check_references(settings: SourceSettings, cited: Sequence[Reference], deadline: float = math.inf) -> list[Checked]:
    """Never raises for the network."""
    papers, reasons = fetch_papers(settings, [reference.id for reference in cited if reference.id], deadline=deadline)
    known = {paper.id: paper for paper in papers}
    with ExitStack() as stack:
        crossref, openalex, arxiv = (
            stack.enter_context(Client(settings, service, deadline=deadline))
            for service in ("Crossref", "OpenAlex", "arXiv")
        )

        def search(reference: Reference) -> Iterator[Callable[[], Sequence[Paper]]]:
            yield lambda: works.search_crossref(crossref, reference.words)
            if reference.has_title:
                yield lambda: works.search_openalex(openalex, reference.words)
                yield lambda: api.search_words(arxiv, reference.words, 5, "ti")

        results = []
        for reference in cited:
            paper, reason = known.get(reference.id or ""), reasons.get(reference.id or "", "")
            if not paper and reference.id and reference.id.startswith("doi:"):
                try:
                    paper = next(iter(works.fetch_openalex(openalex, reference.id[4:])), None)
                except ServiceError as error:
                    reason = str(error)
            results.append(_judge(reference, paper, reason, search(reference)))
        return results


def unchecked(reference: Reference, reason: str) -> Checked:
    """A reference of which no service was asked, or none answered."""
    return _checked(reference, "skipped", f"could not check: {reason}")


def _judge(
    reference: Reference, paper: Paper | None, reason: str, searches: Iterator[Callable[[], Sequence[Paper]]]
) -> Checked:
    if paper and paper.withdrawn:
        return _checked(reference, "suspicious", "it was withdrawn or retracted", paper)
    if paper and similarity(reference, paper) >= VERIFIED:
        return _checked(reference, "verified", "its id gives this title", paper)
    if paper and not reference.has_title:  # many journals print no titles
        if not reference.words or _names_first_author(reference.words, paper):
            return _checked(reference, "verified", "its id exists; no title was compared", paper)
        return _checked(reference, "suspicious", "its id gives another title and first author", paper)
    if paper and (similarity(reference, paper) >= SUSPICIOUS or _names_first_author(reference.authors, paper)):
        return _checked(reference, "suspicious", "its id gives another title, perhaps of a later version", paper)
    fault = "its id is another paper's" if paper else "its id does not exist" if does_not_exist(reason) else ""
    failures, matches = [reason] if reason and not fault else [], list[Paper]()
    for search in searches if reference.words else ():
        try:
            # A short title stands in many a longer entry by chance.
            matches += [found for found in search() if reference.has_title or len(found.title.split()) > 3]
        except (ServiceError, InputError) as error:
            failures.append(str(error))
        matches.sort(key=lambda found: -similarity(reference, found))
        if matches and similarity(reference, matches[0]) >= VERIFIED:
            if fault:
                return _checked(reference, "suspicious", f"the title exists, but {fault}", matches[0])
            return _checked(reference, "verified", "a search found this title", matches[0])
    if reference.has_title and matches and similarity(reference, matches[0]) >= SUSPICIOUS and not failures:
        return _checked(reference, "suspicious", f"{fault or 'no work has this title'}; one is like it", matches[0])
    if not failures and reference.has_title and reference.is_article:
        opening = f"{fault}, and " if fault else ""
        return _checked(reference, "hallucinated", f"{opening}arXiv, Crossref and OpenAlex have no such title", paper)
    if fault:
        return _checked(reference, "suspicious", fault, paper)
    return unchecked(reference, failures[0] if failures else "it has no id, and may be of a kind that is not indexed")


def _names_first_author(words: str, paper: Paper) -> bool:
    return any(
        name.rpartition("-")[2] in slugify(words, 2000).split("-") for name in map(slugify, paper.authors[:1]) if name
    )


def _checked(reference: Reference, status: Status, reason: str, paper: Paper | None = None) -> Checked:
    return Checked(
        key=reference.key,
        id=reference.id,
        cited_as=reference.words[:300],
        status=status,
        reason=reason,
        found=paper and f"{paper.id}: {paper.title}",
        similarity=paper and similarity(reference, paper),
    )
