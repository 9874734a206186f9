"""Tools for finding, adding and reading papers."""

import datetime as dt
from pathlib import Path
from typing import Any, Literal

from ledger.ideas.abstracts import reading_of
from ledger.ideas.drafts import spec_of
from ledger.ideas.matching import matches
from ledger.literature.concepts.index import open_map_of
from ledger.literature.concepts.queries import of_paper
from ledger.literature.search import search
from ledger.literature.sources import api
from ledger.mcp.tools import PAGE, Answer, Caller, Row, Tool, at_most, choice, day
from ledger.pipelines.add import KNOWN, add
from ledger.pipelines.fulltext import cache_fulltext
from ledger.pipelines.status import recent_papers
from ledger.records.card import Action, Card, Note, Remark
from ledger.records.errors import InputError, LedgerError
from ledger.records.ids import paper_id, paper_url, today
from ledger.records.paper import Paper
from ledger.store.index import Filters
from ledger.store.layout import card_path, note_path
from ledger.store.read import has_paper, read_card, read_markdown, read_settings

KINDS = ("paper", "fulltext", "idea", "experiment")


class Listed(Row):
    """A paper as its source describes it."""

    arxiv_id: str
    title: str
    authors: list[str]
    published: dt.date | None
    categories: list[str]
    abstract: str
    url: str
    withdrawn: bool


class Result(Listed):
    in_ledger: bool


class Results(Answer):
    query: str
    total: int
    papers: list[Result]
    missing: list[str]


class Relation(Row):
    """What the paper says of two concepts."""

    source: str
    relation: str
    target: str


class PaperCard(Listed, Answer):
    """Scores are uncalibrated, from 0 to 5. An abstract by `ledger` is a summary, and not the authors' words."""

    id: str
    path: str
    abstract_by: Literal["authors", "ledger"]
    version: int | None
    doi: str | None
    core_contribution: str | None
    claims: list[str]
    methods: list[str]
    datasets_or_benchmarks: list[str]
    code_links: list[str]
    matched_keyword_groups: list[str]
    relevance_to_user: str
    possible_experiments: list[str]
    relevance_score: float
    novelty_score: float
    implementation_difficulty: float
    recommended_action: Action
    remarks: list[Remark]
    concept_terms: list[str]
    concept_relations: list[Relation]
    generated_by: str
    vote: str | None
    tags: list[str]
    notes: str


class Ingested(PaperCard):
    status: Literal["ingested", "updated", "exists"]
    fulltext_cached: bool
    warnings: list[str]


class Match(Row):
    """`kind` is `fulltext` for a paper found by its full text. Scores compare only within one answer."""

    id: str
    arxiv_id: str | None
    kind: str
    title: str
    date: str
    score: float
    snippet: str


class Matches(Answer):
    query: str
    results: list[Match]


class RecentPaper(Row):
    arxiv_id: str
    title: str
    published: str
    relevance_score: float
    recommended_action: str | None
    topics: list[str]
    withdrawn: bool
    vote: str | None


class Recent(Answer):
    since: dt.date
    total: int
    papers: list[RecentPaper]


def search_arxiv(
    caller: Caller,
    query: str = "",
    categories: list[str] | None = None,
    keywords: list[str] | None = None,
    from_date: str = "",
    to_date: str = "",
    max_results: int = 10,
) -> Results:
    """Search arXiv for all words of `query`, any of `keywords` and any of `categories`, submitted between two days
    (YYYY-MM-DD). With no argument, the newest papers of the ledger's categories. At most 50. Stores nothing."""
    sources, first, last = read_settings(caller.root).sources, day("from_date", from_date), day("to_date", to_date)
    found = api.search_arxiv(
        sources,
        query,
        categories=categories or (() if query.strip() or keywords else sources.categories),
        keywords=keywords or (),
        first=first,
        last=last,
        limit=at_most("max_results", max_results, PAGE),
    )
    papers = [Result(**_facts(paper), in_ledger=has_paper(caller.root, paper.id)) for paper in found.papers]
    more = found.total > len(papers)
    return Results(query=found.query, total=found.total, papers=papers, missing=found.missing, truncated=more)


