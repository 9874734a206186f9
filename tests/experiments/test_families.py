"""Each family against an answer that is known without it."""

import math

import numpy as np
import pytest
from pytest import approx
from qiskit.circuit.library import zz_feature_map
from qiskit.quantum_info import Statevector
from scipy.optimize import approx_fprime

from ledger.experiments import classifiers, heuristics
from ledger.experiments.families import qml
from ledger.experiments.families.tensor_network import truncate
from ledger.experiments.families.trainability import gradient_variance
from ledger.experiments.sampling import readings
from ledger.experiments.trained import depolarising
from ledger.lab import Circuit, Gate, PauliSum
from ledger.lab.ansaetze import build_ansatz
from ledger.lab.noise import Noise, density_matrix
from ledger.lab.problems import make_problem
from ledger.records.errors import LedgerError
from tests.experiments.runs import run, values

PETERSEN = [[k, (k + 1) % 5] for k in range(5)] + [[k, k + 5] for k in range(5)]
PETERSEN += [[5 + k, 5 + (k + 2) % 5] for k in range(5)]


def test_half_as_many_layers_as_sites_solve_the_ising_ring():
    ring, hva = {"lattice": "chain:4", "boundary": "periodic"}, {"ansatz": "hamiltonian-variational"}
    enough, fewer = values("ansatz", ring, hva | {"layers": 2}, hva | {"layers": 1})
    assert enough["energy"] == approx([-2 / math.sin(math.pi / 8)] * 2, abs=1e-8)
    assert min(fewer["energy_error"]) > 0.1
    found, missed = values(
        "ansatz", ring | {"target": 1e-6}, hva | {"layers": 4}, hva | {"layers": 1}, metric="layers_to_target"
    )
    assert (found["layers_to_target"], found["missed_target"], missed["missed_target"]) == ([2, 2], [0, 0], [1, 1])


def test_adapt_solves_hydrogen_with_one_generator_and_a_generic_circuit_leaks():
    adapt, generic = values("ansatz", {"molecule": "H2"}, {"ansatz": "adapt"}, {"init": "uniform", "budget": 1})
    assert adapt["energy"] == approx([-1.1373] * 2, abs=1e-4)
    assert adapt["parameter_count"] == [1, 1]
    assert max(adapt["leakage"]) < 1e-12 and min(generic["leakage"]) > 0.1


def test_the_majumdar_ghosh_state_has_bond_dimension_two():
    chain = {"model": "j1j2", "lattice": "chain:6", "j2": 0.5}
    two, one = values("tensor-network", chain, {"ansatz": "truncation", "bond": 2}, {"ansatz": "truncation", "bond": 1})
    assert two["energy"] == approx([-9, -9])  # three singlets
    assert min(one["energy_error"]) > 1


def test_a_truncation_among_equal_singular_values_does_not_hang_on_rounding():
    singlets = np.kron([0, 1, -1, 0], [0, 1, -1, 0]) / 2
    jittered = (singlets + np.random.default_rng(seed).normal(0, 1e-15, 16) for seed in range(5))
    states = [truncate(state, [0, 2, 1, 3], 3)[0] for state in jittered]
    assert [abs(state @ states[0]) for state in states] == approx([1] * 5, abs=1e-9)
    assert truncate(singlets, [0, 2, 1, 3], 4)[1] == 15  # any real state of four qubits


def test_optimisers_reach_the_two_site_energy_and_keep_to_the_budget():
    arms = [{"optimiser": name, "layers": 1, "budget": 400} for name in ("natural-gradient", "adam")]
    _, result, _ = run("optimizer", {"lattice": "chain:2"}, *arms, metric="evaluations_to_target")
    for arm in result.arms.values():
        assert arm.values["energy"] == approx([-math.sqrt(5)] * 2, abs=1e-3)
        assert max(arm.values["evaluations_to_target"]) <= arm.resources["evaluations"] <= 400


