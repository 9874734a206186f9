"""The stages that check a draft: its numbers, references, compilation and proportions, and a model's two readings."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from ledger.audit.panel.reader import Reader
from ledger.documents.read import read_document
from ledger.literature.integrity import Checked, check_references, references, unchecked
from ledger.llm import LanguageModel, Shape, as_prompt
from ledger.pipelines.chain.asking import NO_MODEL
from ledger.pipelines.chain.building import about_draft, blocked, draft_records, given_draft, may_ask_services
from ledger.pipelines.chain.discovery import EXPLORER_ID, NOVELTY_ID
from ledger.pipelines.chain.names import (
    CITATIONS,
    COMPILATION,
    GATE,
    LOG_FILE,
    PDF_REVIEW,
    PROPORTIONS,
    REFINE,
    VERIFICATION,
    VERIFICATION_FILE,
)
from ledger.pipelines.chain.options import Chain
from ledger.pipelines.chain.refinement import Log
from ledger.pipelines.chain.stages import load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.pipelines.verify import verify_draft
from ledger.records.base import Model
from ledger.records.markdown import count, escape, join_blocks, table
from ledger.records.run import Status
from ledger.writing.draft import Draft
from ledger.writing.quality import draft_quality
from ledger.writing.references import assets, bib_files, cited_keys, written_references
from ledger.writing.trace import read_json
from ledger.writing.typeset import NO_TEX, Compilation, has_tex, typeset
from ledger.writing.verify import Verification, number_value, numbers

CITATION_FILE = "verification_report.json"
COMPILATION_FILE, PDF_FILE = "compilation_quality.json", "paper.pdf"
GATE_THRESHOLD, FAILED_CAP, LEAST_RELEVANCE = 5.0, 3, 0.5

Score = Annotated[int, Field(ge=1, le=10)]


class Citations(Model):
    """The content of `verification_report.json`. `dropped` are the keys that a model finds beside the point."""

    summary: dict[str, int]
    results: list[Checked]
    undefined: list[str]
    dropped: list[str]


class Relevance(Shape):
    """How much one reference bears on the paper."""

    key: str
    relevance: float = Field(ge=0, le=1)


class Relevances(Shape):
    """One for each reference."""

    references: list[Relevance]


class PdfReview(Shape):
    """A conference review. Ten is best."""

    summary: str
    strengths: list[str]
    weaknesses: list[str]
    soundness: Score
    presentation: Score
    contribution: Score
    originality: Score
    clarity: Score
    significance: Score
    reproducibility: Score
    overall: Score
    confidence: Score


class Gate(Shape):
    """Whether the paper is fit to leave the group."""

    reason: str
    required_actions: list[str]
    score: Score


def _fault(chain: Chain) -> Status:
    """A fault in another's paper is a finding. In the draft that was asked for, it is a failure."""
    return "degraded" if chain.options.pipeline in ("paper-audit", "mid-entry-stage-2.5") else "failed"


def verification(chain: Chain) -> Stage:
    """Every number against its record. A revision of a draft that names no records may add no number."""
    given, archive = given_draft(chain), chain.options.pareto_archive
    named = draft_records(chain, given).values if given else {}

    def work(_: Context, draft: Draft, __: object) -> Outcome:
        if draft.is_traced:  # a revision names the records that lie with its original
            report = verify_draft(draft, chain.root, [draft.path.parent, given.path.parent] if given else [])
        elif archive:
            report = verify_draft(draft, chain.root, [archive])
        elif given and draft is not given:
            earlier = [float(number_value(match)) for match in numbers(given.document)]
            shares = [value / scale for value in earlier for scale in (1, 100, 1000)]  # also as per cent and mHa
            report = verify_draft(draft, None, [], {"the earlier draft": shares})
        else:
            return blocked("the paper names no records. Give its results with --pareto-archive")
        worst = next((problem for problem in report.problems if problem.severity == "REJECT"), None)
        status = "done" if not worst else "failed" if draft.is_traced else _fault(chain)
        error = f"{worst.number} ({worst.where}): {worst.problem}" if worst else None
        return Outcome(str(report), status, error, {VERIFICATION_FILE: report})

    inputs = [named, archive and read_json(archive)]
    return about_draft(chain, VERIFICATION, work, inputs, asks=False, uses=[EXPLORER_ID, NOVELTY_ID, REFINE])


