"""Reading many records on several cores."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from ledger.records.processes import in_processes

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 6  # more would outrun the one process that stores their results


def read_all(
    read: Callable[[Item], Result], items: Sequence[Item], worth_a_process: int, per_task: int = 250
) -> Iterable[Result]:
    """As `map`, with up to one process for every `worth_a_process` items. `read` must be picklable."""
    if (workers := min(len(items) // worth_a_process, _MOST_WORKERS)) < 2:
        return map(read, items)
    from joblib import cpu_count  # brings numpy

    return in_processes(read, items, min(workers, cpu_count()), return_as="generator", batch_size=per_task)