@pytest.mark.parametrize("noise", [None, Noise(depolarising=0.1)])
def test_a_global_cost_halves_its_gradient_variance_with_each_qubit(noise):
    circuit = Circuit(3, tuple(Gate("ry", (q,), q) for q in range(3)))
    grid = [np.array(point) * 2 * math.pi / 3 for point in np.ndindex(3, 3, 3)]  # exact for these frequencies
    variance = gradient_variance(circuit, PauliSum.from_terms(3, [(1, "Z0 Z1 Z2")]), grid, noise)
    assert variance * 26 / 27 == approx((0.9**2 if noise else 1) ** 3 / 8)


def test_shallow_circuits_have_a_plateau_for_a_global_cost_only():
    arms = [{"cost": cost, "layers": 1} for cost in ("global", "local")]
    wide, narrow = values("trainability", {"lattice": "chain:8", "samples": 150}, *arms, metric="decay_rate")
    assert min(wide["decay_rate"]) > 0.6
    assert narrow["decay_rate"] == approx([0.25] * 2, abs=0.08)  # only the share of idle parameters grows


def test_a_gradient_that_is_zero_at_every_size_is_not_one_that_never_decays():
    problem, arm = {"model": "heisenberg", "lattice": "chain:6", "samples": 3}, {"ansatz": "exchange", "cost": "global"}
    with pytest.raises(LedgerError, match="no gradient"):
        run("trainability", problem, arm, metric="decay_rate")
    assert "decay_rate" not in values("trainability", problem, arm)[0]


def test_one_qaoa_layer_cuts_the_known_share_of_a_triangle_free_cubic_graph():
    qaoa, guess = values("qaoa", {"graph": PETERSEN}, {"layers": 1}, {"method": "random"})
    assert qaoa["approximation_ratio"] == approx([15 * (1 / 2 + 1 / (3 * math.sqrt(3))) / 12] * 2)
    assert guess["approximation_ratio"] == approx([7.5 / 12] * 2)


def test_classical_heuristics_on_rings():
    five, six = (make_problem({"model": "maxcut", "lattice": f"chain:{n}", "boundary": "periodic"}) for n in (5, 6))
    strings = heuristics.rounded_relaxation(five.hamiltonian, 50, np.random.default_rng(0))
    assert set(readings(five.hamiltonian, strings)) == {-4}  # vectors 4π/5 apart: every hyperplane cuts four edges
    costs = readings(six.hamiltonian)
    for string in np.flatnonzero(heuristics.greedy(costs)):
        assert all(costs[string ^ 1 << bit] >= costs[string] for bit in range(6))
    assert heuristics.anneal(costs, 1000) @ costs == approx(-6, abs=0.05)


@pytest.mark.parametrize("mixer", ["xy", "grover"])
def test_constrained_mixers_stay_feasible_and_beat_a_feasible_guess(mixer):
    kept, guess = values("qaoa", {"lattice": "regular:6", "choose": 3}, {"mixer": mixer}, {"method": "random"})
    assert kept["feasible_probability"] == approx([1, 1])
    assert min(np.subtract(kept["approximation_ratio"], guess["approximation_ratio"])) > 0.15


@pytest.mark.parametrize("init", ["interp", "transfer", "warm"])
def test_informed_qaoa_starts_beat_one_layer(init):
    informed, shallow = values("qaoa", {"lattice": "regular:8"}, {"init": init, "layers": 3}, {"layers": 1})
    assert np.mean(informed["approximation_ratio"]) > np.mean(shallow["approximation_ratio"]) + 0.03


@pytest.mark.parametrize("order", [1, 2, 4])
def test_trotter_error_falls_with_the_power_of_its_order(order):
    arms = [{"order": order, "steps": steps} for steps in (32, 16)]
    fine, coarse = values("trotter", {"lattice": "chain:3", "time": 0.5}, *arms)
    assert np.log2(np.divide(coarse["state_error"], fine["state_error"])) == approx([order] * 2, abs=0.05)


