"""A Pauli sum acting inside a sector, with no matrix stored.

A vector is a row of low halves for each high half of a basis state. The operator is a sum of pieces, each a factor
that depends on the row times a signed map of the low halves, so the tables grow as the square root of the dimension.
"""

import numpy as np
from numba import njit
from numpy.typing import DTypeLike

from ledger.lab.paulis import Flips, PauliSum, signs
from ledger.lab.sectors import Basis


class MatrixFree:
    """The block of a Hamiltonian on one basis."""

    def __init__(self, hamiltonian: PauliSum, basis: Basis) -> None:
        self.dtype = np.dtype(float if hamiltonian.is_real else complex)
        groups = hamiltonian.by_flip()
        self.diagonal, tables = np.zeros(basis.size), _tables(basis, {0: groups.pop(0)}, np.dtype(float))
        _step(self.diagonal, np.ones(basis.size), np.zeros(basis.size), 0.0, *tables)
        self._tables = _tables(basis, groups, self.dtype)

    def step(self, out: np.ndarray, vector: np.ndarray, keep: float = 0.0) -> float:
        """Sets `out` to H vector + keep × out, and returns the real part of <vector|out>."""
        return float(_step(out, vector, self.diagonal, keep, *self._tables))


def _tables(basis: Basis, groups: Flips, dtype: np.dtype) -> tuple[np.ndarray, ...]:
    low_mask = basis.rank.size - 1
    low_charge, high_charge = basis.charge(basis.lows), basis.charge(basis.highs)
    factors, sources, bounds, whole = [], [], [], []
    entries = [np.zeros((3, 0))]
    count = 0
    for x, terms in groups.items():
        lows, highs = basis.lows ^ (x & low_mask), basis.highs ^ (x & ~low_mask)
        lost, gained = low_charge - basis.charge(lows), basis.charge(highs) - high_charge
        source = basis.row[highs >> basis.low_bits]
        for change in sorted(set(gained.tolist()).intersection(lost.tolist())):
            columns = np.flatnonzero(lost == change)
            pieces: dict[bytes, np.ndarray] = {}  # terms that agree on the low half, up to a sign, make one piece
            for c, z in terms:
                pattern = signs(basis.lows[columns], z)
                key = (pattern * pattern[0]).tobytes()
                pieces[key] = pieces.get(key, 0) + c * pattern[0] * signs(basis.highs, z)
            for key, factor in pieces.items():
                pattern = np.frombuffer(key)
                factors.append(factor * ((gained == change) & (source >= 0)))
                sources.append(basis.row_starts[source])
                whole.append(not x & low_mask and pattern.min() > 0)
                bounds.append(count + np.searchsorted(columns, basis.class_starts))
                entries.append(np.array([basis.rank[basis.lows[columns]], basis.rank[lows[columns]], pattern]))
                count += columns.size
    to, origin, sign = np.concatenate(entries, axis=1)

    def by_row(table: list[np.ndarray], width: int, kind: DTypeLike) -> np.ndarray:
        return np.ascontiguousarray(np.array(table, dtype=kind).reshape(len(table), width).T)

    return (
        basis.row_starts,
        basis.classes,
        by_row(factors, basis.highs.size, dtype),
        by_row(sources, basis.highs.size, np.int64),
        by_row(bounds, basis.class_starts.size, np.uint64),
        np.array(whole, dtype=bool),
        to.astype(np.uint32),
        origin.astype(np.uint32),
        sign.copy(),
    )


@njit(cache=True, nogil=True, fastmath=True)
def _step(
    out: np.ndarray,
    vector: np.ndarray,
    diagonal: np.ndarray,
    keep: float,
    row_starts: np.ndarray,
    classes: np.ndarray,
    factors: np.ndarray,
    sources: np.ndarray,
    bounds: np.ndarray,
    whole: np.ndarray,
    to: np.ndarray,
    origin: np.ndarray,
    sign: np.ndarray,
) -> float:
    overlap = 0.0
    for row in range(classes.size):
        start, stop, kind = row_starts[row], row_starts[row + 1], classes[row]
        target, own, energies = out[start:stop], vector[start:stop], diagonal[start:stop]
        for i in range(target.size):
            target[i] = keep * target[i] + energies[i] * own[i]
        for piece in range(whole.size):
            factor = factors[row, piece]
            if factor == 0:
                continue
            source = vector[sources[row, piece] :]
            if whole[piece]:
                for i in range(target.size):
                    target[i] += factor * source[i]
            else:
                for e in range(bounds[kind, piece], bounds[kind + 1, piece]):
                    target[to[e]] += factor * sign[e] * source[origin[e]]
        for i in range(target.size):
            overlap += (np.conj(own[i]) * target[i]).real
    return overlap
