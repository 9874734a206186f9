"""All papers: which pages and search entries are out of date, and the feed of each topic."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from markupsafe import Markup

from ledger.publish.site.feeds import FEED_LENGTH, Item, feed
from ledger.publish.site.finder import Finder
from ledger.publish.site.output import Page, key_of
from ledger.publish.site.paper import UP, Context, render
from ledger.publish.site.theme import paper_page, part
from ledger.publish.site.view import View
from ledger.records.card import Card
from ledger.records.listing import Entry
from ledger.store.index.workers import read_all
from ledger.store.layout import card_path, note_path
from ledger.store.read import read_record
from ledger.store.runs import read_listing

_BATCH = 250  # papers
_WORTH_A_PROCESS = 8  # batches


class Catalogue:
    """Opens only the cards whose page or entry is out of date."""

    def __init__(self, view: View, finder: Finder) -> None:
        self._view, self._finder, self._cited_by = view, finder, _cited_by(view)
        self._kept = lru_cache(1)(self._kept_by)  # papers come run by run
        self._keys = [(id, self._key(id, version)) for id, version in view.papers.items()]

    def pages(self) -> Iterator[Page]:
        """The papers must be the finder's first entries."""
        changed = self._finder.add(key for _, key in self._keys)
        batches = [changed[first : first + _BATCH] for first in range(0, len(changed), _BATCH)]
        contexts = [[self._context(self._keys[number][0]) for number in batch] for batch in batches]
        rendered = read_all(render, contexts, _WORTH_A_PROCESS, per_task=1)
        rest = dict(self._keys)
        for batch, papers, (pages, documents) in zip(batches, contexts, rendered, strict=True):
            for number, document in zip(batch, documents, strict=True):
                self._finder.put(number, document)
            for paper, html in zip(papers, pages, strict=True):
                yield Page(paper_page(paper.id), html.encode, rest.pop(paper.id))
        yield from (Page(paper_page(id), partial(self._page, id), key) for id, key in rest.items())

    def feeds(self) -> Iterator[Page]:
        """Each topic's newest papers, once the finder has finished."""
        for topic, slug in self._view.topics.items():
            newest = dict(self._keys[number] for number in self._finder.numbers(f"topic:{topic}")[::-1][:FEED_LENGTH])
            yield feed(self._view, f"topic-{slug}", topic, map(self._item, newest), newest)

    def _key(self, id: str, version: int) -> str:
        view = self._view
        note, run = view.notes.get(id), view.arrived.get(id)
        html = self._note_html(id) if note and note[1] else None  # where its links lead depends on what else is here
        listing = run and view.listings.get(run.id)
        return key_of(view.stamp, id, version, note, html, listing, view.history.get(id), self._cited_by.get(id))

    def _context(self, id: str) -> Context:
        view = self._view
        (note, text), run = view.notes.get(id, (None, "")), view.arrived.get(id)
        return Context(
            root=view.root,
            theme=view.theme,
            id=id,
            day=str(run.date) if run else None,
            note=note,
            note_text=text,
            note_html=self._note_html(id) if text else None,
            entry=self._kept(run.id).get(id) if run else None,
            cited_by=self._cited_by.get(id, []),
            history=part("history", view.theme, tuple(view.history.get(id, ())), UP),
        )

    def _note_html(self, id: str) -> Markup:
        return self._view.markdown(UP, self._view.notes[id][1], note_path(id).rpartition("/")[0])

    def _kept_by(self, run_id: str) -> dict[str, Entry]:
        listing = read_listing(self._view.root, self._view.run_ids[run_id])
        return {entry.id: entry for entry in listing.entries if entry.fate == "kept"} if listing else {}

    def _page(self, id: str) -> str:
        (page,), _ = render([self._context(id)])
        return page

    def _item(self, id: str) -> Item:
        card, run = read_record(self._view.root, card_path(id), Card), self._view.arrived.get(id)
        summary = card.abstract if card.abstract_by == "authors" else f"The ledger's summary: {card.abstract}"
        return Item(paper_page(id), card.title, run.date if run else card.published, summary, card.authors)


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
