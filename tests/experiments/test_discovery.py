"""The explorer and the scoring of predictions, against Qiskit and closed forms."""

import math

import numpy as np
import pytest
from qiskit import qasm2, transpile
from qiskit.quantum_info import SparsePauliOp, Statevector

from ledger.experiments.discovery import report
from ledger.experiments.discovery.evolution import Genome, Link, _lifted, _with_angles, express, search
from ledger.experiments.discovery.explore import explore, with_proposals
from ledger.experiments.discovery.fitting import Trainer
from ledger.experiments.discovery.hamiltonians import named
from ledger.experiments.discovery.prediction import read_sweep, solve
from ledger.experiments.discovery.symmetry import Space, tapered
from ledger.experiments.discovery.verify import faults
from ledger.lab import Circuit, statevector
from ledger.lab.pauli_text import to_qiskit
from ledger.lab.qasm import to_qasm
from ledger.pipelines.model import open_model
from ledger.records.archive import Archive
from ledger.records.errors import InputError
from tests.llm.scripted import ScriptedModel

BUDGETS = {"TFIM_6q": 60_000, "HEISENBERG_6q": 40_000, "H4": 40_000}


@pytest.fixture(scope="module", params=BUDGETS)
def archive(request):
    return explore(named(request.param), 42, BUDGETS[request.param])


@pytest.fixture(scope="module")
def small():
    return explore(named("TFIM_3q"), 1, 2000)


def test_the_search_needs_fewer_cnots_than_every_baseline(archive):
    cheapest = archive.cheapest()
    found = cheapest.pop("search")
    assert all(cheapest.values()), "a baseline that misses the target is badly trained"
    assert found.cnots < min(row.cnots for row in cheapest.values())
    assert "uccsd" not in cheapest or found.cnots <= cheapest["uccsd"].cnots / 2
    assert max(archive.evaluations.values()) <= archive.budget