def ingest_paper(caller: Caller, arxiv_id: str, force: bool = False, download_pdf: bool = False) -> Ingested:
    """Add a paper by its arXiv id, URL or DOI, and return its card. A known paper needs no network and no budget.
    `force` asks for a newer version of it. `download_pdf` caches the full text for search and audits."""
    paper, status, warnings = paper_id(arxiv_id), "exists", []
    if force or not read_card(caller.root, paper):
        done = add(caller.root, caller.actor, [paper])
        if not (stored := done.added + done.updated + done.known):
            raise LedgerError(f"{paper} was not added: {done.skipped[0].reason}")
        paper, status = stored[0], "ingested" if done.added else "updated" if done.updated else "exists"
        warnings = [skipped.reason for skipped in done.skipped if skipped.reason != KNOWN]
    card = _card(caller.root, paper)
    cached = False
    if download_pdf:
        texts = cache_fulltext(caller.root, [card], offline=False, refresh=force)
        warnings += [f"No full text: {skipped.reason}" for skipped in texts.skipped]
        cached = bool(texts.texts)
    return Ingested(**_reading(caller.root, card), status=status, fulltext_cached=cached, warnings=warnings)


def get_paper_card(caller: Caller, arxiv_id: str) -> PaperCard:
    """A paper's card, with the group's vote and notes. Its contribution and claims are words of its abstract."""
    return PaperCard(**_reading(caller.root, _card(caller.root, paper_id(arxiv_id))))


def search_paper_memory(caller: Caller, query: str, k: int = 5) -> Matches:
    """Search the ledger's cards, notes and cached full texts, best first, at most 50. Any text is a query:
    a "phrase in double quotes" must occur, and a -word must not."""
    return _matches(caller, query, k, Filters(kinds=("paper", "fulltext")))


def search_ledger(caller: Caller, query: str, kind: str = "", k: int = 10) -> Matches:
    """As search_paper_memory, over ideas and experiments too. `kind` is paper, fulltext, idea or experiment."""
    return _matches(caller, query, k, Filters(kinds=[only] if (only := choice("kind", kind, KINDS)) else ()))


def list_recent_papers(caller: Caller, days: int = 7, min_relevance: float = 0.0) -> Recent:
    """The 50 most relevant papers that were added or published in the last `days` days. Relevance runs from 0 to 5."""
    since = today() - dt.timedelta(at_most("days", days, 100_000) - 1)
    total, entries = recent_papers(caller.root, since, min_relevance, PAGE)
    papers = [
        RecentPaper(
            **e._asdict(), arxiv_id=e.id, published=e.date, relevance_score=e.relevance, recommended_action=e.action
        )
        for e in entries
    ]
    return Recent(since=since, total=total, papers=papers, truncated=total > len(papers))


def _matches(caller: Caller, query: str, k: int, filters: Filters) -> Matches:
    hits = search(caller.root, query, at_most("k", k, PAGE), filters)
    results = [Match(**hit._asdict(), arxiv_id=hit.id if hit.kind in KINDS[:2] else None) for hit in hits]
    return Matches(query=query, results=results, truncated=k > len(hits) == PAGE)


def _card(root: Path, paper: str) -> Card:
    if card := read_card(root, paper):
        return card
    raise InputError(f"{paper} has no card in this ledger. Add it with ingest_paper.")


def _facts(paper: Paper) -> dict[str, Any]:
    return dict(paper) | {"arxiv_id": paper.id, "url": paper_url(paper.id)}


def _reading(root: Path, card: Card) -> dict[str, Any]:
    has_note = (root / note_path(card.id)).exists()
    note, prose = read_markdown(root, note_path(card.id), Note) if has_note else (Note(), "")
    offers = [] if card.withdrawn else matches(reading_of(card.title, card.abstract))
    with open_map_of(root, [card.id]) as concepts:
        said = of_paper(concepts, card.id)
    return _facts(card) | {
        "concept_terms": [concept.name for concept in said.concept_terms],
        "concept_relations": said.concept_relations,
        "path": card_path(card.id),
        "core_contribution": card.contribution and card.contribution.text,
        "claims": [claim.text for claim in card.claims],
        "datasets_or_benchmarks": card.benchmarks,
        "matched_keyword_groups": card.topics,
        "relevance_to_user": "; ".join(card.relevance.reasons),
        "possible_experiments": [spec_of(offer).hypothesis for offer in offers if offer.link != "remote"],
        "relevance_score": card.relevance.value,
        "novelty_score": card.novelty.value,
        "implementation_difficulty": card.difficulty.value,
        "vote": note.vote,
        "tags": note.tags,
        "notes": prose,
    }


TOOLS = [
    Tool(search_arxiv, online=True),
    Tool(ingest_paper, writes=True, online=True),
    Tool(get_paper_card),
    Tool(search_paper_memory),
    Tool(search_ledger),
    Tool(list_recent_papers),
]
