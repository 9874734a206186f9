"""Keeping a folder equal to a list of pages, at the cost of what changed.

Paths are strings here: with 100,000 pages, making a Path for each would take longer than the rest of a rebuild.
"""

# ruff: noqa: PTH103, PTH108, PTH116, PTH123

import hashlib
import os
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic_core import from_json, to_json

from ledger.store.files import current
from ledger.store.layout import COARSEST_TICK

#: The size and time of change of each file in a folder, by path.
Stamps = dict[str, tuple[int, int]]


class Page(NamedTuple):
    """A file of the site. `key` stands for all that it is made from; without one it is made every time."""

    path: str
    make: Callable[[], str | bytes]
    key: str | None = None


def key_of(*values: object) -> str:
    """A short hash of records and plain values. It is several times faster than `digest`, and only for the cache."""
    return hashlib.blake2b(to_json(values), digest_size=12).hexdigest()


def version_of(status: os.stat_result) -> int:
    """Changes whenever an input file does. A file written just now could change again and keep its times."""
    now, times = time.time_ns(), (status.st_ctime_ns, status.st_mtime_ns)
    return now if abs(now - max(times)) < COARSEST_TICK else sum(times)


def walk(folder: Path | str, prefix: str = "") -> Iterator[tuple[str, os.stat_result]]:
    """Each file but the hidden ones, such as a `.git` that serves the site. No link is followed."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from walk(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry.stat(follow_symlinks=False)


def stamps_of(folder: Path) -> Stamps:
    """What a folder of ours holds now. Symbolic links are removed, since a page must not be written through one."""
    stamps = {}
    for path, status in walk(folder):
        if stat.S_ISLNK(status.st_mode):
            (folder / path).unlink()
        else:
            stamps[path] = status.st_size, status.st_mtime_ns
    return stamps


def refresh(folder: Path, pages: Iterable[Page], manifest: Path) -> Stamps:
    """Write the pages that are new, changed or damaged, and remove every other file. Returns what is then there."""
    found, parents = stamps_of(folder), set[str]()
    known, stamps, written = {}, {}, {}
    with suppress(ValueError, TypeError):
        known = dict(from_json(current(manifest) or b"{}"))
    for path, make, key in pages:
        stamp = found.pop(path, None)
        if stamp is None or key is None or known.get(path) != [key, *stamp]:
            stamp = _write(f"{folder}/{path}", make(), stamp, parents)
        stamps[path], written[path] = stamp, (key, *stamp)
    _remove(folder, found)
    manifest.write_bytes(to_json(written))
    return stamps


def mirror(sources: Mapping[Path, Stamps], folder: Path) -> int:
    """Make a folder hold the files of the sources, but no Markdown, and nothing else. Returns its size in bytes."""
    found, size, parents = stamps_of(folder), 0, set[str]()
    for source, stamps in sources.items():
        for path, stamp in stamps.items():
            if path.endswith(".md"):
                continue
            size += stamp[0]
            if (old := found.pop(path, None)) != stamp:
                _make_room(target := f"{folder}/{path}", old is not None, parents)
                try:
                    os.link(f"{source}/{path}", target)
                except OSError:  # another disk, or one without hard links
                    shutil.copy2(f"{source}/{path}", target)
    _remove(folder, found)
    return size


def _write(file: str, content: str | bytes, old: tuple[int, int] | None, parents: set[str]) -> tuple[int, int]:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if old and old[0] == len(data) and Path(file).read_bytes() == data:
        return old
    _make_room(file, old is not None, parents)
    with open(file, "wb") as stream:
        stream.write(data)
    return len(data), os.stat(file).st_mtime_ns


def _make_room(file: str, is_taken: bool, parents: set[str]) -> None:
    """Never write into an old file: it may be a hard link that another folder shares. `parents` are known to exist."""
    if is_taken:
        os.unlink(file)
    elif (parent := file.rpartition("/")[0]) not in parents:
        os.makedirs(parent, exist_ok=True)
        parents.add(parent)


def _remove(folder: Path, paths: Iterable[str]) -> None:
    """With the folders that this leaves empty, since their names can tell what was there."""
    for path in paths:
        (folder / path).unlink()
        with suppress(OSError):
            os.removedirs((folder / path).parent)
