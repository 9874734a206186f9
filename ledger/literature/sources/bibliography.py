"""BibTeX and BibLaTeX. Only public facts are read: never `file`, `note`, `annote`, `keywords` or `comment` text."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress

import bibtexparser
from bibtexparser import model
from bibtexparser.middlewares.names import (
    InvalidNameError,
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from ledger.literature.sources.entries import Entry, Skipped, Wanted
from ledger.literature.sources.fields import describe, find_id, journal_reference
from ledger.literature.sources.plain import from_tags, from_tex, with_accents
from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.records.markdown import one_line

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # its complaints come back as skipped entries

Fields = dict[str, str]

_MOST_EXPANSION = 2**26  # characters that macros may add to one file
_AFTER_VALUE = re.compile(r"\s*(?:[#%]|\Z)")
_TAG = re.compile(r"</(?:[ib]|em|su[bp]|span|mml:math)>")
_ID_FIELDS = ("eprint", "arxiv", "arxivid", "doi", "url", "journal", "journaltitle", "eid", "number", "volume", "pages")
_LINK_FIELDS = ("howpublished", "booktitle", "publisher", "pdf", "link", "ee", "bdsk-url-1")
_VENUES = ("journal", "journaltitle", "booktitle")
_PREPRINT_VENUE = re.compile(r"arxiv|^corr$", re.IGNORECASE)
_ADDRESS = re.compile(r"arxiv|doi|://|www\.|\\url|\\href", re.IGNORECASE)
#: A note names its own entry only if it starts with the id. Later on, it may be talking about another paper.
_NOTE_ID = re.compile(r"\W*(?:(?:preprint|e-?print|available|online|at|url|href)\W+)*(?:arxiv|doi|https?:)", re.I)


class _Macros:
    """The `@string` definitions of one file, which could double each other without bound."""

    def __init__(self) -> None:
        self.texts: Fields = {}
        self._room = _MOST_EXPANSION

    def expand(self, name: str) -> str:
        """An unknown macro stays as its name."""
        text = self.texts.get(name.lower(), name)
        self._room -= len(text)
        if self._room < 0:
            raise InputError(f"The bibliography's macros expand to over the limit of {_MOST_EXPANSION:,} characters.")
        return text


def read_bibliography(text: str, name: str) -> list[Entry]:
    """One entry for each entry of the file, whatever its type and even if its key is taken."""
    found = _parse(text, name)
    parents = {item[0].lower(): item[2] for item in found if isinstance(item, tuple)}
    return [item if isinstance(item, Skipped) else _read_entry(*item, parents) for item in found]


def read_citations(text: str) -> Iterator[tuple[str, str, str | None, str, str]]:
    """The key, type, id, title and authors of each valid entry, also of one that has no id."""
    for item in _parse(text, ""):
        if isinstance(item, tuple):
            key, _, fields = item
            yield (
                key,
                fields["@"],
                next(_ids(fields), None),
                _text(fields.get("title", "")),
                _text(fields.get("author", "")),
            )


def _parse(text: str, name: str) -> list[Skipped | tuple[str, str, Fields]]:
    """Each entry's key, place and fields, with its type under `@`."""
    macros = _Macros()
    found: list[Skipped | tuple[str, str, Fields]] = []
    text = re.sub(r"(?m)^[ \t]*%.*", "", text)  # as Biber does
    for block in bibtexparser.parse_string(text, parse_stack=[]).blocks:
        place = f"{name}:{(block.start_line or 0) + 1}"
        if isinstance(block, model.ParsingFailedBlock):
            if not block.ignore_error_block:
                key = re.match(r"\s*@\w+\s*[{(]\s*([^\s,]*)", block.raw or "")
                reason = "not valid BibTeX: look for an unmatched brace or a missing comma"
                found.append(Skipped(f"{key[1]} ({place})" if key else place, reason))
                continue
            block = block.ignore_error_block  # a repeated key or field
        if isinstance(block, model.String):
            macros.texts[block.key.lower()] = _value(block.value, macros)
        elif isinstance(block, model.Entry):
            fields = {
                field.key.rpartition("\n")[2].strip().lower(): _value(field.value, macros)
                for field in reversed(block.fields)
            }
            if slip := next((field.key for field in block.fields if _runs_on(field.value)), None):
                reason = f"not valid BibTeX: look for a missing comma or a stray brace after `{one_line(slip):.40}`"
                found.append(Skipped(f"{block.key} ({place})", reason))
            else:
                found.append((block.key, place, fields | {"@": block.entry_type.lower()}))
        elif isinstance(block, model.ImplicitComment) and re.search(r"(?im)^\s*(?:@\w|title\s*=)", block.comment):
            found.append(Skipped(place, "not valid BibTeX: these lines stand outside any entry"))
    return found


