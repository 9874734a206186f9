"""Saved listings and bibliographies, recognised by their content."""

import datetime as dt
import re
from pathlib import Path

from ledger.literature.sources import api, jsonl, oai, rss
from ledger.literature.sources.client import ServiceError
from ledger.literature.sources.entries import Entry, Skipped, Wanted
from ledger.literature.sources.fields import find_id
from ledger.literature.sources.markup import parse_xml
from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.records.text import read_bytes, read_text

MAX_BYTES = 256 * 2**20
_FIRST_CHARACTER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(.?)")
_INDENTED_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\r?\n")  # such as a card


def read_file(path: Path) -> list[Entry]:
    """Every entry of a saved arXiv reply, JSON Lines, a bibliography, or a list with one id a line.

    Raises InputError for a file that cannot be read, or of which no line can.
    """
    data = read_bytes(path, MAX_BYTES)
    first = match[1] if (match := _FIRST_CHARACTER.match(data)) else b""
    if first == b"<":
        return _read_xml(data, path)
    is_array = first == b"[" and path.suffix.lower() != ".bib" and data.rstrip().endswith(b"]")
    if is_array or _INDENTED_OBJECT.match(data):
        entries = list(jsonl.read_array(data, path.name))
    elif first == b"{" or (path.suffix.lower() in (".jsonl", ".ndjson") and first != b"\xff"):  # not UTF-16
        entries = list(jsonl.read_lines(data, path.name))
    elif not first:
        raise InputError(f"{path}: the file is empty.")
    else:
        text = read_text(path, MAX_BYTES // 4)
        if re.search(r"^[ \t]*@\w+\s*[{(]", text, re.MULTILINE):
            from ledger.literature.sources.bibliography import read_bibliography

            return read_bibliography(text, path.name)
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        entries = [read_id(line, f"{path.name}:{number}") for number, line in lines if line[:1] not in "#%"]
    if entries and all(isinstance(entry, Skipped) for entry in entries):
        raise InputError(f"{path}: not an arXiv feed, JSON Lines, BibTeX or a list of ids ({entries[0]!s:.300})")
    return entries


def feed_day(path: Path) -> dt.date | None:
    """The day that a saved feed is for; None for any other file."""
    try:
        return rss.read_feed(read_bytes(path, MAX_BYTES)).day
    except ServiceError:
        return None


def read_id(spelling: str, place: str | None = None) -> Wanted | Skipped:
    """The entry for an id, URL or DOI as a person typed it. A publisher's URL counts if it holds the DOI."""
    try:
        return Wanted(paper_id(spelling))
    except InputError as error:
        found = find_id(spelling) if "://" in spelling else None
        return Wanted(found) if found else Skipped(place or spelling, str(error))


def _read_xml(data: bytes, path: Path) -> list[Entry]:
    try:
        root = parse_xml(data, "rss", "feed", "OAI-PMH")
        if root.tag == "OAI-PMH":
            return list(oai.read_page(root).entries)
        is_api = root.find("totalResults") is not None or root.find("entry/author") is not None
        return list(api.read_results(root) if is_api else rss.read_feed(data).entries)
    except ServiceError as error:
        raise InputError(f"{path}: {error}.") from error
