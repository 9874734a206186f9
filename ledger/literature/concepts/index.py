"""The map's tables, in the ignored cache.

`concepts` and `links` are derived from what `reading` keeps of each paper, so an update gives what a rebuild gives.
"""

import logging
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ledger.documents import sentences
from ledger.literature import words
from ledger.literature.concepts.ontology import BUILT_IN, Term, Vocabulary, key_of, vocabulary
from ledger.literature.concepts.reading import PaperRows, read_paper
from ledger.records.concepts import ONTOLOGY_FILE, SYMMETRIC
from ledger.records.errors import InputError
from ledger.records.serial import digest
from ledger.store.index import open_index
from ledger.store.index.database import cached_tables, in_memory
from ledger.store.index.workers import read_all
from ledger.store.layout import card_path
from ledger.store.read import read_file

log = logging.getLogger(__name__)

#: A phrase that no paper defines becomes a concept once so many papers use it.
PROMOTION = 3
_WORTH_A_PROCESS = 1500  # papers
_TABLES = """
CREATE TABLE state (rules TEXT, source TEXT);
CREATE TABLE papers (id TEXT PRIMARY KEY, version INT, title TEXT, date TEXT, has_text INT) WITHOUT ROWID;
CREATE INDEX by_date ON papers (date);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, paper TEXT, text TEXT, section TEXT, part INT, start INT, stop INT, written_by TEXT
);
CREATE INDEX sentences_by_paper ON sentences (paper);
CREATE TABLE uses (paper TEXT, key TEXT, name TEXT, type TEXT, acronym TEXT, PRIMARY KEY (paper, key)) WITHOUT ROWID;
CREATE INDEX uses_by_key ON uses (key);
CREATE TABLE mentions (sentence INT, key TEXT, place INT, paper TEXT, PRIMARY KEY (sentence, key)) WITHOUT ROWID;
CREATE INDEX mentions_by_key ON mentions (key, place, paper);
CREATE TABLE statements (
    sentence INT, relation TEXT, denied INT,
    source TEXT, broader_source TEXT, source_text TEXT, target TEXT, broader_target TEXT, target_text TEXT
);
CREATE INDEX statements_by_sentence ON statements (sentence);
CREATE TABLE concepts (
    key TEXT PRIMARY KEY, name TEXT, type TEXT, origin TEXT, aliases TEXT, papers INT, spellings TEXT, is_related INT
) WITHOUT ROWID;
CREATE TABLE links (
    source TEXT, relation TEXT, target TEXT, denied INT, sentence INT, paper TEXT, part INT,
    source_text TEXT, target_text TEXT, PRIMARY KEY (source, relation, target, denied, sentence)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target, paper);
"""
#: The rarer terms that a title or abstract relates to a concept, and that are no special case of one.
_RELATED = """
WITH known AS (SELECT key FROM concepts), said AS (
    SELECT *, coalesce(source IN known OR broader_source IN known, 0) AS has_source,
        coalesce(target IN known OR broader_target IN known, 0) AS has_target
    FROM statements JOIN sentences ON id = sentence WHERE part IS NULL AND NOT denied
)
SELECT DISTINCT iif(has_source, target, source) FROM said WHERE has_source != has_target
"""
_LINK = f"""
WITH resolved AS (
    SELECT *, iif(source IN (SELECT key FROM concepts), source, broader_source) AS a,
        iif(target IN (SELECT key FROM concepts), target, broader_target) AS b
    FROM statements
), ordered AS (SELECT *, relation IN {SYMMETRIC} AND a > b AS swap FROM resolved)
INSERT OR IGNORE INTO links
SELECT iif(swap, b, a), relation, iif(swap, a, b), denied, sentence, paper, part,
    iif(swap, target_text, source_text), iif(swap, source_text, target_text)
FROM ordered JOIN sentences ON id = sentence
WHERE a != b AND a IN (SELECT key FROM concepts) AND b IN (SELECT key FROM concepts)
ORDER BY source_text, target_text
"""


