"""What an audit found."""

import datetime as dt
from typing import Literal, get_args

from pydantic import Field

from ledger.records.base import Model, PaperId, Record, Slug

Severity = Literal["low", "medium", "high", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
#: The longest quotation, in characters. A published audit must not reproduce the work.
MAX_QUOTE = 400
AUDIT_FILE = "audit.json"


class Finding(Model):
    """One fault, with the words that show it."""

    name: str = Field(description="The kind of fault, such as `ratio-mismatch`.")
    category: Literal["general", "quantum-cs", "other"]
    severity: Severity
    location: str = Field(description="The section and the page or line, or the claim of a patent.")
    evidence: str = Field(min_length=1, max_length=MAX_QUOTE, description="A verbatim quotation, spacing aside.")
    explanation: str = Field("", description="Why it is a fault, with the recomputation if there is one.")
    suggested_fix: str
    recomputed: bool = Field(False, description="Whether arithmetic shows the fault, rather than wording.")
    found_by: str = Field("rules", description="`rules`, or the model that reported it.")

    def at_least(self, severity: Severity) -> bool:
        """Whether it reaches a threshold."""
        return SEVERITIES.index(self.severity) >= SEVERITIES.index(severity)


class Check(Model):
    """One point of the rigour checklist. What the text gives no way to judge is `NOT-ASSESSED`."""

    name: str
    status: Literal["PASS", "PARTIAL", "FAIL", "NOT-APPLICABLE", "NOT-ASSESSED"]
    reason: str
    evidence: str | None = Field(None, max_length=MAX_QUOTE)
    location: str | None = None


class Related(Model):
    """A paper of the ledger that a search for the audited work retrieved."""

    id: PaperId
    title: str
    date: dt.date | None = None
    earlier: bool | None = Field(None, description="Whether it predates the work; null if either date is unknown.")
    cited: bool = Field(False, description="Whether the work mentions its id or title.")
    claims: list[int] = Field([], description="The claims of a patent that retrieved it.")


class Audit(Record):
    """The result of an audit, beside its `report.md`. Only those under `runs/` are published and count as evidence."""

    location = f"runs/*/*/{AUDIT_FILE}"

    kind: Literal["audit"] = "audit"
    run_id: Slug
    pipeline: str
    date: dt.date
    title: str
    paper: PaperId | None = Field(None, description="The audited paper, if it is known.")
    patent: str | None = Field(None, description="The audited patent's publication number, if it is known.")
    text_sha256: str
    coverage: Literal["full-text", "abstract", "claims"]
    llm: str
    findings: list[Finding] = Field([], description="The gravest first.")
    checklist: list[Check] = []
    related: list[Related] = []
    cqe_composite: int | None = None
    not_assessed: list[str] = Field([], description="What this audit did not look at, and why.")