def test_qdrift_infidelity_falls_as_one_over_its_gates_and_refitting_helps():
    arms = [{"method": "qdrift", "gates": gates} for gates in (400, 100)]
    many, few = values("trotter", {"lattice": "chain:3", "time": 0.2}, *arms, seeds=30)
    assert np.mean(few["infidelity"]) / np.mean(many["infidelity"]) == approx(4, rel=0.3)
    refitted, plain = values("trotter", {"lattice": "chain:3"}, {"method": "variational", "steps": 2}, {"steps": 2})
    assert max(np.divide(refitted["state_error"], plain["state_error"])) < 0.5


@pytest.mark.parametrize("method", ["trotter", "randomised", "qdrift"])
def test_a_budget_of_gates_is_kept(method):
    _, result, _ = run("trotter", {"lattice": "chain:3"}, {"method": method, "gates": 99}, {"order": 4, "gates": 99})
    assert all(80 <= arm.resources["exponentials"] <= 99 for arm in result.arms.values())


def test_commuting_terms_take_one_step_whatever_the_budget():
    problem = {"model": "maxcut", "lattice": "chain:3"}
    assert max(values("trotter", problem, {"gates": 10**7}, {"gates": 2})[0]["state_error"]) < 1e-12


def test_error_cancellation_is_unbiased_only_for_the_true_noise():
    problem = {"lattice": "chain:2", "layers": 1, "noise": 0.1, "shots": 200_000}
    right, wrong = values("mitigation", problem, {"method": "pec"}, {"method": "pec", "assumed": 0.5})
    assert max(right["bias"]) < 1e-12 and max(right["error"]) < 0.02
    assert min(wrong["bias"]) > 0.1 and min(right["overhead"]) > ((15 / 0.9 - 7) / 8) ** 4 * 0.9


def test_extrapolation_and_regression_undo_noise_that_only_shrinks():
    problem = {"lattice": "chain:2", "layers": 1, "noise": 0.05, "shots": 1000}  # two CNOTs on the only pair
    linear, raw = values("mitigation", problem, {"method": "zne"}, {})
    kept = 0.95**2
    assert np.divide(linear["bias"], raw["bias"]) == approx((1 - 1.5 * kept + 0.5 * kept**3) / (1 - kept))
    for arm in values("mitigation", problem, {"method": "zne", "extrapolation": "exponential"}, {"method": "cdr"}):
        assert max(arm["bias"]) < 1e-6
    undone, misread = values("mitigation", problem | {"noise": 0, "readout": 0.05}, {"method": "readout"}, {})
    assert max(undone["bias"]) < 1e-12 and min(misread["bias"]) > 0.1


def test_shadows_pay_three_per_qubit_where_a_fixed_basis_pays_nothing():
    problem = {"model": "heisenberg", "lattice": "chain:2", "shots": 300}  # a singlet: XX, YY and ZZ are all -1
    shadows, grouped = values("measurement", problem, {"method": "shadows"}, {}, seeds=40)
    assert np.mean(np.square(shadows["error"])) == approx((81 / 3 - 9) / 300, rel=0.25)
    assert max(grouped["error"]) < 1e-7
    for arm in values("measurement", problem, {"method": "derandomised"}, {"method": "direct"}):
        assert max(arm["error"]) < 1e-7


def test_biased_shadows_beat_uniform_ones():
    arms = {"method": "biased-shadows"}, {"method": "shadows"}
    biased, uniform = values("measurement", {"lattice": "chain:4", "shots": 300}, *arms, seeds=20)
    assert np.mean(biased["error"]) < 0.85 * np.mean(uniform["error"])


def test_a_cut_reconstructs_the_circuit_at_the_known_overhead():
    rotation, cnot = values("cutting", {"lattice": "chain:4", "shots": 200_000}, {}, {"method": "cnot"})
    ansatz = build_ansatz("hamiltonian-variational", make_problem({"model": "tfim", "lattice": "chain:4"}), 1)
    assert rotation["overhead"] == approx([(1 + 2 * abs(math.sin(2 * ansatz.start(s)[0]))) ** 2 for s in (0, 1)])
    assert cnot["overhead"] == approx([81, 81])
    assert max(rotation["error"]) < 0.03 and max(cnot["error"]) < 0.12  # the bond that is cut holds about 0.5


