"""Likes and dislikes, which sit in the front matter of a paper's note."""

import re
from collections.abc import Iterable
from pathlib import Path

from ledger.pipelines.action import Actor, act
from ledger.pipelines.stage import Outcome
from ledger.records.card import Note, Vote
from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.records.markdown import count
from ledger.records.parse import parse_markdown
from ledger.records.serial import to_markdown
from ledger.records.text import read_text
from ledger.store.commit import writing
from ledger.store.layout import note_path
from ledger.store.read import has_paper, read_markdown


def plan_votes(root: Path, ids: Iterable[str], vote: Vote | None) -> Outcome:
    """The notes that must change to hold this vote (None takes a vote back). All else in a note is kept."""
    papers = list(dict.fromkeys(ids))
    records = {}
    for path in map(note_path, papers):
        if (root / path).exists():
            if text := _with_vote(root, path, vote):
                records[path] = text
        elif vote:
            records[path] = to_markdown({"vote": vote})
    verb = vote.capitalize() if vote else "Take back the vote on"
    return Outcome(f"{verb} {papers[0] if len(papers) == 1 else count(len(papers), 'paper')}", records=records)


def cast_votes(root: Path, actor: Actor, spellings: Iterable[str], vote: Vote | None) -> list[str]:
    """Commit a vote on papers of the ledger, and return their ids. Raises InputError if one is unknown."""
    papers = list(dict.fromkeys(map(paper_id, spellings)))
    with writing(root):
        if unknown := " ".join(paper for paper in papers if not has_paper(root, paper)):
            remedy = f"ledger add {'--like ' if vote == 'like' else ''}{unknown}"
            raise InputError(f"Not in this ledger: {unknown}. No vote was stored. Run `{remedy}` first.")
        act(root, actor, vote or "unvote", plan_votes(root, papers, vote))
    return papers


def _with_vote(root: Path, path: str, vote: Vote | None) -> str | None:
    """The note with its vote changed; None if it has that vote. One line is edited, so that comments survive."""
    note, prose = read_markdown(root, path, Note)
    if note.vote == vote:
        return None
    wanted, text, line = note.model_copy(update={"vote": vote}), read_text(root / path), f"vote: {vote or 'null'}"
    for edited in (
        re.sub(r"(?m)^vote[ \t]*:[ \t]*[\w\"']*", line, text, count=1),
        re.sub(r"\A\s*---[ \t]*\n", f"---\n{line}\n", text),
        f"---\n{line}\n---\n\n{text}",
    ):
        try:
            if parse_markdown(edited, Note, path) == (wanted, prose):
                return edited
        except InputError:
            continue
    return to_markdown(wanted.model_dump(exclude_defaults=True), prose)
