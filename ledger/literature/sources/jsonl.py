"""JSON Lines: one paper a line. Unknown keys are ignored, so cards and other tools' rows can be read too."""

import io
import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from ledger.literature.sources.entries import Entry, Skipped, Wanted
from ledger.literature.sources.fields import day_of, describe
from ledger.records.errors import InputError
from ledger.records.ids import paper_id
from ledger.records.listing import Announcement
from ledger.records.parse import load_json


def _version(value: Any) -> Any:
    return value.removeprefix("v") or None if isinstance(value, str) else value


class _Row(BaseModel):
    id: str | None = Field(None, validation_alias=AliasChoices("id", "arxiv_id"))
    title: str | None = None
    abstract: str | None = Field(None, validation_alias=AliasChoices("abstract", "summary"))
    abstract_by: Literal["authors", "ledger"] | None = None
    authors: list[str] | str | None = None
    categories: list[str] | str | None = None
    primary_category: str | None = None
    date: str | None = None
    date_kind: str | None = None
    published: str | None = None
    updated: str | None = None
    year: int | None = Field(None, ge=0, le=2999)
    version: Annotated[int | None, BeforeValidator(_version)] = None
    announce_type: Announcement | Literal[""] | None = None
    comment: str | None = Field(None, validation_alias=AliasChoices("comment", "comments"))
    journal_ref: str | None = Field(None, validation_alias=AliasChoices("journal_ref", "journal-ref"))
    doi: str | None = None
    license: str | None = None
    withdrawn: bool | None = None


_AS_GIVEN = {"abstract", "abstract_by", "year", "version", "comment", "journal_ref", "doi", "license", "withdrawn"}


def read_lines(data: bytes, name: str) -> Iterator[Entry]:
    """An entry for each line that is not blank. `name` names the file in reasons."""
    lines = io.BytesIO(data) if b"\n" in data else data.splitlines()
    for number, line in enumerate(lines, 1):  # line by line, so that one bad byte costs one line
        if line := line.removeprefix(b"\xef\xbb\xbf").strip().rstrip(b","):
            entry = _read_line(line)
            yield Skipped(f"{name}:{number}", entry.reason) if isinstance(entry, Skipped) else entry


def read_array(data: bytes, name: str) -> Iterator[Entry]:
    """The same rows as one JSON array, or one row over several lines. Raises InputError if it is not JSON."""
    rows = load_json(data, name)
    for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
        entry = _read_line(json.dumps(row).encode())
        yield Skipped(f"{name}, item {number}", entry.reason) if isinstance(entry, Skipped) else entry


def _read_line(line: bytes) -> Entry:
    try:
        row = _Row.model_validate_json(line)
        if not (spelling := row.id or row.doi):
            return Skipped("", "it has no `id` or `doi`")
        if not row.title:
            return Wanted(paper_id(spelling))
    except ValidationError as error:
        problem = error.errors()[0]
        return Skipped("", f"{problem['loc'][0]}: {problem['msg']}" if problem["loc"] else problem["msg"])
    except InputError as error:
        return Skipped("", str(error))
    # A day of crawling or of announcement is not the day of submission.
    submitted = row.date if (row.date_kind or "").strip().lower() == "submitted" else None
    written = {"published": row.published or submitted, "updated": row.updated}
    dates = {key: day_of(value) for key, value in written.items() if value}
    if unread := next((key for key, value in dates.items() if not value), None):
        return Skipped("", f"{unread}: {written[unread]!r:.40} is not a date such as 2025-10-31")
    categories = re.split(r"[\s,;]+", row.categories) if isinstance(row.categories, str) else row.categories or []
    return describe(
        spelling,
        row.title,
        authors=row.authors or (),
        categories=[row.primary_category or "", *categories],
        announcement=row.announce_type or None,
        **dates,
        **{key: getattr(row, key) for key in _AS_GIVEN},
    )
