"""Audits that an agent starts. They are private, each agent has a folder of its own, and no file can be named."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from filelock import FileLock

from ledger.ideas.evidence import read_audits
from ledger.pipelines.action import Actor, act, left
from ledger.pipelines.chain.options import Options
from ledger.pipelines.model import open_model
from ledger.pipelines.stage import Outcome
from ledger.records.audit import AUDIT_FILE, Audit
from ledger.records.errors import InputError, LedgerError
from ledger.records.ids import new_run_id, slugify, today
from ledger.records.serial import digest
from ledger.store.commit import writing
from ledger.store.files import write
from ledger.store.layout import CACHE, PRIVATE, ignored_folder, run_folder
from ledger.store.read import find, read_record, read_settings

MAX_TEXT = 1_000_000  # characters


@dataclass(frozen=True)
class Kept:
    """An audit, and its folder from the ledger's root."""

    folder: str
    audit: Audit

    @property
    def id(self) -> str:
        return PurePosixPath(self.folder).name

    @property
    def published(self) -> bool:
        return not self.folder.startswith(PRIVATE)


def audit(root: Path, actor: Actor, options: Options, environ: Mapping[str, str], use_model: bool = False) -> Kept:
    """Audit a paper by its id or a patent by its number. With the ledger's model, it spends one model pass.

    Raises ApprovalError, having done nothing, if that model costs money and no person has allowed it.
    """
    from ledger.pipelines.chain.inputs import is_local

    if is_local(source := options.paper or options.patent or ""):
        raise InputError(f"{source} is also the name of a file, and only a person can audit a file.")
    if use_model:
        if not open_model(root, environ, actor=actor):
            raise InputError("use_model: ledger.toml names no model.")
        options = replace(options, llm=read_settings(root).model.backend, environ=environ)
        _spend_pass(root, actor)
    name = f"{slugify(source, 50)}-{digest([source, options.llm, options.offline])[:6]}"
    return _run(root, f"{_own(actor)}/{name}", options)


def audit_text(root: Path, actor: Actor, text: str, suffix: str) -> Kept:
    """Audit a manuscript by rules. It lies alone in a folder, so TeX's `\\input` finds nothing else."""
    if not text.strip() or len(text) > MAX_TEXT:
        raise InputError(f"text: give a manuscript of at most {MAX_TEXT:,} characters.")
    folder = f"{_own(actor)}/text-{digest([text, suffix])[:10]}"
    file = f"{folder}/text/manuscript.{suffix}"
    ignored_folder(root, PRIVATE)  # before any text lands in it
    write(root, {file: text})
    return _run(root, folder, Options(paper=str(root / file), offline=True))


def visible(root: Path, actor: Actor) -> list[Kept]:
    """The published audits and the actor's own, the newest first."""
    own = find(root, f"{_own(actor)}/*/{AUDIT_FILE}")
    found = [Kept(run_folder(audit.run_id), audit) for audit in read_audits(root)]
    found += [Kept(path.rpartition("/")[0], read_record(root, path, Audit)) for path in own]
    return sorted(found, key=lambda kept: kept.audit.date, reverse=True)


def _own(actor: Actor) -> str:
    return f"{PRIVATE}/agents/{slugify(actor.name)}"


def _spend_pass(root: Path, actor: Actor) -> None:
    with writing(root):
        if left(root, actor, "model_passes") == 0:
            raise LedgerError("Today's budget for model passes is spent. An audit by rules needs none.")
        run_id = new_run_id(today(), "model-pass")
        outcome = Outcome("Spend a model pass on a private audit", made={"model_passes": [run_id]})
        act(root, actor, "model-pass", outcome, run_id)


def _run(root: Path, folder: str, options: Options) -> Kept:
    from ledger.pipelines.chain.run import run_chain  # the detectors would slow the server's start

    ignored_folder(root, PRIVATE)
    with FileLock(ignored_folder(root, CACHE) / "agent-audits.lock"):  # two calls may resume the same run
        if error := run_chain(replace(options, outdir=root / folder), root).error:
            raise LedgerError(error)
        return Kept(folder, read_record(root, f"{folder}/{AUDIT_FILE}", Audit))
