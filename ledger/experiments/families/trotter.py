"""`trotter`: product formulas against each other, against randomised ones, and against exact evolution."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ledger import lab
from ledger.experiments.family import Axes, Family, Metric, NoiseLevel, Options, Setup, Trial, require_qubits
from ledger.experiments.trained import depolarising, ground_vector, noisy_seconds
from ledger.lab import Circuit, Gate
from ledger.lab.ansaetze import Term, rotations
from ledger.lab.decompose import decompose
from ledger.lab.noise import density_matrix
from ledger.lab.optimisers import Cost, minimise
from ledger.lab.paulis import signs
from ledger.lab.problems import Problem
from ledger.lab.shots import measurement_groups
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

_SUZUKI = 1 / (4 - 4 ** (1 / 3))  # Suzuki (1991)
_VARIATIONAL_BUDGET = 100


class Conditions(Options):
    time: Annotated[float, Field(gt=0, le=1000)] = 1
    noise: NoiseLevel = 0


class Arm(Options):
    """With `gates`, the arm takes as many steps as fit in that many exponentials."""

    only = {"order": ("method", ("trotter", "randomised", "variational"))}

    method: Literal["trotter", "randomised", "qdrift", "variational"] = "trotter"
    order: Literal[1, 2, 4] = 2
    steps: Annotated[int, Field(ge=1, le=10**5)] = 8
    gates: Annotated[int, Field(ge=1, le=10**7)] | None = None
    state: Literal["random", "haar", "zero", "neel", "plus", "ground"] = "random"

    def in_use(self) -> dict[str, Any]:
        return {key: value for key, value in super().in_use().items() if key != "steps" or not self.gates}


@lru_cache(maxsize=4)
def _groups(problem: Problem) -> list[Sequence[Term]]:
    return [group.masks for group in measurement_groups(problem.hamiltonian)]


def _step(groups: Sequence[int], order: int, time: float) -> list[tuple[int, float]]:
    if order == 1:
        return [(group, time) for group in groups]
    if order == 2:
        return [(group, time / 2) for group in (*groups, *groups[::-1])]
    shares = (_SUZUKI, _SUZUKI, 1 - 4 * _SUZUKI, _SUZUKI, _SUZUKI)
    return [part for share in shares for part in _step(groups, 2, share * time)]


def _formula(problem: Problem, arm: Arm, size: int, time: float, seed: int) -> list[Term]:
    """Each exponential exp(-i c P) as (c, x, z). `size` counts samples for qdrift, and otherwise steps."""
    groups, rng = _groups(problem), np.random.default_rng([seed, size])
    if arm.method == "qdrift":  # Campbell (2019)
        terms = [term for group in groups for term in group]
        weights = np.array([abs(c) for c, _, _ in terms])
        drawn = (terms[k] for k in rng.choice(len(terms), size, p=weights / weights.sum()))
        return [(math.copysign(weights.sum() * time / size, c), x, z) for c, x, z in drawn]
    orders = [rng.permutation(len(groups)) if arm.method == "randomised" else range(len(groups)) for _ in range(size)]
    parts = [part for order in orders for part in _step(list(order), arm.order, time / size)]
    merged = [(group, sum(span for _, span in run)) for group, run in groupby(parts, key=lambda part: part[0])]
    return [(c * span, x, z) for group, span in merged for c, x, z in groups[group]]


def _size(problem: Problem, arm: Arm) -> int:
    """The steps or samples of an arm. A randomised step is priced as if it never merged with the next."""
    if arm.method == "qdrift":
        return arm.gates or arm.steps * sum(map(len, _groups(problem)))
    if not arm.gates:
        return arm.steps
    one, two = (len(_formula(problem, Arm(order=arm.order), steps, 1, 0)) for steps in (1, 2))
    if arm.method == "randomised":
        sizes = [len(group) for group in _groups(problem)]
        one = {1: sum(sizes), 2: 2 * sum(sizes) - min(sizes), 4: 10 * sum(sizes) - 9 * min(sizes)}[arm.order]
        two = 2 * one
    if arm.gates < one:
        raise InputError(f"gates: one step of order {arm.order} takes {one} exponentials.")
    return 1 + (arm.gates - one) // (two - one) if two > one else 1  # the steps of one commuting group merge


def _preparation(qubits: int, name: str, seed: int) -> Circuit:
    rng = np.random.default_rng(seed)
    tilts: dict[str, Any] = {"zero": 0, "plus": math.pi / 2, "neel": math.pi * (np.arange(qubits) % 2)}
    polar = np.broadcast_to(tilts.get(name, np.arccos(rng.uniform(-1, 1, qubits))), qubits)
    angles = {"ry": polar, "rz": rng.uniform(0, 2 * math.pi, qubits) * (name == "random")}
    return Circuit(
        qubits, tuple(Gate(g, (q,), angle=float(row[q])) for g, row in angles.items() for q in range(qubits))
    )


@lru_cache(maxsize=4)
def _ends(problem: Problem, name: str, seed: int, time: float) -> tuple[np.ndarray, np.ndarray]:
    """The initial state, and its exact evolution."""
    from scipy.sparse.linalg import expm_multiply

    start: np.ndarray
    if name == "haar":
        start = np.random.default_rng(seed).normal(size=(2**problem.qubits, 2)) @ [1, 1j]
    else:
        start = (
            ground_vector(problem) if name == "ground" else lab.statevector(_preparation(problem.qubits, name, seed))
        )
    start = start.astype(complex) / np.linalg.norm(start)
    return start, expm_multiply(-1j * time * problem.hamiltonian.to_sparse(), start)


@lru_cache(maxsize=1024)
def _pauli(qubits: int, x: int, z: int) -> tuple[np.ndarray, np.ndarray]:
    """(-iPψ)[k] = factors[k] ψ[sources[k]]"""
    strings = np.arange(2**qubits)
    return strings ^ x, (-1j) ** (1 + (x & z).bit_count() % 4) * signs(strings, z)


def _circuit(qubits: int, formula: Sequence[Term], free: bool) -> Circuit:
    gates = [gate for term in formula for gate in rotations([term], None, 2.0)]
    return Circuit(qubits, tuple(gate._replace(param=k) if free else gate for k, gate in enumerate(gates)))


def _refit(qubits: int, formula: list[Term], start: np.ndarray, target: np.ndarray) -> Stored:
    """Shifts of the formula's angles that bring its state closer to the exact one."""
    simulator = lab.compile_circuit(_circuit(qubits, formula, True), initial=start, threads=1)

    def loss(state: np.ndarray) -> tuple[float, np.ndarray]:
        overlap = np.vdot(target, state)
        return 1 - abs(overlap) ** 2, -overlap * target

    cost = Cost(lambda shifts: simulator.differentiate(shifts, loss))
    return {"parameters": minimise(cost, np.zeros(len(formula)), "l-bfgs", _VARIATIONAL_BUDGET).parameters.tolist()}


