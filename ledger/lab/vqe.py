"""A whole variational calculation: the choice of ansatz, several starts, and a result that others can recompute.

The exact energy is computed last, for the report alone.
"""

import os
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ledger import __version__
from ledger.lab.ansaetze import ANSAETZE, MAX_LAYERS, Ansatz, build_ansatz
from ledger.lab.checkpoints import Journal, fingerprint
from ledger.lab.circuits import Circuit
from ledger.lab.decompose import cnot_count
from ledger.lab.exact import exact_energy
from ledger.lab.memory import available_memory, require_memory
from ledger.lab.noise import Noise, check_width
from ledger.lab.parallel import parallel_map
from ledger.lab.pauli_text import to_qiskit
from ledger.lab.problems import EXCHANGE_MODELS, Problem
from ledger.lab.qasm import read_qasm, to_qasm
from ledger.lab.training import train
from ledger.records.errors import InputError

MAX_PARAMETERS = 2000  # BFGS holds a square matrix of this side


@dataclass(frozen=True)
class Choices:
    """What to train and how; None leaves the choice to the program. `ansatz` is a name or an OpenQASM file.

    Any of `optimiser`, `budget`, `starts`, `shots` and `noise` asks for plain training, which is never projected.
    """

    ansatz: str | None = None
    layers: int | None = None
    max_parameters: int | None = None
    seed: int = 0
    projection: bool = True
    optimiser: str | None = None
    budget: int | None = None
    starts: int | None = None
    shots: int | None = None
    noise: Noise | None = None


@dataclass(frozen=True)
class Machine:
    """Where the work runs (see `parallel_map`), the folder for its checkpoints, and who hears of its progress."""

    workers: int | None = None
    scheduler: str | None = None
    checkpoints: Path | None = None
    progress: Callable[[str], None] = field(default=lambda line: None)

    def __post_init__(self) -> None:
        if self.scheduler and self.workers:
            raise InputError("workers: a Dask scheduler decides that itself; give one or the other.")


@dataclass(frozen=True)
class Result:
    """Everything needed to recompute `energy` elsewhere. docs/lab.md describes each field."""

    energy: float
    exact_energy: float
    exact_space: str
    ansatz: str
    layers: int | None
    optimiser: str
    seed: int
    evaluations: int
    parameter_count: int
    gate_counts: dict[str, int]
    cnot_count: int
    depth: int
    projected: bool
    group_order: int | None
    kept_share: float | None
    projector: list[dict[str, Any]] | None
    parameters: list[float]
    qasm: str
    hamiltonian: list[tuple[str, float]]
    shots: int | None
    noise: Noise | None


def vqe(problem: Problem, choices: Choices | None = None, machine: Machine | None = None) -> Result:
    """The lowest energy found. It depends on the problem and the choices, never on the machine or an interruption.

    Raises InputError, before any work, for choices that contradict each other or a job that cannot fit in memory.
    """
    choices, machine = choices or Choices(), machine or Machine()
    for name in ("layers", "max_parameters", "budget", "starts", "shots"):
        if (value := getattr(choices, name)) is not None and value < 1:
            raise InputError(f"{name.replace('_', '-')}: {value}; it needs at least 1.")
    if choices.seed < 0:
        raise InputError(f"seed: {choices.seed} is negative.")
    if choices.noise:
        check_width(problem.qubits)
    if machine.checkpoints:
        job = fingerprint((__version__, problem, problem.hamiltonian, choices))
        machine = replace(machine, checkpoints=machine.checkpoints / job)
    plain = any((choices.optimiser, choices.budget, choices.starts, choices.shots, choices.noise))
    exchange = problem.model in EXCHANGE_MODELS and choices.ansatz in (None, "exchange")
    result = (_projected if exchange and choices.projection and not plain else _trained)(problem, choices, machine)
    if machine.checkpoints:
        shutil.rmtree(machine.checkpoints, ignore_errors=True)
    return result


def sweep(
    solver: Callable[[Problem, Machine], Any], method: object, problems: list[Problem], machine: Machine
) -> list[Any]:
    """`solver`'s JSON result for each problem, one process to a point.

    The `repr` of `method` tells one solver's checkpoints from another's.
    """
    job = fingerprint((__version__, method, [(problem, problem.hamiltonian) for problem in problems]))
    folder = machine.checkpoints and machine.checkpoints / job
    inner = Machine(1, None, None if machine.scheduler else folder, machine.progress)
    largest = max(problems, key=lambda problem: problem.qubits)
    fits = machine.workers or machine.scheduler or 64 << largest.qubits < available_memory() // (os.cpu_count() or 1)
    results = parallel_map(
        lambda index: solver(problems[index], inner),
        range(len(problems)),
        workers=machine.workers if fits else 1,
        scheduler=machine.scheduler,
        checkpoint=folder,
        progress=_counter(machine, "Sweep"),
    )
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
    return results


