from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.cards import code_links, make_card
from ledger.literature.model_cards import CardReading, read_abstract
from ledger.literature.sources.harvest import harvest_file
from ledger.records.paper import Paper
from ledger.records.settings import Settings
from tests.fuzzing import damaged

BACKGROUND = "Earlier ansätze have been shown to reduce errors by 10%."
CONTRIBUTION = "Here we propose a layered ansatz for the variational quantum eigensolver."
CLAIM = "On the transverse-field Ising model it lowers the error by 3.5x, e.g. at $h = 1.0$."
OUTLOOK = "This paves the way to better chemistry."
ABSTRACT = " ".join([BACKGROUND, CONTRIBUTION, CLAIM, OUTLOOK])


def card(title="Layered circuits for VQE", abstract=ABSTRACT, **fields):
    return make_card(Paper(id="2510.01234", title=title, abstract=abstract, **fields), Settings())


def test_a_card_quotes_the_papers_own_result_and_not_background_or_outlook():
    made = card()
    assert made.contribution.text == CONTRIBUTION
    assert [ABSTRACT[claim.start : claim.end] for claim in made.claims] == [CLAIM]
    assert (made.methods, made.benchmarks) == (["VQE"], ["transverse-field Ising model"])
    assert made.topics[0] == "variational-algorithms"


@pytest.mark.parametrize(
    ("fields", "action"),
    [
        ({}, "reproduce"),
        ({"comment": "Code: https://github.com/group/layers"}, "extend"),
        ({"title": "A review of VQE"}, "summarize"),
        ({"abstract": f"{ABSTRACT} We fabricate a transmon."}, "summarize"),
        ({"title": "A quantum repeater on qubits", "abstract": ""}, "track"),
        ({"title": "Black holes", "abstract": ""}, "ignore"),
        ({"withdrawn": True}, "ignore"),
    ],
)
def test_recommended_action(fields, action):
    assert card(**fields).recommended_action == action


@given(damaged(b"a decoder that\nbeats matching") | st.sampled_from([b" " * 20, b'"' * 20, b"." * 20]))
def test_fuzz_a_models_quotations_are_whole_sentences_or_dropped(data):
    first, second, words = "We give a decoder that beats matching.", "It is fast.", data.decode(errors="replace")
    card = make_card(Paper(id="2510.00001", title="One", abstract=f"{first} {second}"), Settings())
    remark = {"about": "summary", "text": "Ours.", "quote": words}
    reading = CardReading(contribution=first, claims=[words], methods=[words], benchmarks=[], remarks=[remark])
    richer, _ = read_abstract(SimpleNamespace(ask=lambda *_: reading, label="ex"), card, [])
    assert {quote.text for quote in (*richer.claims, *(each.quote for each in richer.remarks))} <= {first}


def test_a_symbol_is_a_molecule_only_in_chemistry():
    assert card(abstract="We split $H = H_1 + H_2$.").benchmarks == []
    assert card(abstract="We treat the $H_2$ molecule.").benchmarks == ["H2"]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (r"See \url{https://github.com/a/b\_c}.", ["https://github.com/a/b_c"]),
        ("(at github.com/a/b).", ["https://github.com/a/b"]),
        ("Our code is at https://example.org/sim, with data.", ["https://example.org/sim"]),
        ("A talk is at https://example.org/talk.", []),
        ("A surface code talk: https://example.org/talk.", []),
    ],
)
def test_code_links(text, links):
    assert code_links(text) == links


def test_quotations_of_a_real_day_are_verbatim(shared):
    listing = harvest_file(shared / "recorded/rss/quant-ph-2025-04-28.rss.xml")
    cards = [make_card(entry.paper, Settings()) for entry in listing.announced]
    assert sum(bool(made.claims) for made in cards) > 0.8 * len(cards)
    for made in cards:
        assert all(made.abstract[q.start : q.end] == q.text for q in [made.contribution, *made.claims])
