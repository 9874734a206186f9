"""Reading the audit trail."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.records.errors import InputError
from ledger.store.git import git, git_or_none, head, tracked, uncommitted
from ledger.store.layout import CACHE, PRIVATE

TRAILERS = ("Ledger-Run", "Ledger-Stage", "Ledger-Agent")
_FORMAT = "%x1e" + "%x1f".join(
    ["%H", "%aI", "%an", "%s", *(f"%(trailers:key={key},valueonly,separator=%x20)" for key in TRAILERS), ""]
)


@dataclass(frozen=True)
class Commit:
    """A commit. One that a person made with Git has no run, stage or agent."""

    commit: str
    time: dt.datetime
    author: str
    subject: str
    run: str | None
    stage: str | None
    agent: str | None
    paths: list[str]


def log(
    root: Path,
    *,
    paths: Sequence[str] = (),
    run: str | None = None,
    agent: str | None = None,
    after: str | None = None,
    limit: int | None = None,
    with_paths: bool = False,
) -> list[Commit]:
    """Commits, newest first, that touch any of `paths` and have the given trailers. `run` may be a prefix.

    `after` leaves out a commit and its ancestors.
    """
    if not head(root):
        return []
    options = ["--no-show-signature", "--no-follow", "--fixed-strings", "--all-match", f"--format={_FORMAT}"]
    options += [f"--grep={key}: {value}" for key, value in zip(TRAILERS, (run, None, agent), strict=True) if value]
    if limit is not None:
        options.append(f"--max-count={limit}")
    if with_paths:
        options += ["--name-only", "--no-renames"]
    if after:
        options.append(f"{after}..HEAD")
    commits = []
    for entry in git(root, "log", *options, "--", *paths).split("\x1e")[1:]:
        if len(fields := entry.split("\x1f")) == 8:
            sha, time, author, subject, run_id, stage, by, names = fields
            when, touched = dt.datetime.fromisoformat(time), list(filter(None, names.split("\n")))
            commits.append(Commit(sha, when, author, subject, run_id or None, stage or None, by or None, touched))
    return commits


def is_shallow(root: Path) -> bool:
    """Whether older history is missing from this clone."""
    return git(root, "rev-parse", "--is-shallow-repository") == "true"


def changed_since(root: Path, revision: str) -> set[str]:
    """The paths that differ from the point where this branch left `revision`, uncommitted work included."""
    if not (base := git_or_none(root, "merge-base", "--end-of-options", revision, "HEAD")):
        raise InputError(f"{revision!r} is not a commit that shares history with this one. Fetch it first.")
    differing = git(root, "diff", "--name-only", "--no-renames", "-z", base).split("\0")
    return {*filter(None, differing), *uncommitted(root)}


def tracked_private_files(root: Path) -> list[str]:
    """Files in the ignored folders that were added by force. None in a copy without Git."""
    return tracked(root, PRIVATE, CACHE) if (root / ".git").exists() else []
