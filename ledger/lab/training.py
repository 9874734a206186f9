"""One training run: an ansatz, an optimiser and a seed, on exact, sampled or noisy energies."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ledger import lab
from ledger.lab.ansaetze import Ansatz, adapt_pool, build_ansatz, check_layers, rotations
from ledger.lab.checkpoints import Journal
from ledger.lab.circuits import Circuit, check_parameters
from ledger.lab.noise import Noise, density_matrix, noisy_energy
from ledger.lab.optimisers import Cost, minimise
from ledger.lab.paulis import PauliSum
from ledger.lab.problems import Problem
from ledger.lab.shots import estimate
from ledger.records.errors import InputError

ADAPT_THRESHOLD = 1e-6  # the slope below which no generator is worth adding


@dataclass(frozen=True)
class Trained:
    """`energy` is that of the final state, with the noise but without the luck of shots.

    `history` has (evaluations spent, energy as the optimiser saw it) at each new lowest value. See `Ansatz.conserves`.
    """

    energy: float
    parameters: np.ndarray
    circuit: Circuit
    evaluations: int
    history: list[tuple[int, float]]
    conserves: bool


def train(
    problem: Problem,
    ansatz: str | Ansatz | Circuit = "hardware-efficient",
    layers: int = 1,
    *,
    optimiser: str = "l-bfgs",
    budget: int = 1000,
    seed: int = 0,
    init: str | ArrayLike = "default",
    count_circuits: bool = False,
    shots: int | None = None,
    noise: Noise | None = None,
    journal: Journal | None = None,
) -> Trained:
    """Minimises the energy within `budget` evaluations. The same arguments always give the same result.

    An energy with its gradient counts as one evaluation or, with `count_circuits`, `shots` or `noise`, as the 2p + 1
    circuits that a device would run. For "adapt", `layers` is the most generators that it may add.
    """
    if seed < 0:
        raise InputError(f"seed: {seed} is negative.")
    rng = np.random.default_rng([seed, 2])

    def cost(circuit: Circuit) -> Cost:
        plain = energy_cost(circuit, problem.hamiltonian, shots, noise, rng)
        if journal is None or plain.value is None:
            return plain
        return replace(plain, with_gradient=journal.wrap(plain.with_gradient), value=journal.wrap(plain.value))

    def fit(circuit: Circuit, start: np.ndarray, allowed: int, conserves: bool) -> Trained:
        found = minimise(cost(circuit), start, optimiser, allowed, seed, price(circuit))
        energy = _steady_energy(circuit, problem.hamiltonian, noise, found.parameters) if shots else found.value
        return Trained(energy, found.parameters, circuit, found.evaluations, found.history, conserves and not noise)

    def price(circuit: Circuit) -> int:
        return 2 * circuit.parameter_count + 1 if count_circuits or shots or noise else 1

    if ansatz != "adapt":
        chosen = build_ansatz(ansatz, problem, layers) if isinstance(ansatz, str) else ansatz
        chosen = Ansatz(chosen) if isinstance(chosen, Circuit) else chosen
        size = chosen.circuit.parameter_count
        start = chosen.start(seed, init) if isinstance(init, str) else check_parameters(init, size)
        return fit(chosen.circuit, start, budget, chosen.conserves)

    if not isinstance(init, str) or init not in ("default", "zeros"):
        raise InputError("init: adapt starts each new parameter at zero.")
    before, pool, after = adapt_pool(problem)
    best = fit(Circuit(problem.qubits, (*before, *after)), np.zeros(0), budget, bool(problem.integrals))
    for size in range(check_layers(layers)):
        # With every generator appended at angle zero, one gradient gives the slope of each.
        trial = [gate for k, generator in enumerate(pool) for gate in rotations(generator.masks, size + k)]
        probe = Circuit(problem.qubits, (*before, *trial, *after))
        spent = best.evaluations + price(probe)
        if spent >= budget or not pool:
            break
        slopes = abs(cost(probe).with_gradient(np.append(best.parameters, np.zeros(len(pool))))[1][size:])
        best = replace(best, evaluations=spent)
        if slopes.max() < ADAPT_THRESHOLD:
            break
        before += rotations(pool[int(slopes.round(9).argmax())].masks, size)
        allowed = min(budget - spent, math.ceil(2 * (budget - spent) / (layers - size)))
        grown = fit(Circuit(problem.qubits, (*before, *after)), np.append(best.parameters, 0), allowed, best.conserves)
        lower = [(spent + at, energy) for at, energy in grown.history if energy < best.history[-1][1]]
        best = replace(grown, evaluations=spent + grown.evaluations, history=best.history + lower)
    return best


def energy_cost(
    circuit: Circuit,
    hamiltonian: PauliSum,
    shots: int | None = None,
    noise: Noise | None = None,
    rng: np.random.Generator | None = None,
) -> Cost:
    """The energy, for `minimise`. With shots or noise, the gradient is a central difference of 2p more energies.

    Shots are drawn afresh at each new point, from a stream that `rng` and the point fix, so a run can be replayed.
    """
    objective = _compiled(circuit, hamiltonian)
    if shots is None and noise is None:
        return Cost(objective, objective.energy, objective.metric)
    stream = int(rng.integers(2**63)) if rng else 0
    # A sampled difference needs a wide step, and one that turns no gate far.
    step = 1e-5 if shots is None else 0.2 / max([1.0, *(abs(gate.scale) for gate in circuit.gates)])

    def value(point: np.ndarray) -> float:
        if shots is None:
            return _steady_energy(circuit, hamiltonian, noise, point)
        draws = np.random.default_rng([stream, *np.asarray(point, float).view(np.uint64).tolist()])
        state = density_matrix(circuit, point, noise) if noise else objective.state(point)
        return estimate(state, hamiltonian, shots, draws, noise.readout if noise else 0.0).value

    def with_gradient(point: np.ndarray) -> tuple[float, np.ndarray]:
        shifts = step * np.eye(len(point))
        return value(point), np.array([value(point + shift) - value(point - shift) for shift in shifts]) / (2 * step)

    return Cost(with_gradient, value, objective.metric, noisy=shots is not None)


def _steady_energy(circuit: Circuit, hamiltonian: PauliSum, noise: Noise | None, point: np.ndarray) -> float:
    if noise:
        return noisy_energy(circuit, hamiltonian, point, noise)
    return _compiled(circuit, hamiltonian).energy(point)


@lru_cache(maxsize=2)
def _compiled(circuit: Circuit, hamiltonian: PauliSum) -> "lab.Objective":
    """Seeds share one compilation."""
    return lab.compile_objective(circuit, hamiltonian, threads=1)
