"""What the site makes of a paper: its page, its entry in the search index and its place in the topics' feeds."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from markupsafe import Markup

from ledger.literature.bibtex import to_bibtex
from ledger.publish.site.feeds import FEED_LENGTH, Item, feed
from ledger.publish.site.finder import Document, Finder
from ledger.publish.site.output import Page, key_of
from ledger.publish.site.prose import has_links
from ledger.publish.site.text import maths
from ledger.publish.site.view import View, macro, paper_page
from ledger.records.card import Card, Note
from ledger.records.ids import slugify
from ledger.records.listing import Entry
from ledger.store.layout import card_path, note_path
from ledger.store.read import read_record
from ledger.store.runs import read_listing

_NO_NOTE = (Note(), "")


class Papers:
    """Opens only the cards whose page or entry is out of date, and each of them once."""

    def __init__(self, view: View, finder: Finder) -> None:
        self._view, self._finder, self._cited_by = view, finder, _cited_by(view)
        self._card = lru_cache(1)(lambda id: read_record(view.root, card_path(id), Card))
        self._kept = lru_cache(1)(self._kept_by)  # papers come run by run
        self._keys: list[tuple[str, str]] = []

    def pages(self) -> Iterator[Page]:
        """These must be the finder's first entries."""
        view = self._view
        for id, version in view.papers.items():
            note, run = view.notes.get(id), view.arrived.get(id)
            listing = run and view.listings.get(run.id)
            key = key_of(view.stamp, id, version, note, listing, view.history.get(id), self._cited_by.get(id))
            self._keys.append((id, key))
            self._finder.add(key, partial(self._document, id))
            yield Page(paper_page(id), partial(self._page, id), None if note and has_links(note[1]) else key)

    def feeds(self) -> Iterator[Page]:
        """Each topic's newest papers, once the finder has finished."""
        for topic, slug in self._view.topics.items():
            newest = dict(self._keys[number] for number in self._finder.numbers(f"topic:{topic}")[::-1][:FEED_LENGTH])
            yield feed(self._view, f"topic-{slug}", topic, map(self._item, newest), newest)

    def _item(self, id: str) -> Item:
        card, run = self._card(id), self._view.arrived.get(id)
        summary = card.abstract if card.abstract_by == "authors" else f"The ledger's summary: {card.abstract}"
        return Item(paper_page(id), card.title, run.date if run else card.published, summary, card.authors)

    def _document(self, id: str) -> Document:
        card, run = self._card(id), self._view.arrived.get(id)
        note, text = self._view.notes.get(id, _NO_NOTE)
        day, liked = run and run.date, note.vote == "like"
        filters = ["kind:paper", f"day:{day}", f"action:{card.recommended_action}"]
        filters += [f"topic:{topic}" for topic in card.topics] + [f"author:{name}" for name in card.authors]
        filters += [f"tag:{tag}" for tag in note.tags] + ["has:like"] * liked + ["has:code"] * bool(card.code_links)
        words = " ".join([id, card.doi or "", card.abstract, text, *card.authors, *note.tags])
        return Document(card.title, words, filters, str(macro("paper_row")(card, day, liked)), card.relevance.value)

    def _kept_by(self, run_id: str) -> dict[str, Entry]:
        listing = read_listing(self._view.root, self._view.run_ids[run_id])
        return {entry.id: entry for entry in listing.entries if entry.fate == "kept"} if listing else {}

    def _page(self, id: str) -> str:
        view, card = self._view, self._card(id)
        note, text = view.notes.get(id, _NO_NOTE)
        return view.html(
            "paper.html",
            "../../",
            card=card,
            abstract=_marked(card),
            bibtex=to_bibtex([card]),
            liked=note.vote == "like",
            tags=note.tags,
            note=text and view.markdown("../../", text, note_path(id).rpartition("/")[0]),
            entry=self._kept(view.arrived[id].id).get(id) if id in view.arrived else None,
            cited_by=self._cited_by.get(id),
            events=tuple(view.history.get(id, ())),
            actions=_actions(view, id) if view.repository else {},
        )


def _cited_by(view: View) -> dict[str, list[tuple[str, str, str]]]:
    """For each paper: the page, title and state of what bears on it."""
    links = defaultdict(list)
    for idea in view.ideas:
        for paper in idea.papers:
            links[paper.id].append((f"ideas/{idea.slug}.html", idea.title, "idea"))
    for each in view.experiments:
        for id in each.spec.papers:
            links[id].append((f"experiments/{each.id}.html", each.spec.hypothesis, each.verdict_name or each.status))
    for audit in view.audits:
        links[audit.paper or ""].append((f"audits/{audit.run_id}.html", f"Audit of {audit.date}", "audit"))
    return links


def _actions(view: View, paper: str) -> dict[str, str | None]:
    """GitHub's editor with a new file filled in. It cannot fill in a file that exists, so that one is only opened."""
    note = note_path(paper)
    idea = f"---\nhypothesis: What you expect, in one sentence.\npapers: [{json.dumps(paper)}]\n---\n"
    edit = view.github("edit", note) if paper in view.notes else None
    return {
        "Like": edit or view.github("new", filename=note, value="---\nvote: like\n---\n"),
        "Add a note": edit or view.github("new", filename=note, value="---\ntags: []\n---\n\nYour note.\n"),
        "Propose an idea": view.github("new", filename=f"ideas/from-{slugify(paper)}/idea.md", value=idea),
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