def _projected(problem: Problem, choices: Choices, machine: Machine) -> Result:
    from ledger.lab import exchange  # loads numba and scipy

    size = _allowance(problem, choices)
    if choices.layers and problem.lattice:
        size = choices.layers * len(problem.lattice.bonds) * (1 if problem.settings.get("delta", 1) == 1 else 2)
        _check_size("exchange", size, choices)
    machine = _fitted(machine, problem, exchange.memory_needed(problem))
    found = exchange.search(problem, size, choices.seed, partial(_round, machine))
    group, character = found.projector.group, found.projector.character
    result = _result(problem, choices, found.circuit, found.parameters, found.energy, found.evaluations, True)
    if len(group) == 1:
        return result
    projector = [
        {"permutation": list(g), "character": [value.real, value.imag] if isinstance(value, complex) else value}
        for g, value in zip(group, character, strict=True)
    ]
    return replace(result, projected=True, group_order=len(group), kept_share=found.share, projector=projector)


def _trained(problem: Problem, choices: Choices, machine: Machine) -> Result:
    machine = _fitted(machine, problem, 64 << problem.qubits)
    if choices.optimiser is None:
        choices = replace(choices, optimiser="spsa" if choices.shots else "bfgs")
    entrants = _entrants(problem, choices)
    starts = choices.starts or (2 if choices.noise or problem.qubits > 14 else 8)
    jobs = [
        (name, layers, ansatz, choices.seed * starts + start)
        for name, layers, ansatz in entrants
        for start in range(1 if name in ("adapt", "uccsd") and not choices.starts else starts)
    ]
    runs = _round(machine, "Starts", partial(_train, problem, choices, machine), jobs)
    (name, layers, _, _), best = min(zip(jobs, runs, strict=True), key=lambda pair: pair[1]["energy"])
    circuit, spent = Circuit.from_gates(problem.qubits, best["gates"]), sum(run["evaluations"] for run in runs)
    result = _result(problem, choices, circuit, np.array(best["parameters"]), best["energy"], spent, best["conserves"])
    return replace(result, ansatz=name, layers=layers)


def _train(
    problem: Problem, choices: Choices, machine: Machine, job: tuple[str, int, Ansatz | None, int]
) -> dict[str, Any]:
    name, layers, ansatz, seed = job
    path = (
        machine.checkpoints / f"{fingerprint(job)}.journal" if machine.checkpoints and not machine.scheduler else None
    )
    journal = Journal(
        path, lambda calls, energy: machine.progress(f"{name}, start {seed}: {energy:.8f} at call {calls}")
    )
    size = ansatz.circuit.parameter_count if ansatz else layers
    budget = 2000 if ansatz else 100 * layers
    if (choices.shots or choices.noise) and choices.optimiser not in ("spsa", "cobyla"):
        budget = budget // 20 * (2 * size + 1)  # fewer gradients, since each costs that many energies
    found = train(
        problem,
        ansatz or name,
        layers,
        optimiser=choices.optimiser or "bfgs",
        budget=choices.budget or budget,
        seed=seed,
        shots=choices.shots,
        noise=choices.noise,
        journal=journal,
    )
    return {
        "energy": found.energy,
        "parameters": found.parameters.tolist(),
        "gates": found.circuit.to_gates(),
        "evaluations": found.evaluations,
        "conserves": found.conserves,
    }


def _entrants(problem: Problem, choices: Choices) -> list[tuple[str, int, Ansatz | None]]:
    """The ansätze to train, each with its layers: the one named or else those that suit the problem and fit."""
    if choices.ansatz and choices.ansatz not in ANSAETZE:
        return [(Path(choices.ansatz).name, 1, _from_file(problem, choices))]
    if choices.ansatz:
        names = [choices.ansatz]
    elif problem.model in EXCHANGE_MODELS:
        names = ["exchange"]
    elif problem.hamiltonian.is_diagonal and not problem.particles:
        names = ["qaoa"]
    elif problem.model == "molecule":
        names = ["uccsd"]
    elif problem.particles or (problem.model == "tfim" and not problem.settings["g"]):
        names = ["hamiltonian-variational"]
    else:
        names = ["hamiltonian-variational", "hardware-efficient"]
    if not choices.ansatz and not choices.layers and problem.model in ("hubbard", "file") and _adapt_suits(problem):
        names.append("adapt")
    entrants, refusal = [], None
    for name in names:
        try:
            entrants.append((name, *_sized(name, problem, choices)))
        except InputError as error:
            refusal = error
    if refusal and not entrants and (choices.ansatz or choices.layers or not _adapt_suits(problem)):
        raise refusal
    return entrants or [("adapt", *_sized("adapt", problem, choices))]


