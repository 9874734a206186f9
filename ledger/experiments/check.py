"""What `ledger check` asks of experiments. Only a script that the trusted commit approves is ever run."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ledger import __version__
from ledger.experiments.provenance import approval, registered_first, settings_at
from ledger.experiments.read import Experiment, read_experiment
from ledger.records.base import Problem
from ledger.records.errors import InputError
from ledger.records.experiment import (
    APPROVAL_FILE,
    METRICS_FILE,
    PARAMETERS_FILE,
    RECOMPUTES,
    SPEC_FILE,
    VERDICT_FILE,
    Approval,
    Parameters,
    Result,
    Verdict,
)
from ledger.records.parse import InvalidFileError
from ledger.records.serial import digest
from ledger.records.settings.experiments import ExperimentSettings
from ledger.records.text import read_text
from ledger.store.layout import experiment_folder, idea_folder
from ledger.store.read import has_paper, read_optional, read_settings

log = logging.getLogger(__name__)

_Found = Iterator[tuple[str, str]]  # a file in the experiment's folder, and what is wrong with it


def check_experiments(root: Path, ids: Sequence[str], *, recompute: bool, trusted: str | None = None) -> list[Problem]:
    """Every problem of these experiments. `trusted` is the base of a pull request, never its head."""
    problems, experiments = [], []
    for id in ids:
        try:
            if any(files for _, _, files in os.walk(root / "experiments" / id)):  # Git can leave empty folders behind
                experiments.append(read_experiment(root, id))
        except InputError as error:
            problems += _problems(error, f"experiments/{id}")
    if not experiments:
        return problems
    try:
        settings = settings_at(root, trusted) if trusted else read_settings(root).experiments
    except InputError:
        settings = ExperimentSettings()
    order = registered_first(root, [experiment for experiment in experiments if experiment.result])
    if unknown := sum(answer == "unknown" for answer in order.values()):
        log.info("Registered before the run: unknown for %d of the experiments, for want of history", unknown)
    for experiment in experiments:
        found = [*_citations(root, experiment)]
        if order.get(experiment.id) == "no":
            found.append((SPEC_FILE, "was not registered first: no commit holds this spec before its result"))
        try:
            found += _approvals(root, experiment, trusted)
            found += _outcome(root, experiment, settings, trusted, recompute)
        except InputError as error:
            problems += _problems(error, experiment.folder)
        problems += [Problem(path=f"{experiment.folder}/{file}", problem=problem) for file, problem in found]
    return problems


def _problems(error: InputError, folder: str) -> list[Problem]:
    if isinstance(error, InvalidFileError) and error.problems[0].path.startswith(folder):
        return list(error.problems)
    return [Problem(path=f"{folder}/{SPEC_FILE}", problem=str(error))]


def _citations(root: Path, experiment: Experiment) -> _Found:
    for paper in experiment.spec.papers:
        if not has_paper(root, paper):
            yield SPEC_FILE, f"cites {paper}, which is not in the ledger. Run `ledger add {paper}`."
    if (idea := experiment.spec.idea) and not (root / idea_folder(idea)).is_dir():
        yield SPEC_FILE, f"tests the idea {idea}, which is not in the ledger"
    for attempt in experiment.verdict.earlier if experiment.verdict else ():
        if not (root / experiment_folder(attempt.id)).is_dir():
            yield VERDICT_FILE, f"lists the earlier attempt {attempt.id}, which was removed. Attempts must be kept."


def _approvals(root: Path, experiment: Experiment, trusted: str | None) -> _Found:
    present = read_optional(root, f"{experiment.folder}/{APPROVAL_FILE}", Approval)
    granted = approval(root, experiment, trusted or "HEAD")
    if present and present.spec_hash != experiment.spec.hash:
        yield APPROVAL_FILE, "approves another spec than the one in this folder"
    elif present != granted:
        yield APPROVAL_FILE, f"is not in {trusted or 'a commit'}, so it approves nothing. A maintainer approves there."
    verdict = experiment.verdict
    covered = verdict and granted and verdict.approval_hash == digest(granted)
    if experiment.spec.script and verdict and verdict.verified and not covered:
        yield VERDICT_FILE, "calls a script's result verified, but no approval here covers the rerun"


def _outcome(
    root: Path, experiment: Experiment, settings: ExperimentSettings, trusted: str | None, deep: bool
) -> _Found:
    # These load NumPy, which a ledger of papers need not pay for.
    from ledger.experiments.standing import recompute, standing, was_edited
    from ledger.experiments.verdicts import inspect

    spec, result, verdict = experiment.spec, experiment.result, experiment.verdict
    if was_edited(experiment) or (result and result.spec_hash != spec.hash):
        yield SPEC_FILE, "was changed after it was registered. A changed spec is a new experiment."
        return
    # A judged spec was valid when it ran, and building its problem again could need a chemistry package.
    allowed = standing(root, experiment, settings, trusted) if deep or spec.files or not verdict else None
    if result is None:
        if verdict:
            yield VERDICT_FILE, f"has no {METRICS_FILE} to rest on"
        return
    parameters = read_optional(root, f"{experiment.folder}/{PARAMETERS_FILE}", Parameters)
    if parameters and parameters.spec_hash != spec.hash:
        yield PARAMETERS_FILE, "belongs to another spec"
    faults = [check.note for check in inspect(spec, result) if not check.passed]
    if result.arms and not (verdict and verdict.verdict == "rejected"):
        yield from ((METRICS_FILE, fault) for fault in faults)
    if verdict:
        yield from _verdict(root, experiment, result, verdict, submitted=bool(trusted))
    if deep and allowed and not faults:
        again = recompute(root, allowed)
        log.info("%s: %s", experiment.id, again.note)
        if again.passed is False or (again.passed is None and not spec.script):
            yield METRICS_FILE, f"does not recompute: {again.note}"


def _verdict(root: Path, experiment: Experiment, result: Result, verdict: Verdict, submitted: bool) -> _Found:
    from ledger.experiments import report, results, verdicts

    if verdict.result_hash != digest(result):
        yield METRICS_FILE, "was changed after it was judged"
        return
    recomputed = next((check for check in verdict.checks if check.name == RECOMPUTES), None)
    expected = verdicts.judge(
        experiment.spec,
        result,
        recomputed,
        earlier=verdict.earlier,
        titles=verdict.titles,
        approval_hash=verdict.approval_hash,
    ).model_dump()
    # An older version may have worded things otherwise. A pull request cannot claim that, or it could say anything.
    same_words = submitted or result.versions.get("ledger") == __version__
    for key, value in verdict.model_dump(exclude=None if same_words else {"finding", "checks", "cautions"}).items():
        if not results.agree(value, expected[key], 1e-6):
            yield VERDICT_FILE, f"{key} does not follow from the metrics, which give {expected[key]!r:.200}"
            return
    for file, text in report.pages(experiment.id, experiment.spec, result, verdict).items():
        path = root / experiment.folder / file
        if not path.is_file() or (same_words and read_text(path) != text):
            yield file, f"does not follow from the records. `ledger experiment run {experiment.id}` writes it again."
