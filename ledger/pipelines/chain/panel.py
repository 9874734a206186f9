"""The model's share of a chain's stages, laid over what the rules found."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from ledger.audit.panel import calibration, examiners, fallacies, narrative, rereview, research, reviewers, rigour
from ledger.audit.panel.reader import Reader
from ledger.audit.panel.synthesis import synthesise
from ledger.audit.patents import NOT_LEGAL_ADVICE
from ledger.documents.read import read_document
from ledger.llm import ModelError
from ledger.pipelines.chain.asking import TIMEOUT_SECONDS, chosen_model, identity, receipted, within
from ledger.pipelines.chain.names import (
    ACTION_FILE,
    CHECKLIST_FILE,
    FALLACIES,
    GATE_FILE,
    PRIOR_ART,
    RELATED_FILE,
    RESEARCH,
    REVIEWER,
    SCORES_FILE,
)
from ledger.pipelines.chain.options import FINDINGS, Chain
from ledger.pipelines.chain.stages import PANEL_THRESHOLD, fallacy_outcome, load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.audit import Finding, Related
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.markdown import count
from ledger.records.text import read_text
from ledger.store.read import read_card

PANEL_FILE = "panel.json"
MAX_COMMENT_BYTES = 2**20
REVIEWER_MODES = ("full", "quick", "guided", "methodology-focus", "calibration", "re-review", "synthesis")
#: What the rules made that stays true if the model fails. A report that would read as "no findings" does not.
_STANDS_ALONE = frozenset(
    {FINDINGS, CHECKLIST_FILE, RELATED_FILE, "claims.json", GATE_FILE, ACTION_FILE, SCORES_FILE, "process_summary.md"}
)
_RESEARCH = (RESEARCH, PRIOR_ART)

Read = Callable[[Sequence[Card]], Reader]
#: The model's work in a stage: from a way to make its reader, the context and the rules' outcome, to the outcome.
Work = Callable[[Read, Context, Outcome], Outcome]


def with_model(chain: Chain, name: str, stage: Stage) -> Stage:
    """The stage of that name with the chosen model at work. Raises InputError for a bad backend, mode or input."""
    model = chosen_model(chain)
    assert model
    work, inputs = _STAGES[name](chain)

    def run(context: Context) -> Outcome:
        rule = Outcome("") if name == "synthesizer" else stage.work(context)
        asking, readers = within(context, model), list[Reader]()

        def reader(sources: Sequence[Card]) -> Reader:
            readers.append(Reader(asking, chain.document, sources))
            return readers[0]

        try:
            outcome = work(reader, context, rule)
        except ModelError as error:
            kept = {file: content for file, content in rule.artifacts.items() if file in _STANDS_ALONE}
            kept = {} if name == "fallacies" and not kept[FINDINGS] else kept
            outcome = Outcome(
                "The model failed", "failed", str(error), kept, result=rule.result if name == "cqe" else {}
            )
        return receipted(chain, outcome, asking, readers[0].dropped if readers else {})

    return replace(
        stage, work=run, inputs=[stage.inputs, inputs, _context(chain), identity(model)], timeout=TIMEOUT_SECONDS
    )


def _research(chain: Chain) -> tuple[Work, Any]:
    mode = _mode("--research-mode", chain.options.research_mode, ("review", *research.MODES))

    def work(read: Read, _: Context, rule: Outcome) -> Outcome:
        reader, files, context = read(_cards(chain, rule.artifacts[RELATED_FILE])), dict[str, Any](), _context(chain)
        if mode != "review":
            if mode in research.NEED_SOURCES and not reader.sources:
                return replace(rule, status="blocked", error=f"mode {mode} found no paper on the topic in the ledger")
            files = research.MODES[mode](reader, {"topic": chain.text.title, **context})
        elif not chain.patent:
            checks, blocks = rigour.review_rigour(reader, {**context, "recomputations": rule.artifacts[FINDINGS]})
            files = {"model_checklist.json": checks} | _extended(
                rule, "research_quality_review.md", reader.page("The model's review", *blocks)
            )
        elif reader.sources:
            files = _extended(rule, "prior_art.md", examiners.read_art(reader, chain.patent, context))
        return replace(rule, artifacts={**rule.artifacts, **files})

    return work, mode


def _reviewer(chain: Chain) -> tuple[Work, Any]:
    options, threshold = chain.options, chain.options.gate_threshold or PANEL_THRESHOLD
    mode = _mode("--reviewer-mode", options.reviewer_mode, REVIEWER_MODES)
    file = _input(mode, "re-review", "--reviewer-comments", options.reviewer_comments)
    comments = read_comments(file) if file else []
    folder = _input(mode, "calibration", "--calibration-set", options.calibration_set)
    labelled = _labelled(folder) if folder else []

    def work(read: Read, stages: Context, rule: Outcome) -> Outcome:
        reader, context, files = read(_retrieved(chain, stages)), _context(chain), dict[str, Any]()
        if mode == "quick":
            files = {"quick_review.md": reviewers.quick_review(reader, context)}
        elif mode == "guided":
            files = {"improvement_session.md": reviewers.guided_review(reader, context)}
        elif mode == "methodology-focus":
            checks, blocks = rigour.review_rigour(reader, context)
            files = {
                "methodology_review.md": reader.page("Methodology review", *blocks),
                "model_checklist.json": checks,
            }
        elif mode == "re-review":
            files = rereview.re_review(reader, context, comments)
        if files:  # no panel sat, so the gate stays undecided
            return Outcome(f"Reviewed in mode {mode}", artifacts={**files, **_only(rule, GATE_FILE)})
        recomputed = _findings(stages, _RESEARCH)
        panel = reviewers.convene(reader, context, recomputed)
        gate, page = reviewers.quality_gate(panel, threshold), reviewers.panel_page(reader, panel, threshold)
        if mode == "synthesis":
            files = {"editorial_decision.md": synthesise(reader, panel, recomputed)[0]}
        elif mode == "calibration":
            files = calibration.calibrate(reader, context, labelled, panel, threshold)
        return Outcome(
            f"The panel decides on {gate['verdict']}, with a mean score of {panel.score:g}",
            artifacts={"review_panel.md": page, GATE_FILE: gate, PANEL_FILE: panel, **files},
        )

    return work, [mode, threshold, comments, [(p.name, p.accepted, p.document.sha256) for p in labelled]]


def _examiner(chain: Chain) -> tuple[Work, Any]:
    mode = _mode("--examiner-mode", chain.options.examiner_mode, ("full", "quick"))
    standard = chain.options.filing_standard

    def work(read: Read, stages: Context, rule: Outcome) -> Outcome:
        assert chain.patent
        reader, formal = read(_retrieved(chain, stages)), _own_findings(rule)
        page, action = examiners.examine(reader, chain.patent, standard, _context(chain), formal, quick=mode == "quick")
        files: dict[str, Any] = {
            action["source"]: f"{page}\n{NOT_LEGAL_ADVICE}\n",
            ACTION_FILE: action | {"notice": NOT_LEGAL_ADVICE},
        }
        files["formal_checks.md"] = rule.artifacts["office_action.md"]
        summary = f"{action['disposition']}: {count(action['n_claims_rejected'], 'claim')} rejected"
        return Outcome(summary, artifacts={**_only(rule, FINDINGS, "claims.json"), **files})

    return work, [mode, standard]


def _fallacies(chain: Chain) -> tuple[Work, Any]:
    def work(read: Read, _: Context, rule: Outcome) -> Outcome:
        reader, known = read(()), _own_findings(rule)
        outcome = fallacy_outcome(chain, known + fallacies.find_fallacies(reader, known), by_model=True)
        note = _extended(outcome, "fallacy_report.md", reader.page("The model's share"))
        return replace(outcome, artifacts={**outcome.artifacts, **note})

    return work, None


def _synthesizer(chain: Chain) -> tuple[Work, Any]:
    if (mode := chain.options.reviewer_mode) not in (None, "full", "calibration", "synthesis"):
        raise InputError(f"--with-synthesizer needs the whole panel, which --reviewer-mode {mode} does not convene.")

    def work(read: Read, stages: Context, _: Outcome) -> Outcome:
        panel = load(stages.artifact(REVIEWER, PANEL_FILE), reviewers.Panel)
        assert panel
        page, result = synthesise(read(_retrieved(chain, stages)), panel, _findings(stages, (*_RESEARCH, FALLACIES)))
        summary = f"Synthesised {count(len(result['consensus']), 'issue')}"
        return Outcome(summary, artifacts={"editorial_decision.md": page}, result=result)

    return work, None


def _cqe(_: Chain) -> tuple[Work, Any]:
    def work(read: Read, _: Context, rule: Outcome) -> Outcome:
        page = narrative.narrate(read(()), rule.artifacts[SCORES_FILE])
        return replace(rule, artifacts={**rule.artifacts, **_extended(rule, "process_summary.md", page)})

    return work, None


#: Each gives its work, and what that depends on.
_STAGES = {
    "research": _research,
    "reviewer": _reviewer,
    "examiner": _examiner,
    "fallacies": _fallacies,
    "synthesizer": _synthesizer,
    "cqe": _cqe,
}


def _mode(flag: str, mode: str | None, modes: Sequence[str]) -> str:
    if mode and mode not in modes:
        raise InputError(f"{flag} {mode}: choose from {', '.join(modes)}.")
    return mode or modes[0]


def _input(mode: str, owner: str, flag: str, path: Path | None) -> Path | None:
    """An input that one mode needs and no other reads."""
    if (mode == owner) != bool(path):
        raise InputError(f"--reviewer-mode {owner} and {flag} need each other.")
    return path


def read_comments(file: Path) -> list[str]:
    """A referee's report, comment by comment. Raises InputError."""
    if not (comments := rereview.split_comments(read_text(file, MAX_COMMENT_BYTES))):
        raise InputError(f"{file}: holds no comment.")
    return comments


