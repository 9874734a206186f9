"""Every pipeline as a table of steps. Flags, their refusals and `--list-stages` all follow from it."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from ledger.pipelines.chain import stages
from ledger.pipelines.chain.discovery import EXPLORER, NOVELTY
from ledger.pipelines.chain.options import Chain, Recipe, Step
from ledger.pipelines.chain.prediction import PREDICT, PREDICT_ID, SCORE, SCORE_ID
from ledger.pipelines.stage import Stage

_ARC = (
    "problem-tree literature-pipeline paper-outline draft-quality iterative-refine citation-integrity "
    "compilation-quality paper-verification pdf-review quality-gate research-decision knowledge-archive"
)
#: Each has its `--with-X` flag. One that is in no pipeline is refused.
OPTIONAL_STEPS = ("novelty-audit", "cross-llm", "synthesizer", *(f"arc-{name}" for name in _ARC.split()))


def _later(name: str, *arguments: Any, **settings: Any) -> Callable[[Chain], Stage]:
    """A function of this package that loads only when its stage is built, so that a plain audit starts fast."""
    module, _, function = name.partition(".")
    return lambda chain: getattr(import_module(f"{__package__}.{module}"), function)(chain, *arguments, **settings)


def _arc(name: str, about: str, build: str, **fields: Any) -> Step:
    return Step(f"arc-{name}", about, _later(build), optional=True, **fields)


def _on_draft(step: Step, **settings: Any) -> Step:
    return replace(
        step, build=_later("building.on_written_draft", step.build, **settings), after=(*step.after, "draft")
    )


def _always(step: Step) -> Step:
    return replace(step, optional=False, requires=(), reads=(*step.requires, *step.reads))


RESEARCH = Step(
    "research",
    "Recomputation, the rigour checklist and related work",
    stages.research,
    reads=("topic", "journal", "severity_threshold"),
    model_reads=("research_mode", "quantum_lib"),
)
REVIEWER = Step(
    "reviewer",
    "Five reviewer voices and the quality gate (with a model)",
    stages.reviewer,
    reads=("gate_threshold",),
    model_reads=("reviewer_mode", "reviewer_comments", "calibration_set", "journal"),
)
FALLACIES = Step(
    "fallacies",
    "Eleven quantum fallacies and, with a model, the general ones",
    stages.fallacies,
    reads=("severity_threshold",),
)
SYNTHESIZER = Step(
    "synthesizer", "The editorial decision", stages.synthesizer, optional=True, requires=("llm",), after=("reviewer",)
)
CQE = Step("cqe", "Six quality dimensions and their composite", stages.summary, reads=("no_llm_narrative",))
PRIOR_ART = Step(
    "research",
    "Prior art by date, and recomputation",
    stages.art_search,
    reads=("topic", "prior_art", "priority_date", "severity_threshold"),
    model_reads=("research_mode",),
)
EXAMINER = Step(
    "examiner",
    "The claim tree, formal checks and, with a model, six examiner voices",
    stages.examiner,
    reads=("art_unit", "filing_standard", "severity_threshold"),
    model_reads=("examiner_mode",),
)

TREE = _arc("problem-tree", "Ranked sub-questions, and ratings of the topic", "survey.tree", requires=("llm",))
LITERATURE = _arc("literature-pipeline", "A shortlist from the ledger, arXiv and OpenAlex", "survey.literature")
REGISTER = _arc("iterative-refine", "Register tests of how the archive ranks its ansaetze", "refinement.registration")
REFINE = _arc("iterative-refine", "Run and weigh them, and revise their specs", "refinement.refine")
DECIDE = _arc(
    "research-decision",
    "Proceed, refine or pivot, by the hypothesis controller",
    "refinement.decision",
    after=(REFINE.name,),
    brings=(REFINE.name,),
)
OUTLINE = _arc("paper-outline", "The plan of each section", "drafting.outline", reads=("journal", "experiments"))
VERIFY = _arc(
    "paper-verification", "Each number against its record", "inspection.verification", reads=("pareto_archive",)
)
CITATIONS = _arc("citation-integrity", "Each reference against arXiv, Crossref and OpenAlex", "inspection.citations")
COMPILE = _arc("compilation-quality", "The PDF, and TeX's complaints", "inspection.compilation")
PROPORTIONS = _arc(
    "draft-quality", "Section lengths and the journal's limits", "inspection.proportions", reads=("journal",)
)
PDF_REVIEW = _arc("pdf-review", "Nine scores from a model", "inspection.pdf_review", requires=("llm",))
GATE = _arc(
    "quality-gate", "Fabrication flags, and a model's score", "inspection.gate", model_reads=("gate_threshold",)
)
ARCHIVE = _arc("knowledge-archive", "A retrospective, and an index of the files", "closing.knowledge_archive")
_CHECKS = (CITATIONS, COMPILE, PROPORTIONS)

SURVEY = Step(
    "research", "The papers on the topic, and their results", _later("survey.research"), model_reads=("research_mode",)
)
WRITE = Step(
    "draft", "paper.tex, from the records", _later("drafting.full"), reads=("journal", "quantum_lib", "experiments")
)
REVISE = Step("draft", "paper_v2.tex and the response letter", _later("drafting.revise"), reads=("journal",))
PANEL = replace(REVIEWER, build=_later("building.reviewer"))
RE_REVIEW = replace(
    _on_draft(PANEL, reviewer_mode="re-review"), about="The traceability matrix", reads=(), model_reads=("journal",)
)
SCORES = replace(CQE, build=_later("closing.scores"))
_PREDICTION = tuple(
    replace(_always(step), build=_later("building.prediction_if_asked", step, id))
    for step, id in ((PREDICT, PREDICT_ID), (SCORE, SCORE_ID))
)

PIPELINES = {
    "paper-audit": Recipe(
        "Audit a paper",
        (
            *(TREE, LITERATURE, RESEARCH, REVIEWER, NOVELTY, PREDICT, SCORE, VERIFY, *_CHECKS),
            *(FALLACIES, SYNTHESIZER, PDF_REVIEW, GATE, CQE, ARCHIVE),
        ),
        requires=("paper",),
        reads=("paper_id",),
    ),
    "patent-audit": Recipe("Examine a patent", (PRIOR_ART, EXAMINER, FALLACIES, CQE), requires=("patent",)),
    "full": Recipe(
        "From a search for circuits to a reviewed draft",
        (
            *(TREE, LITERATURE, SURVEY, EXPLORER, _always(NOVELTY), REGISTER, REFINE, DECIDE, OUTLINE, WRITE),
            *(replace(_always(VERIFY), reads=()), *_CHECKS, *_PREDICTION, _on_draft(PANEL), _on_draft(FALLACIES)),
            *(_on_draft(SYNTHESIZER), PDF_REVIEW, GATE, SCORES, ARCHIVE),
        ),
        requires=("topic",),
        writes=True,
    ),
    "mid-entry-stage-2.5": Recipe(
        "Check the integrity of a paper that exists",
        (
            *(TREE, LITERATURE, replace(RESEARCH, build=_later("building.survey_of_paper")), _always(NOVELTY)),
            *(VERIFY, *_CHECKS, PANEL, FALLACIES, SYNTHESIZER, PDF_REVIEW, GATE, CQE, ARCHIVE),
        ),
        requires=("paper",),
        reads=("paper_id",),
    ),
    "mid-entry-stage-4": Recipe(
        "Revise a paper for its referees",
        (REVISE, _always(VERIFY), *_CHECKS, RE_REVIEW, PDF_REVIEW, GATE, SCORES, ARCHIVE),
        requires=("paper", "reviewer_comments"),
        reads=("topic",),
        writes=True,
    ),
}


def _mode(requires: tuple[str, ...], *steps: Step) -> Recipe:
    return Recipe("A mode of `ledger draft`", steps, requires, reads=("journal", "experiments"), writes=True)


def _page(function: str) -> Step:
    return replace(WRITE, build=_later(f"drafting.{function}"))


_RECORDS = (replace(SURVEY, build=_later("survey.retrieval")), NOVELTY)
#: The modes of `ledger draft`, which run as short pipelines.
DRAFTS = {
    "draft-full": _mode(("topic",), *_RECORDS, WRITE, _always(VERIFY), _always(COMPILE), _always(PROPORTIONS)),
    "draft-plan": _mode(("topic",), *_RECORDS, _page("plan")),
    "draft-outline-only": _mode(("topic",), *_RECORDS, _always(OUTLINE)),
    "draft-lit-review": _mode(("topic",), *_RECORDS, _page("lit_review"), _always(VERIFY), _always(COMPILE)),
    "draft-abstract-only": _mode(("paper",), _page("abstract")),
    "draft-format-convert": _mode(
        ("paper", "journal"), _page("format_convert"), _always(COMPILE), _always(PROPORTIONS)
    ),
    "draft-citation-check": _mode(("paper",), CITATIONS),
    "draft-disclosure": _mode(("paper",), _page("disclosure")),
    "draft-revision": _mode(("paper", "reviewer_comments", "llm"), REVISE, _always(VERIFY), RE_REVIEW),
    "draft-revision-coach": _mode(("paper", "reviewer_comments"), _page("coach")),
    "draft-compile": _mode(("paper",), _always(COMPILE), _always(PROPORTIONS)),
}
