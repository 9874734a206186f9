"""The stages of the two audits as the rules alone do them. With a model, `panel.with_model` builds on each."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ledger import __version__
from ledger.audit import cqe, report
from ledger.audit.checklist import checklist, missing_statements
from ledger.audit.detect import find_fallacies, gravest_first, recompute
from ledger.audit.manuscript import Manuscript
from ledger.audit.patents import NOT_LEGAL_ADVICE
from ledger.audit.recompute.rates import small_tallies, wilson
from ledger.documents.document import Document
from ledger.pipelines.chain.asking import NO_MODEL
from ledger.pipelines.chain.names import (
    ACTION_FILE,
    CHECKLIST_FILE,
    CQE,
    EXAMINER,
    FALLACIES,
    FOLDERS,
    GATE_FILE,
    PRIOR_ART,
    RELATED_FILE,
    RESEARCH,
    REVIEWER,
    SCORES_FILE,
    SYNTHESIZER,
)
from ledger.pipelines.chain.options import FINDINGS, Chain
from ledger.pipelines.chain.related import prior_art, related_work
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.audit import Check, Finding
from ledger.records.errors import LedgerError
from ledger.records.journal import JOURNALS
from ledger.records.markdown import escape, join_blocks, table

T = TypeVar("T")
PANEL_THRESHOLD = 7.0


@lru_cache(maxsize=1)
def _read(document: Document, is_whole: bool) -> Manuscript:
    return Manuscript(document, is_whole)


def _manuscript(chain: Chain) -> Manuscript:
    return _read(chain.text, chain.coverage == "full-text")


@lru_cache(maxsize=2)
def _detected(manuscript: Manuscript, detect: Callable[[Manuscript], list[Finding]]) -> list[Finding]:
    return detect(manuscript)


def _stage(
    chain: Chain, name: str, id: str, agent: str, work: Callable[[Context], Outcome], inputs: Any = None, **links: Any
) -> Stage:
    reads = [
        __version__,
        chain.text.sha256,
        chain.text.places,
        chain.coverage,
        chain.options.severity_threshold,
        inputs,
    ]
    stage = Stage(id, agent, work, reads, folder_name=FOLDERS.get(id), **links)
    if chain.options.llm == "none" or (name == "cqe" and chain.options.no_llm_narrative):
        return stage
    from ledger.pipelines.chain.panel import with_model  # loads the HTTP client

    return with_model(chain, name, stage)


def _reported(chain: Chain, findings: Sequence[Finding]) -> list[Finding]:
    return gravest_first(finding for finding in findings if finding.at_least(chain.options.severity_threshold))


def load(file: Path | None, shape: type[T]) -> T | None:
    """An earlier stage's artifact, if it made one. Raises LedgerError if an edit has broken it."""
    try:
        return TypeAdapter(shape).validate_json(file.read_bytes()) if file else None
    except ValidationError as error:
        raise LedgerError(f"{file} is not as its stage wrote it. Rerun with --force.") from error


def research(chain: Chain) -> Stage:
    """Recomputation, the checklist and related work."""
    related, journal = related_work(chain), chain.options.journal

    def work(_: Context) -> Outcome:
        manuscript, found = _manuscript(chain), _detected(_manuscript(chain), recompute)
        checks = checklist(manuscript, found + _detected(_manuscript(chain), find_fallacies))
        rates = [
            (f"{k} of {n}", "{:.0%} to {:.0%}".format(*wilson(k, n)), escape(chain.text.locate(statement.start)))
            for statement, k, n in small_tallies(manuscript)
        ]
        missing = ", ".join(missing_statements(manuscript, JOURNALS[journal].statements)) if journal else ""
        findings = _reported(chain, found)
        page = join_blocks(
            "# Research quality review",
            report.findings_section(findings, "## Recomputation"),
            f"## Small samples\n\n{table(('Count', '95% Wilson interval', 'Where'), rates)}" if rates else "",
            report.checklist_section(checks),
            f"## For {journal}\n\nExpected statements that are missing: {missing or 'none'}." if journal else "",
            report.related_section(related, is_patent=False),
        )
        return Outcome(
            f"Recomputation: {report.tally(findings).lower()}",
            artifacts={
                FINDINGS: findings,
                CHECKLIST_FILE: checks,
                RELATED_FILE: related,
                "research_quality_review.md": page,
            },
        )

    return _stage(chain, "research", RESEARCH, "deep_research", work, [related, journal])


def art_search(chain: Chain) -> Stage:
    """Prior art by date, and recomputation of the description's numbers."""
    assert chain.patent
    art, day = prior_art(chain, chain.patent), chain.patent.priority_date

    def work(_: Context) -> Outcome:
        findings = _reported(chain, _detected(_manuscript(chain), recompute))
        dated = f"Priority date: {day}." if day else "The priority date is unknown. Give it with `--priority-date`."
        page = join_blocks(
            "# Prior art",
            dated,
            report.related_section(art, is_patent=True),
            report.findings_section(findings, "## Recomputation"),
            NOT_LEGAL_ADVICE,
        )
        summary = f"Earlier papers retrieved: {sum(bool(paper.earlier) for paper in art)}"
        return Outcome(summary, artifacts={FINDINGS: findings, RELATED_FILE: art, "prior_art.md": page})

    return _stage(chain, "research", PRIOR_ART, "deep_research", work, [art, day])


