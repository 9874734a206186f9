"""The stages that read around a topic: its questions, the search for papers, and what those papers say."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from ledger import __version__
from ledger.audit.panel import research as modes
from ledger.audit.panel.reader import Reader
from ledger.audit.report import related_section
from ledger.experiments.discovery.hamiltonians import known
from ledger.literature.cards import make_card
from ledger.literature.sources import api, works
from ledger.literature.sources.client import Client, ServiceError
from ledger.literature.sources.entries import facts
from ledger.literature.words import normal
from ledger.llm import LanguageModel, Shape, as_prompt
from ledger.pipelines.add import plan_cards
from ledger.pipelines.chain.asking import NO_MODEL
from ledger.pipelines.chain.building import blocked, may_ask_services, stage
from ledger.pipelines.chain.names import LITERATURE, RELATED_FILE, RESEARCH, TREE
from ledger.pipelines.chain.options import Chain
from ledger.pipelines.chain.related import LIMIT, nearest
from ledger.pipelines.chain.stages import load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.audit import Related
from ledger.records.errors import InputError
from ledger.records.ids import slugify
from ledger.records.markdown import count
from ledger.records.paper import Paper
from ledger.records.parse import parse_json
from ledger.records.serial import to_json
from ledger.records.text import read_text
from ledger.store.read import read_card
from ledger.writing.material import Material
from ledger.writing.notes import problem_tree

PAPERS_FILE = "papers.json"
SHORTLIST = 15
_PER_QUERY = 20


class Queries(Shape):
    """Searches for a topic's literature."""

    queries: list[str] = Field(min_length=1, description="Up to four, each of two to five plain keywords.")


class Shortlist(Shape):
    """The candidates that bear on the topic."""

    ids: list[str] = Field(description="The most relevant first.")


def topic_of(chain: Chain) -> str:
    """`--topic`, or the paper's title."""
    return chain.options.topic or (chain.document.title if chain.document else "")


def _queries(chain: Chain) -> list[str]:
    system = chain.options.hamiltonian or chain.options.pareto_archive
    return [topic_of(chain), "variational ansatz ground state CNOT"] if system else [topic_of(chain)]


def _in_ledger(chain: Chain, queries: Sequence[str], limit: int) -> list[Paper]:
    if not (root := chain.root):
        return []
    hits = nearest(root, " ".join([queries[0], *queries]), limit, chain.paper)
    return [facts(card) for hit in hits if (card := read_card(root, hit.id)) and not card.withdrawn]


def tree(chain: Chain) -> Stage:
    """Ranked sub-questions, and the topic's ratings."""
    system = known(chain.options.hamiltonian or "")
    papers = {paper.id: paper for paper in _in_ledger(chain, _queries(chain), LIMIT)}
    material = Material(
        topic=topic_of(chain), version=__version__, description=system.description if system else "", papers=papers
    )

    def work(_: Context, model: LanguageModel | None) -> Outcome:
        if not model:
            return blocked(NO_MODEL)
        page, ratings = problem_tree(model, material)
        summary = "; ".join([f"The model rates the topic {ratings['overall']:g} of 10", *ratings["warnings"]])
        return Outcome(summary, artifacts={"problem_tree.md": page, "topic_evaluation.json": ratings})

    return stage(chain, TREE, work, material)


