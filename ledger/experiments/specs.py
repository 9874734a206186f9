"""From a spec as it was typed to a complete one, with what it would cost and what stands in its way."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.experiments.family import Options, Setup, family, key_name, require_qubits, respelled
from ledger.lab.problems import resolve_path
from ledger.records.errors import InputError
from ledger.records.experiment import APPROVAL_FILE, REPORT_FILE, SIDES, SPEC_FILE, VERDICT_FILE, Side, Spec
from ledger.records.markdown import count
from ledger.records.parse import InvalidFileError, parse_yaml, validate
from ledger.records.serial import digest, to_yaml
from ledger.records.settings.experiments import ExperimentSettings
from ledger.records.text import read_bytes

MAX_QUBITS = 64
_NOT_ON_WINDOWS = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*[. ]", re.IGNORECASE)
_KINDS = {"model", "molecule", "geometry", "file"}
_METHODS = {"none": "no mitigation", "rotation": "cut rotations", "cnot": "cut CNOTs", "random": "a random guess"}
_NEEDS = {"install": "it needs packages to be installed", "gpu": "it uses a GPU", "paid": "it makes paid calls"}


@dataclass(frozen=True)
class Review:
    """A complete spec. `faults` would get it rejected; with no reasons for `approval` it may run by itself."""

    spec: Spec
    seconds: float  # estimated on one core, validation included
    faults: list[str]
    approval: list[str]


def review(spec: Spec, settings: ExperimentSettings, folder: Path | None = None) -> Review:
    """`folder` holds the files that the spec names. Runs nothing. Raises InputError if the spec cannot be run."""
    spec = complete(spec, folder)
    setup, seconds = setup_of(spec, folder), 0.0
    for side in SIDES:
        if (options := arm_of(spec, side)) is not None:
            try:
                seconds += spec.seeds * family(spec.family).seconds(setup, options)
            except InputError as error:
                raise InputError(f"{side}: {error}") from error
    reasons = ["it runs a script"] if spec.script else []
    reasons += [_NEEDS[need] for need in spec.needs]
    if seconds > (small := settings.timeout_seconds / 2):
        reasons.append(f"it may take {duration(seconds)} (a small run takes up to {duration(small)})")
    if (spec.timeout_seconds or 0) > settings.timeout_seconds:
        reasons.append(f"it asks for more time than the limit of {duration(settings.timeout_seconds)}")
    return Review(spec, seconds, faults(spec), reasons)


def complete(spec: Spec, folder: Path | None = None) -> Spec:
    """The spec with one spelling of everything and every default written out. Raises InputError."""
    spec = complete_arms(spec)
    if (spec.family == "script") != bool(spec.script):
        raise InputError("script: the family `script` needs a Python file here, and no other family takes one.")
    setup = setup_of(spec, folder)
    names: list[Any] = [spec.script]
    system = dict(setup.system)
    if family(spec.family).problem is not None:
        names += [system.get("file"), graph if isinstance(graph := system.get("graph"), str) else None]
        names += [arm.get("circuit") for arm in (spec.candidate, spec.baseline or {})]
    files = {name: _file_hash(str(name), folder) for name in [*filter(None, names), *spec.files]}
    if family(spec.family).problem is not None:
        try:
            problem = setup.problem()
            require_qubits(problem.qubits, MAX_QUBITS, "An experiment")
        except InputError as error:
            raise InputError(f"problem: {error}") from error
        named = {"model": problem.model} if "model" in system else {}
        filled = {key: value for key, value in problem.settings.items() if key != "seed" or key in system}
        first = {key: filled[key] for key in ("molecule", "lattice") if key in filled}
        system = named | first | filled | {key: system[key] for key in system.keys() & {"graph"}}
    changes = {"problem": system | setup.conditions.in_use(), "files": files, "needs": sorted(set(spec.needs))}
    return parse_yaml(to_yaml(spec.model_dump() | changes), Spec, "spec")  # as it will read back from its file


def complete_arms(spec: Spec) -> Spec:
    """As `complete`, for everything but the problem, which can take time to build."""
    kind = family(spec.family)
    metric = spec.metric or next(iter(kind.metrics), "value")
    varies = spec.varies
    if spec.family != "script":
        metric, varies = key_name(metric).replace(" ", "_"), [key_name(key) for key in varies]
        if metric not in kind.metrics:
            raise InputError(f"metric: {spec.family} measures {', '.join(kind.metrics)}, not {spec.metric!r}.")
        if unknown := [key for key in varies if key not in kind.arm.model_fields]:
            raise InputError(f"varies: {unknown[0]!r} is not one of {', '.join(kind.arm.model_fields)}.")
    arms = {side: options.in_use() for side in SIDES if (options := arm_of(spec, side)) is not None}
    differing = _differing(arms["candidate"], arms["baseline"], spec.family) if "baseline" in arms else []
    if spec.family != "script":
        _require_used(spec, {key for settings in arms.values() for key in settings})
        if "ansatz" in varies and "circuit" in differing:  # `ansatz: mine.qasm` is short for both keys
            varies.append("circuit")
    changes = {
        "hypothesis": unicodedata.normalize("NFC", " ".join(spec.hypothesis.split())),
        "papers": list(dict.fromkeys(spec.papers)),
        "metric": metric,
        "varies": sorted(set(varies or (differing if len(differing) == 1 else ()))),
        "smallest_effect": kind.metric(metric).smallest if spec.smallest_effect is None else spec.smallest_effect,
    }
    return spec.model_copy(update=changes | {str(side): settings for side, settings in arms.items()})


def faults(spec: Spec) -> list[str]:
    """Why the comparison of a complete spec is not a fair one."""
    if spec.baseline is None:
        return ["there is no baseline"]
    differing = _differing(spec.candidate, spec.baseline, spec.family)
    found = [
        f"the arms differ in {key} ({spec.candidate.get(key)} against {spec.baseline.get(key)}), which `varies` omits"
        for key in differing
        if key not in spec.varies
    ]
    if "budget" in differing and "budget" in spec.varies and len(differing) > 1:
        found.append("the arms have different budgets, which is fair only when nothing else differs")
    if (limit := family(spec.family).metric(str(spec.metric)).limit) in differing:
        found.append(f"a miss of the target counts as {limit} + 1, so both arms need the same {limit}")
    return found


def setup_of(spec: Spec, folder: Path | None) -> Setup:
    """What both arms face. Raises InputError."""
    kind = family(spec.family)
    given = {key: value for key, value in spec.problem.items() if value is not None or spec.family == "script"}
    if kind.problem is None:
        system, own = {}, given
    else:
        given = respelled(given)
        own = {key: given.pop(key) for key in kind.conditions.model_fields if key in given}
        shared = {"bond"} if "molecule" in given else set()  # a molecule's length, or an arm's dimension
        if misplaced := sorted(given.keys() & (kind.arm.model_fields.keys() - shared)):
            raise InputError(f"problem: {misplaced[0]} belongs in `candidate` and `baseline`.")
        if isinstance(lattice := given.get("lattice"), str):
            given["lattice"] = "".join(lattice.lower().split()).replace("×", "x")
        shape = {"lattice"} if "graph" in given else set()
        defaults = {} if given.keys() & _KINDS else {k: v for k, v in kind.problem.items() if k not in shape}
        system = defaults | given
    return Setup(system, _options(own, kind.conditions, "problem"), spec.metric or "", folder or Path(), spec.script)


def arm_of(spec: Spec, side: Side) -> Any:
    """An arm's settings as the family's model; None for a missing baseline. Raises InputError."""
    given = getattr(spec, side)
    return None if given is None else _options(given, family(spec.family).arm, side)


def describe_arm(spec: Spec, side: Side) -> str:
    """What sets an arm apart, such as `hardware-efficient, 4 layers`."""
    mine, other = getattr(spec, side) or {}, (spec.baseline if side == "candidate" else spec.candidate) or {}
    apart = {key: value for key, value in mine.items() if other.get(key) != value and key in (*other, *spec.varies)}
    return describe(apart) or f"the {side}"


def describe(settings: Mapping[str, Any]) -> str:
    """Settings in a few words."""
    return ", ".join(_phrase(key, value) for key, value in settings.items())


def duration(seconds: float) -> str:
    """Such as `40 s`, `3 min` or `12 h`."""
    for size, unit in ((86400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}" if seconds > 1e7 else f"{seconds / size:.0f} {unit}"
    return f"{seconds:.3g} s"


def _phrase(key: str, value: Any) -> str:
    if key in ("layers", "steps", "gates", "shots", "qubits", "samples") and isinstance(value, int):
        return count(value, key[:-1])
    if key == "bond" and isinstance(value, int):
        return f"bond dimension {value}"
    if not isinstance(value, str):
        return f"{key} {value:g}" if isinstance(value, float) else f"{key} {value}"
    if key in ("ansatz", "method", "model", "optimiser", "molecule", "lattice", "dataset", "file", "circuit"):
        return _METHODS.get(value, value)
    return f"{value} {'start' if key == 'init' else key}"


def _require_used(spec: Spec, used: set[str]) -> None:
    """A setting that neither method uses is dropped. Raises InputError if it was meant to set the arms apart."""
    candidate, baseline = respelled(spec.candidate), respelled(spec.baseline or {})
    for key in candidate | baseline:
        if key not in used and candidate.get(key) != baseline.get(key):
            method, users = family(spec.family).arm.only.get(key, ("", ()))
            hint = f" It needs {method}: {' or '.join(users)}." if method else ""
            raise InputError(f"{key}: the arms differ in it, but with their other settings neither uses it.{hint}")


def _differing(candidate: Mapping[str, Any], baseline: Mapping[str, Any], name: str) -> list[str]:
    """A setting that one arm's method has no use for cannot be matched, and does not count."""
    partial = family(name).arm.only
    keys = (key for key in {**candidate, **baseline} if key not in partial or (key in candidate and key in baseline))
    return [key for key in keys if candidate.get(key) != baseline.get(key)]


def _options(given: Mapping[str, Any], model: type[Options], place: str) -> Options:
    try:
        return validate(dict(given), model, place)
    except InvalidFileError as error:
        known = f"\nIt takes {', '.join(model.model_fields)}." if "unknown field" in str(error) else ""
        raise InputError(f"{error}{known}") from error


def _file_hash(name: str, folder: Path | None) -> str:
    if folder is None:
        raise InputError(f"{name}: only a spec that is read from a file can name other files.")
    if Path(name).name != name or name.lower() in (SPEC_FILE, APPROVAL_FILE, VERDICT_FILE, REPORT_FILE, "results"):
        raise InputError(f"{name}: put the file in the same folder as the spec, under a name of its own.")
    if _NOT_ON_WINDOWS.fullmatch(name):
        raise InputError(f"{name}: Windows forbids this name, and so could not clone the ledger. Rename the file.")
    return digest(read_bytes(resolve_path(name, folder)).replace(b"\r\n", b"\n"))  # Git may convert line ends
