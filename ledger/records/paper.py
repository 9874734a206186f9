"""A paper as its source describes it."""

import datetime as dt
from typing import Literal

from pydantic import Field

from ledger.records.base import Model, PaperId


class Paper(Model):
    """Bibliographic facts. A field that the source did not give is empty, never guessed."""

    id: PaperId
    title: str = Field(min_length=1)
    authors: list[str] = []
    abstract: str = ""
    abstract_by: Literal["authors", "ledger"] = Field(
        "authors", description="`ledger` marks a summary written for this project: never quote it as the authors'."
    )
    categories: list[str] = Field([], description="The primary category first.")
    published: dt.date | None = Field(None, description="When the first version was submitted.")
    updated: dt.date | None = Field(None, description="When this version was submitted.")
    year: int | None = Field(None, description="For sources that give no full date.")
    version: int | None = Field(None, ge=1)
    comment: str | None = None
    journal_ref: str | None = None
    doi: str | None = None
    license: str | None = None
    withdrawn: bool = False

    @property
    def date(self) -> str:
        """As much as is known of when it appeared: `2025-10-03`, `2025-10`, `2025` or nothing."""
        return str(self.published or month_of(self.id) or self.year or "")


def month_of(paper: str) -> str:
    """The month in which an arXiv id was announced, as `2025-10`. Empty for a DOI. arXiv began in 1991."""
    if paper.startswith("doi:"):
        return ""
    digits = paper.rpartition("/")[2]
    return f"{19 if digits >= '91' else 20}{digits[:2]}-{digits[2:4]}"
