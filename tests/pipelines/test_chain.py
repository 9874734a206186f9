import datetime as dt
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from ledger.cli import main
from ledger.ideas.evidence import read_audits
from ledger.pipelines.action import PERSON
from ledger.pipelines.agent_audits import visible
from ledger.pipelines.chain.options import Options
from ledger.pipelines.chain.related import _listed
from ledger.pipelines.chain.run import run_chain
from ledger.store.commit import commit
from ledger.store.git import git
from ledger.store.layout import card_path
from tests.audit.test_patents import PAGE, TEXT
from tests.capped import capped
from tests.documents.pdfs import make_pdf
from tests.fuzzing import fuzz
from tests.pipelines.contract import assert_written

FLAW = "The CNOT count falls from 480 to 360, a reduction of 40%."
SECRET = "The zebra ansatz is our confidential invention."
PAPER = f"Peephole rewriting of circuits\n\n{SECRET} {FLAW}\n"


@pytest.fixture
def paper(tmp_path):
    (file := tmp_path / "draft.txt").write_text(PAPER)
    return file


def read(result, name):
    return json.loads((Path(result["outdir"]) / name).read_text())


def store(root, files):
    commit(root, files, "Prepare", run="start", stage="test", agent="person")


def history(root):
    return git(root, "log", "--patch")


def serve(root, httpserver):
    hosts = "".join(f'{name}_url = "{httpserver.url_for("/")}"\n' for name in ("rss", "oai", "api", "files", "patents"))
    store(root, {"ledger.toml": f"[sources]\ninterval = 0\n{hosts}"})


def test_a_manuscript_stays_private_and_no_panel_passes(cli, root, paper):
    before = history(root)
    result = cli("audit", paper, "--json")
    assert [(f["name"], f["severity"], f["evidence"]) for f in result["findings"]] == [("ratio-mismatch", "high", FLAW)]
    assert Path(result["outdir"]).is_relative_to(root / "private")
    assert history(root) == before and not git(root, "status", "--porcelain")
    assert read(result, "02_reviewer_panel/_quality_gate.json")["passes_threshold"] is None
    assert read(result, "pipeline_summary.json")["stages_done"] == 4
    assert "a fall of 25%" in (Path(result["outdir"]) / "report.md").read_text()


def test_an_outdir_among_the_runs_is_no_evidence_and_no_agent_sees_it(cli, root, paper):
    cli("audit", paper, "--paper-id", "2401.00001", "--outdir", "runs/drafts/mine")
    assert (root / "runs/drafts/mine/audit.json").exists()
    assert read_audits(root) == [] and visible(root, PERSON) == []
    cli("audit", paper, "--publish")
    assert len(read_audits(root)) == len(visible(root, PERSON)) == 1


def test_a_gitignore_above_the_repository_is_no_protection(cli, root, paper):
    (root.parent / ".gitignore").write_text("*\n")
    assert "could be committed" in cli("audit", paper, "--outdir", ".", status=2).stderr


def test_a_rerun_resumes_and_notices_an_edit(cli, paper):
    first = cli("audit", paper, "--json")
    assert cli("audit", paper, "--json") == first and read(first, "_run_summary.json")["n_stages_run"] == 0
    paper.write_text(PAPER.replace("40%", "25%"))
    edited = cli("audit", paper, "--json")
    assert (edited["outdir"], edited["findings"]) == (first["outdir"], [])


def test_publishing_commits_quotations_only(cli, root, paper, make_card):
    near = make_card("2401.00002", "Peephole optimisation", abstract="Rewriting lowers the CNOT count of circuits.")
    cards = [make_card("2401.00001", "Peephole rewriting of circuits"), near]
    store(root, {card_path(card.id): card for card in cards})
    result = cli("audit", paper, "--publish", "--json")
    audit, log = read(result, "audit.json"), history(root)
    assert (audit["paper"], [other["id"] for other in audit["related"]]) == ("2401.00001", ["2401.00002"])
    assert FLAW in log and "zebra" not in log and str(paper.parent) not in log
    assert cli("check", "--json") == []


