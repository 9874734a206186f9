"""What the user asked of a chain, and what its stages are built from."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ledger.documents.document import Document
from ledger.pipelines.stage import Stage
from ledger.records.audit import Severity
from ledger.records.patent import Patent
from ledger.records.settings import Settings

#: The artifact in which any stage lists its `Finding`s for the report and the audit record.
FINDINGS = "findings.json"


@dataclass(frozen=True)
class Options:
    """The flags of `ledger chain`, each under its own name. A flag that no chosen step reads is refused."""

    pipeline: str = "paper-audit"
    llm: str = "none"
    paper: str | None = None  # a file or an arXiv id
    paper_id: str | None = None
    patent: str | None = None
    topic: str | None = None
    journal: str | None = None
    quantum_lib: str | None = None
    outdir: Path | None = None
    skipped: frozenset[str] = frozenset()  # the steps named by --skip-X
    added: frozenset[str] = frozenset()  # the steps named by --with-X
    research_mode: str | None = None
    reviewer_mode: str | None = None
    examiner_mode: str | None = None
    reviewer_comments: Path | None = None
    calibration_set: Path | None = None
    severity_threshold: Severity = "medium"
    gate_threshold: float | None = None  # each gate has its own default
    art_unit: str | None = None
    filing_standard: str = "uspto"
    priority_date: dt.date | None = None
    prior_art: Path | None = None
    pareto_archive: Path | None = None
    hamiltonian: str | None = None
    geometry_sweep: str | None = None
    llms: str | None = None
    seed: int = 42
    search_budget: int | None = None
    top_k: int = 5
    experiments: tuple[str, ...] = ()
    with_cross_model: bool = False
    with_codex_fallback: bool = False
    no_llm_narrative: bool = False
    offline: bool = False
    publish: bool = False
    pause_after: str | None = None
    resume_from: str | None = None
    force: bool = False
    argv: Sequence[str] = ()
    environ: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Chain:
    """The options with their inputs read."""

    options: Options
    root: Path | None  # the ledger, if there is one
    settings: Settings
    public: bool  # the run is committed, so no artifact may hold a prompt or more than short quotations
    steps: tuple[str, ...] = ()  # the names of those that will run
    document: Document | None = None  # the paper, or the patent's text
    paper: str | None = None  # the paper's id, if it is known
    patent: Patent | None = None
    coverage: Literal["full-text", "abstract", "claims"] = "full-text"

    @property
    def text(self) -> Document:
        """The document, in a pipeline that requires one."""
        assert self.document
        return self.document


@dataclass(frozen=True)
class Step:
    """A row of a pipeline's table. Options are named as the fields of `Options`."""

    name: str  # X in --skip-X and --with-X
    about: str
    build: Callable[[Chain], Stage]  # raises InputError for an unusable input, before anything runs
    optional: bool = False
    requires: tuple[str, ...] = ()  # options that must be given; `llm` for a step that needs a model
    reads: tuple[str, ...] = ()  # other options that change what it does
    model_reads: tuple[str, ...] = ()  # options that change what it does only with a model
    after: tuple[str, ...] = ()  # steps that it cannot do without
    brings: tuple[str, ...] = ()  # optional steps that its flag adds too


@dataclass(frozen=True)
class Recipe:
    """A named pipeline."""

    about: str
    steps: tuple[Step, ...]
    requires: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    writes: bool = False  # it makes a draft or a page, and so no report of an audit
