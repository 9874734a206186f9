import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from qiskit.quantum_info import SparsePauliOp

from ledger.lab import PauliSum
from ledger.lab.pauli_text import parse_pauli_sum, read_pauli_sum, to_openfermion, to_qiskit
from ledger.records.errors import InputError
from tests.lab.random_circuits import qiskit_operator, random_hamiltonian, random_state


@pytest.mark.parametrize("qubits", [1, 2, 3, 6, 13])
def test_action_and_matrix_agree_with_qiskit(qubits):
    rng = np.random.default_rng(qubits)
    general = random_hamiltonian(rng, qubits)
    real = PauliSum.from_terms(qubits, [term for term in general if term[1].count("Y") % 2 == 0])
    for hamiltonian in (general, real, PauliSum(qubits)):
        matrix = qiskit_operator(hamiltonian).to_matrix(sparse=True)
        assert abs(hamiltonian.to_sparse() - matrix).max() < 1e-12
        for state in (random_state(rng, qubits), random_state(rng, qubits, real=True)):
            assert_allclose(hamiltonian.apply(state), matrix @ state, atol=1e-12)
            assert hamiltonian.expectation(state) == pytest.approx(np.vdot(state, matrix @ state).real, abs=1e-12)
    assert real.apply(state).dtype == np.float64
    assert pickle.loads(pickle.dumps(real)) == real


def test_equal_strings_add_up():
    hamiltonian = PauliSum.from_terms(2, [(1, "Z1 X0"), (0.5, "X0Z1"), (1j, "Y0"), (-1j, "Y0"), (2, "I")])
    assert (2 * hamiltonian + hamiltonian).terms == [(4.5, "X0 Z1"), (6.0, "")]


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ((1, "X0 Z0"), "twice"),
        ((1, "X2"), "qubits are 0 to 1"),
        ((1, "XZ"), "not a Pauli string"),
        ((1j, "X0"), "real"),
        ((np.nan, "X0"), "finite"),
        (("X0", 1), "A term is"),
    ],
)
def test_a_bad_term_is_refused(term, message):
    with pytest.raises(InputError, match=message):
        PauliSum.from_terms(2, [term])


@pytest.mark.parametrize(
    "text",
    [
        repr(SparsePauliOp(["III", "XIZ", "IYI"], [-1.5, 0.25, -2e-3])),
        str(SparsePauliOp(["III", "XIZ", "IYI"], [-1.5, 0.25, -2e-3]).to_list()),
        'SparsePauliOp.from_list([("III", -1.5), ("XIZ", .25), ("IYI", -2e-3),])',
        '{"III": -1.5, "XIZ": 0.25, "IYI": -0.002}',
        "-1.5 * III\n+ 0.25 * XIZ\n- 0.002 * IYI",
        "# three terms\nIII\t−1.5\nXIZ\t0.25\nIYI\t-2E-3\n",
        "QubitOperator:\n(-1.5+0j) [] +\n(0.25-0j) [Z0 X2] +\n-0.002 [Y1]",
        "III * -1.5 + XIZ * 0.25 + IYI * -0.002",
        "-1.5*SparsePauliOp('III')+0.25*(XIZ) + -0.002*IYI",
        "-1.5 I + 0.25 Z0 X2 - (0.002+0j) Y1",
    ],
)
def test_each_written_form_gives_the_same_operator(text, tmp_path):
    (tmp_path / "h.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_pauli_sum(tmp_path / "h.txt") == PauliSum.from_terms(3, [(-1.5, ""), (0.25, "Z0 X2"), (-0.002, "Y1")])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no Pauli strings"),
        ("1.0 XX\n0,5 ZZ", ":2: .*decimal point"),
        ("1.0 XX\nZZ 0.5", ":2: .*one coefficient"),
        ("1.0 [0^ 1]", "cannot read"),
        ("SparsePauliOp(['XX', ..., 'ZZ'], coeffs=[1, ..., 2])", "cannot read"),
        ("[('-XX', 1.0)]", "cannot read"),
        ("1.0 XX + 1.0 Z", "needs 2 letters"),
        ("1.0 XX + 1.0 Z0", "mixed"),
        ("0.5j [X0]", "real"),
        ("1.0 [X999999999]", "qubits are 0 to"),
    ],
)
def test_bad_text_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_pauli_sum(text)


def test_exports_are_read_back_exactly():
    hamiltonian = random_hamiltonian(np.random.default_rng(0), 5)
    assert SparsePauliOp.from_list(to_qiskit(hamiltonian)).equiv(qiskit_operator(hamiltonian))
    assert parse_pauli_sum(json.dumps(to_qiskit(hamiltonian))) == hamiltonian
    assert parse_pauli_sum(to_openfermion(hamiltonian), 5) == hamiltonian