def _errors(setup: Setup, arm: Arm, seed: int, formula: Sequence[Term]) -> dict[str, float]:
    problem = setup.problem(seed)
    (state, target), n = _ends(problem, arm.state, seed, setup.conditions.time), problem.qubits
    if setup.conditions.noise:
        circuit = _preparation(n, arm.state, seed) + decompose(_circuit(n, formula, False))
        matrix = density_matrix(circuit, (), depolarising(setup.conditions.noise))
        chances, infidelity = matrix.diagonal().real, max(0.0, 1 - np.vdot(target, matrix @ target).real)
    else:
        for angle, x, z in formula:
            sources, factors = _pauli(n, x, z)
            state = math.cos(angle) * state + math.sin(angle) * factors * state[sources]
        # The part orthogonal to the target keeps its precision where one minus the overlap would lose it.
        chances, infidelity = abs(state) ** 2, np.linalg.norm(state - np.vdot(target, state) * target) ** 2
    spins = signs(np.arange(2**n), 1 << np.arange(n)[:, None])
    return {
        "state_error": math.sqrt(2 * infidelity / (1 + math.sqrt(max(0.0, 1 - infidelity)))),
        "infidelity": float(infidelity),
        "observable_error": float(abs(spins @ (chances - abs(target) ** 2)).mean()),
    }


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    """The curve is the error of the same formula at an eighth, a quarter and a half of its size."""
    problem, time = setup.problem(seed), setup.conditions.time
    size, curve = _size(problem, arm), []
    shares = (1,) if arm.method == "variational" or setup.conditions.noise else (8, 4, 2, 1)
    for part in sorted({math.ceil(size / share) for share in shares}):
        formula = _formula(problem, arm, part, time, seed)
        if arm.method == "variational":
            stored = stored or _refit(problem.qubits, formula, *_ends(problem, arm.state, seed, time))
            formula = [(c + shift / 2, x, z) for (c, x, z), shift in zip(formula, stored["parameters"], strict=True)]
        values = _errors(setup, arm, seed, formula)
        curve.append((len(formula), max(values["state_error"], 1e-12)))
    cnots = sum(2 * (x | z).bit_count() - 2 for _, x, z in formula)
    return Trial(values, {"exponentials": len(formula), "CNOTs": cnots}, curve, stored or {})


