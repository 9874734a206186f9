"""TeX as readable text. Mathematics keeps its `^` and `_`, tables keep their cells, and citations keep their keys."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from pylatexenc.latex2text import get_default_latex_context_db

from ledger.documents.document import Document, Line, assemble
from ledger.records.errors import InputError

MAX_SOURCE = 4_000_000  # characters, with inputs and macros expanded
_MAX_DEPTH = 30  # of inputs within inputs, and of macros within macros
_LOOKUP = 200  # the characters that looking for a file counts as, so that empty and absent ones count too
#: The text of a file by its path from the main file's folder; None if there is no such file.
Opener = Callable[[str], str | None]

#: An argument in braces, captured without them. It may hold four more levels.
GROUP = r"\{(" + r"(?:[^{}\\]|\\.|\{" * 4 + r"(?:[^{}\\]|\\.)*+" + r"\})*+" * 4 + r")\}"
_OPTION = r"(?:\s*\[[^\]\n]{0,200}\])*+"
_INPUT = re.compile(
    r"\\(?:sub)?import\*?\{([^{}]*)\}\{([^{}]+)\}|\\(?:input|include|subfile)\s*\{([^{}#\\]+)\}|\\input +([\w./-]+)"
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)\*?\s*\{?\\([A-Za-z]+)\}?"
    rf"(?:\[(\d)\](?:\[([^\]\n]{{0,80}})\])?|((?:#\d)*))\s*{GROUP}"
)
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_SEARCH_PATH = re.compile(rf"\\input@path\}}?\s*{GROUP}")
#: Inputs that hold no prose: files that come with TeX, plots, and a reference list that BibTeX has yet to make.
_DISPENSABLE = re.compile(r"epsf|glyphtounicode|Qcircuit|xy|.*\.(?:bbl|pgf|tikz|pdf_tex|pdf_t|pstex_t|eps_tex)")
_UNREAD = re.compile(
    r"\\begin\{(comment|verbatim|lstlisting|tikzpicture|(?:pgf)?picture|quantikz)\}.*?(?:\\end\{\1\}|\Z)"
    r"|\\let *\\[\w@]+[ =]*\\iffalse\b|\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)",
    re.S,
)
_HEADING, _ROW, _BREAK, _PLACE = "\ue000", "\ue001", "\ue002", "\ue003"  # private marks, gone from the result
_MARK = re.compile(f"{_PLACE}(\\d+){_PLACE}")
_TABLE = re.compile(rf"\\begin\{{(tabular[x*]?|longtable)\}}{_OPTION}(?:{GROUP})+(.*?)(?:\\end\{{\1\}}|\Z)", re.S)
_UNITS = {"milli": "m", "micro": "µ", "nano": "n", "kilo": "k", "hartree": "Ha", "electronvolt": "eV", "second": "s"}
_SYMBOLS = _UNITS | {"percent": "%", "per": "/", "mole": "mol", "joule": "J", "times": "×", "sum": "∑", "item": _BREAK}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        rf"\\(?:(?:sub){{0,2}}section|chapter)\*?{_OPTION}\s*{GROUP}": rf"{_HEADING}\1{_BREAK}",
        r"\\begin\{abstract\}": f"{_HEADING}Abstract{_BREAK}",
        r"\\end\{abstract\}|\\(?:begin|end)\{(?:figure|table)\*?\}(?:\[\w*!?\w*\])?|\\par\b": _BREAK,
        r"\\begin\{thebibliography\}\{[^{}]*\}": f"{_HEADING}References{_BREAK}",
        rf"\\bibitem{_OPTION}\s*{GROUP}": rf"{_BREAK}[\1] ",
        rf"\\(?:title|caption){_OPTION}\s*{GROUP}": rf"{_BREAK}\1{_BREAK}",
        rf"\\[a-z]{{0,12}}cite[a-z]{{0,12}}\*?{_OPTION}\s*{GROUP}": r"[\1]",
        rf"\\(?:eq|auto|[cC])?ref\s*{GROUP}": r"(\1)",
        rf"\\(?:label|includegraphics|[vh]space|bibliography(?:style)?|cline|cmidrule|color|usepackage|documentclass"
        rf"|author|affiliation|email|date|thanks)\*?{_OPTION}\s*{GROUP}": "",
        r"\\multi(?:column|row)\{[^{}]*\}\{[^{}]*\}|\\textcolor\{[^{}]*\}|\\(?:left|right|[bB]igg?)\b\.?": "",
        r"\\(?:begin|end)\{[^{}]*\}|\\\\(?:\[[^\]\n]{0,12}\])?|\\[,;: ]|(?<!\\)[~&]": " ",
        rf"\\(?:SI|qty)range{_OPTION}{GROUP}{GROUP}{GROUP}": r"\1 to \2 \3",
        rf"\\href{GROUP}": "",
        rf"\\footnote{_OPTION}\s*{GROUP}": r" \1",
        rf"\\(?:SI|qty){_OPTION}{GROUP}{GROUP}": r"\1 \2",
        rf"\\[dt]?frac{GROUP}{GROUP}": r"(\1)/(\2)",
        r"\((\w+)\)(?=/\()|(?<=/)\((\w+)\)": r"\1\2",
        rf"\\sqrt{GROUP}": r"√(\1)",
        r"(?<!\\)\$|\\[][()!-]|\\[`'\"^~=.]": "",
        r"---": "—",
        r"--": "–",
        r"``|''": '"',
    }.items()
]


def parse_tex(source: str, name: str, opener: Opener) -> Document:
    """Raises InputError for an input that is missing, circular or outside the folder, or a source past the limit."""
    inputs = _Inputs(opener, source)
    marked = with_macros(_UNREAD.sub("", inputs.inline(_SEARCH_PATH.sub("", source), (name,))), name)
    titled = re.search(rf"\\title{_OPTION}\s*{GROUP}", marked)
    preamble, begun, body = marked.partition("\\begin{document}")
    if begun:
        kept = re.findall(rf"((?:{_MARK.pattern}[^{_PLACE}]*?)\\title{_OPTION}\s*{GROUP})", preamble)
        marked = (f"{_PLACE}{kept[0][1]}{_PLACE}{kept[0][2]}{_BREAK}" if kept else "") + body
    lines = list(_lines(_plain(marked.partition("\\end{document}")[0]), inputs.places))
    title = _MARK.sub(" ", _plain(titled[1])) if titled else next((line.text for line in lines if line.text), name)
    return assemble(title.replace(_BREAK, " "), lines)


def _too_long(name: str) -> InputError:
    return InputError(f"{name}: expands to more than the limit of {MAX_SOURCE:,} characters.")


class _Inputs:
    """The files of one document, with the name of each line that was read and a count of their characters."""

    def __init__(self, opener: Opener, main: str) -> None:
        self.opener = opener
        self.folders = ["", *re.findall(r"\{([\w-][\w/-]*)\}", "".join(_SEARCH_PATH.findall(main)))]
        self.places: list[str] = []
        self.size = 0

    def inline(self, source: str, stack: tuple[str, ...]) -> str:
        """The last file of the stack without comments, with its inputs in place and a mark before each line."""
        self._spend(len(source), stack)
        source = re.sub(f"[{_HEADING}-{_PLACE}]", "", source)
        source = re.sub(r"\\(?:url|href)\{[^{}\s]*\}", lambda link: re.sub(r"(?<!\\)%", r"\\%", link[0]), source)
        source = re.sub(r"(?<!\\)((?:\\\\)*+)%.*", r"\1%", source)
        source = _UNREAD.sub(lambda unread: "%\n" * unread[0].count("\n"), source)
        optional = {name.removesuffix(".tex") for name in re.findall(r"\\IfFileExists\{([^{}]*)\}", source)}
        parts = []
        for number, row in enumerate(source.split("\n"), 1):
            if not row.strip():
                parts.append(_BREAK)
                continue
            mark = f"{_PLACE}{len(self.places)}{_PLACE}"
            self.places.append(f"line {number}" if len(stack) == 1 else f"{stack[-1]} line {number}")
            included = partial(self._included, stack=stack, row=number, optional=optional, mark=mark)
            parts.append(mark + _INPUT.sub(included, row if row.endswith("\\%") else row.removesuffix("%")))
            if "\\end{document}" in row or "\\endinput" in row:
                break
        return " ".join(parts)

    def _included(self, command: re.Match[str], stack: tuple[str, ...], row: int, optional: set[str], mark: str) -> str:
        """What an input stands for, then the `mark` of the line that goes on after it."""
        where, name = f"{stack[-1]}:{row}", (command[2] or command[3] or command[4]).strip()
        wanted = posixpath.normpath(posixpath.join(command[1] or "", name))
        if wanted.startswith(("/", "../", "~")):
            raise InputError(f"{where}: {command[0]} leads outside the document's folder. Copy the file into it.")
        for path in (f"{wanted}.tex", wanted):
            if path in stack:
                raise InputError(f"{where}: {path} includes itself.")
            for folder in self.folders:
                self._spend(_LOOKUP, stack)
                if (text := self.opener(posixpath.join(folder, path))) is not None:
                    return self.inline(re.sub(r"\\(?:begin|end)\{document\}", "", text), (*stack, path)) + mark
        if _DISPENSABLE.fullmatch(wanted) or wanted.removesuffix(".tex") in optional:
            return ""
        raise InputError(f"{where}: the file of {command[0]} is missing. Put it beside the document.")

    def _spend(self, characters: int, stack: tuple[str, ...]) -> None:
        self.size += characters
        if self.size > MAX_SOURCE or len(stack) > _MAX_DEPTH:
            raise _too_long(stack[0])


class _Macro(NamedTuple):
    arguments: re.Pattern[str]  # what must follow its name, with a group for each
    default: str  # of an optional first argument
    pieces: list[str]  # its body, with the number of an argument in every second place


def _definitions(source: str) -> dict[str, _Macro]:
    """Without those that use themselves or TeX's internals, which set layout and hold no prose."""
    macros: dict[str, _Macro] = {}
    for match in _DEFINITION.finditer(source):
        name, default, body = match[1], match[3], _MARK.sub("", match[5])
        if "\\@" in body or name in _COMMAND.findall(body) or (name in macros and match[0].startswith("\\provide")):
            continue
        arity = min(9, int(match[2] or len(match[4] or "") // 2))
        arguments = [rf"\s*{GROUP}"] * arity
        if arity and default is not None:
            arguments[0] = r"(?:\[([^\]]{0,200})\])?"
        if arity:  # `\langle#1` must not become `\langlea`
            body = re.sub(r"\\[A-Za-z]++(?=#|$)", r"\g<0>{}", body)
        pieces = re.split(rf"#([1-{arity}])", body) if arity else [body]
        macros[name] = _Macro(re.compile("".join(arguments)), default or "", pieces)
    return macros


def with_macros(source: str, name: str) -> str:
    """Expand the document's own macros, which often hold its numbers and the name of its method."""
    macros, source = _definitions(source), _DEFINITION.sub("", source)
    room = MAX_SOURCE
    for _ in range(_MAX_DEPTH):
        parts, at = [], 0
        for use in _COMMAND.finditer(source):
            macro = macros.get(use[1])
            if not macro or use.start() < at or not (given := macro.arguments.match(source, use.end())):
                continue
            values = given.groups(macro.default)
            body = [values[int(piece) - 1] if index % 2 else piece for index, piece in enumerate(macro.pieces)]
            if (room := room - len(body) - sum(map(len, body))) < 0:
                raise _too_long(name)
            parts += [source[at : use.start()], *body]
            at = given.end()
        if not parts:
            break
        source = "".join(parts) + source[at:]
    return source


def _plain(source: str) -> str:
    def rows(table: re.Match[str]) -> str:
        body = re.split(r"\\\\(?:\[[^\]\n]{0,12}\])?|\\tabularnewline", table[3])
        return _BREAK + "".join(_ROW + re.sub(r"(?<!\\)&", " | ", row) for row in body) + _BREAK

    text = _TABLE.sub(rows, source)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    known, symbols = get_default_latex_context_db(), dict(_SYMBOLS)

    def symbol(macro: re.Match[str]) -> str:
        if macro[1] not in symbols:
            shown = getattr(known.get_macro_spec(macro[1]), "simplify_repl", None)
            symbols[macro[1]] = shown if isinstance(shown, str) and "%" not in shown else ""
        return symbols[macro[1]]

    text = re.sub(r"\\([A-Za-z]+)\*?", symbol, text)
    text = re.sub(r"(?<=[_^])\{([^{}=+,<]*+[=+,<][^{}]*+)\}", r"(\1)", text)
    return re.sub(r"\\([%&#_${}])|[{}]", r"\1", text)


def _lines(text: str, places: list[str]) -> Iterator[Line]:
    place = "line 1"
    for block in re.split(f"(?=[{_HEADING}{_ROW}{_BREAK}])", text):
        if block.startswith((_HEADING, _ROW)):
            marks = _MARK.findall(block)
            place = places[int(marks[-1])] if marks else place
            if content := _MARK.sub(" ", block[1:]).strip():
                yield Line(content, place, "heading" if block[0] == _HEADING else "row")
            continue
        yield Line("", place)
        for index, part in enumerate(_MARK.split(block.removeprefix(_BREAK))):
            if index % 2:
                place = places[int(part)]
            elif part.strip():
                yield Line(part, place)
