"""The real server, driven by the SDK's client."""

import gzip
import inspect
import json
import subprocess

import pytest
from click.testing import CliRunner

from ledger.cli import main
from ledger.mcp.server import TOOLS
from ledger.mcp.tools import MAX_CHARACTERS, MAX_ITEMS, PAGE
from ledger.records.ids import today
from ledger.store.commit import commit, writing
from ledger.store.git import git, head, uncommitted
from ledger.store.history import log
from ledger.store.layout import card_path
from tests.audit.panel_script import PAPER, script
from tests.literature.arxiv import Eprint
from tests.llm.scripted import ScriptedModel
from tests.mcp.client import LEDGER, connect, environment

ISING = (
    "We study the variational quantum eigensolver on the transverse-field Ising chain. We show that the Hamiltonian "
    "variational ansatz reaches a lower energy error than a hardware-efficient ansatz."
)
DEEPER = "A deeper ansatz reaches a lower energy error on the Ising chain."
WRONG_RATIO = "We reduce the gate count from 100 to 50, a 10x reduction."
SPEC = {
    "family": "ansatz",
    "hypothesis": "Two layers do better than one.",
    "problem": {"model": "tfim", "lattice": "chain:4"},
    "candidate": {"layers": 2},
    "baseline": {"layers": 1},
    "predict": "lower",
    "seeds": 6,
}
PATENT_PAGE = (
    '<section itemprop="claims"><div>1. A device comprising a qubit, wherein the mirror is cold.</div></section>'
)
ONE, TWO = "2510.00001", "2510.00002"


def store(root, files):
    commit(root, files, "Set up", run="start", stage="init", agent="person")


def test_from_an_empty_ledger_to_a_verdict_and_a_report(root, cli, arxiv):
    arxiv.papers = [Eprint(ONE, abstract=ISING)]
    arxiv.files[f"/src/{ONE}v1"] = gzip.compress(b"\\begin{document}\\section{Method}We use zebras.\\end{document}")
    arxiv.serve(root)
    start = len(log(root))
    with connect(root) as agent:
        assert agent("get_overview")["papers"] == agent("list_ideas")["total"] == 0
        (found,) = agent("search_arxiv", query="Ising", categories=["quant-ph"], from_date="2025-10-01")["papers"]
        assert (found["arxiv_id"], found["in_ledger"]) == (ONE, False)
        card = agent("ingest_paper", arxiv_id=f"https://arxiv.org/abs/{ONE}v1", download_pdf=True)
        assert agent("search_paper_memory", query="zebras")["results"][0]["kind"] == "fulltext"
        assert card["status"] == "ingested" and card["claims"][0] in ISING
        assert agent("get_paper_card", arxiv_id=ONE).items() <= card.items()
        assert "variational quantum eigensolver" in card["concept_terms"]
        assert "than a hardware-efficient circuit" in card["possible_experiments"][0]
        assert [hit["arxiv_id"] for hit in agent("search_paper_memory", query="ising")["results"]] == [ONE]
        assert [paper["arxiv_id"] for paper in agent("list_recent_papers", days=1)["papers"]] == [ONE]
        assert agent("list_recent_papers", min_relevance=card["relevance_score"] + 0.1)["total"] == 0

        idea = agent("create_idea", title="Depth", hypothesis=DEEPER, source_arxiv_ids=[ONE])["idea_id"]
        experiment = agent("create_experiment_from_idea", idea_id=idea)["experiment_id"]
        assert agent("get_experiment_results", experiment_id=experiment)["verdict"] is None
        assert agent("list_experiments", status="Registered")["experiments"][0]["id"] == experiment
        results = agent("run_experiment", experiment_id=experiment, mode="Small")
        assert (results["verdict"], results["verified"]) == ("supported", True)
        assert results["metrics"]["exact_energy"] <= results["metrics"]["energy"]
        assert agent("validate_experiment", experiment_id=experiment) == results | {"problems": []}

        agent("add_hypothesis", idea_id=idea, name="start", statement="It is the start.", predicts={"plain": False})
        said = agent("add_evidence", idea_id=idea, source=ONE, says="It agrees.", supports=["real"])
        assert "by: model" in (root / said["path"]).read_text()
        weighed = agent("weigh_idea", idea_id=idea)
        scores = {rival["id"]: rival["score"] for rival in weighed["hypotheses"]}
        assert scores["real"] > scores["start"] and experiment in weighed["decisions"][-1]
        assert agent("list_ideas", status="promoted")["ideas"][0]["experiments"][0]["verdict"] == "supported"
        assert agent("search_ledger", query="deeper", kind="idea")["results"][0]["id"] == idea
        for report in (agent("create_daily_report"), agent("create_weekly_report", week_start=str(today()))):
            assert results["finding"][:20] in report["text"] == (root / report["path"]).read_text()

        assert agent("get_budget_status")["left"]["experiments_run"] == 0
        assert agent("get_budget_status", profile="high")["left"]["experiments_run"] == 1
        assert "budget" in agent.refused("create_experiment_from_idea", idea_id=idea)
        assert {entry.agent for entry in log(root)[:-start]} == {"mcp:test-client"}
        assert not uncommitted(root) and cli("check", "--json") == []

        file = root / results["metrics_file"]
        edited = json.loads(file.read_text())
        edited["summary"]["energy"] = 5
        file.write_text(json.dumps(edited))
        for tool in ("get_experiment_results", "validate_experiment"):
            assert agent(tool, experiment_id=experiment)["verdict"] == "rejected"


