"""The energy of an exchange circuit after projection on a symmetry sector, inside its magnetisation sector.

Such a circuit starts from singlets, so it keeps the magnetisation and, where that is zero, the parity under
flipping every spin. Only one of each flipped pair of amplitudes is stored, and the Hamiltonian acts on one
representative of each orbit of the group.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from ledger.lab.lattices import Bond
from ledger.lab.paulis import signs
from ledger.lab.sectors import Basis
from ledger.lab.symmetry import Projector

# (i, j, parity): multiplies the singlet (parity -1) or the triplet |01> + |10> (parity 1) of i and j by exp(iθ).
PairPhase = tuple[int, int, int]


class SpinSpace:
    """The states with `ones` qubits at 1, and the pairs of them that each bond exchanges."""

    def __init__(self, sites: int, ones: int) -> None:
        self.basis = Basis(sites, ((2**sites - 1, ones),))
        self.states = self.basis.states()[: self.basis.size >> (2 * ones == sites)]
        self.parity = (-1.0) ** ones
        self._pairs: dict[tuple[int, int], tuple[np.ndarray, float]] = {}

    def locate(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each state's amplitude is stored, and with what sign. Flipping every spin reverses the order."""
        index = self.basis.index(states)
        flipped = index >= self.states.size
        return np.where(flipped, self.basis.size - 1 - index, index), np.where(flipped, self.parity, 1.0)

    def pairs(self, i: int, j: int) -> tuple[np.ndarray, float]:
        """The positions that exchanging two spins swaps, and the sign that it gives them."""
        if (i, j) not in self._pairs:
            own = np.flatnonzero((self.states >> i ^ self.states >> j) & 1)
            other, sign = self.locate(self.states[own] ^ (1 << i | 1 << j))
            table = np.column_stack([own, other])[own < other].astype(np.uint32)
            self._pairs[i, j] = table, float(sign[0]) if own.size else 1.0
        return self._pairs[i, j]

    def singlets(self, dimers: Sequence[Sequence[int]]) -> np.ndarray:
        """The product of a singlet on each dimer, with every other qubit at 0."""
        states = np.zeros(1, np.int64)
        for a, b in dimers:
            states = np.concatenate([states | 1 << a, states | 1 << b])
        index, sign = self.locate(states)
        vector = np.zeros(self.states.size, complex)
        vector[index] = sign * signs(states, sum(1 << a for a, _ in dimers))
        return vector / np.linalg.norm(vector)


class ProjectedEnergy:
    """<ψ|PHP|ψ>/<ψ|P|ψ>, for H = Σ J (XX + YY + delta ZZ) and P the projector on a character of a group."""

    def __init__(self, space: SpinSpace, bonds: Sequence[Bond], delta: float, projector: Projector) -> None:
        self.space = space
        bits = 1 << np.array(projector.group)
        lowest = _orbit_minima(space.states, bits, space.basis.size > space.states.size)
        representatives = space.states[lowest]
        self._orbit = np.zeros(space.states.size, np.uint32)
        self._weight = np.zeros(space.states.size, np.result_type(float, *set(projector.character)))
        for row, value in zip(bits, projector.character, strict=True):
            images = np.zeros_like(representatives)
            for site, bit in enumerate(row):
                images += (representatives >> site & 1) * bit
            index, sign = space.locate(images)
            self._orbit[index] = np.arange(index.size)
            self._weight[index] += value * sign  # cancels where a state's own symmetries disagree with the character
        self._weight[abs(self._weight) < 0.5] = 0  # complex characters cancel only to rounding
        norms = np.sqrt(np.bincount(self._orbit, abs(self._weight) ** 2))
        self._weight /= np.maximum(norms, 1)[self._orbit]
        own = self._weight[lowest]
        self._columns = np.zeros((own.size, len(bonds) + 1), np.uint32)
        self._values = np.zeros(self._columns.shape, own.dtype)
        self._columns[:, -1] = np.arange(own.size)
        for k, (i, j, coupling) in enumerate(bonds):
            zz = signs(representatives, 1 << i | 1 << j)
            index, sign = space.locate(representatives ^ (zz < 0) * (1 << i | 1 << j))
            self._columns[:, k] = self._orbit[index]
            self._values[:, k] = coupling * (1 - zz) * sign * self._weight[index] / np.where(own, own, np.inf)
            self._values[:, -1] += coupling * delta * zz

    def evaluate(
        self, start: np.ndarray, gates: Sequence[PairPhase], angles: np.ndarray
    ) -> tuple[float, np.ndarray, float]:
        """The energy, its gradient, and the share of the state's norm that the projection keeps."""
        state, bra, gradient = start.copy(), np.empty_like(start), np.empty(len(gates))
        steps = [(*self.space.pairs(i, j), parity) for i, j, parity in gates]
        halves = ((np.exp(1j * angles) - 1) / 2).tolist()
        for (pairs, sign, parity), half in zip(steps, halves, strict=True):
            _turn(state, pairs, sign * parity, half)
        energy, share = _project(state, bra, self._orbit, self._weight, self._columns, self._values)
        for k, (pairs, sign, parity) in reversed(list(enumerate(steps))):
            gradient[k] = _turn_back(state, bra, pairs, sign * parity, halves[k].conjugate())
        return energy, gradient, share


