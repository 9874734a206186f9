"""Checking a revised draft against the comments on its earlier version."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from ledger.audit.panel.reader import Reader, verbatim
from ledger.llm import ReplyError, Shape
from ledger.records.audit import MAX_QUOTE
from ledger.records.markdown import escape, one_line, table

_ITEM = re.compile(
    r"^ ?(?:\**(?:(?:comment|point|issue) \d+[.:)]?|\(?R?\d+(?:[.-]\d+)?[.):])\**|[-*•])\s+", re.I | re.M
)
_HEADING = re.compile(
    r"^(?:#+ (?!(?:comment|point|issue) \d).*"
    r"|[-=* ]{0,80}(?:(?:\w+ )?(?:report|comments) (?:of|from|by) )?(?:the \w+ )?(?:reviewer|referee)(?: #?\w+)?"
    r"(?: -- \S+)?:?[-=* ]{0,80}|[-=_*]{3,})[ \t]*$",
    re.I | re.M,
)
_GREETING = 80  # a paragraph this short before a list only introduces it, unless a sentence ends one of its lines
_SENTENCE_END = re.compile(r"[.?!](?!\w)\S* *$", re.M)
_VERDICTS = {
    "SATISFIED": "VERIFIED",
    "PARTIALLY-SATISFIED": "PARTIAL",
    "NOT-SATISFIED": "UNSUBSTANTIATED",
    "DECLINED-WITH-RATIONALE": "DECLINED",
}
_TASK = (
    "This document is a revised draft. Grade every numbered comment on its earlier version, once each, by what the "
    "draft now says and not by what its authors promise."
)


class Answer(Shape):
    """What became of one comment."""

    n: int
    author_claim: str = Field(description="What the authors changed, or why they declined.")
    evidence: str | None = Field(description="The draft's own words that show it, copied exactly.")
    contradicted: bool = Field(description="Whether those words contradict what the authors claim to have done.")
    grade: Literal["SATISFIED", "PARTIALLY-SATISFIED", "NOT-SATISFIED", "DECLINED-WITH-RATIONALE"]


class Answers(Shape):
    """One for each comment."""

    answers: list[Answer]


def split_comments(text: str) -> list[str]:
    """The numbered or bulleted items of a report, after the paragraphs that come before them."""
    text = re.sub(r"^#+ ", "", _HEADING.sub("", text), flags=re.M)
    opening, *items = _ITEM.split(text)
    prose = [
        piece
        for piece in re.split(r"\n\s*\n", opening)
        if not items or len(piece) > _GREETING or _SENTENCE_END.search(piece)
    ]
    return [comment for piece in prose + items if (comment := one_line(piece))]


def re_review(reader: Reader, context: Mapping[str, Any], comments: Sequence[str]) -> dict[str, Any]:
    """`re_review.md` and `_traceability_matrix.json`. A fix whose words are not in the draft is UNSUBSTANTIATED."""
    numbered = dict(enumerate(comments, 1))

    def complete(reply: Answers) -> None:
        if missing := numbered.keys() - {answer.n for answer in reply.answers}:
            raise ReplyError(f"the reply skips comment {min(missing)}")

    reply = reader.judge(Answers, _TASK, {**context, "comments": numbered}, complete)
    answers = {answer.n: answer for answer in reply.answers}
    rows, lines = [], []
    for n, comment in numbered.items():
        answer = answers[n]
        quote = verbatim(reader.document, answer.evidence or "")
        reader.drop("quotations_not_in_the_text", bool(answer.evidence and not quote))
        claimed = "CONTRADICTED" if answer.contradicted else _VERDICTS[answer.grade]
        effective = claimed if quote or claimed == "DECLINED" else "UNSUBSTANTIATED"
        rows.append(
            {
                "n": n,
                "finding": comment[:MAX_QUOTE],
                "author_claim": answer.author_claim,
                "evidence": quote,
                "claimed_verdict": claimed,
                "evidence_found_in_draft": bool(quote),
                "effective_verdict": effective,
            }
        )
        grade = "NOT-SATISFIED" if effective in ("UNSUBSTANTIATED", "CONTRADICTED") else answer.grade
        lines.append((n, escape(comment[:MAX_QUOTE]), grade, effective, reader.cite(quote) if quote else ""))
    verified = sum(row["effective_verdict"] == "VERIFIED" for row in rows)
    page = reader.page(
        "Re-review",
        f"Comments answered by words that are in the draft: **{verified} of {len(rows)}**.",
        table(("", "Comment", "Grade", "Verdict", "Quotation"), lines),
    )
    return {"re_review.md": page, "_traceability_matrix.json": {"rows": rows}}
