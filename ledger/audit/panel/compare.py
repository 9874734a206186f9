"""Where two models' audits of one document differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ledger.audit.panel.fallacies import same_finding
from ledger.audit.panel.reader import section
from ledger.records.audit import Finding
from ledger.records.markdown import escape, join_blocks, table

#: Scores this far apart are a disagreement; nearer ones are the noise of a ten-point scale.
SCORE_GAP = 2


@dataclass(frozen=True)
class Opinion:
    """What one branch's model concluded. The rules are the same in both, so their findings are no agreement."""

    llm: str
    answers: Mapping[str, Any]  # by question; one that was not answered is absent
    findings: Sequence[Finding] | None  # None if the model did not look for any


def answers(files: Mapping[str, Any]) -> dict[str, Any]:
    """The comparable conclusions in a branch's JSON files, which are given by name."""
    found: dict[str, Any] = {}
    if gate := files.get("_quality_gate.json"):
        found |= {"Verdict": gate["verdict"], "Passes the gate": gate["passes_threshold"]}
        found |= {f"Vote of {voice}": vote["recommendation"] for voice, vote in (gate["votes"] or {}).items()}
        found |= {f"Score of {voice}": score for voice, score in (gate["per_voice_scores"] or {}).items()}
    if (action := files.get("_office_action.json")) and action["disposition"]:
        found["Disposition"] = action["disposition"]
        found |= {f"Vote of {voice}": vote["disposition"] for voice, vote in action["votes"].items()}
        for claim in sorted(action["rejected_claims"] + action["allowed_claims"]):
            statutes = [statute for statute, claims in action["rejections_by_statute"].items() if claim in claims]
            found[f"Claim {claim}"] = f"rejected under {', '.join(statutes)}" if statutes else "allowed"
    for check in files.get("model_checklist.json", ()):
        found[f"Checklist: {check['name']}"] = None if check["status"] == "NOT-ASSESSED" else check["status"]
    for row in files.get("_traceability_matrix.json", {}).get("rows", ()):
        found[f"Comment {row['n']}"] = row["effective_verdict"]
    return {question: answer for question, answer in found.items() if answer is not None}


def compare(one: Opinion, other: Opinion) -> tuple[dict[str, Any], str]:
    """The comparison as JSON and as Markdown. What only one branch answered is neither agreed nor disputed."""
    both: dict[str, tuple[Any, ...]]
    both = {key: (answer, other.answers[key]) for key, answer in one.answers.items() if key in other.answers}
    alone = sorted(one.answers.keys() ^ other.answers.keys())
    if one.findings is not None and other.findings is not None:
        for finding in (*one.findings, *(f for f in other.findings if not _severity(f, one.findings))):
            both[f"{finding.name}: “{finding.evidence}”"] = tuple(
                _severity(finding, findings) or "not found" for findings in (one.findings, other.findings)
            )
    elif one.findings is not None or other.findings is not None:
        alone.append("Fallacies")
    differing = {
        key: (a, b) for key, (a, b) in both.items() if (abs(a - b) >= SCORE_GAP if key.startswith("Score") else a != b)
    }
    agreed = {key: pair for key, pair in both.items() if key not in differing}

    def rows(pairs: Mapping[str, tuple[Any, ...]]) -> str:
        lines = [[escape(cell) for cell in (key, *pair)] for key, pair in pairs.items()]
        return table(("", escape(one.llm), escape(other.llm)), lines) if lines else "None."

    result = {
        "disagreements": [{"about": key, "answers": {one.llm: a, other.llm: b}} for key, (a, b) in differing.items()],
        "agreements": list(agreed),
        "not_compared": alone,
        "note": f"The models disagree on {len(differing)} of the {len(both)} points that both answered."
        if both
        else "Nothing could be compared: no point was answered by both models.",
    }
    return result, join_blocks(
        f"# Two models compared\n\n{result['note']}",
        f"## Disagreements\n\n{rows(differing)}",
        f"## Agreements\n\n{rows(agreed)}",
        section("Answered by one only", list(map(escape, alone))),
    )


def _severity(finding: Finding, findings: Sequence[Finding]) -> str | None:
    return next((other.severity for other in findings if same_finding(finding, other)), None)