def citations(chain: Chain) -> Stage:
    """Each reference against arXiv, Crossref and OpenAlex."""
    refusal, given = may_ask_services(chain, "arc-citation-integrity"), given_draft(chain)

    def work(context: Context, draft: Draft, model: LanguageModel | None) -> Outcome:
        keys = cited_keys(draft.source) if draft.files else []
        cited = references([*bib_files(given or draft)], written_references(draft), keys)
        undefined = [key for key in keys if key != "*" and key not in {reference.key for reference in cited}]
        checked = [unchecked(reference, str(refusal)) for reference in cited]
        if not refusal:
            checked = check_references(chain.settings.sources, cited, context.deadline - 30)
        if model and checked:
            checked = _rated(model, draft, checked)
        counts = Counter(reference.status for reference in checked)
        tally = {status: counts[status] for status in ("verified", "suspicious", "hallucinated", "skipped")}
        idle = [one.key for one in checked if one.relevance is not None and one.relevance < LEAST_RELEVANCE]
        report = Citations(summary={"total": len(checked), **tally}, results=checked, undefined=undefined, dropped=idle)
        summary = f"{count(len(checked), 'reference')}: " + ", ".join(f"{n} {status}" for status, n in tally.items())
        files: dict[str, Any] = {
            CITATION_FILE: report,
            "citation_report.md": _citation_page(summary, checked, undefined, idle),
        }
        if bad := [f"{one.key}: {one.reason}" for one in checked if one.status == "hallucinated"]:
            return Outcome(summary, _fault(chain), "; ".join(bad), files)
        if undefined:
            return Outcome(summary, _fault(chain), f"cited, but in no bibliography: {', '.join(undefined)}", files)
        if counts["skipped"]:
            reason = next(one.reason for one in checked if one.status == "skipped")
            return Outcome(summary, "blocked" if counts["skipped"] == len(checked) else "degraded", reason, files)
        return Outcome(summary, artifacts=files)

    inputs = [refusal, given and assets(given)]
    return about_draft(chain, CITATIONS, work, inputs, timeout=3600)


def _rated(model: LanguageModel, draft: Draft, checked: Sequence[Checked]) -> list[Checked]:
    listing = {one.key: one.found or one.cited_as for one in checked}
    prompt = as_prompt(title=draft.document.title, opening=draft.document.text[:3000], references=listing)
    reply = model.ask(Relevances, "Rate from 0 to 1 how much each reference bears on this paper.", prompt)
    scores = {item.key: item.relevance for item in reply.references}
    return [one.model_copy(update={"relevance": scores.get(one.key)}) for one in checked]


def _citation_page(summary: str, checked: Sequence[Checked], undefined: Sequence[str], idle: Sequence[str]) -> str:
    rows = [[escape(cell) for cell in (c.key, c.status, c.reason, c.cited_as[:120], c.found or "")] for c in checked]
    blocks = [
        "# Citations",
        f"{summary}. A skipped reference could not be checked, which says nothing against it.",
        table(("Key", "Status", "Why", "Cited as", "Found"), rows) if rows else "No reference was recognised.",
        f"Cited, but in no bibliography: {escape(', '.join(undefined))}." if undefined else "",
        f"A language model would drop these as beside the point: {escape(', '.join(idle))}." if idle else "",
    ]
    return join_blocks(*blocks)


