"""Turning content into files: validated first, and never half written."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from ledger.records.base import Record
from ledger.records.errors import InputError, LedgerError
from ledger.records.parse import InvalidFileError
from ledger.records.serial import Content, to_bytes
from ledger.store.layout import DEVICE, require_inside
from ledger.store.schemas import schema_problems

#: Content by relative POSIX path. None deletes the file.
Files = Mapping[str, Content | None]


def encode(root: Path, files: Files) -> dict[str, bytes | None]:
    """The bytes of each file. Raises LedgerError for a record that breaks its schema or a path that leaves `root`."""
    for folder in {path.rpartition("/")[0] for path in files} - {""}:
        require_inside(root, folder)
    encoded: dict[str, bytes | None] = {}
    for path, content in files.items():
        if content is not None and DEVICE.match(path.rpartition("/")[2]):
            raise InputError(f"{path}: Windows reserves this file name. Choose another name.")
        encoded[path] = data = None if content is None else to_bytes(content)
        if (
            data
            and isinstance(content, Record)
            and (problems := schema_problems(json.loads(data), type(content), path))
        ):
            raise InvalidFileError(*problems)
    return encoded


def current(file: Path) -> bytes | None:
    """What a file holds now; None if it does not exist."""
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def put(root: Path, files: Mapping[str, bytes | None], scratch: Path | None = None) -> None:
    """Write or delete files in order, each in one step. `scratch` is a folder on the same disk. Raises LedgerError."""
    draft = (scratch or root) / f".draft-{os.urandom(4).hex()}"
    try:
        for folder in {path.rpartition("/")[0] for path, data in files.items() if data is not None}:
            (root / folder).mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            if data is None:
                (root / path).unlink(missing_ok=True)
            else:
                draft.write_bytes(data)
                draft.replace(root / path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise LedgerError(f"Cannot write to {root}: {error.strerror}.") from error


def write(folder: Path, files: Files) -> None:
    """Validate and write files outside Git: private runs, exports and caches."""
    put(folder, encode(folder, files))
