"""Other people's plain text as HTML. Maths becomes MathML here, so a page needs no script or font to show it."""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape, unescape
from itertools import accumulate
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from ledger.literature.sources.plain import with_accents

_MAX_TEX = 1000
_DEEPEST = 50  # braces; how deep the converter can recurse depends on the version of Python
#: The last group that matches holds the TeX. Each is bounded, so that a text of opening marks takes linear time.
FORMULA = re.compile(
    rf"""\$ (?<!\\\$) (?: \$ (.{{1,{_MAX_TEX}}}?) \$\$
                        | ` ([^`]{{1,{_MAX_TEX}}}) `\$  # as GitHub writes it
                        | (?! \d [^$\\^_]{{0,{_MAX_TEX}}}+ \$ \d )  # "$5 or $10" are prices, but "$\sim$10" is not
                          ([^$]{{1,{_MAX_TEX}}}+) (?<!\\) \$ )
       | \\\( ((?:(?!\\\().){{1,{_MAX_TEX}}}?) \\\)""",
    re.DOTALL | re.VERBOSE,
)
_FONT_OR_ESCAPE = re.compile(
    r"\\(?:emph|text(?:it|bf|tt|sc|rm|sf))\{([^{}]*)\}|\{\\(?:it|em|bf|rm|tt|sc) ([^{}]*)\}|\\([%&#_$ ])"
)
#: A tilde that is TeX's space, as in `Ref.~5`, `20~GHz` and `von~Neumann`, and cannot mean "about", as in `F~0.9`.
_TIE = re.compile(r"~(?:(?<=[.:]~)(?=\w)|(?<=\S~)(?=[^\W\d_][a-z]{2})|(?<=\d~)(?=[^\W\d_]))")
_QUOTED = re.compile(r"""``([^`"]{1,300}?)(?:''|")""")
_ARGUMENT = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
#: Dirac's notation as the `physics` and `braket` packages spell it.
_DIRAC = {
    re.compile(rf"\\braket{_ARGUMENT}{_ARGUMENT}"): r"\\langle \1|\2\\rangle ",
    re.compile(rf"\\ketbra{_ARGUMENT}{_ARGUMENT}"): r"|\1\\rangle \\langle \2|",
    re.compile(rf"\\braket{_ARGUMENT}"): r"\\langle \1\\rangle ",
    re.compile(rf"\\ket{_ARGUMENT}"): r"|\1\\rangle ",
    re.compile(rf"\\bra{_ARGUMENT}"): r"\\langle \1|",
}
_DEFINITION = re.compile(r"\\(?:[egx]?def|(?:re)?new[a-z]+|providecommand|DeclareMathOperator)(?![a-z])")
_MATHML = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mpadded"}
_MATHML |= {"msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "mphantom"}
_MATHML_ATTRIBUTES = {"mathvariant", "stretchy", "accent", "linethickness", "width"}


@lru_cache(maxsize=2**16)
def formula(tex: str) -> str:
    """MathML, or the TeX itself as text if it is broken, defines a macro or uses one that the converter lacks."""
    depths = list(accumulate((1 if brace == "{" else -1 for brace in re.findall("[{}]", tex)), initial=0))
    if depths[-1] == 0 and max(depths) <= _DEEPEST and not _DEFINITION.search(tex):
        with suppress(Exception):  # the converter's errors have no common base
            tree = convert_to_element(_with_brackets(tex))
            if not any(len(text) > 1 and "\\" in text for text in tree.itertext()):
                return _element(tree)
    return f'<code class="tex">{escape(tex)}</code>'


def _with_brackets(tex: str) -> str:
    if "\\bra" in tex or "\\ket" in tex:
        for macro, spelling in _DIRAC.items():
            tex = macro.sub(spelling, tex)
    return tex


def _element(node: Element) -> str:
    """Only known tags and attributes get through, and all text is escaped: the converter itself escapes nothing."""
    tag = node.tag if node.tag in _MATHML else "mrow"
    attributes = "".join([f' {key}="{escape(value)}"' for key, value in node.items() if key in _MATHML_ATTRIBUTES])
    text = escape(unescape(node.text)) if node.text else ""
    return f"<{tag}{attributes}>{text}{''.join(map(_element, node))}</{tag}>"


def maths(text: str) -> Markup:
    """Plain text that may hold TeX between dollar signs."""
    parts, position = [], 0
    if "$" in text or "\\(" in text:
        for match in FORMULA.finditer(text):
            parts += [_words(text[position : match.start()]), formula(match[match.lastindex or 0])]
            position = match.end()
    return Markup("".join(parts) + _words(text[position:]))


def _words(text: str) -> str:
    """The text between formulas, with TeX's accents, dashes, quotation marks and spaces, and without its fonts."""
    if "\\" in text:
        text = _FONT_OR_ESCAPE.sub(lambda match: match[match.lastindex or 0], with_accents(text))
    if "~" in text or "``" in text:
        text = _QUOTED.sub(r"“\1”", _TIE.sub("\N{NO-BREAK SPACE}", text))
    return escape(text.replace("---", "—").replace("--", "–"))
