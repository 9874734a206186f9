"""A draft's title, authors and abstract: taken out of its source, and written as another class wants them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ledger.writing.tex import GROUP, environment, without_comments

NO_AUTHORS = "Authors to be named"
_PLACES, _EMAILS, _NOTES = (
    ("affiliation", "affil", "address"),
    ("email", "ead"),
    ("altaffiliation", "homepage", "thanks"),
)
_COMMANDS = "|".join(("title", "author", "date", *_PLACES, *_EMAILS, *_NOTES))
_ABSTRACT = environment("abstract").pattern
_FRONT = re.compile(
    rf"\\({_COMMANDS})\s*(?:\[([^\]\n]*)\])?\s*{GROUP}|{_ABSTRACT}|\\maketitle|\\(?:begin|end)\{{frontmatter\}}",
    re.S,
)
#: Each class's commands for an address, an e-mail address and a note. The other classes get footnotes.
_AFTER_AUTHOR = {
    "revtex4-2": ("affiliation", "email", "thanks"),
    "quantumarticle": ("affiliation", "email", "thanks"),
    "elsarticle": ("address", "ead", "address"),
    "iopart": ("address", "ead", "address"),
}


class Item(NamedTuple):
    r"""Such as `\author[1,2]{Ada}`."""

    command: str
    marks: frozenset[str]
    tex: str


@dataclass
class _Author:
    name: str
    marks: frozenset[str] = frozenset()
    places: list[str] = field(default_factory=list)
    emails: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def take_front(source: str) -> tuple[str, list[Item]]:
    """The source without its front matter, and the items of that in order."""
    rest, items, done = [], [], 0
    for match in _FRONT.finditer(without_comments(source)):
        rest.append(source[done : match.start()])
        done = match.end()
        if match[1]:
            marks = frozenset(re.findall(r"[^\s,]+", match[2] or ""))
            items.append(Item(match[1], marks, source[match.start(3) : match.end(3)]))
        elif match[4] is not None:
            items.append(Item("abstract", frozenset(), source[match.start(4) : match.end(4)].strip()))
    return "".join(rest) + source[done:], items


def front_matter(tex_class: str, items: Sequence[Item]) -> str:
    r"""From `\title` to `\maketitle`, in the commands and the order of the class."""
    fields = {item.command: item.tex for item in items}
    head = [rf"\title{{{fields.get('title', '')}}}", *_byline(tex_class, _authors(items))]
    if "date" in fields and (fields["date"] or tex_class == "article"):
        head.append(rf"\date{{{fields['date']}}}")
    abstract = [f"\\begin{{abstract}}\n{fields['abstract']}\n\\end{{abstract}}"] if "abstract" in fields else []
    if tex_class == "elsarticle":
        return "\n".join([r"\begin{frontmatter}", *head, *abstract, r"\end{frontmatter}"])
    is_early = tex_class in ("revtex4-2", "iopart")
    return "\n".join([*head, *abstract, r"\maketitle"] if is_early else [*head, r"\maketitle", *abstract])


def _authors(items: Sequence[Item]) -> list[_Author]:
    """An address belongs to the authors who bear its mark or else, as in REVTeX, to all since the last address."""
    authors, group = list[_Author](), list[_Author]()
    for command, marks, tex in items:
        if command == "author":
            named = [_Author(name.strip(" \t"), marks) for name in re.split(r"\\and\b", tex)]
            group = named if group and group[-1].places else group + named
            authors += named
        elif command in _PLACES:
            for author in [author for author in authors if author.marks & marks] or group:
                author.places.append(tex)
        elif authors and command in (*_EMAILS, *_NOTES):
            (authors[-1].emails if command in _EMAILS else authors[-1].notes).append(tex)
    return authors or [_Author(NO_AUTHORS)]


def _byline(tex_class: str, authors: Sequence[_Author]) -> list[str]:
    def commands(name: str, values: Sequence[str]) -> str:
        return "".join(rf"\{name}{{{value}}}" for value in values)

    if tex_class not in ("revtex4-2", "elsarticle"):  # which read an e-mail address verbatim
        authors = [replace(one, emails=[re.sub(r"(?<!\\)_", r"\\_", email) for email in one.emails]) for one in authors]
    if tex_class not in _AFTER_AUTHOR:
        names = [
            author.name + commands("thanks", [*author.places, *author.notes, *author.emails]) for author in authors
        ]
        return [commands("author", [(", " if tex_class == "IEEEtran" else r" \and ").join(names)])]
    place, email, note = _AFTER_AUTHOR[tex_class]
    lines = [
        commands("author", [author.name])
        + commands(email, author.emails)
        + commands(note, author.notes)
        + commands(place, author.places)
        for author in authors
    ]
    if tex_class == "revtex4-2" and not authors[-1].places:  # or the class leaves the names out
        lines.append(commands(place, ["Affiliation to be named"]))
    return lines
