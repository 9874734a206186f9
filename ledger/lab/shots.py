"""Energies estimated from a finite number of measurements."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ledger.lab.circuits import NORM_TOLERANCE, Circuit
from ledger.lab.decompose import TO_Z
from ledger.lab.gates import Gate
from ledger.lab.memory import require_memory
from ledger.lab.paulis import PauliSum, pauli_letters, signs
from ledger.records.errors import InputError

MAX_SHOTS = 10**15  # doubles count exactly up to here


class Estimate(NamedTuple):
    """An unbiased estimate, and its standard error as judged from the same shots."""

    value: float
    error: float


def _normalised(probabilities: ArrayLike) -> NDArray[np.float64]:
    values = np.asarray(probabilities, dtype=np.float64)
    if values.ndim != 1 or not abs(values.sum() - 1) < NORM_TOLERANCE or values.min() < -NORM_TOLERANCE:
        raise InputError("Probabilities must be a vector of numbers from 0 that sum to 1. Is the state normalised?")
    values = values.clip(0)
    return values / values.sum()


def sample(probabilities: ArrayLike, shots: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """The index of the basis state seen in each shot. Raises InputError unless the probabilities sum to 1."""
    if shots < 1:
        raise InputError(f"The number of shots must be at least 1, not {shots}.")
    require_memory(16 * shots, f"A list of {shots:,} shots")
    values = _normalised(probabilities)
    return rng.choice(len(values), shots, p=values)


def _basis(group: PauliSum) -> tuple[int, int]:
    basis_x = basis_z = 0
    for _, x, z in group.masks:
        basis_x, basis_z = basis_x | x, basis_z | z
    return basis_x, basis_z


def measurement_groups(hamiltonian: PauliSum) -> list[PauliSum]:
    """The terms but the identity, in groups that agree on each qubit. Largest first, each joins the first that fits."""
    groups: list[list[tuple[float, int, int]]] = []
    bases: list[tuple[int, int]] = []
    for coefficient, x, z in sorted(hamiltonian.masks, key=lambda term: -abs(term[0])):
        if not x | z:
            continue
        fits = (i for i, (bx, bz) in enumerate(bases) if not (x | z) & (bx | bz) & (x ^ bx | z ^ bz))
        if (index := next(fits, len(groups))) == len(groups):
            groups.append([])
            bases.append((0, 0))
        groups[index].append((coefficient, x, z))
        bases[index] = bases[index][0] | x, bases[index][1] | z
    return [PauliSum(hamiltonian.qubits, tuple(group)) for group in groups]


def basis_change(group: PauliSum) -> Circuit:
    """The gates after which each term of a measurement group is a product of Z."""
    letters, qubits = pauli_letters(*_basis(group))
    gates = (Gate(name, (qubit,)) for letter, qubit in zip(letters, qubits, strict=True) for name in TO_Z[letter])
    return Circuit(group.qubits, tuple(gates))


def _on_bit(matrix: NDArray[Any], array: NDArray[Any], bit: int) -> NDArray[Any]:
    """A 2x2 matrix acting on one bit of the flat index."""
    low, high = array.reshape(-1, 2, 1 << bit).transpose(1, 0, 2)
    return np.stack([row[0] * low + row[1] * high for row in matrix], axis=1).reshape(array.shape)


def _outcomes(state: NDArray[Any], group: PauliSum, readout: float) -> NDArray[np.float64]:
    """The probability of each reading in the group's basis."""
    for gate in basis_change(group).gates:
        state = _on_bit(gate.matrix(), state, gate.qubits[0] + (state.ndim - 1) * group.qubits)
        if state.ndim == 2:
            state = _on_bit(gate.matrix().conj(), state, gate.qubits[0])
    probabilities = state.diagonal().real if state.ndim == 2 else np.abs(state) ** 2
    for qubit in range(group.qubits if readout else 0):
        probabilities = _on_bit(np.array([[1 - readout, readout], [readout, 1 - readout]]), probabilities, qubit)
    return _normalised(probabilities)


def estimate(
    state: ArrayLike, hamiltonian: PauliSum, shots: int, rng: np.random.Generator, readout: float = 0.0
) -> Estimate:
    """The energy of a state vector or density matrix from `shots` measurements in all.

    Each measurement group gets two shots, and of the rest a share in proportion to the norm of its coefficients.
    Each bit is misread with probability `readout`, and that bias is not corrected. Raises InputError for too few shots.
    """
    state, size, groups = np.asarray(state), 1 << hamiltonian.qubits, measurement_groups(hamiltonian)
    if state.shape not in ((size,), (size, size)):
        raise InputError(f"A state of {hamiltonian.qubits} qubits cannot have shape {state.shape}.")
    if not 0 <= readout <= 1:
        raise InputError(f"readout is a probability, from 0 to 1, not {readout}.")
    if shots < 2 * len(groups):
        raise InputError(f"{len(groups)} measurement groups need at least {2 * len(groups)} shots, not {shots}.")
    if shots > MAX_SHOTS:
        raise InputError(f"shots: {shots}; the limit is {MAX_SHOTS:g}.")
    norms = np.cumsum([math.hypot(*(c for c, _, _ in group.masks)) for group in groups])
    shares = 2 + np.diff(np.rint((shots - 2 * len(groups)) * (norms / norms[-1:])).astype(np.int64), prepend=0)
    value, variance = sum(c for c, x, z in hamiltonian.masks if not x | z), 0.0
    for group, share in zip(groups, shares.tolist(), strict=True):
        counts = rng.multinomial(share, _outcomes(state, group, readout))
        seen = np.flatnonzero(counts)
        readings = sum(c * signs(seen, x | z) for c, x, z in group.masks)
        mean = counts[seen] @ readings / share
        value += mean
        variance += counts[seen] @ (readings - mean) ** 2 / (share - 1) / share
    return Estimate(float(value), math.sqrt(variance))
