"""The search index, as static files. A query loads one small file for each word, and one for every few results.

`assets/finder.js` reads it, and must split words and choose files just as this module does. The cache keeps each
entry's terms, so a build alters only the lists of the terms that came or went, and gets what a fresh build gets.
"""

import operator
import re
import sqlite3
import unicodedata
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json, to_json

from ledger.publish.site.output import Page, key_of
from ledger.store.index.database import cached_tables
from ledger.store.index.terms import searchable

_ROWS_PER_FILE = 16
_ENTRIES_PER_SHARD = 40
_WORD = re.compile(r"[^\W_]+")
_ASCII_SPACES = "".join(chr(code) if chr(code).isalnum() else " " for code in range(128))
_ACCENT = re.compile("[\u0300-\u036f]")
#: Gives `code` and `codes`, `theory` and `theories`, `process` and `processes` one stem each.
_ENDING = re.compile(r"(?<=...)(?:(?<=[^aeiou])(?:y|ies)|(?<=[sxh])es?|(?<!s)s)$")
#: Left out of queries. Few, since a query wants all of its words: `two` and `not` tell papers apart.
_STOP_WORDS = "an and are as at be by for from in is it of on or our that the this to we which with".split()  # noqa: SIM905
#: The filters that the page offers as a menu.
_MENUS = ("topic:", "tag:", "action:")
_TABLES = """
CREATE TABLE state (rules TEXT);
CREATE TABLE entries (number INTEGER PRIMARY KEY, key TEXT, weight TEXT, row TEXT, strong TEXT, weak TEXT);
CREATE TABLE shards (number INTEGER PRIMARY KEY, key TEXT, terms BLOB);
CREATE TABLE menus (term TEXT PRIMARY KEY, count INT);
"""


class Document(NamedTuple):
    """An entry as it is stored. Its terms are lines: the strong ones are its filters and the words of its title."""

    weight: str
    row: str
    strong: str
    weak: str


def document(title: str, text: str, filters: Iterable[str], row: str, relevance: float = 2) -> Document:
    """A filter is a term such as `topic:hardware`, and `row` is the HTML in a list of results."""
    strong = terms_of(title).union(map(_filter, filters))
    return Document(
        chr(ord("A") + round(5 * relevance)), str(row), "\n".join(strong), "\n".join(terms_of(text) - strong)
    )


def _fold(text: str) -> str:
    """Lower case, without accents."""
    return text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)).lower()


@lru_cache(maxsize=2**17)
def _stem(word: str) -> str:
    if len(word) < 2 or word in _STOP_WORDS:
        return ""
    return word[: ending.start()] if (ending := _ENDING.search(word, len(word) - 3)) else word


def terms_of(text: str) -> set[str]:
    """The stems of a text's runs of letters and digits."""
    text = _fold(searchable(text))
    words = text.translate(_ASCII_SPACES).split() if text.isascii() else _WORD.findall(text)  # the first is faster
    return set(map(_stem, words)) - {""}


def _filter(text: str) -> str:
    return " ".join(_fold(text).split())


