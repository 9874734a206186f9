"""`measurement`: how closely a ground state's energy is estimated from the same number of Pauli measurements."""

import math
from functools import lru_cache
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ledger.experiments import sampling
from ledger.experiments.family import Axes, Family, Metric, Options, Setup, Shots, Trial, require_qubits
from ledger.experiments.trained import ground_vector
from ledger.lab import PauliSum
from ledger.lab.paulis import signs
from ledger.lab.shots import measurement_groups
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

REPEATS = 5
# A basis is 0, 1 or 2 for X, Y or Z, and a term has -1 on the qubits that it leaves alone.
_TO_Z = np.array([[[1, 1], [1, -1]], [[1, -1j], [1, 1j]], [[2**0.5, 0], [0, 2**0.5]]]) / 2**0.5
_ETA = 0.9  # Huang, Kueng and Preskill's (2021) choice


class Conditions(Options):
    shots: Shots = 1000
    readout: Annotated[float, Field(ge=0, le=0.5)] = 0


class Arm(Options):
    method: Literal["grouped", "direct", "shadows", "biased-shadows", "derandomised"] = "grouped"


@lru_cache(maxsize=4)
def _terms(hamiltonian: PauliSum) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coefficient, the letters and the group of each term but the identity."""
    rows = [(*term, k) for k, group in enumerate(measurement_groups(hamiltonian)) for term in group.masks]
    coefficients, x, z, groups = map(np.array, zip(*rows, strict=True))
    x, z = (mask[:, None] >> np.arange(hamiltonian.qubits) & 1 for mask in (x, z))
    return coefficients, np.array([-1, 0, 2, 1])[x + 2 * z], groups


def _coverage(odds: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """The chance that bases drawn with these odds on each qubit measure each term."""
    return np.asarray(np.where(letters < 0, 1, odds[np.arange(len(odds)), letters]).prod(axis=1))


@lru_cache(maxsize=4)
def _odds(hamiltonian: PauliSum, biased: bool) -> np.ndarray:
    """Uniform, or those that minimise the diagonal cost of Hadfield et al. (2022), by their damped iteration."""
    coefficients, letters, _ = _terms(hamiltonian)
    odds, uses = np.full((hamiltonian.qubits, 3), 1 / 3), letters[:, :, None] == np.arange(3)
    for _ in range(100 * biased):
        demand = np.tensordot(coefficients**2 / _coverage(odds, letters), uses, 1) + 1e-30
        odds = 0.9 * odds + 0.1 * demand / demand.sum(axis=1, keepdims=True)
    return odds


@lru_cache(maxsize=4)
def _derandomised(hamiltonian: PauliSum, shots: int) -> np.ndarray:
    """Picks each letter to lower the weighted confidence bound of Huang, Kueng and Preskill (2021) the most."""
    coefficients, letters, _ = _terms(hamiltonian)
    weights, hits = abs(coefficients) / abs(coefficients).max(), np.zeros(len(letters))
    later: np.ndarray = np.cumsum(letters[:, ::-1] >= 0, axis=1)[:, ::-1] - (letters >= 0)
    gains = 1 - (1 - (1 - math.exp(-_ETA / 2)) / 3.0**later) ** (1 / weights[:, None])
    bases = np.zeros((shots, hamiltonian.qubits), int)
    for basis in bases:
        exponents, alive = _ETA / 2 * hits / weights, np.ones(len(letters), bool)
        urgency = np.exp(exponents.min() - exponents)
        for qubit, column in enumerate(letters.T):
            scores = np.bincount(column + 1, alive * urgency * gains[:, qubit], 4)[1:]
            basis[qubit] = np.argmax(scores >= scores.max() * (1 - 1e-9))
            alive &= (column < 0) | (column == basis[qubit])
        hits += alive
    return bases


def _scheduled(hamiltonian: PauliSum, grouped: bool, shots: int) -> tuple[np.ndarray, np.ndarray]:
    """Bases for a fixed plan, and which terms each shot counts for. Shots go by the norm of a group's coefficients."""
    coefficients, letters, groups = _terms(hamiltonian)
    groups = groups if grouped else np.arange(len(letters))
    norms = np.cumsum(np.bincount(groups, coefficients**2) ** 0.5)
    extra = np.diff(np.floor((shots - len(norms)) * norms / norms[-1] + 1e-6).astype(int), prepend=0)
    owner = np.repeat(np.arange(len(norms)), 1 + extra)
    bases = np.array([letters[groups == k].max(axis=0) % 3 for k in range(len(norms))])
    return bases[owner], owner[:, None] == groups


