import datetime as dt
import json
from dataclasses import replace

import pytest

from ledger.ideas.decisions import best_plan
from ledger.ideas.present import plot
from ledger.ideas.probes import open_plans
from ledger.ideas.read import read_idea
from ledger.pipelines.action import PERSON, Actor
from ledger.pipelines.check import check
from ledger.pipelines.experiments import register, run
from ledger.pipelines.ideas import add_evidence, create_idea, weigh_ideas
from ledger.records.audit import Audit, Finding
from ledger.records.settings.experiments import ExperimentSettings
from ledger.store.history import log
from tests.ideas.papers import PAPERS

AGAINST_ALL = "resources,luck,fragile"


def events(decision):
    return {(event.what, event.hypothesis) for event in decision.events}


def weighed(root, slug):
    weigh_ideas(root, PERSON)
    return read_idea(root, slug).decisions[-1]


def test_daily_runs_overturn_a_leader_revive_a_rival_and_collapse(root, cli, tmp_path):
    """The staircase circuit wins at one layer each, only because it has more than twice the parameters."""
    title, abstract = PAPERS["tensor-network"]
    paper = {"id": "2510.00001", "title": title, "abstract": abstract, "categories": ["quant-ph"], "authors": ["A. N."]}
    (listing := tmp_path / "listing.jsonl").write_text(json.dumps(paper))
    days = [
        cli("daily", "--offline", "--no-site", "--from", listing, "--date", f"2025-10-0{d}", "--json") for d in "1234"
    ]
    assert [[e["verdict"] for e in day["experiments"]] for day in days] == [
        ["supported"],
        ["refuted"],
        ["supported"],
        [],
    ]
    view = read_idea(root, slug := days[0]["ideas"][0])
    first, matched, repeat = view.decisions
    assert events(first) == {("leads", "real"), ("dormant", "luck")} and "baseline" in first.next_test
    assert {("overturned", "real"), ("leads", "resources"), ("revived", "luck")} <= events(matched)
    assert not matched.collapsed and ("collapsed", "resources") in events(repeat) and view.state == "settled"
    assert len({e.spec.first_seed for e in view.experiments}) == 3

    subjects = "\n".join(commit.subject for commit in log(root))
    cli("site", "build", "--out", tmp_path / "site")
    page = next(path for path in (tmp_path / "site").rglob("*.html") if slug in str(path)).read_text(encoding="utf-8")
    for text in (subjects, cli("idea", "explain", slug).output, page):
        assert all(words in text for words in ("is overturned", "is revived", "collapsed to"))
    assert plot(view).count("extra resources") == 1 and cli("check", "--json") == []

    cli("idea", "evidence", slug, "It held for us.", "--source", "notebook 7", "--contradicts", "resources")
    cli("daily", "--offline", "--no-site", "--date", "2025-10-05")
    assert ("reopened", "resources") in events(read_idea(root, slug).decisions[3])


def test_reruns_count_once_and_a_flipped_prediction_counts_the_same_way(root, slug):
    spec = read_idea(root, slug).idea.experiment.model_copy(update={"idea": slug, "seeds": 12})
    run(root, PERSON, register(root, PERSON, spec).id)
    once = weighed(root, slug)
    for change in ({"seeds": 14}, {"predict": "higher"}, {"baseline": None}):
        run(root, PERSON, register(root, PERSON, spec.model_copy(update=change)).id)
    again = weighed(root, slug)
    assert len(again.evidence) == 3 and all("real" in piece.supports for piece in again.evidence)
    assert [s.score for s in again.hypotheses] == [s.score for s in once.hypotheses]


def test_passing_at_a_larger_size_does_not_rule_out_failing_with_noise(root, cli, add):
    slug = cli("idea", "propose", add("cutting"), "--json")[0]["slug"]
    for _ in range(2):
        cli("experiment", "run", cli("idea", "test", slug, "--json")["id"])
    decision = weighed(root, slug)
    assert [piece.probe for piece in decision.evidence] == ["matched", "matched-harder"]
    assert not decision.collapsed and "noise" in decision.next_test
    assert all("fragile" not in piece.contradicts for piece in decision.evidence)


def test_people_settle_and_retract_and_one_source_counts_once(root, cli, slug):
    def says(source):
        cli("idea", "evidence", slug, "Held.", "--source", source, "--supports", "real", "--contradicts", AGAINST_ALL,
            "--strength", "strong")  # fmt: skip
        return cli("idea", "weigh", "--json")

    assert not says("2401.00001")[0]["collapsed"]
    assert len(says("https://arxiv.org/abs/2401.00001v2")[0]["evidence"]) == 1
    assert says("our notebook")[0]["collapsed"] and cli("idea", "weigh", slug, "--json") == []
    cli("idea", "hypothesis", slug, "Good start", "The start does the work.", "--vanishes", "harder")
    assert ("reopened", "real") in events(weighed(root, slug))
    assert "no added evidence" in cli("idea", "retract", slug, "their notebook", status=2).stderr
    cli("idea", "retract", slug, "Our Notebook")
    assert ("revived", "luck") not in events(last := weighed(root, slug)) and len(last.evidence) == 1
    assert "No longer counted" in cli("idea", "explain", slug).output and check(root) == []
    assert "not one of" in cli("idea", "evidence", slug, "x", "--source", "y", "--supports", "magic", status=2).stderr
    assert "already" in cli("idea", "hypothesis", slug, "luck", "Again.", status=2).stderr


