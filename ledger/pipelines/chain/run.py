"""Running a chain, and gathering what its stages found into one record and one report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ledger.audit.detect import gravest_first
from ledger.audit.patents import NOT_LEGAL_ADVICE
from ledger.audit.report import audit_report
from ledger.pipelines.chain.choose import choose_steps, recipe_of
from ledger.pipelines.chain.folders import AUDITS, choose_folder, is_public
from ledger.pipelines.chain.inputs import is_local, with_paper, with_patent
from ledger.pipelines.chain.names import CHECKLIST_FILE, CQE, RELATED_FILE
from ledger.pipelines.chain.options import FINDINGS, Chain, Options, Step
from ledger.pipelines.chain.stages import load
from ledger.pipelines.chain.table import PIPELINES
from ledger.pipelines.runner import Controls, Pipeline, execute, failure
from ledger.records.audit import AUDIT_FILE, Audit, Check, Finding, Related
from ledger.records.errors import InputError
from ledger.records.ids import slugify, today
from ledger.records.journal import journal_name
from ledger.records.settings import Settings
from ledger.store.commit import commit
from ledger.store.files import write
from ledger.store.read import find, read_settings
from ledger.store.runs import REPORT_FILE, RUN_FILE, RunState, read_run

T = TypeVar("T")


@dataclass(frozen=True)
class ChainResult:
    """How a chain ended. `error` names the stages that failed."""

    outdir: Path
    findings: list[Finding]
    status: str
    run_id: str
    published: bool
    report: Path | None = None
    not_assessed: Sequence[str] = ()
    notice: str | None = None
    error: str | None = None
    files: Mapping[str, Path] | None = None  # of a pipeline that writes: what its stages made, by name


def run_chain(options: Options, root: Path | None) -> ChainResult:
    """Run or resume a pipeline. Raises InputError before anything runs; a stage's failure is in the result."""
    steps = choose_steps(options)
    options = replace(options, journal=options.journal and journal_name(options.journal))
    settings = read_settings(root) if root else Settings()
    chain = Chain(options, root, settings, is_public(options, root), tuple(step.name for step in steps))
    if options.paper:
        chain = with_paper(chain, options.paper)
    if options.patent:
        chain = with_patent(chain, options.patent)
    if options.with_cross_model:
        from ledger.pipelines.model_fork import cross_model

        return cross_model(options, root, choose_folder(chain)[0], run_chain)
    built = [step.build(chain) for step in steps]
    folder, run_id = choose_folder(chain)
    config = _config(chain, steps)
    pipeline = Pipeline(options.pipeline, run_id, today(), built, folder, root if chain.public else None, config=config)
    state = execute(pipeline, Controls(options.pause_after, options.resume_from, options.force, options.argv))
    findings = gravest_first(_gathered(state, folder, FINDINGS, list[Finding]))
    result = ChainResult(folder, findings, state.status, state.run.id, chain.public, error=failure(state))
    if recipe_of(options).writes:
        made = [folder / path for path in reversed(_artifacts(state)) if "/_prompt" not in path]
        return replace(result, files={file.name: file for file in made}, not_assessed=_unfinished(chain, state))
    return _with_report(chain, state, result)


def chain_runs(root: Path | None, outdir: Path | None) -> list[tuple[Path, RunState]]:
    """The run in `outdir` and its branches, or else every chain here, the newest last."""
    base = outdir or root or Path.cwd()
    published = [f"runs/*/*-{slugify(name)}-*" for name in PIPELINES]
    folders = [".", "*_branch"] if outdir else [f"{AUDITS}/*", f"{AUDITS}/*/*_branch", *published]
    files = [base / path for folder in folders for path in find(base, f"{folder}/{RUN_FILE}")]
    if outdir and not files:
        raise InputError(f"{outdir} holds no run.")
    runs = [(file.parent, read_run(file.parent)) for file in files]
    return sorted((run for run in runs if run[1].run.pipeline in PIPELINES), key=lambda run: run[1].run.started)


