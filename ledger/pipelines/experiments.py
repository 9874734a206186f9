"""Registering, approving, running and judging experiments, for the command line, MCP and the daily run."""

import logging
import math
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ledger import __version__
from ledger.experiments.check import check_experiments
from ledger.experiments.jobs import Answer
from ledger.experiments.listing import attempts, summaries
from ledger.experiments.provenance import is_registered
from ledger.experiments.read import Experiment, read_experiment
from ledger.experiments.report import pages, run_log
from ledger.experiments.results import versions
from ledger.experiments.specs import duration, review
from ledger.experiments.standing import Standing, recomputation, recompute, standing
from ledger.experiments.verdicts import inspect, judge
from ledger.pipelines.action import Actor, act, left
from ledger.pipelines.stage import Outcome
from ledger.pipelines.telemetry import now
from ledger.records import experiment as names
from ledger.records.base import Problem
from ledger.records.errors import ApprovalError, InputError, LedgerError
from ledger.records.experiment import Approval, Check, Result, Spec, Verdict
from ledger.records.markdown import count
from ledger.records.parse import parse_yaml
from ledger.records.run import Item
from ledger.records.serial import Content, digest, to_markdown, to_yaml
from ledger.records.settings.experiments import ExperimentSettings
from ledger.records.text import read_bytes, read_text
from ledger.store.commit import writing
from ledger.store.git import uncommitted
from ledger.store.layout import CACHE, experiment_folder, idea_folder, ignored_folder, note_path
from ledger.store.read import has_paper, read_card, read_settings

log = logging.getLogger(__name__)

Records = dict[str, Content | None]


def plan_register(
    root: Path, spec: Spec, folder: Path | None = None, settings: ExperimentSettings | None = None
) -> Outcome:
    """The complete spec and the files that it names in `folder`. `result["id"]` is set even for a repeat."""
    reviewed = review(spec, settings or read_settings(root).experiments, folder)
    spec, place = reviewed.spec, experiment_folder(reviewed.spec.id)
    result = {"id": spec.id, "seconds": reviewed.seconds, "faults": reviewed.faults, "approval": reviewed.approval}
    if (root / place / names.SPEC_FILE).exists() and is_registered(root, Experiment(spec.id, spec, None, None)):
        return Outcome(f"{spec.id} is registered already", result=result)
    written = {
        key: value for key, value in spec.model_dump().items() if value not in (None, [], {}) or key in names.SIDES
    }
    records: Records = {f"{place}/{name}": read_bytes((folder or root) / name) for name in spec.files}
    records[f"{place}/{names.SPEC_FILE}"] = to_yaml(written)
    return Outcome(f"Register {spec.id}", records=records, result=result, made={"experiments_created": [spec.id]})


def register(root: Path, actor: Actor, spec: Spec | Path) -> Experiment:
    """Commit a spec, and run nothing. A person may cite a paper that has no card yet: a note then asks for one."""
    folder = None
    if isinstance(spec, Path):
        folder, spec = spec.parent, parse_yaml(read_text(spec), Spec, str(spec))
    if spec.idea and not (root / idea_folder(spec.idea)).is_dir():
        raise InputError(f"idea: there is no idea {spec.idea!r} in this ledger.")
    missing = [paper for paper in spec.papers if not has_paper(root, paper)]
    if missing and not actor.is_person:
        raise InputError(f"papers: {missing[0]} is not in this ledger. Add it first.")
    with writing(root):
        outcome = plan_register(root, spec, folder)
        if outcome.made:
            _require_budget(root, actor, "experiments_created")
            notes = {note_path(paper): to_markdown({"tags": []}) for paper in missing}
            act(root, actor, "experiment-new", replace(outcome, records={**outcome.records, **notes}))
    for paper in missing:
        log.warning("%s is not in the ledger yet. %s asks `ledger daily` for its card.", paper, note_path(paper))
    if faults := outcome.result["faults"]:
        log.warning("Its verdict will be `rejected`: %s.", "; ".join(faults))
    elif reasons := outcome.result["approval"]:
        log.warning("It needs `ledger approve %s`, because %s.", outcome.result["id"], " and ".join(reasons))
    return read_experiment(root, outcome.result["id"])


