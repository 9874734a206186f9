"""Saving work so that a killed job resumes, and ends with the numbers that it would have reached anyway."""

import hashlib
import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

SAVE_SECONDS = 10.0


def fingerprint(value: object) -> str:
    """A file name for a value whose `repr` says all about it."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]


def save(path: Path, *parts: bytes | memoryview) -> None:
    """Replaces the file whole or not at all. A full or read-only disk is reported, and does not end the job."""
    draft, digest = path.with_name(f"{os.getpid()}-{path.name}"), hashlib.sha256()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            for part in parts:
                file.write(part)
                digest.update(part)
            file.write(digest.digest())
        draft.replace(path)
    except OSError as error:
        discard(draft)
        logging.getLogger(__name__).warning("No checkpoint was saved in %s: %s.", path.parent, error.strerror)


def load(path: Path) -> memoryview | None:
    """The parts that were saved, joined. None if they never were, or if any byte has changed since."""
    with suppress(OSError):
        data = memoryview(path.read_bytes())
        if hashlib.sha256(data[:-32]).digest() == data[-32:]:
            return data[:-32]
    return None


def discard(path: Path) -> None:
    """Removes the file if it can. Windows refuses while another process reads it."""
    with suppress(OSError):
        path.unlink()


def save_json(path: Path, value: object) -> None:
    save(path, json.dumps(value).encode())


def load_json(path: Path) -> Any:
    data = load(path)
    return json.loads(bytes(data)) if data else None


class Journal:
    """The answers that an optimiser has had. Run again, it asks the same questions, and these answer them at once.

    Every SAVE_SECONDS it is saved to `path`, and `progress` gets the number of answers and the latest value.
    """

    def __init__(self, path: Path | None = None, progress: Callable[[int, float], None] | None = None) -> None:
        self._path, self._progress = path, progress
        self._answers: dict[str, Any] = (path and load_json(path)) or {}
        self._asked, self._saved_at = 0, time.monotonic()

    def wrap(self, function: Callable[[np.ndarray], Any]) -> Callable[[np.ndarray], Any]:
        """`function` returns a value, or a value and its gradient."""

        def answer(point: np.ndarray) -> Any:
            self._asked += 1
            key = f"{self._asked} {fingerprint(point.tobytes())}"
            if key not in self._answers:
                found = function(point)
                self._answers[key] = [found[0], found[1].tolist()] if isinstance(found, tuple) else [found]
            value, *gradient = self._answers[key]
            if time.monotonic() - self._saved_at > SAVE_SECONDS:
                if self._path:
                    save_json(self._path, self._answers)
                if self._progress:
                    self._progress(self._asked, value)
                self._saved_at = time.monotonic()
            return (value, np.array(gradient[0])) if gradient else value

        return answer
