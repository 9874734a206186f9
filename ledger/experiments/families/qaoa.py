"""`qaoa`: depths, starts and mixers against each other and against classical heuristics."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import Literal

import numpy as np
from pydantic import PositiveInt

from ledger import lab
from ledger.experiments import heuristics
from ledger.experiments.family import (
    OPTIMISER_TOLERANCE,
    Axes,
    Family,
    Layers,
    Metric,
    NoiseLevel,
    Options,
    Setup,
    Trial,
    require_qubits,
)
from ledger.experiments.sampling import readings
from ledger.experiments.trained import Budget, ansatz_of, depolarising, noisy_seconds, sweep_seconds
from ledger.lab import Circuit, Gate, PauliSum
from ledger.lab.ansaetze import rotations
from ledger.lab.noise import density_matrix
from ledger.lab.optimisers import Cost, minimise
from ledger.lab.problems import Problem
from ledger.lab.training import energy_cost
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

_WARM_DOUBT = 0.25  # how often each bit of a warm start is measured flipped (Egger, Mareček and Woerner 2021)
_DONOR = 2**32  # added to a seed, it names an instance that no experiment is judged on
_Landscape = tuple[Cost, Callable[[np.ndarray], np.ndarray]]  # the cost of angles, and the probabilities they give


class Conditions(Options):
    """With `choose`, only strings with exactly that many ones are feasible."""

    choose: PositiveInt | None = None
    noise: NoiseLevel = 0


class Arm(Options):
    only = dict.fromkeys(("layers", "init", "mixer"), ("method", ("qaoa",)))
    only |= {"budget": ("method", ("qaoa", "annealing"))}

    method: Literal["qaoa", "goemans-williamson", "annealing", "greedy", "random"] = "qaoa"
    layers: Layers = 2
    init: Literal["ramp", "random", "interp", "transfer", "warm"] = "ramp"
    mixer: Literal["x", "xy", "grover"] = "x"
    budget: Budget = 200


@lru_cache(maxsize=4)
def _penalised(problem: Problem, choose: int | None) -> Problem:
    """Adds w(ones - choose)², where w is the most that flipping one bit can gain."""
    if choose is None:
        return problem
    n, masks = problem.qubits, list(problem.hamiltonian.masks)
    weight = 2 * max(sum(abs(c) for c, _, z in masks if z >> q & 1) for q in range(n))
    masks += [(weight * (choose - n / 2), 0, 1 << q) for q in range(n)]
    masks += [(weight / 2, 0, 1 << a | 1 << b) for a, b in combinations(range(n), 2)]
    return Problem("file", {}, PauliSum.from_masks(n, masks))


@lru_cache(maxsize=2)
def _mixer(name: str, qubits: int, choose: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The feasible strings, and the mixer's eigenvalues and eigenvectors among them."""
    strings = np.flatnonzero(np.bitwise_count(np.arange(2**qubits)) == choose)
    ring = [1 << q | 1 << (q + 1) % qubits for q in range(qubits)]
    xy = np.isin(strings[:, None] ^ strings, ring).astype(float)
    levels, vectors = np.linalg.eigh(-xy if name == "xy" else np.full_like(xy, -4 / len(strings)))
    return strings, levels, vectors.astype(complex)


def _constrained(problem: Problem, mixer: str, choose: int) -> _Landscape:
    """Exact evolution within the feasible strings, from their equal superposition."""
    strings, levels, vectors = _mixer(mixer, problem.qubits, choose)
    costs = readings(problem.hamiltonian)[strings]
    phases, bases = (costs, levels), (vectors.T, vectors)  # each half layer is a phase, then a change of basis

    def state(angles: np.ndarray) -> np.ndarray:
        vector = np.full(len(strings), len(strings) ** -0.5, complex)
        for k, angle in enumerate(angles):
            vector = bases[k % 2] @ (np.exp(-1j * angle * phases[k % 2]) * vector)
        return vector

    def with_gradient(angles: np.ndarray) -> tuple[float, np.ndarray]:
        ket, gradient = state(angles), np.zeros(len(angles))
        value, bra = float(costs @ abs(ket) ** 2), costs * ket
        for k in reversed(range(len(angles))):
            ket, bra = (np.exp(1j * angles[k] * phases[k % 2]) * (bases[1 - k % 2] @ side) for side in (ket, bra))
            gradient[k] = 2 * np.vdot(bra, phases[k % 2] * ket).imag
        return value, gradient

    return Cost(with_gradient), lambda angles: np.bincount(strings, abs(state(angles)) ** 2, 2**problem.qubits)


