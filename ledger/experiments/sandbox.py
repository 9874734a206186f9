"""Running a command with an allow-listed environment and limits on time, memory and output."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ALLOWED = (
    *("PATH", "LANG", "LC_ALL", "SYSTEMROOT", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"),
    # These choose the processor's instructions, and so the last digits of a result.
    *("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "NPY_DISABLE_CPU_FEATURES", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"),
)
HOMES = ("HOME", "USERPROFILE")  # the second is Windows's
POLL_SECONDS = 0.1
KEPT_OUTPUT = 20_000


@dataclass(frozen=True)
class Limits:
    """For a process and all of its descendants together."""

    seconds: float
    memory_mb: float
    output_mb: float


@dataclass(frozen=True)
class Ending:
    """How a command ended. `passed` names the limit that stopped it, and `output` is the end of what it printed."""

    status: int
    passed: str | None
    output: str


def run_bounded(
    command: Sequence[str], scratch: Path, limits: Limits, extra: Mapping[str, str], watch: Callable[[], None]
) -> Ending:
    """Run in `scratch`, calling `watch` now and then. No process that it started is left, however it ends.

    The command's standard input is a pipe that closes when this process dies, and nothing is written to it.
    """
    own = dict.fromkeys((*HOMES, "TMPDIR", "TEMP", "TMP"), str(scratch))
    environment = {name: os.environ[name] for name in ALLOWED if name in os.environ} | own | dict(extra)
    deadline, allowed = time.monotonic() + limits.seconds, _size(scratch) + limits.output_mb * 2**20
    seen: set[psutil.Process] = set()
    passed = None
    with (
        (scratch / "output.txt").open("w+b") as output,
        psutil.Popen(
            command,
            cwd=scratch,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
    ):
        try:
            while passed is None and process.poll() is None:
                seen = {member for member in seen if member.is_running()} | set(descendants(process))
                if time.monotonic() > deadline:
                    passed = f"time limit of {limits.seconds:.3g} s"
                elif _memory([process, *seen]) > limits.memory_mb * 2**20:
                    passed = f"memory limit of {limits.memory_mb:g} MB"
                elif _size(scratch) > allowed:
                    break
                else:
                    watch()
                    with suppress(psutil.TimeoutExpired):
                        process.wait(POLL_SECONDS)
        finally:
            end([*descendants(process), *seen, process])
            with suppress(OSError, AttributeError):  # Windows has no process groups
                os.killpg(process.pid, signal.SIGKILL)
        if _size(scratch) > allowed:
            passed = passed or f"output limit of {limits.output_mb:g} MB"
        output.seek(max(0, output.seek(0, os.SEEK_END) - KEPT_OUTPUT))
        return Ending(process.wait() or 0, passed, output.read().decode(errors="replace"))


def descendants(process: psutil.Process) -> list[psutil.Process]:
    """None, if the process has ended."""
    with suppress(psutil.Error):
        return list(process.children(recursive=True))
    return []


def end(processes: Iterable[psutil.Process]) -> None:
    """Kill those that still run."""
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def _memory(processes: Iterable[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def _size(folder: Path) -> int:
    total = 0
    for file in folder.rglob("*"):
        with suppress(OSError):
            total += file.lstat().st_size
    return total
