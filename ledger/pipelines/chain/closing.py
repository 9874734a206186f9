"""The last stages of a run that writes: the scores of what it made, and its archive."""

from dataclasses import replace
from typing import Any

from ledger.audit import cqe
from ledger.audit.checklist import checklist
from ledger.audit.detect import find_fallacies, recompute
from ledger.audit.manuscript import Manuscript
from ledger.audit.novelty_draft import MISSING_FAILURE_MODES, draft_findings
from ledger.experiments.discovery.hamiltonians import known
from ledger.pipelines.chain import building, names, stages
from ledger.pipelines.chain.discovery import EXPLORER_ID, NOVELTY_ID, VERDICTS
from ledger.pipelines.chain.names import ARCHIVING, CQE, DRAFT, FALLACIES, REFINE, RESEARCH, REVIEWER, VERIFICATION
from ledger.pipelines.chain.options import FINDINGS, Chain
from ledger.pipelines.chain.panel import with_model
from ledger.pipelines.chain.prediction import SCORE_ID
from ledger.pipelines.chain.refinement import Log, archive_file
from ledger.pipelines.chain.stages import load
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.archive import Archive, Novelty
from ledger.records.audit import Finding
from ledger.records.markdown import count, escape, join_blocks, link, table
from ledger.records.serial import digest
from ledger.store.files import current
from ledger.writing.draft import read_draft
from ledger.writing.verify import Verification

_SCORED = (RESEARCH, EXPLORER_ID, NOVELTY_ID, SCORE_ID, REVIEWER, FALLACIES, REFINE, DRAFT, VERIFICATION)
_PLANNING = (names.TREE, names.LITERATURE, names.DECISION, names.OUTLINE)
_JUDGING = (names.CITATIONS, names.COMPILATION, names.PROPORTIONS, names.PDF_REVIEW, names.GATE, names.SYNTHESIZER)


def scores(chain: Chain) -> Stage:
    """The CQE: of the artifacts if the run made its own results, and else of the revised text."""
    given = chain.document

    def work(context: Context, _: object) -> Outcome:
        file = building.written_file(context)
        document = read_draft(file).document if file else given
        draft = Manuscript(document) if document else None
        if not (given and draft):
            return stages.cqe_outcome(cqe.combine(_probes(context, draft), "generative"))
        fallacies = find_fallacies(draft)
        found = recompute(draft) + fallacies
        graver = [finding for finding in fallacies if finding.at_least("medium")]
        return stages.cqe_outcome(cqe.audit_scores(checklist(draft, found), found, graver, None))

    built = building.stage(chain, CQE, work, given and given.sha256, asks=False, agent="process_summary", uses=_SCORED)
    is_told = chain.options.llm != "none" and not chain.options.no_llm_narrative
    return with_model(replace(chain, document=None), "cqe", built) if is_told else built


