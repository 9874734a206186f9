"""A paper's page and its entry in the search index. They need nothing but a `Context`, so any process can make them."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ledger.literature.bibtex import to_bibtex
from ledger.publish.site.finder import Document, document
from ledger.publish.site.text import maths
from ledger.publish.site.theme import Theme, paper_page, part
from ledger.records.card import Card, Note
from ledger.records.ids import paper_url, slugify
from ledger.records.listing import Entry
from ledger.store.layout import card_path, note_path
from ledger.store.read import read_record

UP = "../../"
_MOST_AUTHORS = 30


class Context(NamedTuple):
    """What the ledger knows of a paper beside its card."""

    root: Path
    theme: Theme
    id: str
    day: str | None
    note: Note | None
    note_text: str
    note_html: Markup | None
    entry: Entry | None  # in the listing that it was kept from
    cited_by: list[tuple[str, str, str]]
    history: Markup

    def action(self, card: Card) -> str:
        return card.action_if_wanted if self.is_liked else card.recommended_action

    @property
    def is_liked(self) -> bool:
        return bool(self.note and self.note.vote == "like")


def render(papers: Sequence[Context]) -> tuple[list[str], list[Document]]:
    """The pages and the entries. Raises InputError if a card is invalid.

    Each step is done for the whole batch before the next. That suits the processor's caches, and saves a third.
    """
    cards = [read_record(paper.root, card_path(paper.id), Card) for paper in papers]
    abstracts, citations = list(map(_marked, cards)), [to_bibtex([card]).strip() for card in cards]
    return list(map(_page, papers, cards, abstracts, citations)), list(map(_document, papers, cards))


def _document(paper: Context, card: Card) -> Document:
    tags, liked = paper.note.tags if paper.note else [], paper.is_liked
    filters = ["kind:paper", f"day:{paper.day}", f"action:{paper.action(card)}"]
    filters += [f"topic:{topic}" for topic in card.topics] + [f"author:{name}" for name in card.authors]
    filters += (
        [f"tag:{tag}" for tag in tags] + (["has:like"] if liked else []) + (["has:code"] if card.code_links else [])
    )
    words = " ".join([paper.id, card.doi or "", card.abstract, paper.note_text, *card.authors, *tags])
    authors = ", ".join(card.authors[:3]) + (" et al." if len(card.authors) > 3 else "")
    facts = " · ".join(filter(None, [authors, paper.id, paper.day]))
    marks, topics = part("marks", card.withdrawn, liked), part("topics", tuple(card.topics[:3]), "")
    link = f'<a class="title" href="{paper_page(paper.id)}">{maths(card.title)}</a>'
    row = f'<li>{link}{marks}<p class="meta">{escape(facts)} {topics}</p></li>'
    return document(card.title, words, filters, row, card.relevance.value)


def _page(paper: Context, card: Card, abstract: Markup, bibtex: str) -> str:
    scores = {"Relevance": None if paper.entry else card.relevance, "Novelty": card.novelty}
    scores["Difficulty"] = card.difficulty
    facts = {
        "Methods": ", ".join(card.methods),
        "Benchmarks": ", ".join(card.benchmarks),
        "Categories": ", ".join(card.categories),
        "Submitted": card.published or card.year,
        "Journal": card.journal_ref,
        "DOI": card.doi,
    }
    return paper.theme.html(
        "paper.html",
        UP,
        paper=paper,
        card=card,
        title=maths(card.title),
        url=paper_url(card.id),
        authors=Markup(", ".join([f"<a>{escape(name)}</a>" for name in card.authors[:_MOST_AUTHORS]])),
        has_more_authors=len(card.authors) > _MOST_AUTHORS,
        abstract=abstract,
        bibtex=bibtex,
        labels=part("labels", paper.action(card), paper.is_liked, tuple(card.topics), UP),
        scores=[part("score", name, score.value, "; ".join(score.reasons)) for name, score in scores.items() if score],
        facts=Markup("".join([f"<dt>{name}<dd>{escape(str(value))}" for name, value in facts.items() if value])),
        actions=_actions(paper) if paper.theme.repository else {},
    )


def _actions(paper: Context) -> dict[str, str | None]:
    """GitHub's editor with a new file filled in. It cannot fill in a file that exists, so that one is only opened."""
    github, note = paper.theme.github, note_path(paper.id)
    idea = f"---\nhypothesis: What you expect, in one sentence.\npapers: [{json.dumps(paper.id)}]\n---\n"
    edit = github("edit", note) if paper.note else None
    return {
        "Like": None if paper.is_liked else edit or github("new", filename=note, value="---\nvote: like\n---\n"),
        "Add a note": edit or github("new", filename=note, value="---\ntags: []\n---\n\nYour note.\n"),
        "Propose an idea": github("new", filename=f"ideas/from-{slugify(paper.id)}/idea.md", value=idea),
    }


def _marked(card: Card) -> Markup:
    """The abstract with its contribution and claims marked in place."""
    parts, position = [], 0
    for quote in sorted(filter(None, [card.contribution, *card.claims]), key=lambda quote: quote.start):
        if quote.start >= position:
            kind = "contribution" if quote is card.contribution else "claim"
            before, marked = card.abstract[position : quote.start], card.abstract[quote.start : quote.end]
            parts.append(f'{maths(before)}<mark class="{kind}">{maths(marked)}</mark>')
            position = quote.end
    return Markup("".join([*parts, maths(card.abstract[position:])]))
