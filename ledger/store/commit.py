"""One stage, one commit, all or nothing.

The commit is made from an index of its own, so that it holds none of a person's work while hooks and signing apply
as usual. A journal names the files first; whoever next takes the lock undoes what an interrupted commit left.
"""

import json
import logging
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ledger.records.errors import LedgerError
from ledger.records.markdown import one_line
from ledger.records.serial import digest
from ledger.store.files import Files, current, encode, put
from ledger.store.git import GitError, branch, git, head, identity, uncommitted
from ledger.store.history import TRAILERS
from ledger.store.layout import CACHE, git_folder, ignored_folder, journal_path

log = logging.getLogger(__name__)

LOCK_WAIT_SECONDS = 900
_OURS = "ledger.transaction=true"  # on the command line of our Git processes, so that survivors of a kill are found
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_branches: dict[str, str] = {}  # by lock, the branch on which its holder began


def _lock(root: Path) -> FileLock:
    if not git_folder(root).is_dir():
        raise LedgerError(f"{root} is not the top of a Git repository. Run `git init` there, or clone the ledger.")
    return FileLock(git_folder(root).resolve() / "ledger-writer", is_singleton=True)


@contextmanager
def writing(root: Path) -> Iterator[None]:
    """Be the ledger's only writer. Re-entrant within a thread. Raises LedgerError if Git cannot take a commit now."""
    lock = _lock(root)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        log.info("Waiting for another ledger command to finish")
        try:
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout as error:
            raise LedgerError("Another ledger command is still writing here. Try again when it ends.") from error
    try:
        if lock.lock_counter == 1:
            _undo(root)
            _branches.pop(lock.lock_file, None)
        # Asked before every commit: people go on using Git during a run, and ours would conclude their merge.
        if (now := _require_branch(root)) != (began := _branches.setdefault(lock.lock_file, now)):
            raise LedgerError(f"The branch changed from {began} to {now} meanwhile. Switch back and run it again.")
        yield
    finally:
        lock.release()


def recover(root: Path) -> None:
    """Undo an interrupted commit, unless its writer is still at work."""
    with suppress(Timeout), _lock(root).acquire(timeout=0):
        _undo(root)


def commit(root: Path, files: Files, message: str, *, run: str, stage: str, agent: str) -> bool:
    """Write the files and commit exactly those. False if they are committed already.

    Raises LedgerError, with nothing changed, if a record is invalid, a file holds a person's uncommitted work, or
    Git refuses. A file that already has the given content is committed as it is.
    """
    encoded = encode(root, files)
    if not encoded:
        return False
    with writing(root):
        changed = {path: data for path, data in encoded.items() if current(root / path) != data}
        places = {"/".join(path.split("/")[:2]) for path in encoded}
        dirty = uncommitted(root, *(places if len(places) < 100 else ())) & encoded.keys()
        if in_the_way := sorted(dirty & changed.keys()):
            raise LedgerError(f"{in_the_way[0]} has changes that are not committed. Commit or discard them first.")
        if not (paths := sorted(dirty | changed.keys())):
            return False
        journal = {"paths": paths, "written": {path: _mark(data) for path, data in changed.items()}}
        put(git_folder(root), {journal_path(root).name: json.dumps(journal).encode()})
        trailers = zip(TRAILERS, (run, stage, agent), strict=True)
        footer = "\n".join(f"{key}: {one_line(value)}" for key, value in trailers)
        try:
            put(root, changed, ignored_folder(root, CACHE))
            made = _commit_paths(root, paths, f"{one_line(message)[:200]}\n\n{footer}")
            _with_index(root, "update-index", "--add", "--remove", "-z", "--stdin", paths=paths)
        except BaseException as error:
            _undo(root, hooks_ran=isinstance(error, GitError))
            raise
        journal_path(root).unlink()
    return made


def _mark(data: bytes | None) -> str | None:
    return None if data is None else digest(data)