def test_budgets_and_approvals_bind(root, cli, arxiv):
    arxiv.papers = [Eprint(ONE, abstract=ISING), Eprint(TWO)]
    caps = "[budget]\nmax_papers_per_day = 1\nmax_ideas_per_day = 1\nmax_experiments_created_per_day = 9\n"
    store(root, {"ledger.toml": arxiv.toml + caps, "own.py": "", "own.txt": "0 1\n"})
    with connect(root, "person", mode="legacy") as agent:
        agent("ingest_paper", arxiv_id=ONE)
        assert log(root)[0].agent == "mcp:person"
        assert "budget" in agent.refused("ingest_paper", arxiv_id=TWO)
        assert TWO in agent.refused("create_idea", title="T", hypothesis=DEEPER, source_arxiv_ids=[TWO])
        assert "papers" in agent.refused("create_idea", title="T", hypothesis=DEEPER, source_arxiv_ids=[])
        idea = agent("propose_ideas", arxiv_ids=[ONE])["proposals"][0]["slug"]
        assert "budget" in agent.refused("create_idea", title="T", hypothesis=DEEPER, source_arxiv_ids=[ONE])
        assert "layers" in agent("get_experiment_family", family="ansatz")["arm"]["properties"]
        small = agent("create_experiment", spec=SPEC)["id"]
        long = agent("create_experiment", spec=SPEC | {"timeout_seconds": 1000})
        assert f"ledger approve {long['id']}" in long["warnings"][0]

        before = head(root)
        for id, arguments in [
            (small, {"approve": True}),
            (small, {"mode": "GPU"}),
            (small, {"mode": ""}),
            (long["id"], {}),
        ]:
            answer = agent("run_experiment", experiment_id=id, **arguments)
            assert (answer["status"], answer["command"]) == ("needs_approval", f"ledger approve {id}")
        assert (
            agent("create_experiment_from_idea", idea_id=idea, mode="Long", auto_run=True)["status"] == answer["status"]
        )
        for naming in (
            {"family": "script", "script": "own.py"},
            {"files": ["own.txt"]},
            {"problem": {"file": "own.txt"}},
            {"problem": {"model": "tfim", "graph": "own.txt"}},
            {"candidate": {"ansatz": "qasm", "circuit": "own.txt"}},
        ):
            assert "only a spec that is read from a file" in agent.refused("create_experiment", spec=SPEC | naming)
        assert head(root) == before and not uncommitted(root)

        cli(*answer["command"].split()[1:])
        both = [agent.start("run_experiment", experiment_id=id) for id in (long["id"], long["id"])]
        assert [run.result().structured_content["verdict"] for run in both] == ["supported"] * 2
        assert "budget" in agent.refused("run_experiment", experiment_id=small)
        assert "registered, and was not run" in agent.refused(
            "create_experiment_from_idea", idea_id=idea, auto_run=True
        )