def literature(chain: Chain) -> Stage:
    """Candidates from the ledger, arXiv and OpenAlex, a shortlist, and its cards."""
    refusal, topic = may_ask_services(chain, "arc-literature-pipeline"), topic_of(chain)

    def work(context: Context, model: LanguageModel | None) -> Outcome:
        queries = _queries(chain)
        if model:
            page = context.artifact(TREE, "problem_tree.md")
            prompt = as_prompt(topic=topic, questions=page and read_text(page))
            queries += model.ask(Queries, "Plan keyword searches for papers on this topic.", prompt).queries[:4]
        found = [("ledger", paper) for paper in _in_ledger(chain, queries, 2 * SHORTLIST)]
        outside, failures = ([], [refusal]) if refusal else _search(chain, queries, context.deadline - 30)
        once = {slugify(paper.title): (source, paper) for source, paper in reversed([*found, *outside])}
        ranked = _ranked([paper for _, paper in once.values() if not paper.withdrawn], queries)
        shortlist = ranked[:SHORTLIST]
        if model and ranked:
            offered = {paper.id: paper for paper in ranked[: 4 * SHORTLIST]}
            listing = [{"id": p.id, "title": p.title, "abstract": p.abstract[:300]} for p in offered.values()]
            task = f"Keep the candidates that bear on the topic: {SHORTLIST} or more, if so many do."
            kept = model.ask(Shortlist, task, as_prompt(topic=topic, candidates=listing)).ids
            shortlist = [offered[id] for id in dict.fromkeys(kept) if id in offered]
        rows = [{"id": paper.id, "title": paper.title, "source": source} for source, paper in once.values()]
        if failures and not outside:
            failures.append("only the ledger was searched")
        outcome = Outcome(
            f"Shortlisted {len(shortlist)} of {count(len(rows), 'candidate')}",
            "done" if not failures else "degraded" if outside else "blocked",
            "; ".join(failures) or None,
            {
                "queries.json": queries,
                "candidates.jsonl": "".join(to_json(row, None) for row in rows),
                "shortlist.jsonl": "".join(to_json(paper, None) for paper in shortlist),
                "cards.jsonl": "".join(to_json(make_card(paper, chain.settings), None) for paper in shortlist),
            },
        )
        if chain.root and chain.options.publish:
            cards = plan_cards(chain.root, shortlist)
            return replace(outcome, records=cards.records, made=cards.made)
        return outcome

    return stage(chain, LITERATURE, work, [_queries(chain), refusal], uses=[TREE])


def _search(chain: Chain, queries: Sequence[str], deadline: float) -> tuple[list[tuple[str, Paper]], list[str]]:
    found, failures = list[tuple[str, Paper]](), dict[str, str]()
    for service in ("arXiv", "OpenAlex"):
        with Client(chain.settings.sources, service, deadline=deadline) as client:
            for query in queries:
                try:
                    search = api.search_words if service == "arXiv" else works.search_openalex
                    found += [(service, paper) for paper in search(client, query, _PER_QUERY)]
                except (ServiceError, InputError) as error:
                    failures[service] = str(error)
    return found, list(failures.values())


def _ranked(papers: Sequence[Paper], queries: Sequence[str]) -> list[Paper]:
    """Those that have at least half of some query's words, by how many they have."""
    wanted = [{word for word in normal(query).split() if len(word) > 3} for query in queries]

    def shares(paper: Paper) -> list[float]:
        words = set(normal(f"{paper.title} {paper.abstract}").split())
        return [len(query & words) / len(query) for query in wanted if query] or [0]

    return sorted((paper for paper in papers if max(shares(paper)) >= 0.5), key=lambda paper: -sum(shares(paper)))


def retrieval(chain: Chain) -> Stage:
    """The papers on the topic, with no model."""
    return research(replace(chain, options=replace(chain.options, llm="none")))


def research(chain: Chain) -> Stage:
    """The papers on the topic and, with a model, what they say and which results they set."""
    mode, own = chain.options.research_mode or "full", _in_ledger(chain, _queries(chain), LIMIT)
    if mode not in (choices := [name for name in modes.MODES if name != "fact-check"]):
        raise InputError(f"--research-mode {mode}: with no paper yet, choose from {', '.join(choices)}.")

    def work(context: Context, model: LanguageModel | None) -> Outcome:
        file = context.artifact(LITERATURE, "shortlist.jsonl")
        listed = [parse_json(line, Paper, str(file)) for line in file.read_bytes().splitlines()] if file else []
        papers = list({paper.id: paper for paper in [*own, *listed]}.values())
        related = [Related(id=paper.id, title=paper.title, date=paper.published) for paper in papers]
        page = f"# Papers on the topic\n\n{related_section(related, is_patent=False)}\n"
        files: dict[str, Any] = {PAPERS_FILE: papers, RELATED_FILE: related, "related.md": page}
        summary = f"Retrieved {count(len(papers), 'paper')}"
        if not model or not papers:
            return Outcome(summary + ("; a synthesis needs a model" if papers else ""), artifacts=files)
        reader = Reader(model, None, papers)
        files |= modes.MODES[mode](reader, {"topic": topic_of(chain), "hamiltonian": chain.options.hamiltonian})
        return Outcome(summary, artifacts=files, result={"dropped": dict(reader.dropped)})

    return stage(chain, RESEARCH, work, [mode, topic_of(chain), own], agent="deep_research", uses=[LITERATURE])


def retrieved(context: Context) -> list[Paper]:
    """What the research stage found."""
    return load(context.artifact(RESEARCH, PAPERS_FILE), list[Paper]) or []
