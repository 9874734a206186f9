import re
import subprocess
import sys
import time
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger.literature.fulltext import FullText, Part, cache_path
from ledger.literature.search import MODES, search
from ledger.store.files import write
from ledger.store.index import Filters
from ledger.store.index.terms import parse_query
from ledger.store.layout import card_path, note_path
from tests.fuzzing import damaged

A, B, C = "2510.00001", "2511.00002", "2401.00003"


@pytest.fixture(autouse=True)
def library(root, make_card):
    sections = [Part(title="Methods", text="The fridge was cold. We decode quickly.")]
    files = {
        card_path(A): make_card(
            A,
            "Decoding surface codes",
            abstract="A neural decoder.",
            authors=["Zoë Müller", "Wei Li"],
            topics=["error-correction"],
        ),
        card_path(B): make_card(B, "A code on a curved surface", abstract="We give a decoder.", categories=["cs.IT"]),
        card_path(C): make_card(C, "Cat states", abstract=r"Schr\"odinger's cat, in C++."),
        note_path(C): "---\nvote: like\ntags: journal-club\nread: true\n---\nAsk about the kitten.",
        cache_path(A): FullText(id=A, version=1, license=None, sections=sections, references="Bibliography"),
        "ideas/deeper/idea.md": "---\ntitle: Deeper circuits\n---\nLayers may help.",
        "experiments/four/experiment.yaml": "hypothesis: Four layers beat one.\nproblem: {model: tfim}\n",
    }
    write(root, files)


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["decoders"], [A, B]),
        (["decoders", "-k", "1"], [A]),
        (['"surface code"'], [A]),
        (["decoder", "-neural"], [B]),
        (["curved decoder"], [B, A]),
        (["Schrödinger"], [C]),
        (["muller"], [A]),
        (["C++"], [C]),
        ([f"arxiv.org/abs/{B}v2"], [B]),
        (["kitten"], [C]),
        (["fridge"], [A]),
        (["bibliography"], []),
        (["tfim"], ["four"]),
        (["layers", "--kind", "idea"], ["deeper"]),
        (["fridge", "--topic", "error-correction"], [A]),
        (["fridge", "--since", "2025-11"], []),
        (["decoder", "--until", "2025-10-15"], [A]),
        (["--author", "Muller, Zoe"], [A]),
        (["--category", "cs.it"], [B]),
        (["--tag", "journal-club", "--vote", "like", "--read"], [C]),
        (["--unread"], [B, A]),
        (["--like", A], [B]),
        (["-kernel"], []),
        ([""], []),
    ],
)
def test_queries(cli, arguments, ids):
    assert [hit["id"] for hit in cli("search", *arguments, "--json")] == ids


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_ranks_filters_and_follows_edits(root, make_card, mode):
    assert [hit.id for hit in search(root, "neural decoder", mode=mode)] == [A, B]
    assert [hit.id for hit in search(root, "decoder -curved", mode=mode)] == [A]
    assert [hit.id for hit in search(root, "decoder", filters=Filters(since="2025-11"), mode=mode)] == [B]
    assert search(root, "", mode=mode, like=B)[0].title == "Decoding surface codes"
    write(root, {card_path(B): make_card(B, "Magnons")})
    assert [hit.id for hit in search(root, "magnon", mode=mode)] == [B]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(max_size=4) | st.sampled_from([*"\"'*:^(){}-+\0\ud800 ", "AND", "NOT", "NEAR", "cat"])))
def test_any_text_is_a_query(root, pieces):
    text = "".join(pieces)
    scores = [hit.score for hit in search(root, text, mode="hybrid")]
    assert scores == sorted(scores, reverse=True)
    assert {hit.id for hit in search(root, "decoder", filters=Filters(author=text))} <= {A}


@pytest.mark.parametrize("arguments", [[], ["a", "-k", "0"], ["--like", "2510.09999"], ["--since", "May"]])
def test_wrong_usage(cli, arguments):
    assert "Error" in cli("search", *arguments, status=2).stderr


def test_a_snippet_keeps_powers_and_fractions_apart(root, make_card):
    write(root, {card_path(A): make_card(A, abstract="We take 10⁶ shots of H₂ at 1½ K.")})
    assert [hit.snippet for hit in search(root, "h2 10⁶")] == ["We take 10^6 shots of H2 at 1 1⁄2 K."]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged(f'"surface code" decoder -neural -"a b" arXiv:{A}v1'.encode()), st.sampled_from(MODES))
def test_fuzz_queries_and_filters(root, data, mode):
    text = data.decode(errors="replace")
    for filters in (Filters(), Filters(author=text, tag=text, excluded=[text], without=[text])):
        assert {hit.id for hit in search(root, text, 10, filters, mode=mode)} <= {A, B, C, "deeper", "four"}


@given(st.lists(st.sampled_from(["code", "Müller", '"magic state"', "-neural", '-"a net"', A]), min_size=1))
def test_a_query_is_the_same_whatever_its_case_spaces_and_quotation_marks(terms):
    typed = re.sub(r'"(.*?)"', r"“\1”", " \t".join(terms).upper())
    assert parse_query(unicodedata.normalize("NFD", typed)) == parse_query(" ".join(terms))


def test_a_very_common_query_is_answered_from_titles(root, monkeypatch):
    assert [hit.id for hit in search(root, "decoder", 2)] == [A, B]
    usual = search(root, "decoder", 1)
    monkeypatch.setattr("ledger.store.index.queries._VERY_COMMON", 1)
    assert search(root, "decoder", 1)[0].id == usual[0].id and search(root, "decoder", 1)[0].score != usual[0].score


def test_a_warm_search_imports_nothing_heavy(root):
    time.sleep(0.1)  # so that the files' times are trusted
    search(root, "cat")
    command = [sys.executable, "-X", "importtime", "-m", "ledger", "-C", root, "search", "cat", "--json"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert C in result.stdout
    assert imported & {"sqlite3", "pydantic", "pydantic_core", "git", "numpy", "yaml"} == {"sqlite3"}
