"""What the families that minimise an energy share: training an arm, and measuring what it reached."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import numpy as np
from pydantic import Field, model_validator

from ledger import lab
from ledger.experiments.family import OPTIMISER_TOLERANCE, Layers, Metric, Options, Setup, Trial, require_qubits
from ledger.lab import noise
from ledger.lab.ansaetze import Ansatz, adapt_pool, build_ansatz, rotations
from ledger.lab.circuits import Circuit
from ledger.lab.decompose import cnot_count, decompose
from ledger.lab.exact import exact_energy, ground_state
from ledger.lab.problems import Problem
from ledger.lab.training import energy_cost, train
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

FixedAnsatz = Literal[
    "hardware-efficient", "hamiltonian-variational", "mps", "tree", "mera", "exchange", "uccsd", "qaoa"
]
AnyAnsatz = Literal[FixedAnsatz, "adapt", "qasm"]
LAYERED = (*get_args(FixedAnsatz), "adapt")
Budget = Annotated[int, Field(ge=1, le=10**8)]
Target = Annotated[float, Field(gt=0, lt=1)]

ENERGY_METRICS = {
    "energy_error": Metric("energy error", "lower", 1e-4, OPTIMISER_TOLERANCE),
    "relative_error": Metric("relative energy error", "lower", 1e-5, OPTIMISER_TOLERANCE / 10),
    "energy": Metric("energy", "lower", 1e-4, OPTIMISER_TOLERANCE),
}
MAX_GATES = 200_000
SMALLEST_SHOWN = 1e-10  # in a curve of energy errors


class TrainedArm(Options):
    """An ansatz and how it is trained. The angles of an OpenQASM `circuit` are where its default start is centred."""

    only = {"circuit": ("ansatz", ("qasm",)), "layers": ("ansatz", LAYERED)}

    ansatz: AnyAnsatz = "hardware-efficient"
    circuit: str | None = None
    layers: Layers = 2
    optimiser: Literal["l-bfgs", "bfgs", "adam", "gradient-descent", "natural-gradient", "spsa", "cobyla"] = "l-bfgs"
    init: Literal["default", "small", "uniform", "zeros"] = "default"
    budget: Budget = 1000

    @model_validator(mode="before")
    @classmethod
    def _file_as_ansatz(cls, given: Any) -> Any:
        named = str(given.get("ansatz")).lower().endswith(".qasm")
        return given | {"ansatz": "qasm", "circuit": given["ansatz"]} if named else given


@dataclass(frozen=True)
class Reached:
    """A trained circuit. One that was rebuilt from `stored` has no history."""

    ansatz: Ansatz
    stored: Stored
    history: Sequence[tuple[int, float]] = ()


def reach(setup: Setup, arm: TrainedArm, seed: int, stored: Stored | None, **sampling: Any) -> Reached:
    """Train the arm, or rebuild it from what training stored. `sampling` goes to `lab.training.train`."""
    if stored:
        return Reached(_rebuilt(setup.problem(seed), setup.folder, arm, stored), stored)
    # Nothing in the training of adapt is random, so that on one problem all seeds can share a run.
    shared = arm.ansatz == "adapt" and arm.optimiser != "spsa" and not sampling.get("shots")
    return _trained(setup.problem(seed), setup.folder, arm, 0 if shared else seed, **sampling)


def export(setup: Setup, arm: TrainedArm, seed: int, stored: Stored) -> tuple[str, str]:
    """The trained circuit as OpenQASM 2, and its Hamiltonian as OpenFermion text."""
    from ledger.lab.pauli_text import to_openfermion
    from ledger.lab.qasm import to_qasm

    circuit = reach(setup, arm, seed, stored).ansatz.circuit
    return to_qasm(circuit, stored["parameters"]), to_openfermion(setup.problem(seed).hamiltonian)


def measure(problem: Problem, arm: TrainedArm, reached: Reached, error_rate: float = 0.0) -> Trial:
    """The energy and size of a trained circuit, and how its error fell in training."""
    circuit, parameters = reached.ansatz.circuit, np.array(reached.stored["parameters"])
    energy = energy_cost(circuit, problem.hamiltonian).with_gradient(parameters)[0]
    bounds = {"energy_floor": exact(problem, not reached.ansatz.conserves)}
    if problem.particles:
        bounds["leakage"] = leakage(problem, lab.statevector(circuit, parameters))
    if error_rate:
        bounds["noiseless_energy"] = energy
        energy = noise.noisy_energy(decompose(circuit), problem.hamiltonian, parameters, depolarising(error_rate))
    size, spent = circuit.parameter_count, reached.stored["evaluations"][0]
    curve, history = [], reached.history
    for at in np.unique(np.geomspace(1, arm.budget, 30).round()).tolist() if history else ():
        lowest = min((value for when, value in history if when <= at), default=history[0][1])
        curve.append((at, max(abs(lowest - exact(problem)), SMALLEST_SHOWN)))
    resources = {"parameters": size, "CNOTs": cnots(circuit), "evaluations": spent}
    if arm.optimiser not in ("adam", "spsa"):  # these two plan to spend it all
        resources["share of seeds out of budget"] = float(spent > 0.98 * arm.budget)
    values = errors(problem, energy) | {"cnots": cnots(circuit), "parameter_count": size} | bounds
    return Trial(values, resources, curve, reached.stored)


def errors(problem: Problem, energy: float) -> dict[str, float]:
    """Distances from the exact energy at the problem's particle numbers, so that leaking below it is no gain."""
    error, target = abs(energy - exact(problem)), exact(problem)
    relative = error / abs(target) if abs(target) > 1e-9 else error
    return {"energy_error": error, "relative_error": relative, "energy": energy, "exact_energy": target}


