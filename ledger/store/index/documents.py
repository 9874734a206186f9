"""Turning changed files into rows of the index. A paper's card and note make one row, and its full text another."""

import logging
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import RootModel

from ledger.records.card import Card, Note
from ledger.records.errors import InputError
from ledger.records.serial import digest
from ledger.store.index.sweep import FULL_TEXTS, TOPS
from ledger.store.index.terms import searchable
from ledger.store.index.workers import read_all
from ledger.store.layout import card_path, note_path, paper_of, paper_stem
from ledger.store.read import read_markdown, read_optional

log = logging.getLogger(__name__)

_Fields = RootModel[dict[str, Any]]
_NO_NOTE = Note()
_WORTH_A_PROCESS = 10_000  # records


@dataclass
class _Document:
    title: str = ""
    body: str = ""
    notes: str = ""
    authors: str = ""
    facts: str = ""
    card: Card | None = None
    note: Note = _NO_NOTE


class _Rows(NamedTuple):
    """What the tables hold of one document. `entry` starts with its version."""

    entry: tuple[Any, ...]
    texts: list[str]
    problem: str | None


def refresh(root: Path, database: sqlite3.Connection, paths: list[str]) -> None:
    """Index again whatever these files belong to. A file that cannot be read is left out, and listed as a problem."""
    units = set()
    for path in paths:
        top, folder, _ = path.rsplit("/", 2)
        with suppress(InputError):  # a stray file is for `ledger check` to report
            units.add((TOPS[top], folder if TOPS[top] in ("idea", "experiment") else paper_of(path)))
    if len(units) > 5000:
        log.info("Indexing %s records", f"{len(units):,}")
    ordered = sorted(units)
    for unit, rows in zip(ordered, read_all(partial(_read, root), ordered, _WORTH_A_PROCESS), strict=True):
        _store(database, unit, rows)
    if len(units) > 5000:
        database.execute("INSERT INTO words (words) VALUES ('optimize')")
    database.execute("UPDATE stamp SET value = hex(randomblob(8))")


def _read(root: Path, unit: tuple[str, str]) -> _Rows:
    (kind, name), document, problem = unit, _Document(), None
    try:
        _READERS[kind](root, name, document)
    except InputError as error:  # what was read until then is kept
        problem = str(error).replace(f"{root}{os.sep}", "")
    card, note = document.card, document.note
    texts = [document.title, document.body, document.notes, document.authors, document.facts]
    version = int(
        digest("\0".join([*texts, card.model_dump_json() if card else "", note.model_dump_json()]).encode())[:15], 16
    )
    facts = (card.date, card.relevance.value, card.recommended_action, card.withdrawn) if card else ("", 0, None, 0)
    lists = ["\n".join(items) for items in (card.topics if card else [], card.categories if card else [], note.tags)]
    return _Rows((version, document.title, *facts, note.vote, note.read, *lists), list(map(searchable, texts)), problem)


def _read_paper(root: Path, paper: str, document: _Document) -> None:
    if card := read_optional(root, card_path(paper), Card):
        document.card, document.title, document.body = card, card.title, card.abstract
        document.authors = "; ".join(card.authors)
        facts = [paper, card.doi, card.comment, card.journal_ref, *card.methods, *card.benchmarks]
        document.facts = "; ".join(filter(None, facts))
    if os.path.exists(f"{root}/{note_path(paper)}"):  # noqa: PTH110 (this runs for every card)
        document.note, prose = read_markdown(root, note_path(paper), Note)
        document.notes = "\n".join([prose, *document.note.tags])
        document.title, document.facts = document.title or paper, document.facts or paper


def _read_fulltext(root: Path, paper: str, document: _Document) -> None:
    if fields := read_optional(root, f"{FULL_TEXTS}/{paper_stem(paper)}.json", _Fields):
        document.body = "\n".join(_texts(fields.root.get("sections")))


def _read_idea(root: Path, slug: str, document: _Document) -> None:
    if (root / (path := f"ideas/{slug}/idea.md")).exists():
        fields, prose = read_markdown(root, path, _Fields)
        heading = re.search(r"(?m)^# +(.+)", prose)
        document.title = str(fields.root.get("title") or (heading[1] if heading else slug))
        document.body, document.facts = "\n".join([prose, *_texts(fields.root)]), slug


def _read_experiment(root: Path, name: str, document: _Document) -> None:
    if fields := read_optional(root, f"experiments/{name}/experiment.yaml", _Fields):
        document.title = str(fields.root.get("hypothesis") or name)
        document.body, document.facts = "\n".join(_texts(fields.root)), name
        if (root / (path := f"experiments/{name}/report.md")).exists():
            document.body += f"\n{read_markdown(root, path, _Fields)[1]}"


_READERS = {"paper": _read_paper, "fulltext": _read_fulltext, "idea": _read_idea, "experiment": _read_experiment}


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _store(database: sqlite3.Connection, unit: tuple[str, str], rows: _Rows) -> None:
    database.execute("DELETE FROM problems WHERE kind = ? AND id = ?", unit)
    if rows.problem:
        database.execute("INSERT INTO problems VALUES (?, ?, ?)", (*unit, rows.problem))
    if old := database.execute("SELECT row, version FROM entries WHERE kind = ? AND id = ?", unit).fetchone():
        if old[1] == rows.entry[0]:
            return
        for table in ("entries", "words", "vectors"):
            database.execute(f"DELETE FROM {table} WHERE rowid = ?", old[:1])
    if any(rows.texts):
        values = (*unit, *rows.entry)
        row = database.execute(f"INSERT INTO entries VALUES (NULL{', ?' * len(values)})", values).lastrowid
        database.execute(
            "INSERT INTO words (rowid, title, body, notes, authors, facts) VALUES (?, ?, ?, ?, ?, ?)",
            (row, *rows.texts),
        )
