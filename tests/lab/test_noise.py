from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from qiskit.quantum_info import DensityMatrix, Kraus, Pauli

from ledger.lab import Circuit, Gate, PauliSum, statevector
from ledger.lab.noise import Noise, density_matrix, noisy_energy
from ledger.lab.shots import estimate, measurement_groups, sample
from ledger.records.errors import InputError
from tests.lab.random_circuits import (
    NAMES,
    qiskit_gate,
    qiskit_operator,
    random_circuit,
    random_hamiltonian,
    random_state,
)

NOISE = Noise(depolarising=0.02, depolarising_two=0.05, damping=0.03, dephasing=0.01)


def depolarising(probability, width):
    strings = [Pauli("".join(letters)).to_matrix() for letters in product("IXYZ", repeat=width)]
    return Kraus([np.sqrt(1 - probability) * strings[0], *(np.sqrt(probability / 4**width) * p for p in strings)])


@pytest.mark.parametrize("qubits", [1, 2, 3, 5])
def test_channels_agree_with_their_kraus_operators(qubits):
    rng = np.random.default_rng(qubits)
    circuit = random_circuit(rng, qubits, 30, [name for name in NAMES if name not in ("ccx", "cswap", "pauli")])
    parameters, hamiltonian = rng.normal(size=circuit.parameter_count), random_hamiltonian(rng, qubits)
    damping = Kraus([np.diag([1, np.sqrt(0.97)]), np.array([[0, np.sqrt(0.03)], [0, 0]])])
    dephasing = Kraus([np.sqrt(0.99) * np.eye(2), np.sqrt(0.01) * np.diag([1, -1])])
    state = DensityMatrix.from_int(0, 2**qubits)
    for gate in circuit.gates:
        places = list(gate.qubits)
        state = state.evolve(qiskit_gate(gate, parameters), places)
        state = state.evolve(depolarising((0.02, 0.05)[len(places) - 1], len(places)), places)
        for place in places:
            state = state.evolve(damping, [place]).evolve(dephasing, [place])
    assert_allclose(density_matrix(circuit, parameters, NOISE), state.data, atol=1e-12)
    expected = state.expectation_value(qiskit_operator(hamiltonian)).real
    assert noisy_energy(circuit, hamiltonian, parameters, NOISE) == pytest.approx(expected, abs=1e-12)


def test_no_noise_gives_the_pure_state_at_the_limit_of_ten_qubits():
    circuit = random_circuit(np.random.default_rng(0), 10, 25, parameters=1)
    state = statevector(circuit, [0.4])
    assert np.abs(density_matrix(circuit, [0.4], Noise()) - np.outer(state, state.conj())).max() < 1e-12
    with pytest.raises(InputError, match="up to 10 qubits"):
        density_matrix(Circuit(11), [], NOISE)
    with pytest.raises(InputError, match="depolarising_two is a probability"):
        Noise(depolarising_two=1.5)


def test_readout_error_shrinks_each_factor():
    bell = Circuit.from_gates(2, [Gate("h", (0,)), Gate("cx", (0, 1))])
    hamiltonian = PauliSum.from_terms(2, [(1, "Z0 Z1"), (-1, "Y0 Y1"), (3, "")])
    assert noisy_energy(bell, hamiltonian, [], Noise(readout=0.1)) == pytest.approx(3 + 2 * 0.8**2)
    value, error = estimate(statevector(bell), hamiltonian, 10**8, np.random.default_rng(0), readout=0.1)
    assert abs(value - (3 + 2 * 0.8**2)) < 4 * error < 1e-3


@pytest.mark.parametrize("mixed", [False, True])
def test_estimates_are_unbiased_and_their_error_is_their_spread(mixed):
    rng = np.random.default_rng(1)
    state, hamiltonian = random_state(rng, 3), random_hamiltonian(rng, 3, 8)
    given = np.outer(state, state.conj()) if mixed else state
    values, errors = np.array([estimate(given, hamiltonian, 500, rng) for _ in range(200)]).T
    assert abs(values.mean() - hamiltonian.expectation(state)) < 4 * values.std() / np.sqrt(200)
    assert errors.mean() == pytest.approx(values.std(), rel=0.15)


def test_groups_agree_on_each_qubit():
    hamiltonian = PauliSum.from_terms(3, [(3, "Z0 Z1"), (2, "X0"), (1, "Z1 Y2"), (1, "X1"), (5, "")])
    groups = [[label for _, label in group] for group in measurement_groups(hamiltonian)]
    assert groups == [["Z0 Z1", "Z1 Y2"], ["X0", "X1"]]
    with pytest.raises(InputError, match="at least 4 shots"):
        estimate(np.eye(8)[0], hamiltonian, 3, np.random.default_rng(0))


def test_samples_follow_the_probabilities():
    rng = np.random.default_rng(2)
    assert_allclose(np.bincount(sample([0.2, 0, 0.8], 10_000, rng)) / 10_000, [0.2, 0, 0.8], atol=0.02)
    with pytest.raises(InputError, match="sum to 1"):
        sample([0.5, 0.6], 10, rng)
