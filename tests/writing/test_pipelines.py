"""The pipelines that write, and the modes of `ledger draft`, as they are typed."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from ledger.pipelines.chain.refinement import Log, Round, _next
from ledger.records.decision import Decision, Standing
from ledger.store.git import git
from ledger.writing.scripts import SCRIPT_FILE
from tests.audit.panel_script import PATENT
from tests.llm.scripted import Http
from tests.pipelines.contract import assert_written
from tests.pipelines.test_chain_models import MORE
from tests.writing.script import ADDED, needs_tex

FULL = ("chain", "--pipeline", "full", "--topic", "pruning an ansatz", "--search-budget", 2000, "--offline", "--json")
TELEMETRY = (
    "_stage_health.json _exit _heartbeat.txt _backend_used.json pipeline_summary.json decision_history.json "
    "HEARTBEAT_AUDIT.md _chain_config.json _run_summary.json process_summary.md cqe_scores.json"
)
REVIEW = "review_panel.md _quality_gate.json fallacy_report.md fallacy_findings.json"
NOVELTY = (
    "novelty_verdict.json augmented_pareto.json ratio_recompute.md wilson_annotations.md failure_modes_required.md "
    "audit_claims.py synthesis.md baseline_catalog.json"
)
OUTPUTS = {
    "paper-audit": f"research_quality_review.md {REVIEW}",
    "patent-audit": "office_action.md _office_action.json fallacy_findings.json",
    "full": f"archive.json {NOVELTY} paper.tex predictions_raw.json results.json {REVIEW}",
    "mid-entry-stage-2.5": f"{NOVELTY} {REVIEW}",
    "mid-entry-stage-4": "paper_v2.tex response_letter.md re_review.md _traceability_matrix.json",
}


def read(result, name):
    text = Path(result["files"][name]).read_text()
    return json.loads(text) if name.endswith(".json") else text


def statuses(result):
    summary = json.loads((Path(result["outdir"]) / "pipeline_summary.json").read_text())
    return {stage["stage_id"].partition("-")[2]: stage["status"] for stage in summary["per_stage"]}


@needs_tex
def test_from_discovery_to_a_published_draft_with_no_model(cli, root):
    command = (*FULL, "--hamiltonian", "TFIM_4q", "--with-arc-pipeline", "--quantum-lib", "qiskit", "--publish")
    result = cli(*command)
    assert {"archive.json", "novelty_verdict.json", "paper.pdf", "cqe_scores.json", SCRIPT_FILE} <= set(result["files"])
    assert {name for name, status in statuses(result).items() if status != "done"} == {
        *("problem-tree", "literature-pipeline", "citation-integrity", "predictions", "cross-llm"),
        *("reviewer", "pdf-review", "quality-gate"),
    }
    log = read(result, "refinement_log.json")
    assert 1 < log["passes"] <= 3 and log["next"] == "proceed"
    assert {path.name for path in (root / "experiments").iterdir()} == {one["id"] for one in log["rounds"]}
    assert cli("check", "--json") == []  # among other things, that each spec was committed before its result
    assert str(root) not in read(result, "paper.tex") and not git(root, "status", "--porcelain")

    own = cli("draft", "full", "--topic", "energy error", "--json")
    assert own["status"] == "done" and "registered experiments" in read(own, "paper.tex")


def test_a_changed_number_fails_the_resumed_chain_and_no_edit_is_lost(cli, root):
    command = (*FULL, "--hamiltonian", "H2_2q")
    paper = Path(cli(*command)["files"]["paper.tex"])
    assert paper.is_relative_to(root / "private") and git(root, "rev-list", "--count", "HEAD").strip() == "1"
    paper.write_text(edited := paper.read_text().replace("$-1.857275$", "$-1.857276$", 1))
    assert "gives -1.857275" in cli(*command, "--resume-from", "verification", status=1)["error"]
    assert cli("draft", "verify", paper, "--json", status=1)["verdict"] == "REJECT"
    cli(*command, "--with-arc-paper-outline", status=1)  # the stage runs again, and has nothing new to write
    cli(*command, "--resume-from", "draft")
    assert [file.read_text() for file in paper.parent.glob("paper.edited-*.tex")] == [edited]


def test_without_tex_compilation_is_blocked(cli, own, tmp_path, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "pdflatex is not on PATH" in cli("draft", "compile", own, "--json")["not_assessed"][0]


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize("pipeline", OUTPUTS)
def test_each_pipeline_passes_pauses_and_resumes_with_a_model(cli, model, own, comments, tmp_path, pipeline):
    model.script = MORE | model.script
    (patent := tmp_path / "patent.txt").write_text(PATENT)
    if pipeline == "patent-audit":
        model.script["Fallacies"] = {"main_claim": "A method comprising", "fallacies": []}
    vendors = f"{model.url}#claude-x,{model.url}#gpt-x"
    flags, pause = {
        "paper-audit": (["--paper", own], "research"),
        "patent-audit": (["--patent", patent, "--priority-date", "2022-01-01"], "examiner"),
        "full": (
            [*FULL[3:7], "--hamiltonian", "TFIM_2q", "--llms", vendors, "--geometry-sweep", "0.5", "--top-k", 2],
            "draft",
        ),
        "mid-entry-stage-2.5": (["--paper", own, "--topic", "pruning a variational ansatz"], "novelty"),
        "mid-entry-stage-4": (["--paper", own, "--reviewer-comments", comments], "draft"),
    }[pipeline]
    command = ("chain", "--pipeline", pipeline, "--llm", model.url, "--offline", "--json", *flags)
    paused = cli(*command, "--pause-after", pause)
    checkpoint, asked = json.loads((Path(paused["outdir"]) / "checkpoint.json").read_text()), len(model.asked)
    assert paused["status"] == "paused" and shlex.split(checkpoint["resume_hint"])[-1] == checkpoint["next_stage"]
    result = cli(*command, "--resume-from", checkpoint["next_stage"])
    assert result["status"] == "done", result["not_assessed"]
    assert_written(result["outdir"], TELEMETRY, OUTPUTS[pipeline])
    assert {one.shape for one in model.asked[:asked]}.isdisjoint(one.shape for one in model.asked[asked:])
    if pipeline == "full":
        source = read(result, "paper.tex")
        assert re.search(r"Only \\result\{archive/\S*cnots\}\{1\} CNOTs \{\\&\} no more are needed\.\n", source)
        assert r"Pruning is known~\cite{example2020pruning}." in source and "hostname" not in source
        assert "A language model (" in source and read(result, "paper_verification.json")["verdict"] == "PASS"


@pytest.mark.usefixtures("library")
def test_the_bundle_with_a_model(cli, model, own, searched):
    archive = searched / "02_explorer/archive.json"
    command = ("chain", "--pipeline", "mid-entry-stage-2.5", "--paper", own, "--llm", model.url, "--offline", "--json")
    command += ("--with-arc-pipeline", "--pareto-archive", archive, "--skip-arc-compilation-quality")
    result = cli(*command)
    assert_written(result["outdir"], "problem_tree.md candidates.jsonl shortlist.jsonl draft_quality.json archive.md")
    result["files"] = {file.name: file for file in Path(result["outdir"]).glob("*/*")}
    assert read(result, "topic_evaluation.json")["warnings"] == ["novelty is rated below 5"]
    assert read(result, "verification_report.json")["dropped"] == ["old"]
    assert read(result, "pdf_review.json")["overall"] == 6
    assert "1.48" in read(result, "fabrication_flags.json")["unbacked_numbers"]
    gate = read(result, "quality_report.json")
    assert (gate["model_score"], gate["score_1_to_10"], statuses(result)["quality-gate"]) == (8, 3, "degraded")
    assert any(one["path"].endswith("pdf_review.json") for one in read(result, "bundle_index.json")["artifacts"])
    cli(*command, "--gate-threshold", 7)  # which is the panel's default, and not this gate's
    assert (gate["threshold"], read(result, "quality_report.json")["threshold"]) == (5, 7)


def test_a_revision_gives_the_draft_the_letter_and_the_matrix(cli, model, paper, comments):
    result = cli("draft", "revision", paper, "--comments", comments, "--llm", model.url, "--json")
    revised, letter = read(result, "paper_v2.tex"), read(result, "response_letter.md")
    assert ADDED in revised and "0.001" not in revised and "No language model wrote" not in revised
    assert ADDED in letter and "**not made** (typed numbers)" in letter
    rows = read(result, "_traceability_matrix.json")["rows"]
    assert [row["effective_verdict"] for row in rows] == ["VERIFIED", "UNSUBSTANTIATED"]
    assert cli("draft", "verify", result["files"]["paper_v2.tex"], "--json")["verdict"] == "PASS"


def test_with_no_model_a_revision_is_blocked_and_a_failed_model_writes_no_draft(cli, model, own, comments):
    command = ("chain", "--pipeline", "mid-entry-stage-4", "--paper", own, "--reviewer-comments", comments, "--json")
    result = cli(*command)
    assert result["status"] == "blocked" and "Not answered yet" in read(result, "response_letter.md")
    model.script["Revision"] = Http(401)
    assert "paper_v2.tex" not in cli(*command, "--llm", model.url, status=1)["files"]


@pytest.mark.usefixtures("library")
@pytest.mark.parametrize(
    ("mode", "file", "by_rules", "by_model"),
    [
        ("plan", "plan.md", "Compare with a published circuit", "Does depth matter?"),
        ("outline-only", "outline.md", "Our cheapest circuit", "Stress the trade-off."),
        ("lit-review", "lit_review_paper.tex", "Its abstract says", r"Pruning works~\cite{example2020pruning}."),
        ("abstract-only", "abstract.md", "We search for small circuits", "599 characters"),
        ("revision-coach", "roadmap.md", "## References", "Add a noisy run."),
        ("disclosure", "disclosure_block.md", "No language model wrote", None),
        ("format-convert", "converted.tex", r"\result{archive/qubits}{3}", None),
    ],
)
def test_modes(cli, model, paper, comments, mode, file, by_rules, by_model):
    topic, venue = ["--topic", "pruning a variational ansatz"], ["--journal", "physical-review-letters"]
    results = [*topic, "--archive", paper.parents[1] / "02_explorer/archive.json"]
    flags = {"plan": results, "outline-only": results, "lit-review": topic, "disclosure": [paper]}
    command = (
        "draft",
        mode,
        "--json",
        *(flags | {"revision-coach": [paper, "--comments", comments]}).get(mode, [paper, *venue]),
    )
    assert by_rules in read(cli(*command), file)
    if by_model:
        written = read(cli(*command, "--llm", model.url), file)
        assert by_model in written and "9 gates" not in written


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("chain --pipeline full --topic x", "needs --hamiltonian"),
        ("chain --pipeline full --topic x --hamiltonian H2 --quantum-lib abacus", "choose from qiskit"),
        ("chain --pipeline full --topic x --hamiltonian H2 --with-arc-pdf-review", "needs --llm"),
        ("chain --pipeline full --topic x --hamiltonian H2 --geometry-sweep 1", "need each other"),
        ("draft full --topic x", "no result to report"),
    ],
)
def test_refusals(cli, root, arguments, message):
    assert message in cli(*arguments.split(), status=2).output
    assert not (root / "private/audits").exists()


@pytest.mark.parametrize(
    ("leader", "collapsed", "passes", "improved", "expected"),
    [
        ("real", True, 1, True, "proceed"),
        ("real", False, 1, True, "refine"),
        ("real", False, 2, False, "proceed"),
        ("real", False, 3, True, "proceed"),
        ("luck", True, 2, True, "pivot"),
        ("luck", True, 3, True, "proceed"),
    ],
)
def test_the_decision(leader, collapsed, passes, improved, expected):
    real = Standing(id="real", state="active" if leader == "real" else "rejected", score=0.5, metrics={})
    weighing = Decision.model_construct(leader=leader, collapsed=collapsed, reason="open", hypotheses=[real])
    rounds = [Round(id="a", claim=0, purpose="", improved=improved)] * 3
    log = Log.model_construct(passes=passes, claims=["first", "second"], rounds=rounds, weighings=[weighing])
    assert _next(log, has_plans=True)[0] == expected
