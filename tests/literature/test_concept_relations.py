"""What the rules read from one sentence, and what they must not."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.concepts.ontology import vocabulary
from ledger.literature.concepts.relations import statements
from ledger.literature.concepts.terms import Reader, definitions


def said(sentence):
    parts, _ = Reader(vocabulary(), sentence).read(sentence)
    return {
        f"{each.source.text} {'not ' * each.denied}{each.relation} {each.target.text}" for each in statements(parts)
    }


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We find that QAOA consistently outperforms DMRG.", {"QAOA improves_on DMRG"}),
        ("QAOA is outperformed by DMRG.", {"DMRG improves_on QAOA"}),
        ("QAOA does not outperform DMRG.", {"QAOA not improves_on DMRG"}),
        ("VQE outperforms DMRG, TEBD and QAOA.", {f"VQE improves_on {x}" for x in ("DMRG", "TEBD", "QAOA")}),
        ("VQE outperforms DMRG, and TEBD is slow.", {"VQE improves_on DMRG"}),
        ("We introduce FooNet, a small decoder that outperforms MWPM.", {"FooNet improves_on MWPM"}),
        ("PEPS are a generalisation of MPS.", {"PEPS generalizes MPS"}),
        ("MPS are a special case of PEPS.", {"PEPS generalizes MPS"}),
        ("Entanglement is essential for QKD.", {"QKD requires Entanglement"}),
        ("Building quantum networks requires quantum memories.", {"quantum networks requires quantum memories"}),
        ("QKD achieves security without requiring entanglement.", {"QKD not requires entanglement"}),
        ("QKD is enabled by entanglement.", {"entanglement enables QKD"}),
        ("We combine ZNE [3] with DMRG (see below).", {"ZNE combines DMRG"}),
        ("We compare VQE against DMRG.", {"VQE compared_to DMRG"}),
        ("We benchmark QAOA on Max-Cut.", {"QAOA benchmarked_on Max-Cut"}),
        ("We study the Hubbard model using DMRG.", {"DMRG applies_to Hubbard model"}),
        ("Tensor Networks for Quantum Chemistry", {"Tensor Networks applies_to Quantum Chemistry"}),
        ("We describe LLM-based circuit synthesis.", {"LLM applies_to circuit synthesis"}),
    ],
)
def test_relations_and_their_direction(sentence, expected):
    assert said(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "QAOA may outperform DMRG.",
        "We ask whether QAOA outperforms DMRG.",
        "If QAOA outperforms DMRG, it is useful.",
        "There is no proof that QAOA outperforms DMRG.",
        "We cannot show that QAOA outperforms DMRG.",
        "QAOA outperforms DMRG?",
        "Our variant of QAOA outperforms DMRG.",
        "QAOA outperforms DMRG-based heuristics.",
        "QAOA requires fewer Clifford gates.",
        "QKD requires minimizing photon loss.",
        "Decoherence is essential for destroying entanglement.",
        "VQE and DMRG are popular.",
    ],
)
def test_hedges_and_other_subjects_give_nothing(sentence):
    assert said(sentence) == set()


def test_the_ontology_is_large_and_each_spelling_finds_its_concept():
    known = vocabulary()
    assert len(known.aliases) >= 200
    for term, aliases in known.aliases.items():
        for spelling in (term.name, *aliases):
            assert Reader(known, "").read(f"We like {spelling}.").mentions[0][0] == term, spelling


def test_only_whole_words_and_true_acronyms_match():
    assert Reader(vocabulary(), "").read("The camera jumps, and peps up the grape.").mentions == []


def test_a_papers_acronym_overrules_the_ontologys():
    text = "We use a modular photon source (MPS) and a filter (BP). The MPS is bright."
    assert {short: term.name for short, term in definitions(text, vocabulary()).items()} == {
        "MPS": "modular photon source"
    }
    assert [term.name for term, _ in Reader(vocabulary(), text).read("The MPS is bright.").mentions] == [
        "modular photon source"
    ]


@given(
    st.lists(
        st.sampled_from(["VQE", "outperforms", "(AB)", "<1m>", "$", "-based", "and", "_", "\\", "é", "for"])
        | st.text(max_size=4)
    )
)
def test_any_text_can_be_read(words):
    sentence = " ".join(words)
    assert all(statement.split()[0] in sentence for statement in said(sentence))


@pytest.mark.parametrize("unit", ["VQE, ", "VQE and ", "fully ", "a ", f"{'a-' * 70}a (AAAAAAAAAAB) "])
def test_repetitive_text_does_not_hang_the_rules(unit):
    start = time.process_time()
    said(f"VQE {unit * (900 // len(unit))} is required for use to compare with DMRG than")
    assert time.process_time() - start < 5
