"""The questions that the map answers. Ties are broken by name, so no answer depends on the order of updates."""

import datetime as dt
import difflib
import math
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import Any, NamedTuple, get_args

from ledger.literature.concepts.index import ConceptMap
from ledger.literature.concepts.ontology import key_of
from ledger.literature.concepts.relations import CONFIDENCE
from ledger.records.concepts import (
    Bridge,
    Bridges,
    Concept,
    ConceptType,
    Edge,
    Evidence,
    Graph,
    Neighbourhood,
    PaperConcepts,
    Relation,
    Rising,
    Stats,
)
from ledger.records.errors import InputError

MOST = 200  # concepts or edges in an answer
MONTH, EARLIER = 31, 183  # days
#: The columns of `sentences`, in the order of the fields of `Evidence`.
EVIDENCE = "sentences.paper, text, section, sentences.part, start, stop, written_by"
#: The authors' abstracts first, then the shortest sentence, which is the hardest to misread.
BEST_FIRST = "written_by, sentences.part, section = 'title', length(text), sentences.paper DESC, start"
_CONCEPT = "SELECT name, type, origin, aliases, papers FROM concepts"
_SIGNIFICANT = 10.83  # the G statistic at p = 0.001: hundreds of concepts are tested at once


class _Link(NamedTuple):
    source: str
    relation: Relation
    target: str
    papers: int
    sentences: str = ""  # their ids; by default all that state it

    def other(self, key: str) -> str:
        return self.target if self.source == key else self.source

    def order(self) -> tuple[Any, ...]:
        return self.relation == "co_occurs", -self.papers, -CONFIDENCE[self.relation], self


def search(concepts: ConceptMap, query: str, concept_type: str = "", limit: int = 20) -> list[Concept]:
    """The concepts whose name or alias holds every word of the query: an exact match first, then the most mentioned."""
    if not (keys := list(filter(None, map(key_of, query.split()[:20])))):
        raise InputError("Give a word of the concept's name, such as `tensor`.")
    rows = concepts.database.execute(
        f"{_CONCEPT} WHERE ? IN ('', type){' AND instr(spellings, ?)' * len(keys)}"
        " ORDER BY instr(spellings, ?) = 0, papers DESC, key LIMIT ?",
        (_one_of(concept_type, ConceptType), *keys, f"|{''.join(keys)}|", _bounded(limit)),
    )
    return list(map(_concept, rows))


def top(concepts: ConceptMap, limit: int = 30, concept_type: str = "") -> list[Concept]:
    """The concepts that the most papers mention."""
    rows = concepts.database.execute(
        f"{_CONCEPT} WHERE papers AND ? IN ('', type) ORDER BY papers DESC, key LIMIT ?",
        (_one_of(concept_type, ConceptType), _bounded(limit)),
    )
    return list(map(_concept, rows))


def neighbourhood(
    concepts: ConceptMap, name: str, relation: str = "", min_weight: float = 0.0, limit: int = 50
) -> Neighbourhood:
    """The edges to and from a concept whose confidence is at least `min_weight`: typed first, then by their papers."""
    key, relation = _find(concepts, name), _one_of(relation, Relation)
    links = [link for link in _links(concepts, key, min_weight) if relation in ("", link.relation)]
    edges = [_edge(concepts, link, 3) for link in links[: _bounded(limit)]]
    return Neighbourhood(concept=_get(concepts, key), edges=edges, total=len(links))


def of_paper(concepts: ConceptMap, paper: str) -> PaperConcepts:
    """The concepts that a paper mentions and the relations that it states. Raises InputError if it has no card."""
    query = concepts.database.execute
    if not query("SELECT 1 FROM papers WHERE id = ?", (paper,)).fetchone():
        raise InputError(f"{paper} has no card in this ledger. Run `ledger add {paper}` first.")
    terms = query(f"{_CONCEPT} WHERE key IN (SELECT key FROM uses WHERE paper = ?) ORDER BY papers, key", (paper,))
    stated = query(
        "SELECT source, relation, target, count(DISTINCT paper), group_concat(iif(paper = ?1, sentence, NULL))"
        " FROM links WHERE NOT denied AND (source, relation, target) IN"
        " (SELECT source, relation, target FROM links WHERE paper = ?1 AND NOT denied) GROUP BY 1, 2, 3",
        (paper,),
    )
    edges = [_edge(concepts, link, 3) for link in sorted(starmap(_Link, stated), key=_Link.order)]
    return PaperConcepts(id=paper, concept_terms=list(map(_concept, terms)), concept_relations=edges)


