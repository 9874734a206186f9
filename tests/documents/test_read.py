import gzip
import io
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.documents.plain import parse_text
from ledger.documents.read import parse_document, read_document
from ledger.documents.tex import parse_tex
from ledger.records.errors import InputError
from tests.documents.pdfs import make_pdf

MAIN = r"""\documentclass{article}
\newcommand{\best}{-7.34}
\newcommand{\ket}[1]{|#1\rangle}
\title{A \emph{short} paper}
\begin{document}
\begin{abstract}We save 40\% of the gates. % a private remark
\end{abstract}
\input{parts/results}
% \input{missing}
\end{document}
Left over.
"""
RESULTS = r"""\section{Results}
From $\ket{0}$ we reach $E=\best$ with \SI{3}{\milli\hartree} to spare~\cite{key}.

\begin{tabular}{lc}
Method & CNOT \\[2pt] \hline
Ours & 96 \\
\end{tabular}
"""
FILES = {"main.tex": MAIN, "parts/results.tex": RESULTS, "letter.tex": "\\documentclass{letter} Dear editor"}


def place(document, quotation):
    return document.locate(document.find(quotation)[0])


def saved(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder / "main.tex"


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as file:
        for name, text in files.items():
            file.writestr(f"paper/{name}", text)
    return data.getvalue()


def test_tex_follows_inputs_and_macros_and_drops_comments(tmp_path):
    document = read_document(saved(tmp_path, FILES))
    assert document.title == "A short paper"
    assert "From |0⟩ we reach E=-7.34 with 3 mHa to spare [key]." in document.text
    assert "Method | CNOT\nOurs | 96" in document.text
    assert "private" not in document.text and "Left over" not in document.text
    assert place(document, "we SAVE 40%") == "Abstract, line 6"
    assert place(document, "to spare") == "Results, parts/results.tex line 2"


def test_tex_as_journals_receive_it(tmp_path):
    main = r"""\documentclass{revtex4-2}
\makeatletter\def\input@path{{parts/}}\makeatother
\IfFileExists{local.tex}{\input{local}}{}
\newcommand{\aside}[2][red]{}
\newcommand{\energy}[2][mHa]{#2 #1}
\DeclareRobustCommand{\before}{480}
\begin{document}\input{results}\input{plot.pgf}\input{main.bbl}\end{document}"""
    results = r"""From \before{} gates\aside{Check.}\aside[blue]{No} we gain \energy{2} or \energy[eV]{3}.\footnote{In
\SIrange{1}{2}{\second}, by \href{https://example.org/a%20b}{a script}.}"""
    document = read_document(saved(tmp_path, {"main.tex": main, "parts/results.tex": results}))
    assert document.text == "From 480 gates we gain 2 mHa or 3 eV. In 1 to 2 s, by a script."


def test_a_short_pdf_loses_its_page_numbers():
    pages = [["A paper on circuits", "This page is long enough to count, and runs", "1"], ["on to the next.", "2"]]
    assert parse_document(make_pdf(pages), "a.pdf").text.endswith("runs on to the next.")


@pytest.mark.parametrize("pack", [tarred, zipped])
def test_an_archive_reads_as_its_folder(tmp_path, pack):
    assert parse_document(pack(FILES), "source") == read_document(saved(tmp_path, FILES))


def test_a_lone_gzipped_source():
    assert "we reach" in parse_document(gzip.compress(RESULTS.encode()), "source").text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("../other", "outside"), ("link", "outside"), ("main", "includes itself"), ("absent", "is missing")],
)
def test_an_input_that_cannot_be_followed(tmp_path, name, cause):
    (tmp_path / "other.tex").write_text("Not part of the paper.")
    (folder := tmp_path / "paper").mkdir()
    (folder / "link.tex").symlink_to(tmp_path / "other.tex")
    with pytest.raises(InputError, match=cause):
        read_document(saved(folder, {"main.tex": f"Text \\input{{{name}}}"}))


@pytest.mark.parametrize("name", ["/etc/hostname", "a" * 5000, "parts/../../other"], ids=lambda name: name[:9])
def test_a_name_that_is_no_file_of_the_folder(tmp_path, name):
    with pytest.raises(InputError, match=r"outside|missing"):
        read_document(saved(tmp_path, {"main.tex": f"Text \\input{{{name}}}"}))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\def\error{\value{} mHa}\def\value{4.2}It is \error.", "It is 4.2 mHa."),
        (r"\newcommand{\about}[1]{\approx#1}\def\sq#1{[#1]}It is \about{x} \sq{\sq{2}}.", "It is ≈x [[2]]."),
        (r"\def\n{8}\providecommand{\n}{1}It has \n.", "It has 8."),
        (r"\iffalse Old.\else New.\fi", "New."),
        (r"\let\ifdraft\iffalse The paper.", "The paper."),
        (r"\renewcommand\section{\@startsection{section}{1}}\section{Results}Few.", "Results\n\nFew."),
    ],
)
def test_no_words_are_lost_to_macros(source, text):
    assert parse_tex(source, "main.tex", lambda _: None).text == text


@pytest.mark.parametrize("between", ["```", "~~~~~~~", "<!--"])
def test_what_is_never_closed_hides_nothing(between):
    assert parse_text(f"Title\n\nResults\n{between}\n\nThe rest.").text.endswith("The rest.")


@given(
    st.lists(st.text("abc.,1", min_size=1, max_size=9).map("w{}".format), min_size=1, max_size=60), st.integers(1, 9)
)
def test_every_form_and_wrapping_gives_the_same_text(words, width):
    words = ["word"] * 12 + words
    lines = [" ".join(words[at : at + width]) for at in range(0, len(words), width)]
    title = "A short title"
    source = "\n".join([title, "", *lines])
    forms = (
        parse_text(source),
        parse_tex(source, "a.tex", lambda _: None),
        parse_document(make_pdf([[title, *lines]]), "a.pdf"),
    )
    assert {document.text for document in forms} == {f"{title}\n\n{' '.join(words)}"}


def test_pdf_has_pages_and_sections_and_no_running_head():
    filler = "This line is long enough for the page to count as text."
    pages = [["A paper on circuits", filler], ["II. RESULTS", "The opti-", "miser converged.", filler], [filler]]
    document = parse_document(make_pdf([["Journal of Tests", *page, "7"] for page in pages]), "a.pdf")
    assert place(document, "The optimiser converged.") == "II. RESULTS, page 2"
    assert "Journal of Tests" not in document.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", make_pdf([[], ["3"]]), "scan"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
        ("page.pdf", b"<html>Sign in</html>", "not a PDF"),
        ("empty.txt", b" \n", "no text"),
        ("paper.docx", zipped({"a.xml": ""}), "no .tex"),
        ("cut.tar.gz", tarred(FILES)[:90], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_their_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_document(tmp_path / name)


def test_markdown():
    document = parse_text("---\ntitle: Named\n---\n## Results\n\nOne\nline. <!-- x -->\n```\ncode\n```\n# References\n")
    assert (document.title, document.text) == ("Named", "Results\n\nOne line.\n\nReferences")
    assert [section.role for section in document.sections] == ["body", "references"]
    assert place(document, "line.") == "Results, line 7"


@given(st.text("ab #|-\n\t`.1\\{}$%&", max_size=80))
def test_sections_are_ordered_and_inside_the_text(text):
    for document in (parse_text(text), parse_tex(text, "main.tex", lambda _: "")):
        edges = [edge for section in document.sections for edge in (section.start, section.end)]
        assert edges == sorted(edges) and edges[-1] == len(document.text)
