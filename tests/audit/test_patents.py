import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.audit.patents.claims import split_claims
from ledger.audit.patents.formal import examine
from ledger.audit.patents.read import from_page, patent_number, read_patent
from ledger.records.errors import InputError
from ledger.records.patent import Patent
from tests.documents.pdfs import make_pdf

FIRST = "1. A device comprising a first qubit and a resonator coupled to the first qubit."
SECOND = "2. The device of claim 1, wherein the resonator is tunable."
XML = f"""<?xml version="1.0"?><!DOCTYPE us-patent-grant SYSTEM "grant.dtd" [ ]><us-patent-grant>
<publication-reference><document-id><country>US</country><doc-number>01234567</doc-number><kind>B2</kind>
<date>20220101</date></document-id></publication-reference><invention-title>A device</invention-title>
<application-reference><document-id><date>20200304</date></document-id></application-reference>
<priority-claim><date>20190506</date></priority-claim>
<claims><claim><claim-text>{FIRST}</claim-text></claim><claim><claim-text>{SECOND}</claim-text></claim></claims>
</us-patent-grant>"""
PAGE = f"""<meta name="DC.title" content="A device"><dd itemprop="publicationNumber">US1234567B2</dd>
<time itemprop="priorityDate" datetime="2019-05-06"></time><section itemprop="claims"><h2>Claims (2)</h2>
<div num="0001" class="claim"><div class="claim-text">{FIRST[3:]}</div></div>
<div num="0002" class="claim"><div class="claim-text">{SECOND}</div></div></section>"""
TEXT = f"US 1,234,567 B2 - A device\n\nPriority date: May 6, 2019\n\nWhat is claimed is: {FIRST} {SECOND}"
EXTRACT = {
    "publication_number": "US1234567B2",
    "title": "A device",
    "priority_date": "2019-05-06",
    "claims": [{"claim_number": int(claim[0]), "text": claim[3:]} for claim in (FIRST, SECOND)],
}
FORMS = {"a.xml": XML, "a.html": PAGE, "a.txt": TEXT, "a.json": json.dumps(EXTRACT)}
FORMS["a.pdf"] = make_pdf([["US 1,234,567 B2 - A device", "Priority date: May 6, 2019", "We claim:", FIRST, SECOND]])


def faults(*claims, standard="uspto"):
    patent = Patent(claims=split_claims(f"We claim: {FIRST} {' '.join(claims)}", "test")[1])
    return [(finding.name, finding.location) for finding in examine(patent, standard)]


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_patent(tmp_path, name):
    (tmp_path / name).write_bytes(content if isinstance(content := FORMS[name], bytes) else content.encode())
    patent = read_patent(tmp_path / name)
    assert (patent.number, patent.title, patent.is_application) == ("US1234567B2", "A device", False)
    assert patent.priority_date == dt.date(2019, 5, 6)
    assert [(claim.text, claim.depends_on) for claim in patent.claims] == [(FIRST[3:], []), (SECOND[3:], [1])]


@given(st.lists(st.integers(0, 99), max_size=30), st.sampled_from([" ", "\n", "\n\n"]), st.sampled_from(".):"))
def test_a_tree_of_claims_is_read_back(choices, gap, mark):
    parents = [1 + choice % number for number, choice in enumerate(choices, 1)]
    claims = [f"{n}{mark} The device of claim {parent}, with a lid." for n, parent in enumerate(parents, 2)]
    found = split_claims(gap.join(["We claim:", FIRST, *claims]), "test")[1]
    assert [claim.depends_on for claim in found] == [[], *([parent] for parent in parents)]


def test_a_remark_does_not_hide_a_fault_in_the_same_words():
    claims = split_claims(f"We claim: {FIRST} 3. The device of claim 2, with a lid.", "test")[1]
    assert [finding.severity for finding in examine(Patent(claims=claims))] == ["high"]


def test_a_claim_may_start_in_lower_case():
    assert faults("2. the device of claim 9, with a lid.") == [("claim-dependency", "claim 2")]


def test_numbers():
    spellings = ("us 11,023,821 b2", "https://patents.google.com/patent/US11023821B2/en?oq=x")
    assert {patent_number(spelling) for spelling in spellings} == {"US11023821B2"}
    assert patent_number("notes.txt") is None


