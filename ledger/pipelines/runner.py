"""The one runner: order, resumption, heartbeats, time-outs, telemetry and one commit a stage."""

import datetime as dt
import logging
import re
import shlex
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ledger.pipelines import telemetry
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.errors import InputError, LedgerError
from ledger.records.markdown import one_line
from ledger.records.run import PlannedStage, Run, StageRecord, Step
from ledger.records.serial import digest
from ledger.records.usage import RECEIPT_FILE
from ledger.store.commit import commit, writing
from ledger.store.files import Files, current, write
from ledger.store.runs import RUN_FILE, RunState, read_run

log = logging.getLogger(__name__)

MAX_ROLLBACKS = 2
CHECKPOINT_FILE = "checkpoint.json"


@dataclass(frozen=True)
class Pipeline:
    """A run to be made. A folder that holds an earlier attempt is resumed, under that attempt's id."""

    name: str
    run_id: str
    date: dt.date
    stages: Sequence[Stage]
    folder: Path
    commit_to: Path | None = None  # the ledger that holds `folder`; None for a private run, which Git never sees
    profile: str | None = None
    config: Mapping[str, Any] = field(default_factory=dict)  # goes to `_chain_config.json`; no local paths


@dataclass(frozen=True)
class Controls:
    """How to run. Stages are named by any part of their id, folder or agent."""

    pause_after: str | None = None
    resume_from: str | None = None  # run this stage and all later ones even if they succeeded
    force: bool = False
    argv: Sequence[str] = ()  # for the checkpoint
    heartbeat_seconds: float = 30


def execute(pipeline: Pipeline, controls: Controls | None = None) -> RunState:
    """Run the stages in order, skipping those that succeeded on the same inputs.

    A stage's failure is recorded and blocks the stages that need it; the state's status is then `failed`.
    Raises InputError before anything runs if a control names no stage, and LedgerError if a result cannot be stored.
    """
    controls, stages = controls or Controls(), pipeline.stages
    if not stages:
        raise InputError("No stage is left to run.")
    pause, first = (_position(stages, name) for name in (controls.pause_after, controls.resume_from))
    forced = set(range(0 if controls.force else len(stages) if first is None else first, len(stages)))
    with writing(pipeline.commit_to) if pipeline.commit_to else nullcontext():
        state, earlier = _begin(pipeline, None if first is None else stages[first].id)
        reused: set[str] = set()
        position = rollbacks = 0
        while position < len(stages) and not state.run.paused_after:
            stage = stages[position]
            inputs = _inputs(stage, state, pipeline.folder)
            before = state.stages.get(stage.id) or earlier.get(stage.id)
            outcome = None
            if before and position not in forced and _stands(before, inputs, pipeline.folder / stage.folder):
                log.info("%s: succeeded earlier on the same inputs", stage.id)
                record = before
                reused.add(stage.id)
            else:
                known = {id: old for id, old in earlier.items() if id == stage.id} | state.stages
                context = Context(state.run, pipeline.folder, known, rollbacks, time.monotonic() + stage.timeout, [])
                outcome, record = _attempt(stage, context, inputs, controls.heartbeat_seconds, pipeline.commit_to)
                log.info("%s: %s", stage.id, record.summary + (f" ({record.error})" if record.error else ""))
                reused.discard(stage.id)
            pausing = position == pause and (first or 0) <= position < len(stages) - 1
            run = state.run.model_copy(update={"paused_after": stage.id if pausing else None})
            state = RunState(run, state.stages | {stage.id: record})
            if outcome or pausing or position + 1 == len(stages):
                _store(pipeline, state, position, outcome, before, reused)
            position += 1
            if outcome and outcome.rollback_to and rollbacks < MAX_ROLLBACKS:
                target = [stage.id for stage in stages].index(outcome.rollback_to)
                forced |= set(range(target, position))
                position, rollbacks = target, rollbacks + 1
        write(pipeline.folder, {CHECKPOINT_FILE: _checkpoint(state, controls.argv)})
    return state


def failure(state: RunState) -> str | None:
    """What to tell the user if a stage failed."""
    failed = [f"{record.id} failed: {record.error}" for record in state.stages.values() if record.status == "failed"]
    return "\n".join(failed) or None


