"""Reading many records on several cores."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 6  # more would outrun the one process that stores their results


def read_all(read: Callable[[Item], Result], items: Sequence[Item], worth_a_process: int) -> Iterable[Result]:
    """As `map`, with up to one process for every `worth_a_process` items. `read` must be picklable."""
    if (workers := min(len(items) // worth_a_process, _MOST_WORKERS)) < 2:
        return map(read, items)
    from joblib import Parallel, cpu_count, delayed  # brings numpy

    pool = Parallel(min(workers, cpu_count()), return_as="generator", batch_size=250, max_nbytes=None)
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a starting worker would import any `random.py` of the working folder
    try:
        return pool(map(delayed(read), items))
    finally:
        os.environ["PYTHONSAFEPATH"] = before
