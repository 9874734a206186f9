"""Starting worker processes."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any


def in_processes(function: Callable[[Any], Any], items: Iterable[Any], workers: int, **options: Any) -> Iterator[Any]:
    """As `map`, on a pool that takes the `options` of `joblib.Parallel`. `return_as` must name a generator."""
    from joblib import Parallel, delayed  # brings numpy

    pool = Parallel(workers, max_nbytes=None, **options)
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"  # or a starting worker would import any `random.py` of the working folder
    try:
        return pool(map(delayed(function), items))
    finally:
        os.environ["PYTHONSAFEPATH"] = before
