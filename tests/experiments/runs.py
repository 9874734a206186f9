"""Specs and in-process runs for the tests of experiments."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from ledger.experiments.specs import review
from ledger.experiments.trials import recompute, run_trials
from ledger.lab.parallel import parallel_map
from ledger.records.experiment import Spec
from ledger.records.settings.experiments import ExperimentSettings

here = partial(parallel_map, workers=1)


def reviewed(family="ansatz", problem=None, candidate=None, baseline=None, folder=None, **fields):
    """The review of a spec in which everything that the arms give differently varies."""
    candidate, baseline = candidate or {}, baseline or {}
    varies = [key for key in candidate | baseline if candidate.get(key) != baseline.get(key)]
    given = {"hypothesis": "It is better.", "predict": "lower", "varies": varies, "seeds": 2} | fields
    spec = Spec(family=family, problem=problem or {}, candidate=candidate, baseline=baseline, **given)
    return review(spec, ExperimentSettings(), folder)


def run(*arguments, **fields):
    """The complete spec, its result and its parameters."""
    spec = reviewed(*arguments, **fields).spec
    return spec, *run_trials(spec, spec.hash, Path(), here)


def recomputed(spec, result, parameters):
    return recompute(spec, result, parameters, Path(), here)


def values(*arguments, **fields):
    """The candidate's and the baseline's values, which are first shown to recompute."""
    spec, result, parameters = run(*arguments, **fields)
    check = recomputed(spec, result, parameters)
    assert check.passed, check.note
    return result.arms["candidate"].values, result.arms["baseline"].values


def assert_ended(pids):
    """A killed process takes a moment to go, and may linger unreaped."""
    deadline = time.monotonic() + 10
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, f"process {pid} still runs"
                time.sleep(0.02)