def _adapt_suits(problem: Problem) -> bool:
    """Its pool of Pauli strings would not keep the particles of a file's Hamiltonian."""
    return bool(problem.integrals) or not problem.particles


def _allowance(problem: Problem, choices: Choices) -> int:
    """The parameters that a circuit gets if its layers are not given."""
    return min(choices.max_parameters or 4 * problem.qubits, 16 * problem.qubits)


def _sized(name: str, problem: Problem, choices: Choices) -> tuple[int, Ansatz | None]:
    """The layers asked for, or as many as the allowance of parameters holds."""
    allowed = _allowance(problem, choices)
    if name == "adapt":
        _check_size(name, choices.layers or allowed, choices)
        return choices.layers or allowed, None
    layers = choices.layers or (1 if name == "uccsd" else 4 if name == "qaoa" and not choices.max_parameters else 0)
    if not layers:
        one, two = (build_ansatz(name, problem, k).circuit.parameter_count for k in (1, 2))
        layers = min(MAX_LAYERS, max(1, 1 + (allowed - one) // max(two - one, 1)))
    ansatz = build_ansatz(name, problem, layers)
    _check_size(f"{name} with {layers} layer(s)", ansatz.circuit.parameter_count, choices)
    return layers, ansatz


def _from_file(problem: Problem, choices: Choices) -> Ansatz:
    path = Path(str(choices.ansatz))
    if not path.suffix and not path.exists():
        raise InputError(f"ansatz: {choices.ansatz!r} is neither an OpenQASM file nor one of {', '.join(ANSAETZE)}.")
    if choices.layers:
        raise InputError("layers: an OpenQASM file is trained as it is written; leave the layers out.")
    circuit, angles = read_qasm(path, free=True)
    if circuit.qubits != problem.qubits:
        raise InputError(f"{path}: the circuit has {circuit.qubits} qubits and the problem has {problem.qubits}.")
    _check_size(path.name, circuit.parameter_count, choices)
    return Ansatz(circuit, centre=tuple(map(float, angles)))


def _check_size(name: str, size: int, choices: Choices) -> None:
    if size > (allowed := min(choices.max_parameters or MAX_PARAMETERS, MAX_PARAMETERS)):
        raise InputError(f"{name} has {size} parameters, and at most {allowed} are allowed.")


def _fitted(machine: Machine, problem: Problem, memory: int) -> Machine:
    """Refuses a job that one process cannot hold, and starts no more workers than fit."""
    require_memory(memory * (machine.workers or 1), f"VQE on {problem.qubits} qubits")
    if machine.workers or machine.scheduler or problem.qubits <= 16:
        return machine
    from joblib import cpu_count

    return replace(machine, workers=max(1, min(cpu_count(), available_memory() // memory)))


def _round(machine: Machine, title: str, function: Callable[[Any], Any], items: list[Any]) -> list[Any]:
    runs = parallel_map(
        function,
        items,
        workers=machine.workers,
        scheduler=machine.scheduler,
        checkpoint=machine.checkpoints and machine.checkpoints / fingerprint(title),
        progress=_counter(machine, title),
    )
    machine.progress(f"{title}: lowest energy {min(run['energy'] for run in runs):.10f}")
    return runs


def _counter(machine: Machine, title: str) -> Callable[[int, int], None]:
    """Reports how many jobs are done, at most every five seconds."""
    due = time.monotonic() + 5

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due and done < total:
            machine.progress(f"{title}: {done} of {total}")
            due = time.monotonic() + 5

    return report


def _result(
    problem: Problem,
    choices: Choices,
    circuit: Circuit,
    parameters: np.ndarray,
    energy: float,
    evaluations: int,
    conserves: bool,
) -> Result:
    in_sector = conserves and bool(problem.particles)
    return Result(
        energy=energy,
        exact_energy=exact_energy(problem, whole_space=not in_sector),
        exact_space="sector" if in_sector else "whole",
        ansatz="exchange",
        layers=choices.layers,
        optimiser=choices.optimiser or "bfgs",
        seed=choices.seed,
        evaluations=evaluations,
        parameter_count=circuit.parameter_count,
        gate_counts=circuit.counts(),
        cnot_count=cnot_count(circuit),
        depth=circuit.depth,
        projected=False,
        group_order=None,
        kept_share=None,
        projector=None,
        parameters=parameters.tolist(),
        qasm=to_qasm(circuit, parameters),
        hamiltonian=to_qiskit(problem.hamiltonian),
        shots=choices.shots,
        noise=choices.noise,
    )
