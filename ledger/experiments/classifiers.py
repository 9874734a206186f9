"""Quantum and classical classifiers for `qml`. Labels are 0, 1, ...; the first `known` rows may be learned from."""

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from ledger import lab
from ledger.experiments.sampling import on_qubit
from ledger.experiments.trained import depolarising
from ledger.lab import Circuit, Gate
from ledger.lab.gates import pauli_matrix
from ledger.lab.optimisers import Cost, minimise
from ledger.lab.paulis import signs

SCALES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # of standardised features: the bandwidth of every kernel
MARGINS = (1.0, 10.0, 100.0)  # a support vector machine's C
DECAYS = (1e-1, 1e-2, 1e-3)
FOLDS = 3
TRAINING_BUDGET = 60
_HADAMARD = np.array([[1, 1], [1, -1]]) / 2**0.5

#: From weights to the features of every row, and a function that takes a gradient in them back to the weights.
Features = Callable[[np.ndarray], tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]]


def encode(data: np.ndarray, encoding: str, layers: int, noise: float = 0.0) -> np.ndarray:
    """A state vector for each row or, with noise, a flattened density matrix.

    zz is the feature map of Havlíček et al. (2019) on a chain, with the product of two features as their angle. angle
    is RY, with a chain of CZ between repeats. amplitude appends a 1 to the features and normalises them.
    """
    rows, n = data.shape
    if encoding == "amplitude":
        padded = np.column_stack([data, np.ones(rows), np.zeros((rows, 2 ** n.bit_length() - n - 1))])
        return np.asarray(padded / np.linalg.norm(padded, axis=1, keepdims=True))
    spins = signs(np.arange(2**n), 1 << np.arange(n)[:, None])
    states = np.repeat(np.eye(1, 4**n if noise else 2**n, dtype=complex), rows, axis=0)

    def turn(matrices: np.ndarray, qubit: int) -> None:
        nonlocal states
        states = on_qubit(matrices, states, qubit)
        states = on_qubit(matrices, states, qubit + n) if noise else states  # every such matrix is real

    def phase(angles: np.ndarray, pair: int | None = None, cnots: int = 0) -> None:
        nonlocal states
        factors = np.exp(1j * np.atleast_2d(angles))
        states = states * (
            (factors[:, :, None] * factors[:, None].conj()).reshape(len(factors), -1) if noise else factors
        )
        if noise and pair is not None:
            rate, blocks = depolarising(noise, cnots).depolarising_two, (2 ** (n - pair - 2), 4, 2**pair)
            traced = np.einsum("raibcid->rabcd", states.reshape(rows, *blocks, *blocks))
            states = (1 - rate) * states + rate * np.einsum("rabcd,ij->raibcjd", traced, np.eye(4) / 4).reshape(
                rows, -1
            )

    for layer in range(layers):
        if encoding == "zz":
            for qubit in range(n):
                turn(_HADAMARD, qubit)
            phase(data @ spins)
            for q in range(n - 1):
                phase(np.outer(data[:, q] * data[:, q + 1], spins[q] * spins[q + 1]), q, 2)
            continue
        for q in range(n - 1 if layer else 0):
            phase(math.pi * (spins[q] + spins[q + 1] < 0), q, 1)
        for qubit, (cos, sin) in enumerate(zip(np.cos(data.T / 2), np.sin(data.T / 2), strict=True)):
            turn(np.column_stack([cos, -sin, sin, cos]), qubit)
    return states


def gaussian(points: np.ndarray) -> np.ndarray:
    """exp(-distance²) between all rows."""
    squares = (points**2).sum(axis=1)
    return np.asarray(np.exp(2 * points @ points.T - squares - squares[:, None]))


def fidelities(states: np.ndarray, mixed: bool) -> np.ndarray:
    """tr(ρσ) between all rows."""
    overlaps = states.conj() @ states.T
    return np.asarray(overlaps.real if mixed else abs(overlaps) ** 2)


def bloch_vectors(states: np.ndarray, mixed: bool) -> np.ndarray:
    """X, Y and Z of each qubit: the features of the projected kernel (Huang et al. 2021)."""
    qubits = (states.shape[1].bit_length() - 1) // (1 + mixed)
    bras = np.eye(2**qubits).ravel() if mixed else states.conj()
    images = (on_qubit(pauli_matrix(letter), states, qubit) for qubit, letter in product(range(qubits), "XYZ"))
    return np.column_stack([(bras * image).sum(axis=1).real for image in images])


def svm_labels(kernel: np.ndarray, labels: np.ndarray, known: np.ndarray, margin: float) -> np.ndarray:
    """What a support vector machine that learns from the `known` rows says of every row."""
    import sklearn
    from sklearn.svm import SVC

    columns = kernel[:, known].round(6)  # the solver's path must not hang on the last digits
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return np.asarray(SVC(C=margin, kernel="precomputed").fit(columns[known], labels[known]).predict(columns))


