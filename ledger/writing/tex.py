"""Writing TeX in which other people's text stays text, and reading small pieces of it back."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

from pylatexenc.latex2text import LatexNodes2Text
from pylatexenc.latexencode import unicode_to_latex

from ledger.documents.tex import GROUP as GROUP
from ledger.records.markdown import MATHS, one_line

OPTION = r"(?:\[[^\]\n]*\])"
RESULT = re.compile(rf"\\result\{{([^{{}}]*)\}}{GROUP}", re.S)
CITE = re.compile(rf"\\[a-zA-Z]*cite[a-z]*\*?{OPTION}*\s*\{{([^{{}}]*)\}}")
BEGIN, END = r"\begin{document}", r"\end{document}"
_COMMENT = re.compile(r"\\(?:url|href)\{[^{}\s]*\}|\\[\\%]|(%.*)")

#: What the LaTeX kernel and amssymb can set. Any other command needs a package that may be missing.
_SYMBOLS = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega times pm mp cdot le "
    "leq ge geq neq approx sim simeq infty sum prod int partial nabla otimes oplus dagger langle rangle rightarrow "
    "leftarrow leftrightarrow to in hbar ell ll gg propto equiv surd log"
)
_TEXT = (
    "textbackslash textasciitilde textasciicircum textendash textemdash textquoteleft textquoteright textquotedblleft "
    "textquotedblright textellipsis texttimes textdegree textmu textperiodcentered ensuremath "
    "aa AA ae AE oe OE o O l L ss i j c v u H k r"
)
_SETTABLE = frozenset(f"{_SYMBOLS} {_TEXT}".split())
_ATOM = rf"(?:[A-Za-z0-9+=<>()/|,.* -]|\\(?:{_SYMBOLS.replace(' ', '|')})(?![A-Za-z]))"
_SCRIPT = rf"(?:[A-Za-z0-9]|\{{{_ATOM}+\}})"
_FORMULA = re.compile(rf"(?:{_ATOM}|(?<! )(?:_{_SCRIPT}(?:\^{_SCRIPT})?|\^{_SCRIPT})(?![_^]))+")
_SPELT = {
    "ɛ": r"{\ensuremath{\varepsilon}}",
    "ϒ": r"{\ensuremath{\Upsilon}}",
    "[": "{[}",
    "]": "{]}",
    "`": r"{\textasciigrave}",
    '"': r"{\textquotedbl}",
    "−": r"{\ensuremath{-}}",
}


def environment(name: str) -> re.Pattern[str]:
    """It captures what is inside. A second opening ends the search, so that unclosed ones take no quadratic time."""
    return re.compile(rf"\\begin\{{{name}\}}((?:(?!\\(?:begin|end)\{{{name}\}}).)*+)\\end\{{{name}\}}", re.S)


def text(words: str) -> str:
    """One line of TeX that shows the words and runs nothing. Simple formulas between dollars are set as such."""
    parts = MATHS.split(one_line(unicodedata.normalize("NFC", words)))
    return "".join(_formula(part) if index % 2 else "".join(map(_letter, part)) for index, part in enumerate(parts))


def _formula(source: str) -> str:
    return f"${source}$" if _FORMULA.fullmatch(source) else "".join(map(_letter, f"${source}$"))


@cache
def _letter(letter: str) -> str:
    """A letter that pdfTeX cannot set is shown by its Unicode name."""
    for spelling in (letter, unicodedata.normalize("NFKC", letter)):
        tex = unicode_to_latex(spelling, replacement_latex_protection="braces-all", unknown_char_warning=False)
        if tex.isascii() and _SETTABLE.issuperset(re.findall(r"\\([A-Za-z]+)", tex)):
            return _SPELT.get(letter, tex)
    return _SPELT.get(letter) or f"({re.sub('[^a-z ]', '', unicodedata.name(letter, 'symbol').lower()).strip()})"


def plain(source: str) -> str:
    """What a piece of TeX shows, with citations as their keys. A piece that is malformed is given as it stands."""
    source = CITE.sub(r"[\1]", RESULT.sub(r"\2", source))
    source = re.sub(r"\\(?:eq|auto|[cC])?ref\{([^{}]*)\}", r"(\1)", source)
    source = re.sub(r"\\href\s*\{[^{}]*\}", "", source)  # the library cannot convert it
    with suppress(LookupError, AttributeError, TypeError, RecursionError):  # as it fails if an argument is missing
        source = _converter().latex_to_text(source)
    return one_line(source)


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text()


def without_comments(source: str) -> str:
    """Each comment becomes a run of `%`, so that all else stays where it is."""
    return _COMMENT.sub(lambda match: "%" * len(match[0]) if match[1] else match[0], source)


def listed(items: list[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def table(label: str, caption: str, columns: str, header: list[str], rows: list[list[str]]) -> str:
    """A floating table whose cells are already TeX."""
    lines = [" & ".join(row) + r" \\" for row in (header, *rows)]
    return "\n".join(
        [
            rf"\begin{{table*}}[tp]\caption{{{caption}}}\label{{{label}}}\medskip\centering\small",
            r"\setlength{\tabcolsep}{\medskipamount}",
            rf"\begin{{tabular}}{{{columns}}}\toprule",
            lines[0] + r"\midrule",
            *lines[1:],
            r"\bottomrule\end{tabular}",
            r"\end{table*}",
        ]
    )
