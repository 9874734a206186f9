"""Text stays text, every journal compiles, and TeX runs nothing."""

import shutil
import subprocess
import sys

import pypdfium2
import pytest

from ledger.lab import Circuit, PauliSum, compile_objective
from ledger.records.journal import JOURNALS
from ledger.writing.draft import read_draft
from ledger.writing.layout import article, convert
from ledger.writing.masks import Masks
from ledger.writing.quality import draft_quality
from ledger.writing.scripts import LIBRARIES, script
from ledger.writing.tex import text
from ledger.writing.typeset import typeset
from tests.writing.script import REVTEX, needs_tex


def words(pdf):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)).split())


@needs_tex
def test_any_text_compiles_and_is_shown(tmp_path):
    hostile = r"\input{secret} 50% & #_ $\input{x}$ $a_b_c$ $x^$ ^^5cend{document} \\[2pt]"
    letters = " ".join(map(chr, [*range(0x21, 0x500), *range(0x2010, 0x2300), 0x4E2D, 0x1F600]))
    report, pdf = typeset(article("T", "", [text(hostile), text(letters), text(r"$\alpha_i^2$")]), tmp_path / "a.tex")
    assert report.compiled, report.errors
    assert r"\input{secret} 50% & #_ $\input{x}$" in words(pdf)