def graph(
    concepts: ConceptMap, seeds: Sequence[str], max_nodes: int = 50, min_weight: float = 0.3, max_hops: int = 2
) -> Graph:
    """The concepts within `max_hops` of the seeds, by their strongest edges. Each edge has one sentence."""
    if not 1 <= len(seeds) <= _bounded(max_nodes) or max_hops < 0:
        raise InputError(f"Give from 1 to {min(max_nodes, MOST)} seed concepts, and 0 hops or more.")
    frontier = list(dict.fromkeys(_find(concepts, seed) for seed in seeds))
    nodes: dict[str, _Link | None] = dict.fromkeys(frontier)  # each with the edge by which it was reached
    for _ in range(min(max_hops, MOST)):
        reached = len(nodes)
        if reached == _bounded(max_nodes):
            break
        found = {link for key in frontier for link in _links(concepts, key, min_weight)}
        for link in sorted(found, key=_Link.order):
            if len(nodes) < _bounded(max_nodes):
                nodes.setdefault(link.target if link.source in nodes else link.source, link)
        frontier = list(nodes)[reached:]
    among = [link for key in nodes for link in _typed(concepts, key, min_weight) if link.other(key) in nodes]
    links = list(dict.fromkeys([*filter(None, nodes.values()), *sorted(among, key=_Link.order)]))[:MOST]
    return Graph(nodes=[_get(concepts, key) for key in nodes], edges=[_edge(concepts, link, 1) for link in links])


def atlas(concepts: ConceptMap, most: int, each: int) -> list[Neighbourhood]:
    """The `most` concepts with the most papers and typed edges, each with up to `each` edges to different concepts."""
    ends = " UNION ALL ".join(f"SELECT {end} AS key FROM links WHERE NOT denied" for end in ("source", "target"))
    rows = concepts.database.execute(
        f"SELECT key FROM concepts LEFT JOIN (SELECT key, count(*) AS degree FROM ({ends}) GROUP BY key) USING (key)"
        " WHERE papers ORDER BY papers * (1 + coalesce(degree, 0)) DESC, key LIMIT ?",
        (most,),
    )
    found = []
    for (key,) in rows.fetchall():
        links = sorted(_typed(concepts, key, 0), key=_Link.order)
        if len({link.other(key) for link in links}) < each // 2:
            links = _links(concepts, key, 0)
        strongest = {link.other(key): link for link in reversed(links)}
        edges = [_edge(concepts, link, 2) for link in sorted(strongest.values(), key=_Link.order)[:each]]
        found.append(Neighbourhood(concept=_get(concepts, key), edges=edges, total=len(links)))
    return found


def bridges(concepts: ConceptMap, a: str, b: str, limit: int = 10) -> Bridges:
    """What links two concepts. Typed edges count most, and a concept that is mentioned everywhere counts less."""
    keys = _find(concepts, a), _find(concepts, b)
    if keys[0] == keys[1]:
        raise InputError(f"{a!r} and {b!r} are the same concept. Give two.")
    links = [_links(concepts, key, 0) for key in keys]
    to_a, to_b = ({link.other(key): link for link in each[::-1]} for key, each in zip(keys, links, strict=True))
    shared = {key: _get(concepts, key) for key in to_a.keys() & to_b.keys()}

    def strength(key: str) -> float:
        both = math.prod(CONFIDENCE[link.relation] * math.log1p(link.papers) for link in (to_a[key], to_b[key]))
        return both / math.log(2 + shared[key].papers)

    return Bridges(
        a=_get(concepts, keys[0]),
        b=_get(concepts, keys[1]),
        direct=[_edge(concepts, link, 3) for link in links[0] if link.other(keys[0]) == keys[1]],
        bridges=[
            Bridge(concept=shared[key], to_a=_edge(concepts, to_a[key], 1), to_b=_edge(concepts, to_b[key], 1))
            for key in sorted(shared, key=lambda key: (-strength(key), key))[: _bounded(limit)]
        ],
    )


def rising(concepts: ConceptMap, day: dt.date | None = None, limit: int = 10) -> list[Rising]:
    """The concepts whose share of papers in the month to `day` most clearly exceeds that of the half year before.

    `day` is by default that of the newest paper. A concept needs three papers, and 1.5 times its earlier share.
    """
    query, limit = concepts.database.execute, _bounded(limit)
    if not (
        last := day.isoformat() if day else query("SELECT max(date) FROM papers WHERE length(date) > 4").fetchone()[0]
    ):
        return []
    middle, first = query(
        "SELECT date(?1, ?2), date(?1, ?2, ?3)", (last, f"-{MONTH} days", f"-{EARLIER} days")
    ).fetchone()
    within = "date > ? AND date <= ? AND length(date) > 4"
    periods = (middle, last), (first, middle)
    now, then = (query(f"SELECT count(*) FROM papers WHERE {within}", period).fetchone()[0] for period in periods)
    recent, earlier = (
        dict(
            query(f"SELECT key, count(*) FROM papers CROSS JOIN uses ON paper = id WHERE {within} GROUP BY key", period)
        )
        for period in periods
    )
    scored = []
    for key, name in query("SELECT key, name FROM concepts WHERE papers >= 3"):
        new, old = recent.get(key, 0), earlier.get(key, 0)
        if then and new >= 3 and new * then >= 1.5 * old * now:
            apart = _likelihood(new, now) + _likelihood(old, then)
            if (g := 2 * (apart - _likelihood(new + old, now + then))) >= _SIGNIFICANT:
                scored.append(
                    (-g, key, Rising(name=name, recent=new, recent_total=now, earlier=old, earlier_total=then))
                )
    return [each for *_, each in sorted(scored)[:limit]]


