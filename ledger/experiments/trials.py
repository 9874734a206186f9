"""Running and recomputing the trials of a complete spec, in this process and with no bounds."""

import random
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

from ledger.experiments.family import Setup, Trial, family
from ledger.experiments.results import agree, arm_result, summarise, versions
from ledger.experiments.specs import arm_of, setup_of
from ledger.lab.parallel import parallel_map
from ledger.records.errors import LedgerError
from ledger.records.experiment import RECOMPUTES, SIDES, Check, Parameters, Result, Side, Spec, Stored

#: Processors differ in the last digits of a sum, and these differences grow with the depth of a circuit.
TOLERANCE = 1e-7
#: Training magnifies those differences until single seeds end elsewhere, so a metric of its path is held to its mean.
PATH_TOLERANCE = 0.15

Job = tuple[Side, int, Stored | None]
Map = Callable[[Callable[[Job], Any], list[Job]], list[Any]]


def run_trials(spec: Spec, spec_hash: str, folder: Path, spread: Map = parallel_map) -> tuple[Result, Parameters]:
    """Every seed of both arms. Raises LedgerError if they give nothing that can be judged."""
    start, seeds, metric = time.monotonic(), list(spec.seed_range), str(spec.metric)
    jobs: list[Job] = [(side, seed, None) for side in SIDES for seed in seeds]
    done = [Trial(**trial) for trial in spread(partial(_trial, spec.model_dump_json(), folder), jobs)]
    trials = {side: done[k * len(seeds) : (k + 1) * len(seeds)] for k, side in enumerate(SIDES)}
    arms = {side: arm_result(side, seeds, trials[side]) for side in SIDES}
    for side, arm in arms.items():
        if metric not in arm.values:
            raise LedgerError(f"the {side} gave {', '.join(arm.values) or 'nothing'}, but not {metric}")
    result = Result(
        spec_hash=spec_hash,
        summary=summarise(arms, spec),
        seeds=seeds,
        arms=arms,
        runtime_seconds=round(time.monotonic() - start, 2),
        versions=versions(),
    )
    stored = {side: [trial.stored for trial in trials[side]] for side in SIDES if trials[side][0].stored}
    return result, Parameters(spec_hash=spec_hash, arms=stored)


def exports(spec: Spec, parameters: Parameters, folder: Path) -> dict[str, str]:
    """The first seed's trained circuits and their Hamiltonian, by name in the folder of results."""
    export, setup = family(spec.family).export, _prepared(spec.model_dump_json(), folder)[1]
    files: dict[str, str] = {}
    for side, stored in parameters.arms.items():
        if export:
            files[f"{side}.qasm"], files["hamiltonian.txt"] = export(
                setup, arm_of(spec, side), spec.first_seed, stored[0]
            )
    return files


def recompute(
    spec: Spec, result: Result, parameters: Parameters, folder: Path, spread: Map = parallel_map, share: float = 1.0
) -> Check:
    """Whether a well-formed result's numbers come out again: from stored parameters, or else from a rerun.

    With a `share` under 1, only that share of the seeds is tried, drawn afresh each time.
    """
    kind, task = family(spec.family), partial(_trial, spec.model_dump_json(), folder)
    chosen = sorted(random.sample(range(spec.seeds), max(1, min(spec.seeds, round(share * spec.seeds)))))
    for side in SIDES:
        arm, stored = result.arms[side], parameters.arms.get(side) or [{}] * spec.seeds
        if len(stored) != spec.seeds:
            return _failed(f"the {side} has parameters for {len(stored)} of {spec.seeds} seeds")
        again = spread(task, [(side, result.seeds[k], stored[k] or None) for k in chosen])
        path = [name for name in arm.values if kind.metric(name).limit]
        for k, trial in zip(chosen, again, strict=True):
            for name in sorted({*arm.values, *trial["values"]}.difference(path)):
                was, now = arm.values[name][k] if name in arm.values else None, trial["values"].get(name)
                if not agree(was, now, TOLERANCE):
                    return _failed(
                        f"{name} for seed {result.seeds[k]} of the {side} is stored as {was} but gives {now}"
                    )
        for name in again[0]["resources"] if len(chosen) == spec.seeds else ():
            was, now = arm.resources.get(name), fmean(trial["resources"][name] for trial in again)
            if not agree(was, now, TOLERANCE):
                return _failed(f"the {side} is said to use {was} {name}, but uses {now:g}")
        if len(chosen) == spec.seeds and not any(stored):
            curve = arm_result(side, result.seeds, [Trial(**trial) for trial in again]).curve
            if not agree(arm.curve and arm.curve.model_dump(), curve and curve.model_dump(), 1e-3):
                return _failed(f"the curve of the {side} is not the one that a rerun gives")
        for name in path:
            retrained = spread(task, [(side, result.seeds[k], None) for k in chosen])
            was, now = fmean(arm.values[name][k] for k in chosen), fmean(trial["values"][name] for trial in retrained)
            if not agree(was, now, PATH_TOLERANCE):
                return _failed(f"the mean {name} of the {side} is stored as {was:g}, but training again gives {now:g}")
    seeds = "every seed" if len(chosen) == spec.seeds else f"{len(chosen)} of {spec.seeds} seeds"
    source = "the stored parameters" if parameters.arms else "a rerun"
    return Check(name=RECOMPUTES, passed=True, note=f"the metrics of {seeds} came out again from {source}")


def _failed(note: str) -> Check:
    return Check(name=RECOMPUTES, passed=False, note=note)


def _trial(spec_json: str, folder: Path, job: Job) -> dict[str, Any]:
    """Takes and gives plain values, so that it can run on any worker and be saved."""
    spec, setup = _prepared(spec_json, folder)
    side, seed, stored = job
    return asdict(family(spec.family).run(setup, arm_of(spec, side), seed, stored))


@lru_cache(maxsize=1)
def _prepared(spec_json: str, folder: Path) -> tuple[Spec, Setup]:
    """One setup for all seeds, so that what a family caches by it is shared."""
    spec = Spec.model_validate_json(spec_json)
    return spec, setup_of(spec, folder)