def test_answers_are_bounded_and_errors_name_their_cause(root, arxiv, make_card):
    cards = [make_card(f"2510.{n:05}", "Spin chains", published=today()) for n in range(2, 70)]
    cards.append(make_card(ONE, authors=["A. Author"] * 3000, abstract="Long. " * 10_000))
    store(root, {card_path(card.id): card for card in cards} | {"ledger.toml": arxiv.toml, "ideas/bad/idea.md": "Hm"})
    arxiv.down = dict.fromkeys(("api", "oai", "src", "pdf"), 403)
    with connect(root) as agent:
        card = agent("ingest_paper", arxiv_id=ONE)
        assert (card["status"], card["truncated"], arxiv.log) == ("exists", True, [])
        assert (len(card["authors"]), len(card["abstract"])) == (MAX_ITEMS, MAX_CHARACTERS + 1)
        stale = agent("ingest_paper", arxiv_id=TWO, force=True, download_pdf=True)
        assert (stale["status"], stale["fulltext_cached"], len(stale["warnings"])) == ("exists", False, 2)
        recent, hits = agent("list_recent_papers", days=10**12), agent("search_paper_memory", query="spin", k=10**12)
        assert (len(recent["papers"]), recent["total"], len(hits["results"])) == (PAGE, 69, PAGE)
        assert recent["truncated"] and hits["truncated"]
        assert "ideas/bad/idea.md" in agent("list_ideas")["unreadable"][0]
        for tool, arguments, cause in [
            ("ingest_paper", {"arxiv_id": "2510.09999"}, "403"),
            ("ingest_paper", {"arxiv_id": "ledger.toml"}, "not an arXiv id"),
            ("search_arxiv", {"query": "spin"}, "403"),
            ("search_arxiv", {"to_date": "yesterday"}, "to_date"),
            ("get_paper_card", {"arxiv_id": "2510.09999"}, "ingest_paper"),
            ("get_paper_card", {}, "arxiv_id"),
            ("search_paper_memory", {"query": "spin", "k": 0}, "at least 1"),
            ("get_idea", {"idea_id": "../private"}, "cannot name an idea"),
            ("get_experiment", {"experiment_id": "../private"}, "no experiment"),
            ("list_experiments", {"status": "done"}, "registered, failed"),
            ("get_budget_status", {"profile": "huge"}, "low, medium, high"),
            ("create_weekly_report", {"week_start": "9999-12-31"}, "up to today"),
            ("audit_paper", {"arxiv_id": "ledger.toml"}, "not an arXiv id"),
            ("audit_patent", {"number": "ledger.toml"}, "not a patent number"),
        ]:
            assert cause in agent.refused(tool, **arguments), tool