def _require_branch(root: Path) -> str:
    for marker, operation in _UNFINISHED.items():
        if (git_folder(root) / marker).exists():
            raise LedgerError(f"A Git {operation} is in progress. Finish it, or run `git {operation} --abort`.")
    if not (name := branch(root)):
        raise LedgerError("Git's HEAD is detached, so a commit would be lost. Run `git switch BRANCH` first.")
    return name


def _commit_paths(root: Path, paths: list[str], message: str) -> bool:
    index = git_folder(root).resolve() / "ledger-index"
    index.unlink(missing_ok=True)
    env = {"GIT_INDEX_FILE": str(index)}
    if parent := head(root):
        with suppress(FileNotFoundError):  # the copy's file times spare Git from hashing every file again
            shutil.copy2(git_folder(root) / "index", index)
        git(root, "-c", _OURS, "read-tree", "--reset", "HEAD", env=env)
    git(root, "-c", _OURS, "update-index", "--add", "--remove", "-z", "--stdin", feed=paths, env=env)
    if parent and not git(root, "diff-index", "--cached", "--name-only", "HEAD", env=env):
        return False
    env |= identity(root)
    # A large import comes as several such commits, and the next ordinary one packs them all at once.
    unpacked = ("-c", "gc.auto=0", "-c", "maintenance.auto=false") if len(paths) > 5000 else ()
    if head(root) != parent:  # our index would take that commit back
        raise LedgerError("Somebody else made a commit at the same moment. Run the command again.")
    git(root, "-c", _OURS, *unpacked, "commit", "--quiet", "--cleanup=whitespace", "--file=-", feed=message, env=env)
    return True


def _with_index(root: Path, *arguments: str, paths: list[str]) -> None:
    """Change the person's index, which an editor's Git integration may hold for a moment."""
    for pause in (0.05, 0.2, 1.0):
        with suppress(GitError):
            git(root, "-c", _OURS, *arguments, feed=paths)
            return
        time.sleep(pause)
    git(root, "-c", _OURS, *arguments, feed=paths)


def _undo(root: Path, hooks_ran: bool = False) -> None:
    """Bring the journal's files into line with HEAD, whether or not the commit was made.

    Later edits are kept, but for those of a hook that has just rewritten the files and refused them.
    """
    if not (data := current(journal_path(root))):
        return
    journal = json.loads(data)
    _clear_stale_locks(root, since=journal_path(root).stat().st_mtime)
    paths = set(journal["paths"])
    tree = git(root, "ls-tree", "-r", "-z", "HEAD").split("\0") if head(root) else []
    committed = {path: line for line in tree if (path := line.partition("\t")[2]) in paths}
    ours = [path for path, mark in journal["written"].items() if hooks_ran or _mark(current(root / path)) == mark]
    put(root, {path: None for path in ours if path not in committed})  # first, since it frees a full disk
    _with_index(root, "update-index", "--force-remove", "-z", "--stdin", paths=sorted(paths - committed.keys()))
    _with_index(root, "update-index", "-z", "--index-info", paths=list(committed.values()))
    _with_index(root, "checkout-index", "-f", "-u", "-z", "--stdin", paths=[p for p in ours if p in committed])
    for folder in sorted({parent for path in ours for parent in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (root / folder).rmdir()
    journal_path(root).unlink()


def _clear_stale_locks(root: Path, since: float) -> None:
    """Wait for Git processes that outlived their ledger command, then remove the locks of any that were killed."""
    here, ours = [], []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):  # it has gone, or is not ours to see
            if process.name().startswith("git") and Path(process.cwd()) == root.resolve():
                here.append(process)
                if _OURS in process.cmdline():
                    ours.append(process)
    psutil.wait_procs(ours, timeout=60)
    folder, common = git_folder(root), root / git(root, "rev-parse", "--git-common-dir")
    locks = [*folder.glob("*.lock"), *common.glob("refs/heads/**/*.lock"), *common.glob("objects/*.lock")]
    if locks and not psutil.wait_procs(here, timeout=10)[1]:
        for lock in locks:
            with suppress(FileNotFoundError):
                if lock.stat().st_mtime >= since:
                    lock.unlink()
