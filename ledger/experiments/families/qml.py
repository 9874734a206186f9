"""`qml`: a quantum classifier against a classical one, with the same inputs and the same tuning."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ledger.experiments import classifiers
from ledger.experiments.family import Axes, Family, Layers, Metric, NoiseLevel, Options, Setup, Trial, require_qubits
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

_ROWS = {"breast-cancer": 569, "iris": 150, "wine": 178, "digits": 357, "moons": 2000, "circles": 2000}
_QUANTUM = ("quantum-kernel", "projected-kernel", "variational")
_KERNELS = ("quantum-kernel", "projected-kernel", "rbf-svm")
_VARIATIONAL_SCALE = 0.4
_Learner = tuple[Stored, dict[str, float], Callable[[int], np.ndarray]]  # the last gives labels, learning from so many


class Conditions(Options):
    """Two thirds of the `samples` are learned from, and the rest are the test."""

    dataset: Literal["breast-cancer", "iris", "wine", "digits", "moons", "circles"] = "breast-cancer"
    qubits: Annotated[int, Field(ge=2, le=14)] = 4
    samples: Annotated[int, Field(ge=60, le=2000)] = 120
    noise: NoiseLevel = 0


class Arm(Options):
    """An mlp gets at least the weights of the variational model with the same `layers`."""

    only = {"encoding": ("model", _QUANTUM), "layers": ("model", (*_QUANTUM, "mlp"))}

    model: Literal["quantum-kernel", "projected-kernel", "variational", "rbf-svm", "mlp", "logistic"] = "quantum-kernel"
    encoding: Literal["zz", "angle", "amplitude"] = "zz"
    layers: Layers = 2

    def in_use(self) -> dict[str, Any]:
        """An amplitude encoding is not repeated, so a kernel on it has no layers."""
        unlayered = self.encoding == "amplitude" and self.model in _KERNELS
        return {key: value for key, value in super().in_use().items() if key != "layers" or not unlayered}


@lru_cache(maxsize=1)
def _dataset(name: str) -> tuple[np.ndarray, np.ndarray]:
    """All of these come with scikit-learn, so nothing is downloaded."""
    from sklearn import datasets

    if name in ("moons", "circles"):
        shape = {"noise": 0.25} if name == "moons" else {"noise": 0.15, "factor": 0.5}
        data, labels = getattr(datasets, f"make_{name}")(_ROWS[name], random_state=0, **shape)
    else:
        data, labels = getattr(datasets, f"load_{name.replace('-', '_')}")(return_X_y=True)
    kept = np.isin(labels, (3, 8)) if name == "digits" else np.ones(len(labels), bool)
    return data[kept], np.unique(labels[kept], return_inverse=True)[1]


def split(conditions: Conditions, seed: int) -> tuple[np.ndarray, np.ndarray, int]:
    """A sample with one feature for each qubit, its labels, and how many of its first rows may be learned from.

    The classes are interleaved, so that every run of rows is stratified. Scaling and principal components are fitted
    to the known rows alone. Where there are fewer features than qubits, they repeat.
    """
    data, labels = _dataset(conditions.dataset)
    rng, places, known = np.random.default_rng(seed), np.zeros(len(labels)), 2 * conditions.samples // 3
    for label, size in enumerate(np.bincount(labels)):
        places[labels == label] = (rng.permutation(size) + 0.5) / size
    rows = np.argsort(places, kind="stable")[: conditions.samples]
    data = (data[rows] - data[rows[:known]].mean(axis=0)) / (
        16 if conditions.dataset == "digits" else data[rows[:known]].std(axis=0)
    )
    if data.shape[1] > conditions.qubits:
        axes = np.linalg.svd(data[:known], full_matrices=False)[2][: conditions.qubits]
        data = data @ (axes.T * np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)]))
    data = data[:, np.arange(conditions.qubits) % data.shape[1]]
    return data / data[:known].std(), labels[rows], known


def _machine(
    data: np.ndarray, labels: np.ndarray, known: int, arm: Arm, noise: float, stored: Stored | None
) -> _Learner:
    def kernel_at(scale: float) -> np.ndarray:
        if arm.model == "rbf-svm":
            return classifiers.gaussian(scale * data)
        states = classifiers.encode(scale * data, arm.encoding, arm.layers, noise)
        if arm.model == "quantum-kernel":
            return classifiers.fidelities(states, bool(noise))
        return classifiers.gaussian(classifiers.bloch_vectors(states, bool(noise)) / 2**0.5)

    scale, margin = stored["tuned"] if stored else classifiers.tune_svm(kernel_at, labels, known)
    kernel = kernel_at(scale)
    effort: dict[str, float] = {"settings tried": len(classifiers.SCALES) * len(classifiers.MARGINS)}
    return (
        {"tuned": [scale, margin]},
        effort,
        lambda rows: classifiers.svm_labels(kernel, labels, np.arange(rows), margin),
    )


def _network(data: np.ndarray, labels: np.ndarray, known: int, arm: Arm, seed: int, stored: Stored | None) -> _Learner:
    n, classes = data.shape[1], int(labels.max()) + 1
    features, inner = classifiers.linear_features(data), 0
    if arm.model == "variational":
        states = classifiers.encode(_VARIATIONAL_SCALE * data, arm.encoding, 1)
        features = classifiers.circuit_features(states, arm.layers)
        inner = 2 * (states.shape[1].bit_length() - 1) * (arm.layers + 1)
    elif arm.model == "mlp":
        units = -(-n * (2 * arm.layers + 2 + classes) // (n + 1 + classes))
        features, inner = classifiers.hidden_features(data), units * (n + 1)
    network = classifiers.Network(features, inner, labels, decays_inner=arm.model == "mlp")
    decay = stored["tuned"][0] if stored else network.tune(known, seed)
    weights = np.array(stored["parameters"]) if stored else network.fit(np.arange(known), decay, seed)

    def learn(rows: int) -> np.ndarray:
        return network.labels(weights if rows == known else network.fit(np.arange(rows), decay, seed))

    effort: dict[str, float] = {"settings tried": len(classifiers.DECAYS), "parameters": network.size}
    return {"tuned": [decay], "parameters": weights.tolist()}, effort, learn


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    """The curve is the accuracy after learning from a quarter and a half of the rows, with the same settings."""
    data, labels, known = split(setup.conditions, seed)
    if arm.model in _KERNELS:
        kept, resources, learn = _machine(data, labels, known, arm, setup.conditions.noise, stored)
    else:
        kept, resources, learn = _network(data, labels, known, arm, seed, stored)
    truth, curve = labels[known:], []
    for rows in [known] if stored else [known // 4, known // 2, known]:
        said = learn(rows)[known:]
        curve.append((rows, float(np.mean(said == truth))))
    f1 = np.mean(
        [2 * np.sum((said == k) & (truth == k)) / (np.sum(said == k) + np.sum(truth == k)) for k in set(truth)]
    )
    return Trial({"accuracy": curve[-1][1], "f1": float(f1)}, resources, curve, kept)


def seconds(setup: Setup, arm: Arm) -> float:
    conditions = setup.conditions
    if conditions.samples > (most := _ROWS[conditions.dataset]):
        raise InputError(f"samples: {conditions.dataset} has only {most}.")
    amplitudes = 2**conditions.qubits if arm.model in _QUANTUM else 0
    if conditions.noise and arm.model in _QUANTUM:
        if arm.model == "variational" or arm.encoding == "amplitude":
            raise InputError("noise: it is simulated for the quantum kernels with zz or angle encoding only.")
        require_qubits(conditions.qubits, 7, "A noisy kernel")
        amplitudes **= 2
    work = conditions.samples * amplitudes * conditions.qubits * arm.layers
    return float(0.1 + 2e-6 * conditions.samples**2 + work * (8e-6 if arm.model == "variational" else 5e-7))


FAMILY = Family(
    question="Does a quantum model classify better than a tuned classical one?",
    method="Each seed draws a stratified sample and holds a third back for the test. Both arms get the same "
    "standardised principal components, one for each qubit. Every kernel has its bandwidth and C chosen from the "
    "same grid by cross-validation; every network has its weight decay chosen on held-out rows, and the same "
    "training budget. Quantum models are exact, with no shots. Any noise is depolarising after each CNOT. Digits "
    "is 3 against 8, and F1 is the mean over classes.",
    limits="Accuracy on one small classical data set. Seeds resample that set, so the interval speaks of it and not "
    "of new data. A few qubits are easy to simulate, so no result here is evidence of quantum advantage.",
    problem=None,
    conditions=Conditions,
    arm=Arm,
    metrics={"accuracy": Metric("test accuracy", "higher", 0.01), "f1": Metric("F1", "higher", 0.01)},
    axes=lambda _: Axes("training examples", "test accuracy", log_y=False),
    run=run,
    seconds=seconds,
)