@njit(cache=True, nogil=True)
def _orbit_minima(states: np.ndarray, bits: np.ndarray, flip: bool) -> np.ndarray:
    lowest = np.ones(states.size, np.bool_)
    every = (1 << bits.shape[1]) - 1
    for k in range(states.size):
        for g in range(bits.shape[0]):
            image = 0
            for site in range(bits.shape[1]):
                image += (states[k] >> site & 1) * bits[g, site]
            if image < states[k] or (flip and image ^ every < states[k]):
                lowest[k] = False
                break
    return lowest


@njit(cache=True, nogil=True, fastmath=True)
def _turn(state: np.ndarray, pairs: np.ndarray, sign: float, half: complex) -> None:
    for k in range(pairs.shape[0]):
        i, j = pairs[k, 0], pairs[k, 1]
        a, b = state[i], state[j]
        change = half * (a + sign * b)
        state[i], state[j] = a + change, b + sign * change


@njit(cache=True, nogil=True, fastmath=True)
def _turn_back(state: np.ndarray, bra: np.ndarray, pairs: np.ndarray, sign: float, half: complex) -> float:
    """Undoes a gate on both vectors, and returns the derivative by its angle."""
    slope = 0.0
    for k in range(pairs.shape[0]):
        i, j = pairs[k, 0], pairs[k, 1]
        a, b, c, d = state[i], state[j], bra[i], bra[j]
        right, left = a + sign * b, c + sign * d
        slope += left.imag * right.real - left.real * right.imag
        state[i], state[j] = a + half * right, b + sign * (half * right)
        bra[i], bra[j] = c + half * left, d + sign * (half * left)
    return slope


@njit(cache=True, nogil=True, fastmath=True)
def _project(
    state: np.ndarray, bra: np.ndarray, orbit: np.ndarray, weight: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> tuple[float, float]:
    """Returns the energy and the kept share, and sets `bra` to P(H - E)P|state> over that share."""
    kept, image = np.zeros(columns.shape[0], np.complex128), np.zeros(columns.shape[0], np.complex128)
    for k in range(state.size):
        kept[orbit[k]] += weight[k].conjugate() * state[k]
    energy, share = 0.0, 1e-300
    for row in range(kept.size):
        total = 0j
        for k in range(columns.shape[1]):
            total += values[row, k] * kept[columns[row, k]]
        image[row] = total
        energy += (kept[row].conjugate() * total).real
        share += kept[row].real ** 2 + kept[row].imag ** 2
    energy /= share
    for row in range(kept.size):
        image[row] = (image[row] - energy * kept[row]) * (1 / share)
    for k in range(state.size):
        bra[k] = weight[k] * image[orbit[k]]
    return energy, share
