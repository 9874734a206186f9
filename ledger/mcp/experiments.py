"""Tools for registering, running and judging experiments."""

import threading
from typing import Any, get_args

from pydantic import JsonValue

from ledger.experiments.family import family as read_family
from ledger.experiments.listing import Summary, summaries, summary_of
from ledger.experiments.read import Experiment, Status, read_experiment, resolve_id
from ledger.experiments.standing import standing
from ledger.ideas.read import idea_outline
from ledger.mcp.tools import Answer, Caller, NeedsApproval, Row, Tool, choice, page
from ledger.pipelines import experiments
from ledger.pipelines.ideas import register_next
from ledger.records.errors import ApprovalError, InputError, LedgerError
from ledger.records.experiment import FAMILIES, Attempt, Check, Comparison, Spec, VerdictName
from ledger.records.parse import validate
from ledger.records.serial import digest
from ledger.store.read import read_settings

#: One run at a time: each takes all the cores, and two at once could both be let in by the last of the budget.
_RUNNING = threading.Lock()


class ExperimentRow(Row):
    """The verdict is on `hypothesis`. `verified` says that the validator recomputed the result."""

    id: str
    experiment_id: str
    idea_id: str | None
    family: str
    hypothesis: str
    status: Status
    verdict: VerdictName | None
    verified: bool
    finding: str


class Experiments(Answer):
    total: int
    experiments: list[ExperimentRow]


class Registered(ExperimentRow, Answer):
    spec: dict[str, JsonValue]
    folder: str
    warnings: list[str]


class Results(ExperimentRow, Answer):
    """`metrics` are means over seeds. `earlier` lists other attempts at the question: report them too."""

    metrics: dict[str, float]
    seeds: int
    comparison: Comparison | None = None
    checks: list[Check] = []
    cautions: list[str] = []
    earlier: list[Attempt] = []
    metrics_file: str | None
    report_file: str | None


class Validated(Results):
    problems: list[str]


class Waiting(NeedsApproval):
    experiment_id: str


class Vocabulary(Answer):
    """`arm` and `conditions` are JSON Schemas. A spec's `problem` holds the system and the conditions."""

    family: str
    question: str
    limits: str
    default_problem: dict[str, JsonValue] | None
    conditions: dict[str, JsonValue]
    arm: dict[str, JsonValue]
    metrics: dict[str, str]


def create_experiment_from_idea(
    caller: Caller, idea_id: str, mode: str = "small", auto_run: bool = False
) -> Results | Registered | Waiting | NeedsApproval:
    """Register an idea's first experiment, or the follow-up that best separates its hypotheses. One that still waits
    is returned again. `auto_run` also runs and judges it. Any `mode` but small needs a person."""
    if not _is_small(mode):
        slug = idea_outline(caller.root, idea_id).slug
        reason = "Only the mode small is open to an agent. A person can register this experiment, or a larger one."
        return NeedsApproval(reason=reason, command=f"ledger idea test {slug}")
    registered = register_next(caller.root, caller.actor, idea_id)
    if not auto_run:
        return _registered(caller, registered)
    try:
        return run_experiment(caller, registered.id)
    except LedgerError as error:
        raise LedgerError(f"{registered.id} is registered, and was not run. {error}") from error


def create_experiment(caller: Caller, spec: dict[str, Any]) -> Registered:
    """Register your own comparison, and run nothing. The keys of `spec` are family, hypothesis, papers, idea (an id),
    problem, candidate, baseline, varies (the keys in which the two arms may differ), metric, predict (lower or
    higher) and seeds. get_experiment_family gives the vocabulary. A spec cannot name a script or any other file."""
    return _registered(caller, experiments.register(caller.root, caller.actor, validate(spec, Spec, "spec")))


def get_experiment_family(caller: Caller, family: str) -> Vocabulary:
    """The settings and metrics of ansatz, tensor-network, optimizer, trainability, qaoa, trotter, mitigation,
    measurement, cutting or qml."""
    if not (name := choice("family", family, [name for name in FAMILIES if name != "script"])):
        raise InputError("family: name one, such as ansatz.")
    kind = read_family(name)
    return Vocabulary(
        family=name,
        question=kind.question,
        limits=kind.limits,
        default_problem=kind.problem,
        conditions=kind.conditions.model_json_schema(),
        arm=kind.arm.model_json_schema(),
        metrics={key: f"{metric.label}; {metric.better} is better" for key, metric in kind.metrics.items()},
    )


