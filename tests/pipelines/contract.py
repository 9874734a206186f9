"""The files and fields that tools written for qn-chain read. In a path, `*` is each item of a list or a mapping."""

import json
from pathlib import Path

_HEALTH = "stage_id stage_dir status duration_sec artifacts_count"
_CONFIG = (
    "pipeline llm venue topic stages_default_on stages_optional stages_ran stages_skipped_by_flag "
    "stages_opted_in_by_flag pause_after resume_from decision_log"
)
FIELDS = {
    "_stage_health.json": {"": f"{_HEALTH} error started_iso ended_iso"},
    "_exit": {"": "exit_code elapsed_sec timestamp"},
    "pipeline_summary.json": {
        "": "run_id stages_executed stages_done stages_paused stages_blocked stages_failed degraded from_stage "
        "final_stage final_status generated",
        "content_metrics": "cqe_composite fallacy_count",
        "content_metrics/cqe_dimensions/*": "name score",
        "per_stage/*": _HEALTH,
    },
    "decision_history.json": {"*": "decision rollback_target rollback_stage_num attempt timestamp"},
    "checkpoint.json": {"": "run_id paused_after_stage next_stage paused_at cwd original_argv resume_hint"},
    "_chain_config.json": {"": _CONFIG},
    "_run_summary.json": {
        "": "n_stages_run n_stages_skipped n_failures",
        "stages/*": "stage skill rc elapsed_s outdir skipped notes",
    },
    "_backend_used.json": {"": "backend_requested backend_actually_used model_id elapsed_s exit_code usage"},
    "_quality_gate.json": {
        "": "score_1_to_10 verdict per_voice_scores threshold passes_threshold required_actions source",
        "votes/*": "recommendation confidence",
    },
    "_traceability_matrix.json": {
        "rows/*": "n finding author_claim evidence claimed_verdict evidence_found_in_draft effective_verdict"
    },
    "_cross_model_index.json": {"": "pipeline fork note", "branches/*": "branch llm rc pipeline_summary chain_config"},
    "_office_action.json": {
        "": "disposition passes n_claims_examined n_claims_rejected rejected_claims allowed_claims "
        "allowable_subject_matter rejections_by_statute source",
        "votes/*": "disposition confidence",
    },
    "fallacy_findings.json": {"findings/*": "name category severity location evidence suggested_fix"},
    "cqe_scores.json": {
        "": "composite composite_method mode",
        "dimensions/*": "name score",
        "dimensions/*/probes/*": "name score evidence",
    },
    "baseline_catalog.json": {"rows/*": "label energy_ha params ops cnots source citation"},
    "archive.json": {
        "": "hamiltonian_id axes evaluator",
        "rows/*": "label source status energy_ha energy_error_ha e_exact_ha params ops cnots model",
    },
    "novelty_verdict.json": {"": "eps_abs eps_rel", "verdicts/*": "label verdict metrics"},
    "augmented_pareto.json": {"": "axes rows"},
    "predictions_raw.json": {"predictions/*": "llm vendor geometry top_k_indices rationale status"},
    "results.json": {
        "": "hamiltonian_id active_space mapping k llms_used vendors geometry_sweep "
        "falsifiability_constraints_enforced",
        "results/*": "geometry truth",
    },
    "topic_evaluation.json": {"": "novelty specificity feasibility"},
    "pdf_review.json": {
        "": "soundness presentation contribution originality clarity significance reproducibility overall confidence"
    },
}


def _at(value, path):
    found = [value]
    for step in filter(None, path.split("/")):
        if step == "*":
            found = [item for each in found for item in (each.values() if isinstance(each, dict) else each or ())]
        else:
            found = [each[step] for each in found]
    return found


def assert_written(folder, *names):
    """Each of the files is somewhere in the run's folder, and every file of a known kind there has its fields."""
    files = [file for file in Path(folder).rglob("*") if file.is_file()]
    assert not set(" ".join(names).split()) - {file.name for file in files}
    missing = {
        (file.name, path, field)
        for file in files
        for path, fields in FIELDS.get(file.name, {}).items()
        for item in _at(json.loads(file.read_bytes()), path)
        for field in fields.split()
        if field not in item
    }
    assert not missing, sorted(missing)
