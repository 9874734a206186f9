"""Adding papers. Every entry is added, updated or reported with its reason."""

import json
import logging
import math
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ledger.literature.cards import make_card
from ledger.literature.sources.entries import Announced, Entry, Skipped, Wanted, facts, merge, once
from ledger.literature.sources.files import read_file, read_id
from ledger.literature.sources.harvest import does_not_exist, fetch_papers
from ledger.pipelines.action import Actor, act, left
from ledger.pipelines.stage import Outcome
from ledger.pipelines.votes import plan_votes
from ledger.records.card import Card
from ledger.records.ids import slugify
from ledger.records.markdown import count
from ledger.records.paper import Paper
from ledger.records.serial import Content, to_markdown
from ledger.records.settings import Settings
from ledger.store.commit import writing
from ledger.store.layout import card_path, note_path, paper_of
from ledger.store.read import find, has_paper, read_card, read_settings

log = logging.getLogger(__name__)

PAPERS_PER_COMMIT = 10_000  # bounds the memory of a large import
KNOWN = "already in the ledger"
_CARD_DOI = re.compile(rb'\n  "doi": (".*")')
_FILE_NAME = re.compile(r"(?i)[^:]*\.(?:bib|bibtex|biblatex|jsonl|ndjson|json|xml|rss|atom|txt)")


@dataclass
class Added:
    """What became of each entry. A paper in `pending` has a note that asks for its card, and is in `skipped` too."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)  # unchanged, and in `skipped` too
    files: list[str] = field(default_factory=list)  # the sources that were read as files


def plan_cards(root: Path, papers: Iterable[Paper]) -> Outcome:
    """A card for each new paper, and a new one for each paper of which more is now known."""
    settings = read_settings(root)
    records, added, updated = {}, [], []
    for paper in (entry.paper for entry in once(map(Announced, papers))):
        if (old := read_card(root, paper.id)) is None:
            records[card_path(paper.id)] = make_card(paper, settings)
            added.append(paper.id)
        elif (merged := merge(old, paper)) != facts(old):
            records[card_path(paper.id)] = _renew(old, merged, settings)
            updated.append(paper.id)
    parts = [f"{verb} {_name(ids)}" for verb, ids in (("add", added), ("update", updated)) if ids]
    summary = " and ".join(parts) or "no card changed"
    return Outcome(summary[0].upper() + summary[1:], records=records, made={"papers": added, "updated_papers": updated})


def _name(ids: Sequence[str]) -> str:
    return ids[0] if len(ids) == 1 else count(len(ids), "paper")


def _renew(old: Card, paper: Paper, settings: Settings) -> Card:
    """A model's reading was paid for, so it stays for as long as the text that it read."""
    card = make_card(paper, settings)
    if old.generated_by == "rules" or (old.abstract, old.withdrawn) != (paper.abstract, paper.withdrawn):
        return card
    return old.model_copy(update={**dict(paper), "code_links": card.code_links})


def add(root: Path, actor: Actor, sources: Sequence[str], *, offline: bool = False, like: bool = False) -> Added:
    """Add ids, URLs, DOIs and, for a person, files. Raises InputError, with nothing changed, for an unusable file.

    An id that cannot be looked up now gets a note, and the next daily run with a network makes its card.
    """
    result = Added(files=[source for source in sources if actor.is_person and _is_file(source)])
    read = (read_file(Path(source)) if source in result.files else [read_id(source)] for source in sources)
    entries = _under_known_ids(root, list(chain.from_iterable(read)))
    papers: dict[str, Paper | None] = {}
    for entry in entries:
        if isinstance(entry, Skipped):
            result.skipped.append(entry)
            continue
        key, paper = (entry.id, None) if isinstance(entry, Wanted) else (entry.paper.id, entry.paper)
        if key in papers:
            result.skipped.append(Skipped(key, _repeat(papers[key], paper)))
        papers[key] = _both(papers.get(key), paper)
    reasons = {} if offline else _look_up(root, papers)
    ids = list(papers)
    with writing(root):
        for start in range(0, len(ids), PAPERS_PER_COMMIT):
            batch = {key: papers[key] for key in ids[start : start + PAPERS_PER_COMMIT]}
            _store(root, actor, batch, reasons, like, result)
            if len(ids) > PAPERS_PER_COMMIT:
                log.info("Stored %s of %s", f"{start + len(batch):,}", count(len(ids), "paper"))
    return result


def _repeat(first: Paper | None, second: Paper | None) -> str:
    """Two titles under one id may be two papers and a slip of the hand, so both are shown."""
    if first and second and slugify(first.title) != slugify(second.title):
        return f"duplicate id, given for both {first.title!r} and {second.title!r}; merged into one card"
    return "duplicate entry; merged into one card"


