"""Fermions on qubits: the Jordan-Wigner, parity and Bravyi-Kitaev mappings.

Each mapping stores in qubit k the parity of a run of modes that ends at mode k (Seeley, Richard and Love 2012).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ledger.lab.memory import require_memory
from ledger.lab.paulis import PauliSum

MAPPINGS: dict[str, Callable[[int], int]] = {  # the first mode of qubit k's run
    "jordan-wigner": lambda k: k,
    "parity": lambda k: 0,
    "bravyi-kitaev": lambda k: k & (k + 1),
}


@dataclass(frozen=True)
class Encoding:
    """One of MAPPINGS on `modes` fermionic modes (at most 62), with one qubit for each."""

    modes: int
    mapping: str = "jordan-wigner"

    @cached_property
    def flips(self) -> list[int]:
        """For each mode, the mask of qubits that change when it is filled or emptied."""
        start = MAPPINGS[self.mapping]
        return [sum(1 << k for k in range(j, self.modes) if start(k) <= j) for j in range(self.modes)]

    @cached_property
    def parities(self) -> list[int]:
        """For j from 0 to `modes`, the mask of qubits whose parity is that of the modes below j."""
        masks = [0]
        for k in range(self.modes):
            masks.append(masks[MAPPINGS[self.mapping](k)] | 1 << k)
        return masks

    def encode(self, occupied: ArrayLike) -> np.ndarray:
        """The basis states for the given bit masks of occupied modes."""
        masks = np.asarray(occupied, dtype=np.int64)
        return np.asarray(np.bitwise_xor.reduce([(masks >> j & 1) * flip for j, flip in enumerate(self.flips)]))

    def operator(self, products: Iterable[tuple[ArrayLike, ArrayLike]]) -> PauliSum:
        """The Hermitian part of a fermionic operator.

        Each product is (coefficients, rows of modes): a row creates on its first half and annihilates on its second.
        """
        flips, parities = np.array(self.flips), np.array(self.parities)
        total: dict[tuple[int, int], complex] = {}
        for coefficients, rows in products:
            modes = np.asarray(rows, dtype=np.int64)
            require_memory(200 * len(modes) << modes.shape[1], f"Mapping {self.modes} modes to qubits")
            value = np.asarray(coefficients, dtype=complex)[None, :]
            x, z = np.zeros(len(modes), np.int64), np.zeros((1, len(modes)), np.int64)
            # A ladder operator is X^flip (Z^parity[j] ± Z^parity[j + 1]) / 2; products are kept in the order X^x Z^z.
            for position, j in enumerate(modes.T):
                value = value * np.where(np.bitwise_count(z & flips[j]) & 1, -0.5, 0.5)
                value = np.concatenate([value, value if 2 * position < modes.shape[1] else -value])
                x, z = x ^ flips[j], np.concatenate([z ^ parities[j], z ^ parities[j + 1]])
            value = value * np.array([1, -1j, -1, 1j])[np.bitwise_count(x & z) % 4]  # XZ = -iY
            keys = zip(np.broadcast_to(x, z.shape).ravel().tolist(), z.ravel().tolist(), strict=True)
            for key, part in zip(keys, value.ravel().tolist(), strict=True):
                total[key] = total.get(key, 0) + part
        return PauliSum.from_masks(self.modes, ((c.real, *key) for key, c in total.items() if abs(c.real) > 1e-14))

    def excitation(self, modes: Sequence[int]) -> PauliSum:
        """G, such that exp(-iθG/2) = exp(θ(T - T†)/2) where T is the product on `modes`. Its terms commute."""
        return self.operator([([2j], [modes])])
