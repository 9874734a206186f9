"""Reading records from the work tree."""

import glob
import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from ledger.records.card import Card, Note
from ledger.records.errors import InputError
from ledger.records.parse import M, parse_json, parse_markdown, parse_toml, parse_yaml
from ledger.records.settings import Settings
from ledger.records.text import read_bytes, read_text
from ledger.store.layout import SETTINGS, card_path, note_path, paper_of, require_inside

log = logging.getLogger(__name__)

T = TypeVar("T")


def find(root: Path, pattern: str) -> list[str]:
    """The sorted relative paths that match a glob. `*` leaves out the hidden files of editors and file managers."""
    paths = glob.iglob(pattern, root_dir=root)  # noqa: PTH207 (makes no Path for each match)
    return sorted(path.replace(os.sep, "/") for path in paths)


def _file(root: Path, path: str) -> Path:
    require_inside(root, path)
    return root / path


def readable(names: Iterable[str], read: Callable[[str], T], errors: list[str] | None = None) -> list[T]:
    """What can be read: one mistyped file must not stop the rest. Faults go to `errors` if given, else to the log."""
    found = []
    for name in names:
        try:
            found.append(read(name))
        except InputError as error:
            first, *rest = str(error).split("\n")
            fault = first + (f" (and {len(rest)} more: run `ledger check`)" if rest else "")
            if errors is None:
                log.warning("Left out: %s", fault)
            else:
                errors.append(fault)
    return found


def read_markdown(root: Path, path: str, model: type[M]) -> tuple[M, str]:
    """The front matter and the prose of a Markdown file. Raises InputError."""
    return parse_markdown(read_text(_file(root, path)), model, path)


def read_record(root: Path, path: str, model: type[M]) -> M:
    """A JSON, TOML or YAML file, or the front matter of a Markdown file. Raises InputError."""
    if path.endswith(".json"):
        return parse_json(read_bytes(_file(root, path)), model, path)
    if path.endswith(".md"):
        return read_markdown(root, path, model)[0]
    return (parse_toml if path.endswith(".toml") else parse_yaml)(read_text(_file(root, path)), model, path)


def read_optional(root: Path, path: str, model: type[M]) -> M | None:
    """As `read_record`, with None for a file that is not there."""
    return read_record(root, path, model) if (root / path).exists() else None


def read_settings(root: Path) -> Settings:
    """The ledger's `ledger.toml`."""
    return read_record(root, SETTINGS, Settings)


def read_card(root: Path, paper: str) -> Card | None:
    """The paper's card, if it has one."""
    return read_optional(root, card_path(paper), Card)


def read_notes(root: Path, errors: list[str] | None = None) -> dict[str, tuple[Note, str]]:
    """The front matter and prose of every `readable` note, by paper."""
    paths = (path for path in find(root, "papers/*/*.md") if not is_aside(path))
    return dict(readable(paths, lambda path: (paper_of(path), read_markdown(root, path, Note)), errors))


def is_aside(path: str) -> bool:
    """Whether a file among the records is none: a README, or the hidden file of an editor or a file manager."""
    name = path.rpartition("/")[2]
    return name.startswith(".") or name == "README.md"


def has_paper(root: Path, paper: str) -> bool:
    """Whether the paper can be cited: it has a card, or a note that asks for one."""
    return (root / card_path(paper)).exists() or (root / note_path(paper)).exists()


def read_file(root: Path, path: str) -> str:
    """The text of a file of the ledger. Raises InputError."""
    return read_text(_file(root, path))