def compilation(chain: Chain) -> Stage:
    """The PDF, and what TeX complained of."""
    given = given_draft(chain)

    def work(_: Context, draft: Draft, __: object) -> Outcome:
        if not draft.files:
            return blocked("the paper was not given as a TeX file")
        if not has_tex():
            return blocked(NO_TEX)
        report, pdf = typeset(draft.source, given.path if given and given.files else draft.path)
        if not pdf:
            return Outcome("It does not compile", _fault(chain), "; ".join(report.errors), {COMPILATION_FILE: report})
        unresolved = [*report.unresolved_references, *report.unresolved_citations]
        boxes = count(report.overfull_boxes, "overfull box", "overfull boxes")
        return Outcome(
            f"Compiled to {count(report.page_count or 0, 'page')}, with {boxes}",
            "degraded" if unresolved else "done",
            f"unresolved: {', '.join(unresolved)}" if unresolved else None,
            {COMPILATION_FILE: report, PDF_FILE: pdf},
        )

    return about_draft(chain, COMPILATION, work, given and assets(given), asks=False)


def proportions(chain: Chain) -> Stage:
    """Each section's length, and the journal's limits."""

    def work(context: Context, draft: Draft, _: object) -> Outcome:
        compiled = load(context.artifact(COMPILATION, COMPILATION_FILE), Compilation)
        report = draft_quality(draft, chain.options.journal, compiled.page_count if compiled else None)
        over = "; ".join(report["over_limits"]) or None
        summary = f"{count(len(report['warnings']), 'warning')} on the sections' lengths"
        return Outcome(summary, "degraded" if over else "done", over, {"draft_quality.json": report})

    return about_draft(chain, PROPORTIONS, work, chain.options.journal, asks=False, uses=[COMPILATION])


def pdf_review(chain: Chain) -> Stage:
    """Nine scores from a model that reads the whole text of the PDF, or of the source if there is no PDF."""

    def work(context: Context, draft: Draft, model: LanguageModel | None) -> Outcome:
        if not model:
            return blocked(NO_MODEL)
        pdf = context.artifact(COMPILATION, PDF_FILE)
        reader = Reader(model, read_document(pdf) if pdf else draft.document)
        review = reader.judge(PdfReview, "Review this paper as a strict referee.", {"journal": chain.options.journal})
        notes = {"read": "pdf" if pdf else "source", "model": model.label, "note": "A model's uncalibrated opinion."}
        return Outcome(
            f"The model gives {review.overall} of 10", artifacts={"pdf_review.json": review.model_dump() | notes}
        )

    return about_draft(chain, PDF_REVIEW, work, chain.options.journal, uses=[COMPILATION])


def gate(chain: Chain) -> Stage:
    """A model's score, which what the rules found can only lower."""
    threshold = chain.options.gate_threshold or GATE_THRESHOLD

    def work(context: Context, draft: Draft, model: LanguageModel | None) -> Outcome:
        verified = load(context.artifact(VERIFICATION, VERIFICATION_FILE), Verification)
        citations = load(context.artifact(CITATIONS, CITATION_FILE), Citations)
        cited = citations.results if citations else []
        rounds = (load(context.artifact(REFINE, LOG_FILE), Log) or Log()).rounds
        flags = {
            "unbacked_numbers": [p.number for p in verified.problems if p.severity == "REJECT"] if verified else [],
            "hallucinated_citations": [one.key for one in cited if one.status == "hallucinated"],
            "failed_experiments": [one.id for one in rounds if one.verdict == "rejected"],
        }
        checks = {"numbers_checked": bool(verified), "citations_checked": any(c.status != "skipped" for c in cited)}
        files: dict[str, Any] = {"fabrication_flags.json": flags | checks}
        if not model:
            return blocked(f"the score {NO_MODEL}", artifacts=files)
        reply = Reader(model, draft.document).judge(Gate, "Score this paper's readiness from 1 to 10.", flags)
        capped = any(flags.values())
        score = min(reply.score, FAILED_CAP) if capped else reply.score
        verdict = {"score_1_to_10": score, "model_score": reply.score, "capped": capped, "threshold": threshold}
        files["quality_report.json"] = verdict | {"passes": score >= threshold} | reply.model_dump(exclude={"score"})
        if score >= threshold:
            return Outcome(f"The gate is passed with {score} of 10", artifacts=files)
        return Outcome("The gate is not passed", "degraded", f"{score} of 10 is under {threshold:g}", files)

    return about_draft(chain, GATE, work, threshold, uses=[VERIFICATION, CITATIONS, REFINE])