def _labelled(folder: Path) -> list[calibration.Labelled]:
    papers = []
    for label in ("accept", "reject"):
        files = sorted(file for file in (folder / label).glob("[!.]*") if file.is_file())
        if not files:
            raise InputError(f"{folder / label}: put at least one paper with that fate in this folder.")
        papers += [calibration.Labelled(file.name, label == "accept", read_document(file)) for file in files]
    return papers


def _context(chain: Chain) -> dict[str, str]:
    options = chain.options
    given = {"topic": options.topic, "journal": options.journal, "art_unit": options.art_unit}
    given["software_library"] = options.quantum_lib
    given["coverage"] = None if chain.coverage == "full-text" else f"Only the {chain.coverage} could be had."
    return {name: value for name, value in given.items() if value}


def _findings(context: Context, stages: Collection[str]) -> list[Finding]:
    return [finding for stage in stages for finding in load(context.artifact(stage, FINDINGS), list[Finding]) or ()]


def _own_findings(rule: Outcome) -> list[Finding]:
    return cast(list[Finding], rule.artifacts[FINDINGS])


def _retrieved(chain: Chain, context: Context) -> list[Card]:
    return _cards(chain, load(context.artifact(PRIOR_ART if chain.patent else RESEARCH, RELATED_FILE), list[Related]))


def _cards(chain: Chain, related: Any) -> list[Card]:
    """Against a patent, only what is known to be earlier is art."""
    ids = [paper.id for paper in related or () if paper.earlier or not chain.patent]
    return [card for id in ids if chain.root and (card := read_card(chain.root, id))]


def _only(outcome: Outcome, *names: str) -> dict[str, Any]:
    return {name: outcome.artifacts[name] for name in names}


def _extended(outcome: Outcome, name: str, page: str) -> dict[str, Any]:
    """A report of the rules with the model's page as its last section."""
    return {name: f"{outcome.artifacts[name]!s}\n#" + page.replace("\n## ", "\n### ")}
