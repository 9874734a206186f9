"""Ranking papers for a group: by its settings, and by what it has liked and disliked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from ledger.literature.topics import Fit, fit
from ledger.records.card import Card, Note
from ledger.records.listing import Ranked
from ledger.records.paper import Paper, month_of
from ledger.records.settings import Settings
from ledger.store.layout import card_path, paper_of
from ledger.store.read import find, is_aside, read_optional, read_record, read_settings, readable

#: The newest votes, and the newest cards without one, that a ranking reads. So its cost does not grow with the ledger.
MAX_VOTES = 3000
MAX_BACKGROUND = 2000
_REPEAT_COST = 0.06  # for each better paper on the same topic, so that one topic does not fill a day
_MAX_REPEATS = 6
_VOTES = {"like": 1, "dislike": -1}


def rank(root: Path, papers: list[Paper]) -> list[Ranked]:
    """Every paper with its score and reasons, best first. Stores nothing."""
    paths = (path for path in _newest_first(root, "*.md") if not is_aside(path))
    notes = readable(paths, lambda path: (paper_of(path), read_record(root, path, Note)))
    votes = {paper: _VOTES[note.vote] for paper, note in notes if note.vote}
    known = []
    if votes:
        voted = dict.fromkeys(map(card_path, votes))
        unvoted = (path for path in _newest_first(root, "*.json") if path not in voted)
        wanted = [*islice(voted, MAX_VOTES), *islice(unvoted, MAX_BACKGROUND)]
        known = [card for card in readable(wanted, lambda path: read_optional(root, path, Card)) if card]
    return rank_papers(papers, read_settings(root), votes, known)


def rank_papers(
    papers: Sequence[Paper], settings: Settings, votes: Mapping[str, int], known: Sequence[Paper]
) -> list[Ranked]:
    """As `rank`, given the votes (1 or -1, by id) and the ledger's papers, with a vote or without."""
    papers = sorted(papers, key=lambda paper: paper.id)
    listed = {paper.id for paper in papers}
    pool = [*papers, *(paper for paper in known if paper.id not in listed)]
    marks = [votes.get(paper.id, 0) for paper in pool]
    fits = [fit(paper, settings) for paper in (pool if any(marks) else papers)]
    if papers and any(marks):
        from ledger.literature.taste import learn  # needs scipy

        opinions = learn(pool, marks, [match.score for match in fits], len(papers))
        judged = [(opinion.score, opinion.reasons, opinion.is_close) for opinion in opinions]
    else:
        judged = [(score, [], False) for score in _varied(fits)]

    last = min((score for score, _, _ in judged), default=0) - 1
    ranked = []
    for paper, match, mark, (score, reasons, is_close) in zip(papers, fits, marks, judged, strict=False):
        if mark:
            reasons = [f"you {'liked' if mark > 0 else 'disliked'} this paper", *reasons]
        is_out = mark < 0 or match.excluded
        entry = Ranked(
            id=paper.id,
            title=paper.title,
            score=round(last if is_out else score, 4),
            reasons=match.reasons if match.excluded else [*reasons, *match.reasons],
            topics=match.topics,
            relevant=not is_out and (match.relevant or mark > 0 or (is_close and match.at_home)),
        )
        ranked.append(entry)
    return sorted(ranked, key=lambda entry: -entry.score)


def _varied(fits: list[Fit]) -> list[float]:
    scores = [match.score for match in fits]
    seen: Counter[str] = Counter()
    for place in sorted(range(len(fits)), key=lambda place: -scores[place]):
        for topic in fits[place].topics[:1]:
            scores[place] -= _REPEAT_COST * min(seen[topic], _MAX_REPEATS) * min(scores[place], 1)
            seen[topic] += 1
    return scores


def _newest_first(root: Path, pattern: str) -> Iterator[str]:
    """Paths in `papers/`, by month of submission. Papers known only by DOI come last."""

    def month(folder: str) -> str:
        return "" if "." in folder else month_of(folder)

    for folder in sorted(find(root, "papers/*"), key=month, reverse=True):
        yield from reversed(find(root, f"{folder}/{pattern}"))
