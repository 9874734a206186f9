"""Large ledgers for the benchmarks, and the cost of one process. Linux and macOS only."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ledger.pipelines.setup import init
from ledger.store.git import git


class Cost(NamedTuple):
    """What a process took, with the processes that it waited for."""

    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def measure(*command: object) -> Cost:
    """Run Python with these arguments. Exits if it fails."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-P", *map(str, command)], stdout=out, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0), errors.seek(0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{out.read().decode()[-2000:]}{errors.read().decode()[-2000:]}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, out.read().decode())


def run(root: Path, *arguments: object) -> Cost:
    """One `ledger` command."""
    return measure("-m", "ledger", "-C", root, *arguments)


def write_rows(data: Path, target: Path, size: int) -> None:
    """`size` rows of `quant-ph.jsonl`, repeated as needed, under new ids, a thousand a month."""
    lines = itertools.cycle((data / "quant-ph.jsonl").read_bytes().splitlines())
    with target.open("w", encoding="utf-8") as out:
        for number, line in zip(range(size), lines, strict=False):
            year, month = divmod(number // 1000, 12)
            row = json.loads(line) | {"id": f"{15 + year}{month + 1:02}.{number % 1000 + 1:05}"}
            out.write(json.dumps(row, ensure_ascii=False) + "\n")


@contextmanager
def ledger_with(data: Path, cards: int) -> Iterator[Path]:
    """A temporary ledger with so many committed cards. Git does no packing in the background there."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        init(root := Path(folder, "ledger"))
        git(root, "config", "gc.auto", "0")
        if cards:
            write_rows(data, rows := Path(folder, "rows.jsonl"), cards)
            run(root, "add", rows, "--offline")
        yield root