def _config(chain: Chain, steps: Sequence[Step]) -> dict[str, Any]:
    options, table = chain.options, recipe_of(chain.options).steps
    source, llm = options.paper or options.patent, options.llm
    if llm != "none":
        from ledger.pipelines.model import public_name

        llm = public_name(llm)
    if source and is_local(source):
        source = Path(source).name
    elif source:
        source = chain.patent.number if chain.patent else chain.paper
    subject: dict[str, Any] = {"paper": source}
    if patent := chain.patent:
        subject = {"patent_source": source, "filing_standard": options.filing_standard, "pub_number": patent.number}
        subject |= {"kind_code": patent.kind_code, "is_application": patent.is_application}
        subject |= {"n_claims": len(patent.claims), "art_unit": options.art_unit}
    return {
        "llm": llm,
        **subject,
        "publish": options.publish,
        "venue": options.journal,
        "topic": options.topic,
        "stages_default_on": [step.name for step in table if not step.optional],
        "stages_optional": [step.name for step in table if step.optional],
        "stages_skipped_by_flag": sorted(options.skipped),
        "stages_opted_in_by_flag": [step.name for step in steps if step.optional],
    }


def _artifacts(state: RunState) -> list[str]:
    plans = [plan for plan in state.run.stages if plan.id in state.stages]
    return [f"{plan.folder}/{name}" for plan in plans for name in state.stages[plan.id].artifacts]


def _gathered(state: RunState, folder: Path, name: str, shape: type[list[T]]) -> list[T]:
    files = [folder / path for path in _artifacts(state) if path.endswith(f"/{name}")]
    return [item for file in files for item in load(file, shape) or ()]


def _with_report(chain: Chain, state: RunState, result: ChainResult) -> ChainResult:
    folder, scored = result.outdir, state.stages.get(CQE)
    audit = Audit(
        run_id=state.run.id,
        pipeline=state.run.pipeline,
        date=state.run.date,
        title=chain.text.title,
        paper=chain.paper,
        patent=chain.patent and chain.patent.number,
        text_sha256=chain.text.sha256,
        coverage=chain.coverage,
        llm=state.run.config["llm"],
        findings=result.findings,
        checklist=_gathered(state, folder, CHECKLIST_FILE, list[Check]),
        related=_gathered(state, folder, RELATED_FILE, list[Related]),
        cqe_composite=scored.result.get("cqe_composite") if scored else None,
        not_assessed=_not_assessed(chain, state),
    )
    notice = NOT_LEGAL_ADVICE if chain.patent else None
    pages = [path for path in _artifacts(state) if path.endswith(".md") and "/_" not in path]
    score = scored.summary if scored and scored.succeeded else ""
    files: dict[str, Any] = {
        AUDIT_FILE: audit,
        REPORT_FILE: audit_report(audit, pages, state.status, score=score, notice=notice or ""),
    }
    if chain.public and chain.root:
        prefix = folder.relative_to(chain.root).as_posix()
        subject = f"Report on {audit.paper or audit.patent or 'a manuscript'}"
        records = {f"{prefix}/{name}": content for name, content in files.items()}
        commit(chain.root, records, subject, run=state.run.id, stage="report", agent="auditor")
    else:
        write(folder, files)
    return replace(result, report=folder / REPORT_FILE, not_assessed=audit.not_assessed, notice=notice)


def _unfinished(chain: Chain, state: RunState) -> list[str]:
    lines = [f"The stage {name}: skipped." for name in sorted(chain.options.skipped)]
    for plan in state.run.stages:
        if not (record := state.stages.get(plan.id)):
            lines.append(f"{plan.id}: the run paused before it.")
        elif not record.succeeded:
            lines.append(f"{plan.id} {record.status}: {record.error}")
    return lines


def _not_assessed(chain: Chain, state: RunState) -> list[str]:
    lines = _unfinished(chain, state)
    if chain.options.llm == "none":
        panel = "Eligibility, novelty, obviousness and enablement" if chain.patent else "The review panel and its gate"
        lines.append(f"{panel}, and general fallacies: they need a model (--llm).")
    if chain.coverage != "full-text":
        lines.append(f"Everything but the {chain.coverage}: no more text was at hand.")
    if not chain.root:
        lines.append("Related work and prior art: there is no ledger here to search.")
    elif chain.patent and not chain.patent.priority_date:
        lines.append("Prior art by date: the priority date is unknown (--priority-date).")
    return [*lines, "Figures, proofs and derivations: only words and numbers are read."]
