"""The questions that the index answers. Ties are broken by id, so an answer never depends on the index's history."""

import json
import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from ledger.store.index.terms import STOP_WORDS, joined, parse_query, words

_WEIGHTS = "3, 1, 2, 2, 0.5"  # of a word in the title, body, notes, authors and other facts
_COLUMNS = "kind, id, entries.title, date, relevance, action, withdrawn, vote, read, topics, categories, tags"
_ORDERS = {"newest": "date DESC, id DESC, kind", "relevance": "relevance DESC, id DESC, kind"}
_LIKENESS_WORDS = 25
_VERY_COMMON = 30_000  # matches, beyond which only titles are scored, if enough of them match


class Entry(NamedTuple):
    """A paper, an idea or an experiment. `date` is as much as is known: `2025-10-03`, `2025-10`, `2025` or nothing."""

    kind: str
    id: str
    title: str
    date: str
    relevance: float
    action: str | None  # None where there is no card
    withdrawn: bool
    vote: str | None
    read: bool
    topics: list[str]
    categories: list[str]
    tags: list[str]


class Hit(NamedTuple):
    """`kind` is `fulltext` for a paper found by its full text. Scores compare only within one answer."""

    id: str
    title: str
    score: float
    kind: str
    date: str
    snippet: str


class Filters(NamedTuple):
    """All that are given must hold. Dates are ISO days, months or years."""

    kinds: Sequence[str] = ()  # of paper, fulltext, idea and experiment
    author: str | None = None
    topic: str | None = None
    category: str | None = None
    tag: str | None = None
    vote: str | None = None
    read: bool | None = None
    min_relevance: float | None = None
    since: str | None = None
    arrived: Sequence[str] = ()  # ids that pass `since` whatever their date
    until: str | None = None
    before: str | None = None  # certainly earlier than this day, for prior art
    without: Sequence[str] = ()  # ids
    excluded: Sequence[str] = ()  # words and phrases, which must be neither in a card nor in its full text


ANYTHING = Filters()
PAPERS = Filters(kinds=("paper",))
_MATCHING = "SELECT rowid FROM words WHERE words MATCH"
_CONDITIONS = {
    "author": f"row IN ({_MATCHING} :author)",
    "topic": "instr(char(10) || lower(topics) || char(10), char(10) || lower(:topic) || char(10))",
    "category": "instr(char(10) || lower(categories) || char(10), char(10) || lower(:category) || char(10))",
    "tag": "instr(char(10) || lower(tags) || char(10), char(10) || lower(:tag) || char(10))",
    "vote": "vote = :vote",
    "read": "kind = 'paper' AND read = :read",
    "min_relevance": "relevance >= :min_relevance",
    "since": "(date != '' AND date >= substr(:since, 1, length(date))"
    " OR id IN (SELECT value FROM json_each(:arrived)))",
    "until": "date != '' AND substr(date, 1, length(:until)) <= :until",
    "before": "date != '' AND date || '~' < :before",
}


def _where(filters: Filters) -> tuple[str, dict[str, Any]]:
    values = {name: value for name in _CONDITIONS if (value := getattr(filters, name)) is not None}
    if filters.author is not None:
        phrases = " ".join(f'"{word}"' for word in words(filters.author) or [""])
        values["author"] = f"authors: NEAR({phrases}, 1)"
    conditions = [_CONDITIONS[name] for name in values]
    values["arrived"] = json.dumps(list(filters.arrived))
    if conditions:  # a full text has the facts of its paper
        facts = " AND ".join(conditions)
        conditions = [f"({facts} OR kind = 'fulltext' AND id IN (SELECT id FROM entries WHERE {facts}))"]
    for name, test in (("kinds", "kind IN"), ("without", "id NOT IN")):
        if items := getattr(filters, name):
            conditions.append(f"{test} (SELECT value FROM json_each(:{name}))")
            values[name] = json.dumps(list(items))
    if filters.excluded:
        conditions.append(f"id NOT IN (SELECT id FROM entries WHERE row IN ({_MATCHING} :excluded))")
        values["excluded"] = joined("OR", [" ".join(words(term)) for term in filters.excluded])
    return " AND ".join(conditions) or "1", values


