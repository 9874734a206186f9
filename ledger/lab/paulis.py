"""Hermitian operators as real sums of Pauli strings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Complex
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ledger.lab.circuits import check_qubit_count
from ledger.lab.memory import require_memory
from ledger.records.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from ledger.lab.objective import Observable

# Rounding in a fermion mapping leaves imaginary parts near 1e-16 of the largest coefficient.
IMAGINARY_TOLERANCE = 1e-12
MAX_COEFFICIENT = 1e100  # so that squares of energies stay finite
Flips = dict[int, list[tuple[complex, int]]]
_LABEL = re.compile(r"(?:[IXYZ][0-9]{1,9}\s*)*|I")
_FACTOR = re.compile(r"([IXYZ])([0-9]+)")


def pauli_masks(letters: Iterable[str], qubits: Iterable[int]) -> tuple[int, int]:
    """(x, z): bit q of x is set where qubit q has X or Y, and of z where it has Z or Y."""
    x = z = 0
    for letter, qubit in zip(letters, qubits, strict=True):
        x |= (letter in "XY") << qubit
        z |= (letter in "YZ") << qubit
    return x, z


def pauli_letters(x: int, z: int) -> tuple[str, tuple[int, ...]]:
    """The inverse of `pauli_masks`: the letters other than I, and their qubits in ascending order."""
    qubits = tuple(qubit for qubit in range((x | z).bit_length()) if (x | z) >> qubit & 1)
    return "".join("IXZY"[(x >> qubit & 1) + 2 * (z >> qubit & 1)] for qubit in qubits), qubits


def signs(states: NDArray[Any], mask: int | NDArray[Any]) -> NDArray[np.float64]:
    """The eigenvalue, on each basis state, of the product of Z over `mask`."""
    return np.asarray(1.0 - 2.0 * (np.bitwise_count(states & mask) & 1))


def parse_label(label: str, qubits: int) -> tuple[int, int]:
    """The masks of a label such as "Z0 X3"; "" and "I" are the identity. Raises InputError for anything else."""
    if not isinstance(label, str) or not _LABEL.fullmatch(label.strip().upper()):
        raise InputError(f'{label!r} is not a Pauli string. Write a letter and a qubit for each factor: "Z0 X3".')
    factors = _FACTOR.findall(label.upper())
    sites = [int(site) for _, site in factors]
    if len(set(sites)) < len(sites):
        raise InputError(f"{label!r} names a qubit twice.")
    if sites and max(sites) >= qubits:
        raise InputError(f"{label!r} acts on qubit {max(sites)}, but the qubits are 0 to {qubits - 1}.")
    return pauli_masks((letter for letter, _ in factors), sites)


def _label(x: int, z: int) -> str:
    return " ".join(f"{letter}{qubit}" for letter, qubit in zip(*pauli_letters(x, z), strict=True))


@dataclass(frozen=True)
class PauliSum:
    """`masks` holds (coefficient, x, z) for each distinct string, in order of first mention. See `pauli_masks`."""

    qubits: int
    masks: tuple[tuple[float, int, int], ...] = ()

    @classmethod
    def from_terms(cls, qubits: int, terms: Iterable[tuple[complex, str]]) -> "PauliSum":
        """The sum of terms such as (-1.0, "Z0 Z1"). Raises InputError if one is malformed or it is not Hermitian."""
        qubits = check_qubit_count(qubits)
        masks: list[tuple[Any, int, int]] = []
        for term in terms:
            if not isinstance(term, tuple | list) or len(term) != 2 or not isinstance(term[0], Complex):
                raise InputError(f'A term is a coefficient and a Pauli string, as in (-1.0, "Z0 Z1"), not {term!r}.')
            masks.append((term[0], *parse_label(term[1], qubits)))
        return cls.from_masks(qubits, masks)

    @classmethod
    def from_masks(cls, qubits: int, masks: Iterable[tuple[complex, int, int]]) -> "PauliSum":
        """Adds up equal strings and drops those that cancel exactly. Raises InputError if it is not Hermitian."""
        total: dict[tuple[int, int], complex] = {}
        for coefficient, x, z in masks:
            total[int(x), int(z)] = total.get((x, z), 0.0) + complex(coefficient)
        tolerance = IMAGINARY_TOLERANCE * max((abs(value.real) for value in total.values()), default=0.0)
        for (x, z), value in total.items():
            if (x | z) >> qubits:
                raise InputError(f"A term acts outside qubits 0 to {qubits - 1}.")
            if not (abs(value.real) < MAX_COEFFICIENT and abs(value.imag) <= tolerance):
                name, wanted = _label(x, z) or "I", f"real, finite and below {MAX_COEFFICIENT:g}"
                raise InputError(f"The coefficient of {name} must be {wanted}, not {value}.")
        return cls(qubits, tuple((value.real, x, z) for (x, z), value in total.items() if value.real))

    @property
    def terms(self) -> list[tuple[float, str]]:
        """What `from_terms` reads back. The identity's label is empty."""
        return [(coefficient, _label(x, z)) for coefficient, x, z in self.masks]

    @property
    def is_real(self) -> bool:
        """Whether the matrix is real: every string has an even number of Y."""
        return not any((x & z).bit_count() & 1 for _, x, z in self.masks)

    @property
    def is_diagonal(self) -> bool:
        return not any(x for _, x, _ in self.masks)

    def __len__(self) -> int:
        return len(self.masks)

    def __iter__(self) -> Iterator[tuple[float, str]]:
        return iter(self.terms)

    def __add__(self, other: "PauliSum") -> "PauliSum":
        return PauliSum.from_masks(max(self.qubits, other.qubits), self.masks + other.masks)

    def __mul__(self, factor: float) -> "PauliSum":
        return PauliSum.from_masks(self.qubits, ((factor * c, x, z) for c, x, z in self.masks))

    __rmul__ = __mul__

    def __getstate__(self) -> dict[str, Any]:
        return {"qubits": self.qubits, "masks": self.masks}

    @cached_property
    def _compiled(self) -> "Observable":
        from ledger.lab.objective import Observable

        return Observable(self)

    def apply(self, state: ArrayLike) -> NDArray[Any]:
        """H|state> as a new vector, which is real if both are."""
        return self._compiled.apply(state)

    def expectation(self, state: ArrayLike) -> float:
        """<state|H|state>, without dividing by the norm."""
        return float(np.vdot(np.asarray(state), self.apply(state)).real)

    def by_flip(self) -> Flips:
        """For each mask x, 0 first, the (c, z) such that the element <s|H|s ^ x> is the sum of c × signs(s, z)."""
        groups: Flips = {0: []}
        for c, x, z in self.masks:
            groups.setdefault(x, []).append((c * (1, -1j, -1, 1j)[(x & z).bit_count() % 4], z))
        return groups

    def bands(self, states: NDArray[Any]) -> NDArray[Any]:
        """The elements <s|H|s ^ x>, with a row for each x of `by_flip` and a column for each basis state s."""
        groups = self.by_flip()
        values: NDArray[Any] = np.zeros((len(groups), states.size), float if self.is_real else complex)
        for row, terms in zip(values, groups.values(), strict=True):
            for c, z in terms:
                row += c * signs(states, z)
        return values

    def to_sparse(self) -> "csr_array":
        """The matrix, real where it can be. Raises InputError if it would not fit in memory."""
        from scipy.sparse import csr_array

        flips = list(self.by_flip())
        require_memory(48 * len(flips) << self.qubits, f"The matrix of a {self.qubits}-qubit operator")
        rows = np.arange(1 << self.qubits)
        columns = rows[:, None] ^ np.array(flips)
        starts = np.arange(rows.size + 1) * len(flips)
        matrix = csr_array((self.bands(rows).T.ravel(), columns.ravel(), starts), shape=(rows.size, rows.size))
        matrix.eliminate_zeros()
        matrix.sort_indices()
        return matrix
