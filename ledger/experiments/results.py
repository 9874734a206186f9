"""From the trials of both arms to the records of a result."""

import math
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from statistics import fmean, median, quantiles, stdev

from ledger import __version__
from ledger.experiments.family import Trial, family
from ledger.records.errors import LedgerError
from ledger.records.experiment import LARGEST, ArmResult, Band, Side, Spec


def arm_result(side: Side, seeds: Sequence[int], trials: Sequence[Trial]) -> ArmResult:
    """Raises LedgerError if a number is not finite, or the seeds did not all give the same metrics."""
    for seed, trial in zip(seeds, trials, strict=True):
        if trial.values.keys() != trials[0].values.keys():
            raise LedgerError(f"seed {seed} of the {side} gave other metrics than seed {seeds[0]}")
        for name, value in trial.values.items():
            if not abs(value) < LARGEST:
                raise LedgerError(f"{name} was {value} for seed {seed} of the {side}, not a finite number under 1e100")
    curve = None
    if trials[0].curve:
        steps = list(zip(*(trial.curve[::-1] for trial in trials), strict=False))[::-1]  # curves align at their ends
        deciles = [quantiles([y for _, y in points], n=10, method="inclusive") for points in steps]
        low, middle, high = ([float(f"{cuts[k]:.5g}") for cuts in deciles] for k in (0, 4, 8))
        curve = Band(x=[median(x for x, _ in points) for points in steps], low=low, middle=middle, high=high)
    return ArmResult(
        values={name: [trial.values[name] for trial in trials] for name in trials[0].values},
        resources={name: fmean(trial.resources[name] for trial in trials) for name in trials[0].resources},
        curve=curve,
    )


def summarise(arms: Mapping[Side, ArmResult], spec: Spec) -> dict[str, float]:
    """The candidate's means, the baseline's with that prefix, and the gain and spread on the registered metric."""
    metric = str(spec.metric)
    better = spec.predict if spec.script else family(spec.family).metrics[metric].better
    ours, theirs = ({name: fmean(row) for name, row in arms[side].values.items()} for side in ("candidate", "baseline"))
    summary = ours | {f"baseline_{name}": mean for name, mean in theirs.items() if name != "exact_energy"}
    if "energy_error" in ours.keys() & theirs.keys() and "energy" in ours:
        summary |= {"vqe_energy": ours["energy"], "baseline_error": theirs["energy_error"]}
    return summary | {
        "improvement_over_baseline": (ours[metric] - theirs[metric]) * (1 if better == "higher" else -1) + 0.0,
        "seed_stability_std": stdev(arms["candidate"].values[metric]),
    }


def versions() -> dict[str, str]:
    """What the numbers were computed with."""
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba", "scikit-learn")}
    return {"ledger": __version__, "python": platform.python_version(), **libraries, "processor": platform.machine()}


def agree(first: object, second: object, tolerance: float = 1e-9) -> bool:
    """Whether two JSON values are equal but for the rounding of floats."""
    if first == second:
        return True
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(agree(first[key], second[key], tolerance) for key in first)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(agree(a, b, tolerance) for a, b in zip(first, second, strict=True))
    if isinstance(first, int | float) and isinstance(second, int | float):
        return math.isclose(first, second, rel_tol=tolerance, abs_tol=tolerance / 10)
    return False
