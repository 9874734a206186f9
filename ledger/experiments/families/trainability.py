"""`trainability`: the variance of gradients at random starting points, and how fast it falls with size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ledger.experiments.family import (
    SIZED_LATTICE,
    Axes,
    Family,
    Layers,
    Metric,
    NoiseLevel,
    Options,
    Setup,
    Trial,
    resized,
)
from ledger.experiments.trained import FixedAnsatz, ansatz_of, cnots, match_layers, noisy_seconds, sweep_seconds
from ledger.lab import Circuit, PauliSum
from ledger.lab.noise import Noise, noisy_energy
from ledger.lab.problems import Problem
from ledger.lab.training import energy_cost
from ledger.records.errors import InputError, LedgerError
from ledger.records.experiment import Stored

_STEP = 1e-4
_ZERO = 1e-16  # a variance below this is rounding
_CHANNELS = {"depolarising": "depolarising_two", "damping": "damping", "dephasing": "dephasing"}


class Conditions(Options):
    """`samples` starting points make one seed's estimate."""

    noise: NoiseLevel = 0
    samples: Annotated[int, Field(ge=2, le=10**5)] = 20


class Arm(Options):
    ansatz: FixedAnsatz = "hardware-efficient"
    layers: Layers = 4
    init: Literal["uniform", "small", "default"] = "uniform"
    cost: Literal["energy", "local", "global"] = "energy"
    channel: Literal["depolarising", "damping", "dephasing"] = "depolarising"


def gradient_variance(
    circuit: Circuit, cost: PauliSum, points: Sequence[np.ndarray], noise: Noise | None = None, seed: int = 0
) -> float:
    """The variance of a partial derivative over `points`, averaged over parameters.

    With noise, the derivative along one random direction of ±1 entries estimates the same sum without bias.
    """
    if noise is None:
        slope = energy_cost(circuit, cost).with_gradient
        return float(np.var([slope(point)[1] for point in points], axis=0, ddof=1).mean())
    step = _STEP * np.random.default_rng([seed, 1]).choice([-1, 1], circuit.parameter_count)
    ends = np.array([[noisy_energy(circuit, cost, point + side, noise) for side in (step, -step)] for point in points])
    return float(np.var((ends[:, 0] - ends[:, 1]) / (2 * _STEP), ddof=1) / circuit.parameter_count)


def _cost(problem: Problem, name: str) -> PauliSum:
    """Each has the size of one Pauli string: its squared coefficients sum to 1."""
    if name != "energy":
        return PauliSum.from_masks(problem.qubits, [(1.0, 0, 3 if name == "local" else 2**problem.qubits - 1)])
    terms = [(c, x, z) for c, x, z in problem.hamiltonian.masks if x or z]
    return PauliSum.from_masks(problem.qubits, terms) * (1 / (math.hypot(*(c for c, _, _ in terms)) or 1))


@lru_cache(maxsize=2)
def _sizes(setup: Setup) -> list[Setup]:
    """The problem on 4 or 5 sites and then two more at a time. Noise is costly, so it gets these only when needed."""
    shape = SIZED_LATTICE.fullmatch(lattice := str(setup.system.get("lattice")))
    if not shape or (setup.conditions.noise and setup.metric != "decay_rate"):
        return [setup]
    counts = range(int(shape[2]) - 2, max(3, int(shape[3] or 0)), -2)
    lattices = (lattice.replace(shape[2], str(sites), 1) for sites in reversed(counts))
    return [*(replace(setup, system=resized(setup.system, name)) for name in lattices), setup]


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    level, samples = setup.conditions.noise, setup.conditions.samples
    noise, curve = Noise(**{_CHANNELS[arm.channel]: level}) if level else None, []
    for problem in (size.problem(seed) for size in _sizes(setup)):
        ansatz = ansatz_of(problem, arm.ansatz, arm.layers)
        points = [ansatz.start(seed * samples + k, arm.init) for k in range(samples)]
        variance = gradient_variance(ansatz.circuit, _cost(problem, arm.cost), points, noise, seed)
        curve.append((problem.qubits, max(variance, _ZERO)))
    values = {"gradient_variance": variance}
    qubits, variances = zip(*curve, strict=True)
    if len(curve) > 1 and min(variances) > _ZERO:
        values["decay_rate"] = -float(np.polyfit(qubits, np.log2(variances), 1)[0])
    elif setup.metric == "decay_rate":
        raise LedgerError(f"{arm.ansatz} has no gradient of the {arm.cost} cost at all, and so no rate of decay")
    resources: dict[str, float] = {"parameters": ansatz.circuit.parameter_count, "CNOTs": cnots(ansatz.circuit)}
    return Trial(values, resources, curve if len(curve) > 1 else ())


def seconds(setup: Setup, arm: Arm) -> float:
    if setup.metric == "decay_rate" and len(_sizes(setup)) < 2:
        raise InputError("decay_rate needs a chain, complete, regular or random lattice of 6 sites or more.")
    if arm.channel != "depolarising" and not setup.conditions.noise:
        raise InputError(f"channel: {arm.channel} needs `noise` in the problem.")
    circuits = [ansatz_of(size.problem(), arm.ansatz, arm.layers).circuit for size in _sizes(setup)]
    if not circuits[0].parameter_count:
        raise InputError(f"ansatz: {arm.ansatz} has no parameters on this problem.")
    each = sum(noisy_seconds(c) if setup.conditions.noise else 1e-4 + sweep_seconds(c) for c in circuits)
    return float(2 * setup.conditions.samples * each)


FAMILY = Family(
    question="Whose gradients stay larger as the circuit grows?",
    method="Each seed draws starting points, and gives the variance of a partial derivative over them, averaged over "
    "the parameters. The cost is the energy scaled to the norm of one Pauli string, Z on the first two qubits "
    "(local), or Z on all (global). The decay rate is the slope of -log2(variance) against qubits, at fixed layers. "
    "Depolarising noise follows each two-qubit gate; damping and dephasing follow every gate.",
    limits="The size of gradients at the start, on a few qubits. That cannot tell an exponential decay from a "
    "polynomial one, and a large gradient does not promise a good minimum. A parameter that many gates share has a "
    "larger derivative for that reason alone.",
    problem={"model": "tfim", "lattice": "chain:8"},
    conditions=Conditions,
    arm=Arm,
    metrics={
        "gradient_variance": Metric("gradient variance", "higher", 1e-5),
        "decay_rate": Metric("decay rate in bits per qubit", "lower", 0.02),
    },
    axes=lambda _: Axes("qubits", "gradient variance"),
    run=run,
    seconds=seconds,
    match=match_layers,
    noisy={"noise": 0.01, "samples": 5},
)
