"""A draft's frame: a plain article, and the same words in a journal's class."""

import re
from collections.abc import Sequence

from ledger.records.errors import InputError
from ledger.records.journal import journal
from ledger.writing.tex import GROUP, OPTION
from ledger.writing.trace import DEFINITIONS
from ledger.writing.typeset import is_installed

TO_DO = r"\emph{To be completed by the authors.}"
_CLASS = re.compile(r"^[ \t]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{[^{}]*\}", re.M)
_FRONT = re.compile(rf"\\(title|author|affiliation|affil|address|email|ead|homepage|date){OPTION}?\s*{GROUP}", re.S)
_ABSTRACT = re.compile(r"\\begin\{abstract\}(.*?)\\end\{abstract\}", re.S)
_BACK = re.compile(
    r"^\\(?:begin\{(?:thebibliography|acknowledge?ments)\}|bibliography|printbibliography|appendix|end\{document\}"
    r"|section\*?\{(?:(?:Data|Code) availability|Author contributions|Competing|Acknowledg|References))",
    re.M | re.I,
)
_METHODS = re.compile(r"^\\section\*?\{Methods?\}.*?(?=^\\section|\Z)", re.M | re.S)


def article(title: str, abstract: str, body: Sequence[str], header: str = "") -> str:
    """A whole file from pieces of TeX. It needs only TeX Live's base and recommended packages."""
    lines = [
        header,
        r"\documentclass{article}",
        r"\usepackage{geometry}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage{amssymb,mathptmx,helvet,courier,booktabs,xcolor}",
        DEFINITIONS if header else "",
        r"\begin{document}",
        rf"\title{{{title}}}",
        r"\author{Authors to be named}",
        r"\date{}",
        r"\maketitle",
        f"\\begin{{abstract}}\n{abstract}\n\\end{{abstract}}" if abstract else "",
    ]
    return "\n\n".join(["\n".join(filter(None, lines)), *filter(None, body), "\\end{document}\n"])


def convert(source: str, name: str) -> tuple[str, list[str]]:
    """The source in a journal's class and order, and what its authors should know. Raises InputError."""
    style, notes = journal(name), []
    preamble, begun, body = source.partition(r"\begin{document}")
    if not begun or not _CLASS.search(preamble):
        raise InputError(r"The draft has no \documentclass or no \begin{document}. Give the main file.")
    tex_class, options = style.tex_class, f"[{style.options}]" * bool(style.options)
    if tex_class != "article" and not is_installed(f"{tex_class}.cls"):
        notes.append(f"The class {tex_class} is not installed here, so this is a plain article.")
        tex_class, options = "article", ""
    opening, rest = body[: (at := _opening_end(body))], body[at:]
    front: list[tuple[str, str]] = []

    def take(match: re.Match[str]) -> str:
        if "%" in match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()].replace(r"\%", ""):
            return match[0]
        front.append((match[1], match[2]) if match.re is _FRONT else ("abstract", match[1].strip()))
        return ""

    preamble, opening = (_FRONT.sub(take, _ABSTRACT.sub(take, part)) for part in (preamble, opening))
    opening = re.sub(r"\\maketitle|\\(?:begin|end)\{frontmatter\}", "", opening)
    preamble = _CLASS.sub(lambda _: rf"\documentclass{options}{{{tex_class}}}", preamble, count=1)
    if tex_class != "article":  # the class sets the page
        preamble = re.sub(rf"\\usepackage{OPTION}?\{{(?:geometry|fullpage|authblk)\}}\n?", "", preamble)
    if tex_class == "quantumarticle" and "hyperref" not in preamble:  # some releases load it too late for LaTeX
        preamble = preamble.rstrip() + "\n\\usepackage{hyperref}"
    back = match.start() if (match := _BACK.search(rest)) else len(rest)
    main, ending = rest[:back], rest[back:]
    if style.methods_last and (methods := _METHODS.search(main)):
        main = main[: methods.start()] + main[methods.end() :] + methods[0]
    for statement in style.statements:
        if statement.rstrip("s") not in source.lower():
            main += f"\\section*{{{statement.capitalize()}}}\n{TO_DO}\n\n"
            notes.append(f"The statement on {statement} is left for the authors to write.")
    comments = "".join(f"% {note}\n" for note in notes)
    opening = "\n\n".join(filter(None, [_front(tex_class, front), opening.strip()]))
    return f"{comments}{preamble.rstrip()}\n{begun}\n{opening}\n\n{main}{ending}", notes


def _opening_end(body: str) -> int:
    match = re.search(r"^[ \t]*\\(?:section|end\{document\})", body, re.M)
    return match.start() if match else len(body)


def _front(tex_class: str, front: list[tuple[str, str]]) -> str:
    """Each address follows the author whom it followed before."""
    fields = dict(front)
    people: list[str] = []
    address = {
        "revtex4-2": "affiliation",
        "quantumarticle": "affiliation",
        "elsarticle": "address",
        "iopart": "address",
    }
    for command, value in front:
        if command == "author":
            people += [name.strip() for name in re.split(r"\\and\b", value)]
        elif command not in ("title", "abstract", "date") and people:
            people[-1] += f"\0{value}"
    groups = [person.split("\0") for person in people or ["Authors to be named"]]
    if tex_class in address:
        authors = [
            rf"\author{{{name}}}" + "".join(rf"\{address[tex_class]}{{{place}}}" for place in places)
            for name, *places in groups
        ]
        authors[-1] += r"\affiliation{Affiliation to be named}" * (tex_class == "revtex4-2" and not groups[-1][1:])
    else:
        names = [name + "".join(rf"\thanks{{{place}}}" for place in places) for name, *places in groups]
        authors = [r"\author{" + (", " if tex_class == "IEEEtran" else r" \and ").join(names) + "}"]
    head = [rf"\title{{{fields.get('title', '')}}}", *authors]
    head += [rf"\date{{{fields['date']}}}"] if "date" in fields and (fields["date"] or tex_class == "article") else []
    abstract = [f"\\begin{{abstract}}\n{fields['abstract']}\n\\end{{abstract}}"] if "abstract" in fields else []
    if tex_class == "elsarticle":
        return "\n".join([r"\begin{frontmatter}", *head, *abstract, r"\end{frontmatter}"])
    early = tex_class in ("revtex4-2", "iopart")
    return "\n".join([*head, *abstract, r"\maketitle"] if early else [*head, r"\maketitle", *abstract])