def approve(root: Path, actor: Actor, id: str) -> Experiment:
    """Commit a person's leave to run this very spec under the longer limit. Raises ApprovalError for anyone else."""
    if not actor.is_person:
        raise ApprovalError(f"Only a person can approve. Ask one to read the spec and run `ledger approve {id}`.")
    with writing(root):
        allowed = _standing(root, id)
        if not allowed.approval:
            reasons = allowed.review.approval or ["it may take longer than a small run"]
            record = Approval(spec_hash=allowed.experiment.spec.hash, reasons=reasons, time=now())
            path = f"{allowed.experiment.folder}/{names.APPROVAL_FILE}"
            act(root, actor, "approve", Outcome(f"Approve {id}", records={path: record}))
    return allowed.experiment


def run(
    root: Path, actor: Actor, id: str, *, workers: int | None = None, scheduler: str | None = None, again: bool = False
) -> Experiment:
    """Run and judge an experiment. One that has a result is recomputed and judged, unless it is to run `again`.

    Raises ApprovalError, having done nothing, if it needs an approval that it lacks.
    """
    allowed = _standing(root, id)
    experiment = allowed.experiment
    fresh = again or not experiment.result or bool(experiment.result.failure)
    if allowed.needs_approval and (fresh or experiment.spec.script):
        reasons = " and ".join(allowed.review.approval)
        raise ApprovalError(
            f"{id} was not run, because {reasons}. To allow it, read its spec and run `ledger approve {id}`."
        )
    if edited := sorted(uncommitted(root, f"{experiment.folder}/results")):
        raise LedgerError(f"{edited[0]} has changes that are not committed. Commit or discard them first.")
    with writing(root):  # refuse now, and not after the work, if Git can take no commit
        if fresh:
            _require_budget(root, actor, "experiments_run")
    records: Records = {}
    if fresh:
        answer = _perform(root, allowed, workers=workers, scheduler=scheduler)
        if answer.failure and not answer.result and (scheduler or (experiment.result and experiment.result.arms)):
            raise LedgerError(f"The run failed, and nothing was changed: {answer.failure}.")
        result, records = _result_files(allowed, answer)
        verdict, judged = _judge(root, allowed, result, recomputation(answer))
    else:
        verdict, judged = _validate(root, allowed)
    made: dict[Item, list[str]] = {
        "experiments_run": [id] if fresh else [],
        "verdicts": [] if verdict == experiment.verdict else [id],
    }
    with writing(root):
        if fresh:
            _require_budget(root, actor, "experiments_run")
        summary = f"{'Run' if fresh else 'Judge'} {id}: {verdict.verdict}"
        act(root, actor, "experiment-run", Outcome(summary, records=records | judged, made=made))
    return read_experiment(root, id)


def validate(root: Path, id: str) -> list[Problem]:
    """Recompute one experiment and list its problems. Writes nothing, and runs no script."""
    return check_experiments(root, [read_experiment(root, id).id], recompute=True)


def runnable(root: Path) -> list[str]:
    """The registered experiments that have no result and may run. An invalid one is left for `ledger check`."""
    ready = []
    for one in summaries(root, errors=[]):
        with suppress(InputError):
            if one.status == "registered" and not _standing(root, one.id).needs_approval:
                ready.append(one.id)
    return ready


def unjudged(root: Path) -> list[str]:
    """The experiments that have a result and no verdict."""
    return [one.id for one in summaries(root, errors=[]) if one.status in ("failed", "ran")]


def plan_runs(root: Path, ids: Sequence[str], *, deadline: float) -> Outcome:
    """Results, failed ones included. A run that `deadline` cuts short records nothing, and resumes next time."""
    records: Records = {}
    done, postponed = [], []
    for id in ids:
        if (allowed := _standing(root, id)).experiment.result or allowed.needs_approval:
            continue
        hurried = deadline - time.monotonic() < allowed.limits.seconds
        answer = _perform(root, allowed, deadline=deadline, share=0)
        if answer.timed_out and hurried:
            postponed.append(f"{id} did not finish in the stage's time")
        else:
            records |= _result_files(allowed, answer)[1]
            done.append(id)
    return _outcome("Run", "experiments_run", done, records, postponed)


def plan_verdicts(root: Path, ids: Sequence[str], *, deadline: float) -> Outcome:
    """The verdict, report and plot of each experiment, after recomputing its result."""
    records: Records = {}
    done, postponed = [], []
    for id in ids:
        try:
            records |= _validate(root, _standing(root, id), deadline)[1]
            done.append(id)
        except LedgerError as error:
            postponed.append(f"{id} was not judged: {error}")
    return _outcome("Judge", "verdicts", done, records, postponed)


