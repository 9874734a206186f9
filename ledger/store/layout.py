"""Where each file lies, as a POSIX path from the ledger's root. Light enough for commands that must start fast."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from ledger.records.errors import InputError
from ledger.records.ids import SLUG_PATTERN, paper_id

SETTINGS = "ledger.toml"
CACHE = ".ledger"
PRIVATE = "private"
#: Of a file system's clock, in nanoseconds. A file written within one tick could change again and keep its time.
COARSEST_TICK = 2 * 10**9
#: Windows keeps these file names for devices, and cannot check out a repository that has one.
DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def find_root(start: Path) -> Path | None:
    """The nearest folder at or above `start` that holds a `ledger.toml`."""
    start = start.resolve()
    return next((folder for folder in (start, *start.parents) if (folder / SETTINGS).is_file()), None)


def git_folder(root: Path) -> Path:
    """Git's folder for this work tree. In a linked worktree `.git` is a file that names it."""
    entry = root / ".git"
    return root / entry.read_text(encoding="utf-8").removeprefix("gitdir:").strip() if entry.is_file() else entry


def journal_path(root: Path) -> Path:
    """A file that exists only while a commit is under way, or after one was interrupted."""
    return git_folder(root) / "ledger-journal.json"


def require_inside(root: Path, path: str) -> None:
    """Raises InputError if a path leaves the ledger's own files, or passes a symbolic link.

    A pull request could otherwise read, publish or overwrite any file of the machine.
    """
    place = os.fspath(root)
    for depth, name in enumerate(names := path.split("/"), 1):
        if name.lower() in ("..", ".git") or "\\" in name or (not name and depth < len(names)):
            raise InputError(f"{path}: leads outside the ledger's own files.")
        if os.path.islink(place := f"{place}/{name}"):  # noqa: PTH114 (this runs for every card that is read)
            link = "/".join(names[:depth])
            raise InputError(f"{link}: is a symbolic link, which could lead outside the ledger. Put the files there.")


def ignored_folder(root: Path, name: str) -> Path:
    """Make CACHE or PRIVATE. The folder ignores itself, whatever becomes of the ledger's `.gitignore`."""
    require_inside(root, name)
    folder = root / name
    folder.mkdir(exist_ok=True)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_bytes(b"*\n")
    return folder


def paper_stem(paper: str) -> str:
    """`2510/2510.01234`, `0101/quant-ph_0101001` or, for a DOI, `10.1103/physreva.52.r2493`."""
    if paper.startswith("doi:"):
        prefix, _, suffix = paper[4:].partition("/")
        name = quote(suffix, safe="")
        if name.startswith(".") or DEVICE.match(name):
            name = f"%{ord(name[0]):02X}{name[1:]}"
        return f"{prefix}/{name}"
    archive, _, number = paper.rpartition("/")
    return f"{number[:4]}/{archive}_{number}" if archive else f"{number[:4]}/{number}"


def paper_of(path: str) -> str:
    """The id of the paper that a card's or note's path stands for. Raises InputError if there is none."""
    folder, name = path.rpartition(".")[0].split("/")[-2:]
    try:
        return paper_id(f"{folder}/{unquote(name)}" if folder.startswith("10.") else name.replace("_", "/"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def card_path(paper: str) -> str:
    """The card, which the program writes."""
    return f"papers/{paper_stem(paper)}.json"


def note_path(paper: str) -> str:
    """The notes, vote and tags, which people write."""
    return f"papers/{paper_stem(paper)}.md"


def _name(name: str, what: str) -> str:
    if not re.fullmatch(SLUG_PATTERN, name):
        raise InputError(f"{name!r} cannot name {what}: use lower-case letters, digits, dots and hyphens.")
    return name


def idea_folder(slug: str) -> str:
    """Raises InputError for a slug that could lead elsewhere."""
    return f"ideas/{_name(slug, 'an idea')}"


def experiment_folder(experiment: str) -> str:
    """Raises InputError for an id that could lead elsewhere."""
    return f"experiments/{_name(experiment, 'an experiment')}"


def run_folder(run_id: str) -> str:
    """Run ids start with their date, and runs are filed by month."""
    return f"runs/{_name(run_id, 'a run')[:7]}/{run_id}"
