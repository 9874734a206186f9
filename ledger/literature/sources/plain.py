"""Plain text from the TeX and the tags in a field. A power of a number keeps a `^`, or 10⁶ would read as 106."""

import functools
import html
import re
from typing import Any

MATHS = re.compile(r"((?<!\\)\$[^$]*\$|\\\((?:(?!\\\().)*?\\\))")

_LONGEST_TEX = 40_000  # characters; pylatexenc is slow
_LETTER = r"(?:[A-Za-z]|\\[ij](?![A-Za-z]) ?)"
_ACCENTED = (
    rf"\\(?:[`'^\"~=.] ?(?:{_LETTER}|\{{{_LETTER}\}})|[uvHckr](?: {_LETTER}|\{{{_LETTER}\}})"
    r"|(?:aa|AA|ae|AE|oe|OE|ss|[oOlLi])(?![A-Za-z])(?:\{\})?)"
)
_ACCENT = re.compile(rf"\{{{_ACCENTED}\}}|{_ACCENTED}")
#: A heading, or the TeX copy of a formula.
_NO_TEXT = re.compile(r"<((?:jats:)?title|(?:mml:)?annotation)\b[^<>]*>(?:(?!<\1).)*?</\1>", re.DOTALL)
_BASE_OF_POWER = re.compile(r"\d(?=<(?:jats:)?sup>)|<(?:mml:)?msup>\s*(?:<(?:mml:)?mrow>\s*)?<(?:mml:)?mn>[\d.]+")


@functools.cache
def _converter() -> Any:
    """By default pylatexenc drops the text of some commands, and all of a person's own, such as `\\Qiskit`."""
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    def unknown(node: Any) -> str:
        return node.macroname if re.match(r"(?!(?i:large|huge)$)[A-Z]", node.macroname) else ""

    context = get_default_latex_context_db()
    kept = [MacroTextSpec(name, discard=False) for name in ("mbox", "texttt", "textsf", "textup", "textmd")]
    context.add_context_category("ours", prepend=True, macros=kept)
    context.set_unknown_macro_spec(MacroTextSpec("", unknown))
    return LatexNodes2Text(context, math_mode="verbatim")


@functools.lru_cache(maxsize=4096)
def from_tex(text: str) -> str:
    """Plain text for a short piece of TeX. Maths stays as it is."""
    if len(text) > _LONGEST_TEX or not re.search(r"[\\{}~]|--|``", text):
        return text
    parts = MATHS.split(re.sub(r"(?<=\d)\\textsuperscript\b", "^", text))
    parts[::2] = [re.sub(r"(?<!\\)([%&#$])", r"\\\1", part) for part in parts[::2]]  # people leave them bare
    try:
        return str(_converter().latex_to_text("".join(parts)))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError):  # a macro lacks its argument
        return text


def with_accents(text: str) -> str:
    r"""The text with `Schr\"odinger` as `Schrödinger`, and all other TeX as it is."""
    if "\\" not in text:
        return text
    parts = MATHS.split(text)
    parts[::2] = [_ACCENT.sub(lambda match: from_tex(match[0]), part) for part in parts[::2]]
    return "".join(parts)


def from_tags(markup: str) -> str:
    """The text of a title or abstract in JATS, HTML or MathML."""
    markup = _BASE_OF_POWER.sub(r"\g<0>^", _NO_TEXT.sub("", markup))
    return html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", re.sub(r"</(?:jats:)?p>", " ", markup)))
