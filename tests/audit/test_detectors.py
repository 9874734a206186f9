import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.audit.catalogue import FAULTS
from ledger.audit.detect import find_fallacies, recompute
from ledger.audit.manuscript import Manuscript
from ledger.documents.plain import parse_text
from ledger.documents.read import read_document
from tests.audit.twins import BATCHES, twins

CASES = [case for batch in BATCHES for case in twins(batch)]


def audit(document):
    manuscript = Manuscript(document)
    findings = [finding for finding in recompute(manuscript) + find_fallacies(manuscript) if finding.at_least("medium")]
    assert all(finding.evidence in document.text for finding in findings)
    return {finding.name for finding in findings}


def rates(cases):
    results = [(case, audit(parse_text(case["text"]))) for case in cases]
    found = [case["kind"] in names for case, names in results if case["flawed"]]
    flagged = [bool(names) for case, names in results if not case["flawed"]]
    return sum(found) / len(found), sum(flagged) / len(flagged)


@pytest.mark.parametrize(
    "kind", [name for name, fault in FAULTS.items() if fault.recomputed or fault.category != "other"]
)
def test_flaws_are_found_and_their_twins_are_not(kind):
    found, flagged = rates([case for case in CASES if case["kind"] == kind])
    assert found >= 0.7 and flagged <= 0.15


def test_a_loose_match_is_low_in_a_long_text():
    text = "Walks\n\nOur walk costs O(log n). It is therefore the faster one."
    assert audit(parse_text(text)) == {"asymptotic-only-claim"}
    assert not audit(parse_text(text + "\n\nThe walk has a coin." * 80))


def test_claims_are_checked_when_the_prose_repeats_the_table():
    text = (
        "Pruning\n\nWe lower the CNOT count from 480 to 360, by 25%.\n\n"
        "| Method | Error (mHa) | CNOTs |\n|---|---|---|\n| Ours | {} | 360 |\n| ADAPT | 1.0 | 480 |\n\n"
        "Our circuit strictly Pareto-dominates ADAPT. It achieves chemical accuracy."
    )
    assert audit(parse_text(text.format(4.7))) == {"pareto-cherry-picked-axes", "chemical-accuracy-miss"}
    assert not audit(parse_text(text.format(0.7)))


def test_a_section_may_end_in_bare_markup():
    assert not audit(parse_text("Title\n\nWe test 4 qubits.\n\nIt works.\n\n$$"))


def test_references_are_not_the_authors_claims():
    claim = "The count falls from 480 to 360, a reduction of 40%."
    assert audit(parse_text(f"Title\n\nResults\n\n{claim}")) == {"ratio-mismatch"}
    assert not audit(parse_text(f"Title\n\nReferences\n\n{claim}"))


WORDS = sorted(
    {word for case in CASES for word in case["text"].split()}
    | {"0", "0%", "1e99", "0/0", "$$", "-0", "0.0", "±", "\n\n"}
)


@given(st.sampled_from(CASES), st.lists(st.tuples(st.integers(0, 90), st.sampled_from(WORDS)), max_size=8))
def test_fuzz_any_wording_gives_verbatim_quotations(case, edits):
    words = case["text"].split(" ")
    for position, word in edits:
        words[position % len(words)] = word
    assert "" not in audit(parse_text(" ".join(words)))


def test_the_labelled_manuscripts(shared):
    lines = (shared / "labels" / "flawed-manuscripts.jsonl").read_text(encoding="utf-8").splitlines()
    found, flagged = rates(map(json.loads, lines))
    assert found >= 0.9 and flagged == 0


def test_published_papers_are_not_accused(shared):
    assert not any(audit(read_document(file)) for file in (shared / "papers").glob("*.pdf"))