def test_audits_stay_private_and_no_paid_call_is_made_unapproved(root, cli, arxiv, make_card, tmp_path):
    cards = [make_card(ONE, abstract=WRONG_RATIO), make_card(TWO, abstract=" ".join(PAPER.split()))]
    sources = f"{arxiv.toml}patents_url = {arxiv.table['files_url']!r}\n"
    store(root, {card_path(card.id): card for card in cards} | {"ledger.toml": sources})
    arxiv.files["/patent/US1234567B2/en"] = PATENT_PAGE.encode()
    (draft := tmp_path / "draft.tex").write_text(f"\\section{{Secret}}\nThe unpublished zebra. {WRONG_RATIO}\n")
    hidden = cli("audit", draft, "--json")
    published = cli("audit", ONE, "--offline", "--json")["run_id"]
    before = head(root)
    with connect(root) as agent, ScriptedModel(**script()) as model:
        own = agent("audit_paper", arxiv_id=ONE, offline=True)
        assert (own["published"], own["findings"][0]["evidence"]) == (False, WRONG_RATIO)
        assert agent("get_audit", audit_id=own["audit_id"]) == own
        assert {audit["audit_id"] for audit in agent("list_audits")["audits"]} == {published, own["audit_id"]}
        for id in (hidden["run_id"], hidden["outdir"], hidden["outdir"].rpartition("/")[2]):
            assert "no audit" in agent.refused("get_audit", audit_id=id)
        assert agent("audit_text", text=f"# Draft\n\n{WRONG_RATIO}")["finding_count"] == 1
        patent = agent("audit_patent", number="US 1,234,567 B2")
        assert patent["notice"] and "the mirror" in patent["findings"][0]["evidence"]
        including = agent.start("audit_text", text=f"Nothing is wrong.\n\\input{{{draft}}}\n", format="tex").result()
        assert "10x" not in including.content[0].text
        assert head(root) == before and not uncommitted(root)

        settings = f'{arxiv.toml}[budget]\nmax_model_passes_per_day = 1\n[model]\nbackend = "{model.url}"\n'
        store(root, {"ledger.toml": settings + "paid = true\n"})
        assert agent("audit_paper", arxiv_id=TWO, offline=True, use_model=True)["status"] == "needs_approval"
        assert agent("propose_ideas", arxiv_ids=[TWO], use_model=True)["status"] == "needs_approval"
        assert not model.asked
        store(root, {"ledger.toml": settings})
        assert agent("audit_paper", arxiv_id=TWO, offline=True, use_model=True)["llm"] != "none"
        assert model.asked and "budget" in agent.refused("audit_paper", arxiv_id=ONE, offline=True, use_model=True)


def test_the_concept_map_and_its_datasets(root, make_card):
    said = ["ADAPT-VQE outperforms the variational quantum eigensolver.", "We apply ADAPT-VQE to the Hubbard model."]
    cards = [make_card(id, abstract=text) for id, text in zip((ONE, TWO), said, strict=True)]
    store(root, {card_path(card.id): card for card in cards})
    with connect(root) as agent:
        built = agent("build_concept_index", reset=True, limit=1)
        assert (built["read"], built["pending"], agent("get_index_stats")["papers"]) == (1, 1, 2)
        (top,) = agent("get_top_concepts", limit=1)["concepts"]
        assert top == agent("search_concepts", query="adapt-vqe")["concepts"][0]
        (edge,) = agent("get_concept_neighborhood", concept_name="VQE", relation="improves_on")["edges"]
        assert (edge["source"], edge["evidence"][0]["text"]) == (top["name"], said[0])
        (stated,) = agent("get_paper_card", arxiv_id=ONE)["concept_relations"]
        assert stated.items() <= edge.items()
        assert len(agent("get_concept_graph", seed_concepts=["VQE"])["nodes"]) == 3
        assert agent("get_bridge_concepts", concept_a="VQE", concept_b="Hubbard model")["bridges"][0]["concept"] == top
        (file,) = agent("export_reasoning_dataset", formats=["triples"])["files"]
        assert file["rows"] == len((root / file["path"]).read_text().splitlines()) == 2
        assert "No concept" in agent.refused("get_concept_neighborhood", concept_name="marmalade")
    assert not uncommitted(root)


def test_concurrent_calls_and_a_daily_run_corrupt_nothing(root, cli, arxiv, tmp_path):
    arxiv.papers = [Eprint(f"2510.{n:05}", abstract=ISING) for n in range(1, 9)]
    caps = "[budget]\nmax_papers_per_day = 9\nmax_experiments_created_per_day = 0\n"
    store(root, {"ledger.toml": arxiv.toml + caps})
    rows = [{"id": f"2510.{n:05}", "title": "T", "abstract": ISING, "categories": ["quant-ph"]} for n in range(7, 13)]
    (listing := tmp_path / "listing.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    command = [*LEDGER, "-C", root, "daily", "--from", listing, "--offline", "--no-site"]
    with connect(root) as agent:
        with writing(root):  # so that every writer is waiting when the lock comes free
            daily = subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True)
            calls = [agent.start("ingest_paper", arxiv_id=paper.id) for paper in arxiv.papers * 2]
            assert "Waiting" in daily.stderr.readline()
            assert agent("get_overview")["papers"] == 0
        while daily.poll() is None:
            agent("get_overview"), agent("list_ideas"), agent("list_recent_papers")
        answers = [call.result().structured_content for call in calls]
        assert daily.wait() == 0, daily.stderr.read()
        overview = agent("get_overview")
    assert all("budget" in answer["error"] for answer in answers if answer["status"] == "error")
    ingested = [answer["id"] for answer in answers if answer["status"] == "ingested"]
    assert len(set(ingested)) == len(ingested) and all((root / card_path(paper)).exists() for paper in ingested)
    assert overview["papers"] == overview["budget"]["spent"]["papers"] == 9
    assert not uncommitted(root) and cli("check", "--json") == [] and git(root, "fsck", "--no-dangling") == ""


