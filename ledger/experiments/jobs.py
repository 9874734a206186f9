"""Handing a run or a recomputation to a bounded subprocess."""

import logging
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Literal

import ledger
from ledger.experiments.sandbox import HOMES, Limits, run_bounded
from ledger.records.base import Model
from ledger.records.errors import InputError
from ledger.records.experiment import Check, Parameters, Result, Spec

log = logging.getLogger(__name__)

JOB_FILE, ANSWER_FILE, PROGRESS_FILE = "job.json", "answer.json", "progress.txt"
PROGRESS_SECONDS = 5
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Job(Model):
    """Run a complete spec unless a result is given, then recompute that `share` of its seeds."""

    spec: Spec
    spec_hash: str
    result: Result | None = None
    parameters: Parameters | None = None
    share: float = 1.0
    workers: int | None = None
    scheduler: str | None = None
    checkpoint: Path | None = None


class Answer(Model):
    """As much as was done. `failure` says what stopped the rest."""

    result: Result | None = None
    parameters: Parameters | None = None
    exports: dict[Literal["candidate.qasm", "baseline.qasm", "hamiltonian.txt"], str] = {}
    recomputed: Check | None = None
    failure: str | None = None
    timed_out: bool = False
    output: str = ""


def perform(job: Job, folder: Path, limits: Limits) -> Answer:
    """Do the job on copies of the spec's files from `folder`. The answer holds no path of this machine."""
    if job.scheduler and job.spec.files:
        raise InputError("--scheduler: a spec that names files runs on this machine only. Use --workers.")
    package = Path(ledger.__file__).parents[1]
    extra = dict.fromkeys(_THREADS, "1") | {"PYTHONPATH": str(package), "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    extra["PYTHONSAFEPATH"] = "1"  # here and in its own workers, no file is imported for lying in the working folder
    if "gpu" not in job.spec.needs:
        extra["CUDA_VISIBLE_DEVICES"] = ""
    if not job.spec.script:  # numba keeps its compiled code there when the installation is read-only
        extra |= dict.fromkeys(HOMES, str(Path.home()))
    with tempfile.TemporaryDirectory(prefix="ledger-", ignore_cleanup_errors=True) as name:
        scratch, reported = Path(name).resolve(), time.monotonic()
        (scratch / "files").mkdir()
        for file in job.spec.files:
            shutil.copyfile(folder / file, scratch / "files" / file)
        (scratch / JOB_FILE).write_text(job.model_dump_json(), encoding="utf-8")

        def watch() -> None:
            nonlocal reported
            if time.monotonic() - reported > PROGRESS_SECONDS and (scratch / PROGRESS_FILE).exists():
                reported = time.monotonic()
                log.info("%.80s", (scratch / PROGRESS_FILE).read_text(encoding="utf-8", errors="replace"))

        command = [sys.executable, "-u", "-m", "ledger.experiments.worker"]
        ending = run_bounded(command, scratch, limits, extra, watch)
        try:
            answer = Answer.model_validate_json((scratch / ANSWER_FILE).read_bytes())
        except (OSError, ValueError):
            answer = Answer()
    failure = answer.failure
    if ending.passed:
        failure = f"it passed the {ending.passed}"
    elif not failure and (ending.status or not (answer.result or answer.recomputed)):
        failure = f"its process ended early, with status {ending.status}"

    def public(text: str) -> str:
        for place in (scratch / "files", scratch, sys.prefix, sys.base_prefix, package, Path.home()):
            text = text.replace(f"{place}{os.sep}", "").replace(str(place), ".") if len(str(place)) > 1 else text
        return text

    timed_out = (ending.passed or "").startswith("time")
    changes = {"failure": failure and public(failure), "timed_out": timed_out, "output": public(ending.output)}
    return answer.model_copy(update=changes)