def test_unusable_sources(tmp_path):
    (file := tmp_path / "a.xml").write_text('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
    with pytest.raises(InputError, match="not usable XML"):
        read_patent(file)
    file.write_text(XML.replace("</claims>", f"</claims><abstract>{'word ' * 400_001}</abstract>"))
    with pytest.raises(InputError, match="limit of 2,000,000"):
        read_patent(file)
    with pytest.raises(InputError, match="no numbered claims"):
        from_page("<![odd]><p>Please try again later.</p>", "US1234567B2")


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        ("The device of claim 1, wherein the resonator is tunable.", None),
        ("The device of claim 1, wherein the frequency of the resonator exceeds 5 GHz.", None),
        ("The device of claim 1, further comprising a filter, the filter being cooled.", None),
        ("The device of claim 1, wherein the width, length or total area of the resonator is fixed.", None),
        ("The device of claim 1, wherein the resonator is open to the atmosphere.", None),
        ("The device of claim 1, wherein the amplifier is cooled.", "antecedent-basis"),
        ("The device of claim 1, wherein the amplifier and a port of the resonator are cooled.", "antecedent-basis"),
        ("The device of claim 1, wherein the second qubit is a transmon.", "antecedent-basis"),
        ("The method of claim 1, wherein the resonator is tunable.", "antecedent-basis"),
        ("The device of claim 2, wherein the resonator is tunable.", "claim-dependency"),
        ("The device of claim 9, wherein the amplifier is cooled.", "claim-dependency"),
        ("The device of claim 1, wherein the resonator is substantially lossless.", "indefinite-term"),
        ("The device of claim 1, configured to make a perfect copy of an unknown quantum state.", "operability"),
        ("The device of claim 1, configured to make an approximate copy of an unknown quantum state.", None),
        ("The device of claim 1, configured to read 16 bits from a qubit register.", None),
        ("The device of claim 1, configured to select a qubit regardless of its error rate.", None),
        ("The device of claim 1, configured to correct errors at any physical error rate.", "operability"),
        ("The device of claim 1, configured to send a message faster than light.", "operability"),
        ("The device of claim 1, configured to retrieve ten classical bits from a single qubit.", "operability"),
    ],
)
def test_one_claim(claim, name):
    assert faults(f"2. {claim}") == ([(name, "claim 2")] if name else [])


def test_dependence_on_cancelled_and_multiple_claims():
    assert faults("2-3. (canceled)", "4. The device of claim 3, having a lid.") == [("claim-dependency", "claim 4")]
    claims = (SECOND, "3. The device of claim 1 or 2, having a lid.", "4. The device of any preceding claim, in a box.")
    assert faults(*claims) == [("claim-dependency", "claim 4")]
    assert not faults(*claims, standard="epo")


@pytest.mark.parametrize(
    "steps",
    [
        "raising the weight s, wherein s is a ratio",
        "giving an index to a bus, the indices naming the buses",
        "cooling a SQUID and biasing the SQUID's loop",
        "solving the Schrödinger equation, and applying the quantum Fourier transform",
        "turning a qubit about the z-axis and measuring the fidelity thereof, the outcome being stored",
        "fitting a curve until the fit converges",
    ],
)
def test_what_a_reader_can_identify_is_at_most_a_remark(steps):
    claims = split_claims(f"We claim: 1. A method comprising {steps}.", "test")[1]
    assert {finding.severity for finding in examine(Patent(claims=claims))} <= {"low"}


def test_real_patents(shared):
    granted = [read_patent(file) for file in (shared / "patents").glob("*.txt")]
    assert not [finding for patent in granted for finding in examine(patent) if finding.at_least("medium")]
    claims = read_patent(shared / "patents" / "US11023821B2.txt").claims
    assert [claim.depends_on for claim in claims] == [[], [1], [1], [3], [1], [1], [1]]
    as_xml, as_text = (read_patent(shared / "recorded" / "patents" / f"US20200022300.{end}") for end in ("xml", "md"))
    assert [claim.depends_on for claim in as_xml.claims] == [claim.depends_on for claim in as_text.claims]
