"""The Concepts page. It shows a bounded part of the map, and nothing from full text."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from ledger.literature.concepts.index import open_map_of
from ledger.literature.concepts.queries import atlas
from ledger.publish.site.output import Page, key_of
from ledger.publish.site.text import maths
from ledger.publish.site.theme import paper_page
from ledger.publish.site.view import View
from ledger.records.concepts import SYMMETRIC, WORDING, Evidence
from ledger.records.serial import to_json

PAPERS = 1500  # the newest: about five months on the default budget
CONCEPTS, EDGES = 300, 12  # on the page, and around each concept


def concept_pages(view: View) -> Iterator[Page]:
    """The page, and the data that its script draws."""
    papers = list(view.papers)[-PAPERS:]
    with open_map_of(view.root, papers) as concepts:
        key = key_of(view.stamp, concepts.stamp)
    yield view.section("concepts", "Concepts", papers=len(papers))
    yield Page("assets/concepts.json", partial(_data, view.root, papers), key)


def _data(root: Path, papers: list[str]) -> str:
    """Concepts, and the sentences that their edges cite by number. Only a sentence's `html` is markup."""
    with open_map_of(root, papers) as concepts:
        found = atlas(concepts, CONCEPTS, EDGES)
    numbers: dict[Evidence, int] = {}
    nodes: list[dict[str, Any]] = [
        each.concept.model_dump()
        | {
            "edges": [
                edge.model_dump(exclude={"evidence"})
                | {"quotes": [numbers.setdefault(quote, len(numbers)) for quote in edge.evidence]}
                for edge in each.edges
            ]
        }
        for each in found
    ]
    quotes = [
        {"html": maths(quote.text), "paper": quote.paper_id, "page": paper_page(quote.paper_id), "by": quote.written_by}
        for quote in numbers
    ]
    return to_json({"concepts": nodes, "quotes": quotes, "wording": WORDING, "symmetric": SYMMETRIC}, indent=None)
