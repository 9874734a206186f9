"""Where a chain writes. The same work on the same subject gets the same folder, and so resumes."""

from pathlib import Path

from ledger.pipelines.chain.inputs import is_local
from ledger.pipelines.chain.names import FORK_FILE
from ledger.pipelines.chain.options import Chain, Options
from ledger.records.errors import InputError
from ledger.records.ids import slugify, today
from ledger.records.serial import digest
from ledger.store.files import write
from ledger.store.layout import CACHE, PRIVATE, ignored_folder, run_folder
from ledger.store.read import find
from ledger.store.runs import REPORT_FILE, RUN_FILE

AUDITS = f"{PRIVATE}/audits"
_RECORDS = ("papers", "ideas", "experiments", CACHE)


def is_public(options: Options, root: Path | None) -> bool:
    """Whether the run is committed: by `--publish`, or because its subject was fetched from a public source."""
    if options.publish and not root:
        raise InputError("--publish commits to a ledger, and there is none here. Name one with -C DIR.")
    if options.publish and (options.outdir or options.with_cross_model):
        other = "--outdir" if options.outdir else "--with-cross-model"
        raise InputError(f"--publish files one run under runs/, so it cannot be combined with {other}.")
    source = options.paper or options.patent
    is_fetched = bool(source) and not is_local(source or "") and options.pipeline.endswith("-audit")
    has_own_files = (
        options.reviewer_comments
        or options.pareto_archive
        or options.calibration_set
        or options.outdir
        or options.with_cross_model
    )
    return options.publish or bool(root and is_fetched and not has_own_files)


def choose_folder(chain: Chain) -> tuple[Path, str]:
    """The run's folder, made safe from Git unless the run is public, and the id that a new run there takes."""
    options, source = chain.options, chain.options.paper or chain.options.patent
    known = chain.paper or (chain.patent and chain.patent.number)
    if source and is_local(source):
        name = Path(source).stem
        subject = (known or chain.text.title) if chain.public else str(Path(source).resolve())
    else:
        name = subject = known or options.topic or ""
    work = [options.pipeline, subject, options.llm, options.with_cross_model]
    if "draft" in chain.steps:  # a draft for another journal or system must not replace this one
        work += [options.journal, None if source else (options.hamiltonian or "").upper()]
    key = digest(work)[:6]
    ending = f"{slugify(options.pipeline)}-{key}"
    run_id = f"{today()}-{ending}"
    if chain.public and chain.root:
        earlier = find(chain.root, f"runs/*/*-{ending}/{RUN_FILE}")
        return (chain.root / earlier[-1]).parent if earlier else chain.root / run_folder(run_id), run_id
    if options.outdir:
        return _given_folder(options.outdir.resolve(), chain.root), run_id
    base = chain.root or Path.cwd()
    ignored_folder(base, PRIVATE)
    return base / AUDITS / f"{slugify(name, 50) or 'run'}-{key}", run_id


def _given_folder(folder: Path, root: Path | None) -> Path:
    """A new folder ignores itself. One that holds other files is left alone, and refused if Git could take the run."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--outdir {folder}: is a file.")
    if root and any(folder.is_relative_to(root.resolve() / name) for name in _RECORDS):
        raise InputError(f"--outdir {folder}: is among the ledger's records. Name a folder elsewhere.")
    if not folder.exists() or not any(folder.iterdir()):
        write(folder, {".gitignore": "*\n"})
    elif not (folder / RUN_FILE).exists() and not (folder / FORK_FILE).exists() and (folder / REPORT_FILE).exists():
        raise InputError(f"--outdir {folder}: holds a {REPORT_FILE} that the run would replace. Name a new folder.")
    for parent in (folder, *folder.parents):  # a `.gitignore` above the repository protects nothing
        if (parent / ".gitignore").is_file() and (parent / ".gitignore").read_bytes() == b"*\n":
            break
        if (parent / ".git").exists():
            raise InputError(
                f"--outdir {folder}: is in a Git repository, where the run could be committed. Name a new folder."
            )
    return folder