class Finder:
    """Takes every entry in turn, oldest first. An entry's place is twice its number, plus one for a strong term."""

    def __init__(self, database: sqlite3.Connection, shards: int) -> None:
        self._query, self._shards = database.execute, shards
        self._old_keys = [key for (key,) in self._query("SELECT key FROM entries ORDER BY number")]
        self._keys: list[str] = []
        self._toggled: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))

    def add(self, keys: Iterable[str]) -> list[int]:
        """The next entries. Returns the numbers of those that are new or have changed: each of them must be `put`."""
        first, old = len(self._keys), self._old_keys
        self._keys += keys
        return [n for n in range(first, len(self._keys)) if n >= len(old) or old[n] != self._keys[n]]

    def put(self, number: int, document: Document) -> None:
        """What an entry now holds."""
        self._note_changes(number, document.strong, document.weak)
        self._query("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", (number, self._keys[number], *document))

    def finish(self) -> Iterator[Page]:
        """The rows, the words, and what the page needs to know first."""
        for number in range(size := len(self._keys), len(self._old_keys)):
            self._note_changes(number, "", "")
        self._query("DELETE FROM entries WHERE number >= ?", (size,))
        self._store_changes()
        for number, first in enumerate(range(0, size, _ROWS_PER_FILE)):
            key = key_of(self._keys[first : first + _ROWS_PER_FILE])
            yield Page(f"find/rows/{number}.json", partial(self._rows, first), key)
        keys = dict(self._query("SELECT number, key FROM shards"))
        for number in range(self._shards):
            yield Page(f"find/words/{number}.json", partial(self._shard, number), keys.get(number, "empty"))
        about = {
            "shards": self._shards,
            "rows": _ROWS_PER_FILE,
            "stop": _STOP_WORDS,
            "ending": _ENDING.pattern,
            "weights": "".join(weight for (weight,) in self._query("SELECT weight FROM entries ORDER BY number")),
            "filters": dict(self._query("SELECT term, count FROM menus WHERE count ORDER BY term")),
        }
        yield Page("find/index.json", partial(to_json, about))

    def numbers(self, filter: str) -> list[int]:
        """After `finish`: the entries that pass a filter, oldest first."""
        gaps = from_json(self._shard(self._shard_of(term := _filter(filter)))).get(term, ())
        return [place // 2 for place in accumulate(gaps)]

    def _note_changes(self, number: int, strong: str, weak: str) -> None:
        old = self._query("SELECT strong, weak FROM entries WHERE number = ?", (number,)).fetchone() or ("", "")
        toggled = self._toggled
        for place, now, before in ((2 * number + 1, strong, old[0]), (2 * number, weak, old[1])):
            for term in set(now.splitlines()) ^ set(before.splitlines()) if before else now.splitlines():
                toggled[term].append(place)

    def _store_changes(self) -> None:
        by_shard = defaultdict(list)
        for term in self._toggled:
            by_shard[self._shard_of(term)].append(term)
        for number, terms in by_shard.items():
            lists = from_json(self._shard(number))
            for term in terms:
                lists[term] = _toggle(lists.get(term, []), self._toggled.pop(term))
                if term.startswith(_MENUS):
                    self._query("REPLACE INTO menus VALUES (?, ?)", (term, len(lists[term])))
            data = to_json({term: lists[term] for term in sorted(lists) if lists[term]})
            self._query("REPLACE INTO shards VALUES (?, ?, ?)", (number, key_of(data), data))

    def _shard_of(self, term: str) -> int:
        value = 0
        for character in term:
            value = (value * 31 + ord(character)) % 1_000_003
        return value % self._shards

    def _shard(self, number: int) -> bytes:
        """For each term, the gaps between its places."""
        found = self._query("SELECT terms FROM shards WHERE number = ?", (number,)).fetchone()
        return found[0] if found else b"{}"

    def _rows(self, first: int) -> bytes:
        found = self._query(
            "SELECT row FROM entries WHERE number >= ? ORDER BY number LIMIT ?", (first, _ROWS_PER_FILE)
        )
        return to_json([row for (row,) in found])


def _toggle(gaps: list[int], places: Iterable[int]) -> list[int]:
    """The gaps once each of these places has been added or, if it was there, removed."""
    held, toggled = list(accumulate(gaps)), set(places)
    kept = bisect_left(held, min(toggled))
    rest = sorted(toggled.symmetric_difference(held[kept:]))
    return [*gaps[:kept], *map(operator.sub, rest, [held[kept - 1] if kept else 0, *rest])]


@contextmanager
def open_finder(root: Path, size: int, rules: str) -> Iterator[Finder]:
    """For `size` entries. It starts afresh if `rules` has changed, and keeps nothing of a build that fails."""
    shards = 1 << (size // _ENTRIES_PER_SHARD).bit_length()
    state = [(f"{rules} {shards}",)]
    with cached_tables(root, "site", _TABLES) as database, database:
        database.execute("PRAGMA mmap_size = 0")  # all entries are scanned, and would stay in memory
        if database.execute("SELECT rules FROM state").fetchall() != state:
            for table in ("state", "entries", "shards", "menus"):
                database.execute(f"DELETE FROM {table}")
            database.executemany("INSERT INTO state VALUES (?)", state)
        yield Finder(database, shards)