class ConceptMap(NamedTuple):
    """The open tables, with how many papers were just read into them and how many a limit left out."""

    database: sqlite3.Connection
    read: int = 0
    pending: int = 0

    @property
    def stamp(self) -> str:
        """Changes whenever an answer could."""
        return digest(_state(self.database))


@contextmanager
def open_map(root: Path, *, reset: bool = False, limit: int = 0) -> Iterator[ConceptMap]:
    """The map, brought up to date with the cards, the cached full texts and the ledger's ontology.

    `reset` starts afresh, and a `limit` reads at most so many papers now. Raises InputError for a bad ontology.
    """
    if limit < 0:
        raise InputError(f"The limit must be 0, for every paper, or more; not {limit}.")
    own = _own_ontology(root)
    with open_index(root) as index, cached_tables(root, "concepts", _TABLES) as database:
        if not reset and _state(database) == (_rules(own), index.stamp):
            yield ConceptMap(database)
        else:
            yield _update(root, database, own, index.stamp, index.versions(), index.versions("fulltext"), reset, limit)


@contextmanager
def open_map_of(root: Path, papers: Iterable[str]) -> Iterator[ConceptMap]:
    """A second map, of these papers' cards alone. Its cost does not grow with the ledger. One card needs no cache."""
    cards = {paper: zlib.crc32((root / card_path(paper)).read_bytes()) for paper in papers}
    with closing(in_memory(_TABLES)) if len(cards) == 1 else cached_tables(root, "some-concepts", _TABLES) as database:
        yield _update(root, database, _own_ontology(root), digest(cards), cards, {})


def _own_ontology(root: Path) -> str:
    return read_file(root, ONTOLOGY_FILE) if (root / ONTOLOGY_FILE).exists() else ""


@cache
def _rules(own_ontology: str) -> str:
    """A hash of the code and data that decide what is read from a paper."""
    files = [BUILT_IN, *sorted(BUILT_IN.parent.glob("*.py")), Path(words.__file__), Path(sentences.__file__)]
    return digest(b"".join(file.read_bytes() for file in files) + own_ontology.encode())


def _state(database: sqlite3.Connection) -> tuple[str, str]:
    """The rules by which the tables were filled, and a stamp of what from. The stamp is empty if papers are pending."""
    return database.execute("SELECT * FROM state").fetchone() or ("", "")


def _update(
    root: Path,
    database: sqlite3.Connection,
    own_ontology: str,
    stamp: str,
    cards: Mapping[str, int],
    texts: Mapping[str, int],
    reset: bool = False,
    limit: int = 0,
) -> ConceptMap:
    """Read the papers whose card or text has another version than the tables hold, all or nothing."""
    with database:
        if reset := reset or _state(database)[0] != _rules(own_ontology):
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                database.execute(f"DELETE FROM {table}")
        held = dict(database.execute("SELECT id, version FROM papers"))
        wanted = {**cards, **{paper: cards[paper] ^ texts[paper] for paper in texts if paper in cards}}
        stale = sorted((paper for paper, version in wanted.items() if version != held.get(paper)), reverse=True)
        now, gone = sorted(stale[: limit or None]), held.keys() - wanted.keys()
        if reset or now or gone:
            known = vocabulary(own_ontology)
            touched = {term.key for term in known.aliases} if reset else set()
            for paper in gone | (held.keys() & now):
                touched |= _forget(database, paper)
            if len(now) > 2000:
                log.info("Mapping the concepts of %s papers", f"{len(now):,}")
            jobs = [(paper, paper in texts) for paper in now]
            readings = read_all(partial(read_paper, root, own_ontology), jobs, _WORTH_A_PROCESS)
            for (paper, has_text), rows in zip(jobs, readings, strict=True):
                touched |= _store(database, paper, wanted[paper], has_text, rows)
            _promote(database, touched, known)
            database.execute("DELETE FROM links")
            database.execute(_LINK)
        state = (_rules(own_ontology), stamp if len(now) == len(stale) else "")
        database.execute("REPLACE INTO state (rowid, rules, source) VALUES (1, ?, ?)", state)
    return ConceptMap(database, len(now), len(stale) - len(now))


