"""A draft as it lies on disk."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ledger.documents.document import Document
from ledger.documents.read import read_document
from ledger.documents.tex import parse_tex
from ledger.records.errors import InputError
from ledger.records.text import read_text
from ledger.writing.layout import article
from ledger.writing.tex import RESULT, text, without_comments
from ledger.writing.trace import SOURCE

#: In the name of a person's version of a file that was written anew.
EDITED = ".edited-"
_INPUT = re.compile(r"\\(?:(?:input|include)\s*\{([^{}]+)\}|input +([\w./-]+))(?:[ \t]*\n)?")


@dataclass(frozen=True)
class Draft:
    """`files` holds the TeX source by name, the main file first. It is empty for a PDF, Markdown or text."""

    path: Path
    document: Document
    files: Mapping[str, str]

    @cached_property
    def source(self) -> str:
        """One TeX file: the source with its inputs in place, or else the document's words as an article."""
        if self.files:
            others = dict(self.files)
            return _inlined(others.pop(self.path.name), others)
        parts = {section: self.document.text_of(section) for section in self.document.sections}
        abstract = " ".join(text(words) for section, words in parts.items() if section.role == "abstract")
        body = [
            piece
            for section, words in parts.items()
            if section.role != "abstract"
            for piece in (section.title and rf"\section*{{{text(section.title)}}}", *map(text, words.split("\n")))
        ]
        title = text(self.document.title)
        return article(title, abstract, [piece for piece in body if piece and piece != title])

    @property
    def is_traced(self) -> bool:
        """Whether its numbers are meant to name their records."""
        return bool(self.files and (SOURCE.search(self.source) or RESULT.search(without_comments(self.source))))


def _inlined(source: str, files: dict[str, str]) -> str:
    """A file is taken out of `files` where it is first input. TeX reads any later input of it from the disk."""
    parts, done = [], 0
    for match in _INPUT.finditer(without_comments(source)):
        name = posixpath.normpath((match[1] or match[2]).strip())
        if (found := files.pop(f"{name}.tex" if f"{name}.tex" in files else name, None)) is not None:
            read = found[: len(without_comments(found).partition(r"\endinput")[0])]
            parts += [source[done : match.start()], _inlined(read, files).removesuffix("\n"), "\n"]
            done = match.end()
    return "".join(parts) + source[done:]


def is_tex(path: Path) -> bool:
    """Whether a draft's source can be read, and not only its words."""
    return path.suffix.lower() in (".tex", ".ltx")


def draft_in(folder: Path) -> Path:
    """The TeX in a run's folder or in that of its draft. Raises InputError unless there is exactly one."""
    found = [path for path in (*folder.glob("*.tex"), *folder.glob("*_draft/*.tex")) if EDITED not in path.name]
    if len(found) != 1:
        raise InputError(f"{folder} holds {len(found)} drafts. Name the file.")
    return found[0]


def read_draft(path: Path) -> Draft:
    """Raises InputError."""
    document, files = read_document(path), {}

    def beside(name: str) -> str | None:
        if (path.parent / name).is_file():
            files[name] = read_text(path.parent / name)
        return files.get(name)

    if is_tex(path):
        parse_tex(beside(path.name) or "", path.name, beside)
    return Draft(path, document, files)
