"""Refusing a job that cannot fit in memory, before any of it is allocated."""

from contextlib import suppress
from pathlib import Path

import psutil

from ledger.records.errors import InputError

_ALWAYS_FITS = 64 * 2**20
_CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def available_memory() -> int:
    """Bytes that this process can still take without swapping or passing its container's limit or its `ulimit`."""
    available = int(psutil.virtual_memory().available)
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or "max"
            available = min(available, int(limit.read_bytes()) - psutil.Process().memory_info().rss)
    with suppress(AttributeError):  # psutil reads these on Linux only
        process = psutil.Process()
        held = process.memory_info()
        for kind, used in ((psutil.RLIMIT_AS, held.vms), (psutil.RLIMIT_DATA, held.data)):
            if (most := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                available = min(available, most - used)
    return max(available, 0)


def require_memory(needed: int, job: str) -> None:
    """Raises InputError, giving the estimate, unless `needed` bytes are free. `job` begins the sentence."""
    if needed > _ALWAYS_FITS and needed > (available := available_memory()):
        estimate = f"{needed / 2**30:,.1f} GiB" if needed < 2**70 else f"2^{int(needed).bit_length() - 1} bytes"
        raise InputError(
            f"{job} needs about {estimate} of memory, and {available / 2**30:.1f} GiB is free. "
            "Use fewer qubits or a larger machine."
        )