def _warm(problem: Problem, layers: int, seed: int) -> Circuit:
    """Starts near one rounded solution of the relaxation, with the mixer whose ground state that is."""
    string = int(heuristics.rounded_relaxation(problem.hamiltonian, 1, np.random.default_rng(seed))[0])
    tilts = [2 * math.asin(abs((string >> q & 1) - _WARM_DOUBT) ** 0.5) for q in range(problem.qubits)]
    gates = [Gate("ry", (q,), angle=tilt) for q, tilt in enumerate(tilts)]
    for layer in range(layers):
        gates += rotations(problem.hamiltonian.masks, 2 * layer, 2.0)
        for q, tilt in enumerate(tilts):
            turn = Gate("ry", (q,), angle=tilt)
            gates += [turn.inverse(), Gate("rz", (q,), 2 * layer + 1, scale=-2.0), turn]
    return Circuit(problem.qubits, tuple(gates))


def _encoded(setup: Setup, arm: Arm, seed: int) -> Problem:
    return _penalised(setup.problem(seed), setup.conditions.choose if arm.mixer == "x" else None)


def _landscape(setup: Setup, problem: Problem, arm: Arm, layers: int, seed: int) -> _Landscape:
    if arm.mixer != "x":
        return _constrained(problem, arm.mixer, setup.conditions.choose)
    circuit = _warm(problem, layers, seed) if arm.init == "warm" else ansatz_of(problem, "qaoa", layers).circuit

    def probabilities(angles: np.ndarray) -> np.ndarray:
        if not setup.conditions.noise:
            return abs(lab.statevector(circuit, angles)) ** 2
        return density_matrix(circuit, angles, depolarising(setup.conditions.noise, times=2)).diagonal().real

    return energy_cost(circuit, problem.hamiltonian), probabilities


def _train(setup: Setup, arm: Arm, seed: int) -> Stored:
    """`interp` adds one layer at a time, stretching the last schedule (Zhou et al. 2020), all within one budget."""
    problem = _encoded(setup, arm, seed + _DONOR * (arm.init == "transfer"))
    depths, spent = range(1 if arm.init == "interp" else arm.layers, arm.layers + 1), 0
    angles = ansatz_of(problem, "qaoa", depths[0]).start(seed, "uniform" if arm.init == "random" else "default")
    for layers in depths:
        if layers > depths[0]:
            old, new = np.linspace(0, 1, layers - 1), np.linspace(0, 1, layers)
            angles = np.column_stack([np.interp(new, old, angles[half::2]) for half in (0, 1)]).ravel()
        allowed = (arm.budget - spent) // (arm.layers - layers + 1)
        found = minimise(_landscape(setup, problem, arm, layers, seed)[0], angles, "l-bfgs", allowed)
        angles, spent = found.parameters, spent + found.evaluations
    return {"parameters": angles.tolist(), "evaluations": [spent]}


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    """Every method gives a distribution over strings, and is judged by one draw from it."""
    problem, choose = setup.problem(seed), setup.conditions.choose
    costs, resources = readings(problem.hamiltonian), {}
    feasible = np.bitwise_count(np.arange(costs.size)) == choose if choose else np.ones(costs.size, bool)
    if arm.method == "qaoa":
        stored = stored or _train(setup, arm, seed)
        if len(stored["parameters"]) != 2 * arm.layers or stored["evaluations"][0] > arm.budget:
            raise InputError("the stored training does not fit the arm's layers and budget")
        landscape = _landscape(setup, _encoded(setup, arm, seed), arm, arm.layers, seed)
        chances = landscape[1](np.array(stored["parameters"]))
        resources = {"parameters": 2.0 * arm.layers, "evaluations": stored["evaluations"][0]}
    elif arm.method == "goemans-williamson":
        strings = heuristics.rounded_relaxation(problem.hamiltonian, 1000, np.random.default_rng(seed))
        chances = np.bincount(strings, minlength=costs.size) / len(strings)
    elif arm.method == "random":
        chances = feasible / feasible.sum()
    else:
        penalised = readings(_penalised(problem, choose).hamiltonian)
        chances = heuristics.greedy(penalised) if arm.method == "greedy" else heuristics.anneal(penalised, arm.budget)
    best, worst = costs[feasible].min(), costs[feasible].max()
    ratios = feasible * ((worst - costs) / (worst - best) if worst > best else 1.0)
    values = {"approximation_ratio": chances @ ratios, "optimal_probability": chances[ratios > 1 - 1e-9].sum()}
    values |= {"feasible_probability": chances[feasible].sum()} if choose else {}
    curve = [(k / 20, float(chances[ratios > k / 20 - 1e-9].sum())) for k in range(21)]
    return Trial({name: float(value) for name, value in values.items()}, resources, curve, stored or {})