class Index:
    """Get one from `open_index`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._query = database.execute

    @property
    def stamp(self) -> str:
        """Changes whenever an entry does."""
        return str(self._query("SELECT value FROM stamp").fetchone()[0])

    def count(self, filters: Filters = PAPERS) -> int:
        """How many entries pass the filters."""
        where, values = _where(filters)
        return int(self._query(f"SELECT count(*) FROM entries WHERE {where}", values).fetchone()[0])

    def entries(
        self, filters: Filters = PAPERS, limit: int = -1, order: Literal["newest", "relevance"] = "newest"
    ) -> list[Entry]:
        """The entries that pass the filters."""
        where, values = _where(filters)
        rows = self._query(
            f"SELECT {_COLUMNS} FROM entries WHERE {where} ORDER BY {_ORDERS[order]} LIMIT {limit:d}", values
        )
        return [
            Entry._make((*row[:6], bool(row[6]), row[7], bool(row[8]), *(text.splitlines() for text in row[9:])))
            for row in rows
        ]

    def versions(self, kind: str = "paper") -> dict[str, int]:
        """A hash of each entry's content, by id. Compare with an earlier answer to learn what changed since."""
        return dict(self._query("SELECT id, version FROM entries WHERE kind = ?", (kind,)))

    def problems(self) -> list[str]:
        """Why some files are not in the index."""
        return [row[0] for row in self._query("SELECT problem FROM problems ORDER BY kind, id")]

    def text(self, name: str) -> str | None:
        """The title and body of the paper, idea or experiment with this id."""
        row = self._query(
            "SELECT words.title || '. ' || body FROM entries JOIN words ON words.rowid = row"
            " WHERE kind IN ('paper', 'idea', 'experiment') AND id = ? ORDER BY kind DESC",
            (name,),
        ).fetchone()
        return row[0] if row else None

    def search(self, text: str, k: int = 10, filters: Filters = ANYTHING) -> list[Hit]:
        """The best matches by BM25 for any text (see `parse_query`). Entries with every word come before the rest."""
        wanted, required, excluded = parse_query(text)
        if not wanted and not required:
            return []
        filters = filters._replace(excluded=[*filters.excluded, *excluded])
        every = joined("AND", wanted + required)
        hits = self._best(f"title: {every}", k, filters) if self._matches(every) > _VERY_COMMON else []
        if len(hits) < k:
            hits = self._best(every, k, filters)
        parts = [word for word in dict.fromkeys(" ".join(wanted).split()) if word not in STOP_WORDS]
        if len(hits) == k or len(parts) + len(required) < 2 or not parts:
            return hits
        half = self.count(ANYTHING) / 2  # BM25 gives a commoner word no weight, and it would only slow the query
        some = joined("OR", [word for word in parts if self._matches(f'"{word}"') <= half] or parts)
        expression = f"({some} AND {joined('AND', required)})" if required else some
        found = {hit.id for hit in hits}
        rest = [hit for hit in self._best(expression, k + len(hits), filters) if hit.id not in found]
        scale = min(1, 0.9 * hits[-1].score / rest[0].score) if hits and rest else 1
        return (hits + [hit._replace(score=hit.score * scale) for hit in rest])[:k]

    def similar(self, text: str, k: int = 10, filters: Filters = PAPERS) -> list[Hit]:
        """The entries that best match the most telling words of a title, an abstract or a whole manuscript."""
        counts = Counter(word for word in words(text) if len(word) > 2 and word not in STOP_WORDS and word[0].isalpha())
        total = self.count(ANYTHING)
        weights = {
            word: number * math.log((total + 1) / frequency)
            for word, number in counts.most_common(200)
            if (frequency := self._matches(f'"{word}"')) > (1 if total > 100 else 0)
        }
        telling = sorted(weights, key=lambda word: -weights[word])[:_LIKENESS_WORDS]
        return self._best(f"{{title body}}: {joined('OR', telling)}", k, filters) if telling else []

    def vectors(self, embed: Callable[[str, str], bytes]) -> dict[int, bytes]:
        """A vector for each row, made from its title and text by `embed` once and then kept."""
        missing = self._query("SELECT row FROM entries EXCEPT SELECT row FROM vectors").fetchall()
        for (row,) in missing:
            texts = self._query("SELECT title, body || ' . ' || notes FROM words WHERE rowid = ?", (row,)).fetchone()
            self._query("INSERT INTO vectors VALUES (?, ?)", (row, embed(*texts)))
        return dict(self._query("SELECT row, vector FROM vectors"))

    def top(self, scores: dict[int, float], text: str, k: int, filters: Filters) -> list[Hit]:
        """The best rows by other scores, among those that pass the filters and the query's phrases and exclusions."""
        query = parse_query(text)
        where, values = _where(filters._replace(excluded=[*filters.excluded, *query.excluded]))
        if query.required:
            where += f" AND row IN ({_MATCHING} :required)"
            values["required"] = joined("AND", query.required)
        rows = self._query(f"SELECT row, id FROM entries WHERE {where}", values)
        ranked = sorted((-scores[row], name, row) for row, name in rows if row in scores)
        return self._hits([(row, -score) for score, _, row in ranked[: 2 * k]], k, query.wanted + query.required)

    def _matches(self, expression: str) -> int:
        return int(self._query(f"SELECT count(*) FROM ({_MATCHING} ?)", (expression,)).fetchone()[0])

    def _best(self, expression: str, k: int, filters: Filters) -> list[Hit]:
        where, values = _where(filters)
        rows = self._query(
            f"SELECT row, -bm25(words, {_WEIGHTS}) AS score FROM words CROSS JOIN entries ON row = words.rowid"
            f" WHERE words MATCH :expression AND {where} ORDER BY score DESC, id DESC, kind DESC LIMIT {2 * k:d}",
            values | {"expression": expression},
        )
        return self._hits(rows.fetchall(), k, expression.split('"')[1::2])

    def _hits(self, rows: list[tuple[int, float]], k: int, terms: list[str]) -> list[Hit]:
        """The first `k` rows as hits. A paper found by both its card and its full text counts once."""
        hits: dict[str, Hit] = {}
        for row, score in rows:
            kind, name, title, date, body = self._query(
                "SELECT own.kind, own.id, coalesce(paper.title, own.title), coalesce(paper.date, own.date),"
                " notes || ' ' || body FROM entries own JOIN words ON words.rowid = own.row"
                " LEFT JOIN entries paper ON paper.kind = 'paper' AND paper.id = own.id WHERE own.row = ?",
                (row,),
            ).fetchone()
            hits.setdefault(name, Hit(name, title or name, score, kind, date, _snippet(body, terms)))
            if len(hits) == k:
                break
        return list(hits.values())


def _snippet(body: str, terms: list[str], length: int = 160) -> str:
    """The words around the longest term that the text spells out."""
    lowered = body.lower()
    places = (lowered.find(term) for term in sorted(terms, key=len, reverse=True))
    start = body.rfind(" ", 0, max(0, next((place for place in places if place >= 0), 0) - length // 3)) + 1
    piece = body[start : start + length]
    is_cut = start + length < len(body)
    return ("…" if start > 1 else "") + " ".join(piece.split()[: -1 if is_cut else None]) + ("…" if is_cut else "")
