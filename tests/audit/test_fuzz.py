"""Damaged and outsized input, through to the findings and the pages."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.audit import report
from ledger.audit.checklist import checklist
from ledger.audit.detect import find_fallacies, recompute
from ledger.audit.manuscript import Manuscript
from ledger.audit.panel import examiners, fallacies, narrative, rereview, research, reviewers, rigour
from ledger.audit.panel.reader import Reader
from ledger.audit.panel.synthesis import synthesise
from ledger.audit.patents.formal import examine
from ledger.audit.patents.read import as_document, read_patent
from ledger.audit.patents.report import formal_examination
from ledger.documents.plain import parse_text
from ledger.documents.read import read_document
from ledger.llm import ReplyError
from ledger.pipelines.model import open_model
from ledger.records.errors import InputError
from ledger.records.paper import Paper
from ledger.records.patent import Patent, PatentClaim
from tests.audit.panel_script import ART, CLAIM, INVENTED, METHOD, PAPER, SOURCED
from tests.audit.test_patents import FIRST, FORMS
from tests.documents.pdfs import make_pdf
from tests.documents.test_read import MAIN, RESULTS, tarred, zipped
from tests.fuzzing import damaged, fuzz
from tests.llm.scripted import ScriptedModel

NUMBERS = [
    "We cut the CNOT count from 1,480 to 360, by 25%, a 3-fold gain. Nine of ten runs (90%) converged.",
    "The error is 4.2(3) mHa (1.5 kcal/mol), so we reach chemical accuracy in 2.5 ± 0.1 µs, up from 3e-3 s.",
]
HAMILTONIANS = [
    "We study an open Ising chain of 4 spins, H = -J sum_i Z_i Z_{i+1} - (h/2) sum_i (X_i), with J = 1 and h/J = 0.5.",
    "We study H = 3 Z0 Z1 - h (X0 + X1) with h = 2 on two qubits.",
    "We study the two-site Hubbard model at half filling with t = 2 and U = 6.",
]
SOURCE = MAIN.replace(r"\input{parts/results}", RESULTS + " ".join(NUMBERS).replace("%", r"\%"))
SOURCES = {"main.tex": MAIN, "parts/results.tex": RESULTS}
MANUSCRIPTS = {
    "a.md": f"---\ntitle: T\n---\n## Results\n\n{NUMBERS[0]} <!-- x -->\n\n|M|Error (mHa)|\n|-|-|\n|Ours|2|\n\n"
    f"```\nx\n```\n{NUMBERS[1]} It Pareto-dominates.",
    "a.tex": SOURCE,
    "a.pdf": make_pdf([["A paper on circuits", "II. RESULTS", *NUMBERS, "opti-", "miser"], ["[1] A. Author", "2"]]),
    "a.zip": zipped(SOURCES),
    "a.tar.gz": tarred(SOURCES),
    "a.tar": tarred(SOURCES, "w").rstrip(b"\0") + bytes(1024),
}


def audit(document):
    manuscript = Manuscript(document)
    findings = recompute(manuscript) + find_fallacies(manuscript)
    assert all(finding.evidence in document.text for finding in findings)
    return report.findings_section(findings) + report.checklist_section(checklist(manuscript, findings))


def examination(path):
    patent = read_patent(path)
    findings, text = examine(patent), as_document(patent).text
    assert all(finding.evidence in text for finding in findings)
    return formal_examination(patent, findings, "uspto", None)


@pytest.mark.parametrize("name", MANUSCRIPTS)
def test_fuzz_manuscripts(tmp_path, name):
    fuzz(lambda path: audit(read_document(path)), tmp_path / name, MANUSCRIPTS[name])


@given(st.sampled_from(HAMILTONIANS).map(str.encode).flatmap(damaged))
def test_fuzz_hamiltonians(text):
    audit(parse_text(f"Title\n\n{text.decode(errors='replace')} The variational energy is E = -5.52."))


@pytest.mark.parametrize("name", FORMS)
def test_fuzz_patents(tmp_path, name):
    fuzz(examination, tmp_path / name, FORMS[name])


@given(damaged(b"# Report\n\nReviewer 1:\n1. Add seeds,\n   twenty.\n**Comment 2:** Cite more.\n\n- Typos."))
def test_fuzz_referees_comments(text):
    assert all(rereview.split_comments(text.decode(errors="replace")))


MARKUP = "<script>[a](b)"
WORDS = [" ", "\0", "", MARKUP, INVENTED, f'See 2312.99999 and "{INVENTED}".', "R1-1", "F-1", "x" * 3000, "-7.296"]
FITTING = {"quote": METHOD, "main_claim": CLAIM, "evidence": METHOD, "issues": "R1-1", "n": 1, **SOURCED}


def any_reply(schema, shapes, random, field=""):
    """A value that fits the schema, with mostly sound quotations and odd words for the rest."""
    schema = shapes[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "anyOf" in schema:
        return any_reply(random.choice(schema["anyOf"]), shapes, random, field)
    if "properties" in schema:
        return {name: any_reply(part, shapes, random, name) for name, part in schema["properties"].items()}
    if "items" in schema:
        return [any_reply(schema["items"], shapes, random, field) for _ in range(random.choice([0, 1, 1, 2, 3, 3]))]
    if field in FITTING and random.random() < 0.95:
        return FITTING[field]
    words = [word for word in WORDS if word or field in FITTING]
    values = {"string": words, "integer": [1, 2, 10], "number": [-7.296, 1e300], "boolean": [True, False]}
    return random.choice(schema.get("enum") or values.get(schema["type"], [None]))


def panel_pages(reader):
    panel = reviewers.convene(reader, {})
    return reviewers.panel_page(reader, panel, 7), synthesise(reader, panel, fallacies.find_fallacies(reader, []))[0]


PATENT = Patent(claims=[PatentClaim(number=number, text=FIRST) for number in (1, 2)])
PAGES = [
    panel_pages,
    lambda reader: examiners.examine(reader, PATENT, "epo", {}, [], quick=False)[0],
    lambda reader: examiners.read_art(reader, PATENT, {}),
    lambda reader: rigour.review_rigour(reader, {})[1],
    lambda reader: reviewers.guided_review(reader, {}),
    lambda reader: narrative.narrate(reader, {}),
    lambda reader: rereview.re_review(reader, {}, ["Add seeds."])["re_review.md"],
    *(lambda reader, mode=mode: next(iter(mode(reader, {}).values())) for mode in research.MODES.values()),
]


def test_fuzz_a_models_replies(tmp_path):
    (tmp_path / "ledger.toml").touch()
    with ScriptedModel() as server:
        model = open_model(tmp_path, {}, server.url, fresh=True)

        @settings(max_examples=settings().max_examples // 10)
        @given(st.randoms(use_true_random=True))
        def survives(random):
            def reply(asked):
                schema = asked.body["response_format"]["json_schema"]["schema"]
                return any_reply(schema, schema.get("$defs"), random)

            server.script["default"] = reply
            for write in PAGES:
                with suppress(ReplyError):
                    page = json.dumps(write(Reader(model, parse_text(PAPER), [Paper(**ART)])))
                    assert MARKUP not in page and "2312.99999" not in page

        survives()


@pytest.mark.parametrize(
    ("name", "start", "piece"),
    [
        ("a.md", "", "<!--"),
        ("a.md", "---\ntitle: a", " "),
        ("a.tex", "", "~"),
        ("a.tex", "\\", "cite"),
        ("a.tex", "_{", "="),
        ("a.txt", "", "-.\n\n"),
    ],
)
def test_a_long_run_of_one_thing_is_read(tmp_path, name, start, piece):
    """Each of these would take minutes if a pattern went back over it."""
    (tmp_path / name).write_text(f"{start}{piece * (200_000 // len(piece))} b\n---\n\n{FIRST}", encoding="utf-8")
    assert "1 claim, 1 independent" in examination(tmp_path / name)


def test_a_claim_of_any_length_is_examined(tmp_path):
    (tmp_path / "a.txt").write_text(f"We claim: {FIRST[:-1]} {'on the first qubit ' * 8000}and the lid.")
    assert "introduces 'the lid'" in examination(tmp_path / "a.txt")


def test_too_many_sentences_are_refused():
    with pytest.raises(InputError, match="limit of 50,000"):
        Manuscript(parse_text("A\n\n" * 50_001))
