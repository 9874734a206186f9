"""From the fields that sources write to a clean `Paper`: ids, names, categories, dates and withdrawals."""

import datetime as dt
import email.utils
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from pydantic import ValidationError

from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.plain import from_tex, with_accents
from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.records.listing import Announcement
from ledger.records.markdown import one_line
from ledger.records.paper import Paper
from ledger.records.settings.sources import CATEGORY_PATTERN

#: Archives that became categories. Their ids keep the old name. https://arxiv.org/category_taxonomy
RETIRED = {
    "acc-phys": "physics.acc-ph",
    "adap-org": "nlin.AO",
    "alg-geom": "math.AG",
    "ao-sci": "physics.ao-ph",
    "atom-ph": "physics.atom-ph",
    "bayes-an": "physics.data-an",
    "chao-dyn": "nlin.CD",
    "chem-ph": "physics.chem-ph",
    "cmp-lg": "cs.CL",
    "comp-gas": "nlin.CG",
    "dg-ga": "math.DG",
    "funct-an": "math.FA",
    "mtrl-th": "cond-mat.mtrl-sci",
    "patt-sol": "nlin.PS",
    "plasm-ph": "physics.plasm-ph",
    "q-alg": "math.QA",
    "solv-int": "nlin.SI",
    "supr-con": "cond-mat.supr-con",
}
SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")

_CATEGORY = re.compile(CATEGORY_PATTERN)  # not the MSC and ACM classes beside them
_MARKED_ARXIV_ID = re.compile(
    r"(?:arxiv|\babs/)[^0-9]{0,30}?(?<![a-z-])(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?!\d)", re.IGNORECASE
)
#: A closing bracket belongs to a DOI only if the DOI opened it.
_DOI = re.compile(r"""\b(10\.\d{4,9}/(?:[^\s?#&{}"()<>\[\]]|\([^\s()]*\)|<[^\s<>]*>|\[[^\s\[\]]*\])+)""")
#: Journals whose pages are named after the end of the DOI.
_PAGES = {"nature.com/articles/": " 10.1038/", "quantum-journal.org/papers/": " 10.22331/"}
_LONGEST = {"title": 2000, "authors": 500_000}  # characters
_LONGEST_OTHER = 100_000
_PAGE_OF_DOI = re.compile(r"(?:/(?:abstract|full|meta|pdf|epdf|html|fulltext(?:\.html)?)|\.pdf)?/?$")
_WORK = r"(?:paper|article|manuscript|submission|preprint|work|version|draft)"
_WITHDRAWN = re.compile(
    rf"^\W*(?:{_WORK} )?(?:withdrawn|retracted)(?:\W*$|[.,:;]| (?:by|due|because|for|as|pending|since)\b)"
    rf"|\b(?:this|^the) {_WORK} (?:has been|is being|is|was) (?:\w+ly )?(?:withdrawn|retracted)\b"
    r"(?! from (?!arxiv))"
    rf"|\b(?:we|I|authors?)(?: \w+){{0,4}} (?:withdraw|retract)(?:ing|ed|s|n)? (?:this|the|our) {_WORK}\b",
    re.IGNORECASE,
)


def author_names(authors: str | Iterable[str]) -> list[str]:
    """Names without affiliations or TeX, from a list or from arXiv's one string. `Jr.` stays with its name."""
    if isinstance(authors, str):
        text = one_line(authors)
        for _ in range(5):  # affiliations nest
            text = re.sub(r"\([^()]*\)", "", text)
        authors = re.split(r"(?<!\\)[,;]|\band ", text)
    names: list[str] = []
    for author in authors:
        name = one_line(from_tex(author)).strip(" ,:;")
        if names and SUFFIX.fullmatch(name):
            names[-1] += f" {name}"
        elif name and name not in ("et al", "et al.", "others"):
            names.append(name)
    return names


def current_categories(names: Iterable[str]) -> list[str]:
    """arXiv categories under today's names, each once."""
    return list(dict.fromkeys(RETIRED.get(name, name) for name in names if _CATEGORY.fullmatch(name)))


def day_of(text: str | None) -> dt.date | None:
    """The UTC date of an ISO 8601 or RFC 822 time; None if it is neither."""
    for parse in (dt.datetime.fromisoformat, email.utils.parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            time = parse((text or "").strip())
            return (time.astimezone(dt.UTC) if time.tzinfo else time).date()
    return None


def version_of(spelling: str) -> int | None:
    """The 2 of `2510.01234v2`."""
    match = re.search(r"\dv([1-9]\d{0,3})(?:\.pdf)?\s*$", spelling)
    return int(match[1]) if match and not paper_id(spelling).startswith("doi:") else None


def find_id(text: str) -> str | None:
    """The arXiv id that a text marks as one, or else the DOI in it, as in a `journal` field or a publisher's URL."""
    text = unquote(text)
    for page, prefix in _PAGES.items():
        text = text.replace(page, prefix)
    for match in (*_MARKED_ARXIV_ID.finditer(text), *_DOI.finditer(text)):
        with suppress(InputError):
            return paper_id(_PAGE_OF_DOI.sub("", match[1]))
    return None


def journal_reference(journal: str, volume: str, pages: str, year: int | None) -> str:
    """`Phys. Rev. A 52, R2493 (1995)`, with the parts that are known; empty without a journal."""
    place = f"{journal} {volume}".strip() + (f", {re.sub(' ?[-–]+ ?', '-', pages)}" if pages else "")
    return journal and place + (f" ({year})" if year else "")


def describe(
    spelling: str,
    title: str,
    *,
    authors: str | Iterable[str] = (),
    categories: Iterable[str] = (),
    announcement: Announcement | None = None,
    day: dt.date | None = None,
    **fields: Any,
) -> Announced | Skipped:
    """The entry for a source's raw fields, named as in `Paper`. Empty fields count as not given."""
    fields = {name: one_line(value) if isinstance(value, str) else value for name, value in fields.items()}
    fields = {name: value for name, value in fields.items() if value}
    if not (title := one_line(with_accents(one_line(title)))):
        return Skipped(spelling or "an entry", "it has no title")
    authors = authors if isinstance(authors, str) else list(authors)
    for name, value in {"title": title, "authors": "".join(authors), **fields}.items():
        if isinstance(value, str) and len(value) > (limit := _LONGEST.get(name, _LONGEST_OTHER)):
            return Skipped(spelling, f"{name}: longer than the limit of {limit:,} characters")
    if _WITHDRAWN.search(fields.get("comment", "")) or _WITHDRAWN.match(fields.get("abstract", "")):
        fields["withdrawn"] = True
    if doi := fields.pop("doi", None):
        with suppress(InputError):  # arXiv lists an erratum's DOI after the paper's, and its own DOI says nothing new
            if paper_id(doi := re.sub(r"(?i)^(?:https?://[^/]+/|doi:? *)", "", doi).split(" ")[0]).startswith("doi:"):
                fields["doi"] = doi.rstrip(".,;")
    try:
        paper = Paper(
            id=paper_id(spelling),
            title=title,
            authors=author_names(authors),
            categories=current_categories(categories),
            **{"version": version_of(spelling), **fields},
        )
    except InputError as error:
        return Skipped(spelling or title, str(error))
    except ValidationError as error:
        return Skipped(spelling, "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in error.errors()))
    return Announced(paper, announcement, day)
