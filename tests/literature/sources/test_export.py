"""`ledger export`."""

import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.bibtex import citation_keys, to_bibtex
from ledger.literature.sources.bibliography import read_bibliography
from ledger.records.paper import Paper
from ledger.store.files import write
from ledger.store.layout import card_path, note_path

PAPERS = [
    Paper(
        id="quant-ph/9501001",
        title=r"The $σ_z$ Gate & Schrödinger's 100% $\alpha$-code",
        authors=["Ada van der Berg", "Łukasz Example Jr.", "Qubits and Friends"],
        categories=["quant-ph"],
        journal_ref="J. Ex. A 52, 1-9 (1996)",
        doi="10.1000/a_b",
    ),
    Paper(id="doi:10.1000/x", title=r"Odd } \input{x} $\input{y}$ $a%b$ #1 {", journal_ref="A workshop", year=2020),
]


def test_what_is_exported_is_read_back():
    first, second = (entry.paper for entry in read_bibliography(to_bibtex(PAPERS), "out.bib"))
    assert (first.id, first.authors, first.journal_ref) == (PAPERS[0].id, PAPERS[0].authors, PAPERS[0].journal_ref)
    assert "Gate & Schrödinger's 100% $\\alpha$-code" in first.title
    assert (first.doi, second.id, second.year) == ("10.1000/a_b", "doi:10.1000/x", 2020)


def test_a_venue_in_free_form_is_read_back():
    paper = Paper(id="2510.00001", title="On qubits", journal_ref="9th Workshop on Qubits (2026)")
    text = to_bibtex([paper])
    assert read_bibliography(text, "out.bib")[0].paper.journal_ref == paper.journal_ref
    linked = text.replace(paper.journal_ref, r"\url{https://example.org}")
    assert not read_bibliography(linked, "out.bib")[0].paper.journal_ref


@given(st.text('ab \\{}$%&#@,="~^_é', min_size=1).filter(str.strip))
def test_no_text_breaks_out_of_its_field(text):
    papers = [Paper(id=f"2510.0000{n}", title=f"T {text}", authors=[text], journal_ref=text) for n in range(2)]
    assert [entry.paper.id for entry in read_bibliography(to_bibtex(papers), "out.bib")] == [p.id for p in papers]


@pytest.mark.parametrize("formula", [r"\InputIfFileExists{x}{}{}", r"\UseName{input}", r"\@input{x}", "^^5cinput x"])
def test_only_known_commands_stay_in_a_formula(formula):
    title = rf"$\mathcal{{O}}(\log\alpha)$ ${formula}$"
    assert r"{{$\mathcal{O}(\log\alpha)$ {\$}" in to_bibtex([Paper(id="2510.00001", title=title)])


def test_keys_are_distinct():
    twins = [Paper(id=f"2510.0000{n}", title="On qubits", authors=["Ada Example"]) for n in (1, 2)]
    keys = list(citation_keys([PAPERS[0], *twins]).values())
    assert keys == ["vanderberg1995z", "example2025qubits-2510-00001", "example2025qubits-2510-00002"]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="needs TeX")
def test_it_compiles(tmp_path):
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{out}"
    write(
        tmp_path,
        {"out.bib": to_bibtex(PAPERS), "a.tex": rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"},
    )
    latex = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "a"]
    for command in (latex, ["bibtex", "a"], latex):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "a.bbl").read_text().count(r"\bibitem") == 2


def test_selections(root, cli, make_card):
    titles = {"2510.00001": "Surface codes", "2510.00002": "Colour codes", "2510.00003": "Annealing"}
    write(root, {card_path(paper): make_card(paper, title) for paper, title in titles.items()})
    write(root, {note_path("2510.00002"): "---\nvote: like\ntags: [thesis]\n---\nsecret\n"})
    write(root, {"ideas/cold/idea.md": "---\nhypothesis: Cold is good.\npapers: [2510.00003]\n---\n"})

    def chosen(*arguments):
        return sorted(int(paper[-1]) for paper in cli("export", *arguments, "--json")["keys"])

    assert chosen() == [1, 2, 3]
    assert chosen("arXiv:2510.00001", "--idea", "cold") == [1, 3]
    assert chosen("--vote", "like") == chosen("--tag", "thesis") == [2]
    assert chosen("--query", "codes") == [1, 2]
    assert chosen("2510.00001", "2510.00003", "--query", "codes") == [1]
    assert "secret" not in cli("export").stdout
    assert "ledger add 2510.00009" in cli("export", "2510.00009", status=2).stderr
