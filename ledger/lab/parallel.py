"""One map over seeds or sweep points: in this process, on local workers or on Dask, with the same results."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from ledger.lab.checkpoints import fingerprint, load_json, save_json
from ledger.records.errors import InputError, LedgerError
from ledger.records.processes import in_processes

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10.0
WORKER_START_SECONDS = 3.0  # work that will end sooner than this is over before new processes could help


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> list[Result]:
    """`[function(item) for item in items]`. The function must take all its randomness from its item.

    By default the work starts in this process and spreads over every core once it proves long. `scheduler` is the
    address of a Dask scheduler, which reruns what a lost worker held. `progress(done, total)` follows each result.

    With a `checkpoint` folder each result is saved as it arrives, and a later call skips the items saved. Results must
    then be JSON values, and the folder must belong to this one function: an item is known by its `repr` alone.
    """
    if workers is not None and workers < 1:
        raise InputError(f"workers: {workers}; it needs at least 1.")
    jobs = dict(enumerate(items))
    paths = {index: checkpoint / f"{fingerprint(item)}.result" for index, item in jobs.items() if checkpoint}
    results = {index: saved[0] for index, path in paths.items() if (saved := load_json(path))}
    waiting = [job for job in jobs.items() if job[0] not in results]
    task = partial(_run, function)
    for index, result in _on_dask(task, waiting, scheduler) if scheduler else _locally(function, waiting, workers):
        if checkpoint:
            save_json(paths[index], [result])
        results[index] = json.loads(json.dumps(result)) if checkpoint else result  # as a resumed call would see it
        if progress:
            progress(len(results), len(jobs))
    return [results[index] for index in jobs]


def _run(function: Callable[[Item], Result], job: tuple[int, Item]) -> tuple[int, Result]:
    with threadpool_limits(1, "blas"):  # a threaded sum would depend on how many threads a worker was given
        return job[0], function(job[1])


def _locally(function: Callable[[Any], Any], jobs: list[Any], workers: int | None) -> Iterator[tuple[int, Any]]:
    done, spent = 0, 0.0
    while done < len(jobs):
        left = len(jobs) - done
        proved_long = done > 1 and spent / (done - 1) * left > WORKER_START_SECONDS
        if left > 1 and workers != 1 and (workers or proved_long):
            break
        start = time.process_time()
        yield _run(function, jobs[done])
        spent += (time.process_time() - start) * (done > 0)  # the first job also pays for imports and compilation
        done += 1
    if done < len(jobs):
        from joblib import cpu_count

        count = min(workers or cpu_count(), len(jobs) - done)
        yield from in_processes(partial(_run, function), jobs[done:], count, return_as="generator_unordered")


def _on_dask(task: Callable[[Any], Any], jobs: list[Any], address: str) -> Iterator[tuple[int, Any]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise LedgerError("A scheduler needs Dask: pip install 'quantum-research-ledger[dask]'.") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LedgerError(f"scheduler: no Dask scheduler answers at {address} ({error}).") from error
    with client:
        try:
            for future in as_completed(client.map(task, jobs, pure=False), loop=client.loop):
                yield future.result()
        except KilledWorker as error:
            raise LedgerError("One job killed every Dask worker that tried it; they may lack memory.") from error
