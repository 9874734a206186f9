"""Variations of an experiment that tell rival explanations of its result apart."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Literal

from ledger.experiments.family import SIZE_METRICS, SIZED_LATTICE, family, resized
from ledger.experiments.specs import arm_of, complete, review, setup_of
from ledger.records.errors import InputError
from ledger.records.experiment import Spec
from ledger.records.settings.experiments import ExperimentSettings

FollowUp = Literal["matched", "fresh-seeds", "larger", "noisy"]
_Change = tuple[str, dict[str, Any]] | None  # the new hypothesis, and the other fields that change

_NOISES = {
    "noise": "two-qubit noise of {percent:g}%",
    "readout": "{percent:g}% of bits misread",
    "shots": "{:,} shots for each energy",
}
_NEXT_MOLECULE: dict[str, dict[str, Any]] = {"H2": {"molecule": "H4"}, "H4": {"molecule": "LiH", "frozen": 1}}


def follow_up(spec: Spec, kind: FollowUp) -> Spec | None:
    """A complete spec; None where the family or the problem has no such variation. Raises InputError on a bad spec."""
    if spec.files or spec.script or spec.baseline is None:
        return None
    spec = complete(spec)
    with suppress(InputError):  # the variation passes a limit of the family
        if change := _CHANGES[kind](spec):
            hypothesis, fields = change
            return review(spec.model_copy(update=fields | {"hypothesis": hypothesis}), ExperimentSettings()).spec
    return None


def _led(what_is_new: str, spec: Spec) -> str:
    """One sentence where the hypothesis opens with its setting, and otherwise a lead-in."""
    if re.match(r"(On|With|At) ", spec.hypothesis):
        return f"{what_is_new}, {spec.hypothesis[0].lower()}{spec.hypothesis[1:]}"
    return f"{what_is_new}: {spec.hypothesis}"


def _matched(spec: Spec) -> _Change:
    kind = family(spec.family)
    match = None if spec.metric in SIZE_METRICS or kind.metric(str(spec.metric)).limit else kind.match
    if not (arms := match and match(setup_of(spec, None), arm_of(spec, "candidate"), arm_of(spec, "baseline"))):
        return None
    candidate, baseline = arms
    if candidate == baseline or arms == (spec.candidate, spec.baseline):
        return None
    varies = [key for key in candidate if key in baseline and candidate[key] != baseline[key]]
    return _led("At matched resources", spec), {"candidate": candidate, "baseline": baseline, "varies": varies}


def _fresh_seeds(spec: Spec) -> _Change:
    return _led("With fresh seeds", spec), {"first_seed": spec.first_seed + spec.seeds}


def _larger(spec: Spec) -> _Change:
    problem: dict[str, Any] = dict(spec.problem)
    if "dataset" in problem:
        size = problem["qubits"]
        return _renumbered(spec, {size: size + 2}, f"{size + 2} qubits"), {"problem": problem | {"qubits": size + 2}}
    if molecule := _NEXT_MOLECULE.get(problem.get("molecule", "")):
        kept = {key: value for key, value in problem.items() if key not in ("bond", "active", "frozen")}
        name = molecule["molecule"]
        return _renumbered(spec, {problem["molecule"]: name}, name), {"problem": kept | molecule}
    if shape := SIZED_LATTICE.fullmatch(lattice := problem.get("lattice", "")):
        sites = int(shape[2]) + (1 if problem["model"] == "hubbard" else 2)  # two more qubits
        larger = resized(problem, lattice.replace(shape[2], str(sites), 1))
        return _renumbered(spec, {int(shape[2]): sites}, f"{sites} sites"), {"problem": larger}
    if not (shape := re.fullmatch(r"(\w+):(\d+)x(\d+)", lattice)):
        return None
    rows, columns = int(shape[2]), int(shape[3])
    names: dict[object, object] = {f"{rows}{by}{columns}": f"{rows}{by}{columns + 1}" for by in "x×"}
    names[rows * columns] = rows * (columns + 1)
    larger = resized(problem, f"{shape[1]}:{rows}x{columns + 1}")
    return _renumbered(spec, names, f"{rows}×{columns + 1} cells"), {"problem": larger}


def _renumbered(spec: Spec, names: Mapping[object, object], size: str) -> str:
    """The hypothesis with the new size in place of the old, or else in front."""
    for old, new in names.items():
        unit = r"(?=[- ](?:site|qubit|spin|vert|node|feature))" if isinstance(old, int) else r"\b"
        text, found = re.subn(rf"\b{old}{unit}", str(new), spec.hypothesis)
        if found:
            return re.sub(rf"\ban? (?={new}\b)", "an " if re.match(r"8|1[18]\b|H", str(new)) else "a ", text)
    return _led(f"On {size} too", spec)


def _noisy(spec: Spec) -> _Change:
    noisy = family(spec.family).noisy
    # Noise changes no count of gates. Arms with one budget of gates get the same noise, which only hides their error.
    if spec.metric in SIZE_METRICS or "gates" in spec.candidate or noisy.items() <= spec.problem.items():
        return None
    key, level = next(iter(noisy.items()))
    noise = _NOISES[key].format(level, percent=100 * level)
    return _led(f"With {noise}", spec), {"problem": spec.problem | dict(noisy)}


_CHANGES: dict[FollowUp, Callable[[Spec], _Change]] = {
    "matched": _matched,
    "fresh-seeds": _fresh_seeds,
    "larger": _larger,
    "noisy": _noisy,
}
