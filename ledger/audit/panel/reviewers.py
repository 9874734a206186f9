"""The review panel: four reviewers who do not see each other's reports, then an editor, then a gate in code."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, Literal

from pydantic import Field

from ledger.audit.panel.reader import Attested, Quoted, Reader, section
from ledger.audit.panel.rigour import Rating
from ledger.llm import ReplyError, Shape
from ledger.records.audit import SEVERITIES, Finding, Severity
from ledger.records.markdown import escape, table

Recommendation = Literal["accept", "minor-revisions", "major-revisions", "reject"]

REVIEWERS = {
    "Reviewer 1": "the physics: the Hamiltonians, approximations, derivations, units and noise models",
    "Reviewer 2": "novelty: what is new against the work that it cites and the retrieved papers, and its baselines",
    "Reviewer 3": "the evidence: whether the numbers, error bars, seeds and controls carry each claim",
}
ADVOCATE = "Devil's Advocate"
EDITOR = "Editor-in-Chief"
MAX_ACTIONS = 12

_SCALE = "Score it from 1 to 10, where 7 means publishable after small changes, and give your confidence from 1 to 10."
_EDITING = (
    f"You are the {EDITOR}. Weigh the reports by their evidence and not by their number, and decide. "
    "List the fixes that you require, the most important first, each with the ids of the issues that it settles."
)


class Issue(Quoted):
    """One concern."""

    problem: str = Field(min_length=1)
    fix: str = Field(min_length=1)
    severity: Severity


class Objection(Attested):
    """A report with no score."""

    summary: str = Field(min_length=1)
    issues: list[Issue]
    recommendation: Recommendation
    confidence: Rating


class Review(Objection):
    """A reviewer's report."""

    score: Rating


class Action(Shape):
    """A fix that the editor requires."""

    action: str = Field(min_length=1)
    issues: list[str] = Field(description="Ids such as R1-2.")


class Ruling(Shape):
    """The editor's decision."""

    summary: str = Field(min_length=1)
    actions: list[Action]
    recommendation: Recommendation
    confidence: Rating


class Panel(Shape):
    """What all five voices said, with everything unfounded gone."""

    reviews: dict[str, Review]
    objection: Objection
    ruling: Ruling

    @property
    def reports(self) -> dict[str, Objection]:
        """By voice, without the editor."""
        return {**self.reviews, ADVOCATE: self.objection}

    @property
    def votes(self) -> dict[str, Objection | Ruling]:
        """By voice, with the editor."""
        return {**self.reports, EDITOR: self.ruling}

    @property
    def score(self) -> float:
        """The mean of the three reviewers' scores."""
        return round(fmean(review.score for review in self.reviews.values()), 2)

    def passes(self, threshold: float) -> bool:
        """Both the score and the editor must agree."""
        return self.score >= threshold and self.ruling.recommendation in ("accept", "minor-revisions")


def numbered_issues(reports: Mapping[str, Objection]) -> dict[str, tuple[str, Issue]]:
    """Each issue with its voice, under an id such as `R2-1` or `DA-3`."""
    return {
        f"{''.join(word[0] for word in voice.split())}-{number}": (voice, issue)
        for voice, report in reports.items()
        for number, issue in enumerate(report.issues, 1)
    }


def briefing(reports: Mapping[str, Objection]) -> dict[str, Any]:
    """The reports as a later call sees them."""
    return {
        "reports": {voice: report.model_dump(exclude={"issues"}) for voice, report in reports.items()},
        "issues": {id: issue for id, (_, issue) in numbered_issues(reports).items()},
    }


def convene(reader: Reader, context: Mapping[str, Any], recomputed: Sequence[Finding] = ()) -> Panel:
    """Five separate calls, and more for a long paper. Raises ModelError if any one voice fails."""

    def report(voice: str) -> Any:
        if voice == ADVOCATE:
            task = f"You are the {ADVOCATE}. Make the strongest honest case for rejecting this paper, then vote."
            return reader.judge(Objection, task, context, _reasoned)
        task = f"You are {voice} of this paper. Your concern is {REVIEWERS[voice]}. {_SCALE}"
        # Told to all, the recomputations would fake a consensus.
        extra = {"recomputations": recomputed} if voice == "Reviewer 3" else {}
        return reader.judge(Review, task, {**context, **extra}, _reasoned)

    voices = [*REVIEWERS, ADVOCATE]
    reports = dict(zip(voices, reader.model.each(report, voices), strict=True))
    ruling = reader.ask(Ruling, _EDITING, {**context, "paper": reader.parts[0], **briefing(reports)})
    known = numbered_issues(reports)
    actions = [
        Action(action=action.action, issues=ids)
        for action in ruling.actions
        if (ids := [id for id in action.issues if id in known])
    ]
    reader.drop("fixes_for_no_issue", len(ruling.actions) - len(actions))
    return Panel(
        objection=reports.pop(ADVOCATE), reviews=reports, ruling=ruling.model_copy(update={"actions": actions})
    )


