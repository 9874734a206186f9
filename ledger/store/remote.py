"""Exchanging commits with the shared repository. Nothing here is ever forced."""

import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from ledger.records.errors import LedgerError
from ledger.records.run import IDEA_ACTION, IDEA_STAGE
from ledger.store.commit import writing
from ledger.store.git import GitError, branch, git, git_or_none, head, identity
from ledger.store.history import log
from ledger.store.layout import git_folder

#: The branch on which runs wait for review when the main one is protected.
REVIEW_BRANCH = "ledger-runs"
ATTEMPTS = 5
_KEEP_PUBLISHED = "merge.ledger-first.driver=true"  # in a rebase, the side that `true` leaves in place is the remote's
_TAKE_PUBLISHED = "merge.ledger-first.driver=cp %B %A"


def remote_name(root: Path) -> str | None:
    """The remote that the branch follows, or else `origin`, or None."""
    followed = git_or_none(root, "config", f"branch.{branch(root)}.remote")
    return followed or ("origin" if "origin" in git(root, "remote").split() else None)


def github_repository(root: Path) -> str | None:
    """`OWNER/NAME` if the remote is on GitHub. Credentials in its address are left behind."""
    address = git_or_none(root, "remote", "get-url", name) if (name := remote_name(root)) else None
    match = re.search(r"[@/]github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", address or "")
    return match[1] if match else None


def pull(root: Path, pull_requests: bool = False) -> bool:
    """Put local commits on top of the remote's, and say whether anything arrived. A conflict changes nothing."""
    with writing(root):
        remote, before = _remote(root), head(root)
        if pull_requests:  # merged, because pushed runs must stay ancestors of the next push
            for name in (REVIEW_BRANCH, branch(root)):
                _take(root, remote, name, "-c", _TAKE_PUBLISHED, "merge", "--no-edit")
        else:
            _take(root, remote, branch(root), "-c", _KEEP_PUBLISHED, "rebase", "--rebase-merges")
        return head(root) != before


def push(root: Path, pull_requests: bool = False) -> str:
    """Pull and push, again if someone else was faster. Returns the branch that holds the commits."""
    with writing(root):
        remote, target = _remote(root), REVIEW_BRANCH if pull_requests else branch(root)
        for attempt in range(1, ATTEMPTS + 1):
            pull(root, pull_requests)
            try:
                git(root, "push", "--quiet", remote, f"HEAD:refs/heads/{target}")
                break
            except GitError as error:
                lost_race = any(
                    sign in str(error) for sign in ("[rejected]", "cannot lock ref", "failed to update ref")
                )
                if not lost_race or attempt == ATTEMPTS:
                    advice = "If the branch is protected, set `pull_requests = true` under [github] in ledger.toml."
                    raise LedgerError(f"{error}\nThe commits are safe in this clone. {advice}") from error
                time.sleep(0.2 * attempt)
        if pull_requests and git(root, "diff", "--name-only", f"{remote}/{branch(root)}", "HEAD"):
            _open_pull_request(root)
        return target


def _remote(root: Path) -> str:
    if name := remote_name(root):
        return name
    raise LedgerError("This ledger has no remote. Add one: git remote add origin URL")


def _take(root: Path, remote: str, name: str, *command: str) -> None:
    if not git(root, "ls-remote", "--heads", remote, f"refs/heads/{name}"):
        return
    theirs = f"refs/remotes/{remote}/{name}"
    git(root, "fetch", "--quiet", remote, f"+refs/heads/{name}:{theirs}")
    if git_or_none(root, "merge-base", "--is-ancestor", theirs, "HEAD") is not None:
        return
    if git_or_none(root, "merge", "--quiet", "--ff-only", "--no-autostash", theirs) is not None:
        return  # this way is open even to a person with uncommitted work
    proposed, conflicts = _made_twice(root, theirs)
    if not conflicts:
        try:
            with tempfile.TemporaryDirectory() as scratch:
                attributes = Path(scratch, "attributes")
                attributes.write_text("".join(f"/{path} merge=ledger-first\n" for path in proposed), encoding="utf-8")
                options = ("-c", f"core.attributesFile={attributes}", *command, "--no-autostash")
                git(root, *options, theirs, env=identity(root))
        except GitError:
            conflicts = git(root, "diff", "--name-only", "--diff-filter=U").splitlines()
            for marker, operation in (("rebase-merge", "rebase"), ("MERGE_HEAD", "merge")):
                if (git_folder(root) / marker).exists():
                    git(root, operation, "--abort")
            if not conflicts:
                raise
    if conflicts:
        remedy = f"Nothing was changed. Run `git pull {remote} {name}` and settle it by hand."
        raise LedgerError(f"{', '.join(conflicts)} changed both here and on {remote}. {remedy}")


def _made_twice(root: Path, theirs: str) -> tuple[list[str], list[str]]:
    """Of the files that both sides changed: the ideas that may yield to the published ones, and what may not.

    `.gitattributes` lets every card and experiment yield, but one that a person wrote would then be lost.
    """
    both = set.intersection(
        *(
            set(git(root, "diff", "--name-only", "--no-renames", span, "--").splitlines())
            for span in (f"HEAD...{theirs}", f"HEAD..{theirs}")
        )
    )
    stages: dict[str, set[str | None]] = {}
    for commit in log(root, after=theirs, with_paths=True):
        for path in both.intersection(commit.paths):
            stages.setdefault(path, set()).add(commit.stage)
    return (
        [path for path, by in stages.items() if path.startswith("ideas/") and by <= {IDEA_STAGE, IDEA_ACTION}],
        [path for path, by in stages.items() if None in by and re.fullmatch(r"experiments/.+/.+|papers/.+json", path)],
    )


def _open_pull_request(root: Path) -> None:
    if not (gh := shutil.which("gh")):
        raise LedgerError(f"The runs are on the branch {REVIEW_BRANCH}. Open a pull request from it, or install gh.")
    text = ["--title", "Add the latest runs", "--body", "Later runs join this pull request until it is merged."]
    command = [gh, "pr", "create", "--base", branch(root), "--head", REVIEW_BRANCH, *text]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", check=False, timeout=120)
    if done.returncode and "already exists" not in done.stderr:
        raise LedgerError(f"The runs are on the branch {REVIEW_BRANCH}, but gh said: {done.stderr.strip()}")