def test_an_arxiv_paper_is_published_and_then_kept(cli, root, httpserver):
    serve(root, httpserver)
    assert "Leave out --offline" in cli("audit", "2401.00001", "--offline", status=2).stderr
    httpserver.expect_request("/src/2401.00001").respond_with_data(make_pdf([["A paper on circuits", SECRET, FLAW]]))
    result = cli("audit", "arXiv:2401.00001", "--json")
    assert result["published"] and result["findings"][0]["location"] == "page 1" and "zebra" not in history(root)
    assert cli("audit", "2401.00001", "--offline", "--json") == result and len(httpserver.log) == 1
    httpserver.clear()
    httpserver.expect_request("/src/2401.00001").respond_with_data(make_pdf([["A paper on circuits", SECRET, SECRET]]))
    assert not cli("audit", "2401.00001", "--json")["findings"]  # its latest version is no longer the kept one


def test_offline_falls_back_to_the_abstract_and_says_so(cli, root, make_card):
    store(root, {card_path("2401.00001"): make_card("2401.00001", abstract=FLAW)})
    audit = read(cli("audit", "2401.00001", "--offline", "--json"), "audit.json")
    assert (audit["coverage"], len(audit["findings"])) == ("abstract", 1)


def test_pause_status_and_resume(cli, root, paper):
    flags = ("chain", "--pipeline", "paper-audit", "--paper", paper, "--outdir", "runs/mine", "--json")
    paused = cli(*flags, "--hitl-pause-after", "reviewer")
    assert read(paused, "checkpoint.json")["next_stage"] == "03-fallacies"
    assert_written(paused["outdir"], "checkpoint.json HEARTBEAT_AUDIT.md")
    (status,) = cli("chain", "--pipeline", "status", "--outdir", "runs/mine", "--json")
    assert (status["status"], status["stages"]["04-cqe"]) == ("paused", "UNTRACKED")
    assert cli(*flags, "--resume-from", "fallacies")["status"] == "done"
    assert not git(root, "status", "--porcelain")


def test_a_pause_in_the_environment_does_not_stop_the_resumed_run(cli, paper, monkeypatch):
    monkeypatch.setenv("QN_HITL_PAUSE_AFTER", "reviewer")
    assert cli("audit", paper, "--json")["status"] == "paused"
    assert cli("audit", paper, "--resume-from", "fallacies", "--json")["status"] == "done"


@pytest.mark.parametrize("name", ["run.json", "03_fallacies/_stage.json", "02_reviewer_panel/_quality_gate.json"])
def test_fuzz_a_resumed_folder(paper, tmp_path, name):
    options = Options(paper=str(paper), outdir=tmp_path / "run")
    run_chain(options, None)

    def resume(_):
        state = run_chain(options, None)
        assert not state.error or "--force" in state.error

    fuzz(resume, tmp_path / "run" / name, (tmp_path / "run" / name).read_bytes())


@pytest.mark.parametrize("name", ["../../findings.json", "x" * 300])
def test_a_resumed_stage_cannot_name_a_file_outside_its_folder(cli, paper, name):
    record = Path(cli("audit", paper, "--json")["outdir"], "03_fallacies/_stage.json")
    record.write_text(record.read_text().replace('"findings.json"', f'"{name}"'))
    assert "03_fallacies/_stage.json: artifacts" in cli("audit", paper, status=2).stderr


def test_fuzz_a_list_of_prior_art(root, tmp_path, make_card):
    store(root, {card_path("1801.00001"): make_card("1801.00001", year=2018)})
    sample = "# Art\narXiv:1801.00001v2  # the first\n\nhttps://arxiv.org/abs/1801.00001\n"
    fuzz(lambda file: _listed(root, file, dt.date(2020, 1, 1)), tmp_path / "art.txt", sample)