def quality_gate(panel: Panel, threshold: float) -> dict[str, Any]:
    """`_quality_gate.json`."""
    return {
        "score_1_to_10": panel.score,
        "verdict": panel.ruling.recommendation,
        "votes": {
            voice: {"recommendation": vote.recommendation, "confidence": vote.confidence}
            for voice, vote in panel.votes.items()
        },
        "per_voice_scores": {voice: review.score for voice, review in panel.reviews.items()},
        "threshold": threshold,
        "passes_threshold": panel.passes(threshold),
        "required_actions": [action.action for action in panel.ruling.actions[:MAX_ACTIONS]],
        "source": "review_panel.md",
    }


def panel_page(reader: Reader, panel: Panel, threshold: float) -> str:
    """`review_panel.md`."""
    votes = [
        (voice, vote.recommendation, vote.confidence, getattr(vote, "score", "")) for voice, vote in panel.votes.items()
    ]
    actions = [f"{escape(action.action)} ({', '.join(action.issues)})" for action in panel.ruling.actions]
    return reader.page(
        "Review panel",
        f"Decision: **{panel.ruling.recommendation}**. Mean score {panel.score:g}/10 (uncalibrated). "
        f"The gate at {threshold:g} is {'passed' if panel.passes(threshold) else 'not passed'}.",
        table(("Voice", "Recommendation", "Confidence", "Score"), votes),
        f"## {EDITOR}\n\n{escape(panel.ruling.summary)}",
        section("Required fixes", actions, numbered=True),
        *(_report(reader, voice, report) for voice, report in panel.reports.items()),
    )


def quick_review(reader: Reader, context: Mapping[str, Any]) -> str:
    """One reviewer, one page. It is no panel, so it decides no gate."""
    task = f"You are the only reviewer of this paper. Give the five gravest issues at most. {_SCALE}"
    review = reader.judge(Review, task, context, _reasoned)
    gravest = sorted(review.issues, key=lambda issue: -SEVERITIES.index(issue.severity))[:5]
    return reader.page(
        "Quick review",
        f"Recommendation: **{review.recommendation}**. Score {review.score}/10, confidence {review.confidence}/10.",
        _report(reader, "Reviewer", review.model_copy(update={"issues": gravest})),
    )


class Lesson(Quoted):
    """A question that leads the authors to a weakness."""

    question: str = Field(min_length=1)
    why: str
    fix: str = Field(description="What a good answer would add to the paper.")


class Coaching(Shape):
    """A session, the most important lesson first."""

    strengths: str
    lessons: list[Lesson] = Field(min_length=1)


def guided_review(reader: Reader, context: Mapping[str, Any]) -> str:
    """Coaching, with no verdict."""
    task = "You coach the authors. Ask the questions that would let them find and mend the paper's weaknesses."
    session = reader.judge(Coaching, task, context)
    lessons = [
        f"**{escape(lesson.question)}** {reader.cite(lesson.quote)} {escape(lesson.why)} Try: {escape(lesson.fix)}"
        for lesson in session.lessons
    ]
    return reader.page("Improvement session", escape(session.strengths), section("Questions", lessons, numbered=True))


def _reasoned(report: Objection) -> None:
    if not report.issues and report.recommendation in ("major-revisions", "reject"):
        raise ReplyError(f"the reply recommends {report.recommendation} and quotes nothing")


def _report(reader: Reader, voice: str, report: Objection) -> str:
    lines = [
        f"- **{id}** ({issue.severity}) {escape(issue.problem)} {reader.cite(issue.quote)} Fix: {escape(issue.fix)}"
        for id, (_, issue) in numbered_issues({voice: report}).items()
    ]
    return f"## {voice}\n\n{escape(report.summary)}\n\n" + ("\n".join(lines) or "No issue raised.")
