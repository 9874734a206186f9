"""Exact ground states: Lanczos inside particle sectors, and the closed form for the Ising chain."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ledger.lab import checkpoints
from ledger.lab.fermions import Encoding
from ledger.lab.lattices import sublattice
from ledger.lab.memory import require_memory
from ledger.lab.paulis import PauliSum, signs
from ledger.lab.problems import EXCHANGE_MODELS, Problem
from ledger.lab.sectors import Basis, Sector, SmallMatrix, dimension
from ledger.records.errors import InputError, LedgerError

if TYPE_CHECKING:
    from ledger.lab.matrix_free import MatrixFree

TOLERANCE = 1e-8  # of the residual, as a share of the sum of the terms' sizes; the energy's error is about its square
MAX_QUBITS = 40
MAX_STEPS = 5000
SMALL_MATRIX = 4 * 10**6  # states × distinct flips


@dataclass(frozen=True)
class GroundState:
    """`residual` is |Hψ - Eψ|, which bounds the distance to an eigenvalue. `dimension` is that of ψ's sector."""

    energy: float
    method: str  # "lanczos", "enumeration" or "closed form"
    residual: float
    dimension: int
    steps: int = 0
    state: np.ndarray | None = field(default=None, repr=False)


def exact_energy(problem: Problem | PauliSum, whole_space: bool = False) -> float:
    """The lowest energy at the problem's particle numbers or, with `whole_space`, at any."""
    return ground_state(problem, whole_space=whole_space).energy


def ground_state(
    problem: Problem | PauliSum,
    *,
    whole_space: bool = False,
    with_state: bool = False,
    alone: bool = False,
    checkpoint: Path | None = None,
    progress: Callable[[int, float, float], None] | None = None,
) -> GroundState:
    """The lowest level; `with_state` adds one of its vectors, on all 2^n basis states, for twice the time.

    `alone` says that this process will compute nothing else, so that a small problem is not worth loading numba for.
    A long run saves itself in the `checkpoint` folder, from which it resumes, and tells `progress` its step, energy
    and residual. Raises InputError beforehand if the vectors would not fit in memory.
    """
    problem = Problem("file", {}, problem) if isinstance(problem, PauliSum) else problem
    if not with_state and (energy := _ising_chain(problem)) is not None:
        return GroundState(energy, "closed form", 0.0, 2**problem.qubits)
    n, hamiltonian = problem.qubits, problem.hamiltonian
    if problem.integrals and problem.encoding.mapping != "jordan-wigner":  # the same spectrum, with plain sectors
        hamiltonian = Encoding(n).operator(problem.integrals.products())
    sectors = _sectors(problem, whole_space)
    size = max(dimension(n, sector) for sector in sectors)
    tables = 64 * len(hamiltonian) << (n + 1) // 2
    vectors = (48 if hamiltonian.is_real else 80) * size + (32 << n if with_state else 0)
    require_memory(vectors + tables, f"The ground state of {n} qubits")
    if n > MAX_QUBITS:
        raise InputError(f"Exact energies are limited to {MAX_QUBITS} qubits, and this problem has {n}.")
    tolerance = TOLERANCE * sum(abs(c) for c, x, z in hamiltonian.masks if x or z)
    mask = _sign_rule(problem)
    small = alone and size * len(hamiltonian.by_flip()) < SMALL_MATRIX

    def solve(sector: Sector) -> GroundState:
        basis = Basis(n, sector)
        operator = SmallMatrix(hamiltonian, basis) if small else _matrix_free(hamiltonian, basis)

        def start() -> np.ndarray:
            if hamiltonian.is_diagonal:
                return np.eye(1, basis.size, int(operator.diagonal.argmin()))[0]
            vector = np.random.default_rng(0).random(basis.size) - 0.5 if mask is None else signs(basis.states(), mask)
            return np.asarray(vector / np.linalg.norm(vector), dtype=operator.dtype)

        path = checkpoint and checkpoint / f"{checkpoints.fingerprint((hamiltonian, sector))}.lanczos"
        found, weights = _lanczos(operator, start, tolerance, path, progress)
        found = replace(found, method="enumeration") if hamiltonian.is_diagonal else found
        if not with_state:
            return found
        pair = [np.zeros(basis.size, operator.dtype), start()]
        vector = weights[0] * pair[1]
        for weight, _ in zip(weights[1:], _recurrence(operator, pair, 0.0), strict=False):
            vector += weight * pair[1]
        state = np.zeros(2**n, operator.dtype)
        state[problem.encoding.encode(basis.states()) if problem.integrals else basis.states()] = vector
        return replace(found, state=state / np.linalg.norm(vector))

    return min(map(solve, sectors), key=lambda found: found.energy)


def _matrix_free(hamiltonian: PauliSum, basis: Basis) -> "MatrixFree":
    from ledger.lab.matrix_free import MatrixFree  # loads numba

    return MatrixFree(hamiltonian, basis)