def _exponentials(problem: Problem, arm: Arm) -> int:
    size = _size(problem, arm)
    one, two = (len(_formula(problem, Arm(order=arm.order), steps, 1, 0)) for steps in (1, 2))
    return size if arm.method == "qdrift" else one + (size - 1) * (two - one)


def seconds(setup: Setup, arm: Arm) -> float:
    problem, size = setup.problem(), 2 ** setup.problem().qubits
    require_qubits(problem.qubits, 16, "Exact evolution")
    if not _groups(problem):
        raise InputError("the Hamiltonian is a constant, so nothing evolves.")
    count, norm = _exponentials(problem, arm), sum(abs(c) for group in _groups(problem) for c, _, _ in group)
    total = 0.01 + setup.conditions.time * norm * (3e-4 + 3e-8 * size * len(problem.hamiltonian))
    if setup.conditions.noise:
        if arm.state in ("haar", "ground"):
            raise InputError(f"state: with noise it must be a product state, not {arm.state}.")
        step = _formula(problem, Arm(order=1), 1, 1, 0)
        total += 2 * count / len(step) * noisy_seconds(_circuit(problem.qubits, step, False))
    return float(total + count * (3e-5 + 4e-8 * size) * (15 if arm.method == "variational" else 1))


def _match(setup: Setup, candidate: Arm, baseline: Arm) -> tuple[dict[str, Any], dict[str, Any]]:
    """Both get the larger count of exponentials."""
    counts = [_exponentials(setup.problem(), arm) for arm in (candidate, baseline)]
    equal = counts[0] == counts[1] or (candidate.gates and candidate.gates == baseline.gates)
    changes = {} if equal else {"gates": max(counts)}
    return candidate.model_copy(update=changes).in_use(), baseline.model_copy(update=changes).in_use()


FAMILY = Family(
    question="Which approximation of time evolution is closer to the exact one?",
    method="The terms are split into groups that commute qubit by qubit. Each seed draws an initial state (random: a "
    "product of random qubits) and any random choices of the formula; randomised shuffles the groups at each step. "
    "Variational refits all angles of the product formula to the exact final state, which is more than a device "
    "could know. The state error is the Bures distance, and the observable is each qubit's Z. Any noise is "
    "depolarising after each CNOT.",
    limits="Typical errors for this Hamiltonian, time and kind of state, which lie far below worst-case bounds. A "
    "random formula is judged one circuit at a time: only its mean infidelity equals that of the averaged channel.",
    problem={"model": "heisenberg", "lattice": "chain:6"},
    conditions=Conditions,
    arm=Arm,
    metrics={
        "state_error": Metric("state error", "lower", 1e-4),
        "infidelity": Metric("infidelity", "lower", 1e-6),
        "observable_error": Metric("error in Z", "lower", 1e-4),
    },
    axes=lambda _: Axes("exponentials", "state error", log_x=True),
    run=run,
    seconds=seconds,
    match=_match,
    oracle={"method": "variational"},
    noisy={"noise": 0.001},  # a formula has hundreds of CNOTs
)
