"""Reading the text files that people write."""

import stat
from pathlib import Path

from ledger.records.errors import InputError

MAX_BYTES = 16 * 2**20


def read_bytes(path: Path, max_bytes: int = MAX_BYTES) -> bytes:
    """The content of a regular file. Raises InputError if it is missing, unreadable or over the limit."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file.")
        if status.st_size > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes / 2**20:g} MiB.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error


def read_text(path: Path, max_bytes: int = MAX_BYTES) -> str:
    """UTF-8 text without its byte-order mark and with \\n line ends. Raises InputError for anything else."""
    data = read_bytes(path, max_bytes)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8 text. Save the file as UTF-8.") from error