@needs_tex
def test_tex_runs_no_command_and_reads_no_file_outside_the_folder(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (tmp_path / "notes.tex").write_text("Private notes")
    report, pdf = typeset(
        article("T", "", [r"\immediate\write18{touch ran}Escape: \the\pdfshellescape"]), folder / "a.tex"
    )
    assert "Escape: 0" in words(pdf) and not list(folder.iterdir())
    report, pdf = typeset(article("T", "", [r"\input{../notes}"]), folder / "a.tex")
    assert not pdf and "notes.tex' not found" in report.errors[0]


@needs_tex
@pytest.mark.parametrize("name", ["../notes", "link"])
def test_an_outside_file_is_caught_where_tex_itself_allows_it(tmp_path, stand_in, name):
    stand_in("pdflatex", f'openin_any=a exec "{shutil.which("pdflatex")}" "$@"')  # as from TeX Live 2026 on
    (folder := tmp_path / "paper").mkdir()
    (tmp_path / "notes.tex").write_text(r"\errmessage{Private}" if name == "link" else "Private")
    (folder / "link.tex").symlink_to(tmp_path / "notes.tex")
    report, pdf = typeset(article("T", "", [rf"\input{{{name}}}"]), folder / "a.tex")
    assert not pdf and "outside the draft's folder" in report.errors[0] and "Private" not in str(report)


@needs_tex
def test_a_bbl_gives_way_to_its_bib_and_stands_in_for_a_missing_one(tmp_path):
    source = article("T", "", [r"\cite{old,new}\bibliographystyle{plain}\bibliography{refs}"])
    (tmp_path / "a.bbl").write_text(r"\begin{thebibliography}{1}\bibitem{old} Old.\end{thebibliography}")
    assert typeset(source, tmp_path / "a.tex")[0].unresolved_citations == ["new"]
    (tmp_path / "refs.bib").write_text("@misc{old, title={A}, author={B}}\n@misc{new, title={C}, author={D}}")
    assert typeset(source, tmp_path / "a.tex")[0].unresolved_citations == []


@needs_tex
def test_tex_that_writes_no_aux_file_or_never_ends(tmp_path, monkeypatch):
    assert typeset("\\nofiles" + article("T", "", []), tmp_path / "a.tex")[0].compiled
    monkeypatch.setattr("ledger.writing.typeset.TIMEOUT_SECONDS", 0.2)
    assert typeset(r"\def\a{\a}\a", tmp_path / "a.tex")[0].errors == ["TeX was stopped after 0.2 s"]


@needs_tex
@pytest.mark.parametrize("journal", ["quantum", "nature-communications", "physics-letters-a", "ieee-tqe"])
def test_a_revtex_draft_compiles_in_the_other_classes(tmp_path, journal):
    (tmp_path / "refs.bib").write_text("@misc{old, title={Pruning}, author={B}, year=2020}")
    report, pdf = typeset(convert(REVTEX, journal)[0], tmp_path / "a.tex")
    assert report.compiled and not report.unresolved_citations, report
    assert all(part in words(pdf) for part in ("Ben Sample", "South", "example.org", "Pruning"))


@pytest.mark.parametrize(
    "front",
    [
        r"\author{Ada}\email{a@b.org}\author{Ben}\affiliation{North}\author{Cy}\affiliation{South}",
        r"\author[1]{Ada}\ead{a@b.org}\author[1]{Ben}\author[2]{Cy}\affil[1]{North}\affil[2]{South}",
        "\\author{Ada}\\email{a@b.org}\\author{Ben}%\\author{Nobody}\n\\address{North}\\author{Cy}\\address{South}",
    ],
)
def test_each_author_keeps_their_own_address(front, tmp_path):
    (tmp_path / "revtex4-2.cls").touch()
    source = f"\\documentclass{{article}}\n% \\begin{{document}}\n{front}\n\\begin{{document}}\n\\end{{document}}"
    assert [
        line for line in convert(source, "prx-quantum", tmp_path)[0].split("\n") if line.startswith(r"\author")
    ] == [
        r"\author{Ada}\email{a@b.org}\affiliation{North}",
        r"\author{Ben}\affiliation{North}",
        r"\author{Cy}\affiliation{South}",
    ]


def test_a_class_may_lie_beside_the_draft(own):
    own.with_name("iopart.cls").touch()
    source, notes = convert(own.read_text(), "quantum-science-and-technology", own.parent)
    assert source.startswith(r"\documentclass{iopart}") and not notes


@needs_tex
def test_the_complaints_of_tex_are_reported(tmp_path):
    (tmp_path / "refs.bib").write_text("@misc{known, title={A}, author={B}, year=2020}")
    body = [r"\ref{nowhere} \cite{known,unknown} \mbox{" + "wide " * 40 + "}"]
    body += [r"\begin{figure}\caption{A}\label{fig:a}\end{figure}\bibliographystyle{plain}\bibliography{refs}"]
    report, _ = typeset(article("T", "", body), tmp_path / "a.tex")
    assert (report.unresolved_references, report.unresolved_citations) == (["nowhere"], ["unknown"])
    assert (report.page_count, report.overfull_boxes, report.orphan_figures) == (1, 1, ["fig:a"])


@needs_tex
@pytest.mark.parametrize("journal", JOURNALS)
def test_every_journal_compiles_within_its_limits(paper, journal):
    source, notes = convert(paper.read_text(), journal)
    report, pdf = typeset(source, paper)
    assert report.compiled and not (report.unresolved_citations or report.unresolved_references), report
    assert "Hamiltonian-variational" in words(pdf) and "Authors to be named" in words(pdf)
    paper.write_text(source)
    assert not draft_quality(read_draft(paper), journal, report.page_count)["over_limits"]
    assert (source.index("{Methods}") > source.index("{Conclusion}")) == JOURNALS[journal].methods_last
    assert any("competing interests" in note for note in notes) == bool(JOURNALS[journal].statements)


def test_a_missing_class_falls_back_and_says_so(own, monkeypatch):
    monkeypatch.setenv("PATH", "")
    source, notes = convert(own.read_text(), "prx-quantum")
    assert r"\documentclass{article}" in source and "revtex4-2 is not installed" in notes[0]
    assert r"\author{Ada Example \and Ben Sample}" in source


def test_proportions(own):
    own.write_text(own.read_text().replace("We prune an", "word " * 300).replace("We train", "word " * 800))
    report = draft_quality(read_draft(own), "physical-review-letters", 1)
    assert [row["status"] for row in report["sections"]] == ["long", "severely_short", "short", "severely_short"]
    assert report["imbalance"] > 3 and "abstract characters" in report["over_limits"][0]


@pytest.mark.parametrize(
    "sentence",
    ["It has 7 gates.", "It has seven gates.", "It is half as big.", "See [[9]].", "Some [[0]][[0]].", "About ½."],
)
def test_a_model_cannot_type_a_number(sentence):
    masks = Masks()
    assert masks.mask(r"It has \result{a/b}{4} gates~\cite{x}.") == "It has [[0]] gates[[1]]."
    kept = masks.sound(f"Its [[0]] two-qubit gates & more. {sentence}")
    assert kept == r"Its \result{a/b}{4} two-qubit gates {\&} more." and masks.dropped.total() == 1


@pytest.mark.parametrize("library", sorted(set(LIBRARIES) - {"mlxq"}))  # which cannot be installed with pip
def test_a_script_gives_the_lab_s_energy(library, tmp_path):
    if library == "openfermion" and sys.version_info >= (3, 15):
        pytest.skip("OpenFermion cannot be installed on this Python")
    gates = [{"gate": "h", "qubits": [2]}, {"gate": "ryy", "qubits": [2, 0], "param": 0}, {"gate": "t", "qubits": [0]}]
    circuit = Circuit.from_gates(
        3, [*gates, {"gate": "rx", "qubits": [1], "param": 1}, {"gate": "cz", "qubits": [1, 2]}]
    )
    hamiltonian = PauliSum.from_terms(3, [(0.3, ""), (1, "Y1 Z0"), (-0.7, "X2"), (0.4, "X0 Z2"), (0.2, "Z1")])
    energy = compile_objective(circuit, hamiltonian).energy([0.4, 1.1])
    (file := tmp_path / "reproduce.py").write_text(script(library, circuit, [0.4, 1.1], hamiltonian, energy))
    ran = subprocess.run([sys.executable, file], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
