from ledger.audit import cqe
from ledger.audit.checklist import checklist
from ledger.audit.detect import find_fallacies, recompute
from ledger.audit.manuscript import Manuscript
from ledger.documents.plain import parse_text

PLAIN = "Circuits\n\nWe describe a circuit."


def assess(text):
    manuscript = Manuscript(parse_text(text))
    fallacies = find_fallacies(manuscript)
    findings = recompute(manuscript) + fallacies
    checks = checklist(manuscript, findings)
    return {check.name: check.status for check in checks}, cqe.audit_scores(checks, findings, fallacies, None)


def test_the_composite_is_a_geometric_mean_of_what_was_assessed():
    scores = dict(zip("abcdefg", (8, 20, 27, 30, 30, 40, None), strict=True))
    probes = {name: [cqe.Probe(name="a", score=score, evidence="")] for name, score in scores.items()}
    assert cqe.combine(probes, "generative").composite == 23


def test_keywords_earn_nothing():
    stuffed = (
        " It does not. Baselines, dominance, Wilson intervals, ablation, float64, failure modes, code availability."
    )
    (_, plain), (_, keywords) = assess(PLAIN), assess(PLAIN + stuffed)
    assert [d.score for d in keywords.dimensions] == [d.score for d in plain.dimensions] == [None] * 5 + [95]
    assert "95" not in cqe.headline(plain)


def test_evidence_passes_a_point_and_a_finding_fails_it():
    text = PLAIN + " The depth falls from 80 to 60, a reduction of {}%. Code is available at https://example.org/code."
    (right, high), (wrong, low) = assess(text.format(25)), assess(text.format(45))
    assert (right["recomputable-ratios"], wrong["recomputable-ratios"]) == ("PASS", "FAIL")
    assert right["rerunnable-claim-audit"] == "PASS" and len(right) == 8
    assert low.composite < high.composite