def _position(stages: Sequence[Stage], name: str | None) -> int | None:
    if name is None:
        return None
    exact = [i for i, stage in enumerate(stages) if name in (stage.id, stage.folder, stage.id.partition("-")[2])]
    partial = [i for i, stage in enumerate(stages) if name and name in f"{stage.id} {stage.folder} {stage.agent}"]
    if len(found := exact or partial) == 1:
        return found[0]
    options = ", ".join(stages[i].id for i in found or range(len(stages)))
    raise InputError(f"{name!r} names {'several stages' if found else 'no stage of this run'}. Choose from: {options}.")


def _begin(pipeline: Pipeline, from_stage: str | None) -> tuple[RunState, dict[str, StageRecord]]:
    """The state of a run in which nothing has ended yet, and the records of earlier attempts."""
    old = read_run(pipeline.folder) if (pipeline.folder / RUN_FILE).exists() else None
    if old and old.run.pipeline != pipeline.name:
        raise InputError(f"{pipeline.folder} holds a run of {old.run.pipeline}. Choose another folder.")
    run = Run(
        id=old.run.id if old else pipeline.run_id,
        pipeline=pipeline.name,
        date=old.run.date if old else pipeline.date,
        started=old.run.started if old else telemetry.now(),
        profile=pipeline.profile,
        config=dict(pipeline.config),
        stages=[PlannedStage(id=stage.id, folder=stage.folder) for stage in pipeline.stages],
        from_stage=from_stage,
    )
    return RunState(run, {}), old.stages if old else {}


def _inputs(stage: Stage, state: RunState, folder: Path) -> str:
    """Earlier artifacts are hashed as they are on disk, so a person's edit during a pause counts as a change.

    A receipt is left out: it holds timings, which differ on each attempt.
    """
    upstream = [
        [
            record.status,
            record.result,
            record.made,
            [digest(current(folder / plan.folder / name) or b"") for name in record.artifacts if name != RECEIPT_FILE],
        ]
        for plan in state.run.stages
        if plan.id in (*stage.needs, *stage.uses) and (record := state.stages.get(plan.id))
    ]
    return digest([stage.inputs, upstream])


def _stands(record: StageRecord, inputs: str, folder: Path) -> bool:
    if record.steps and record.steps[-1].rollback_target:  # the run stopped before it had gone back
        return False
    return record.status == "done" and record.inputs == inputs and all((folder / a).exists() for a in record.artifacts)


def _attempt(
    stage: Stage, context: Context, inputs: str, heartbeat: float, root: Path | None
) -> tuple[Outcome, StageRecord]:
    started = telemetry.now()
    unmet = [record for id in stage.needs if (record := context.stages.get(id)) and not record.succeeded]
    finished: Outcome | None
    if unmet:
        finished = Outcome("Not run", "blocked", f"needs {unmet[0].id}, whose status is {unmet[0].status}")
    else:
        finished = _watch(stage, context, heartbeat)
    outcome = finished or Outcome("Timed out", "failed", f"timed out after {stage.timeout:g} s")

    before, ended = context.stages.get(stage.id), telemetry.now()
    made, steps = (dict(before.made), before.steps) if before else ({}, [])
    for item, ids in outcome.made.items():
        made[item] = list(dict.fromkeys([*made.get(item, ()), *ids]))
    order = [plan.id for plan in context.run.stages]
    target = outcome.rollback_to if context.rollbacks < MAX_ROLLBACKS else None
    step = Step(
        decision={"failed": "fail", "blocked": "block"}.get(outcome.status, outcome.decision),
        rollback_target=target,
        rollback_stage_num=order.index(target) + 1 if target else None,
        attempt=len(steps) + 1,
        timestamp=ended,
    )
    return outcome, StageRecord(
        id=stage.id,
        agent=stage.agent,
        status=outcome.status,
        summary=one_line(outcome.summary),
        error=outcome.error and _without_local_paths(outcome.error, root),
        timeout_sec=None if finished else stage.timeout,
        started=started,
        ended=ended,
        inputs=inputs,
        artifacts=list(outcome.artifacts),
        files_written=len(outcome.records) + len(outcome.run_files),
        result=dict(outcome.result),
        made={item: ids for item, ids in made.items() if ids},
        calls=list({call.id: call for call in [*(before.calls if before else ()), *context.calls]}.values()),
        steps=[*steps, step],
    )


