"""Exact noisy simulation of small circuits.

The state is held as its 4^n Pauli expectation values, which are real. There a gate with its noise is one small
matrix, and one-qubit gates cost nothing because they are folded into the next two-qubit gate.
"""

import math
from dataclasses import asdict, dataclass
from functools import lru_cache, partial, reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike, NDArray

from ledger.lab.circuits import Circuit, check_parameters
from ledger.lab.decompose import expand
from ledger.lab.gates import Gate, pauli_matrix
from ledger.lab.paulis import PauliSum, pauli_letters
from ledger.records.errors import InputError

MAX_QUBITS = 10
# Plain powers of four would put the 16 values that a gate mixes into one set of the processor's cache.
_STRIDES = np.array([4**axis + 8 * (4**axis >> 6) + 8 * (4**axis >> 12) for axis in range(MAX_QUBITS)])
_STRINGS = {width: np.array([pauli_matrix("".join(p)) for p in product("IXYZ", repeat=width)]) for width in (1, 2)}


@dataclass(frozen=True)
class Noise:
    """Probabilities of what follows each gate, on that gate's qubits and in this order. Idle qubits are left alone.

    `depolarising` replaces the qubit of a one-qubit gate by the fully mixed state, and `depolarising_two` both qubits
    of a two-qubit gate. Then each qubit decays from 1 to 0 with `damping`, and suffers a Z with `dephasing`.
    `readout` flips each measured bit. A gate on more than two qubits is first decomposed into CNOTs.
    """

    depolarising: float = 0.0
    depolarising_two: float = 0.0
    damping: float = 0.0
    dephasing: float = 0.0
    readout: float = 0.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= 1:
                raise InputError(f"Noise: {name} is a probability, from 0 to 1, not {value}.")


def check_width(qubits: int) -> None:
    """Raises InputError past MAX_QUBITS."""
    if qubits > MAX_QUBITS:
        raise InputError(f"Noise is simulated up to {MAX_QUBITS} qubits, and this circuit has {qubits}.")


def _channel(noise: Noise, width: int) -> NDArray[np.float64]:
    coherence = math.sqrt(1 - noise.damping) * (1 - 2 * noise.dephasing)
    decay = np.diag([1, coherence, coherence, 1 - noise.damping])
    decay[3, 0] = noise.damping
    kept = np.full(4**width, 1.0 - (noise.depolarising if width == 1 else noise.depolarising_two))
    kept[0] = 1
    return reduce(np.kron, [decay] * width) * kept


def _harmonics(angle: float) -> tuple[float, ...]:
    """Every gate's action on a density matrix is linear in these."""
    return 1.0, math.cos(angle / 2), math.sin(angle / 2), math.cos(angle), math.sin(angle)


