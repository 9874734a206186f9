"""What code makes of a model's replies."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.audit.panel import calibration, examiners, fallacies, rereview, research, reviewers, rigour
from ledger.audit.panel.reader import Reader, split
from ledger.audit.panel.synthesis import synthesise
from ledger.documents.plain import parse_text
from ledger.llm import ReplyError
from ledger.pipelines.model import open_model
from ledger.records.paper import Paper
from ledger.records.patent import Patent, PatentClaim
from tests.audit.panel_script import (
    ART,
    CLAIM,
    INVENTED,
    METHOD,
    PAPER,
    PATENT,
    READ,
    RESULT,
    SOURCED,
    fallacy,
    review,
    ruling,
    script,
)
from tests.llm.scripted import ScriptedModel


@pytest.fixture
def server():
    with ScriptedModel(**script()) as server:
        yield server


@pytest.fixture
def read(tmp_path, server):
    def read_(text=PAPER, settings=""):
        (tmp_path / "ledger.toml").write_text(f"[model]\n{settings}")
        return Reader(open_model(tmp_path, {}, server.url, fresh=True), parse_text(text), [Paper(**ART)])

    return read_


@given(st.text("ab. \n", max_size=300), st.integers(1, 60))
def test_parts_cover_the_text_within_the_limit(piece, repeats):
    text = piece * repeats
    parts = split(text, 2000)
    assert max(map(len, parts)) <= 2000 and parts[0] + "".join(part[400:] for part in parts[1:]) == text


def test_a_long_paper_is_read_to_its_end(read, server):
    filler = "".join(f"Paragraph {n} says little of note.\n\n" for n in range(300))
    server.script["Fallacies"] = lambda asked: {
        "main_claim": "says little of note",
        "fallacies": [fallacy()] * (CLAIM in asked.text),
    }
    (finding,) = fallacies.find_fallacies(read(f"# Long\n\n{filler}{CLAIM}.", "max_input_characters = 2000"), [])
    assert (finding.evidence, finding.location, finding.category) == (CLAIM, "line 603", "general")
    assert all(any(f"Paragraph {n} " in asked.text for asked in server.asked) for n in range(300))


def test_invented_quotations_and_citations_are_dropped_and_counted(read, server):
    prose = f'See 2001.00001 and arXiv:2312.99999, which say "{INVENTED}" and "{METHOD}".'
    offered = [fallacy(CLAIM.upper()) | {"explanation": prose}, fallacy(INVENTED), fallacy("the", "straw-man")]
    server.script["Fallacies"] = READ | {"fallacies": offered}
    (finding,) = fallacies.find_fallacies(reader := read(), [])
    assert finding.evidence == CLAIM
    expected = f'See 2001.00001 and arXiv:[not retrieved], which say [quotation not in the text] and "{METHOD}".'
    assert finding.explanation == expected
    assert reader.dropped == {"quotations_not_in_the_text": 3, "art_not_retrieved": 1}
    assert fallacies.find_fallacies(read(), [finding]) == []


def test_a_remedy_of_control_characters_is_not_empty(read, server):
    server.script["Fallacies"] = READ | {"fallacies": [fallacy() | {"fix": "\0"}]}
    assert fallacies.find_fallacies(read(), [])[0].suggested_fix == "…"


def test_a_reply_that_is_all_invention_is_not_no_findings(read, server):
    server.script["Fallacies"] = [READ | {"fallacies": [fallacy(INVENTED)]}, READ | {"fallacies": []}]
    with pytest.raises(ReplyError, match="1 dropped"):
        fallacies.find_fallacies(read(), [])
    assert fallacies.find_fallacies(read(), []) == []


def test_a_model_that_cannot_quote_the_paper_cannot_clear_it(read, server):
    server.script["Review"] = review(10, recommendation="accept") | {"main_claim": INVENTED, "issues": []}
    with pytest.raises(ReplyError, match="main claim"):
        reviewers.convene(read(), {})


def test_a_pass_without_a_quotation_is_not_assessed(read, server):
    server.script["Rigour"]["points"] += [
        {"name": "reported-failures", "quote": None, "reason": "Yes", "status": "PASS"}
    ]
    checks, _ = rigour.review_rigour(read(), {})
    assert sorted(check.status for check in checks) == ["NOT-ASSESSED"] * 7 + ["PASS"]


@pytest.mark.parametrize(
    ("scores", "verdict", "mean", "passes"),
    [((7, 7, 7), "accept", 7, True), ((9, 9, 9), "reject", 9, False), ((7, 7, 6), "accept", 6.67, False)],
)
def test_the_gate_needs_both_the_score_and_the_editor(read, server, scores, verdict, mean, passes):
    server.script |= {"Review": [review(score) for score in scores], "Ruling": ruling(verdict)}
    gate = reviewers.quality_gate(reviewers.convene(read(), {}), 7)
    assert (gate["score_1_to_10"], gate["passes_threshold"], len(gate["votes"])) == (mean, passes, 5)
    assert gate["required_actions"] == ["Test a larger chain."]
    assert ["It is not shown." in asked.text for asked in server.asked] == [False] * 4 + [True]


def test_consensus_counts_voices_and_loses_no_issue(read):
    reader = read()
    page, result = synthesise(reader, reviewers.convene(reader, {}), fallacies.find_fallacies(reader, []))
    assert sorted(result["consensus"].values()) == [0, 1, 1, 2]
    assert "**SC-1** CONSENSUS-2 (medium; Reviewer 1, Reviewer 2; R1-1, R2-1)" in page
    assert reader.dropped["issues_that_nobody_raised"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "Dear editor,\n\n1. Add seeds,\n   twenty at least.\n2) Cite more.",
        "# Report\n\nReviewer 1:\n- Add seeds, twenty at least.\n\nReviewer 2\n* Cite more.",
        "Report of Referee A\n\n(1) Add seeds, twenty at least.\n\n---\nReport of the Second Referee\n1. Cite more.",
        "## Comment 1\nAdd seeds, twenty at least.\n## Comment 2\nCite more.",
        "Add seeds,\ntwenty at least.\n\nCite more.\n",
    ],
)
def test_comments_are_split_as_people_write_them(text):
    assert rereview.split_comments(text) == ["Add seeds, twenty at least.", "Cite more."]


def test_a_comment_in_prose_before_a_list_is_not_lost():
    assert rereview.split_comments(f"{METHOD}, which is too small. {RESULT}.\n\nMinor:\n- Typos.")[1:] == ["Typos."]


def test_a_short_comment_before_a_list_is_not_lost():
    report = "Dear Dr. Lee,\n\nThe main result is wrong.\n\nMinor comments\n- Typos."
    assert rereview.split_comments(report) == ["The main result is wrong.", "Typos."]


def test_a_fix_that_is_not_in_the_draft_is_unsubstantiated(read, server):
    answer = {"author_claim": "Done.", "contradicted": False, "grade": "SATISFIED"}
    server.script["Answers"] = {
        "answers": [answer | {"n": 1, "evidence": RESULT}, answer | {"n": 2, "evidence": INVENTED}]
    }
    rows = rereview.re_review(read(), {}, ["Count gates.", "Use hardware."])["_traceability_matrix.json"]["rows"]
    assert [(row["claimed_verdict"], row["effective_verdict"]) for row in rows] == [
        ("VERIFIED", "VERIFIED"),
        ("VERIFIED", "UNSUBSTANTIATED"),
    ]
    with pytest.raises(ReplyError, match="skips comment 3"):
        rereview.re_review(read(), {}, ["a", "b", "c"])


def test_calibration_is_counted_from_panels_that_never_see_a_label(read, server):
    server.script["Review"] = lambda asked: review(int(re.search(r"Merit (\d)", asked.text)[1]))
    fates = [(True, 9), (True, 6), (False, 7), (False, 2)]
    papers = [calibration.Labelled("secret-name", good, parse_text(f"{PAPER}Merit {n}")) for good, n in fates]
    reader = read(f"{PAPER}Merit 8")
    result = calibration.calibrate(reader, {}, papers, reviewers.convene(reader, {}), 7)["calibration.json"]
    assert (result["false_negative_rate"], result["false_positive_rate"], result["auc"]) == (0.5, 0.5, 0.75)
    assert not any("secret-name" in asked.text for asked in server.asked)


def test_a_baseline_keeps_only_the_numbers_that_its_paper_states(read, server):
    row = SOURCED | {"excerpt": "It reaches -7.296 Ha with 30 CNOTs", "label": "Pruned", "params": 12, "ops": None}
    server.script["FullSurvey"] = {
        "themes": [{"heading": "Pruning", "statements": [SOURCED | {"statement": "Pruning works."}]}],
        "gaps": [],
        "baselines": [
            row | {"energy_ha": -7.296, "cnots": 30},
            row | {"energy_ha": 7.296, "cnots": 3},
            row | {"energy_ha": -7.296, "cnots": 30, "source": "2312.99999"},
        ],
    }
    (kept,) = research.full(read(), {})["baseline_catalog.json"]["rows"]
    assert (kept["energy_ha"], kept["cnots"], kept["params"], kept["citation"]) == (-7.296, 30, None, ART["id"])


def test_only_a_sources_words_can_confirm_or_fault_a_claim(read, server):
    claims = [(METHOD, SOURCED), (RESULT, SOURCED | {"excerpt": INVENTED}), (CLAIM, None)]
    facts = [{"quote": quote, "support": support, "note": "", "verdict": "DRIFTED"} for quote, support in claims]
    server.script["Facts"] = {"claims": facts}
    page = research.fact_check(read(), {})["factcheck_report.md"]
    assert (page.count("DRIFTED"), page.count("UNVERIFIABLE-FROM-SOURCE")) == (1, 2)


def rejection(statute, claims, *art):
    return {"quote": "pruning a gate of the", "statute": statute, "claims": claims, "art": art, "reason": "Known."}


def examine(reader, server, upheld, disposition, quick=False):
    unknown = SOURCED | {"source": "US9999999"}
    offered = {
        "§ 102": [rejection("102", [1, 99], SOURCED), rejection("102", [3]), rejection("101", [3])],
        "§ 103": [rejection("103", [2], SOURCED), rejection("103", [3], SOURCED, unknown)],
    }
    vote = {
        "main_claim": "A method comprising",
        "summary": "Examined.",
        "disposition": "non-final-rejection",
        "confidence": 6,
    }
    server.script["Examination"] = lambda asked: vote | {"rejections": offered.get(asked.instructions[12:17], [])}
    server.script["Supervision"] = vote | {
        "upheld": [{"statute": statute, "claims": claims} for statute, claims in upheld.items()],
        "allowable_if_amended": [2, 99],
        "disposition": disposition,
    }
    patent = Patent(claims=[PatentClaim(number=n, text="A method.", cancelled=n == 4) for n in (1, 2, 3, 4)])
    return examiners.examine(reader, patent, "uspto", {}, [], quick=quick)[1]


@pytest.mark.parametrize(
    ("upheld", "table"), [({"102": [1, 3], "112": [2]}, {"102": [1]}), ({}, {"102": [1], "103": [2]})]
)
def test_a_rejection_needs_an_examiner_and_retrieved_art(read, server, upheld, table):
    action = examine(reader := read(PATENT), server, upheld, "non-final-rejection")
    assert (action["rejections_by_statute"], action["n_claims_examined"], action["passes"]) == (table, 3, False)
    assert 3 in action["allowed_claims"] and reader.dropped["art_not_retrieved"] == 1
    assert len(server.asked) == len(action["votes"]) == 6


def test_an_allowance_stands_and_shows_the_conflict(read, server):
    action = examine(read(PATENT), server, {}, "allowance")
    assert (action["passes"], action["rejected_claims"], action["parse_conflict"]) == (True, [], True)
    assert action["per_voice_rejections_by_statute"] == {"102": [1], "103": [2]}


@pytest.mark.parametrize(
    ("upheld", "disposition", "quick"),
    [({"101": [3]}, "final-rejection", False), ({"102": [1]}, "allowance", False), ({}, "", True)],
)
def test_a_decision_without_grounds_is_rejected(read, server, upheld, disposition, quick):
    with pytest.raises(ReplyError, match="rejects"):
        examine(read(PATENT), server, upheld, disposition, quick)
