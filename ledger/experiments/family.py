"""What a family of experiments is made of. A family's module loads numba, SciPy or scikit-learn only when it runs."""

import importlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, get_args, get_origin

from pydantic import ConfigDict, Field, model_validator

from ledger.lab.lattices import named_lattice
from ledger.lab.problems import Problem, make_problem
from ledger.records.base import Model
from ledger.records.errors import InputError
from ledger.records.experiment import FAMILIES, Spec, Stored

#: A lattice that is named by its number of sites: its kind, that number, and any degree.
SIZED_LATTICE = re.compile(r"(chain|complete|regular|random):(\d+)(?:x(\d+))?")
ROUNDING = 1e-9
OPTIMISER_TOLERANCE = 1e-6
#: The probability that a two-qubit gate leaves its qubits fully mixed.
NoiseLevel = Annotated[float, Field(ge=0, le=0.5)]
Layers = Annotated[int, Field(ge=1, le=1000)]
Shots = Annotated[int, Field(ge=10, le=10**7)]

_KEYS = {"optimizer": "optimiser", "depth": "layers", "reps": "layers", "p": "layers", "initialization": "init"}
_WORDS = {
    "hva": "hamiltonianvariational",
    "hea": "hardwareefficient",
    "lbfgsb": "lbfgs",
    "qng": "naturalgradient",
    "adaptvqe": "adapt",
    "ttn": "tree",
    "gw": "goemanswilliamson",
    "raw": "none",
}


def key_name(spelling: str) -> str:
    """The name of a setting, however it is usually spelled."""
    name = spelling.strip().lower().replace("-", "_")
    return _KEYS.get(name, name)