def test_only_protocol_reaches_standard_output(root, arxiv):
    arxiv.papers = [Eprint(ONE)]
    arxiv.serve(root)
    (hook := root / ".git/hooks/pre-commit").parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\necho a talkative hook\n")
    hook.chmod(0o755)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*LEDGER, "-C", root, "mcp", "--agent", "Scout"], env=environment(), text=True, **pipes
    ) as server:

        def ask(id, method, params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            reply = json.loads(server.stdout.readline())
            assert reply["id"] == id
            return reply["result"]

        ask(1, "initialize", hello)
        print('{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=server.stdin)
        assert not ask(2, "tools/call", {"name": "ingest_paper", "arguments": {"arxiv_id": ONE}})["isError"]
        assert {tool["outputSchema"]["type"] for tool in ask(3, "tools/list", {})["tools"]} == {"object"}
        rest, progress = server.communicate()
    assert (rest, server.returncode, log(root)[0].agent) == ("", 0, "mcp:scout")
    assert f"Looking up {ONE}" in progress


@pytest.mark.parametrize(
    "call",
    [
        "search_arxiv(query='', categories=None, keywords=None, from_date='', to_date='', max_results=10)",
        "ingest_paper(arxiv_id, force=False, download_pdf=False)",
        "get_paper_card(arxiv_id)",
        "search_paper_memory(query, k=5)",
        "list_recent_papers(days=7, min_relevance=0.0)",
        "create_idea(title, hypothesis, source_arxiv_ids, observation='', smallest_experiment='', baseline='', "
        "metric='', failure_modes=None, expected_runtime='', novelty_score=0.0, feasibility_score=0.0)",
        "list_ideas(status='')",
        "create_experiment_from_idea(idea_id, mode='small', auto_run=False)",
        "get_experiment(experiment_id)",
        "list_experiments(status='')",
        "run_experiment(experiment_id, mode='small', approve=False)",
        "get_experiment_results(experiment_id)",
        "validate_experiment(experiment_id)",
        "create_daily_report(date='')",
        "create_weekly_report(week_start='')",
        "get_budget_status(profile='')",
        "get_overview()",
        "search_concepts(query, concept_type='', limit=20)",
        "get_concept_graph(seed_concepts, max_nodes=50, min_weight=0.3, max_hops=2)",
        "get_bridge_concepts(concept_a, concept_b)",
        "get_concept_neighborhood(concept_name, relation='', min_weight=0.0)",
        "get_top_concepts(limit=30, concept_type='')",
        "build_concept_index(reset=False, limit=0)",
        "get_index_stats()",
        "export_reasoning_dataset(formats=None, min_confidence=0.5)",
    ],
    ids=lambda call: call.partition("(")[0],
)
def test_the_names_that_clients_rely_on_stay_fixed(call):
    (function,) = [tool.function for tool in TOOLS if call.startswith(f"{tool.function.__name__}(")]
    _, *parameters = inspect.signature(function).parameters.values()
    assert call == f"{function.__name__}({', '.join(str(p.replace(annotation=p.empty)) for p in parameters)})"


def test_a_missing_sdk_or_ledger_is_named(cli, monkeypatch, tmp_path):
    outside = CliRunner().invoke(main, ["-C", str(tmp_path), "mcp"])
    assert (outside.exit_code, outside.stdout) == (2, "") and "No ledger.toml" in outside.stderr
    monkeypatch.setattr("ledger.cli.mcp.find_spec", lambda name: None)
    assert "extra `mcp`" in cli("mcp", status=1).stderr
