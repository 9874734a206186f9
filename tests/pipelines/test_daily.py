import datetime as dt
import json
import socket

import pytest

from ledger.store.files import write
from ledger.store.git import git, uncommitted
from ledger.store.history import log
from tests.literature.arxiv import MONDAY, Eprint, arxiv, arxiv_server  # noqa: F401

ISING = (
    "We study the variational quantum eigensolver on the transverse-field Ising chain. We show that the Hamiltonian "
    "variational ansatz reaches a lower energy error than a hardware-efficient ansatz."
)
CODE = "We present a decoder for the surface code that raises the threshold of quantum error correction."
ROLES = ["scout", "summarizer", "curator", "idea-generator", "experiment-builder", "runner", "validator"]


@pytest.fixture
def daily(cli, tmp_path):
    def run(abstracts, *options, day=MONDAY, status=0):
        rows = [{"id": f"2510.{n:05}", "title": f"Paper {n}", "abstract": text} for n, text in enumerate(abstracts, 1)]
        listing = tmp_path / "listing.jsonl"
        listing.write_text("".join(json.dumps(row | {"categories": ["quant-ph"]}) + "\n" for row in rows))
        return cli("daily", "--from", listing, "--date", day, "--no-site", "--json", *options, status=status)

    return run


def fates(root, day):
    listing = json.loads((root / day["report"]).with_name("listing.json").read_text())
    return [entry["fate"] for entry in listing["entries"]]


def test_a_claim_becomes_an_idea_an_experiment_and_a_verdict(root, cli, daily):
    day = daily([ISING, CODE, "We measure the rainfall of a valley."])
    assert (day["papers_seen"], sorted(day["papers_kept"]), len(day["ideas"])) == (3, ["2510.00001", "2510.00002"], 1)
    (experiment,) = day["experiments"]
    assert experiment["verdict"] in ("supported", "refuted", "inconclusive")
    agents = [commit["agent"] for commit in cli("log", "--run", day["run_id"], "--json")]
    assert agents[::-1] == [*ROLES, "controller", "reporter"]
    assert {"summarizer", "idea-generator", "validator"} <= {
        c["agent"] for c in cli("log", "--paper", "2510.00001", "--json")
    }
    assert [c["agent"] for c in cli("log", "--paper", "arXiv:2510.00002", "--json")] == ["summarizer"]
    report = (root / day["report"]).read_text()
    assert report.index("What changed?") < report.index("What was tried") < report.index(experiment["id"])
    assert (cli("check", "--recompute", "--json"), uncommitted(root)) == ([], set())

    again = daily([ISING, CODE, "We measure the rainfall of a valley."])
    assert (again["papers_kept"], again["ideas"], again["experiments"]) == ([], [], [])
    assert (root / again["report"]).read_text() == report
    assert cli("status", "--date", MONDAY, "--json")["budget"]["spent"]["experiments_run"] == 1

    weekly = cli("report", "--weekly", "--json")
    assert "## Theme map" in weekly["text"] and experiment["id"] in (root / weekly["path"]).read_text()
    assert cli("report", "--weekly", "--json")["path"] == weekly["path"]


def test_the_cap_comes_after_the_ranking_and_binds_the_whole_day(root, cli, daily):
    abstracts = ["We measure a qubit in a quantum processor."] * 19 + [ISING]
    low = daily(abstracts, "--profile", "low")
    assert (len(low["papers_kept"]), low["papers_kept"][0], low["experiments"]) == (5, "2510.00020", [])
    assert fates(root, low) == ["kept"] * 5 + ["over-budget"] * 15
    assert daily(abstracts, "--profile", "low", "--force")["papers_kept"] == []
    tomorrow = daily(abstracts, "--profile", "low", day=MONDAY + dt.timedelta(days=1))
    assert fates(root, tomorrow) == ["known"] * 5 + ["seen-before"] * 15


def test_a_paused_run_goes_on_without_spending_twice(root, cli, daily):
    paused = daily([CODE], "--pause-after", "summarizer")
    assert (paused["status"], paused["report"]) == ("paused", None)
    assert daily([CODE])["run_id"] == paused["run_id"]
    assert len(log(root, agent="scout")) == 1
    redone = daily([CODE], "--resume-from", "scout")
    assert (redone["run_id"], redone["papers_kept"], fates(root, redone)) == (
        paused["run_id"],
        ["2510.00001"],
        ["kept"],
    )
    assert cli("status", "--date", MONDAY, "--json")["budget"]["spent"]["papers"] == 1


def test_over_http_a_failed_day_is_reported_and_caught_up(root, cli, arxiv):  # noqa: F811
    def run(days, status=0):
        arxiv.today = MONDAY + dt.timedelta(days=days)
        return cli("daily", "--date", arxiv.today, "--profile", "low", "--no-site", "--json", status=status)

    arxiv.serve(root)
    arxiv.papers = [Eprint("2510.00001", abstract=ISING), Eprint("2501.00009", dt.date(2025, 1, 6))]
    (root / "papers/2501").mkdir(parents=True)
    (root / "papers/2501/2501.00009.md").touch()
    first = run(0)
    assert first["papers_kept"] == ["2510.00001"]
    assert (root / "papers/2501/2501.00009.json").exists()

    tuesday = MONDAY + dt.timedelta(days=1)
    withdrawn = Eprint("2510.00001", tuesday, abstract=ISING, version=2, announced="replace", withdrawn=True)
    arxiv.papers, arxiv.down = [withdrawn, Eprint("2510.00002", tuesday, abstract=CODE)], {"rss": 403, "oai": 403}
    failed = run(1, status=1)
    assert "A run failed" in (root / failed["report"]).read_text()
    arxiv.down = {}
    caught_up = run(2)
    assert caught_up["papers_kept"] == ["2510.00002"]
    assert "**Withdrawn:**" in (root / caught_up["report"]).read_text()
    assert "withdrawn" in cli("idea", "show", next(s for s in first["ideas"] if s.endswith("-tfim"))).output


def test_with_no_network_it_says_so_and_loses_nothing(root, cli, daily, monkeypatch):
    def unreachable(*arguments, **options):
        raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")

    daily([CODE])
    monkeypatch.setattr(socket, "getaddrinfo", unreachable)
    result = cli("daily", "--no-site", status=1)
    assert "arXiv did not answer" in result.stderr
    assert cli("status", "--json")["last_run"]["stages"]["02-summarizer"] == "BLOCKED"
    assert (git(root, "ls-files", "papers"), uncommitted(root)) == ("papers/2510/2510.00001.json", set())


def test_a_listing_that_is_not_there_changes_nothing(root, cli):
    assert "nothing.xml" in cli("daily", "--from", "nothing.xml", status=2).stderr
    assert not (root / "runs").exists()


def test_a_recorded_day(cli, shared):
    feed = shared / "recorded/rss/quant-ph-2025-04-28.rss.xml"
    day = cli("daily", "--from", feed, "--profile", "low", "--no-site", "--json")
    assert (day["papers_seen"], len(day["papers_kept"]), cli("check", "--json")) == (81, 5, [])


def test_a_paper_kept_for_a_like_is_not_one_to_ignore(root, cli, daily):
    write(root, {"papers/2510/2510.00001.md": "---\nvote: like\n---\n"})
    day = daily(["We count zebras."], "--offline")
    assert json.loads((root / "papers/2510/2510.00001.json").read_text())["recommended_action"] == "ignore"
    assert "Suggested: track" in (root / day["report"]).read_text()
