"""`ledger lab`, with each result recomputed in Qiskit from what the command prints."""

import json
import subprocess
import sys

import numpy as np
import pytest
from qiskit import QuantumCircuit, qasm2
from qiskit.circuit.library import PermutationGate
from qiskit.quantum_info import SparsePauliOp, Statevector

from ledger.lab import vqe as module
from ledger.lab.problems import make_problem
from ledger.lab.projection import ProjectedEnergy, SpinSpace
from ledger.lab.symmetry import automorphisms, projectors
from ledger.lab.vqe import Choices, Machine, vqe


@pytest.fixture
def lab(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda text, status=0: cli("lab", *text.split(), "--json", status=status)


def recompute(result):
    """The energy and the kept share."""
    state = Statevector(qasm2.loads(result["qasm"]))
    images = []
    for entry in result["projector"] or [{"permutation": range(state.num_qubits), "character": 1}]:
        circuit = QuantumCircuit(state.num_qubits)
        circuit.append(PermutationGate(np.argsort(entry["permutation"])), circuit.qubits)  # Qiskit lists sources
        images.append(complex(*np.atleast_1d(entry["character"])) * state.evolve(circuit.decompose()).data)
    kept = np.mean(images, axis=0)
    share = np.vdot(kept, kept).real
    return Statevector(kept).expectation_value(SparsePauliOp.from_list(result["hamiltonian"])).real / share, share


@pytest.mark.parametrize(
    ("problem", "size"),
    [
        ("--model j1j2 --lattice chain:10 --boundary periodic --set j2=0.7", 20),
        ("--model heisenberg --lattice square:3x3 --boundary periodic", 18),
        ("--model xxz --lattice chain:6 --boundary periodic --set delta=0.5", 8),
        ("--model xxz --lattice chain:6 --set delta=-2", 2),
        ("--model heisenberg --lattice chain:2", 1),
    ],
)
def test_a_projected_result_is_recomputed_from_its_exports(lab, problem, size):
    result = lab(f"vqe {problem} --max-parameters {size}")
    assert result["projected"] and result["group_order"] == len(result["projector"])
    assert result["parameter_count"] == len(result["parameters"]) <= size
    assert recompute(result) == pytest.approx((result["energy"], result["kept_share"]), abs=1e-10)
    assert result["energy"] == pytest.approx(lab(f"exact {problem}")["energy"], abs=1e-6)


@pytest.mark.parametrize(
    ("arguments", "ansatz", "error"),
    [
        ("--model tfim --lattice chain:6 --boundary periodic --max-parameters 7", "hamiltonian-variational", 1e-8),
        ("--model tfim --lattice chain:3 --max-parameters 1", "adapt", 0.5),
        ("--model heisenberg --lattice chain:4 --no-projection", "exchange", 1e-8),
        ("--model heisenberg --lattice chain:4 --ansatz mera --layers 2 --starts 2", "mera", 1e-8),
        ("--model maxcut --lattice regular:6", "qaoa", 0.5),
        ("--molecule H2 --set mapping=bk", "uccsd", 1e-8),
        ("--molecule H4 --max-parameters 5", "adapt", 0.02),
    ],
)
def test_a_plain_result_is_recomputed_from_its_exports(lab, arguments, ansatz, error):
    result = lab(f"vqe {arguments}")
    assert (result["ansatz"], result["projector"], result["projected"]) == (ansatz, None, False)
    assert recompute(result)[0] == pytest.approx(result["energy"], abs=1e-10)
    assert -1e-10 < result["energy"] - result["exact_energy"] < error


def test_a_ground_state_at_another_momentum_gets_complex_characters(lab):
    result = lab("vqe --model heisenberg --lattice chain:9 --boundary periodic --max-parameters 10")
    assert result["group_order"] == 9 and max(entry["character"][1] for entry in result["projector"]) > 0.9
    assert recompute(result) == pytest.approx((result["energy"], result["kept_share"]), abs=1e-10)
    assert result["energy"] == pytest.approx(result["exact_energy"], abs=1e-6)


def test_a_published_record_is_beaten(lab):
    """VarBench's best for this problem, with 64 parameters, is -34.1780764; the exact energy is -34.2220597."""
    result = lab("vqe --model heisenberg --lattice triangular:4x4 --boundary periodic --max-parameters 64")
    assert result["energy"] == pytest.approx(-34.2220597, abs=1e-6)
    assert result["gate_counts"]["exchange"] == result["parameter_count"] == 64


def test_an_open_shell_does_not_trap_the_default_in_the_wrong_symmetry(lab):
    result = lab("vqe --model hubbard --lattice square:2x2")
    assert result["energy"] == pytest.approx(result["exact_energy"], abs=1e-6)


def test_a_circuit_that_loses_particles_is_compared_with_the_whole_space(lab):
    problem = "--model hubbard --lattice chain:2 --set u=8"
    result = lab(f"vqe {problem} --ansatz hardware-efficient")
    assert result["exact_space"] == "whole"
    assert result["exact_energy"] == pytest.approx(-1) and lab(f"exact {problem}")["energy"] == pytest.approx(
        4 - 20**0.5
    )


def test_a_users_circuit_on_a_users_hamiltonian(lab, root):
    (root / "h.txt").write_text("-1.0 [Z0 Z1] +\n-1.0 [X0] +\n-1.0 [X1]")
    gates = "ry(0.3) q[0]; cx q[0],q[1]; ry(0.2) q[0]; ry(0.1) q[1];"
    (root / "a.qasm").write_text(f'OPENQASM 2.0; include "qelib1.inc"; qreg q[2]; {gates}')
    result = lab("vqe --file h.txt --ansatz a.qasm")
    assert (result["energy"], result["parameter_count"]) == (pytest.approx(-(5**0.5)), 3)


@pytest.mark.parametrize("sites", [6, 9])
def test_the_projected_gradient_is_the_slope_in_every_sector(sites):
    problem = make_problem({"model": "xxz", "lattice": f"chain:{sites}", "boundary": "periodic"})
    rng = np.random.default_rng(0)
    space, angles, step = SpinSpace(sites, 3), rng.normal(size=12), 1e-6 * rng.normal(size=12)
    gates = [(*sorted(rng.choice(sites, 2, replace=False).tolist()), int(rng.choice([-1, 1]))) for _ in angles]
    start = space.singlets([(0, 1), (2, 3), (4, 5)])
    for projector in projectors(automorphisms(sites, problem.bonds)):
        energy = ProjectedEnergy(space, problem.bonds, 0.5, projector)
        here, above, below = (energy.evaluate(start, gates, angles + shift) for shift in (0, step, -step))
        assert here[1] @ step == pytest.approx((above[0] - below[0]) / 2, abs=1e-11)


def test_the_exact_energy_does_not_guide_the_search_nor_do_the_workers_change_it(monkeypatch):
    problem, choices = make_problem({"model": "heisenberg", "lattice": "chain:8"}), Choices(max_parameters=5)
    honest = vqe(problem, choices, Machine(workers=2))
    monkeypatch.setattr(module, "exact_energy", lambda problem, whole_space: 0.0)
    blind = vqe(problem, choices, Machine(workers=1))
    assert (blind.energy, blind.qasm, blind.projector) == (honest.energy, honest.qasm, honest.projector)


def test_a_killed_command_resumes(lab, tmp_path):
    arguments = "vqe --model heisenberg --lattice chain:10 --max-parameters 12"
    command = [sys.executable, "-c", "from ledger.cli import main; main()", "lab", *arguments.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Starts") for line in process.stderr)
        process.kill()
    saved = list((tmp_path / "cache").rglob("*.result"))
    assert saved
    resumed, whole = lab(arguments), lab(arguments)
    assert resumed == whole
    assert not any(path.exists() for path in saved)


def test_a_sweep_lists_each_point(lab):
    rows = lab("exact --model tfim --lattice chain:2 --sweep h=0,1,2")
    assert [row["energy"] for row in rows] == pytest.approx([-1, -(5**0.5), -(17**0.5)])
    assert [row["problem"]["h"] for row in rows] == [0, 1, 2]


def test_the_text_says_that_a_result_is_projected(cli, lab):
    text = cli("lab", "vqe", "--model", "heisenberg", "--lattice", "chain:4", "--boundary", "periodic").stdout
    assert "Energy     -8.0000000000" in text and "group of 8 site permutations, keeping" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("vqe --model tfim --lattice chain:50", "of memory"),
        ("vqe --model heisenberg --lattice square:8x8", "of memory"),
        ("vqe --model tfim --lattice chain:4 --layers 3 --max-parameters 5", "at most 5"),
        ("vqe --model heisenberg --lattice chain:4 --layers 3 --max-parameters 5", "at most 5"),
        ("vqe --model tfim --lattice chain:4 --max-parameters 0", "at least 1"),
        ("vqe --model tfim --lattice chain:4 --ansatz magic", "nor one of"),
        ("vqe --model tfim --lattice chain:4 --noise hum=0.1", "noise"),
        ("vqe --model tfim --lattice chain:11 --noise damping=0.1", "10 qubits"),
        ("vqe --model tfim --lattice chain:4 --layers 1001", "1 to 1000"),
        ("vqe --model tfim --lattice chain:4 --ansatz mps --layers 200", "at most 2000"),
        ("vqe --model tfim --lattice chain:4 --shots 10000000000000000000", "the limit is"),
        ("vqe --model heisenberg --lattice random:2 --set seed=2", "no edge"),
        ("exact --model tfim --lattice chain:4 --set h=1 --set h=2", "twice"),
        ("exact --model tfim --lattice chain:4 --set h", "KEY=VALUE"),
        ("exact --model tfim --lattice chain:4 --workers 2", "--sweep"),
    ],
)
def test_wrong_usage_is_refused(lab, arguments, message):
    assert message in json.dumps(lab(arguments, status=2))
