"""Text stays text, every journal compiles, and TeX runs nothing."""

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
from tests.writing.script import needs_tex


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


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_script_gives_the_lab_s_energy(library, tmp_path):
    pytest.importorskip(library)
    gates = [{"gate": "h", "qubits": [2]}, {"gate": "ryy", "qubits": [2, 0], "param": 0}, {"gate": "t", "qubits": [0]}]
    circuit = Circuit.from_gates(
        3, [*gates, {"gate": "rx", "qubits": [1], "param": 1}, {"gate": "cz", "qubits": [1, 2]}]
    )
    hamiltonian = PauliSum.from_terms(3, [(0.3, ""), (1, "Y1 Z0"), (-0.7, "X2"), (0.4, "X0 Z2"), (0.2, "Z1")])
    energy = compile_objective(circuit, hamiltonian).energy([0.4, 1.1])
    (file := tmp_path / "reproduce.py").write_text(script(library, circuit, [0.4, 1.1], hamiltonian, energy))
    ran = subprocess.run([sys.executable, file], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
