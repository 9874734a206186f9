"""The stages that search for circuits and judge their novelty. The numerical modules load only when one is built."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger import __version__
from ledger.audit import novelty as audit
from ledger.audit.manuscript import Manuscript
from ledger.audit.novelty_draft import MISSING_FAILURE_MODES, draft_findings, pages
from ledger.documents.document import Document
from ledger.documents.read import read_document
from ledger.pipelines.chain.asking import TIMEOUT_SECONDS, chosen_model, identity, within
from ledger.pipelines.chain.folders import AUDITS
from ledger.pipelines.chain.names import RESEARCH
from ledger.pipelines.chain.options import FINDINGS, Chain, Step
from ledger.pipelines.chain.stages import load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.archive import Archive, Novelty, Row
from ledger.records.base import Model
from ledger.records.errors import InputError
from ledger.records.parse import parse_json
from ledger.records.serial import digest
from ledger.records.text import read_text

if TYPE_CHECKING:
    from ledger.llm import LanguageModel

EXPLORER_ID, NOVELTY_ID = "02-explorer", "02b-novelty-audit"
ARCHIVE, VERDICTS, AUGMENTED = "archive.json", "novelty_verdict.json", "augmented_pareto.json"
MIN_BUDGET, MAX_BUDGET, MAX_ROWS = 2000, 10**8, 1000

_CHECKER = '''"""Checks this folder's verdicts against the data as they now stand: python audit_claims.py [DRAFT]

Exit status: 0 if all holds; 1 if a number or a verdict does not; 2 if the draft omits its failure modes.
"""

import sys
from pathlib import Path

from ledger.pipelines.chain.discovery import recheck

status, lines = recheck(Path(__file__).parent, Path(sys.argv[1]) if sys.argv[1:] else None)
print(*lines, sep="\\n")
sys.exit(status)
'''


class Rows(Model):
    """A catalogue of published results, or everything that an audit compared."""

    axes: list[str] = []
    rows: list[Row]


def explorer(chain: Chain) -> Stage:
    """Baselines, the search and, with a model, its proposals."""
    from ledger.experiments.discovery import explore, report
    from ledger.experiments.discovery.hamiltonians import named

    options = chain.options
    system = named(options.hamiltonian or "")
    budget = explore.default_budget(system) if options.search_budget is None else options.search_budget
    if not MIN_BUDGET <= budget <= MAX_BUDGET:
        raise InputError(f"--search-budget: {budget} is not from {MIN_BUDGET:,} to {MAX_BUDGET:,} evaluations.")
    if options.seed < 0:
        raise InputError(f"--seed: {options.seed} is negative.")
    model = chosen_model(chain)

    def work(context: Context) -> Outcome:
        archive, failure = explore.explore(system, options.seed, budget), None
        if asking := model and within(context, model):
            archive, failure = explore.with_proposals(archive, system, asking)
        outcome = Outcome(report.headline(archive), artifacts=report.files(archive))
        return _receipted(chain, outcome, asking, failure) if asking else outcome

    inputs = [__version__, system.id, options.seed, budget, identity(model)]
    return Stage(EXPLORER_ID, "pareto_explorer", work, inputs, timeout=TIMEOUT_SECONDS + budget / 200)


def novelty(chain: Chain) -> Stage:
    """Verdicts on the given archive, or else the explorer's, and checks of the draft if there is one yet."""
    path, document = chain.options.pareto_archive, chain.document
    given, model = _read_archive(path) if path else None, chosen_model(chain)

    def work(context: Context) -> Outcome:
        archive = given or load(context.artifact(EXPLORER_ID, ARCHIVE), Archive) or Archive(rows=[])
        catalogue = load(context.artifact(RESEARCH, "baseline_catalog.json"), Rows)
        published, notes = audit.comparable(archive, catalogue.rows if catalogue else ())
        rows = _believed(archive)
        for row in [*published, *_earlier(chain, context, archive)]:
            if not any(o.label == row.label or (not o.is_candidate and _ties(o, row)) for o in rows):
                rows.append(row)
        if not archive.rows:
            notes.append("There was no archive, so only the draft was audited. Give one with --pareto-archive.")
        axes = audit.axes_of(archive)
        verdicts = audit.judge(archive.hamiltonian_id, rows, axes, notes)
        compared = [row.model_dump(exclude={"circuit", "parameters"}, exclude_none=True) for row in rows]
        artifacts = {
            VERDICTS: verdicts,
            AUGMENTED: {"axes": axes, "rows": compared},
            ARCHIVE: archive.text(),
            "novelty_report.md": audit.page(verdicts),
            "audit_claims.py": _CHECKER,
            **draft_files(document, verdicts, rows),
        }
        outcome = Outcome(f"Novelty: {audit.tally(verdicts)}", artifacts=artifacts)
        if not model or not any(one.verdict == "interpolation" for one in verdicts.verdicts):
            return outcome
        from ledger.audit.panel.tradeoffs import advice
        from ledger.llm import ModelError

        asking = within(context, model)
        try:
            outcome = replace(outcome, artifacts=artifacts | {"novelty_advice.md": advice(asking, verdicts, rows)})
        except ModelError as error:
            return _receipted(chain, outcome, asking, str(error))
        return _receipted(chain, outcome, asking, None)

    inputs = [__version__, given and digest(given), document and document.sha256, identity(model)]
    needs = [] if given else [EXPLORER_ID]
    return Stage(NOVELTY_ID, "novelty_audit", work, inputs, needs=needs, uses=[RESEARCH])