def _probes(context: Context, draft: Manuscript | None) -> dict[str, list[cqe.Probe]]:
    def probe(name: str, holds: object, points: tuple[int, int], what: str) -> cqe.Probe:
        if holds is None:
            return cqe.Probe(name=name, score=None, evidence=f"Does not apply: {what}.")
        return cqe.Probe(name=name, score=points[not holds], evidence=f"{'Yes' if holds else 'No'}: {what}.")

    def read(stage: str, name: str) -> dict[str, Any]:
        return load(context.artifact(stage, name), dict[str, Any]) or {}

    archive, novelty = load(archive_file(context), Archive), load(context.artifact(NOVELTY_ID, VERDICTS), Novelty)
    verified = load(context.artifact(VERIFICATION, names.VERIFICATION_FILE), Verification)
    rounds = (load(context.artifact(REFINE, names.LOG_FILE), Log) or Log()).rounds
    published = len(read(RESEARCH, "baseline_catalog.json").get("rows", ()))
    faults = {finding.name for finding in recompute(draft)} if draft else set()
    admits = bool(draft and novelty and all(f.name != MISSING_FAILURE_MODES for f in draft_findings(draft, novelty)))
    system = known(archive.hamiltonian_id) if archive else None
    text = draft.document.text if draft else ""
    space = system.active_space if system else None
    predicted = read(SCORE_ID, "results.json")
    ran = FALLACIES in context.stages and context.stages[FALLACIES].succeeded
    return {
        "Novelty rigour": [
            probe("catalog", published, (90 if published > 2 else 50, 10), f"published baselines ({published})"),
            probe("verdicts", bool(novelty and novelty.verdicts), (85, 20 if novelty else 5), "candidates were judged"),
            probe("beaten-candidates", admits, (95, 60), "the draft admits what it did not beat"),
        ],
        "Reproducibility": [
            probe(
                "checker", bool(context.artifact(NOVELTY_ID, "audit_claims.py")), (90, 10), "a checker reruns the audit"
            ),
            probe("draft", bool(draft), (70, 30), "there is a draft"),
            probe("archive", bool(archive and archive.rows), (80, 20), "the circuits are archived"),
        ],
        "Methodological rigour": [
            probe("wilson", bool(draft) and "small-sample-rate" not in faults, (85, 20), "no rate lacks its interval"),
            probe("ablation", bool(rounds[1:]), (80, 30), "follow-up experiments varied one thing at a time"),
            probe(
                "recomputation", bool(draft) and "ratio-mismatch" not in faults, (80, 30), "no ratio fails to recompute"
            ),
            probe(
                "claim-support", bool(verified and verified.verdict == "PASS"), (90, 30), "every number was verified"
            ),
        ],
        "Falsifiability": [
            probe("multi-model", bool(predicted), (90, 40), "models of two vendors were scored against the truth"),
            probe("negatives", admits, (90, 60 if novelty else 20), "the draft has its failure modes"),
        ],
        "Domain depth": [
            probe("active-space", space and space in text, (85, 30), "a molecule's active space is stated"),
            probe("mapping", space and "Jordan" in text, (80, 30), "a molecule's mapping to qubits is stated"),
            probe(
                "precision",
                bool(archive and archive.e_exact_ha is not None),
                (85, 30),
                "errors are against the exact energy",
            ),
        ],
        "Communication": cqe.communication(
            load(context.artifact(FALLACIES, FINDINGS), list[Finding]) if ran else None,
            stages.editor_verdict(context),
        ),
    }


def knowledge_archive(chain: Chain) -> Stage:
    """What each stage did, what is left open, and the hash of every file."""

    def work(context: Context, _: object) -> Outcome:
        ended = [(p, context.stages[p.id]) for p in context.run.stages if p.id in context.stages and p.id != ARCHIVING]
        paths = [(plan.id, f"{plan.folder}/{name}") for plan, record in ended for name in record.artifacts]
        paths += [
            (REFINE, f.relative_to(context.folder).as_posix())
            for f in sorted(context.folder.glob("experiments/**/*.*"))
        ]
        index = [
            {"stage": stage, "path": path, "bytes": len(data), "sha256": digest(data)}
            for stage, path in paths
            if (data := current(context.folder / path)) is not None
        ]
        log = load(context.artifact(REFINE, names.LOG_FILE), Log) or Log()
        lessons = [f"- `{one.id}`, {one.verdict}: {escape(one.finding)}" for one in log.rounds]
        left = [
            f"- {plan.id}, {record.status}: {escape(record.error)}" for plan, record in ended if record.status != "done"
        ]
        blocks = [
            "# Archive of the run",
            table(("Stage", "Status", "Result"), [(p.id, r.status, escape(r.summary)) for p, r in ended]),
            "## What the experiments showed\n\n" + "\n".join(lessons) if lessons else "",
            "## Left open\n\n" + ("\n".join(left) or "Every stage finished."),
            "## Files\n\n" + "\n".join(f"- {link(path, f'../{path}')}" for _, path in paths if "/_" not in path),
        ]
        files: dict[str, Any] = {
            "archive.md": join_blocks(*blocks),
            "bundle_index.json": {"run_id": context.run.id, "artifacts": index},
        }
        return Outcome(f"Index {count(len(index), 'file')}", artifacts=files)

    return building.stage(chain, ARCHIVING, work, asks=False, uses=[*_PLANNING, *_SCORED, *_JUDGING, CQE])