def leakage(problem: Problem, state: np.ndarray) -> float:
    """The weight of a state outside the problem's particle numbers."""
    modes = np.arange(state.size)
    for mask, filled in problem.particles:
        modes = modes[np.bitwise_count(modes & mask) == filled]
    return max(0.0, 1 - float(np.sum(abs(state[problem.encoding.encode(modes)]) ** 2)))


def depolarising(error_rate: float, times: int = 1) -> noise.Noise:
    """What a problem's `noise` means, for a gate that stands for `times` CNOTs on one pair."""
    return noise.Noise(depolarising_two=1 - (1 - error_rate) ** times)


def sweep_seconds(circuit: Circuit) -> float:
    """The estimate for one state or one gradient."""
    return 3e-5 + len(circuit.gates) * (1e-7 + (4e-10 if circuit.qubits <= 16 else 1e-9) * 2**circuit.qubits)


def noisy_seconds(circuit: Circuit) -> float:
    """The estimate for one noisy simulation of a circuit compiled to CNOTs. Raises InputError if it is too wide."""
    require_qubits(circuit.qubits, noise.MAX_QUBITS, "Noise")
    return 1e-3 + 4e-5 * len(circuit.gates) + cnots(circuit) * (1e-4 + 6e-9 * 4**circuit.qubits)


def training_seconds(setup: Setup, arm: TrainedArm, count_circuits: bool = False, error_rate: float = 0.0) -> float:
    """The estimate for `reach` and `measure`. Raises InputError if the ansatz does not suit the problem."""
    if arm.ansatz == "adapt" and arm.init not in ("default", "zeros"):
        raise InputError("init: adapt starts each new parameter at zero.")
    problem, adaptive = setup.problem(), arm.ansatz == "adapt"
    circuit = _ansatz(problem, setup.folder, arm, (0,) * arm.layers).circuit
    size = circuit.parameter_count
    calls = arm.budget / (2 * size + 1 if count_circuits and arm.optimiser not in ("spsa", "cobyla") else 1)
    if arm.optimiser in ("l-bfgs", "bfgs"):
        calls = min(calls, (20 + 15 * size) * (size if adaptive else 1))
    overhead = {"cobyla": 6e-4 + 6e-5 * size, "bfgs": 2e-4 + 2e-10 * size**3}.get(arm.optimiser, 1e-4)
    each = overhead + sweep_seconds(circuit) + 2e-10 * len(problem.hamiltonian) * 2**problem.qubits
    return (calls + 20) * each + (2 * noisy_seconds(circuit) if error_rate else 0)


def match_layers(setup: Setup, candidate: Any, baseline: Any) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """Gives the arm with fewer parameters the fewest layers at which it has as many as the other."""
    arms = [candidate.in_use(), baseline.in_use()]
    if candidate.ansatz == baseline.ansatz or not all("layers" in arm for arm in arms):
        return None

    def size(name: str, layers: int) -> int:
        return layers if name == "adapt" else ansatz_of(setup.problem(), name, layers).circuit.parameter_count

    smaller, larger = sorted(arms, key=lambda arm: size(arm["ansatz"], arm["layers"]))
    first, step = size(smaller["ansatz"], 1), size(smaller["ansatz"], 2) - size(smaller["ansatz"], 1)
    smaller["layers"] = 1 - (first - size(larger["ansatz"], larger["layers"])) // max(step, 1)
    return arms[0], arms[1]


