"""A document as plain text that remembers its sections, and the page or line from which each part came."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ledger.records.errors import InputError
from ledger.records.markdown import one_line
from ledger.records.serial import digest

MAX_CHARACTERS = 2_000_000
Role = Literal["front", "abstract", "background", "body", "conclusion", "references"]
_ROLES: dict[Role, re.Pattern[str]] = {
    "abstract": re.compile(r"abstract$", re.I),
    "background": re.compile(r"introduction|background|motivation|preliminar|(related|previous|prior) work", re.I),
    "conclusion": re.compile(r"conclu|summary|outlook|discussion|future work", re.I),
    "references": re.compile(r"(references|bibliography|literature cited|works cited)$", re.I),
}
_GAPS: dict[tuple[str | None, str], str] = {("prose", "prose"): " ", ("row", "row"): "\n"}
_SECTION_NUMBER = re.compile(r"^(?:[IVX]+\.|[A-Z]\.|\d+(?:\.\d+)*\.?)\s+")


class Line(NamedTuple):
    """What a reader yields. A line without text ends a paragraph; a row keeps its line and parts its cells with `|`."""

    text: str
    place: str
    kind: Literal["prose", "heading", "row"] = "prose"


@dataclass(frozen=True)
class Section:
    """`Document.text[start:end]`, without its heading. What precedes the first heading has no title."""

    title: str
    start: int
    end: int

    @property
    def role(self) -> Role:
        """What its title says that it is."""
        title = _SECTION_NUMBER.sub("", self.title)
        return next((role for role, words in _ROLES.items() if words.match(title)), "body" if title else "front")


@dataclass(frozen=True)
class Document:
    """In `text` a paragraph is one line, a table has one line a row, and a blank line follows each."""

    title: str
    text: str
    sections: tuple[Section, ...]
    places: tuple[tuple[int, str], ...]  # where in `text` each page or line starts, and its name

    @cached_property
    def sha256(self) -> str:
        """The hash of the text."""
        return digest(self.text.encode())

    def text_of(self, section: Section) -> str:
        """A section's paragraphs."""
        return self.text[section.start : section.end].strip()

    def place(self, offset: int) -> str:
        """Such as `page 3`, `line 12` or `methods.tex line 12`."""
        return self.places[max(0, bisect_right(self.places, offset, key=lambda place: place[0]) - 1)][1]

    def locate(self, offset: int) -> str:
        """Such as `III. Results, page 3`."""
        title = next((section.title for section in self.sections if offset < section.end), "")
        return f"{title[:80]}, {self.place(offset)}" if title else self.place(offset)

    def find(self, quotation: str) -> tuple[int, int] | None:
        """The start and end of a quotation, ignoring case and spacing."""
        letters, offsets = self._letters
        wanted = "".join(quotation.split()).casefold()
        at = letters.find(wanted) if wanted else -1
        return None if at < 0 else (offsets[at], offsets[at + len(wanted) - 1] + 1)

    @cached_property
    def _letters(self) -> tuple[str, "array[int]"]:
        """The text without case or spacing, and where in the text each of its letters stands."""
        offsets = (at for at, letter in enumerate(self.text) if not letter.isspace() for _ in letter.casefold())
        return "".join(self.text.split()).casefold(), array("l", offsets)


def require_short(characters: int, name: str) -> None:
    """Raises InputError for more text than a document may have."""
    if characters > MAX_CHARACTERS:
        raise InputError(f"{name}: has more text than the limit of {MAX_CHARACTERS:,} characters.")


def assemble(title: str, lines: Iterable[Line]) -> Document:
    """Join a reader's lines into paragraphs and sections."""
    parts: list[str] = []
    places: list[tuple[int, str]] = []
    sections: list[Section] = []
    heading, start, size, before = "", 0, 0, None
    for line in lines:
        if not (text := one_line(line.text)):
            before = None
            continue
        gap = _GAPS.get((before, line.kind), "\n\n") if parts else ""
        if line.kind == "heading":
            if size or heading:
                sections.append(Section(heading, start, size))
            heading, start = text, size + len(gap) + len(text)
        if not places or places[-1][1] != line.place:
            places.append((size + len(gap), line.place))
        parts += [gap, text]
        size, before = size + len(gap) + len(text), line.kind
    return Document(one_line(title)[:300], "".join(parts), (*sections, Section(heading, start, size)), tuple(places))
