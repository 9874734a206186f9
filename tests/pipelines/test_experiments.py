"""Experiments from the command line, with real Git and real subprocesses."""

import json
import time

import pytest
from qiskit import QuantumCircuit
from qiskit.quantum_info import SparsePauliOp, Statevector

from ledger.experiments.read import read_experiment
from ledger.experiments.report import pages
from ledger.experiments.results import summarise
from ledger.experiments.verdicts import judge
from ledger.lab.pauli_text import read_pauli_sum, to_qiskit
from ledger.pipelines import experiments
from ledger.pipelines.action import PERSON, Actor, act
from ledger.records.errors import ApprovalError, InputError, LedgerError
from ledger.store.files import write
from ledger.store.git import git, head
from tests.experiments.runs import assert_ended, reviewed

SPEC = """\
family: ansatz
hypothesis: Three layers beat one.
papers: [2401.10000]
problem: {model: tfim, lattice: "chain:4"}
candidate: {ansatz: hamiltonian-variational, layers: 3}
baseline: {ansatz: hamiltonian-variational, layers: 1}
varies: layers
predict: lower
seeds: 6
"""
SCRIPT_SPEC = """\
family: script
script: mine.py
hypothesis: A shift raises the score.
candidate: {shift: 5}
baseline: {shift: 0}
metric: score
predict: higher
seeds: 6
"""
SCRIPT = "import random\ndef run(problem, arm, seed):\n    return random.random() * (1 + arm['shift']) + arm['shift']\n"
AGENT = Actor("mcp")


@pytest.fixture
def new(cli, tmp_path):
    def register(spec=SPEC, script=SCRIPT):
        (tmp_path / "spec.yaml").write_text(spec)
        (tmp_path / "mine.py").write_text(script)
        return cli("experiment", "new", tmp_path / "spec.yaml", "--json")["id"]

    return register


def save(root, *options):
    git(root, "add", "-A")
    git(root, "-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-qm", "By hand", *options)


def problems(cli, *options):
    return " ".join(problem["problem"] for problem in cli("check", *options, "--json", status=1))


def forge(root, id, metric):
    """Halve one number, and make every other file agree with it."""
    one = read_experiment(root, id)
    one.result.arms["baseline"].values[metric][0] /= 2
    result = one.result.model_copy(update={"summary": summarise(one.result.arms, one.spec)})
    verdict = judge(one.spec, result, one.verdict.checks[-1], approval_hash=one.verdict.approval_hash)
    files = {"results/metrics.json": result, "verdict.json": verdict, **pages(id, one.spec, result, verdict)}
    write(root / one.folder, files)
    save(root)


def test_an_experiment_from_spec_to_report_and_what_check_then_catches(root, cli, new, tmp_path):
    id = new()
    registered = head(root)
    assert (new(f"# again\n{SPEC}"), head(root), read_experiment(root, id).status) == (id, registered, "registered")

    answer = cli("experiment", "run", id, "--json")
    assert (answer["verdict"], answer["verified"]) == ("supported", True)
    metrics, report = root / answer["metrics_file"], root / answer["report"]
    assert json.loads(metrics.read_text())["summary"]["improvement_over_baseline"] > 0.01
    assert f"ledger experiment run {id} --again" in report.read_text()
    assert cli("experiment", "show", id[-8:], "--json")["registered_first"] == "yes"
    assert cli("check", "--json") == [] and git(root, "status", "--porcelain") == ""

    for file, old, edit, words in [
        (metrics, '"exact_energy": -', '"exact_energy": ', "changed after it was judged"),
        (report, "Supported", "Refuted", "does not follow"),
        (report.with_name("verdict.json"), '"supported"', '"refuted"', "does not follow from the metrics"),
        (report.with_name("experiment.yaml"), "predict: lower", "predict: higher", "new experiment"),
    ]:
        honest = file.read_text()
        file.write_text(honest.replace(old, edit, 1))
        assert words in problems(cli)
        file.write_text(honest)

    git(tmp_path, "clone", "-q", "--depth=1", root.as_uri(), "shallow")
    assert experiments.check_experiments(tmp_path / "shallow", [id], recompute=False) == []
    assert cli("-C", tmp_path / "shallow", "experiment", "show", id, "--json")["registered_first"] == "unknown"

    forge(root, id, "energy_error")
    assert cli("check", "--json") == []
    assert "does not recompute" in problems(cli, "--recompute")

    git(root, "reset", "-q", "--soft", f"{registered}^")
    save(root)
    assert "not registered first" in problems(cli)