def _forget(database: sqlite3.Connection, paper: str) -> set[str]:
    """Delete a paper, and give the keys of its terms."""
    keys = {key for (key,) in database.execute("SELECT key FROM uses WHERE paper = ?", (paper,))}
    for table in ("mentions", "statements"):
        database.execute(f"DELETE FROM {table} WHERE sentence IN (SELECT id FROM sentences WHERE paper = ?)", (paper,))
    for table, column in (("sentences", "paper"), ("uses", "paper"), ("papers", "id")):
        database.execute(f"DELETE FROM {table} WHERE {column} = ?", (paper,))
    return keys


def _store(database: sqlite3.Connection, paper: str, version: int, has_text: bool, rows: PaperRows) -> set[str]:
    """Insert a paper, and give the keys of its terms."""
    about = (paper, version, rows.title, rows.date, has_text and rows.title is not None)
    database.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?)", about)
    database.executemany("INSERT INTO uses VALUES (?, ?, ?, ?, ?)", rows.uses)
    (first,) = database.execute("SELECT coalesce(max(id), 0) + 1 FROM sentences").fetchone()
    for table, numbered in (
        ("sentences", rows.sentences),
        ("mentions", rows.mentions),
        ("statements", rows.statements),
    ):
        if numbered:
            insert = f"INSERT OR IGNORE INTO {table} VALUES (? + ?{', ?' * (len(numbered[0]) - 1)})"
            database.executemany(insert, [(first, *row) for row in numbered])
    return {str(use[1]) for use in rows.uses}


def _promote(database: sqlite3.Connection, keys: set[str], known: Vocabulary) -> None:
    """Decide anew, for each of these terms, whether it is a concept and what it is called."""
    built_in = {term.key: term for term in known.aliases}
    database.execute("DELETE FROM concepts WHERE is_related")
    for key in sorted(keys):
        database.execute("DELETE FROM concepts WHERE key = ?", (key,))
        if term := built_in.get(key):
            (papers,) = database.execute("SELECT count(*) FROM uses WHERE key = ?", (key,)).fetchone()
            _add_concept(database, term, "ontology", known.aliases[term], papers)
        else:
            _add_mined(database, key, is_related=False)
    for (key,) in database.execute(_RELATED).fetchall():
        _add_mined(database, key, is_related=True)


def _add_mined(database: sqlite3.Connection, key: str, is_related: bool) -> None:
    """Add a term if it has an acronym or enough papers, under its commonest spelling with the fewest capitals."""
    uses = database.execute("SELECT name, type, acronym FROM uses WHERE key = ?", (key,)).fetchall()
    acronyms = sorted({acronym for *_, acronym in uses if acronym})
    if not acronyms and len(uses) < (1 if is_related else PROMOTION):
        return
    often = Counter(name.lower() for name, *_ in uses)
    name, kind, _ = min(set(uses), key=lambda use: (-often[use[0].lower()], sum(map(str.isupper, use[0])), use))
    if not (is_related and re.fullmatch(r"\w+(?:ing|ed) \w+", name)):  # seen so seldom, it may be a verb and its object
        _add_concept(database, Term(key, name, kind), "mined", acronyms, len(uses), is_related)


def _add_concept(
    database: sqlite3.Connection, term: Term, origin: str, aliases: list[str], papers: int, is_related: bool = False
) -> None:
    aliases = [alias for alias in aliases if alias != term.name]
    spellings = f"|{'|'.join([term.key, *map(key_of, aliases)])}|"
    row = (term.key, term.name, term.type, origin, "\n".join(aliases), papers, spellings, is_related)
    database.execute("INSERT INTO concepts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
