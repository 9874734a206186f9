"""A draft's frame: a plain article, and the same words in a journal's class."""

import re
from collections.abc import Sequence
from pathlib import Path

from ledger.records.errors import InputError
from ledger.records.journal import journal
from ledger.writing.front import NO_AUTHORS, front_matter, take_front
from ledger.writing.tex import BEGIN, END, OPTION, without_comments
from ledger.writing.trace import DEFINITIONS
from ledger.writing.typeset import is_installed

TO_DO = r"\emph{To be completed by the authors.}"
_CLASS = re.compile(r"^[ \t]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{[^{}]*\}", re.M)
_MAIN = re.compile(r"^[ \t]*\\(?:section|end\{document\})", re.M)
_BACK = re.compile(
    r"^\\(?:begin\{(?:thebibliography|acknowledge?ments)\}|bibliography|printbibliography|appendix|end\{document\}"
    r"|section\*?\{(?:(?:Data|Code) availability|Author contributions|Competing|Acknowledg|References))",
    re.M | re.I,
)
_METHODS = re.compile(r"^\\section\*?\{Methods?\}.*?(?=^\\section|\Z)", re.M | re.S)
#: What REVTeX defines and other classes may not.
_STAND_INS = {
    r"\begin{acknowledgments}": r"\ProvideDocumentEnvironment{acknowledgments}{}{\section*{Acknowledgments}}{}",
    r"\begin{acknowledgements}": r"\ProvideDocumentEnvironment{acknowledgements}{}{\section*{Acknowledgements}}{}",
    r"\begin{widetext}": r"\ProvideDocumentEnvironment{widetext}{}{}{}",
    r"\begin{ruledtabular}": r"\ProvideDocumentEnvironment{ruledtabular}{}{}{}",
    r"\colrule": r"\providecommand{\colrule}{\hline}",
    r"\onlinecite": r"\providecommand{\onlinecite}{\cite}",
    r"\keywords{": r"\providecommand{\keywords}[1]{\par Keywords: #1\par}",
    r"\preprint{": r"\providecommand{\preprint}[1]{}",
    r"\pacs{": r"\providecommand{\pacs}[1]{}",
}
#: iopart defines `equation*`, and amsmath then refuses to load.
_IOPART = r"\expandafter\let\csname equation*\endcsname\relax\expandafter\let\csname endequation*\endcsname\relax"


def article(title: str, abstract: str, body: Sequence[str], header: str = "") -> str:
    """A whole file from pieces of TeX. It needs only TeX Live's base and recommended packages."""
    lines = [
        header,
        r"\documentclass{article}",
        r"\usepackage{geometry}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage{amssymb,mathptmx,helvet,courier,booktabs,xcolor}",
        DEFINITIONS if header else "",
        BEGIN,
        rf"\title{{{title}}}",
        rf"\author{{{NO_AUTHORS}}}",
        r"\date{}",
        r"\maketitle",
        f"\\begin{{abstract}}\n{abstract}\n\\end{{abstract}}" if abstract else "",
    ]
    return "\n\n".join(["\n".join(filter(None, lines)), *filter(None, body), f"{END}\n"])


def convert(source: str, name: str, folder: Path | None = None) -> tuple[str, list[str]]:
    """The source in a journal's class and order, and what its authors should know. Raises InputError.

    The class may be installed, or lie in the draft's `folder`.
    """
    style, notes, code = journal(name), [], without_comments(source)
    begin = code.find(BEGIN)
    if begin < 0 or not _CLASS.search(code, 0, begin):
        raise InputError(r"The draft has no \documentclass or no \begin{document}. Give the main file.")
    tex_class, options, file = style.tex_class, style.options, f"{style.tex_class}.cls"
    if tex_class != "article" and not (folder and (folder / file).is_file()) and not is_installed(file):
        notes.append(f"The class {tex_class} is not installed here, so this is a plain article.")
        tex_class, options = "article", ""
    body = source[begin + len(BEGIN) :]
    start = _first(_MAIN, body)
    back = start + _first(_BACK, body[start:])
    (preamble, early), (opening, late) = take_front(source[:begin]), take_front(body[:start])
    main, ending = body[start:back], body[back:]
    if style.methods_last and (methods := _METHODS.search(main)):
        main = main[: methods.start()] + main[methods.end() :] + methods[0]
    for statement in style.statements:
        if statement.rstrip("s") not in code.lower():
            main += f"\\section*{{{statement.capitalize()}}}\n{TO_DO}\n\n"
            notes.append(f"The statement on {statement} is left for the authors to write.")
    comments = "".join(f"% {note}\n" for note in notes)
    opening = "\n\n".join(filter(None, [front_matter(tex_class, [*early, *late]), opening.strip()]))
    return f"{comments}{_preamble(preamble, tex_class, options, code)}\n{BEGIN}\n{opening}\n\n{main}{ending}", notes


def _first(pattern: re.Pattern[str], source: str) -> int:
    return match.start() if (match := pattern.search(source)) else len(source)


def _preamble(preamble: str, tex_class: str, options: str, code: str) -> str:
    """With the new class, and with what the whole source, `code`, needs in it."""
    declared = rf"\documentclass[{options}]{{{tex_class}}}" if options else rf"\documentclass{{{tex_class}}}"
    if old := _CLASS.search(without_comments(preamble)):
        mended = f"\n{_IOPART}" if tex_class == "iopart" else ""
        preamble = preamble[: old.start()] + declared + mended + preamble[old.end() :]
    if tex_class != "article":  # the class sets the page
        preamble = re.sub(rf"\\usepackage{OPTION}?\{{(?:geometry|fullpage|authblk)\}}", "", preamble)
    lines = [preamble.rstrip()]
    if tex_class == "quantumarticle" and "hyperref" not in code:  # some releases load it too late for LaTeX
        lines.append(r"\usepackage{hyperref}")
    if tex_class != "revtex4-2":
        lines += [definition for use, definition in _STAND_INS.items() if use in code and definition not in code]
        if r"\bibliography{" in code and r"\bibliographystyle" not in code:
            lines.append(r"\bibliographystyle{unsrt}")
    return "\n".join(lines)