def test_own_circuit_and_hamiltonian_go_in_and_qiskit_recomputes_what_comes_out(root, cli, new, tmp_path):
    (tmp_path / "h.txt").write_text("-1.0 [Z0 Z1] +\n-0.5 [X0] +\n0.25 [Z1]")
    (tmp_path / "My.qasm").write_text('OPENQASM 2.0; include "qelib1.inc"; qreg q[2]; ry(0.3) q[0]; cx q[0],q[1];')
    spec = "family: ansatz\nhypothesis: Mine is better.\nproblem: {file: h.txt}\npredict: lower\nseeds: 3\n"
    id = new(spec + "candidate: {ansatz: My.qasm}\nbaseline: {ansatz: hardware-efficient}\n")
    assert cli("experiment", "run", id, "--json")["verdict"] == "refuted"
    results = root / f"experiments/{id}/results"
    operator = SparsePauliOp.from_list(to_qiskit(read_pauli_sum(results / "hamiltonian.txt")))
    for side, arm in read_experiment(root, id).result.arms.items():
        state = Statevector(QuantumCircuit.from_qasm_file(results / f"{side}.qasm"))
        assert state.expectation_value(operator).real == pytest.approx(arm.values["energy"][0])


def test_the_daily_stages_and_a_second_attempt(root, cli, new):
    first = new(SCRIPT_SPEC)
    assert experiments.runnable(root) == []
    cli("approve", first)
    assert experiments.plan_runs(root, [first], deadline=time.monotonic()).records == {}
    act(root, PERSON, "run", experiments.plan_runs(root, experiments.runnable(root), deadline=time.monotonic() + 60))
    assert (experiments.runnable(root), experiments.unjudged(root)) == ([], [first])
    act(root, PERSON, "judge", experiments.plan_verdicts(root, [first], deadline=time.monotonic() + 60))
    assert experiments.unjudged(root) == [] and read_experiment(root, first).verified

    second = new(SCRIPT_SPEC.replace("higher", "lower"))
    cli("approve", second)
    cli("experiment", "run", second, "--workers", 2)
    one, other = read_experiment(root, first), read_experiment(root, second)
    assert one.result.arms == other.result.arms and [attempt.id for attempt in other.verdict.earlier] == [first]
    assert [row["verdict"] for row in cli("experiment", "compare", first, second, "--json")] == ["supported", "refuted"]
    assert len(cli("experiment", "list", "--family", "script", "--json")) == 2
    before = head(root)
    cli("experiment", "run", second)
    assert head(root) == before


@pytest.mark.parametrize(
    ("old", "edit", "words"),
    [("baseline:", "# ", "no baseline"), ("hamiltonian-variational, layers: 1", "mps, layers: 1", "differ in ansatz")],
)
def test_an_unfair_comparison_is_rejected_without_running(root, cli, new, old, edit, words):
    answer = cli("experiment", "run", new(SPEC.replace(old, edit)), "--json")
    assert answer["verdict"] == "rejected" and words in answer["finding"]
    assert cli("check", "--recompute", "--json") == []


def test_approval_is_a_persons_commit_for_one_spec(root, cli, new):
    id = new(SPEC.replace("chain:4", "chain:26"))
    before = head(root)
    assert cli("experiment", "run", id, "--json", status=3)["status"] == "needs_approval"
    with pytest.raises(ApprovalError):
        experiments.approve(root, AGENT, id)
    assert head(root) == before
    cli("approve", id)
    other = new(SPEC.replace("chain:4", "chain:28"))
    (root / f"experiments/{other}/approval.json").write_bytes((root / f"experiments/{id}/approval.json").read_bytes())
    save(root)
    assert experiments.runnable(root) == [id] and "another spec" in problems(cli)


