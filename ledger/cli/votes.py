"""`ledger like`, `dislike` and `rank`."""

import logging
from pathlib import Path

import click

from ledger.cli.shared import current_ledger, emit, json_option
from ledger.records.card import Vote
from ledger.records.markdown import count

log = logging.getLogger(__name__)

_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)
_undo = click.option("--undo", is_flag=True, help="Leave the papers with no vote.")


def _vote(ids: tuple[str, ...], vote: Vote | None) -> None:
    from ledger.pipelines.action import PERSON  # brings Git, which `rank` does without
    from ledger.pipelines.votes import cast_votes

    papers = cast_votes(current_ledger(), PERSON, ids, vote)
    done = f"{vote.capitalize()}d" if vote else "Took back the vote on"
    emit({"vote": vote, "papers": papers}, f"{done} {count(len(papers), 'paper')}.")


@click.command()
@_ids
@_undo
@json_option
def like(ids: tuple[str, ...], undo: bool) -> None:
    """Mark papers as liked, so that papers like them rank higher."""
    _vote(ids, None if undo else "like")


@click.command()
@_ids
@_undo
@json_option
def dislike(ids: tuple[str, ...], undo: bool) -> None:
    """Mark papers as disliked, so that papers like them rank lower."""
    _vote(ids, None if undo else "dislike")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("-k", type=click.IntRange(min=1), help="Show only the best K.")
@json_option
def rank(file: Path, k: int | None) -> None:
    """Rank the papers in a saved feed, a JSON Lines file or a bibliography, storing nothing."""
    from ledger.literature import rank as ranking
    from ledger.literature.sources.harvest import harvest_file  # brings the HTTP client, which a vote does without

    root, listing = current_ledger(), harvest_file(file)
    for problem in listing.missing:
        log.warning("Not ranked: %s", problem)
    ranked = ranking.rank(root, [entry.paper for entry in listing.announced])[:k]
    lines = (f"{entry.score:6.2f}  {entry.id}  {entry.title}\n        {'; '.join(entry.reasons)}" for entry in ranked)
    emit(ranked, "\n".join(lines) or "No papers.")
