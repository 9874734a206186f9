"""Damaged and reworded input for each reader of text."""

import itertools
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.ideas import present
from ledger.ideas.abstracts import reading_of
from ledger.ideas.by_model import fill
from ledger.ideas.check import check_idea
from ledger.ideas.decisions import next_decision
from ledger.ideas.drafts import idea_file, idea_of, spec_of
from ledger.ideas.evidence import source_key
from ledger.ideas.matching import Match, Pick, matches
from ledger.ideas.own_words import filled, slug_of
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.read import idea_path, read_idea
from ledger.ideas.schedule import next_step
from ledger.pipelines.action import PERSON
from ledger.pipelines.ideas import weigh_ideas
from ledger.records.errors import InputError
from ledger.records.idea import Idea
from ledger.records.parse import parse_json, parse_markdown, validate
from ledger.records.settings.experiments import ExperimentSettings
from tests.fuzzing import damaged, fuzz
from tests.ideas.papers import PAPERS

SETTINGS = ExperimentSettings()
IDEA = """---
hypothesis: Kernels help on Iris.
papers: [2510.00001]
claim: We train quantum circuits
novelty_score: 2
hypotheses: {scale: It is the scaling.}
experiment:
  family: qml
  problem: {dataset: iris, qubits: 4}
  candidate: {model: quantum-kernel}
  baseline: {model: rbf-svm}
  predict: higher
---

Notes.
"""
EVIDENCE = (
    "source: arXiv:2510.00002\nsays: It holds at 20 sites.\nsupports: [real]\ncontradicts: luck\nstrength: weak\n"
)


def text_of(data):
    return data.decode(errors="replace")


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("idea.md", IDEA),
        ("evidence/mine.yaml", EVIDENCE),
        ("hypotheses/start.yaml", "statement: It is the start.\npredicts: {plain: true, matched: false}\n"),
        ("claims/*.json", None),
        ("decisions/*.json", None),
    ],
    ids=["idea", "evidence", "hypothesis", "claim", "decision"],
)
def test_fuzz_the_files_of_an_idea(root, cli, add, put, slug, name, sample):
    folder = root / "ideas" / slug
    cli("idea", "propose", add("tensor-network", "2510.00002"))
    put({f"ideas/{slug}/evidence/first.yaml": EVIDENCE.replace("00002", "00003")})
    weigh_ideas(root, PERSON)
    (folder / "hypotheses").mkdir()
    path = folder / name if sample else next(folder.glob(name))

    def read(_):
        check_idea(root, slug, [])
        view = read_idea(root, slug, [])
        assert view.title in present.show(view) and view.title in present.explain(view)
        json.dumps(present.details(view), allow_nan=False)
        next_step(root, view, SETTINGS)
        next_decision(root, view, "2025-10-03-weigh", [], SETTINGS)

    fuzz(read, path, sample or path.read_bytes())


def test_fuzz_abstracts_into_ideas(make_card):
    @given(st.data(), st.sampled_from(list(PAPERS.values())))
    def survives(data, paper):
        card = make_card("2510.00001", paper[0], abstract=text_of(data.draw(damaged(paper[1].encode()))))
        for match in matches(reading_of(card.title, card.abstract)):
            assert match.quote in card.abstract
            idea = idea_of(match, card, SETTINGS)
            assert parse_markdown(idea_file(idea), Idea, "idea.md")[0] == idea

    survives()


@given(damaged(b"On the 8-qubit Ising chain, natural gradient is not worse than Adam with more layers."))
def test_fuzz_a_persons_own_words(data):
    with suppress(InputError):
        idea = filled(validate({"hypothesis": text_of(data), "papers": "2510.00001"}, Idea, "idea"), [], SETTINGS)
        assert parse_markdown(idea_file(idea), Idea, idea_path(slug_of(idea)))[0] == idea


def test_fuzz_a_models_reply(make_card, tmp_path):
    card = make_card("2510.00001", PAPERS["qml"][0], abstract=PAPERS["qml"][1])
    (match,) = matches(reading_of(card.title, card.abstract))
    reply = {"question": 5, "candidate": "quantum-kernel", "baseline": "logistic", "system": "iris"}

    class Model:
        label = "a model"

        def ask(self, shape, *_):
            return parse_json((tmp_path / "reply").read_bytes(), shape, "reply")

    def read(_):
        assert idea_of(fill(match, card, Model()), card, SETTINGS).claim.quote in card.abstract

    fuzz(read, tmp_path / "reply", json.dumps(reply | {"claim": match.quote}))


@pytest.mark.parametrize("family", QUESTIONS)
def test_our_own_hypothesis_typed_back_is_never_tested_the_other_way_round(family):
    for question in QUESTIONS[family].asked:
        for ours, theirs in itertools.product(question.candidates, question.baselines):
            match = Match(family, question, Pick(ours), Pick(theirs), Pick(question.systems[0]), "", ())
            for spec in map(spec_of, [match, match.turned()] if ours != theirs else []):
                read = filled(Idea(hypothesis=spec.hypothesis, papers=["2510.00001"]), [], SETTINGS).experiment
                assert not read or (read.candidate, read.baseline) != (spec.baseline, spec.candidate), spec.hypothesis


@given(
    st.sampled_from(["", "arXiv:", "https://arxiv.org/abs/"]), st.sampled_from(["", "v2"]), st.text(" \t", max_size=2)
)
def test_a_source_counts_once_however_it_is_spelt(prefix, version, space):
    assert source_key(f"{space}{prefix}2510.00002{version}{space}") == "2510.00002"
    assert source_key(f"{space}HTTPS://Example.org/run/{space}") == source_key("http://example.org/run")
