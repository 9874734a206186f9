"""Every tool, called in this process with arguments that an agent might garble."""

import datetime as dt
import inspect
import json
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError, create_model

from ledger.mcp.server import TOOLS
from ledger.mcp.tools import Caller, bounded, choice, day
from ledger.pipelines.action import PERSON, Actor
from ledger.pipelines.ideas import propose, register_next
from ledger.records.errors import LedgerError
from ledger.store.commit import commit
from ledger.store.layout import card_path
from tests.fuzzing import damaged
from tests.mcp.test_server import DEEPER, ISING, ONE, SPEC

#: These run experiments or chains, which take seconds and have readers of their own.
SLOW = ("run_experiment", "audit_paper", "audit_patent", "audit_text", "export_reasoning_dataset")


def test_fuzz_the_arguments_of_each_tool(root, make_card, arxiv):
    caps = "[budget]\nmax_ideas_per_day = 9999\nmax_experiments_created_per_day = 9999\n"
    files = {card_path(ONE): make_card(ONE, abstract=ISING), "ledger.toml": arxiv.toml + caps}
    commit(root, files, "Set up", run="start", stage="init", agent="person")
    slug = propose(root, PERSON, [ONE])[0].slug
    good = {
        **dict.fromkeys(("arxiv_id", "source"), ONE),
        **dict.fromkeys(("arxiv_ids", "source_arxiv_ids"), (ONE,)),
        **dict.fromkeys(("title", "hypothesis", "statement", "says"), DEEPER),
        **dict.fromkeys(("date", "week_start", "from_date"), "2025-10-03"),
        **dict.fromkeys(("query", "concept_name", "concept_a", "concept_b", "name"), "VQE"),
        **dict.fromkeys(("k", "days", "limit", "max_results", "max_nodes", "max_hops"), 2),
        **dict.fromkeys(("min_relevance", "min_weight", "novelty_score"), 0.5),
        **{"idea_id": slug, "experiment_id": register_next(root, PERSON, slug).id, "audit_id": "none"},
        **{"seed_concepts": ["VQE"], "supports": ["real"], "family": "qaoa", "profile": "low", "spec": SPEC},
    }
    caller, shapes = Caller(root, Actor("mcp:fuzz"), {}), {}
    for function in (tool.function for tool in TOOLS if tool.function.__name__ not in SLOW):
        _, *parameters = inspect.signature(function).parameters.values()
        if fields := {p.name: (p.annotation, ...) for p in parameters if p.name in good}:
            shapes[function] = create_model("Arguments", **fields)

    @given(st.data())
    def survives(data):
        for function in data.draw(st.permutations(list(shapes)))[:6]:
            arguments = {name: good[name] for name in shapes[function].model_fields}
            name = data.draw(st.sampled_from(sorted(arguments)))
            text = data.draw(damaged(json.dumps(arguments[name]).strip('"').encode())).decode(errors="replace")
            try:
                value = text if isinstance(arguments[name], str) else json.loads(text)
                checked = shapes[function](**arguments | {name: value})
            except (ValueError, RecursionError, ValidationError):
                continue  # the SDK refuses these
            with suppress(LedgerError):
                json.dumps(bounded(function(caller, **dict(checked)).model_dump(mode="json")), allow_nan=False)

    survives()


@given(st.dates(), st.sampled_from([str.upper, str.title, str.lower]), st.text(" \t\n", max_size=2))
def test_days_and_choices_are_read_whatever_their_case_and_padding(date: dt.date, case, space):
    assert day("date", f"{space}{date}{space}") == date
    assert choice("status", f"{space}{case('open')}{space}", ("settled", "open")) == "open"