def _both(old: Paper | None, new: Paper | None) -> Paper | None:
    return merge(old, new) if old and new else old or new


def _is_file(source: str) -> bool:
    """Whether a source is meant as a file, even if there is none of that name."""
    if isinstance(read_id(source), Wanted):
        return False
    return bool(_FILE_NAME.fullmatch(source)) or os.path.exists(source)  # noqa: PTH110 (false for any odd name)


def _under_known_ids(root: Path, entries: list[Entry]) -> list[Entry]:
    """The entries, with a DOI replaced by the arXiv id that a card or another entry gives for it."""
    papers = [entry.paper for entry in entries if isinstance(entry, Announced)]
    ids = [paper.id for paper in papers] + [entry.id for entry in entries if isinstance(entry, Wanted)]
    if not any(key.startswith("doi:") for key in ids):
        return entries
    names = {f"doi:{paper.doi.lower()}": paper.id for paper in papers if paper.doi and not paper.id.startswith("doi:")}
    for path in find(root, "papers/[0-9][0-9][0-9][0-9]/*.json"):
        with suppress(OSError, ValueError):  # a damaged or misnamed card is for `ledger check` to report
            if match := _CARD_DOI.search((root / path).read_bytes()):  # far quicker than parsing each card
                names[f"doi:{json.loads(match[1]).lower()}"] = paper_of(path)

    def renamed(entry: Entry) -> Entry:
        if isinstance(entry, Wanted):
            return Wanted(names.get(entry.id, entry.id))
        if isinstance(entry, Announced) and entry.paper.id in names:
            return replace(entry, paper=entry.paper.model_copy(update={"id": names[entry.paper.id]}))
        return entry

    return list(map(renamed, entries))


def _look_up(root: Path, papers: dict[str, Paper | None]) -> dict[str, str]:
    """Fill in bare ids, and arXiv papers that have no abstract yet. Returns the reason for each that failed."""

    def lacks_abstract(paper: Paper) -> bool:
        return not (paper.abstract or paper.id.startswith("doi:") or (read_card(root, paper.id) or paper).abstract)

    if not (wanted := [key for key, paper in papers.items() if paper is None or lacks_abstract(paper)]):
        return {}
    log.info("Looking up %s", _name(wanted))
    fetched, reasons = fetch_papers(read_settings(root).sources, wanted)
    for paper in fetched:
        papers[paper.id] = _both(papers[paper.id], paper)
    if bare := [key for key in reasons if papers[key]]:
        log.warning("No abstract for %s (%s). Add the file again to retry.", _name(bare), reasons[bare[0]])
    return reasons


def _store(
    root: Path, actor: Actor, papers: dict[str, Paper | None], reasons: dict[str, str], like: bool, result: Added
) -> None:
    """Commit one batch, and enter its papers in `result`."""
    room = math.inf if (cap := left(root, actor, "papers")) is None else cap
    accepted = []
    for key, paper in papers.items():
        is_new = cap is not None and not has_paper(root, key)
        if paper is None and does_not_exist(reasons.get(key, "")) and not has_paper(root, key):
            result.skipped.append(Skipped(key, reasons[key]))
        elif is_new and room < 1:
            result.skipped.append(Skipped(key, "today's budget for papers is spent"))
        elif is_new and paper is None:  # a note would get its card outside the budget
            result.skipped.append(Skipped(key, reasons.get(key, "offline")))
        else:
            room -= is_new
            accepted.append(key)
    outcome = plan_cards(root, (paper for key in accepted if (paper := papers[key])))
    notes: dict[str, Content | None] = {}
    pending = []
    for key in accepted:
        if card_path(key) in outcome.records:
            continue
        if (root / card_path(key)).exists():
            result.known.append(key)
            result.skipped.append(Skipped(key, KNOWN + (f"; not refreshed: {reasons[key]}" if key in reasons else "")))
            continue
        pending.append(key)
        why = reasons.get(key, "offline")
        result.skipped.append(Skipped(key, f"{why}; {note_path(key)} asks for its card, which `ledger daily` fetches"))
        if not (root / note_path(key)).exists():
            notes[note_path(key)] = to_markdown({"tags": []})
    votes = plan_votes(root, accepted if like else (), "like")
    summary = outcome.summary if outcome.records else f"Ask for {_name(pending)}" if notes else votes.summary
    act(root, actor, "add", replace(outcome, summary=summary, records={**outcome.records, **notes, **votes.records}))
    result.added += outcome.made["papers"]
    result.updated += outcome.made["updated_papers"]
    result.pending += pending
