"""Choosing cards by id, idea, query and filters, for commands that work on many at once."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ledger.ideas.read import idea_path
from ledger.literature.search import search
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.idea import Idea
from ledger.records.ids import paper_id
from ledger.store.index import Filters, open_index
from ledger.store.index.queries import ANYTHING
from ledger.store.read import read_card, read_record


def select_cards(
    root: Path,
    ids: Sequence[str] = (),
    *,
    ideas: Sequence[str] = (),
    query: str | None = None,
    limit: int | None = None,
    filters: Filters = ANYTHING,
) -> list[Card]:
    """The named papers and those that the ideas cite, or else all; of these, the ones that match and pass.

    Raises InputError for a named paper that has no card.
    """
    named = [paper_id(spelling) for spelling in ids]
    for slug in ideas:
        named += read_record(root, idea_path(slug), Idea).papers
    cards = {paper: read_card(root, paper) for paper in named}
    if unknown := " ".join(paper for paper, card in cards.items() if card is None):
        raise InputError(f"No card for {unknown}. Run `ledger add {unknown}` first.")
    chosen = list(cards)
    if query or not named or filters != ANYTHING:
        filters = filters._replace(kinds=("paper",))
        with open_index(root) as index:
            found = [entry.id for entry in index.entries(filters)]
        if query and found:
            found = [hit.id for hit in search(root, query, len(found) if named else limit or len(found), filters)]
        chosen = [paper for paper in found if paper in cards or not named]
    return list(islice(filter(None, (cards.get(paper) or read_card(root, paper) for paper in chosen)), limit))