def plan_trial(
    home: Path, id: str, settings: ExperimentSettings, siblings: Sequence[Experiment], deadline: float
) -> tuple[Experiment, Records]:
    """Run and judge a small experiment under `home`, which need be no ledger. One with a verdict is left as it is.

    `siblings` were judged before it and may not be stored yet. They count among its earlier attempts.
    """
    if (experiment := read_experiment(home, id)).verdict:
        return experiment, {}
    allowed = standing(home, experiment, settings, None)
    if allowed.needs_approval:
        raise ApprovalError(f"{id} was not run, because {' and '.join(allowed.review.approval)}.")
    if (answer := allowed.perform(deadline)).timed_out:
        raise LedgerError(f"{id} did not finish in time")
    result, records = _result_files(allowed, answer)
    verdict, judged = _judge(home, allowed, result, recomputation(answer), siblings)
    return replace(experiment, result=result, verdict=verdict), records | judged


def _outcome(verb: str, item: Item, done: list[str], records: Records, postponed: list[str]) -> Outcome:
    summary = f"{verb} {done[0] if len(done) == 1 else count(len(done), 'experiment')}"
    error = "; ".join(postponed) or None
    return Outcome(summary, "degraded" if error else "done", error, records=records, made={item: done})


def _require_budget(root: Path, actor: Actor, item: Item) -> None:
    if left(root, actor, item) == 0:
        raise LedgerError(f"Today's budget for {item.replace('_', ' ')} is spent. A person's own commands have no cap.")


def _standing(root: Path, id: str) -> Standing:
    experiment = read_experiment(root, id)
    allowed = standing(root, experiment, read_settings(root).experiments, "HEAD")
    if not is_registered(root, experiment):
        raise InputError(f"{experiment.folder}/{names.SPEC_FILE} is not committed. A spec is committed before it runs.")
    return allowed


def _perform(root: Path, allowed: Standing, deadline: float = math.inf, **job: object) -> Answer:
    if allowed.review.faults:
        return Answer(failure=f"it was not run, because {'; '.join(allowed.review.faults)}")
    estimate = f", about {duration(round(allowed.review.seconds))}" if allowed.review.seconds > 10 else ""
    log.info("Running %s: %d seeds%s", allowed.experiment.id, allowed.review.spec.seeds, estimate)
    checkpoint = ignored_folder(root, CACHE).resolve() / "experiments" / f"{allowed.experiment.spec.hash}-{__version__}"
    answer = allowed.perform(deadline, checkpoint=checkpoint, **job)
    if not answer.timed_out:
        shutil.rmtree(checkpoint, ignore_errors=True)
    return answer


def _result_files(allowed: Standing, answer: Answer) -> tuple[Result, Records]:
    result = answer.result or Result(
        spec_hash=allowed.experiment.spec.hash, failure=answer.failure, versions=versions()
    )
    files: Records = {
        names.METRICS_FILE: result,
        names.PARAMETERS_FILE: answer.parameters if answer.parameters and answer.parameters.arms else None,
        names.LOG_FILE: run_log(allowed.review.spec, result, answer.output),
        **{f"results/{name}": text for name, text in answer.exports.items()},
    }
    return result, {f"{allowed.experiment.folder}/{name}": content for name, content in files.items()}


def _validate(root: Path, allowed: Standing, deadline: float = math.inf) -> tuple[Verdict, Records]:
    if not (result := allowed.experiment.result):
        raise InputError("It has no result yet.")
    sound = all(check.passed for check in inspect(allowed.experiment.spec, result))
    recomputed = recompute(root, allowed, deadline) if sound else None
    if time.monotonic() > deadline:
        raise LedgerError("the stage ran out of time")
    return _judge(root, allowed, result, recomputed)


def _judge(
    root: Path, allowed: Standing, result: Result, recomputed: Check | None, siblings: Sequence[Experiment] = ()
) -> tuple[Verdict, Records]:
    """The verdict, and its files. One that is made again keeps its list of earlier attempts."""
    experiment, before = allowed.experiment, allowed.experiment.verdict
    cards = filter(None, (read_card(root, paper) for paper in experiment.spec.papers))
    verdict = judge(
        experiment.spec,
        result,
        recomputed,
        earlier=before.earlier if before and before.comparison else attempts(root, experiment, siblings),
        titles={card.id: card.title for card in cards},
        approval_hash=digest(allowed.approval),
    )
    files: Records = {names.VERDICT_FILE: verdict, names.PLOT_FILE: None}
    files |= pages(experiment.id, experiment.spec, result, verdict)
    return verdict, {f"{experiment.folder}/{name}": content for name, content in files.items()}