def draft_files(document: Document | None, verdicts: Novelty, rows: Sequence[Row]) -> dict[str, Any]:
    """The pages on a draft's ratios, small samples and failure modes, with their findings."""
    draft = Manuscript(document) if document else None
    return {**pages(draft, verdicts, rows), FINDINGS: draft_findings(draft, verdicts) if draft else []}


def recheck(folder: Path, draft: Path | None = None) -> tuple[int, list[str]]:
    """What `audit_claims.py` does: its exit status and its lines. Every circuit is run again, and judged again."""
    try:
        archive = parse_json(read_text(folder / ARCHIVE), Archive, ARCHIVE)
        stored = parse_json(read_text(folder / VERDICTS), Novelty, VERDICTS)
        compared = parse_json(read_text(folder / AUGMENTED), Rows, AUGMENTED).rows
        document = read_document(draft) if draft else None
    except InputError as error:
        return 1, [str(error)]
    own, axes = _believed(archive), audit.axes_of(archive)
    lines = [f"{new.label}: {new.status}." for old, new in zip(archive.rows, own, strict=True) if old is not new]
    listed = {row.label: row for row in compared}
    for row in own:
        twin = listed.pop(row.label, None)
        if not twin or any(twin.metric(axis) != row.metric(axis) for axis in axes):
            lines.append(f"{row.label}: {ARCHIVE} and {AUGMENTED} differ.")
    fresh = audit.judge(archive.hamiltonian_id, [*own, *listed.values()], axes)
    before, after = ({one.label: one for one in judged.verdicts} for judged in (stored, fresh))
    lines += [
        f"{label}: {VERDICTS} differs from the data, which give {after[label].verdict if label in after else 'none'}."
        for label in before | after
        if before.get(label) != after.get(label)
    ]
    if stored.unbeaten != fresh.unbeaten:
        lines.append(f"The unbeaten results are now: {', '.join(fresh.unbeaten) or 'none'}.")
    findings = [f for f in draft_findings(Manuscript(document), fresh) if f.at_least("medium")] if document else []
    status = 1 if lines or any(f.name != MISSING_FAILURE_MODES for f in findings) else 2 if findings else 0
    lines += [f"{finding.location}: {finding.explanation}" for finding in findings]
    circuits = sum(row.circuit is not None and row.parameters is not None for row in archive.rows)
    return status, lines or [f"All {len(fresh.verdicts)} verdicts hold. {circuits} of {len(own)} rows have a circuit."]


def _receipted(chain: Chain, outcome: Outcome, model: "LanguageModel", failure: str | None) -> Outcome:
    """What the lab and the rules found stands even if the model failed."""
    from ledger.pipelines.model import receipts

    files = {**outcome.artifacts, **receipts(model, failed=bool(failure), dropped={}, prompts=not chain.public)}
    return replace(outcome, artifacts=files, status="degraded" if failure else "done", error=failure)


def _read_archive(path: Path) -> Archive:
    archive = parse_json(read_text(path), Archive, str(path))
    if len(archive.rows) > MAX_ROWS:
        raise InputError(f"{path}: has {len(archive.rows):,} rows; the limit is {MAX_ROWS:,}.")
    return archive


def _believed(archive: Archive) -> list[Row]:
    """The rows, with those that do not recompute marked as rejected."""
    from ledger.experiments.discovery.verify import faults

    doubts = faults(archive)
    return [
        row.model_copy(update={"status": f"rejected: {doubts[row.label]}"}) if row.label in doubts else row
        for row in archive.rows
    ]


def _ties(first: Row, second: Row) -> bool:
    return second.source == "ledger" and first.is_as_good_as(second) and second.is_as_good_as(first)


def _earlier(chain: Chain, context: Context, archive: Archive) -> list[Row]:
    """A published run never sees a private one, and a given archive is no rival to itself."""
    from ledger.experiments.discovery.earlier import earlier_searches, experiment_rows
    from ledger.experiments.discovery.hamiltonians import known

    system = known(archive.hamiltonian_id)
    if not chain.root or not system or abs(system.exact - (archive.e_exact_ha or system.exact)) > 1e-5:
        return []
    rows = experiment_rows(chain.root, system)
    for runs in ["runs/*/*"] if chain.public else ["runs/*/*", f"{AUDITS}/*"]:
        pattern = f"{runs}/02_explorer/{ARCHIVE}"
        for other, front in earlier_searches(chain.root, pattern, system, context.run.started, chain.public):
            rows += [] if chain.options.pareto_archive and other == archive else front
    return rows


EXPLORER = Step(
    "explorer",
    "Search for circuits, beside trained baselines",
    explorer,
    requires=("hamiltonian",),
    reads=("seed", "search_budget"),
)
NOVELTY = Step(
    "novelty-audit",
    "Each candidate against the baselines, the literature and earlier results",
    novelty,
    optional=True,
    requires=("pareto_archive",),
)
