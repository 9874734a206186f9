"""The text layer of a PDF."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2

from ledger.documents.document import Document, Line, assemble, require_short
from ledger.documents.plain import split_heading
from ledger.records.errors import InputError

MAX_PAGES = 500
_MIN_LETTERS_A_PAGE = 40  # a scan may still carry a stamp or a page number as text
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_BROKEN_WORD = re.compile(r"\b(\w*)[\ufffe\x02](\w*)")  # PDFium's mark for a hyphen at the end of a line
_FIRST_REFERENCE = re.compile(r"\[1\] [A-Z]")
_CAPTION = re.compile(r"(?:FIG(?:URE|\.)|Fig(?:ure|\.)|TABLE|Table) [\dIVX]+[.:] [A-Z(]")


def parse_pdf(data: bytes, name: str) -> Document:
    """Raises InputError for a damaged, locked or overlong PDF, and for a scan."""
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"{name}: has {len(pdf):,} pages, and the limit is {MAX_PAGES}.")
            pages: list[str] = []
            for page in pdf:
                pages.append(_page_text(page))
                require_short(sum(map(len, pages)), name)
            title = pdf.get_metadata_value("Title").strip()
            outline = {_key(entry.get_title()) for entry in pdf.get_toc()} - {_key(title), ""}
    except (pypdfium2.PdfiumError, UnicodeDecodeError) as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged"
        raise InputError(f"{name}: the PDF {cause}. Save a readable copy, or give its source.") from error
    readable = sum(len(re.findall(r"[^\W\d]", page)) >= _MIN_LETTERS_A_PAGE for page in pages)
    if 4 * readable < len(pages) or not readable:
        raise InputError(
            f"{name}: {'most pages have' if readable else 'has'} no text, so it is probably a scan. "
            "Run OCR on it (with ocrmypdf, for example), or give its source."
        )
    whole = "\n".join(pages).lower()
    hyphenated = set(re.findall(r"\b\w+-\w+", whole))

    def mend(word: re.Match[str]) -> str:
        kept = f"{word[1]}-{word[2]}"
        return kept if kept.lower() in hyphenated or not word[2][:1].islower() else word[1] + word[2]

    rows = [[row.strip() for row in _BROKEN_WORD.sub(mend, page).splitlines() if row.strip()] for page in pages]
    if not title or _key(title) not in _key(" ".join(pages[:2])):  # often the name of a file or of a template
        title = next((row for page in rows for row in page if len(row.split()) > 2 and "arXiv:" not in row), name)
    return assemble(title, _lines(rows, outline, _key(title)))


def _page_text(page: pypdfium2.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return text.get_text_range().translate(_LIGATURES)


def _key(text: str) -> str:
    """The letters of a heading or a running head, without its number."""
    return re.sub(r"[^a-z]", "", re.sub(r"^(?:[IVX]+|[A-Z])\. ", "", text).lower())


def _lines(pages: list[list[str]], outline: set[str], title: str) -> Iterator[Line]:
    edges = Counter(key for page in pages for key in {_key(row) for row in page[:1] + page[-1:]})
    running = {key for key, times in edges.items() if times >= max(3, len(pages) // 3)}
    before = "."
    for number, page in enumerate(pages, 1):
        place = f"page {number}"
        for index, row in enumerate(page):
            key = _key(row)
            if index in (0, len(page) - 1) and (key in running or row == str(number)):
                continue
            if _FIRST_REFERENCE.match(row) and number > 1 and _key(before) != "references":
                yield Line("References", place, "heading")
            if _CAPTION.match(row) or (before.endswith(".") and len(before) < 40 and row[0].isupper()):
                yield Line("", place)
            if key in outline and len(key) > 3 and not row[0].islower() and not row.endswith((".", ",")):
                yield Line(row, place, "heading")
            else:
                yield from split_heading(row, place, not row[0].islower() and not (outline and row[0].isdigit()))
            if number == 1 and len(key) > 3 and title.endswith(key):
                yield Line("", place)
            before = row
