"""Related work and prior art, from the ledger's own index. No query leaves the machine."""

import datetime as dt
import re
from pathlib import Path

from ledger.pipelines.chain.options import Chain
from ledger.records.audit import Related
from ledger.records.errors import InputError
from ledger.records.ids import paper_id, slugify
from ledger.records.patent import Patent
from ledger.records.text import read_text
from ledger.store.index import Filters, Hit, open_index
from ledger.store.read import read_card

LIMIT = 8
_WEAKEST_SHARE = 0.4  # of the best hit's score


def related_work(chain: Chain) -> list[Related]:
    """The papers nearest to the manuscript's opening and to `--topic`."""
    if not chain.root:
        return []
    document = chain.text
    words = [*[chain.options.topic or ""] * 5, *[document.title] * 3, document.text[:6000]]  # repeated to weigh more
    hits = nearest(chain.root, " ".join(words), LIMIT, chain.paper)
    letters = slugify(document.text, len(document.text)).replace("-", "")
    return [
        Related(
            id=hit.id,
            title=hit.title,
            date=_day(hit),
            cited=hit.id.removeprefix("doi:") in document.text or slugify(hit.title).replace("-", "") in letters,
        )
        for hit in hits
    ]


def nearest(root: Path, words: str, limit: int, without: str | None) -> list[Hit]:
    """The ledger's papers that match the words well."""
    with open_index(root) as index:
        return _strong(index.similar(words, limit, Filters(kinds=("paper",), without=[without] if without else [])))


def prior_art(chain: Chain, patent: Patent) -> list[Related]:
    """For each independent claim the nearest papers from before the priority date, after those of `--prior-art`."""
    listed = _listed(chain.root, chain.options.prior_art, patent.priority_date) if chain.options.prior_art else []
    if not chain.root:
        return listed
    day, found = patent.priority_date, {paper.id: paper for paper in listed}
    independent = [claim for claim in patent.claims if not claim.depends_on and not claim.cancelled]
    with open_index(chain.root) as index:
        for claim in independent[:20]:
            query = f"{chain.options.topic or ''} {patent.title} {patent.title} {claim.text}"
            for hit in _strong(
                index.similar(query, 5, Filters(kinds=("paper",), before=day.isoformat() if day else None))
            ):
                known = found.get(hit.id) or Related(
                    id=hit.id, title=hit.title, date=_day(hit), earlier=True if day else None
                )
                found[hit.id] = known.model_copy(update={"claims": [*known.claims, claim.number]})
    return list(found.values())


def _strong(hits: list[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.score >= _WEAKEST_SHARE * hits[0].score]


def _day(hit: Hit) -> str | None:
    return hit.date if re.fullmatch(r"\d{4}-\d\d-\d\d", hit.date or "") else None


def _listed(root: Path | None, file: Path, day: dt.date | None) -> list[Related]:
    """One paper id a line, each in the ledger."""
    papers = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not (entry := line.partition("#")[0].strip()):
            continue
        try:
            paper = paper_id(entry)
        except InputError as error:
            raise InputError(f"{file}:{number}: {error}") from error
        if not (card := root and read_card(root, paper)):
            raise InputError(f"{file}:{number}: {paper} is not in this ledger. Run `ledger add {paper}` first.")
        earlier = None
        if day and card.published:
            earlier = card.published < day
        elif day and card.year and card.year != day.year:
            earlier = card.year < day.year
        papers.append(Related(id=paper, title=card.title, date=card.published, earlier=earlier))
    return papers