def _errors(setup: Setup, arm: Arm, seed: int, shots: int) -> np.ndarray:
    """The error of each of REPEATS independent estimates."""
    problem, rng = setup.problem(seed), np.random.default_rng([seed, shots])
    hamiltonian, state, bits = problem.hamiltonian, ground_vector(problem), 1 << np.arange(problem.qubits)
    coefficients, letters, _ = _terms(hamiltonian)
    supports, counted, expected = (letters >= 0) @ bits, None, None
    if arm.method in ("shadows", "biased-shadows"):
        odds = _odds(hamiltonian, arm.method == "biased-shadows")
        bases = (rng.random((REPEATS * shots, problem.qubits, 1)) > odds.cumsum(axis=1)[:, :2]).sum(axis=2)
        expected = shots * _coverage(odds, letters)
    elif arm.method == "derandomised":
        bases = np.tile(_derandomised(hamiltonian, setup.conditions.shots)[:shots], (REPEATS, 1))
    else:
        bases, counted = (
            np.tile(part, (REPEATS, 1)) for part in _scheduled(hamiltonian, arm.method == "grouped", shots)
        )
    if counted is None:
        packed = (bases << 2 * np.arange(problem.qubits)).sum(axis=1)[:, None]
        places = np.where(letters < 0, 0, 4 ** np.arange(problem.qubits))
        counted = packed & 3 * places.sum(axis=1) == (places * letters).sum(axis=1)
    strings = sampling.Shots(state, len(bases)).read(rng, _TO_Z, bases)
    strings ^= (rng.random(bases.shape) < setup.conditions.readout) @ bits
    shot, term = np.nonzero(counted)
    cell, cells = shot // shots * len(letters) + term, REPEATS * len(letters)
    sums = np.bincount(cell, signs(strings[shot], supports[term]), cells).reshape(REPEATS, -1)
    hits = np.bincount(cell, minlength=cells).reshape(REPEATS, -1).clip(1) if expected is None else expected
    constant = sum(c for c, x, z in hamiltonian.masks if not x | z)
    return np.asarray(sums / hits @ coefficients + constant - hamiltonian.expectation(state))


def _fewest_shots(hamiltonian: PauliSum, arm: Arm) -> int:
    groups = _terms(hamiltonian)[2]
    return {"direct": len(groups), "grouped": int(groups.max()) + 1}.get(arm.method, 10)


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    shots, fewest = setup.conditions.shots, _fewest_shots(setup.problem().hamiltonian, arm)
    counts = [count for count in (shots // 16, shots // 4, shots) if count >= 2 * fewest or count == shots]
    curve = [(count, float(np.mean(_errors(setup, arm, seed, count) ** 2)) ** 0.5) for count in counts]
    return Trial({"error": curve[-1][1]}, {"shots": shots}, curve)


def seconds(setup: Setup, arm: Arm) -> float:
    problem, shots = setup.problem(), setup.conditions.shots
    require_qubits(problem.qubits, 16, "The family measurement")
    if not any(x or z for _, x, z in problem.hamiltonian.masks):
        raise InputError("the Hamiltonian is a constant, so there is nothing to measure.")
    if shots < (fewest := _fewest_shots(problem.hamiltonian, arm)):
        raise InputError(f"shots: {arm.method} measurement of this Hamiltonian needs at least {fewest}.")
    each = 3e-7 * problem.qubits + 1e-8 * len(problem.hamiltonian) + 2e-7 * 2 ** max(0, problem.qubits - 6)
    return float(0.01 + 3 * REPEATS * shots * each)


FAMILY = Family(
    question="Which way of measuring estimates an energy better, at equal shots?",
    method="Every shot measures each qubit of the exact ground state in X, Y or Z. Direct measures one term at a "
    "time and grouped a set that agrees on each qubit, with shots shared by the size of the coefficients. Shadows "
    "draw the bases at random, uniformly or biased towards the Hamiltonian; derandomised fixes them greedily. Each "
    f"seed gives the root-mean-square error of {REPEATS} estimates. Misread bits are not corrected.",
    limits="The error for one known observable on one state. Shadows are meant for many observables that are chosen "
    "afterwards, which this does not test, and no entangled measurement is tried.",
    problem={"model": "tfim", "lattice": "chain:6"},
    conditions=Conditions,
    arm=Arm,
    metrics={"error": Metric("error of the energy", "lower", 1e-3)},
    axes=lambda _: Axes("shots", "error of the energy", log_x=True),
    run=run,
    seconds=seconds,
    noisy={"readout": 0.02},
)
