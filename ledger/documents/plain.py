"""Markdown and plain text, whose wording is kept as it is."""

import re
from collections.abc import Iterator

from ledger.documents.document import Document, Line, assemble

_NAMED = (
    r"(?:abstract|introduction|background|related work|preliminaries|(?:materials and )?methods?|methodology|results"
    r"|results and discussion|experiments|discussion|conclusions?|summary|outlook|limitations|acknowledge?ments?"
    r"|references|bibliography|(?:data|code|data and code) availability(?: statement)?)"
)
_NUMBER = r"(?:[IVX]{1,5}\.|\d{1,2}(?:\.\d{1,2})*\.?)"
_HEADING = re.compile(
    rf"(?i:(?:{_NUMBER} )?{_NAMED}[:.]?)"
    r"|(?:[IVX]{1,5}\.|[A-H]\.|APPENDIX(?: [A-Z][:.]?)?) [A-Z][A-Z ,:&/()-]{4,70}"
    r"|(?:\d{1,2}(?:\.\d{1,2})*\.|\d(?:\.\d{1,2})*|Appendix [A-Z][:.]) [A-Z][A-Za-z-]{2,}(?: [A-Za-z-]+){0,7}"
)
_RUN_IN = re.compile(r"[*_]{0,2}(Abstract|ABSTRACT)[*_]{0,2}(?: ?[.:—–]| -|(?= [A-Z]))[*_]{0,2} ?(.+)")
_MARKED = re.compile(r"#{1,6} +(.+?)[ #]*")
_RULE = re.compile(r"[-=~|:+ ]{3,}")
_ITEM = re.compile(r"[-*+•] +\S|\[\d+\] +[A-Z]")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.*\n){0,60}?(?:---|\.\.\.)\n")
#: A comment or fenced code. One that is never closed is text, so that it cannot hide the rest of the paper.
_UNREAD = re.compile(r"<!--(?:(?!<!--).){0,20000}?-->|^ *(`{3,5}+|~~~(?!~))[^`\n]*\n.*?^ *\1[`~]*", re.S | re.M)


def split_heading(text: str, place: str, may_head: bool) -> Iterator[Line]:
    """A line of unmarked text as a heading, as prose, or as both if an abstract starts on the line of its heading."""
    if match := _RUN_IN.fullmatch(text):
        yield from (Line(match[1], place, "heading"), Line(match[2], place))
    else:
        yield Line(text, place, "heading" if may_head and _HEADING.fullmatch(text) else "prose")


def parse_text(text: str) -> Document:
    """The title is that of the front matter, or else the first line. Comments and fenced code are left out."""
    front = _FRONT_MATTER.match(text)
    titled = re.search(r"^title:(.*)", front[0], re.M) if front else None
    if front:
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = list(_lines(_UNREAD.sub(lambda unread: "\n" * unread[0].count("\n"), text)))
    first = next((line.text for line in lines if line.text), "")
    title = titled[1].strip().strip("\"'") if titled else ""
    return assemble(title or (first if len(first) <= 200 else first[:80] + "…"), lines)


def _lines(text: str) -> Iterator[Line]:
    rows = [row.strip() for row in text.split("\n")]
    started = False
    for index, row in enumerate(rows):
        place = f"line {index + 1}"
        before, after = rows[index - 1] if index else "", rows[index + 1] if index + 1 < len(rows) else ""
        if not row:
            if before:
                yield Line("", place)
        elif _RULE.fullmatch(row):
            continue
        elif (marked := _MARKED.fullmatch(row[:500])) or (not before and re.fullmatch(r"={3,}|-{3,}|~{4,}", after)):
            title = marked[1] if marked else row
            is_title = not started and not _HEADING.fullmatch(title)
            yield from (Line(title, place, "prose" if is_title else "heading"), Line("", place))
        elif _is_row(row) and (_is_row(before) or _is_row(after) or _RULE.fullmatch(after) or _RULE.fullmatch(before)):
            yield Line(row.replace("\t", " | "), place, "row")
        else:
            if _ITEM.match(row):
                yield Line("", place)
            yield from split_heading(row, place, not before or before.endswith("."))
        started = started or bool(row)


def _is_row(row: str) -> bool:
    return (row.startswith("|") and row.endswith("|")) or " | " in row or row.count("\t") in range(1, 9)