def reviewer(chain: Chain) -> Stage:
    """With no model, a gate that cannot pass and a page that says why."""
    gate: dict[str, Any] = {"score_1_to_10": None, "verdict": None, "votes": {}, "per_voice_scores": {}}
    gate |= {
        "threshold": chain.options.gate_threshold or PANEL_THRESHOLD,
        "passes_threshold": None,
        "required_actions": [],
    }
    artifacts: Mapping[str, Any] = {
        GATE_FILE: gate | {"source": "not assessed: the panel did not run"},
        "review_panel.md": join_blocks(
            "# Review panel", "Not assessed: the panel needs a model. Choose one with `--llm`."
        ),
    }
    outcome = Outcome("No model was chosen, so the panel did not run", artifacts=artifacts)
    return _stage(chain, "reviewer", REVIEWER, "quantum_reviewer", lambda _: outcome, gate, uses=[RESEARCH])


def examiner(chain: Chain) -> Stage:
    """The claim tree and the formal checks. With no model there is no disposition."""
    from ledger.audit.patents.claims import preamble
    from ledger.audit.patents.formal import examine
    from ledger.audit.patents.report import formal_examination

    patent, standard, art_unit = chain.patent, chain.options.filing_standard, chain.options.art_unit
    assert patent

    def work(_: Context) -> Outcome:
        faults = examine(patent, standard)
        live = [claim for claim in patent.claims if not claim.cancelled]
        action: dict[str, Any] = {"disposition": None, "passes": False, "n_claims_examined": len(live)}
        action |= {"n_claims_rejected": 0, "rejected_claims": [], "allowed_claims": [], "allowable_subject_matter": []}
        action |= {"rejections_by_statute": {}, "votes": {}, "source": "not assessed: the panel did not run"}
        artifacts: Mapping[str, Any] = {
            FINDINGS: _reported(chain, faults),
            "claims.json": [
                claim.model_dump()
                | {"independent": not claim.depends_on}
                | ({"text": preamble(claim)} if chain.public else {})
                for claim in patent.claims
            ],
            "office_action.md": formal_examination(patent, faults, standard, art_unit),
            ACTION_FILE: action | {"notice": NOT_LEGAL_ADVICE},
        }
        return Outcome(f"Formal checks: {report.tally(artifacts[FINDINGS]).lower()}", artifacts=artifacts)

    return _stage(chain, "examiner", EXAMINER, "patent_reviewer", work, [standard, art_unit], uses=[PRIOR_ART])


def fallacies(chain: Chain) -> Stage:
    """The eleven detectors."""
    return _stage(
        chain,
        "fallacies",
        FALLACIES,
        "logical_fallacies",
        lambda _: fallacy_outcome(chain, _detected(_manuscript(chain), find_fallacies)),
    )


def fallacy_outcome(chain: Chain, findings: Sequence[Finding], by_model: bool = False) -> Outcome:
    """The stage's files, for the findings that reach the threshold."""
    findings = _reported(chain, findings)
    scope = "General fallacies were looked for too." if by_model else "General fallacies need a model: not assessed."
    page = join_blocks(
        "# Fallacies",
        f"The eleven quantum fallacies, from {chain.options.severity_threshold} severity up. {scope}",
        report.findings_section(findings),
    )
    return Outcome(
        f"Fallacies: {report.tally(findings).lower()}",
        artifacts={FINDINGS: findings, "fallacy_findings.json": {"findings": findings}, "fallacy_report.md": page},
        result={"fallacy_count": len(findings)},
    )


def synthesizer(chain: Chain) -> Stage:
    """Its place in the run. The table admits it only with a model, which does all of its work."""
    blocked = Outcome("Not run", "blocked", NO_MODEL)
    links = {"needs": [REVIEWER], "uses": [RESEARCH, FALLACIES]}
    return _stage(chain, "synthesizer", SYNTHESIZER, "editorial_synthesizer", lambda _: blocked, **links)


def summary(chain: Chain) -> Stage:
    """The CQE scores, from what the earlier stages found."""
    sources = [RESEARCH, PRIOR_ART, REVIEWER, EXAMINER, FALLACIES]

    def work(context: Context) -> Outcome:
        found = {id: load(context.artifact(id, FINDINGS), list[Finding]) for id in sources}
        scores = cqe.audit_scores(
            load(context.artifact(RESEARCH, CHECKLIST_FILE), list[Check]) or [],
            [finding for findings in found.values() for finding in findings or ()],
            found[FALLACIES] if FALLACIES in context.stages and context.stages[FALLACIES].succeeded else None,
            editor_verdict(context),
        )
        return cqe_outcome(scores)

    return _stage(chain, "cqe", CQE, "process_summary", work, uses=sources)


def editor_verdict(context: Context) -> str | None:
    """None if no panel sat."""
    gate = load(context.artifact(REVIEWER, GATE_FILE), dict[str, Any]) or {}
    return str(gate["verdict"]) if gate.get("verdict") else None


def cqe_outcome(scores: cqe.Scores) -> Outcome:
    """The stage's files and its figures for the run's summary."""
    dimensions = [{"name": dimension.name, "score": dimension.score} for dimension in scores.dimensions]
    return Outcome(
        cqe.headline(scores),
        artifacts={SCORES_FILE: scores, "process_summary.md": cqe.summary(scores)},
        result={"cqe_composite": scores.composite, "cqe_dimensions": dimensions},
    )