@lru_cache(maxsize=64)
def ansatz_of(problem: Problem, name: str, layers: int) -> Ansatz:
    """Seeds share one circuit. Raises InputError, before building it, for one that is too large."""
    if name == "uccsd":
        require_qubits(problem.qubits, 32, "uccsd")
    if layers > 1 and layers * len(ansatz_of(problem, name, 1).circuit.gates) > MAX_GATES:
        raise InputError(f"layers: {layers} layers of {name} would pass the limit of {MAX_GATES:,} gates.")
    return build_ansatz(name, problem, layers)


@lru_cache(maxsize=64)
def exact(problem: Problem, whole_space: bool = False) -> float:
    """Seeds share one exact energy."""
    return exact_energy(problem, whole_space)


@lru_cache(maxsize=2)
def ground_vector(problem: Problem) -> np.ndarray:
    """Seeds share one exact state, which must not be changed."""
    return np.asarray(ground_state(problem, with_state=True).state)


cnots = lru_cache(maxsize=16)(cnot_count)
_pool = lru_cache(maxsize=2)(adapt_pool)


@lru_cache(maxsize=64)
def _trained(problem: Problem, folder: Path, arm: TrainedArm, seed: int, **sampling: Any) -> Reached:
    chosen = "adapt" if arm.ansatz == "adapt" else _ansatz(problem, folder, arm, ())
    settings: dict[str, Any] = {"optimiser": arm.optimiser, "budget": arm.budget, "seed": seed, "init": arm.init}
    found = train(problem, chosen, arm.layers, **settings, **sampling)
    stored = {"parameters": found.parameters.tolist(), "evaluations": [found.evaluations]}
    if chosen == "adapt":
        pool = _pool(problem)[1]
        stored["generators"] = []
        for k in range(found.circuit.parameter_count):
            gates = [gate for gate in found.circuit.gates if gate.param == k]
            stored["generators"].append(next(j for j, term in enumerate(pool) if rotations(term.masks, k) == gates))
    return Reached(Ansatz(found.circuit, found.conserves), stored, found.history)


def _rebuilt(problem: Problem, folder: Path, arm: TrainedArm, stored: Stored) -> Ansatz:
    """The circuit that the stored angles belong to. Raises InputError if the arm could not have trained them."""
    spent, depths = stored.get("evaluations", []), stored.get("layers", [arm.layers])  # a search for depth stops early
    generators = tuple(map(int, stored.get("generators", ())))
    if len(spent) != 1 or len(depths) != 1 or "parameters" not in stored:
        raise InputError("the stored training is not complete")
    if spent[0] > arm.budget or not max(1, len(generators)) <= depths[0] <= arm.layers:
        raise InputError("the stored training went past the arm's layers or budget")
    if not all(0 <= index < len(_pool(problem)[1]) for index in generators):
        raise InputError("a stored generator is not in the pool")
    ansatz = _ansatz(problem, folder, arm.model_copy(update={"layers": int(depths[0])}), generators)
    if len(stored["parameters"]) != ansatz.circuit.parameter_count:
        raise InputError(f"the stored angles are not the {ansatz.circuit.parameter_count} of the arm's circuit")
    return ansatz


@lru_cache(maxsize=8)
def _ansatz(problem: Problem, folder: Path, arm: TrainedArm, generators: tuple[int, ...]) -> Ansatz:
    if arm.ansatz == "qasm":
        from ledger.lab.qasm import read_qasm

        if not arm.circuit:
            raise InputError("circuit: the ansatz qasm needs the name of an OpenQASM file here.")
        circuit, angles = read_qasm(folder / arm.circuit, free=True)
        if circuit.qubits != problem.qubits:
            raise InputError(f"{arm.circuit} has {circuit.qubits} qubits, and the problem has {problem.qubits}.")
        return Ansatz(circuit, centre=tuple(angles.tolist()))
    if arm.ansatz != "adapt":
        return ansatz_of(problem, arm.ansatz, arm.layers)
    before, pool, after = _pool(problem)
    gates = [gate for k, index in enumerate(generators if pool else ()) for gate in rotations(pool[index].masks, k)]
    return Ansatz(Circuit(problem.qubits, (*before, *gates, *after)), conserves=bool(problem.integrals))
