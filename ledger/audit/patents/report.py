"""The formal examination as a page."""

from collections.abc import Sequence

from ledger.audit.patents import NOT_LEGAL_ADVICE
from ledger.audit.patents.claims import preamble
from ledger.audit.report import findings_section
from ledger.records.audit import Finding
from ledger.records.markdown import count, escape, join_blocks
from ledger.records.patent import Patent, PatentClaim


def claim_tree(patent: Patent) -> str:
    """A nested list. A claim lies under its first parent, or at the top if it has no valid one."""
    children: dict[int | None, list[PatentClaim]] = {None: []}
    for claim in patent.claims:
        if claim.number not in children:
            children[next((parent for parent in claim.depends_on if parent in children), None)].append(claim)
            children[claim.number] = []
    lines, pending = [], [(0, claim) for claim in reversed(children[None])]
    while pending:
        depth, claim = pending.pop()
        about = f"depends on {', '.join(map(str, claim.depends_on))}" if claim.depends_on else escape(preamble(claim))
        lines.append(f"{'    ' * min(depth, 8)}- Claim {claim.number}: {about}")
        pending += [(depth + 1, child) for child in reversed(children[claim.number])]
    return "\n".join(lines)


def formal_examination(patent: Patent, findings: Sequence[Finding], standard: str, art_unit: str | None) -> str:
    """What can be said of the claims with no examiner."""
    live = [claim for claim in patent.claims if not claim.cancelled]
    return join_blocks(
        f"# Formal examination: {escape(patent.number or patent.title)}",
        f"{count(len(live), 'claim')}, {sum(not claim.depends_on for claim in live)} independent. "
        f"Filing standard: {standard}." + (f" Art unit: {escape(art_unit)}." if art_unit else ""),
        "The examiner panel did not run, so there is no disposition. Eligibility, novelty, obviousness and enablement "
        "are not assessed. Choose a model with `--llm` for them.",
        f"## Claim tree\n\n{claim_tree(patent)}",
        findings_section(findings),
        NOT_LEGAL_ADVICE,
    )