def test_the_best_partition_cuts_the_bridge():
    triangles = [[0, 2], [2, 4], [0, 4], [1, 3], [3, 5], [1, 5], [0, 1]]
    _, result, _ = run("cutting", {"model": "maxcut", "graph": triangles, "shots": 100}, {}, {"partition": "halves"})
    assert [arm.resources["cuts"] for arm in result.arms.values()] == [1, 4]


def test_encodings_agree_with_qiskit_and_with_the_closed_form():
    data = np.random.default_rng(0).normal(size=(3, 3))
    feature_map = zz_feature_map(3, 2, entanglement="linear", data_map_func=math.prod)
    theirs = np.array([Statevector(feature_map.assign_parameters(row)).data for row in data])
    assert classifiers.fidelities(classifiers.encode(data, "zz", 2), False) == approx(
        abs(theirs.conj() @ theirs.T) ** 2
    )
    product_kernel = (np.cos((data[:, None] - data) / 2) ** 2).prod(axis=2)
    assert classifiers.fidelities(classifiers.encode(data, "angle", 1), False) == approx(product_kernel)


def test_a_noisy_encoding_agrees_with_the_lab():
    row = [0.3, -1.1, 0.7]
    turns = [Gate("ry", (q,), angle=angle) for q, angle in enumerate(row)]
    circuit = Circuit(3, (*turns, Gate("cz", (0, 1)), Gate("cz", (1, 2)), *turns))
    matrix = classifiers.encode(np.array([row]), "angle", 2, 0.2).reshape(8, 8)
    assert matrix == approx(density_matrix(circuit, (), depolarising(0.2)))
    pure, mixed = (classifiers.encode(np.array([row]), "zz", 2, noise) for noise in (0, 1e-12))
    assert abs(classifiers.bloch_vectors(mixed, True)) == approx(abs(classifiers.bloch_vectors(pure, False)))


@pytest.mark.parametrize("quantum", [True, False])
def test_network_gradients_match_differences(quantum):
    data, labels, known = qml.split(qml.Conditions(dataset="iris", qubits=2, samples=60), 0)
    states = classifiers.encode(data, "angle", 1)
    features = classifiers.circuit_features(states, 1) if quantum else classifiers.hidden_features(data)
    network = classifiers.Network(features, 8 if quantum else 9, labels, not quantum)
    point, rows = np.random.default_rng(0).normal(size=network.size), np.arange(known)
    assert network.loss(point, rows, 0.1)[1] == approx(
        approx_fprime(point, lambda w: network.loss(w, rows, 0.1)[0]), abs=1e-5
    )


def test_a_line_cannot_part_two_circles_but_kernels_and_networks_can():
    problem = {"dataset": "circles", "qubits": 2}
    kernel, line = values("qml", problem, {"encoding": "angle"}, {"model": "logistic"})
    assert min(kernel["accuracy"]) >= 0.85 and max(line["accuracy"]) <= 0.7
    _, result, _ = run("qml", problem, {"model": "variational"}, {"model": "mlp"})
    quantum, classical = (arm.resources["parameters"] for arm in result.arms.values())
    assert quantum <= classical < quantum + 5 and min(result.arms["baseline"].values["accuracy"]) >= 0.8


def test_a_split_is_stratified_and_scaled_by_its_known_rows_alone():
    data, labels, known = qml.split(qml.Conditions(dataset="iris"), 3)
    assert np.ptp(np.bincount(labels[known:])) <= 1
    assert data[:known].mean(axis=0) == approx(0) and data[known:].mean(axis=0) != approx(0)


def test_the_measurement_of_a_cut_is_misread_under_noise():
    """Of two qubits, a cut leaves no CNOT to be noisy, so any bias is the misreading's."""
    problem = {"model": "spin-glass", "lattice": "chain:2", "shots": 100_000}
    clean, noisy = (values("cutting", problem | {"noise": noise}, {}, {}, seeds=4)[0] for noise in (0, 0.2))
    assert np.mean(noisy["error"]) > 5 * np.mean(clean["error"])