def test_an_agent_gives_only_opinions(root, slug):
    for source in range(5):
        fields = {"source": f"chat {source}", "says": "Surely.", "supports": "real", "contradicts": AGAINST_ALL}
        add_evidence(root, Actor("mcp"), slug, fields | {"strength": "strong", "by": "person"})
    decision = weighed(root, slug)
    assert decision.leader == "real" and not decision.collapsed
    assert {(piece.origin, piece.checked, piece.basis) for piece in decision.evidence} == {("model", False, "models")}


def test_a_published_audit_is_a_hint_that_counts_once(root, put, slug):
    def publish(run_id, paper, name):
        finding = Finding(
            name=name, category="quantum-cs", severity="high", location="p. 1", evidence="x", suggested_fix="y"
        )
        fields = {
            "pipeline": "paper-audit",
            "date": dt.date(2025, 10, 1),
            "title": "T",
            "text_sha256": "0",
            "llm": "none",
        }
        audit = Audit(run_id=run_id, paper=paper, coverage="full-text", findings=[finding], **fields)
        put({f"runs/2025-10/{run_id}/audit.json": audit})
        return weigh_ideas(root, PERSON)

    assert not publish("2025-10-01-a", "2510.00002", "cherry-picked-baseline")
    assert not publish("2025-10-01-b", "2510.00001", "unit-inflation")
    (view,) = publish("2025-10-01-c", "2510.00001", "cherry-picked-baseline")
    (piece,) = view.decisions[0].evidence
    assert (piece.supports, piece.contradicts, piece.checked) == (["resources"], ["real"], False)
    assert not publish("2025-10-01-d", "2510.00001", "cherry-picked-baseline")


def test_evidence_by_pull_request_is_weighed_and_a_forged_decision_is_caught(root, put, slug):
    put({f"ideas/{slug}/evidence/talk.yaml": "source: A talk\nsays: It failed.\nsupports: Luck\n"})
    decision = weighed(root, slug)
    assert decision.leader == "luck" and check(root) == []
    put({f"ideas/{slug}/decisions/{decision.run_id}.json": decision.model_copy(update={"collapsed": True})})
    assert [problem.problem.split(":")[0] for problem in check(root)] == ["collapsed"]
    put({f"ideas/{slug}/evidence/talk.yaml": "source: A talk\nsays: It failed.\nsupports: lcuk\n"})
    assert [problem.path for problem in check(root)] == [f"ideas/{slug}/evidence/talk.yaml"]


def test_an_advantage_that_did_not_show_is_repeated_and_not_made_harder(root, cli, add):
    view = create_idea(root, PERSON, {"hypothesis": "ZNE doesn't reduce the error", "papers": add("mitigation")})
    assert cli("experiment", "run", cli("idea", "test", view.slug, "--json")["id"], "--json")["verdict"] == "refuted"
    assert weighed(root, view.slug).next_test.startswith("Repeat on fresh seeds")


@pytest.mark.parametrize("name", ["evidence/talk.yml", "hypotheses/Luck.yaml", "hypotheses/噪声.yaml"])
def test_a_file_that_would_be_passed_over_fails_the_check(root, put, slug, name):
    text = "source: A talk\nsays: It failed.\nsupports: luck\n" if "talk" in name else "statement: It is the noise.\n"
    put({f"ideas/{slug}/{name}": text})
    assert [problem.path for problem in check(root)] == [f"ideas/{slug}/{name}"]


def test_an_idea_with_six_experiments_gets_no_more(root, slug):
    spec = read_idea(root, slug).idea.experiment.model_copy(update={"idea": slug, "seeds": 6})
    run(root, PERSON, register(root, PERSON, spec).id)
    decision, view = weighed(root, slug), read_idea(root, slug)
    plans = open_plans(view, view.experiments[0].spec, ExperimentSettings())
    assert best_plan(replace(view, experiments=view.experiments * 5), decision, plans)
    assert not best_plan(replace(view, experiments=view.experiments * 6), decision, plans)


def test_lists_and_pages_of_ideas_read_no_experiment_twice(root, cli, slug, monkeypatch):
    cli("experiment", "run", cli("idea", "test", slug, "--json")["id"])
    monkeypatch.setattr("ledger.ideas.read.read_experiment", None)
    (row,) = cli("idea", "list", "--family", "Tensor-Network", "--json")
    assert row.items() <= cli("idea", "show", f"ideas\\{slug}\\", "--json").items() and row["experiments"][0]["verdict"]
