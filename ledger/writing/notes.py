"""The pages that come before a draft: the tree of questions, the plan and the outline."""

from typing import Any

from pydantic import Field

from ledger.llm import LanguageModel, ReplyError, Shape, as_prompt
from ledger.records.ids import paper_url
from ledger.records.journal import journal
from ledger.records.markdown import escape, join_blocks, link
from ledger.writing.masks import RULES, Masks
from ledger.writing.material import Material
from ledger.writing.quality import RANGES, limits_table
from ledger.writing.report import Report
from ledger.writing.tex import plain

_PASS_MARK = 5
_PURPOSES = {
    "Introduction": ("introduction", "The question, and what is known of it."),
    "Methods": ("method", "The system, the baselines and the budget: enough to repeat the work."),
    "Results": ("results", "Each comparison, with its record."),
    "Failure modes and limitations": ("limitations", "The rivals that were not beaten, and what was not tested."),
    "Conclusion": ("conclusion", "The claim, no wider than the tests."),
}


class Branch(Shape):
    """A question that one experiment could answer."""

    question: str = Field(min_length=1)
    test: str = Field(description="The smallest experiment that would answer it.")


class ProblemTree(Shape):
    """The topic taken apart, and rated."""

    questions: list[Branch] = Field(description="Three or more, the most important first.")
    novelty: int = Field(ge=1, le=10)
    specificity: int = Field(ge=1, le=10)
    feasibility: int = Field(ge=1, le=10)
    suggestion: str = Field(description="How to sharpen the topic.")


class Point(Shape):
    """Something that a section should say."""

    section: str
    point: str


class Outline(Shape):
    """Points for the sections that are listed."""

    points: list[Point]


def problem_tree(model: LanguageModel, material: Material) -> tuple[str, dict[str, Any]]:
    """`problem_tree.md` and `topic_evaluation.json`. Raises ModelError."""

    def enough(tree: ProblemTree) -> None:
        if len({branch.question for branch in tree.questions}) < 3:
            raise ReplyError("the reply has fewer than three questions")

    task = "Split this research topic into ranked questions that small simulations can answer, and rate the topic."
    known = [paper.title for paper in material.papers.values()]
    tree = model.ask(
        ProblemTree, task, as_prompt(topic=material.topic, system=material.description, known=known), enough
    )
    scores = tree.model_dump(include={"novelty", "specificity", "feasibility"})
    warnings = [f"{name} is rated below {_PASS_MARK}" for name, score in scores.items() if score < _PASS_MARK]
    blocks = [
        f"# Questions on {escape(material.topic)}",
        f"These are the opinions of a language model ({escape(model.label)}). Its ratings are uncalibrated.",
        "\n".join(f"{n}. **{escape(b.question)}** {escape(b.test)}" for n, b in enumerate(tree.questions, 1)),
        ", ".join(f"{name} {score}/10" for name, score in scores.items()).capitalize() + f". {escape(tree.suggestion)}",
        *(f"Warning: {warning}." for warning in warnings),
    ]
    overall = {"overall": round(sum(scores.values()) / len(scores), 2), "suggestion": tree.suggestion}
    return join_blocks(*blocks), scores | overall | {"warnings": warnings}


def outline(model: LanguageModel | None, masks: Masks, report: Report, venue: str | None) -> str:
    """`outline.md`: each section's purpose and usual length, with what the records have for it."""
    has_results = bool(report.rows or report.verdicts)
    sections = {title: parts if has_results else [] for title, parts in report.sections().items()}
    prose = {title: [part for part in parts if part and r"\begin{" not in part] for title, parts in sections.items()}
    points = {title: [escape(plain(part)) for part in parts] for title, parts in prose.items()}
    if model:
        masked = {title: list(map(masks.mask, parts)) for title, parts in prose.items()}
        prompt = as_prompt(topic=report.material.topic, sections=masked, legend=masks.legend())
        for item in model.ask(
            Outline, f"Say what else each section of this paper should argue. {RULES}", prompt
        ).points:
            if item.section in points and (words := masks.sound(item.point)):
                points[item.section].append(f"From the model: {escape(plain(words))}")
    blocks = [f"# Outline: {escape(plain(report.title()))}", "" if has_results else "No result is recorded yet."]
    for title in sorted(points, key=lambda title: title == "Methods" and journal(venue).methods_last):
        part, purpose = _PURPOSES[title]
        blocks += [f"## {title}", f"{purpose} Usually {RANGES[part][1]} to {RANGES[part][2]} words."]
        blocks.append("\n".join(f"- {point}" for point in points[title]))
    return join_blocks(*blocks, _reading(report.material), limits_table(venue))


def plan(model: LanguageModel | None, report: Report, venue: str | None) -> str:
    """`plan.md`: what is at hand, and what is still missing for a paper."""
    material = report.material
    at_hand = [f"- `{id}`: {escape(verdict.finding)}" for id, verdict in report.verdicts.items()]
    at_hand += [f"- {escape(plain(report.abstract()))}"] if report.rows else []
    unsettled = [id for id, verdict in report.verdicts.items() if verdict.verdict in ("inconclusive", "rejected")]
    steps = {
        "Add the papers on the topic: `ledger add`.": not material.related,
        "Get a result: `ledger chain --pipeline full --hamiltonian NAME`, or `ledger experiment new`.": not at_hand,
        "Audit the archive's novelty: `ledger chain --with-novelty-audit`.": report.rows and not report.novelty,
        "Compare with a published circuit before claiming novelty.": report.novelty and report.novelty.indicative,
        f"Settle {', '.join(f'`{id}`' for id in unsettled)}: `ledger experiment show` says what is open.": unsettled,
        "Write: `ledger draft full`. After each edit: `ledger draft verify`.": True,
    }
    blocks = [
        f"# Plan: {escape(material.topic)}",
        "## Results at hand\n\n" + ("\n".join(at_hand) or "None."),
        "## Steps\n\n" + "\n".join(f"- [ ] {step}" for step, is_due in steps.items() if is_due),
        f"#{problem_tree(model, material)[0].rstrip()}" if model else "",
    ]
    return join_blocks(*blocks, _reading(material), limits_table(venue))


def _reading(material: Material) -> str:
    papers = [material.papers[key] for key in material.related]
    return "## Papers\n\n" + "\n".join(f"- {link(p.title, paper_url(p.id))}" for p in papers) if papers else ""
