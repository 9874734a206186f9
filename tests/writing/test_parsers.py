"""What is read from drafts, records, TeX's log and a model's words: its properties, and damaged copies of it."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.integrity import references
from ledger.records.archive import Archive
from ledger.records.parse import parse_json
from ledger.writing.draft import read_draft
from ledger.writing.front import front_matter, take_front
from ledger.writing.layout import article, convert
from ledger.writing.masks import Masks
from ledger.writing.material import Material
from ledger.writing.paper import paper
from ledger.writing.prose import write_abstract
from ledger.writing.quality import draft_quality
from ledger.writing.references import assets, bib_files, cited_keys, written_references
from ledger.writing.revision import passages, roadmap
from ledger.writing.tex import plain, text, without_comments
from ledger.writing.trace import Records, named_records
from ledger.writing.typeset import _report
from ledger.writing.verify import _PICTURE, _SILENT, verify
from tests.fuzzing import damaged, fuzz
from tests.writing.script import OWN, REVTEX

HEADER = "% record r = r.json"
RECORD = {"rows": [{"label": "a", "cnots": 6, "error": 0.00148}, {"label": "b", "cnots": 12, "error": -2.5}]}
RESULTS = r"\result{r/rows/label=a/cnots}{6}, \result{r/rows/1/error:fixed}{$-2.500000$} of \result{r/rows/count}{2}"
TRACED = article("T", "We trace.", [RESULTS, r"On \given{127} qubits."], HEADER)
CIRCUIT = {
    "circuit": [{"gate": "ry", "qubits": [0], "param": 0}, {"gate": "cx", "qubits": [0, 1]}],
    "parameters": [0.5],
}
ARCHIVE = {
    "target_error_ha": 0.0016,
    "rows": [
        {"label": "own-1", "source": "llm", "energy_error_ha": 1e-4, "cnots": 1, "ops": 2, **CIRCUIT},
        {"label": "HEA 2", "source": "baseline", "method": "mps", "energy_error_ha": 0.001, "cnots": 6},
    ],
}
LISTED = "# T\n\nWe use 3 gates [1].\n\n## References\n\n[1] A. Example, Pruning, 2020. [2] B. Sample, arXiv:2001.00001"
BBL = r"""\begin{thebibliography}{1}
\bibitem [{\citenamefont {Example}(2020)}]{old}%
  \BibitemOpen \bibfield {author} {\bibinfo {author} {A.~Ex\"ample}},\ \href {https://doi.org/10.1000/x}
  {\bibinfo {journal} {Journal}\ \textbf {\bibinfo {volume} {1}}}\BibitemShut {NoStop}%
\end{thebibliography}"""
LOG = b"""! Undefined control sequence.
l.12 \\oops
LaTeX Warning: Citation `old' on page 1 undefined on input line 3.
Overfull \\hbox (3pt too wide)
Output written on a.pdf (2 pages, 100 bytes)."""
WORDS = st.lists(st.text("abcXYZ", min_size=1, max_size=5), min_size=1, max_size=4).map(" ".join)


def use(file):
    """All that the stages do with a draft."""
    draft, masks = read_draft(file), Masks()
    records = named_records(draft.source, [file.parent])
    verify(draft, records if draft.is_traced else Records({"r": RECORD}, {}))
    references([*bib_files(draft)], written_references(draft), cited_keys(draft.source))
    assets(draft)
    draft_quality(draft, "physical-review-letters", 1)
    for passage in passages(draft.source):
        masks.sound(masks.mask(passage.tex))
    masks.legend()
    roadmap(None, masks, draft.source, ["The gates and the error are not explained."])
    write_abstract(None, masks, draft, None)
    convert(draft.source, "nature-communications")


@pytest.mark.parametrize(
    ("name", "sample"),
    [("a.tex", OWN), ("a.tex", REVTEX), ("a.tex", TRACED), ("a.md", LISTED)],
    ids=["article", "revtex", "traced", "markdown"],
)
def test_fuzz_a_draft(tmp_path, name, sample):
    (tmp_path / "r.json").write_text(json.dumps(RECORD))
    fuzz(use, tmp_path / name, sample)


@pytest.mark.parametrize(("name", "sample"), [("r.json", json.dumps(RECORD)), ("a.bbl", BBL)], ids=["record", "bbl"])
def test_fuzz_what_lies_beside_a_draft(tmp_path, name, sample):
    (tmp_path / "a.tex").write_text(TRACED)
    fuzz(lambda _: use(tmp_path / "a.tex"), tmp_path / name, sample)


def verified_report(file):
    context = Material(topic="T", version="1").model_dump(mode="json")
    records = Records({"archive": parse_json(file.read_bytes(), Archive, "a").model_dump(), "context": context}, {})
    source, _ = paper(records, "% record archive = archive.json", None, {})
    file.with_name("a.tex").write_text(source, encoding="utf-8")
    assert verify(read_draft(file.with_name("a.tex")), records).verdict == "PASS"
    return source


def test_fuzz_an_archive_from_elsewhere(tmp_path):
    fuzz(verified_report, tmp_path / "archive.json", json.dumps(ARCHIVE))


@pytest.mark.parametrize(
    ("change", "is_headline"),
    [
        ({"status": "failed to converge"}, False),
        ({"energy_error_ha": 1.7e308}, False),
        ({"cnots": 10**400}, False),
        ({"circuit": [{"gate": "ry", "q": 0}]}, True),
        ({"circuit": [{"gate": "ry", "qubits": [0], "param": 5}]}, True),
        ({"label": "a/b=c", "method": "U2 & more"}, True),
    ],
)
def test_a_report_of_odd_rows_verifies(tmp_path, change, is_headline):
    own, rival = ARCHIVE["rows"]
    (file := tmp_path / "archive.json").write_text(json.dumps(ARCHIVE | {"rows": [own | change, rival]}))
    assert ("Our cheapest circuit" in verified_report(file)) == is_headline


@given(damaged(LOG))
def test_fuzz_tex_s_log(data):
    report = _report("", data.decode(errors="replace"), True)
    assert report.compiled != bool(report.errors)


@given(damaged(b"It has [[0]] gates[[1]], or [[0]].[[0]] of them. It is $x$ & more."))
def test_fuzz_a_model_s_words(data):
    masks = Masks()
    masks.mask(r"It has \result{a/b}{4} gates~\cite{x}.")
    kept = masks.sound(data.decode(errors="replace"))
    assert not any(map(str.isdigit, kept.replace(r"\result{a/b}{4}", "")))


@pytest.mark.parametrize(
    "tex", [r"\href{a}{b}", r"\frac", r"\sqrt", r"\url", r"\textcolor", "{" * 3000 + "a" + "}" * 3000]
)
def test_tex_that_the_library_cannot_convert_is_still_shown(tex):
    assert plain(f"Before {tex}").startswith("Before")


@given(st.text("abc XY09%&#_{}\\<>|éß", min_size=1))
def test_words_come_back_from_tex(words):
    assert plain(text(words)) == " ".join(words.split())


@given(st.lists(WORDS | st.sampled_from([r"$x_1$", r"\emph{a 2}", "3.5", r"\%", "H2O", r"na\"ive"]), min_size=1))
def test_a_masked_passage_shows_no_digit_and_comes_back(pieces):
    masks, source = Masks(), " ".join(pieces)
    masked = masks.mask(source)
    assert masks.fault(masked) is None and masks.fill(masked) == source


@given(st.lists(st.tuples(WORDS, st.lists(WORDS, min_size=1, max_size=2)), min_size=1, max_size=4))
def test_authors_and_addresses_survive_a_change_of_class(authors):
    source = "".join(
        rf"\author{{{name}}}" + "".join(rf"\affiliation{{{place}}}" for place in places) for name, places in authors
    )
    moved = front_matter("elsarticle", take_front(source)[1])
    assert [item.tex for item in take_front(front_matter("revtex4-2", take_front(moved)[1]))[1][1:]] == [
        part for name, places in authors for part in (name, *places)
    ]


@given(st.lists(st.tuples(st.from_regex("[a-z]{1,4}", fullmatch=True), WORDS), min_size=1, unique_by=lambda r: r[0]))
def test_references_are_read_as_they_were_written(tmp_path_factory, entries):
    items = "".join(f"\\bibitem[X]{{{key}}} {words} % \\cite{{no}}\n" for key, words in entries)
    cites = rf"We cite \citep[p.~1]{{{', '.join(key for key, _ in entries)}}}."
    file = tmp_path_factory.getbasetemp() / "cited.tex"
    file.write_text(article("T", "", [cites, rf"\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}"]))
    draft = read_draft(file)
    assert written_references(draft) == dict(entries) and cited_keys(draft.source) == [*dict(entries)]


@given(st.floats(-1e12, 1e12).filter(lambda value: not 0 < abs(value) < 1e-90), st.booleans())
def test_a_number_as_it_is_shown_verifies_with_and_without_its_key(tmp_path_factory, value, is_traced):
    records, file = Records({"r": {"x": value}}, {}), tmp_path_factory.getbasetemp() / "shown.tex"
    body = [r"\section{Results}", f"It is {records.traced('r/x') if is_traced else records.shown('r/x')} here."]
    file.write_text(article("T", "", body, HEADER * is_traced))
    assert verify(read_draft(file), records).verdict == "PASS"
    assert verify(read_draft(file), Records({"r": {"x": abs(value) * 1.1 + 1}}, {})).verdict == "REJECT"


@given(st.text("a\\%\n {}"))
def test_removing_comments_moves_nothing(source):
    code = without_comments(source)
    assert all(new in (old, "%") for old, new in zip(source, code, strict=True)) and without_comments(code) == code


def test_inputs_are_put_in_place_as_tex_reads_them(tmp_path):
    (tmp_path / "x.tex").write_text("x\n")
    (tmp_path / "y.tex").write_text("y\n\\endinput\nNotes.")
    body = ["\\begin{equation}\n\\input{x}\n\\end{equation}", r"%\input{y}", r"A \input{./y} B"]
    (file := tmp_path / "a.tex").write_text(article("T", "", body) + r"\input{a}")
    source = read_draft(file).source
    assert "\\begin{equation}\nx\n\\end{equation}" in source and "A y\n B" in source and "Notes" not in source


@pytest.mark.parametrize("piece", ["1.", "-", r"\(", r"\[", r"\begin{abstract}", r"\begin{picture}"])
def test_a_long_run_of_one_thing_takes_no_quadratic_time(piece):
    """Each would take minutes."""
    source = piece * 60_000
    assert take_front(source) == (source, []) and Masks().mask(source)
    assert not _SILENT.search(source) and not _PICTURE.search(source)


def test_only_what_is_printed_is_a_passage():
    found = " ".join(passage.tex for passage in passages(REVTEX))
    assert "a%20b}, with" in found and "really" not in found and "ourselves" not in found


def test_an_abstract_is_the_one_that_is_printed(tmp_path):
    (file := tmp_path / "a.tex").write_text(REVTEX)
    assert write_abstract(None, Masks(), read_draft(file), None).startswith("Our ansätze save 40% of the gates. They")


@pytest.mark.parametrize(("front", "expected"), [("We open. " * 30, "We open. " * 30), ("Ada", "We close. " * 100)])
def test_without_a_heading_the_abstract_is_under_the_title_or_else_cut_from_the_conclusion(tmp_path, front, expected):
    (file := tmp_path / "a.md").write_text(f"A title\n\n{front}\n\n## Conclusion\n\n{'We close. ' * 300}")
    assert write_abstract(None, Masks(), read_draft(file), None) == expected.strip()


@pytest.mark.parametrize("name", ["a.bbl", "own.sty", "figures/new/plot.pdf"])
def test_a_change_in_what_compiling_reads_is_noticed(tmp_path, name):
    (file := tmp_path / "a.tex").write_text(article("T", "", [r"A \includegraphics{figures/new/plot}"]))
    (tmp_path / "figures/new").mkdir(parents=True)
    before = assets(read_draft(file))
    (tmp_path / name).write_text("new")
    assert assets(read_draft(file)) != before