def _ising_chain(problem: Problem) -> float | None:
    """Free fermions (Pfeuty 1970): minus the sum of singular values, with the ring closed in the even sector."""
    n, bonds = problem.qubits, problem.bonds
    if problem.model != "tfim" or problem.settings["g"]:
        return None
    if any(weight <= 0 or j - i not in (1, n - 1) for i, j, weight in bonds):
        return None
    matrix = abs(problem.settings["h"]) * np.eye(n)
    for i, j, weight in bonds:
        matrix[(i, j) if j == i + 1 else (j, i)] = -weight if j == i + 1 else weight
    return -float(np.linalg.svd(matrix, compute_uv=False).sum())


def _sectors(problem: Problem, whole_space: bool) -> list[Sector]:
    """Sectors that between them are sure to hold the lowest level."""
    n = problem.qubits
    if problem.model in EXCHANGE_MODELS:
        # Every multiplet of an isotropic model has a member at the smallest magnetisation, and so has the ground
        # state of an even chain with delta > -1 (Affleck and Lieb 1986).
        delta = problem.settings.get("delta", 1.0)
        settled = delta == 1 or (delta > -1 and n % 2 == 0 and problem.settings.get("lattice", "").startswith("chain"))
        return [((2**n - 1, ones),) for ones in range(n // 2 if settled else 0, n // 2 + 1)]
    if whole_space and problem.integrals:  # spin-free, so again the smallest magnetisation has every multiplet
        (up, _), (down, _) = problem.particles
        return [((up, (total + 1) // 2), (down, total // 2)) for total in range(n + 1)]
    return [() if whole_space else problem.particles]


def _sign_rule(problem: Problem) -> int | None:
    """A mask whose Z product makes every off-diagonal element negative, if one is known (Marshall 1955).

    The ground state then has those signs (Perron-Frobenius), and a start with them skips every other symmetry sector.
    """
    if problem.model in EXCHANGE_MODELS:
        return sublattice(problem.qubits, problem.bonds)
    if problem.model in ("tfim", "spin-glass"):
        return 0 if problem.settings["h"] > 0 else 2**problem.qubits - 1
    return None


def _recurrence(
    operator: "MatrixFree | SmallMatrix", pair: list[np.ndarray], beta: float
) -> Iterator[tuple[float, float]]:
    """Yields Lanczos's (α, β), advancing `pair`, the previous and the current vector, in place."""
    while True:
        following, current = pair
        alpha = operator.step(following, current, -beta)
        following -= alpha * current
        beta = math.sqrt(np.vdot(following, following).real)
        following *= 1 / (beta or 1)
        pair.reverse()
        yield alpha, beta


def _tridiagonal(diagonal: list[float], beside: list[float]) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and vectors, the lowest first. SciPy pays for its import only on a long run."""
    if len(diagonal) < 160:
        return np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1))
    from scipy.linalg import eigh_tridiagonal

    return eigh_tridiagonal(diagonal, beside, select="i", select_range=(0, 0))


def _lanczos(
    operator: "MatrixFree | SmallMatrix",
    start: Callable[[], np.ndarray],
    tolerance: float,
    path: Path | None,
    progress: Callable[[int, float, float], None] | None,
) -> tuple[GroundState, np.ndarray]:
    """The lowest level, and its weights on the Lanczos vectors. These stay orthogonal enough until it converges."""
    pair, alphas, betas = [np.zeros(operator.diagonal.size, operator.dtype), start()], [], []
    if path and (saved := checkpoints.load(path)):
        pair[0][:], pair[1][:] = np.frombuffer(saved, operator.dtype, 2 * pair[0].size).reshape(2, -1)
        alphas, betas = np.frombuffer(saved, offset=2 * pair[0].nbytes).reshape(2, -1).tolist()
        del saved  # as large as the two vectors
    due = time.monotonic() + checkpoints.SAVE_SECONDS
    for alpha, beta in _recurrence(operator, pair, betas[-1] if betas else 0.0):
        alphas.append(alpha)
        betas.append(beta)
        test_is_dear = 100 < pair[0].size < 10**5  # the test of convergence then costs more than a step
        if test_is_dear and len(alphas) % 8 and beta > tolerance:
            continue
        values, vectors = _tridiagonal(alphas, betas[:-1])
        energy, residual = float(values[0]), float(abs(beta * vectors[-1, 0]))
        if residual <= tolerance or len(alphas) >= MAX_STEPS:
            break
        if time.monotonic() > due:
            paused = time.monotonic()
            if path:
                checkpoints.save(path, *(array.data for array in (*pair, np.array([alphas, betas]))))
            if progress:
                progress(len(alphas), energy, residual)
            due = time.monotonic() + checkpoints.SAVE_SECONDS + 10 * (time.monotonic() - paused)
    if path:
        checkpoints.discard(path)
    if residual > tolerance:
        raise LedgerError(f"Lanczos did not converge in {MAX_STEPS} steps: {energy:.10g} with residual {residual:.1e}.")
    return GroundState(energy, "lanczos", residual, pair[0].size, len(alphas)), vectors[:, 0]