@lru_cache(maxsize=1024)
def _table(noise: Noise, name: str, pauli: str) -> NDArray[np.float64]:
    """The matrix of a gate and its noise, for each of `_harmonics`. A gate U has the entries tr(P U Q U†)/d."""
    angles, samples = [4 * math.pi * k / 5 for k in range(5)], np.zeros((5, 256))
    for angle, sample in zip(angles, samples, strict=True):
        unitary = Gate(name, (), None, angle, 1.0, pauli).matrix()
        strings = _STRINGS[width := len(unitary) // 2]
        traces = np.einsum("pij,qji->pq", strings, unitary @ strings @ unitary.conj().T)
        sample[: traces.size] = (_channel(noise, width) @ traces.real / len(unitary)).T.ravel()
    return np.asarray(np.linalg.solve([_harmonics(angle) for angle in angles], samples), np.float64)


class _Plan:
    """A noisy circuit as the tables of `noise_kernel.evolve`. `strides` has each qubit's step in the flat state."""

    def __init__(self, circuit: Circuit, noise: Noise) -> None:
        from ledger.lab.noise_kernel import evolve  # loads numba

        check_width(circuit.qubits)
        gates = [gate for whole in circuit.gates for gate in (expand(whole) if len(whole.qubits) > 2 else (whole,))]
        # Qubits get their axes in the order in which they first interact, so the early gates act on a small state.
        paired = [qubit for gate in gates if len(gate.qubits) == 2 for qubit in gate.qubits]
        axes = {qubit: axis for axis, qubit in enumerate(dict.fromkeys([*paired, *range(circuit.qubits)]))}
        kinds = {kind: row for row, kind in enumerate(dict.fromkeys((gate.name, gate.pauli) for gate in gates))}
        steps = [
            (kinds[name, pauli], -1 if param is None else param, axes[qubits[0]], axes[qubits[1]] if qubits[1:] else -1)
            for name, qubits, param, _, _, pauli in gates
        ]
        count = max(2, circuit.qubits)
        # A noiseless identity on each pair of axes takes up the one-qubit gates that are still waiting at the end.
        closing = [(len(kinds), -1, axis, (axis + 1) % count) for axis in range(0, count, 2)]
        tables = [*(_table(noise, *kind) for kind in kinds), _table(Noise(), "pauli", "II")]
        angles = [*((gate.angle, gate.scale) for gate in gates), *[(0.0, 0.0)] * len(closing)]
        arrays = np.array(steps + closing, np.int64), np.array(angles, np.float64), np.array(tables), _STRIDES[:count]
        self._evolve, self._parameter_count = partial(evolve, *arrays), circuit.parameter_count
        self._size = 4 * int(_STRIDES[count - 1])
        self.strides = [int(_STRIDES[axes[qubit]]) for qubit in range(circuit.qubits)]

    def expectations(self, parameters: ArrayLike) -> NDArray[np.float64]:
        """The final <P> of every Pauli string. On each qubit I, X, Y and Z lie 0, 1, 2 and 3 strides along."""
        state = np.zeros(self._size)
        self._evolve(check_parameters(parameters, self._parameter_count), state)
        return state


_plan = lru_cache(maxsize=16)(_Plan)


def density_matrix(circuit: Circuit, parameters: ArrayLike, noise: Noise) -> NDArray[np.complex128]:
    """The final state, before any readout error. Raises InputError past MAX_QUBITS."""
    plan, count, halves = _plan(circuit, noise), circuit.qubits, _STRINGS[1].reshape(4, 4) / 2
    tensor: NDArray[Any] = as_strided(plan.expectations(parameters), (4,) * count, [8 * step for step in plan.strides])
    for _ in range(count):  # the first axis turns into a row bit and a column bit at the end
        tensor = tensor.reshape(4, -1).T @ halves
    rows = range(2 * count - 2, -1, -2)
    return tensor.reshape((2,) * 2 * count).transpose([*rows, *(row + 1 for row in rows)]).reshape(1 << count, -1)


@lru_cache(maxsize=16)
def _readings(circuit: Circuit, hamiltonian: PauliSum, noise: Noise) -> tuple[_Plan, NDArray[Any], NDArray[Any]]:
    """The plan, where each term lies in its state, and each term's coefficient after readout error."""
    if circuit.qubits != hamiltonian.qubits:
        raise InputError(f"The circuit has {circuit.qubits} qubits and the Hamiltonian has {hamiltonian.qubits}.")
    plan, places, weights = _plan(circuit, noise), [], []
    for coefficient, x, z in hamiltonian.masks:
        letters, qubits = pauli_letters(x, z)
        places.append(sum("IXYZ".index(p) * plan.strides[qubit] for p, qubit in zip(letters, qubits, strict=True)))
        weights.append(coefficient * (1 - 2 * noise.readout) ** len(qubits))
    return plan, np.array(places, np.int64), np.array(weights, np.float64)


def noisy_energy(circuit: Circuit, hamiltonian: PauliSum, parameters: ArrayLike, noise: Noise) -> float:
    """The mean of infinitely many shots, readout error included. Raises InputError past MAX_QUBITS."""
    plan, places, weights = _readings(circuit, hamiltonian, noise)
    return float(weights.dot(plan.expectations(parameters)[places]))
