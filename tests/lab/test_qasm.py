import numpy as np
import pytest
from qiskit import QuantumCircuit, qasm2, qasm3
from qiskit.circuit import ParameterVector
from qiskit.circuit.random import random_circuit as qiskit_random_circuit
from qiskit.quantum_info import Statevector

from ledger.lab import statevector
from ledger.lab.qasm import from_qasm, read_qasm, to_qasm
from ledger.records.errors import InputError
from tests.lab.random_circuits import random_circuit

HEAD = 'OPENQASM 2.0;\ninclude "qelib1.inc";\nqreg q[2];\ncreg c[2];\n'


def same_state(ours, theirs):
    theirs = Statevector(theirs).data
    assert np.abs(ours * np.vdot(ours, theirs) - theirs).max() < 1e-10


def test_export_loads_in_qiskit_and_here():
    rng = np.random.default_rng(0)
    circuit, parameters = random_circuit(rng, 4, 150), np.array([1e-20, 1e3, -0.3, 2, 1e-5])
    text, state = to_qasm(circuit, parameters), statevector(circuit, parameters)
    same_state(state, qasm2.loads(text))
    same_state(state, qasm2.loads(text, strict=True))
    same_state(state, QuantumCircuit.from_qasm_str(text))
    same_state(state, statevector(from_qasm(text)[0]))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dumps", [qasm2.dumps, qasm3.dumps])
def test_import_of_what_qiskit_writes(dumps, seed):
    theirs = qiskit_random_circuit(4, 12, max_operands=4, seed=seed)
    text = dumps(theirs.measure_all(inplace=False))
    for free in (False, True):
        same_state(statevector(*from_qasm(text, free=free)), theirs)


def test_definitions_registers_and_expressions(tmp_path):
    text = HEAD + (
        "qreg r[2]; // more\ngate mix(a, b) x, y { ry(a/2 + b) x; barrier x, y; CX x, y; U(a, 0, -b) y; }\n"
        "h q; mix(-2^2*pi/7, ln(2) + 1e-1) q, r; cx q[1], r; u2(.5, sqrt(2)) r[0];\n"
    )
    (tmp_path / "a.qasm").write_text(text, encoding="utf-8-sig", newline="\r\n")
    circuit, start = read_qasm(tmp_path / "a.qasm", free=True)
    assert start == pytest.approx([-4 * np.pi / 7, np.log(2) + 0.1, 0.5, np.sqrt(2)])
    same_state(statevector(circuit, start), qasm2.loads(text))


def test_the_statements_of_version_three():
    text = """OPENQASM 3.0; include "stdgates.inc"; const float a = 2 ** -1; qubit[2] q; qubit r; bit[2] c; bit d;
    gate g(t) x { gphase(t); U(t, 0, π) x; } gphase(0.1); g(a) q[0]; h r; cphase(-a) r, q[0]; barrier;
    c[0] = measure q[0]; d = measure r; measure q[1];"""
    theirs = QuantumCircuit(3)
    theirs.u(0.5, 0, np.pi, 0)
    theirs.h(2)
    theirs.cp(-0.5, 2, 0)
    same_state(statevector(*from_qasm(text)), theirs)


def test_inputs_are_the_parameters():
    theirs, angles = QuantumCircuit(2), ParameterVector("θ", 2)
    theirs.ry(0.4, 0)
    theirs.rxx(2 * angles[0] - angles[1] + 0.1, 0, 1)
    theirs.ry(angles[1], 1)
    circuit, start = from_qasm(qasm3.dumps(theirs), free=True)
    assert start.tolist() == [0, 0]
    same_state(statevector(circuit, [0.3, 0.8]), theirs.assign_parameters([0.3, 0.8]))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("h q[0]\nh q[1];", ":6: syntax error"),
        ("foo q[0];", ":5: gate 'foo' is not defined"),
        ("h q[2];", ":5: q takes one index from 0 to 1"),
        ("h r[0];", "not a declared register"),
        ("rx q[0];", "takes 1 angle"),
        ("rx(0,5) q[0];", "takes 1 angle"),
        ("rx(theta) q[0];", "'theta' is not defined"),
        ("rx(1/0) q[0];", ":5: .*division by zero"),
        ("rx(1e999) q[0];", "finite"),
        ("cx q[0], q[0];", "same qubit twice"),
        ("measure q -> c;\nh q[0];", ":6: a gate follows a measurement"),
        ("reset q[0];", "only gates"),
        ("if (c == 1) x q[0];", "only gates"),
        ("inv @ s q[0];", "modifiers"),
        ('include "mine.inc";', "cannot include"),
        ("gate loop a { loop a; }", "not defined"),
        (
            "gate g0 a { h a; }" + "".join(f"gate g{i + 1} a {{ g{i} a; g{i} a; }}" for i in range(40)) + "g40 q;",
            "limit",
        ),
    ],
)
def test_a_bad_program_names_the_line_and_cause(body, message, capsys):
    with pytest.raises(InputError, match=message):
        from_qasm(HEAD + body)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("text", ["", "// nothing\n", "/* nothing */", "OPENQASM 2.0;", "`"])
def test_a_file_without_a_circuit_is_refused(text):
    with pytest.raises(InputError):
        from_qasm(text)
