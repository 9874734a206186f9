"""Opening the index: one user at a time, rebuilt unless it is just as the last user left it."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ledger.records.errors import LedgerError
from ledger.store.index.queries import Index
from ledger.store.index.sweep import sweep
from ledger.store.layout import CACHE, ignored_folder

_WAIT_SECONDS = 900
_PRAGMAS = "PRAGMA journal_mode = MEMORY; PRAGMA mmap_size = 1000000000; PRAGMA cache_size = -65536"
_TABLES = """
-- Content 3. Raise this number whenever the same files come to give other rows or vectors.
CREATE TABLE stamp AS SELECT '' AS value;
CREATE TABLE folders (path TEXT PRIMARY KEY, stamp INT, signature INT, names BLOB, stamps BLOB);
CREATE TABLE entries (
    row INTEGER PRIMARY KEY, kind TEXT, id TEXT, version INT, title TEXT, date TEXT, relevance REAL, action TEXT,
    withdrawn INT, vote TEXT, read INT, topics TEXT, categories TEXT, tags TEXT, UNIQUE (kind, id)
);
CREATE INDEX by_date ON entries (kind, date, id);
CREATE TABLE problems (kind TEXT, id TEXT, problem TEXT, PRIMARY KEY (kind, id));
CREATE TABLE vectors (row INTEGER PRIMARY KEY, vector BLOB);
CREATE VIRTUAL TABLE words USING fts5(
    title, body, notes, authors, facts, tokenize='porter unicode61 remove_diacritics 2'
);
"""
_open: ContextVar[tuple[Path, Index] | None] = ContextVar("open_index", default=None)


@contextmanager
def open_index(root: Path) -> Iterator[Index]:
    """The index, brought up to date with the work tree. Others wait meanwhile, so leave soon; nesting is free.

    Where the cache cannot be written, the index is built in memory.
    """
    if (current := _open.get()) and current[0] == root:
        yield current[1]
        return
    with cached_tables(root, "index", _TABLES) as database, ExitStack() as stack:
        sweep(root, database)
        index = Index(database)
        stack.callback(_open.reset, _open.set((root, index)))
        yield index


@contextmanager
def cached_tables(root: Path, name: str, tables: str) -> Iterator[sqlite3.Connection]:
    """A locked database in the cache, or failing that in memory. `tables` makes it anew if it is absent or damaged."""
    with ExitStack() as stack:
        try:
            file = ignored_folder(root, CACHE) / f"{name}.sqlite"
            stack.enter_context(closing(_lock(file.with_suffix(".lock"))))
            database = stack.enter_context(_sealed(file, tables))
        except (OSError, sqlite3.OperationalError):
            database = stack.enter_context(closing(in_memory(tables)))
        yield database


def in_memory(tables: str) -> sqlite3.Connection:
    """A new database that needs no cache."""
    database = sqlite3.connect(":memory:")
    database.executescript(tables)
    return database


def _lock(file: Path) -> sqlite3.Connection:
    """An empty database as a lock between threads and processes: `filelock` takes longer to import than a search."""
    if file.is_symlink():
        file.unlink()
    with suppress(FileNotFoundError):
        if file.stat().st_size:
            os.truncate(file, 0)
    lock = sqlite3.connect(file, timeout=_WAIT_SECONDS)
    lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    return lock


@contextmanager
def _sealed(file: Path, tables: str) -> Iterator[sqlite3.Connection]:
    """A finished file is given a modification time that stands for its tables.

    A crash or another program's write leaves another time, so damage is seen without reading the file.
    """
    seal = 1_000_000_000 + 2 * (zlib.crc32(tables.encode()) % 10**8)  # even, as FAT keeps times
    if not (is_sound := file.exists() and file.stat().st_mtime == seal):
        file.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(_PRAGMAS)
            if not is_sound:
                database.executescript(tables)
            try:
                yield database
            except LedgerError:  # the caller's bad input is no reason to build the index again
                _finish(database, file, seal)
                raise
            _finish(database, file, seal)
    except sqlite3.DatabaseError as error:
        file.unlink(missing_ok=True)
        raise LedgerError(f"The search index failed ({error}) and was discarded. Run the command again.") from error


def _finish(database: sqlite3.Connection, file: Path, seal: int) -> None:
    database.commit()
    with suppress(OSError):
        os.utime(file, (seal, seal))