def respelled(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings under their own names. Raises InputError if two are spellings of one."""
    settings = {}
    for key, value in given.items():
        if (name := key_name(key)) in settings:
            raise InputError(f"{name} is given twice")
        settings[name] = value
    return settings


def _letters(word: str) -> str:
    letters = re.sub(r"iz(?=[ei])", "is", re.sub(r"[\W_]", "", word.lower()))
    return _WORDS.get(letters, letters)


class Options(Model):
    """The settings of an arm or of a problem. A choice may be typed in any case, with or without its hyphens."""

    model_config = ConfigDict(validate_default=True)

    #: For a setting that only some methods use: the setting that names the method, and those methods.
    only: ClassVar[Mapping[str, tuple[str, Sequence[str]]]] = {}

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, given: Any) -> Any:
        if cls.model_config["extra"] == "allow":  # a script's own names
            return given
        settings = respelled(given)
        for name, value in settings.items():
            if isinstance(value, bool):  # which would pass for 0 or 1
                raise InputError(f"{name} cannot be {str(value).lower()}")
            kind = cls.model_fields[name].annotation if name in cls.model_fields else None
            if get_origin(kind) is Literal and isinstance(value, str) and value not in get_args(kind):
                choices = {_letters(str(choice)): choice for choice in get_args(kind)}
                settings[name] = choices.get(_letters(value), value)
        return settings

    def in_use(self) -> dict[str, Any]:
        """Every setting that has a bearing, defaults included."""
        idle = {key for key, (method, users) in self.only.items() if getattr(self, method) not in users}
        return self.model_dump(exclude=idle, exclude_none=True)


@dataclass(frozen=True)
class Metric:
    """A number that each seed of each arm gives.

    `smallest` is the default smallest effect, and differences up to `resolution` are no difference. A metric with a
    `limit` counts steps to a target, up to the arm's setting of that name. It depends on the optimiser's route and not
    just its end: it is measured only when it is the registered metric, and is confirmed by training again.
    """

    label: str
    better: Literal["lower", "higher"]
    smallest: float
    resolution: float = ROUNDING
    limit: str | None = None


SIZE_METRICS = {"cnots": Metric("CNOT count", "lower", 1), "parameter_count": Metric("parameter count", "lower", 1)}


@dataclass(frozen=True)
class Trial:
    """One seed of one arm. `curve` holds the (x, y) points of its plot."""

    values: dict[str, float]
    resources: dict[str, float] = field(default_factory=dict)
    curve: Sequence[tuple[float, float]] = ()
    stored: Stored = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Setup:
    """What both arms face: the family's own `conditions`, and the rest of the spec's `problem` as `system`."""

    system: Mapping[str, Any]
    conditions: Any
    metric: str
    folder: Path  # holds the files that the spec names
    script: str | None = None

    @cached_property
    def _first(self) -> Problem:
        return make_problem(self.system, self.folder)

    def problem(self, seed: int = 0) -> Problem:
        """The lab's problem. A random graph or spin glass is drawn anew for each seed, unless the spec fixes `seed`."""
        drawn = self._first.model == "spin-glass" or str(self.system.get("lattice")).startswith(("regular", "random"))
        if seed and drawn and "seed" not in self.system:
            return make_problem({**self.system, "seed": seed}, self.folder)
        return self._first


@dataclass(frozen=True)
class Axes:
    """What a family's curves show."""

    x: str
    y: str
    log_x: bool = False
    log_y: bool = True


@dataclass(frozen=True)
class Family:
    """A kind of comparison.

    `run(setup, arm, seed, stored)` takes all its randomness from the seed, and measures the `stored` parameters
    instead of training if it is given any. `seconds(setup, arm)` estimates one such call on one core, and raises
    InputError if the arm cannot run on the problem. `match(setup, candidate, baseline)` gives the arms' settings at
    equal resources, or None if there is nothing to equalise. `export(setup, arm, seed, stored)` gives a trained circuit
    and its Hamiltonian as text for other programs. An arm with the settings of `oracle` is given the exact state.
    """

    question: str
    method: str
    limits: str
    problem: Mapping[str, Any] | None  # the default; None where the problem is not one of the lab's
    conditions: type[Options]
    arm: type[Options]
    metrics: Mapping[str, Metric]  # the first is the default
    axes: Callable[[Spec], Axes | None]  # None where the arms have no curves in common
    run: Callable[[Setup, Any, int, Stored | None], Trial]
    seconds: Callable[[Setup, Any], float]
    match: Callable[[Setup, Any, Any], tuple[dict[str, Any], dict[str, Any]] | None] | None = None
    export: Callable[[Setup, Any, int, Stored], tuple[str, str]] | None = None
    oracle: Mapping[str, str] | None = None
    noisy: Mapping[str, float] = field(default_factory=lambda: {"noise": 0.01})  # the conditions of a noisy follow-up

    def metric(self, name: str) -> Metric:
        """A script names its own metrics, of which nothing is known."""
        return self.metrics.get(name) or Metric(name.replace("_", " "), "lower", OPTIMISER_TOLERANCE)


def family(name: str) -> Family:
    """The family of that name. Raises InputError."""
    if name not in FAMILIES:
        raise InputError(f"family: {name!r} is not one of {', '.join(FAMILIES)}.")
    found: Family = importlib.import_module(f"ledger.experiments.families.{name.replace('-', '_')}").FAMILY
    return found


def require_qubits(qubits: int, most: int, what: str) -> None:
    """Raises InputError above the limit."""
    if qubits > most:
        raise InputError(f"{what} is limited to {most} qubits, and this problem has {qubits}.")


def resized(problem: Mapping[str, Any], lattice: str) -> dict[str, Any]:
    """The same model on another lattice, at the same density of electrons or chosen nodes. Raises InputError."""
    before, after = (named_lattice(name).sites for name in (problem["lattice"], lattice))
    counts = {key: round(problem[key] * after / before) for key in ("up", "down", "choose") if key in problem}
    if (problem.get("up"), problem.get("down")) == ((before + 1) // 2, before // 2):
        counts |= {"up": (after + 1) // 2, "down": after // 2}  # half filling, which rounding could lose
    return {**problem, **counts, "lattice": lattice}