def get_experiment(caller: Caller, experiment_id: str) -> Registered:
    """An experiment's complete spec, and where it stands."""
    return _registered(caller, _find(caller, experiment_id))


def list_experiments(caller: Caller, status: str = "") -> Experiments:
    """Up to 50 experiments, those that wait first; search_ledger finds any other. `status` is registered, failed,
    ran or judged, or one of the verdicts supported, refuted, inconclusive and rejected."""
    wanted = choice("status", status, (*get_args(Status), *get_args(VerdictName)))
    chosen = [one for one in summaries(caller.root) if not wanted or wanted in (one.status, one.verdict_name)]
    shown, counts = page(sorted(chosen, key=lambda one: one.status == "judged"))
    return Experiments(experiments=[ExperimentRow(**_row(one)) for one in shown], **counts)


def run_experiment(caller: Caller, experiment_id: str, mode: str = "small", approve: bool = False) -> Results | Waiting:
    """Run a registered experiment and judge it; one that has a result is only recomputed. `refuted` is a finding
    and no failure. You cannot approve: `approve`, any `mode` but small, and a long run all give `needs_approval`."""
    id = _find(caller, experiment_id).id
    try:
        if approve or not _is_small(mode):
            raise ApprovalError("Only a person can approve a run, or allow one that is not small.")
        with _RUNNING:
            return Results(**_results(experiments.run(caller.root, caller.actor, id)))
    except ApprovalError as error:
        reason = f"{error} Once a person has done so, call run_experiment with the id alone."
        return Waiting(experiment_id=id, reason=reason, command=f"ledger approve {id}")


def get_experiment_results(caller: Caller, experiment_id: str) -> Results:
    """The stored metrics, comparison and verdict. They are empty until the experiment has run."""
    return Results(**_results(_find(caller, experiment_id)))


def validate_experiment(caller: Caller, experiment_id: str) -> Validated:
    """Recompute a result, and check that its verdict follows and that its spec came first. With any problem the
    answer's verdict is `rejected`, whatever is stored. Runs no script, and changes nothing."""
    one = _find(caller, experiment_id)
    with _RUNNING:
        problems = [str(problem) for problem in experiments.validate(caller.root, one.id)]
    return Validated(**_results(one) | (_rejection(problems[0]) if problems else {}), problems=problems)


def _is_small(mode: str) -> bool:
    return mode.strip().lower() == "small"


def _find(caller: Caller, typed: str) -> Experiment:
    return read_experiment(caller.root, resolve_id(caller.root, typed))


def _rejection(problem: str) -> dict[str, Any]:
    return {"verdict": "rejected", "verified": False, "finding": f"Not to be trusted: {problem}", "comparison": None}


def _row(one: Summary) -> dict[str, Any]:
    row = {key: getattr(one, key) for key in ("id", "family", "hypothesis", "status", "verified", "finding")}
    return row | {"experiment_id": one.id, "idea_id": one.idea, "verdict": one.verdict_name}


def _obstacles(caller: Caller, one: Experiment) -> list[str]:
    try:
        allowed = standing(caller.root, one, read_settings(caller.root).experiments, "HEAD")
    except InputError as error:
        return [str(error)]
    found = [f"It will be rejected: {fault}." for fault in allowed.review.faults]
    if allowed.needs_approval:
        reasons = " and ".join(allowed.review.approval)
        found.append(f"A person must run `ledger approve {one.id}` first, because {reasons}.")
    return found


def _registered(caller: Caller, one: Experiment) -> Registered:
    spec = one.spec.model_dump(mode="json", exclude_defaults=True) | {"seeds": one.spec.seeds}
    warnings = [] if one.result else _obstacles(caller, one)
    return Registered(**_row(summary_of(one)), spec=spec, folder=one.folder, warnings=warnings)


def _results(one: Experiment) -> dict[str, Any]:
    files = {"metrics_file": one.metrics_file, "report_file": one.report_file}
    measured = {"metrics": one.result.summary if one.result else {}, "seeds": one.spec.seeds}
    is_edited = one.verdict and one.verdict.result_hash != digest(one.result)
    edited = _rejection("the result was changed after it was judged.") if is_edited else {}
    return {**dict(one.verdict or {}), **_row(summary_of(one)), **files, **measured, **edited}


TOOLS = [
    Tool(create_experiment_from_idea, writes=True),
    Tool(create_experiment, writes=True),
    Tool(get_experiment_family),
    Tool(get_experiment),
    Tool(list_experiments),
    Tool(run_experiment, writes=True),
    Tool(get_experiment_results),
    Tool(validate_experiment),
]
