"""An audit as Markdown."""

from collections import Counter
from collections.abc import Sequence

from ledger.records.audit import SEVERITIES, Audit, Check, Finding, Related
from ledger.records.ids import paper_url
from ledger.records.markdown import count, escape, join_blocks, link, table

_COVERAGE = {"full-text": "the full text", "abstract": "the abstract only", "claims": "the claims only"}


def tally(findings: Sequence[Finding]) -> str:
    """Such as `3 findings (1 high, 2 medium)`."""
    numbers = Counter(finding.severity for finding in findings)
    parts = ", ".join(f"{numbers[severity]} {severity}" for severity in reversed(SEVERITIES) if numbers[severity])
    return f"{count(len(findings), 'finding')} ({parts})" if findings else "No findings"


def outcome(findings: Sequence[Finding], status: str) -> str:
    """As `tally`, but a run that failed or stopped early never reads as a clean one."""
    if status == "done":
        return tally(findings)
    return f"Incomplete ({status}): " + (f"{tally(findings)} so far" if findings else "what did run found nothing")


def findings_section(findings: Sequence[Finding], heading: str = "## Findings") -> str:
    """Each finding with its quotation, its reason and its remedy."""
    blocks = [heading] + ([] if findings else ["None. The checks are narrow, so this does not show that all is sound."])
    for number, finding in enumerate(findings, 1):
        basis = "Recomputed" if finding.recomputed else f"Found by {escape(finding.found_by)}, from the wording"
        blocks += [
            f"### {number}. {escape(finding.name)} ({finding.severity})",
            f"> {escape(finding.evidence)}",
            f"{basis} ({escape(finding.location)}).",
            escape(finding.explanation),
            f"**Fix:** {escape(finding.suggested_fix)}",
        ]
    return "\n\n".join(filter(None, blocks))


def checklist_section(checks: Sequence[Check]) -> str:
    """A table of the points."""
    rows = [
        (c.name, c.status, escape(c.reason), f"“{escape(c.evidence)}” ({escape(c.location)})" if c.evidence else "")
        for c in checks
    ]
    return f"## Rigour checklist\n\n{table(('Point', 'Status', 'Reason', 'Quotation'), rows)}"


def related_section(related: Sequence[Related], is_patent: bool) -> str:
    """The ledger's nearest papers. For a patent, those that are not known to be earlier are marked."""
    heading = "## Prior art in the ledger" if is_patent else "## Related work in the ledger"
    if not related:
        return f"{heading}\n\nNothing was retrieved. Only the ledger's own papers are searched."
    earlier = {True: "yes", False: "no: not prior art", None: "unknown: not citable"}
    rows = [
        (
            link(paper.id, paper_url(paper.id)),
            escape(paper.title),
            paper.date or "",
            *(
                (earlier[paper.earlier], ", ".join(map(str, paper.claims)))
                if is_patent
                else ("yes" if paper.cited else "not found",)
            ),
        )
        for paper in related
    ]
    header = ("Paper", "Title", "Date", *(("Earlier", "Claims") if is_patent else ("Cited",)))
    return f"{heading}\n\nRanked by shared words, which is a lead to follow and no finding.\n\n{table(header, rows)}"


def audit_report(audit: Audit, pages: Sequence[str], status: str, *, score: str = "", notice: str = "") -> str:
    """`report.md`. `pages` are the stages' own reports, by path from the run's folder."""
    subject = link(audit.paper, paper_url(audit.paper)) if audit.paper else escape(audit.patent or "")
    method = "rules alone" if audit.llm == "none" else f"rules and {escape(audit.llm)}"
    result = f"{outcome(audit.findings, status)} in {_COVERAGE[audit.coverage]}, by {method}."
    blocks = [
        f"# Audit: {escape(audit.title)}",
        f"{subject}{'. ' if subject else ''}{result} {score}".strip(),
        notice,
        findings_section(audit.findings) if audit.findings or status == "done" else "",
        checklist_section(audit.checklist) if audit.checklist else "",
        related_section(audit.related, audit.pipeline == "patent-audit") if audit.related else "",
        "## Not assessed\n\n" + "\n".join(f"- {escape(line)}" for line in audit.not_assessed),
        "## Each stage's report\n\n" + "\n".join(f"- {link(page, page)}" for page in pages) if pages else "",
    ]
    return join_blocks(*blocks)
