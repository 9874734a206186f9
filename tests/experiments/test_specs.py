"""Specs as people type them, and the follow-ups that are made from them."""

import pytest

from ledger.experiments.family import family
from ledger.experiments.follow_ups import follow_up
from ledger.experiments.read import Experiment
from ledger.experiments.specs import complete, review, setup_of
from ledger.experiments.standing import was_edited
from ledger.records.errors import InputError
from ledger.records.experiment import FAMILIES, Spec
from ledger.records.settings.experiments import ExperimentSettings
from tests.capped import capped
from tests.experiments.runs import reviewed

BUILT_IN = [name for name in FAMILIES if name != "script"]


def test_spellings_and_defaults_do_not_change_the_id():
    plain = reviewed("ansatz", {}, {"ansatz": "hamiltonian-variational", "layers": 4}, {"layers": 4})
    problem = {"model": "Ising", "lattice": "chain:8", "h": "1", "noise": 0}
    typed = reviewed(
        "Ansatz",
        problem,
        {"Ansatz": "HVA", "depth": "4"},
        {"depth": "4", "optimizer": "L-BFGS-B"},
        varies="Ansatz",
        metric="Energy error",
    )
    assert typed.spec.id == plain.spec.id
    assert reviewed(hypothesis="Ne\u0301el").spec.id == reviewed(hypothesis="Néel").spec.id
    assert reviewed(seeds=3).spec.id != reviewed().spec.id


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_default_is_complete_and_runs_without_approval(name):
    default = reviewed(name, seeds=30)
    assert complete(default.spec).hash == default.spec.hash
    assert default.approval == [] and default.faults == []
    assert default.spec.smallest_effect == family(name).metrics[default.spec.metric].smallest > 0


@pytest.mark.parametrize(
    ("arguments", "fields", "words"),
    [
        (("ansatz", {}, {"layer": 2}), {"varies": []}, "did you mean 'layers'"),
        (("ansatz", {}, {"ansatz": "magic"}), {}, "hardware-efficient"),
        (("ansatz", {}, {"ansatz": "uccsd"}), {}, "candidate: ansatz: uccsd needs fermions"),
        (("ansatz", {"layers": 3}), {}, "belongs in `candidate`"),
        (("ansatz", {"model": "tfim"}), {}, "needs either a lattice"),
        (("ansatz", {"lattice": "chain:12", "noise": 0.01}), {}, "limited to 10 qubits"),
        (("ansatz", {"lattice": "chain:200"}), {}, "limited to 64 qubits"),
        (("ansatz", {"file": "h.txt"}), {}, "read from a file"),
        (("ansatz",), {"metric": "accuracy"}, "ansatz measures energy_error"),
        (("ansatz",), {"varies": "colour"}, "varies: 'colour'"),
        (("ansatz",), {"script": "run.py"}, "no other family"),
        (("ansatz", {}, {"ansatz": "qasm"}), {}, "name of an OpenQASM file"),
        (("ansatz", {}, {"ansatz": "qasm"}), {"metric": "layers_to_target"}, "no layers to add"),
        (("script",), {}, "needs a Python file"),
        (("ansatz", {}, {"layers": True}), {}, "layers cannot be true"),
        (("ansatz", {"h": 1, "H": 2}), {}, "h is given twice"),
        (("tensor-network", {}, {"bond": 8}, {"bond": 2}), {}, "neither uses it. It needs ansatz: truncation"),
        (("mitigation", {}, {"extrapolation": "richardson"}), {}, "It needs method: zne"),
        (("qml", {}, {"encoding": "amplitude", "layers": 3}, {"encoding": "amplitude"}), {}, "layers: the arms differ"),
        (("qaoa", {"model": "tfim", "lattice": "chain:4"}), {}, "Z and ZZ"),
        (("qaoa", {}, {"mixer": "xy"}), {}, "`choose`"),
        (("trotter", {}, {"gates": 3}), {}, "one step of order 2"),
        (("mitigation", {}, {"method": "readout"}), {}, "`readout` error"),
        (("cutting", {"model": "heisenberg", "lattice": "chain:4"}), {}, "ZZ rotations"),
        (("qml", {"dataset": "iris", "samples": 500}), {}, "only 150"),
    ],
)
def test_a_spec_that_cannot_run_is_refused_with_the_cause(arguments, fields, words):
    with pytest.raises(InputError, match=words):
        reviewed(*arguments, **fields)


