"""One way in for every kind of document."""

import io
import os
import posixpath
from pathlib import Path

from ledger.documents.archive import is_archive, main_file, unpack
from ledger.documents.document import MAX_CHARACTERS, Document, require_short
from ledger.documents.plain import parse_text
from ledger.records.errors import InputError
from ledger.records.text import read_bytes, read_text

MAX_BYTES = 64 * 2**20


def read_document(path: Path) -> Document:
    """A PDF, a TeX file with its inputs, a source archive, Markdown or text. Raises InputError."""
    data = read_bytes(path, MAX_BYTES)
    if _is_pdf(data) or is_archive(data):
        return parse_document(data, str(path))
    if path.suffix.lower() == ".pdf":
        raise InputError(f"{path}: is not a PDF, despite its name. Download it again.")
    text = read_text(path, 4 * MAX_CHARACTERS)
    if "\0" in text:
        raise InputError(f"{path}: holds a NUL byte, so it is not PDF, TeX, Markdown, UTF-8 text or a source archive.")
    if path.suffix.lower() not in (".tex", ".ltx") and not text.lstrip().startswith("\\documentclass"):
        return _checked(parse_text(text), str(path))
    from ledger.documents.tex import parse_tex

    def beside(name: str) -> str | None:
        file = path.parent / name
        if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises for a name that is too long
            return None
        if not file.resolve().is_relative_to(path.parent.resolve()):
            raise InputError(f"{path}: {name} leads outside the document's folder. Copy the file into it.")
        return read_text(file)

    return _checked(parse_tex(text, path.name, beside), str(path))


def parse_document(data: bytes, name: str) -> Document:
    """A downloaded PDF or source archive. `name` is for messages. Raises InputError."""
    if _is_pdf(data):
        from ledger.documents.pdf import parse_pdf

        return _checked(parse_pdf(data, name), name)
    if not is_archive(data):
        raise InputError(f"{name}: is neither a PDF nor a source archive.")
    from ledger.documents.tex import MAX_SOURCE, parse_tex

    files = unpack(data, name)
    main = main_file(files, name)
    if _is_pdf(files[main]):
        return parse_document(files[main], name)

    def member(path: str) -> str | None:
        content = files.get(posixpath.join(posixpath.dirname(main), path))
        if content is None:
            return None
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read(MAX_SOURCE + 1)

    return _checked(parse_tex(member(posixpath.basename(main)) or "", posixpath.basename(main), member), name)


def _is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def _checked(document: Document, name: str) -> Document:
    if not any(letter.isalpha() for letter in document.text):
        raise InputError(f"{name}: has no text.")
    require_short(len(document.text), name)
    return document
