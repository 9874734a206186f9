"""Sectors of fixed particle numbers, indexed through the high and the low bits of each state apart (Lin 1990)."""

import math

import numpy as np

from ledger.lab.paulis import PauliSum

Sector = tuple[tuple[int, int], ...]  # (mask of qubits, how many of them are 1); the masks are disjoint


def dimension(qubits: int, sector: Sector) -> int:
    free = qubits - sum(mask.bit_count() for mask, _ in sector)
    return math.prod(math.comb(mask.bit_count(), count) for mask, count in sector) << free


class Basis:
    """The states of a sector, in ascending order."""

    def __init__(self, qubits: int, sector: Sector) -> None:
        self.sector, self.low_bits = sector, qubits // 2
        lows, highs = np.arange(1 << self.low_bits), np.arange(1 << qubits - self.low_bits) << self.low_bits
        self.lows = lows[np.argsort(self.charge(lows), kind="stable")]
        charges, firsts, sizes = np.unique(self.charge(self.lows), return_index=True, return_counts=True)
        self.class_starts = np.append(firsts, lows.size)  # a class is the low halves of one charge
        self.rank = np.empty_like(lows)
        self.rank[self.lows] = lows - np.repeat(firsts, sizes)
        wanted = sum(count << 8 * k for k, (_, count) in enumerate(sector)) - self.charge(highs)
        kept = np.isin(wanted, charges)
        self.highs, self.classes = highs[kept], np.searchsorted(charges, wanted[kept])
        self.row_starts = np.append(0, np.cumsum(sizes[self.classes]))
        self.row = np.where(kept, np.cumsum(kept) - 1, -1)
        self.size = int(self.row_starts[-1])

    def charge(self, states: np.ndarray) -> np.ndarray:
        """All the particle numbers of each state, packed in one number that adds over the two halves."""
        counts = (np.bitwise_count(states & mask).astype(np.int64) << 8 * k for k, (mask, _) in enumerate(self.sector))
        return sum(counts, np.zeros_like(states))

    def states(self) -> np.ndarray:
        sizes = np.diff(self.row_starts)
        shifts = np.repeat(self.class_starts[self.classes] - self.row_starts[:-1], sizes)
        return np.asarray(np.repeat(self.highs, sizes) | self.lows[np.arange(self.size) + shifts])

    def index(self, states: np.ndarray) -> np.ndarray:
        """The position of each state, which must be in the sector."""
        return np.asarray(self.row_starts[self.row[states >> self.low_bits]] + self.rank[states % self.rank.size])


class SmallMatrix:
    """The block of a Hamiltonian on one basis, stored. It is slower than `MatrixFree`, but needs no compiler."""

    def __init__(self, hamiltonian: PauliSum, basis: Basis) -> None:
        states, groups = basis.states(), hamiltonian.by_flip()
        values = hamiltonian.bands(states)
        self.dtype = values.dtype
        self.diagonal = values[0].real.copy()
        rows, flips = np.nonzero((values != 0).T | (np.arange(len(groups)) == 0))
        targets = states[rows] ^ np.array(list(groups))[flips]
        inside = basis.charge(targets) == basis.charge(states[:1])
        self._values, self._columns = values[flips, rows][inside], basis.index(targets[inside])
        self._starts = np.searchsorted(rows[inside], np.arange(basis.size))
        self._products = np.empty_like(self._values)

    def step(self, out: np.ndarray, vector: np.ndarray, keep: float = 0.0) -> float:
        """As `MatrixFree.step`."""
        vector.take(self._columns, out=self._products, mode="wrap")
        self._products *= self._values
        out[:] = keep * out + np.add.reduceat(self._products, self._starts)
        return float(np.vdot(vector, out).real)