def test_qiskit_agrees_on_energies_and_counts(archive):
    hamiltonian = SparsePauliOp.from_list(to_qiskit(named(archive.hamiltonian_id).problem.hamiltonian))
    assert np.linalg.eigvalsh(hamiltonian.to_matrix())[0] == pytest.approx(archive.e_exact_ha, abs=1e-9)
    for row in archive.cheapest().values():
        text = to_qasm(Circuit.from_gates(row.qubits, row.circuit), row.parameters)
        circuit = qasm2.loads(text, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
        assert Statevector(circuit).expectation_value(hamiltonian).real == pytest.approx(row.energy_ha, abs=1e-9)
        assert transpile(circuit, basis_gates=["u", "cx"], optimization_level=0).count_ops()["cx"] == row.cnots


def test_the_front_is_what_nothing_dominates(archive):
    points = np.array([[row.energy_ha, row.params, row.ops, row.cnots] for row in archive.rows])
    for row, point in zip(archive.rows, points, strict=True):
        gaps = np.where(abs(points - point) < 1e-9 * abs(point), 0, points - point)
        assert row.on_front != ((gaps <= 0).all(axis=1) & (gaps < 0).any(axis=1)).any()
    assert any(row.source == "baseline" and not row.on_front for row in archive.rows)


def test_a_seed_fixes_the_archive(small):
    assert explore(named("tfim-3"), 1, 2000).text() == small.text() != explore(named("TFIM_3q"), 2, 2000).text()
    assert Archive.model_validate_json(small.text()) == small
    assert report.files(small)["pareto_front.svg"].startswith("<svg")


@pytest.mark.parametrize("change", [{"energy_ha": -9.0}, {"cnots": 99}, {"parameters": [0.1] * 50}])
def test_a_changed_row_does_not_recompute(small, change):
    assert faults(small) == {}
    rows = [small.rows[0].model_copy(update=change), *small.rows[1:]]
    assert list(faults(small.model_copy(update={"rows": rows}))) == [rows[0].label]


def test_names_and_exact_energies():
    assert named("H2_2q").exact == pytest.approx(-1.857275, abs=1e-6)
    assert named("TFIM_2q").exact == pytest.approx(-math.sqrt(5))
    assert named("heisenberg_2q").exact == pytest.approx(-3)
    assert named("H2O_4e_4o_8q").problem.qubits == 8
    for wrong in ("TFIM_11q", "TFIM_1q", "H4_2q", ""):
        with pytest.raises(InputError, match="TFIM_<n>q"):
            named(wrong)


def test_a_tapered_circuit_keeps_its_parities_and_lifts_to_the_same_state():
    rng = np.random.default_rng(0)
    space = tapered(named("H4").problem.hamiltonian, rng)
    assert (len(space.free), len(space.tail)) == (5, 7)
    genome = Genome((0.0,) * 8, (Link(*space.free[:2]), Link(*space.free[1:3])))
    circuit, angles = express(genome, space)
    angles = rng.normal(size=len(angles))
    state = statevector(circuit, angles)
    assert all((x & 15).bit_count() % 2 == (x >> 4).bit_count() % 2 == 0 for x in np.flatnonzero(abs(state) > 1e-9))
    lifted = _lifted(_with_angles(genome, space, angles, 0), space)
    assert abs(statevector(*express(lifted, Space(tuple(range(8))))) @ state.conj()) == pytest.approx(1)


def test_proposals_are_trained_and_bad_ones_are_kept_as_invalid(small, root):
    def gates(*items):
        return {"gates": [{"gate": name, "qubits": qubits, "param": param} for name, qubits, param in items]}

    shared = gates(*(("ry", [q], 7) for q in range(3)))
    reply = {"candidates": [shared, gates(("h", [0], None), ("cz", [0, 1], None)), gates(("cnot", [0, 3], None))]}
    with ScriptedModel(Proposals=[reply, reply, "no JSON"]) as server:
        archive, failure = with_proposals(small, named("TFIM_3q"), open_model(root, {}, server.url))
    product, entangled, broken = (row for row in archive.rows if row.source == "llm")
    assert (product.params, product.on_front) == (1, True)
    assert product.energy_ha == pytest.approx(-2 - 9 / 8)  # the least of -2cos²θ - 3sinθ
    assert entangled.cnots == 1
    assert broken.has_failed and "qubit 3" in broken.status and not broken.on_front
    assert "not JSON" in failure and "llm-1.3" in server.asked[1].text
    assert faults(archive) == {} and "llm-1.3 could not be run" in report.files(archive)["pareto_front.md"]


def test_truth_chance_and_guesses():
    h2 = solve(named("H2").problem, 2)
    assert (h2["truth"], h2["chance_overlap"]) == ([0b0101, 0b1010], 0.5)
    assert (h2["hartree_fock_overlap"], h2["perturbation_overlap"]) == (0.5, 1)
    assert solve(named("H2").problem, 3)["truth"] == h2["truth"]  # the rest are zero
    assert solve(named("TFIM_4q").problem, 1)["truth"] == [0, 15]  # a tie
    assert solve(named("HEISENBERG_3q").problem, 2)["truth"] == [0b010, 0b101]  # a degenerate level


@pytest.mark.parametrize("text", ["0.5,1", "h = 0.5, 1.0", "0.5 1 1", "[0.5; 1]", "R_OH=0.5,1 Å"])
def test_sweeps_as_typed(text):
    assert read_sweep(named("TFIM_4q"), text, 5).values == (0.5, 1)


@pytest.mark.parametrize(
    ("name", "text", "k"),
    [
        ("TFIM_4q", "0,5; 1,5", 5),
        ("TFIM_4q", "0,5 1", 5),
        ("H4", "0", 5),
        ("H4", "nan", 5),
        ("H4", "", 5),
        ("H2_2q", "1", 1),
        ("TFIM_2q", "1", 5),
    ],
)
def test_bad_sweeps(name, text, k):
    with pytest.raises(InputError):
        read_sweep(named(name), text, k)


def test_a_sweep_has_at_most_twenty_points():
    with pytest.raises(InputError, match="at most 20"):
        read_sweep(named("TFIM_2q"), " ".join(map(str, range(21))), 1)


def test_a_longer_chain_is_reached_by_whole_ladders():
    system = named("HEISENBERG_8q")
    trainer = Trainer(system, 20_000, np.random.default_rng(0))
    assert min(fit.error for fit in search(trainer, trainer.budget)) <= system.target
    assert trainer.spent <= trainer.budget