def seconds(setup: Setup, arm: Arm) -> float:
    problem, choose, quantum = setup.problem(), setup.conditions.choose, arm.method == "qaoa"
    if not problem.hamiltonian.is_diagonal or any(z.bit_count() > 2 for _, _, z in problem.hamiltonian.masks):
        raise InputError("qaoa needs a cost made of Z and ZZ terms, such as the models maxcut and spin-glass.")
    if choose and (choose >= problem.qubits or arm.method == "goemans-williamson" or (quantum and arm.init == "warm")):
        raise InputError(f"choose: it must be below {problem.qubits}, and Goemans-Williamson rounding cannot keep it.")
    if not choose and (setup.metric == "feasible_probability" or (quantum and arm.mixer != "x")):
        raise InputError(
            "the xy and grover mixers and feasible_probability need a constraint: `choose` in the problem."
        )
    listing = 2e-8 * len(problem.hamiltonian) * 2**problem.qubits
    if not quantum:
        return float(0.03 + listing + (arm.method == "annealing") * arm.budget * (6e-5 + 6e-8 * 2**problem.qubits))
    if arm.init == "transfer" and setup.problem(1) is problem:
        raise InputError("init: transfer needs random instances, such as regular:10 with no `seed`.")
    if arm.init == "interp" and arm.budget < arm.layers:
        raise InputError("budget: interp needs at least one evaluation for each layer.")
    circuit, calls = ansatz_of(_encoded(setup, arm, 0), "qaoa", arm.layers).circuit, min(arm.budget, 40 * arm.layers)
    if arm.mixer == "x":
        noisy = noisy_seconds(circuit) if setup.conditions.noise else 0
        return float(0.02 + listing + calls * (1e-4 + sweep_seconds(circuit)) + noisy)
    require_qubits(problem.qubits, 14, f"The {arm.mixer} mixer")
    if setup.conditions.noise:
        raise InputError(f"noise: the {arm.mixer} mixer is simulated exactly, not as gates.")
    return float(calls * arm.layers * (1e-4 + 6e-9 * math.comb(problem.qubits, choose) ** 2))


FAMILY = Family(
    question="Which method draws better solutions of a combinatorial problem?",
    method="Each seed draws an instance, unless the problem fixes one, and starting angles, which L-BFGS trains on "
    "exact costs. Every method is judged by the distribution of one answer. The approximation ratio runs from 0 for "
    "the worst feasible string to 1 for the best, and an infeasible string scores 0. A constraint is a penalty, "
    "except for the xy and grover mixers. Transferred angles are trained on another instance and used as they are. "
    "Annealing gets one proposed flip for each evaluation of the budget. Any noise is depolarising after each CNOT, "
    "and is applied after training without it.",
    limits="The quality of answers on instances small enough to enumerate. It says nothing about run time or "
    "quantum advantage, and a classical heuristic would in practice be repeated many times.",
    problem={"model": "maxcut", "lattice": "regular:10"},
    conditions=Conditions,
    arm=Arm,
    metrics={
        "approximation_ratio": Metric("approximation ratio", "higher", 0.005, OPTIMISER_TOLERANCE),
        "optimal_probability": Metric("probability of an optimum", "higher", 0.005, OPTIMISER_TOLERANCE),
        "feasible_probability": Metric("probability of a feasible answer", "higher", 0.005, OPTIMISER_TOLERANCE),
    },
    axes=lambda _: Axes("approximation ratio", "probability of an answer at least as good", log_y=False),
    run=run,
    seconds=seconds,
)
