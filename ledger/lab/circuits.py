"""Circuits: immutable lists of gates whose rotations may share parameters."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ledger.lab.gates import Gate
from ledger.records.errors import InputError

NORM_TOLERANCE = 1e-6  # admits a state that was saved in single precision
MAX_FILE_QUBITS = 10_000  # in a circuit or Hamiltonian that is read from text


def check_qubit_count(qubits: object) -> int:
    """Raises InputError unless this is a positive whole number."""
    if not isinstance(qubits, Integral) or isinstance(qubits, bool) or int(qubits) < 1:
        raise InputError(f"The number of qubits must be a positive whole number, not {qubits!r}.")
    return int(qubits)


def check_parameters(parameters: ArrayLike, count: int) -> NDArray[np.float64]:
    """A copy as a vector. Raises InputError unless there are `count` finite real numbers."""
    values = np.asarray(parameters)
    if values.dtype.kind not in "fiu" or values.shape != (count,):
        raise InputError(f"The circuit takes {count} real parameter(s), not {values.dtype} of shape {values.shape}.")
    if np.count_nonzero(np.isfinite(values)) < count:  # a microsecond faster than all()
        raise InputError("The parameters must be finite.")
    return values.astype(np.float64)


@dataclass(frozen=True)
class Circuit:
    """Gates in the order in which they act on |0...0>. Build one with `from_gates`, which checks them."""

    qubits: int
    gates: tuple[Gate, ...] = ()

    @classmethod
    def from_gates(cls, qubits: int, gates: Iterable[Gate | Mapping[str, Any]]) -> "Circuit":
        """Raises InputError, naming the gate by its position, for any that is malformed."""
        qubits = check_qubit_count(qubits)
        checked = []
        for position, entry in enumerate(gates):
            try:
                gate = entry if isinstance(entry, Gate) else Gate.from_dict(entry)
                gate.check(qubits)
            except InputError as error:
                raise InputError(f"Gate {position}: {error}.") from None
            checked.append(gate._replace(qubits=tuple(map(int, gate.qubits))))
        return cls(qubits, tuple(checked))

    def to_gates(self) -> list[dict[str, Any]]:
        """JSON objects that `from_gates` reads back."""
        return [gate.to_dict() for gate in self.gates]

    @cached_property
    def parameter_count(self) -> int:
        """One more than the highest parameter index."""
        return 1 + max((int(gate.param) for gate in self.gates if gate.param is not None), default=-1)

    @property
    def depth(self) -> int:
        """The longest chain of gates that share qubits, each gate counting once."""
        level = [0] * self.qubits
        for gate in self.gates:
            reached = 1 + max(level[qubit] for qubit in gate.qubits)
            for qubit in gate.qubits:
                level[qubit] = reached
        return max(level)

    def counts(self) -> dict[str, int]:
        """How often each gate name occurs."""
        return dict(sorted(Counter(gate.name for gate in self.gates).items()))

    def bind(self, parameters: ArrayLike) -> "Circuit":
        """The same circuit with every angle fixed."""
        values = check_parameters(parameters, self.parameter_count).tolist()
        gates = (
            g if g.param is None else g._replace(param=None, angle=g.angle_at(values), scale=1.0) for g in self.gates
        )
        return Circuit(self.qubits, tuple(gates))

    def inverse(self) -> "Circuit":
        """The circuit that undoes this one at the same parameters."""
        return Circuit(self.qubits, tuple(gate.inverse() for gate in reversed(self.gates)))

    def __add__(self, other: "Circuit") -> "Circuit":
        """This circuit, then the other. Equal parameter indices mean one parameter."""
        return Circuit(max(self.qubits, other.qubits), self.gates + other.gates)
