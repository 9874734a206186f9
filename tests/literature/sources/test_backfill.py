"""`ledger backfill`."""

import datetime as dt

import pytest
from werkzeug import Response

from ledger.store.git import git
from ledger.store.read import find
from tests.literature.arxiv import MONDAY, Eprint, oai_reply

SINCE = ("backfill", "--since", "2025-10-01", "--json")
OFF_TOPIC = {"title": "Captions for cat photographs", "abstract": "We label cats.", "categories": ("cs.LG",)}


@pytest.fixture
def history(arxiv, root):
    arxiv.serve(root)
    arxiv.papers = [Eprint(f"2510.0000{number}", MONDAY - dt.timedelta(days=9 - number)) for number in range(5)]
    arxiv.page = 2
    return arxiv


def test_only_relevant_papers_announced_since_then_are_kept(history, cli):
    history.papers += [
        Eprint("2510.00007", **OFF_TOPIC),
        Eprint("2510.00008", categories=("cs.LG",)),
        Eprint("2403.00009", announced=None, submitted=dt.date(2024, 3, 1), doi="10.1000/late"),
    ]
    result = cli(*SINCE)
    assert (result["seen"], result["added"]) == (8, [f"2510.0000{number}" for number in (0, 1, 2, 3, 4, 8)])
    assert cli(*SINCE, "--all")["added"] == ["2510.00007"]


@pytest.mark.parametrize("expired", [False, True])
def test_it_goes_on_where_it_stopped(history, root, cli, expired):
    history.script["oai"] = [None, Response("", 403)]
    assert "403" in cli(*SINCE, status=1)["missing"][0]
    assert len(find(root, "papers/*/*.json")) == 2
    history.log.clear()
    history.script["oai"] = [oai_reply('<error code="badResumptionToken"/>')] * expired
    result = cli(*SINCE)
    assert "resumptionToken" in history.asked("oai")[0]
    assert (len(result["added"]), result["seen"]) == (3, 5 if expired else 3)
    assert not list(root.glob(".ledger/backfill*"))


@pytest.mark.parametrize("change", ["branch", "bookmark"])
def test_it_starts_again_on_another_branch_or_with_a_damaged_bookmark(history, root, cli, change):
    git(root, "branch", "other")
    history.script["oai"] = [None, Response("", 403)]
    cli(*SINCE, status=1)
    if change == "branch":
        git(root, "switch", "--quiet", "other")
    else:
        next(root.glob(".ledger/backfill*")).write_text('{"quant-ph": 7}')
    assert cli(*SINCE)["seen"] == len(find(root, "papers/*/*.json")) == 5


def test_a_day_in_the_future_is_refused(history, cli):
    assert "today" in cli("backfill", "--since", "2999-01-01", status=2).stderr
    assert not history.log
