"""A noisy energy: ledger beside Qiskit Aer's density-matrix method, on one thread. Run it on an idle machine."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import sys
import timeit

from qiskit import qasm2
from qiskit.quantum_info import SparsePauliOp
from qiskit_aer import AerSimulator
from qiskit_aer.noise import NoiseModel, amplitude_damping_error, depolarizing_error
from simulator import problem

from ledger.lab import Circuit, Gate
from ledger.lab.noise import Noise, noisy_energy
from ledger.lab.pauli_text import to_qiskit
from ledger.lab.qasm import to_qasm

NOISE = Noise(depolarising=0.001, depolarising_two=0.01, damping=0.002)


def row(qubits: int) -> str:
    """Aer's time is the one that it reports, without its Python layer. "First call" includes planning the circuit."""
    circuit, hamiltonian, parameters = problem("ry-rz-cx", qubits, 4)
    model, damping = NoiseModel(), amplitude_damping_error(NOISE.damping)
    model.add_all_qubit_quantum_error(depolarizing_error(NOISE.depolarising, 1).compose(damping), ["ry", "rz"])
    two = depolarizing_error(NOISE.depolarising_two, 2).compose(damping.tensor(damping))
    model.add_all_qubit_quantum_error(two, ["cx"])
    built = qasm2.loads(to_qasm(circuit, parameters))
    built.save_expectation_value(SparsePauliOp.from_list(to_qiskit(hamiltonian)), range(qubits))
    simulator = AerSimulator(method="density_matrix", noise_model=model)
    results = [simulator.run(built, shots=1, fusion_enable=bool(run % 2)).result() for run in range(6)]
    if abs(results[0].data()["expectation_value"] - noisy_energy(circuit, hamiltonian, parameters, NOISE)) > 1e-9:
        sys.exit(f"Aer disagrees with ledger on {qubits} qubits.")
    theirs = min(result.results[0].time_taken for result in results)

    def seconds(timed: Circuit) -> float:
        return timeit.timeit(lambda: noisy_energy(timed, hamiltonian, parameters, NOISE), number=1)

    ours = min(seconds(circuit) for _ in range(6))
    first = min(seconds(circuit + Circuit(qubits, (Gate("rz", (0,), angle=new),))) for new in range(6))
    return f"| {qubits} | {1e3 * ours:.3g} | {1e3 * theirs:.3g} | {theirs / ours:.1f} | {theirs / first:.1f} |"


if __name__ == "__main__":
    print("| Qubits | ledger (ms) | Aer (ms) | Ratio | Ratio, first call |\n|---|---|---|---|---|")
    print(*map(row, (4, 6, 8, 10)), sep="\n")