def test_a_pull_request_cannot_approve_its_own_script(root, cli, new, tmp_path):
    base, mark = head(root), tmp_path / "ran"
    id = new(SCRIPT_SPEC, f"open({str(mark)!r}, 'w').close()\n{SCRIPT}")
    cli("experiment", "run", id, status=3)
    cli("approve", id)
    approved = head(root)
    assert cli("experiment", "run", id, "--json")["verified"]
    forge(root, id, "score")
    mark.unlink()

    assert cli("check", "--recompute", "--json") == []
    found = problems(cli, "--recompute", "--since", base)
    assert "approves nothing" in found and "no approval here covers" in found and not mark.exists()
    assert "does not recompute" in problems(cli, "--recompute", "--since", approved)

    git(root, "rm", "-q", *(f"experiments/{id}/{name}" for name in ("approval.json", "verdict.json", "report.md")))
    save(root)
    act(root, PERSON, "judge", experiments.plan_verdicts(root, [id], deadline=time.monotonic() + 60))
    assert read_experiment(root, id).finding.startswith("Unverified")
    (root / f"experiments/{id}/mine.py").write_text("print('another script')")
    assert "not the file that was registered" in cli("approve", id, status=2).stderr


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return float('nan')", "not a finite number"),
        ("return {'other': 1}", "but not score"),
        ("return open('/' + __file__.lstrip('/') + '.missing')", "FileNotFoundError"),
        ("return __import__('time').perf_counter() % 1", "is stored as"),
    ],
)
def test_a_script_that_gives_nothing_sound_is_rejected(root, cli, new, body, words):
    id = new(SCRIPT_SPEC, f"def run(problem, arm, seed):\n    {body}\n")
    cli("approve", id)
    answer = cli("experiment", "run", id, "--json")
    assert answer["verdict"] == "rejected" and words in answer["finding"]
    assert "ledger-" not in (root / f"experiments/{id}/results/log.txt").read_text()


def test_a_run_that_times_out_leaves_no_process_and_resumes(root, cli, new, tmp_path):
    calls, pid = tmp_path / "calls", tmp_path / "pid"
    script = f"""\
import os, subprocess, time
def run(problem, arm, seed):
    print(arm["shift"], seed, file=open({str(calls)!r}, "a"))
    if seed == 3 and not os.path.exists({str(pid)!r}):
        subprocess.run(["sh", "-c", 'sleep 60 & echo $! > "$0"', {str(pid)!r}], start_new_session=True)
        time.sleep(60)
    return arm["shift"]
"""
    id = new(f"{SCRIPT_SPEC}timeout_seconds: 4\n", script)
    cli("approve", id)
    assert "time limit of 4 s" in cli("experiment", "run", id, "--workers", 1, "--json")["finding"]
    assert_ended([int(pid.read_text())])
    assert cli("experiment", "run", id, "--workers", 1, "--json")["verdict"] == "supported"
    assert calls.read_text().splitlines()[:5] == ["5 0", "5 1", "5 2", "5 3", "5 3"]


def test_an_agent_keeps_to_the_budget_and_cites_real_papers(root):
    with pytest.raises(InputError, match="not in this ledger"):
        experiments.register(root, AGENT, reviewed(papers="2401.10000").spec)
    first = experiments.register(root, AGENT, reviewed().spec)
    assert experiments.register(root, AGENT, reviewed().spec).id == first.id
    with pytest.raises(LedgerError, match="budget"):
        experiments.register(root, AGENT, reviewed(seeds=3).spec)


def test_a_spec_written_into_the_ledger_runs_only_once_committed(root, cli):
    write(root, {"experiments/by-hand/experiment.yaml": SPEC.replace("papers: [2401.10000]\n", "")})
    assert "not committed" in cli("experiment", "run", "by-hand", status=2).stderr
    save(root)
    assert experiments.runnable(root) == ["by-hand"] and cli("check", "--json") == []
