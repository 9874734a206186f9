"""Every reader of papers: on damaged input, under a change of form, and past its limits."""

import json
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.bibtex import to_bibtex
from ledger.literature.cards import make_card
from ledger.literature.integrity import references
from ledger.literature.rank import rank_papers
from ledger.literature.sources import api, client, crossref, oai, rss, works
from ledger.literature.sources.bibliography import read_bibliography
from ledger.literature.sources.entries import Skipped, Wanted
from ledger.literature.sources.fields import describe, find_id
from ledger.literature.sources.files import read_id
from ledger.literature.sources.harvest import harvest_file
from ledger.literature.sources.plain import from_tex
from ledger.records.errors import LedgerError
from ledger.records.paper import Paper
from ledger.records.serial import to_bytes
from ledger.records.settings import Settings
from ledger.records.settings.sources import SourceSettings
from ledger.store.layout import card_path, paper_of
from tests.capped import capped
from tests.fuzzing import damaged, fuzz
from tests.literature.arxiv import MONDAY, Eprint, api_feed, oai_reply, rss_feed

SETTINGS = Settings(reading={"authors": ["Ada Example"]})
EPRINT = Eprint(
    "2510.00001", version=2, authors=r"Ada Example, Ben M\"uller (Ex U)", comment="5 pages", doi="10.1000/x"
)
BIB = r"""@string{jex = "J. Ex"}
@proceedings{all, title = {Proceedings}, year = 2019}
@article{a, title = {The $\alpha$ \emph{Gate} of 10\textsuperscript{3}}, author = {M{\"u}ller, Jr., Ada and {A Team}},
  journal = jex # ".", volume = 7, pages = {1--9}, crossref = {all}, doi = {10.1000/A\_1}, abstract = {We show it.}}
@misc{b, title = "Two", eprint = {quant-ph/0101001v2}, primaryclass = {quant-ph}, date = {2001-01}}
"""
ROW = {"id": "2510.00001v2", "title": "One", "authors": ["Ada Example"], "categories": "quant-ph cs.LG", "year": 2025}
ROW |= {"abstract": "We show VQE. See github.com/a/b.", "published": "2025-10-01", "version": "v2", "doi": "10.1000/x"}
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/elements/1.1/">
<updated>2025-10-13T04:00:00Z</updated><entry><id>oai:arXiv.org:2510.00001v1</id><title>One</title>
<summary>arXiv:2510.00001v1 Announce Type: new Abstract: We show it.</summary><category term="quant-ph"/>
<published>2025-10-13T00:00:00-04:00</published><dc:creator>Ada Example</dc:creator></entry></feed>"""
FILES = {
    "library.bib": BIB,
    "rows.jsonl": f"{json.dumps(ROW)}\n{json.dumps({'doi': '10.1000/y', 'title': 'Two'})}\n",
    "rows.json": json.dumps([ROW], indent=1),
    "ids.txt": "# ours\n2510.00001v2\nhttps://arxiv.org/abs/quant-ph/0101001\nhttps://ex.org/a/10.1000/x/full\n",
    "day.rss": rss_feed([EPRINT]),
    "day.atom": ATOM,
    "api.xml": api_feed([EPRINT]),
    "oai.xml": oai_reply(f"<ListRecords>{EPRINT.oai()}</ListRecords>"),
}
WORK = {"DOI": "10.1000/x", "title": ["<i>One</i>"], "abstract": "<jats:p>We show it.</jats:p>", "volume": "7"}
WORK |= {"author": [{"given": "Ada", "family": "Example"}], "issued": {"date-parts": [[2020]]}, "page": "1-9"}
WORK |= {"container-title": ["J. Ex"], "license": [{"URL": "https://creativecommons.org/licenses/by/4.0/"}]}
ALEX = {"doi": "https://doi.org/10.1000/x", "title": "One", "publication_year": 2020, "is_retracted": False}
ALEX |= {"authorships": [{"author": {"display_name": "Ada"}}], "abstract_inverted_index": {"We": [0], "do": [1]}}


def use(papers):
    """What becomes of papers once they are read."""
    rank_papers(papers, SETTINGS, {}, [])
    for paper in papers:
        assert paper_of(card_path(paper.id)) == paper.id
        assert to_bytes(make_card(paper, SETTINGS))
    assert not any(isinstance(entry, Skipped) for entry in read_bibliography(to_bibtex(papers), "out.bib"))


def papers_of(entries):
    return [entry.paper for entry in entries if not isinstance(entry, Skipped)]


def answering(body):
    """A client whose every request gets this body."""
    return SimpleNamespace(settings=SourceSettings(), service="Ex", get=lambda url, params=None, read=bytes: read(body))


@pytest.mark.parametrize("name", FILES)
def test_fuzz_files_of_papers(tmp_path, name):
    fuzz(lambda path: use([entry.paper for entry in harvest_file(path).announced]), tmp_path / name, FILES[name])


@pytest.mark.parametrize(
    ("ask", "sample"),
    [
        (lambda service: crossref.fetch_dois(service, ["doi:10.1000/x"])[0], json.dumps({"message": WORK})),
        (lambda service: works.search_crossref(service, "one"), json.dumps({"message": {"items": [WORK]}})),
        (lambda service: works.search_openalex(service, "one"), json.dumps({"results": [ALEX]})),
        (lambda service: api.search_words(service, "qubit", 5), FILES["api.xml"]),
        (lambda service: papers_of(next(oai.list_records(service, "quant-ph", MONDAY)).entries), FILES["oai.xml"]),
        (lambda service: papers_of(rss.fetch_feed(service)), FILES["day.rss"]),
    ],
    ids=["Crossref", "Crossref search", "OpenAlex", "arXiv search", "OAI-PMH", "RSS"],
)
def test_fuzz_answers_of_services(tmp_path, ask, sample):
    assert len(ask(answering(sample.encode()))) == 1
    fuzz(lambda path: use(ask(answering(path.read_bytes()))), tmp_path / "answer", sample)


def test_white_space_in_a_namespace_is_no_crash():
    with pytest.raises(LedgerError, match="garbled"):
        rss.read_feed(FILES["day.rss"].replace("purl.org", "purl\u2028org").encode())


@given(damaged(BIB.encode()), damaged(b"A. Example, J. Ex. 1 (2020) (doi:10.1000/x), arXiv:2510.00001"))
def test_fuzz_references(bibtex, written):
    with suppress(LedgerError):
        found = references([bibtex.decode(errors="replace")], {"": written.decode(errors="replace")}, ["*"])
        assert all(read_id(reference.id) == Wanted(reference.id) for reference in found if reference.id)


@given(damaged(b"Wed, 21 Oct 2015 07:28:00 GMT"), damaged(b'"surface code" au:Example'))
def test_fuzz_headers_and_arxiv_queries(header, query):
    assert isinstance(client._retry_after(header.decode("latin-1")), int | float)
    with suppress(LedgerError):
        assert api.build_query("", [], [query.decode(errors="replace")], None, None).count('"') == 2


WORDS = st.lists(st.sampled_from(["Qubit", "Schrödinger", "a<b", "R&D", "50%", "$x^2$", "MPS"]), min_size=1).map(
    " ".join
)
NAMES = st.lists(st.sampled_from(["Ada Example", "Zoë van der Berg", "Ł. Sample Jr."]), min_size=1, max_size=3)


@given(title=WORDS, abstract=WORDS, names=NAMES)
def test_a_paper_is_the_same_in_every_format(tmp_path_factory, title, abstract, names):
    eprint = Eprint("2510.00001", title=title, abstract=abstract, authors=", ".join(names))
    row = {"id": eprint.id, "title": title, "abstract": abstract, "authors": names}
    path = tmp_path_factory.getbasetemp() / "one"
    for text in (
        rss_feed([eprint]),
        api_feed([eprint]),
        oai_reply(f"<ListRecords>{eprint.oai()}</ListRecords>"),
        json.dumps(row),
        json.dumps(row, indent=2),
        json.dumps([row], indent=2, ensure_ascii=False),
        to_bibtex([Paper(**row)]).replace("\n}", f"\n  abstract = {{{abstract}}} % ours\n}}"),
    ):
        path.write_text(text, encoding="utf-8")
        paper = harvest_file(path).announced[0].paper
        assert (paper.title, paper.abstract, paper.authors) == (title, abstract, names), text


@given(WORDS)
def test_crossref_and_openalex_give_the_same_abstract(abstract):
    marked = f"<jats:title>Abstract</jats:title><jats:p>{abstract.replace('&', '&amp;').replace('<', '&lt;')}</jats:p>"
    words = abstract.split()
    inverted = {word: [at for at, other in enumerate(words) if other == word] for word in sorted(words)}
    (found,) = works.fetch_openalex(
        answering(json.dumps(ALEX | {"abstract_inverted_index": inverted}).encode()), "10.1000/x"
    )
    assert found.abstract == crossref.read_work(WORK | {"abstract": marked}).paper.abstract == abstract


@given(
    st.sampled_from(
        ["10.1000/x.1", "10.1016/s0375-9601(02)00272-3", "10.1000/a(1)", "10.1002/(sici)46:4/5<493::a>3;2-p"]
    ),
    st.sampled_from(
        ["{}", "(doi:{}).", "[{}],", '"{}"', "<https://doi.org/{}>", "https://ex.org/{}/full?a=b", "{}. Next"]
    ),
)
def test_a_doi_is_found_whatever_stands_around_it(doi, form):
    assert find_id(form.format(doi)) == f"doi:{doi}"


@pytest.mark.parametrize(
    ("url", "paper"),
    [
        ("https://www.nature.com/articles/s41586-000-0000-0.pdf", "doi:10.1038/s41586-000-0000-0"),
        ("https://quantum-journal.org/papers/q-2020-01-01-0/pdf/", "doi:10.22331/q-2020-01-01-0"),
    ],
)
def test_a_journals_page_that_is_named_after_its_doi(url, paper):
    assert read_id(url) == Wanted(paper)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"The \Qiskit{} \mbox{QAOA} in \texttt{Stim} and \textsf{BQP}", "The Qiskit QAOA in Stim and BQP"),
        (r"{\it Ab} {\em initio} \protect\relax H\textsubscript{2}", "Ab initio H2"),
        (r"Errors of 10\textsuperscript{-6} in \textsuperscript{171}Yb", "Errors of 10^-6 in 171Yb"),
    ],
)
def test_tex_loses_no_word_and_no_power(tex, text):
    assert from_tex(tex) == text


@pytest.mark.parametrize(
    "power",
    [
        "10<sup>6</sup>",
        "<mml:math><mml:msup><mml:mrow><mml:mn>10</mml:mn></mml:mrow><mml:mn>6</mml:mn></mml:msup></mml:math>",
    ],
)
def test_a_power_in_markup_does_not_become_another_number(power):
    (entry,) = read_bibliography(f"@misc{{a, doi = {{10.1000/x}}, title = {{{power} <i>shots</i>}}}}", "a.bib")
    assert entry.paper.title == crossref.read_work(WORK | {"title": [f"{power} shots"]}).paper.title == "10^6 shots"


@pytest.mark.parametrize("unit", ["\\(", "(", "<title>", "arxiv", "{", "a ", "-", "$a", "we ", "10.1000/"])
def test_a_repetitive_field_is_read_quickly(unit):
    text, start = unit * (90_000 // len(unit)) + "\\", time.process_time()
    entries = [
        describe("2510.00001", text[-300:], authors=text[-300:], abstract=text, comment=text),
        describe("2510.00001", "One", authors=text, journal_ref=text),
        crossref.read_work(WORK | {"abstract": text}),
    ]
    use(papers_of(entries)[:1])
    find_id(text)
    assert time.process_time() - start < 5


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"abstract": "a" * 100_001}, "100,000"),
        ({"title": "a" * 2001}, "2,000"),
        ({"id": "10.1000/" + "é" * 99}, "too long"),
    ],
    ids=["abstract", "title", "DOI"],
)
def test_an_entry_that_is_too_long_is_named_and_the_rest_is_added(cli, tmp_path, row, reason):
    (tmp_path / "a.jsonl").write_text(f"{json.dumps(ROW | {'id': '2510.00002'} | row)}\n{json.dumps(ROW)}")
    result = cli("add", tmp_path / "a.jsonl", "--offline", "--json")
    assert result["added"] == ["2510.00001"] and reason in result["skipped"][0]["reason"]


@pytest.mark.parametrize(("name", "start", "mebibytes"), [("a.jsonl", "{", 256), ("a.bib", "@misc{", 64)])
def test_a_file_past_its_limit_is_refused(root, name, start, mebibytes):
    with (root / name).open("wb") as file:
        file.write(start.encode())
        file.truncate(mebibytes * 2**20 + 1)
    done = capped(root, "add", name, "--offline")
    assert done.returncode == 2 and f"limit of {mebibytes} MiB" in done.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('@string{a = "' + "x" * 99_000 + '"}\n@misc{b, title = a' + " # a" * 20_000 + "}", "macros expand"),
        ('<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "entities"),
    ],
    ids=["BibTeX", "XML"],
)
def test_a_file_that_expands_is_refused(root, text, cause):
    (root / "a.txt").write_text(text)
    done = capped(root, "add", "a.txt", "--offline")
    assert done.returncode == 2 and cause in done.stderr


def test_a_download_past_its_limit_is_dropped(arxiv, monkeypatch):
    monkeypatch.setattr(client, "MAX_BYTES", 2**20)
    arxiv.files["/pdf/a"] = bytes(2**20 + 1)
    with client.Client(arxiv.settings()) as service, pytest.raises(LedgerError, match="larger than 1 MiB"):
        service.get(f"{service.settings.files_url}/pdf/a")


@pytest.mark.parametrize(
    "fields",
    [
        "title = {A title}\n author = {Ada Example}",
        'title = "A title"\n author = "Ada Example"',
        "title = {A title} % to read\n author = {Ada Example}",
        "title = {A} title",
    ],
)
def test_a_field_that_runs_on_is_named_and_not_stored_garbled(fields):
    text = f"@misc{{bad,\n eprint = {{2510.00001}},\n {fields}\n}}\n"
    text += '@misc{good, eprint = {2510.00002}, title = {E = } # "{m}c = 1" % to read\n}'
    bad, good = read_bibliography(text, "f.bib")
    assert bad == Skipped("bad (f.bib:1)", "not valid BibTeX: look for a missing comma or a stray brace after `title`")
    assert not isinstance(good, Skipped)
