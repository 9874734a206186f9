"""The ids of the stages, and the files that one stage leaves for another. Outside tools rely on both."""

TREE, LITERATURE = "00a-problem-tree", "00b-literature-pipeline"
RESEARCH, PRIOR_ART, REVIEWER, EXAMINER = "01-research", "01-prior-art", "02-reviewer", "02-examiner"
REGISTRATION, REFINE, DECISION = "02d-registration", "02e-iterative-refine", "02f-research-decision"
OUTLINE, DRAFT = "02g-paper-outline", "02h-draft"
VERIFICATION, CITATIONS = "02i-paper-verification", "02j-citation-integrity"
COMPILATION, PROPORTIONS = "02k-compilation-quality", "02l-draft-quality"
FALLACIES, SYNTHESIZER = "03-fallacies", "03b-synthesizer"
PDF_REVIEW, GATE, CQE, ARCHIVING = "03c-pdf-review", "03d-quality-gate", "04-cqe", "05-knowledge-archive"

#: The stages whose folder is not named after their id.
FOLDERS = {
    RESEARCH: "01_research_review",
    REVIEWER: "02_reviewer_panel",
    EXAMINER: "02_examiner_panel",
    SYNTHESIZER: "03b_editorial_synthesis",
    CQE: "04_summary",
}

CHECKLIST_FILE, RELATED_FILE = "checklist.json", "related.json"
GATE_FILE, ACTION_FILE, SCORES_FILE = "_quality_gate.json", "_office_action.json", "cqe_scores.json"
LOG_FILE, VERIFICATION_FILE = "refinement_log.json", "paper_verification.json"
FORK_FILE = "_cross_model_index.json"