def _outer_marks(raw: str) -> Iterator[re.Match[str]]:
    """The punctuation of a field's value that is in no braces or quotes, the closing ones included."""
    depth, quoted = 0, False
    for mark in re.finditer(r'\\.|[{}"#%=]', raw):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if not depth and not quoted:
            yield mark


def _runs_on(raw: str) -> bool:
    """Whether more than `#` or a comment follows a field's value, as the next field does when a comma is missing."""
    for mark in _outer_marks(raw):
        if mark[0] == "%":  # the comment ends with its line
            return bool(re.search(r"\n[ \t]*[\w-]+[ \t]*=", raw[mark.end() :]))
        if mark[0] == "=" or (mark[0] == "}" and not _AFTER_VALUE.match(raw, mark.end())):
            return True
    return False


def _value(raw: str, macros: _Macros) -> str:
    """A field without its delimiters or a comment after it, with `#` joined and macros expanded."""
    parts, start, end = [], 0, len(raw)
    for mark in _outer_marks(raw):
        if mark[0] == "%":
            end = mark.start()
            break
        if mark[0] == "#":
            parts.append(raw[start : mark.start()].strip())
            start = mark.end()
    parts.append(raw[start:end].strip())
    return one_line("".join(part[1:-1] if part.startswith(("{", '"')) else macros.expand(part) for part in parts))


def _ids(fields: Fields) -> Iterator[str]:
    """Every id that the entry gives for itself, the surest first."""
    archive = (fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv").lower()
    on_arxiv = any(_PREPRINT_VENUE.search(fields.get(name, "")) for name in _VENUES)
    notes = [name for name in ("note", "addendum") if _NOTE_ID.match(fields.get(name, ""))]
    for name in (*_ID_FIELDS, *_LINK_FIELDS, *notes):
        value = re.sub(r"\\(?:url|href)|[\\{}]", " " if name == "howpublished" else "", fields.get(name, "")).strip()
        bare = name in ("arxiv", "arxivid", "doi", "url") or (archive == "arxiv" if name == "eprint" else on_arxiv)
        with suppress(InputError):
            if bare and value:
                yield paper_id(value)
                continue
        if found := find_id(value):
            yield found


def _names(field: str) -> Iterator[str]:
    for name in split_multiple_persons_names(field):
        try:
            parts = parse_single_name_into_parts(name, strict=False)
        except InvalidNameError:
            yield name
        else:
            yield " ".join((*parts.first, *parts.von, *parts.last, *parts.jr))


def _text(value: str) -> str:
    """Plain text, with maths as it is. Zotero guards capitals with braces, and Crossref's entries hold tags."""
    return from_tex(from_tags(value) if _TAG.search(value) else value).replace("\xa0", " ")


def _read_entry(key: str, place: str, fields: Fields, parents: dict[str, Fields]) -> Entry:
    parent = parents.get(fields.get("crossref", "").lower(), {})
    inherited = {name: parent.get(name, "") for name in ("year", "date", "volume")}
    inherited["booktitle"] = parent.get("booktitle") or parent.get("title", "")
    fields = {name: value[:500] for name, value in inherited.items()} | fields  # many entries may copy one parent
    ids = list(_ids(fields))
    dois = [found for found in ids if found.startswith("doi:")]
    if not (paper := next((found for found in ids if found not in dois), dois[0] if dois else None)):
        return Skipped(f"{key} ({place})", "it has no arXiv id or DOI")
    if not (title := _text(fields.get("title", ""))):
        return Wanted(paper)
    year = re.search(r"\b[12]\d{3}\b", fields.get("year") or fields.get("date", ""))
    venue = next((fields[name] for name in _VENUES if fields.get(name)), "")
    entry = describe(
        paper,
        f"{title}: {_text(fields['subtitle'])}" if fields.get("subtitle") else title,
        authors=_names(fields.get("author") or fields.get("authors") or fields.get("editor", "")),
        categories=[fields.get("primaryclass") or fields.get("eprintclass", "")],
        abstract=re.sub(r"\{\{([^{}]*)\}\}|\\([%&#])", r"\1\2", with_accents(fields.get("abstract", ""))),
        year=year and int(year[0]),
        journal_ref=journal_reference(
            "" if _PREPRINT_VENUE.search(venue) else _text(venue) or venue.strip("\\"),  # ADS writes \prl
            _text(fields.get("volume", "")),
            _text(fields.get("pages") or fields.get("eid", "")),
            int(year[0]) if year else None,
        )
        or ("" if _ADDRESS.search(how := fields.get("howpublished", "")) else _text(how)),
        doi=_as_written(dois[0][4:], fields.get("doi", "")) if dois else None,
    )
    return Skipped(f"{key} ({place})", entry.reason) if isinstance(entry, Skipped) else entry


def _as_written(doi: str, field: str) -> str:
    """A DOI in the capitals that the entry gives it."""
    return field[-len(doi) :] if field.lower().endswith(doi) else doi