def _watch(stage: Stage, context: Context, heartbeat: float) -> Outcome | None:
    """Do a stage's work while beating. None after a time-out: the work is abandoned, and what it returns is dropped."""
    future: Future[Outcome] = Future()

    def work() -> None:
        try:
            future.set_result(stage.work(context))
        except LedgerError as error:
            future.set_result(Outcome("Failed", "failed", str(error)))
        except (Exception, SystemExit) as error:  # a bug keeps its traceback, and the run still records it
            log.exception("%s crashed", stage.id)
            future.set_result(Outcome("Crashed", "failed", f"{type(error).__name__}: {error}"))

    beats = context.folder / stage.folder / telemetry.HEARTBEAT_FILE
    beats.parent.mkdir(parents=True, exist_ok=True)
    threading.Thread(target=work, name=stage.id, daemon=True).start()
    while True:
        with beats.open("a", encoding="utf-8") as file:
            print(telemetry.now().isoformat(timespec="seconds"), file=file)
        if wait([future], min(heartbeat, context.seconds_left())).done:
            return future.result()
        if not context.seconds_left():
            return None


def _without_local_paths(text: str, root: Path | None) -> str:
    """For a run that is committed to `root`. A private run keeps its paths."""
    if root is None:
        return text
    for folder, name in ((root, "."), (Path.cwd(), "."), (Path.home(), "~"), (Path(tempfile.gettempdir()), "$TMP")):
        if folder.name:  # an OSError's message doubles the backslashes of Windows
            path = r"[/\\]+".join(map(re.escape, folder.as_posix().split("/")))
            text = re.sub(rf"(?<![\w.]){path}(?![\w-])", name, text)
    return text


def _store(
    pipeline: Pipeline,
    state: RunState,
    position: int,
    outcome: Outcome | None,
    before: StageRecord | None,
    reused: set[str],
) -> None:
    plan = state.run.stages[position]
    record, files = state.stages[plan.id], dict[str, Any]()
    if outcome:
        artifacts: Files = {**dict.fromkeys(before.artifacts if before else ()), **outcome.artifacts}
        files = {f"{plan.folder}/{name}": content for name, content in artifacts.items()} | dict(outcome.run_files)
    files |= telemetry.run_files(state, pipeline.folder, reused)
    for ended in state.run.stages[: position + 1]:
        files |= telemetry.stage_files(state, ended)
    if not (root := pipeline.commit_to):
        write(pipeline.folder, files)
        return
    prefix = pipeline.folder.relative_to(root).as_posix()
    files = {f"{prefix}/{path}": content for path, content in files.items()} | dict(outcome.records if outcome else {})
    subject = record.summary if outcome else "Bring the run's telemetry up to date"
    if record.status != "done":
        subject = f"{plan.id} {record.status}: {record.error or subject}"
    commit(root, files, subject, run=state.run.id, stage=plan.id, agent=record.agent)


def _checkpoint(state: RunState, argv: Sequence[str]) -> dict[str, Any] | None:
    """It names local paths, so Git ignores it."""
    if not state.run.paused_after:
        return None
    order = [plan.id for plan in state.run.stages]
    next_stage = order[order.index(state.run.paused_after) + 1]
    flags = ("--pause-after", "--hitl-pause-after", "--resume-from")
    kept = [
        word
        for previous, word in zip(["", *argv], argv, strict=False)
        if previous not in flags and word.partition("=")[0] not in (*flags, "--force")
    ]
    return {
        "run_id": state.run.id,
        "paused_after_stage": state.run.paused_after,
        "next_stage": next_stage,
        "paused_at": telemetry.now(),
        "cwd": str(Path.cwd()),
        "original_argv": list(argv),
        "resume_hint": shlex.join([*kept, "--resume-from", next_stage]),
    }
