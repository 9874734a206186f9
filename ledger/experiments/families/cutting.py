"""`cutting`: a circuit run as two halves, and put together again by quasi-probability sampling."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import Literal

import numpy as np

from ledger import lab
from ledger.experiments import sampling
from ledger.experiments.family import (
    Axes,
    Family,
    Layers,
    Metric,
    NoiseLevel,
    Options,
    Setup,
    Shots,
    Trial,
    require_qubits,
)
from ledger.experiments.trained import ansatz_of, depolarising
from ledger.lab import Circuit, Gate, PauliSum
from ledger.lab.gates import pauli_matrix
from ledger.lab.paulis import signs
from ledger.records.errors import InputError
from ledger.records.experiment import Stored

# A cut ZZ rotation is a signed mixture of six local operations (Mitarai and Fujii 2021). Each side does nothing,
# applies Z, turns a quarter about Z either way, or measures Z and multiplies the shot by the outcome.
_MEASURE = 4
_LOCAL = np.array([np.diag(entries) for entries in ((1, 1), (1, -1), (1, 1j), (1, -1j), (1, 0), (0, 1))])
_MIXTURE = np.array([(0, 0), (1, 1), (_MEASURE, 2), (_MEASURE, 3), (2, _MEASURE), (3, _MEASURE)])
_PAULIS = np.array([pauli_matrix(letter) for letter in "IXYZ"])


class Conditions(Options):
    layers: Layers = 1
    shots: Shots = 10_000
    noise: NoiseLevel = 0


class Arm(Options):
    """`rotation` cuts a ZZ rotation as it is, and `cnot` cuts the two CNOTs that it compiles to."""

    only = {"partition": ("method", ("rotation", "cnot"))}

    method: Literal["rotation", "cnot", "uncut"] = "rotation"
    partition: Literal["best", "halves", "random"] = "best"


def _weights(angle: float) -> np.ndarray:
    """The quasi-probabilities of the mixture. Their sizes sum to 1 + 2|sin θ|."""
    cross = math.sin(angle) / 2
    return np.array([math.cos(angle / 2) ** 2, math.sin(angle / 2) ** 2, cross, -cross, cross, -cross])


def _parts(circuit: Circuit, arm: Arm, seed: int) -> list[list[int]]:
    qubits = list(range(circuit.qubits))
    if arm.method == "uncut":
        return [qubits]
    order = np.random.default_rng([seed, 2]).permutation(qubits).tolist() if arm.partition == "random" else qubits
    first = sorted(order[: len(qubits) // 2])
    if arm.partition == "best":
        halves = list(combinations(qubits, len(first)))
        masks, prices = (1 << np.array(halves)).sum(axis=1), np.zeros(len(halves))
        for gate in (gate for gate in circuit.gates if len(gate.qubits) == 2):
            price = 1.0 if arm.method == "cnot" else math.log(abs(_weights(gate.angle)).sum())
            prices += price * ((masks >> gate.qubits[0] ^ masks >> gate.qubits[1]) & 1)
        first = list(halves[int(np.argmax(prices <= prices.min() + 1e-9))])
    return [first, [qubit for qubit in qubits if qubit not in first]]


def _through_cnots(gate: Gate) -> Iterator[Gate]:
    """A ZZ rotation as CNOT, RZ, CNOT, with each CNOT a quarter ZZ rotation between local gates."""
    a, b = gate.qubits
    back = [Gate("rz", (qubit,), angle=-math.pi / 2) for qubit in (a, b)]
    cnot = [Gate("h", (b,)), Gate("rzz", (a, b), angle=math.pi / 2), *back, Gate("h", (b,))]
    yield from (*cnot, Gate("rz", (b,), angle=gate.angle), *cnot)


def _sample(
    circuit: Circuit, parts: Sequence[Sequence[int]], arm: Arm, conditions: Conditions, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, int]:
    """The joined string and the signed weight of each shot, and the number of cuts. The parts never share a state."""
    shots, error = conditions.shots, depolarising(conditions.noise, times=2).depolarising_two
    registers = [sampling.Shots(np.eye(1, 2 ** len(part))[0], shots) for part in parts]
    home = {
        qubit: (register, k) for part, register in zip(parts, registers, strict=True) for k, qubit in enumerate(part)
    }
    weights, cuts = np.ones(shots), 0

    def crosses(gate: Gate) -> bool:
        return home[gate.qubits[0]][0] is not home[gate.qubits[-1]][0]

    steps = (_through_cnots(gate) if arm.method == "cnot" and crosses(gate) else [gate] for gate in circuit.gates)
    for gate in chain.from_iterable(steps):
        places = [home[qubit] for qubit in gate.qubits]
        register, first = places[0]
        if len(places) == 1:
            register.states = sampling.on_qubit(gate.matrix(), register.states, first)
        elif crosses(gate):
            mixture = _weights(gate.angle)
            term = rng.choice(len(mixture), shots, p=abs(mixture) / abs(mixture).sum())
            weights, cuts = weights * np.sign(mixture[term]) * abs(mixture).sum(), cuts + 1
            for (side, place), operation in zip(places, _MIXTURE[term].T, strict=True):
                outcome = side.draw(place, rng) * (operation == _MEASURE)
                side.apply(_LOCAL, operation + outcome, place)
                if conditions.noise:
                    outcome ^= (rng.random(shots) < conditions.noise) & (operation == _MEASURE)
                weights *= 1 - 2 * outcome
        else:
            parity = signs(np.arange(register.states.shape[1]), 1 << first | 1 << places[1][1])
            register.states *= np.exp(-0.5j * gate.angle * parity)
            if error:
                struck = rng.random(shots) < error
                for _, place in places:
                    register.apply(_PAULIS, rng.integers(4, size=shots) * struck, place)
    read = {register: register.read(rng) for register in registers}
    strings = np.sum([(read[register] >> k & 1) << qubit for qubit, (register, k) in home.items()], axis=0)
    return strings, weights, cuts


def run(setup: Setup, arm: Arm, seed: int, stored: Stored | None) -> Trial:
    problem, shots = setup.problem(seed), setup.conditions.shots
    ansatz = ansatz_of(problem, "hamiltonian-variational", setup.conditions.layers)
    circuit = ansatz.circuit.bind(ansatz.start(seed))
    observable = PauliSum(problem.qubits, tuple(term for term in problem.hamiltonian.masks if term[2] and not term[1]))
    parts = _parts(circuit, arm, seed)
    strings, weights, cuts = _sample(circuit, parts, arm, setup.conditions, np.random.default_rng([seed, 1]))
    estimates = sampling.running_means(weights * sampling.readings(observable, strings))
    errors = abs(estimates - observable.expectation(lab.statevector(circuit))).tolist()
    curve = [(max(1, round(share * shots)), error) for share, error in zip(sampling.CURVE_SHARES, errors, strict=True)]
    resources: dict[str, float] = {"shots": shots, "cuts": cuts, "qubits at once": max(map(len, parts))}
    overhead = float(weights[0] ** 2)
    return Trial({"error": errors[-1], "overhead": overhead, "log_overhead": math.log10(overhead)}, resources, curve)


def seconds(setup: Setup, arm: Arm) -> float:
    problem, shots = setup.problem(), setup.conditions.shots
    if problem.model not in ("tfim", "maxcut", "spin-glass"):
        raise InputError("cutting needs a circuit of ZZ rotations: use the model tfim, maxcut or spin-glass.")
    require_qubits(problem.qubits, 20, "The family cutting")
    circuit = ansatz_of(problem, "hamiltonian-variational", setup.conditions.layers).circuit
    parts = _parts(circuit.bind(np.ones(circuit.parameter_count)), arm, 0)
    pairs = [gate.qubits for gate in circuit.gates if len(gate.qubits) == 2]
    cuts = sum((a in parts[0]) != (b in parts[0]) for a, b in pairs) * (2 if arm.method == "cnot" else 1)
    histories = min(shots, 6 ** min(cuts, 10) * (1 + 2 * shots * setup.conditions.noise * len(pairs) / 4))
    splits = 2 * cuts + problem.qubits / 2 + (2 * len(pairs) if setup.conditions.noise else 0)
    return float(
        0.01 + 2e-7 * shots * splits + 1.5e-8 * histories * 2 ** len(parts[-1]) * (len(circuit.gates) + splits)
    )


FAMILY = Family(
    question="What does it cost to run a circuit as two halves?",
    method="Each seed draws the angles of a QAOA-like circuit, and then the shots. In each shot every cut gate is "
    "replaced by one of six local operations, drawn by its quasi-probability, and the halves are simulated apart. "
    "The error is that of the ZZ and Z part of the energy against the exact uncut circuit. The overhead is the "
    "squared product of the cuts' norms. The best partition is the balanced one with the least overhead. Any noise "
    "is depolarising after each CNOT that is really run, and a cut's measurement within the circuit is misread with "
    "the same probability. One-qubit gates and the final readout are perfect in both arms.",
    limits="The sampling cost of cutting single gates without communication. Wire cuts and joint cuts of several "
    "gates are not tried, and the overhead grows exponentially with the number of cuts.",
    problem={"model": "tfim", "lattice": "chain:8"},
    conditions=Conditions,
    arm=Arm,
    metrics={
        "error": Metric("error of the reconstruction", "lower", 1e-3),
        "overhead": Metric("sampling overhead", "lower", 0.05),
        "log_overhead": Metric("log₁₀ of the sampling overhead", "lower", 0.02),  # for when it spans decades
    },
    axes=lambda _: Axes("shots", "error of the reconstruction", log_x=True),
    run=run,
    seconds=seconds,
)
