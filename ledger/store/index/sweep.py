"""Finding the files that changed. Every file's time is looked at on every use, so no edit is ever missed."""

import os
import sqlite3
import time
from array import array
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ledger.store.layout import CACHE, COARSEST_TICK

FULL_TEXTS = f"{CACHE}/fulltext"
#: The folders whose subfolders hold what is indexed.
TOPS = {"papers": "paper", "ideas": "idea", "experiments": "experiment", FULL_TEXTS: "fulltext"}
_UNSURE = -1


def sweep(root: Path, database: sqlite3.Connection) -> None:
    """Bring the tables into line with the files."""
    known = {row[0]: row[1:] for row in database.execute("SELECT path, stamp, signature, names FROM folders")}
    changed: list[str] = []
    for path, stamp in _folders(root):
        old_stamp, signature, old_names = known.pop(path, (None, None, b""))
        folder, started = f"{root}/{path}", time.time_ns()
        names = _split(old_names) if stamp == old_stamp else _list(folder)
        stamps = _stamps(folder, names)
        if stamp != old_stamp or hash(tuple(stamps)) != signature:
            changed += _differing(database, path, dict(zip(names, stamps, strict=True)))
            stamp, *stamps = (_settled(value, started) for value in (stamp, *stamps))
            row = (path, stamp, hash(tuple(stamps)), b"/".join(names), array("q", stamps).tobytes())
            database.execute("REPLACE INTO folders VALUES (?, ?, ?, ?, ?)", row)
    for path in known:
        changed += _differing(database, path, {})
        database.execute("DELETE FROM folders WHERE path = ?", (path,))
    if changed:
        from ledger.store.index.documents import refresh  # needs pydantic

        refresh(root, database, changed)


def _folders(root: Path) -> Iterator[tuple[str, int]]:
    for top in TOPS:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(root / top) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    if entry.is_dir(follow_symlinks=False) and entry.name.isascii():
                        status = entry.stat()
                        yield f"{top}/{entry.name}", max(status.st_ctime_ns, status.st_mtime_ns)


def _split(names: bytes) -> list[bytes]:
    return names.split(b"/") if names else []


def _list(folder: str) -> list[bytes]:
    try:
        return [name for name in os.listdir(os.fsencode(folder)) if name.endswith((b".json", b".md", b".yaml"))]  # noqa: PTH208
    except FileNotFoundError:
        return []


def _stamps(folder: str, names: list[bytes]) -> list[int]:
    """When each file last changed. This is most of the cost of a search in a large ledger."""
    if os.stat in os.supports_dir_fd:
        with suppress(OSError):
            handle, stat = os.open(folder, os.O_RDONLY), os.stat
            try:
                return [stat(name, dir_fd=handle).st_ctime_ns for name in names]  # no program can set this time back
            finally:
                os.close(handle)
    stamps = [0] * len(names)
    for place, name in enumerate(names):  # on Windows, or with a broken link or a file that has just gone
        with suppress(OSError):
            status = Path(folder, os.fsdecode(name)).stat()
            stamps[place] = max(status.st_ctime_ns, status.st_mtime_ns)
    return stamps


def _settled(stamp: int, now: int) -> int:
    """A file written within one tick of the file system's clock could change again and keep its time."""
    tick = 50_000_000 if stamp % 10_000_000 else COARSEST_TICK
    return _UNSURE if abs(now - stamp) < tick else stamp


def _differing(database: sqlite3.Connection, path: str, stamps: dict[bytes, int]) -> list[str]:
    row = database.execute("SELECT names, stamps FROM folders WHERE path = ?", (path,)).fetchone()
    before = dict(zip(_split(row[0]), array("q", row[1]), strict=True)) if row else {}
    return [f"{path}/{os.fsdecode(name)}" for name in {name for name, _ in before.items() ^ stamps.items()}]
