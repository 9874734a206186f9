"""How often the validator finds an effect where there is none, and where there is one.

Usage: python benchmarks/verdicts.py [--time]

Every row judges experiments at the default number of seeds and the default smallest effect. With --time, it instead
times `experiment new` and `experiment run` for 20 seeds on 8 qubits, after one run that warms numba's cache.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ledger.experiments.family import Trial, family
from ledger.experiments.results import arm_result, summarise
from ledger.experiments.specs import arm_of, complete, setup_of
from ledger.experiments.verdicts import judge
from ledger.records.experiment import SIDES, Result, Spec
from ledger.records.markdown import table
from ledger.records.serial import to_yaml
from ledger.store.git import git

EXPERIMENTS = 400
Draw = Callable[[np.random.Generator, int], np.ndarray]
NOISES: dict[str, Draw] = {  # each with a standard deviation of 1
    "Normal": lambda rng, n: rng.normal(size=n),
    "Exponential": lambda rng, n: rng.exponential(size=n),
    "Heavy-tailed (t, 3 degrees)": lambda rng, n: rng.standard_t(3, n) / 3**0.5,
    "One seed in ten stuck": lambda rng, n: ((rng.random(n) < 0.1) + rng.normal(0, 0.03, n)) / 0.0909**0.5,
}
SPEC = Spec(
    family="ansatz",
    hypothesis="Four layers reach a lower error than one on the critical Ising chain.",
    problem={"model": "tfim", "lattice": "chain:8", "boundary": "open", "h": 1.0},
    candidate={"ansatz": "hamiltonian-variational", "layers": 4},
    baseline={"ansatz": "hamiltonian-variational", "layers": 1},
    predict="lower",
)


def verdict(spec: Spec, arms: np.ndarray) -> str:
    """The validator's verdict on these values of the spec's metric."""
    seeds = list(spec.seed_range)
    trials = ([Trial({str(spec.metric): float(value)}) for value in values] for values in arms)
    measured = {side: arm_result(side, seeds, row) for side, row in zip(SIDES, trials, strict=True)}
    result = Result(spec_hash=spec.hash, summary=summarise(measured, spec), seeds=seeds, arms=measured)
    return judge(spec, result, None).verdict


def synthetic(draw: Draw, shift: float) -> Counter[str]:
    """Independent noise in each arm, with the candidate lower by `shift` standard deviations."""
    spec, rng = complete(SPEC), np.random.default_rng([0, int(shift)])
    pairs = ((draw(rng, spec.seeds) - shift, draw(rng, spec.seeds)) for _ in range(EXPERIMENTS))
    return Counter(verdict(spec, 1 + 0.05 * np.array(pair)) for pair in pairs)


def trained() -> tuple[Counter[str], Counter[str]]:
    """One circuit trained from independent random starts in both arms, as it is and shifted by its own spread."""
    arm = {"ansatz": "hamiltonian-variational", "layers": 2, "init": "uniform"}
    spec = complete(SPEC.model_copy(update={"problem": {"lattice": "chain:4"}, "candidate": arm, "baseline": arm}))
    setup, options, run = setup_of(spec, None), arm_of(spec, "candidate"), family(spec.family).run
    seeds = range(EXPERIMENTS * 2 * spec.seeds)
    errors = np.reshape(
        [run(setup, options, seed, None).values["energy_error"] for seed in seeds], (EXPERIMENTS, 2, -1)
    )
    shifted = errors + np.array([[0], [errors.std()]])
    return Counter(verdict(spec, pair) for pair in errors), Counter(verdict(spec, pair) for pair in shifted)


def calibration() -> str:
    """The table of error levels and detection rates."""
    counts = {name: (synthetic(draw, 0), synthetic(draw, 1)) for name, draw in NOISES.items()}
    counts["Real training from random starts"] = trained()
    rows = [
        [name, f"{(null['supported'] + null['refuted']) / EXPERIMENTS:.2%}", f"{real['supported'] / EXPERIMENTS:.2%}"]
        for name, (null, real) in counts.items()
    ]
    return table(["Noise", "No effect: supported or refuted", "One standard deviation: supported"], rows)


def timing() -> str:
    """Median wall seconds over five new experiments."""
    times: dict[str, list[float]] = {"new": [], "run": []}
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        git(root, "init", "--quiet")
        (root / "ledger.toml").write_text("format = 1\n", encoding="utf-8")
        for repeat in range(6):
            spec = complete(SPEC.model_copy(update={"seeds": 20, "first_seed": 20 * repeat}))
            (root / "spec.yaml").write_text(to_yaml(spec), encoding="utf-8")
            for step, argument in (("new", "spec.yaml"), ("run", spec.id)):
                start = time.perf_counter()
                command = [sys.executable, "-m", "ledger", "-C", folder, "experiment", step, argument]
                subprocess.run(command, check=True, capture_output=True)
                times[step] += [time.perf_counter() - start] * (repeat > 0)
    new, run = map(statistics.median, times.values())
    return table(["experiment new", "experiment run", "Both"], [[f"{s:.2f} s" for s in (new, run, new + run)]])


if __name__ == "__main__":
    print(timing() if "--time" in sys.argv[1:] else calibration())
