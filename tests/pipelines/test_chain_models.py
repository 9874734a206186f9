"""`ledger audit` and `ledger chain` with a model."""

import json
import shutil
from pathlib import Path

import pytest

from ledger.store.git import git
from tests.audit.panel_script import ART, CLAIM, METHOD, PAPER, PATENT, READ, SOURCED, fallacy, review, ruling, script
from tests.llm.scripted import KEY, Http, ScriptedModel, Stop
from tests.pipelines.contract import assert_written

STATEMENT = SOURCED | {"statement": "Pruning works."}
SURVEY = {"themes": [{"heading": "Pruning", "statements": [STATEMENT]}], "gaps": ["Noise."]}
QUESTIONS = [
    {"side": side, "question": "Why?", "known": [STATEMENT]} for side in ("physics", "algorithm", "engineering")
]
VOTE = {"main_claim": "A method comprising", "summary": "Known.", "disposition": "non-final-rejection", "confidence": 6}
MORE = {
    "Survey": SURVEY,
    "FullSurvey": SURVEY | {"baselines": []},
    "Screening": {"papers": [SOURCED | {"on_topic": True, "comparable_hamiltonian": True, "reason": "Ising."}]},
    "Inquiry": {"research_question": "Does pruning help?", "questions": QUESTIONS, "would_refute": "No gain."},
    "Facts": {"claims": [{"quote": METHOD, "support": SOURCED, "note": "", "verdict": "VERIFIED"}]},
    "Coaching": {"strengths": "Short.", "lessons": [{"quote": METHOD, "question": "Why?", "why": "", "fix": "Say."}]},
    "Answers": {
        "answers": [{"n": 1, "author_claim": "", "evidence": METHOD, "contradicted": False, "grade": "SATISFIED"}]
    },
    "PriorArt": {"references": [SOURCED | {"claims": [1], "relevance": "It prunes."}]},
    "Examination": VOTE
    | {
        "rejections": [
            {"quote": "pruning a gate of the", "statute": "102", "claims": [1], "art": [SOURCED], "reason": "Old."}
        ]
    },
    "Supervision": VOTE | {"upheld": [], "allowable_if_amended": [2]},
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """PATH holds Git and the stand-ins alone, so no real agent program can be found."""
    with ScriptedModel(**script(), **MORE) as server:
        environ = server.programs(tmp_path / "bin")
        (tmp_path / "bin/git").symlink_to(shutil.which("git"))
        for name, value in environ.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def audit(cli, server, tmp_path):
    (paper := tmp_path / "draft.md").write_text(PAPER)
    return lambda *flags, status=0: cli("audit", paper, *flags, *["--json"] * (status != 2), status=status)


@pytest.fixture
def library(cli, tmp_path):
    (file := tmp_path / "art.jsonl").write_text(json.dumps(ART))
    assert cli("add", file, "--offline", "--json")["added"] == [ART["id"]]


def file(result, name):
    (path,) = Path(result["outdir"]).glob(f"**/{name}")
    return json.loads(path.read_text()) if name.endswith(".json") else path.read_text()


def test_a_private_audit_commits_nothing_and_resumes_without_paying_twice(audit, server, root):
    server.script["Ruling"] = [Stop("truncated"), ruling()]
    head, flags = git(root, "rev-parse", "HEAD"), ("--llm", "anthropic-api", "--with-synthesizer")
    failed = audit(*flags, status=1)
    assert file(failed, "_quality_gate.json")["passes_threshold"] is None
    assert file(failed, "02*/_backend_used.json")["exit_code"] == 3
    server.asked.clear()
    result = audit(*flags)
    assert [asked.shape for asked in server.asked] == ["Ruling", "Synthesis", "Narrative"]
    assert file(result, "_quality_gate.json")["passes_threshold"] is True
    assert file(result, "02*/_backend_used.json")["usage"]["calls_reused"] == 4
    assert [(f["name"], f["evidence"]) for f in result["findings"]] == [("appeal-to-authority", CLAIM)]
    assert "CONSENSUS-0" in file(result, "editorial_decision.md")
    summary = file(result, "process_summary.md")
    assert "The evidence is thin." in summary and "12345" not in summary
    assert METHOD in file(result, "03_*/_prompt_1.txt")
    assert (git(root, "rev-parse", "HEAD"), git(root, "status", "--porcelain")) == (head, "")
    assert not any(KEY in path.read_text() for path in (root / "private").rglob("*") if path.is_file())


def test_a_published_audit_holds_no_prompt_and_no_address(audit, server, root):
    audit("--llm", server.url, "--publish")
    history = git(root, "log", "--patch")
    assert CLAIM in history and "We prune a variational ansatz" not in history and "127.0.0.1" not in history


def test_an_unusable_reply_leaves_no_empty_report(audit, server):
    server.script["Fallacies"] = "There are no fallacies."
    result = audit("--llm", server.url, "--no-llm-narrative", status=1)
    assert not list(Path(result["outdir"]).glob("03*/f*"))
    assert any("03-fallacies failed" in line for line in result["not_assessed"])
    assert "Narrative" not in [asked.shape for asked in server.asked]


@pytest.mark.parametrize(
    ("stage", "mode", "name"),
    [
        ("research", "full", "synthesis.md"),
        ("research", "quick", "brief.md"),
        ("research", "systematic-review", "prisma_flow.md"),
        ("research", "socratic", "research_question.md"),
        ("research", "lit-review", "lit_review.md"),
        ("research", "fact-check", "factcheck_report.md"),
        ("reviewer", "quick", "quick_review.md"),
        ("reviewer", "guided", "improvement_session.md"),
        ("reviewer", "methodology-focus", "methodology_review.md"),
        ("reviewer", "synthesis", "editorial_decision.md"),
        ("reviewer", "re-review", "re_review.md"),
        ("reviewer", "calibration", "calibration_report.md"),
    ],
)
def test_each_mode_writes_its_file_from_checked_evidence(audit, server, library, tmp_path, stage, mode, name):
    (tmp_path / "comments.txt").write_text("1. Name the system.")
    for fate in ("accept", "reject"):
        (tmp_path / fate).mkdir()
        (tmp_path / fate / "paper.md").write_text(PAPER)
    inputs = {
        "re-review": ["--reviewer-comments", tmp_path / "comments.txt"],
        "calibration": ["--calibration-set", tmp_path],
    }
    skipped = [f"--skip-{other}" for other in ("research", "reviewer", "fallacies", "cqe") if other != stage]
    result = audit("--llm", server.url, f"--{stage}-mode", mode, *inputs.get(mode, []), *skipped)
    shown = SOURCED["excerpt"] if stage == "research" else "1 of 1" if mode == "calibration" else "(Results, line 9)"
    assert shown in file(result, name)
    if stage == "reviewer":
        assert (file(result, "_quality_gate.json")["verdict"] is None) == (mode not in ("synthesis", "calibration"))


def test_a_survey_of_nothing_is_blocked_and_asks_nothing(audit, server):
    result = audit("--llm", server.url, "--research-mode", "quick", "--skip-reviewer", "--skip-fallacies", "--skip-cqe")
    assert (result["status"], server.asked) == ("blocked", [])


@pytest.mark.parametrize(
    "flags",
    [
        "--llm gpt",
        "--llm claude --reviewer-mode harsh",
        "--llm claude --reviewer-mode re-review",
        "--llm claude --reviewer-mode quick --with-synthesizer",
        "--llm codex --with-codex-fallback",
        "--with-cross-model --llms claude,anthropic-api",
        "--with-cross-model --llms claude",
        "--with-cross-model --with-codex-fallback",
    ],
)
def test_wrong_usage_is_refused_before_any_call(audit, server, flags):
    audit(*flags.split(), status=2)
    assert server.asked == []


@pytest.mark.parametrize(("day", "status"), [("2021-01-01", 0), ("2019-01-01", 1)])
def test_examiners_may_cite_only_earlier_art(cli, server, library, tmp_path, day, status):
    (patent := tmp_path / "patent.txt").write_text(PATENT)
    flags = ("--priority-date", day, "--llm", server.url, "--skip-fallacies", "--json")
    result = cli("chain", "--pipeline", "patent-audit", "--patent", patent, *flags, status=status)
    action = file(result, "_office_action.json")
    assert action["rejections_by_statute"] == ({} if status else {"102": [1]}) and not action["passes"]
    assert any(ART["abstract"] in asked.text for asked in server.asked) == (not status)
    assert status or "legal advice" in file(result, "office_action.md")


def test_cross_model_reports_where_the_branches_differ(audit, server):
    def by_program(claude, codex):
        return lambda asked: codex if "exec" in asked.body["program"]["argv"] else claude

    server.script["Ruling"] = by_program(ruling(), ruling("reject"))
    server.script["Review"] = by_program(review(8), review(7))
    server.script["Fallacies"] = by_program(
        READ | {"fallacies": [fallacy()]}, READ | {"fallacies": [fallacy(METHOD, "straw-man")]}
    )
    result = audit("--with-cross-model", "--skip-research", "--skip-cqe")
    index = file(result, "_cross_model_index.json")
    assert_written(result["outdir"], "_cross_model_index.json")
    assert [(branch["branch"], branch["rc"]) for branch in index["branches"]] == [
        ("claude_branch", 0),
        ("codex_branch", 0),
    ]
    assert all(Path(result["outdir"], branch["pipeline_summary"]).exists() for branch in index["branches"])
    assert {row["about"].partition(":")[0]: list(row["answers"].values()) for row in index["disagreements"]} == {
        "Verdict": ["minor-revisions", "reject"],
        "Passes the gate": [True, False],
        "Vote of Editor-in-Chief": ["minor-revisions", "reject"],
        "appeal-to-authority": ["high", "not found"],
        "straw-man": ["not found", "high"],
    }
    assert len(result["findings"]) == 2


def test_a_failed_branch_is_no_agreement(audit, server):
    server.script["Fallacies"] = lambda asked: (
        Http(401) if "exec" in asked.body["program"]["argv"] else READ | {"fallacies": []}
    )
    result = audit("--with-cross-model", "--skip-research", "--skip-reviewer", "--skip-cqe", status=1)
    index = file(result, "_cross_model_index.json")
    assert (index["not_compared"], index["agreements"], index["branches"][1]["rc"]) == (["Fallacies"], [], 1)


def test_a_fallback_is_recorded(audit, server):
    server.script["Fallacies"] = lambda asked: (
        READ | {"fallacies": [fallacy()]} if "program" in asked.body else Http(401)
    )
    result = audit(
        "--llm", "anthropic-api", "--with-codex-fallback", "--skip-research", "--skip-reviewer", "--skip-cqe"
    )
    used = file(result, "_backend_used.json")
    assert (used["backend_requested"], used["backend_actually_used"]) == ("anthropic-api", "codex")
    assert result["findings"][0]["found_by"] == "codex"
