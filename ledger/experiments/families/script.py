"""`script`: a researcher's own `run(problem, arm, seed)`, under the same registration and statistics."""

import copy
import importlib.util
import random
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict

from ledger.experiments.family import Family, Options, Setup, Trial
from ledger.records.errors import InputError, LedgerError
from ledger.records.experiment import Stored


class Anything(Options):
    """Settings whose meaning only the script knows."""

    model_config = ConfigDict(extra="allow")

    def in_use(self) -> dict[str, Any]:
        """All of them: to a script, null may be a setting."""
        return self.model_dump()


@lru_cache(maxsize=1)
def _load(path: Path) -> Callable[..., Any]:
    sys.path.insert(0, str(path.parent))  # for the modules that are listed in the spec's `files`
    found = importlib.util.spec_from_file_location("experiment_script", path)
    assert found and found.loader, "registration admits only .py files"
    sys.modules[found.name] = module = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    if not callable(function := getattr(module, "run", None)):
        raise LedgerError(f"{path.name} does not define run(problem, arm, seed)")
    return function


def run(setup: Setup, arm: Anything, seed: int, stored: Stored | None) -> Trial:
    """The script gives the registered metric as a number, or several metrics by name."""
    function = _load(setup.folder / str(setup.script))
    random.seed(seed)
    np.random.seed(seed)
    answer = function(copy.deepcopy(setup.conditions.in_use()), copy.deepcopy(arm.in_use()), seed)
    named = answer if isinstance(answer, Mapping) else {setup.metric: answer}
    try:
        return Trial({str(name): float(value) for name, value in named.items()})
    except (TypeError, ValueError, OverflowError) as error:
        raise LedgerError(f"run() must return a number or a dict of numbers, not {answer!r:.100}") from error


def seconds(setup: Setup, arm: Anything) -> float:
    """Unknown, and of no account: a script needs approval anyway."""
    if not str(setup.script).endswith(".py"):
        raise InputError(f"script: {setup.script} is not a .py file.")
    return 0.0


FAMILY = Family(
    question="What does your own code measure?",
    method="The script's `run(problem, arm, seed)` is called for each arm and seed, with Python's and NumPy's global "
    "generators seeded first.",
    limits="Whatever the script measures. The ledger checks that the arms' settings match and that a rerun gives the "
    "same numbers, but not that the code is right or treats the arms alike.",
    problem=None,
    conditions=Anything,
    arm=Anything,
    metrics={},
    axes=lambda _: None,
    run=run,
    seconds=seconds,
    noisy={},
)
