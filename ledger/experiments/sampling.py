"""Shots, for the families that sample.

Every draw compares one uniform number with a probability. NumPy's binomial and multinomial draws would not do: they
switch method at exactly 0 and 1/2, so that rounding on another processor could change every later number.
"""

import numpy as np

from ledger.lab.paulis import PauliSum, signs

CURVE_SHARES = (1 / 64, 1 / 16, 1 / 4, 1.0)  # of the shots, at which a curve shows the error


def readings(group: PauliSum, strings: np.ndarray | None = None) -> np.ndarray:
    """The value of terms that were measured together, for each of the strings or else for every string."""
    strings = np.arange(2**group.qubits) if strings is None else strings
    return sum((c * signs(strings, x | z) for c, x, z in group.masks), np.zeros(len(strings)))


def running_means(values: np.ndarray) -> np.ndarray:
    """The mean of the first values, for each of CURVE_SHARES."""
    return np.array([values[: max(1, round(share * len(values)))].mean() for share in CURVE_SHARES])


def on_qubit(matrices: np.ndarray, states: np.ndarray, qubit: int) -> np.ndarray:
    """One 2x2 matrix on a qubit of each row of `states`, or a matrix for each row."""
    low, high = states.reshape(len(states), -1, 2, 1 << qubit).transpose(2, 0, 1, 3)
    entries = np.reshape(matrices, (-1, 2, 2, 1, 1))
    rows = [entries[:, row, 0] * low + entries[:, row, 1] * high for row in (0, 1)]
    return np.stack(rows, axis=2).reshape(states.shape)


class Shots:
    """The state of a register in each of many shots. Shots with the same history share one row of `states`."""

    def __init__(self, state: np.ndarray, shots: int) -> None:
        self.states = state.astype(complex)[None]
        self.row = np.zeros(shots, int)

    def split(self, choices: np.ndarray, options: int) -> np.ndarray:
        """Give shots that chose differently rows of their own. Returns the choice of each row."""
        histories, self.row = np.unique(self.row * options + choices, return_inverse=True)
        self.states = self.states[histories // options]
        return np.asarray(histories % options)

    def apply(self, matrices: np.ndarray, choices: np.ndarray, qubit: int) -> None:
        """Each shot's choice of the 2x2 matrices."""
        chosen = self.split(choices, len(matrices))
        self.states = on_qubit(matrices[chosen], self.states, qubit)

    def draw(self, qubit: int, rng: np.random.Generator) -> np.ndarray:
        """The bit that a measurement would give in each shot. The states are left as they are."""
        weights = (abs(self.states) ** 2).reshape(len(self.states), -1, 2, 1 << qubit).sum(axis=(1, 3))
        return np.asarray(rng.random(len(self.row)) * weights.sum(axis=1)[self.row] < weights[self.row, 1], dtype=int)

    def read(
        self, rng: np.random.Generator, turns: np.ndarray | None = None, choices: np.ndarray | None = None
    ) -> np.ndarray:
        """Measure every qubit, which uses up the states. Qubit q first gets the matrix `turns[choices[shot, q]]`."""
        strings = np.zeros(len(self.row), int)
        for qubit in reversed(range(self.states.shape[1].bit_length() - 1)):
            if turns is not None and choices is not None:
                self.apply(turns, choices[:, qubit], qubit)
            bits = self.draw(qubit, rng)
            self.states, self.row = self.states.reshape(2 * len(self.states), -1), 2 * self.row + bits
            strings |= bits << qubit
        return strings
