"""The ansätze that a searched circuit must beat, each trained with the search's optimiser and budget."""

from collections.abc import Iterator

import numpy as np

from ledger.experiments.discovery.fitting import Fit, Trainer
from ledger.lab import Circuit
from ledger.lab.ansaetze import Ansatz, build_ansatz
from ledger.lab.problems import EXCHANGE_MODELS, Problem
from ledger.lab.training import train

LABELS = {
    "hardware-efficient": "HEA-{}L",
    "hamiltonian-variational": "HVA-{}L",
    "mps": "MPS-{}L",
    "exchange": "EXCHANGE-{}L",
    "uccsd": "UCCSD-{}L",
    "adapt": "ADAPT-{}",
}
DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20)
MAX_GENERATORS = 80


def methods(problem: Problem) -> list[str]:
    """The baselines that apply."""
    unsuited = {"exchange": problem.model not in EXCHANGE_MODELS, "uccsd": not problem.integrals}
    return [method for method in LABELS if not unsuited.get(method)]


def baseline(method: str, trainer: Trainer) -> dict[int, Fit]:
    """The best circuit at each size that was tried: layers or, for ADAPT, generators."""
    return dict(_adapt(trainer)) if method == "adapt" else _layered(method, trainer)


def _layered(method: str, trainer: Trainer) -> dict[int, Fit]:
    """Deepens until the target is reached, then spends what is left on reaching it with fewer layers."""
    fits: dict[int, Fit] = {}

    def reaches(layers: int, share: int) -> bool:
        ansatz = build_ansatz(method, trainer.system.problem, layers)
        starts = [fits[layers].parameters] if layers in fits else []
        if below := max((depth for depth in fits if depth < layers), default=0):
            # New layers near zero leave the state alone, if they come first (CNOT, CZ) or last (rotations).
            known = fits[below].parameters
            extra = trainer.rng.normal(0, 0.02, ansatz.circuit.parameter_count - len(known))
            starts.append(np.concatenate([extra, known] if method in ("hardware-efficient", "mps") else [known, extra]))
        fits[layers] = trainer.restart(ansatz, share, starts)
        return fits[layers].error <= trainer.system.target

    for layers in DEPTHS:
        if reaches(layers, trainer.budget * (2 + layers) // 120):
            break
    else:
        if trainer.left <= 0 or not reaches(layers, trainer.left):
            return fits
    while layers > 1 and trainer.left > 0:
        layers -= 1
        if not reaches(layers, trainer.left // 2 if layers > 2 else trainer.left):
            break
    if trainer.left > 0 and fits[layers].error > trainer.system.target:
        reaches(layers, trainer.left)
    return dict(sorted(fits.items()))


def _adapt(trainer: Trainer) -> Iterator[tuple[int, Fit]]:
    """The lab's ADAPT-VQE picks the generators. Each first part of its circuit is then trained, with restarts."""
    seed = int(trainer.rng.integers(2**31))
    grown = train(trainer.system.problem, "adapt", MAX_GENERATORS, budget=trainer.budget // 2, seed=seed)
    trainer.spent += grown.evaluations
    total, point = grown.circuit.parameter_count, np.zeros(0)
    for size in range(1, total + 1):
        gates = tuple(gate for gate in grown.circuit.gates if gate.param is None or gate.param < size)
        starts = [np.append(point, 0.0), grown.parameters[:size]]
        fit = trainer.restart(Ansatz(Circuit(grown.circuit.qubits, gates)), trainer.left // (total + 1 - size), starts)
        point = fit.parameters
        yield size, fit
        if fit.error <= trainer.system.target:
            return
