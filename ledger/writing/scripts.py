"""`--quantum-lib`: a script that rebuilds a circuit in another library and compares its energy with the record."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi
from pprint import pformat

from ledger.lab.circuits import Circuit
from ledger.lab.decompose import decompose
from ledger.lab.paulis import PauliSum
from ledger.records.errors import InputError

SCRIPT_FILE = "reproduce.py"
NO_CODE = "no-code"
#: Each fixed gate as rotations, up to a global phase, in the order in which they act.
_TURNS = {
    "id": [],
    "h": [("rz", pi), ("ry", pi / 2)],
    **{axis: [(f"r{axis}", pi)] for axis in "xyz"},
    **{name: [("rz", pi / part)] for name, part in {"s": 2, "sdg": -2, "t": 4, "tdg": -4}.items()},
}


@dataclass(frozen=True)
class Library:
    """`code` sets `energy` from QUBITS, GATES and TERMS."""

    name: str
    code: str
    tolerance: float = 1e-8


_QISKIT = """
from qiskit import QuantumCircuit
from qiskit.primitives import StatevectorEstimator
from qiskit.quantum_info import SparsePauliOp

circuit = QuantumCircuit(QUBITS)
for name, qubits, angles in GATES:
    getattr(circuit, name)(*angles, *qubits)
terms = [("".join(paulis.values()), list(paulis), weight) for weight, paulis in TERMS]
hamiltonian = SparsePauliOp.from_sparse_list(terms, QUBITS)
energy = StatevectorEstimator().run([(circuit, hamiltonian)]).result()[0].data.evs
"""
_CIRQ_STATE = """
line = cirq.LineQubit.range(QUBITS)
circuit = cirq.Circuit(
    (cirq.CNOT if name == "cx" else getattr(cirq, name)(*angles)).on(*(line[q] for q in qubits))
    for name, qubits, angles in GATES
)
state = circuit.final_state_vector(qubit_order=line, dtype=numpy.complex128)
"""
_CIRQ = f"""
import cirq
import numpy
{_CIRQ_STATE}\
strings = [cirq.PauliString({{line[q]: p for q, p in paulis.items()}}, coefficient=weight) for weight, paulis in TERMS]
energy = cirq.PauliSum.from_pauli_strings(strings).expectation_from_state_vector(state, {{q: q.x for q in line}}).real
"""
_OPENFERMION = f"""
import cirq
import numpy
import openfermion
{_CIRQ_STATE}\
hamiltonian = openfermion.QubitOperator()
for weight, paulis in TERMS:
    hamiltonian += openfermion.QubitOperator(tuple(paulis.items()), weight)
energy = openfermion.expectation(openfermion.get_sparse_operator(hamiltonian, QUBITS), state).real
"""
_PENNYLANE = """
import pennylane as qml


@qml.qnode(qml.device("default.qubit", wires=QUBITS))
def measure():
    for name, qubits, angles in GATES:
        getattr(qml, "CNOT" if name == "cx" else name.upper())(*angles, wires=qubits)
    sentence = qml.pauli.PauliSentence({qml.pauli.PauliWord(paulis): weight for weight, paulis in TERMS})
    return qml.expval(sentence.operation(wire_order=range(QUBITS)))


energy = measure()
"""
_QUTIP = """
import qutip

PAULI = {"X": qutip.sigmax(), "Y": qutip.sigmay(), "Z": qutip.sigmaz()}


def string(paulis):
    return qutip.tensor([PAULI[paulis[q]] if q in paulis else qutip.qeye(2) for q in range(QUBITS)])


state = qutip.basis([2] * QUBITS, [0] * QUBITS)
for name, qubits, angles in GATES:
    if name == "cx":
        z, x = string({qubits[0]: "Z"}), string({qubits[1]: "X"})
        state = (string({}) + z + x - z * x) / 2 * state
    else:
        state = (-0.5j * angles[0] * string({qubits[0]: name[1].upper()})).expm() * state
energy = sum(weight * qutip.expect(string(paulis), state) for weight, paulis in TERMS)
"""
_MLXQ = """
import numpy
from mlxq.device import Device


def state(gates):
    device = Device(QUBITS, backend="sv")
    names = {"cx": "CNOT"}
    operations = [{"name": names.get(name, name.upper()), "wires": q, "parameters": a} for name, q, a in gates]
    return numpy.array(device.execute(operations))


energy = sum(
    weight * numpy.vdot(state(GATES), state(GATES + [(p, [q], []) for q, p in paulis.items()])).real
    for weight, paulis in TERMS
)
"""
LIBRARIES = {
    "qiskit": Library("Qiskit", _QISKIT),
    "pennylane": Library("PennyLane", _PENNYLANE),
    "qutip": Library("QuTiP", _QUTIP),
    "mlxq": Library("mlxQ", _MLXQ, 1e-4),  # it computes in single precision
    "cirq": Library("Cirq", _CIRQ),
    "openfermion": Library("OpenFermion", _OPENFERMION),
}


def library_name(spelling: str) -> str:
    """Raises InputError for an unknown library."""
    if (name := "-".join(spelling.lower().split())) not in (*LIBRARIES, NO_CODE):
        raise InputError(f"--quantum-lib {spelling}: choose from {', '.join(LIBRARIES)} and {NO_CODE}.")
    return name


def script(name: str, circuit: Circuit, parameters: Sequence[float], hamiltonian: PauliSum, energy: float) -> str:
    """A program that stands alone, and exits with status 1 if the library's energy is not the recorded one."""
    library, gates = LIBRARIES[name], list[tuple[str, list[int], list[float]]]()
    for gate in decompose(circuit).bind(parameters).gates:
        turns = _TURNS.get(gate.name, [(gate.name, gate.angle)])
        gates += [(turn, list(gate.qubits), [] if turn == "cx" else [float(angle)]) for turn, angle in turns]
    terms = [(weight, {int(factor[1:]): factor[0] for factor in label.split()}) for weight, label in hamiltonian.terms]
    return (
        f'"""The best circuit of the report in {library.name}. A rotation by t about P is exp(-itP/2)."""\n\n'
        f"QUBITS = {circuit.qubits}\nRECORDED = {energy!r}\nGATES = {pformat(gates)}\nTERMS = {pformat(terms)}\n"
        f"{library.code}\n"
        f'print(f"{library.name}: {{float(energy):.10f}}, recorded: {{RECORDED:.10f}}")\n'
        f"raise SystemExit(int(abs(energy - RECORDED) > {library.tolerance}))\n"
    )