def test_comments_past_the_limit_are_refused(root, paper, tmp_path):
    (comments := tmp_path / "comments.md").write_text("1. More, please.\n" * 70_000)
    ran = capped(root, "draft", "revision-coach", paper, "--comments", comments)
    assert ran.returncode == 2 and "limit of 1 MiB" in ran.stderr


def test_a_skipped_stage_is_not_assessed(cli, paper):
    result = cli(
        "audit", paper, "--skip-research", "--skip-fallacies", "--with-synthesizer", "--skip-synthesizer", "--json"
    )
    assert result["findings"] == [] and read(result, "04_summary/cqe_scores.json")["composite"] is None
    assert "The stage research: skipped." in result["not_assessed"]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--with-synthesizer", "needs --llm"),
        ("--with-novelty-audit", "--with-novelty-audit"),
        ("--with-codex-fallback", "needs a model"),
        ("--quantum-lib qiskit", "--quantum-lib has an effect only with"),
        ("--art-unit 2128", "no stage of this pipeline reads it"),
        ("--skip-examiner", "no such stage"),
        ("--journal nowhere", "not a known journal"),
        ("--publish --outdir out", "cannot be combined"),
        ("--outdir .", "could be committed"),
        ("--outdir papers/mine", "among the ledger's records"),
        ("--pause-after nothing", "names no stage"),
        ("--pipeline other", "no pipeline 'other'"),
    ],
)
def test_a_flag_that_cannot_work_is_refused_before_anything_runs(cli, root, paper, flags, reason):
    assert reason in cli("chain", "--paper", paper, *flags.split(), status=2).stderr
    assert not list(root.rglob("run.json"))


def test_no_ledger_is_needed(paper):
    result = CliRunner().invoke(main, ["-C", str(paper.parent), "audit", "draft.txt", "--journal", "Quantum", "--json"])
    review = Path(json.loads(result.stdout)["outdir"]) / "01_research_review" / "research_quality_review.md"
    assert "missing: data availability" in review.read_text()


def test_list_stages(cli):
    listing = cli("chain", "--list-stages", "--json")
    assert [row["stage"] for row in listing["patent-audit"]][:2] == ["research", "examiner"]


def test_prior_art_is_earlier_than_the_priority_date(cli, root, tmp_path, make_card):
    days = {"1801.00001": dt.date(2018, 1, 2), "2101.00001": dt.date(2021, 1, 2)}
    store(
        root,
        {card_path(id): make_card(id, "A qubit coupled to a resonator", published=day) for id, day in days.items()},
    )
    (file := tmp_path / "patent.txt").write_text(TEXT)
    (listed := tmp_path / "art.txt").write_text("2101.00001  # too late\n")
    result = cli("chain", "--pipeline", "patent-audit", "--patent", file, "--prior-art", listed, "--json")
    art = {paper["id"]: paper["earlier"] for paper in read(result, "audit.json")["related"]}
    assert art == {"1801.00001": True, "2101.00001": False}
    assert not read(result, "02_examiner_panel/_office_action.json")["passes"]
    assert "not legal advice" in result["notice"] and not result["published"]


def test_a_patent_by_its_address(cli, root, httpserver):
    serve(root, httpserver)
    httpserver.expect_request("/patent/US1234567B2/en").respond_with_data(PAGE)
    result = cli("chain", "--patent", httpserver.url_for("/patent/US1234567B2/de"), "--json")
    assert read(result, "_chain_config.json")["n_claims"] == 2 and "is tunable" not in history(root)
    (kept,) = (root / ".ledger/audited").iterdir()
    for damage in (kept.read_bytes().replace(b"tunable", b"fixed"), b"{"):
        kept.write_bytes(damage)
        assert cli("chain", "--patent", "US1234567B2", "--json") == result and b"tunable" in kept.read_bytes()
    fields = {"patent_source", "filing_standard", "pub_number", "kind_code", "is_application", "n_claims"}
    assert fields <= set(read(result, "_chain_config.json"))