def test_arms_must_match_in_all_but_what_varies():
    assert "differ in ansatz" in reviewed("ansatz", {}, {"ansatz": "mps", "layers": 1}, varies="layers").faults[0]
    assert "budgets" in reviewed("ansatz", {}, {"layers": 3}, {"budget": 1}).faults[0]
    assert reviewed("ansatz", {}, {}, {"budget": 1}).faults == []
    assert reviewed("ansatz", {}, {"layers": 3}, varies=[]).spec.varies == ["layers"]
    assert reviewed("mitigation", {}, {"method": "zne", "extrapolation": "richardson"}, varies="method").faults == []
    alone = Spec(family="ansatz", hypothesis="It works.", candidate={}, predict="lower")
    assert review(alone, ExperimentSettings()).faults == ["there is no baseline"]


@pytest.mark.parametrize(
    ("name", "metric", "limit"),
    [("ansatz", "layers_to_target", "layers"), ("optimizer", "evaluations_to_target", "budget")],
)
def test_a_lower_limit_cannot_win_a_count_to_the_target(name, metric, limit):
    assert f"need the same {limit}" in reviewed(name, {}, {limit: 1}, {limit: 2}, metric=metric).faults[0]
    assert follow_up(reviewed(name, {}, {"ansatz": "mps"}, {}, metric=metric).spec, "matched") is None


def test_a_random_graph_is_drawn_for_each_seed_however_it_is_spelled():
    spec = reviewed("qaoa", {"lattice": "Regular: 8×3"}).spec
    assert spec.id == reviewed("qaoa", {"lattice": "regular:8x3"}).spec.id
    assert setup_of(spec, None).problem(1).bonds != setup_of(spec, None).problem(2).bonds


def test_two_circuit_files_vary_in_their_ansatz(tmp_path):
    for name in ("a.qasm", "b.qasm"):
        (tmp_path / name).write_text("OPENQASM 2.0; qreg q[2]; ry(0.3) q[0];")
    spec = reviewed("ansatz", {"lattice": "chain:2"}, {"ansatz": "a.qasm"}, {"ansatz": "b.qasm"}, folder=tmp_path)
    assert spec.faults == []


def test_a_script_keeps_its_nulls_and_its_files_stay_in_their_folder(tmp_path):
    def script(**fields):
        arms = {"method": "zne"}, {"method": None}
        return reviewed("script", {"noise": None}, *arms, **{"script": "run.py", "folder": folder} | fields).spec

    (folder := tmp_path / "spec").mkdir()
    for file in (folder / "run.py", folder / "aux.py", tmp_path / "secret.txt"):
        file.touch()
    assert (script().problem, script().baseline) == ({"noise": None}, {"method": None})
    for name, words in [("aux.py", "Windows"), ("../secret.txt", "same folder"), (f"{tmp_path}/run.py", "same folder")]:
        with pytest.raises(InputError, match=words):
            script(script=name)


def test_a_folder_that_a_person_named_by_date_is_not_taken_for_a_hash():
    spec = reviewed().spec
    assert not was_edited(Experiment("depth-20270102", spec, None, None))
    assert was_edited(Experiment("ansatz-0123abcd", spec, None, None))


@pytest.mark.parametrize(
    ("problem", "arm", "words"),
    [
        ("{lattice: 'chain:65'}", "{}", "limited to 64 qubits"),
        ("{lattice: 'complete:64'}", "{ansatz: hva, layers: 1000}", "limit of 200,000 gates"),
        ("{model: hubbard, lattice: 'chain:17'}", "{ansatz: uccsd}", "limited to 32 qubits"),
    ],
)
def test_a_spec_past_a_limit_is_refused_in_little_memory(root, problem, arm, words):
    spec = f"family: ansatz\nhypothesis: Large.\npredict: lower\nproblem: {problem}\ncandidate: {arm}\n"
    (root / "spec.yaml").write_text(spec)
    refusal = capped(root, "experiment", "new", "spec.yaml")
    assert refusal.returncode == 2 and words in refusal.stderr