def stats(concepts: ConceptMap) -> Stats:
    """How much the map holds."""
    query = concepts.database.execute
    papers, texts = query("SELECT count(title), total(has_text) FROM papers").fetchone()
    origins = dict(query("SELECT origin, count(*) FROM concepts GROUP BY origin"))
    distinct = "SELECT DISTINCT source, relation, target FROM links WHERE NOT denied"
    return Stats(
        papers=papers,
        full_texts=texts,
        read=concepts.read,
        pending=concepts.pending,
        ontology_concepts=origins.get("ontology", 0),
        mined_concepts=origins.get("mined", 0),
        edges=dict(query(f"SELECT relation, count(*) FROM ({distinct}) GROUP BY relation ORDER BY 2 DESC, 1")),
        statements=query("SELECT count(*) FROM links WHERE NOT denied").fetchone()[0],
    )


def evidence(row: Iterable[Any]) -> Evidence:
    """The columns `EVIDENCE` as a value."""
    return Evidence(**dict(zip(Evidence.model_fields, row, strict=True)))


def _likelihood(hits: int, total: int) -> float:
    return sum(number * math.log(number / total) for number in (hits, total - hits) if number)


def _bounded(limit: int) -> int:
    if limit < 1:
        raise InputError(f"Ask for 1 result or more, not {limit}.")
    return min(limit, MOST)


def _one_of(value: str, choices: Any) -> str:
    if value and value not in get_args(choices):
        raise InputError(f"{value!r} is not one of {', '.join(get_args(choices))}.")
    return value


def _concept(row: Sequence[Any]) -> Concept:
    return Concept(name=row[0], type=row[1], origin=row[2], aliases=row[3].splitlines(), papers=row[4])


def _get(concepts: ConceptMap, key: str) -> Concept:
    return _concept(concepts.database.execute(f"{_CONCEPT} WHERE key = ?", (key,)).fetchone())


def _find(concepts: ConceptMap, name: str) -> str:
    query, key = concepts.database.execute, key_of(name)
    by_alias = "SELECT key FROM concepts WHERE instr(spellings, ?) ORDER BY origin DESC, papers DESC, key"
    if (
        row := query("SELECT key FROM concepts WHERE key = ?", (key,)).fetchone()
        or query(by_alias, (f"|{key}|",)).fetchone()
    ):
        return str(row[0])
    names = [row[0] for row in query("SELECT name FROM concepts ORDER BY papers DESC, key LIMIT 1000")]
    close = [each.name for each in search(concepts, name, limit=3)] if key else []
    close = close or difflib.get_close_matches(name[:100], names, cutoff=0.75)
    hint = f"Did you mean {' or '.join(map(repr, close))}?" if close else "Search the concepts for a word of its name."
    raise InputError(f"No concept is called {name[:100]!r}. {hint}")


def _typed(concepts: ConceptMap, key: str, min_weight: float) -> list[_Link]:
    rows = concepts.database.execute(
        "SELECT source, relation, target, count(DISTINCT paper) FROM links"
        " WHERE (source = ?1 OR target = ?1) AND NOT denied GROUP BY 1, 2, 3",
        (key,),
    )
    return [link for link in starmap(_Link, rows) if CONFIDENCE[link.relation] >= min_weight]


def _links(concepts: ConceptMap, key: str, min_weight: float) -> list[_Link]:
    if not 0 <= min_weight <= 1:
        raise InputError(f"A weight is a confidence from 0 to 1, not {min_weight}.")
    links = _typed(concepts, key, min_weight)
    if min_weight <= CONFIDENCE["co_occurs"]:
        rows = concepts.database.execute(
            "SELECT b.key, count(DISTINCT b.paper), group_concat(b.sentence)"
            " FROM mentions a CROSS JOIN mentions b ON b.sentence = a.sentence AND b.place != a.place"
            " WHERE a.key = ? AND +b.key IN (SELECT key FROM concepts) GROUP BY +b.key",
            (key,),
        )
        links += [_Link(min(key, other), "co_occurs", max(key, other), *rest) for other, *rest in rows]
    return sorted(links, key=_Link.order)


def _edge(concepts: ConceptMap, link: _Link, most: int) -> Edge:
    stating = "SELECT sentence FROM links WHERE source = ? AND relation = ? AND target = ? AND NOT denied"
    ids, values = (link.sentences, ()) if link.sentences else (stating, link[:3])
    rows = concepts.database.execute(
        f"SELECT {EVIDENCE} FROM sentences WHERE id IN ({ids}) ORDER BY {BEST_FIRST} LIMIT {most:d}", values
    )
    return Edge(
        source=_get(concepts, link.source).name,
        relation=link.relation,
        target=_get(concepts, link.target).name,
        confidence=CONFIDENCE[link.relation],
        papers=link.papers,
        evidence=list(map(evidence, rows)),
    )