def tune_svm(kernel_at: Callable[[float], np.ndarray], labels: np.ndarray, known: int) -> tuple[float, float]:
    """The scale and C that cross-validate best. The earlier, smoother choice wins a tie."""

    def score(kernel: np.ndarray, margin: float) -> int:
        folds = _folds(known)
        return sum(int((svm_labels(kernel, labels, rest, margin)[held] == labels[held]).sum()) for rest, held in folds)

    kernels = {scale: kernel_at(scale)[:known, :known] for scale in SCALES}
    return max(product(SCALES, MARGINS), key=lambda choice: score(kernels[choice[0]], choice[1]))


def _folds(known: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    rows = np.arange(known)
    return ((np.setdiff1d(rows, held), held) for held in np.array_split(rows, FOLDS))


def linear_features(data: np.ndarray) -> Features:
    """The data as they are."""
    return lambda _: (data, lambda _: np.zeros(0))


def hidden_features(data: np.ndarray) -> Features:
    """One layer of tanh units."""
    padded = np.column_stack([data, np.ones(len(data))])

    def features(weights: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        units = np.tanh(padded @ weights.reshape(padded.shape[1], -1))
        return units, lambda pull: (padded.T @ (pull * (1 - units**2))).ravel()

    return features


def circuit_features(states: np.ndarray, layers: int) -> Features:
    """Each qubit's Z after layers of RZ and RY with chains of CZ between them: 2 x qubits x (layers + 1) angles.

    Further qubits number the rows, so that one simulation serves them all.
    """
    rows, size = states.shape
    n, extra = size.bit_length() - 1, (rows - 1).bit_length()
    gates: list[Gate] = []
    for layer in range(layers + 1):
        gates += [Gate("cz", (q, q + 1)) for q in range(n - 1 if layer else 0)]
        gates += [Gate(name, (q,), 2 * (layer * n + q) + k) for q in range(n) for k, name in enumerate(("rz", "ry"))]

    def stacked(table: np.ndarray) -> np.ndarray:
        return np.pad(table, ((0, 2**extra - rows), (0, 0))).ravel()

    simulator = lab.compile_circuit(Circuit(n + extra, tuple(gates)), initial=stacked(states) / rows**0.5, threads=1)
    spins = rows * signs(np.arange(size), 1 << np.arange(n)[:, None])

    def features(angles: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        final = simulator.state(angles).reshape(-1, size)[:rows]
        return abs(final) ** 2 @ spins.T, lambda pull: simulator.vjp(angles, stacked(pull @ spins * final))

    return features


class Network:
    """Features with `inner` weights of their own, under a linear softmax layer."""

    def __init__(self, features: Features, inner: int, labels: np.ndarray, decays_inner: bool) -> None:
        self._features, self._inner, self._labels = features, inner, labels
        self._shape = features(np.zeros(inner))[0].shape[1] + 1, int(labels.max()) + 1
        self.size = inner + math.prod(self._shape)
        self._decaying = np.arange(self.size) >= (0 if decays_inner else inner)  # an angle has no size to keep small

    def labels(self, weights: np.ndarray) -> np.ndarray:
        """What it says of every row."""
        head = weights[self._inner :].reshape(self._shape)
        return np.asarray((self._features(weights[: self._inner])[0] @ head[:-1] + head[-1]).argmax(axis=1))

    def loss(self, weights: np.ndarray, known: np.ndarray, decay: float) -> tuple[float, np.ndarray]:
        """The cross-entropy of the `known` rows plus weight decay, and its gradient."""
        head = weights[self._inner :].reshape(self._shape)
        values, backward = self._features(weights[: self._inner])
        scores = values[known] @ head[:-1] + head[-1]
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        truth, pull = np.eye(self._shape[1])[self._labels[known]], np.zeros((len(values), self._shape[1]))
        pull[known] = (np.exp(logs) - truth) / len(known)
        gradient = np.concatenate([backward(pull @ head[:-1].T), (values.T @ pull).ravel(), pull.sum(axis=0)])
        shrunk = weights * self._decaying
        return -(logs * truth).sum() / len(known) + decay / 2 * shrunk @ shrunk, gradient + decay * shrunk

    def fit(self, known: np.ndarray, decay: float, seed: int) -> np.ndarray:
        """The weights that L-BFGS reaches from the seed's start."""
        start = np.random.default_rng([seed, 1]).normal(0, 0.5, self.size)
        return minimise(
            Cost(lambda weights: self.loss(weights, known, decay)), start, "l-bfgs", TRAINING_BUDGET
        ).parameters

    def tune(self, known: int, seed: int) -> float:
        """The decay with the least loss on a held-out third of the known rows."""
        rest, held = next(_folds(known))
        return min(DECAYS, key=lambda decay: self.loss(self.fit(rest, decay, seed), held, 0)[0])