@pytest.mark.parametrize(
    "fields", [{"problem": {"lattice": "chain:24"}}, {"seeds": 100_000}, {"needs": "gpu"}, {"timeout_seconds": 900}]
)
def test_what_is_not_small_needs_approval(fields):
    assert len(reviewed(**fields).approval) == 1


def test_follow_ups_change_one_thing():
    spec = reviewed("ansatz", {}, {"ansatz": "mera"}, {}, seeds=30).spec
    matched, fresh, larger, noisy = (follow_up(spec, kind) for kind in ("matched", "fresh-seeds", "larger", "noisy"))
    assert (matched.baseline["layers"], matched.varies) == (11, ["ansatz", "layers"])  # 96 parameters in each
    assert set(fresh.seed_range).isdisjoint(spec.seed_range) and fresh.candidate == spec.candidate
    assert larger.problem == spec.problem | {"lattice": "chain:10"}
    assert noisy.problem == spec.problem | {"noise": 0.01}
    assert follow_up(matched, "matched") is None and follow_up(noisy, "noisy") is None
    assert follow_up(follow_up(larger, "larger"), "noisy") is None
    orders = follow_up(reviewed("trotter", {}, {"order": 2}, {"order": 1}).spec, "matched")
    assert orders.candidate["gates"] == orders.baseline["gates"] and orders.varies == ["order"]


@pytest.mark.parametrize(
    ("problem", "before", "after"),
    [
        ({}, "On an 8-site chain, 8 layers win.", "On a 10-site chain, 8 layers win."),
        ({}, "Depth wins.", "On 10 sites too: Depth wins."),
        ({"molecule": "H4"}, "On the H4 molecule, depth wins.", "On the LiH molecule, depth wins."),
        ({"lattice": "square:2x3"}, "On a 2×3 lattice, depth wins.", "On a 2×4 lattice, depth wins."),
    ],
)
def test_a_larger_follow_up_says_what_it_tests(problem, before, after):
    assert follow_up(reviewed("ansatz", problem, hypothesis=before).spec, "larger").hypothesis == after


@pytest.mark.parametrize(
    ("name", "problem", "expected"),
    [
        ("qaoa", {"lattice": "regular:8", "choose": 4}, {"lattice": "regular:10", "choose": 5}),
        ("ansatz", {"model": "hubbard", "lattice": "chain:3"}, {"lattice": "chain:4", "up": 2, "down": 2}),
        ("ansatz", {"model": "hubbard", "lattice": "chain:4", "up": 1, "down": 1}, {"up": 1, "down": 1}),
    ],
)
def test_a_larger_follow_up_keeps_its_filling(name, problem, expected):
    assert expected.items() <= follow_up(reviewed(name, problem).spec, "larger").problem.items()


def test_no_follow_up_whose_answer_is_known_beforehand():
    equal_gates = reviewed("trotter", {}, {"order": 4, "gates": 1000}, {"gates": 1000}).spec
    sizes = reviewed("ansatz", {}, {"ansatz": "mps"}, {}, metric="cnots").spec
    assert [follow_up(equal_gates, "noisy"), follow_up(sizes, "noisy"), follow_up(sizes, "matched")] == [None] * 3
    assert follow_up(reviewed("trotter").spec, "noisy").hypothesis.startswith("With two-qubit noise of 0.1%")


@pytest.mark.parametrize("name", BUILT_IN)
def test_each_default_has_a_larger_and_a_noisy_form(name):
    spec = reviewed(name).spec
    assert len({spec.id, follow_up(spec, "larger").id, follow_up(spec, "noisy").id}) == 3
