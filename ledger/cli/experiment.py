"""`ledger experiment` and `ledger approve`. The commands that only read load no numerical library."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ledger.cli.shared import current_ledger, emit, json_option
from ledger.experiments.listing import Summary, attempts, summaries, summary_of
from ledger.experiments.read import Experiment, read_experiment, resolve_id
from ledger.records.experiment import FAMILIES
from ledger.records.serial import to_yaml


def _facts(one: Summary) -> dict[str, Any]:
    return {
        "id": one.id,
        "verdict": one.verdict_name,
        "metrics_file": one.metrics_file,
        "status": one.status,
        "family": one.family,
        "hypothesis": one.hypothesis,
        "finding": one.finding,
        "verified": one.verified,
        "report": one.report_file,
    }


def _state(one: Summary) -> str:
    if one.verdict_name in (None, "rejected") or one.verified:
        return one.verdict_name or one.status
    return f"{one.verdict_name} (unverified)"


def _outcome(one: Experiment) -> str:
    lines = [f"{one.id}: {one.verdict_name or one.status}", one.finding, *(one.verdict.cautions if one.verdict else ())]
    return "\n".join([*lines, f"Report: {one.report_file}" if one.verdict else f"Next: ledger experiment run {one.id}"])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@click.group()
def experiment() -> None:
    """Register, run and compare experiments."""


@experiment.command()
@click.argument("spec", type=click.Path(path_type=Path))
@json_option
def new(spec: Path) -> None:
    """Check SPEC, fill in its defaults and commit it. Nothing is run."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.experiments import register

    registered = register(current_ledger(), PERSON, spec)
    emit(_facts(summary_of(registered)), _outcome(registered))


@experiment.command()
@click.argument("id")
@click.option("--again", is_flag=True, help="Run from the start even if there is a result, and replace it.")
@click.option("--workers", type=click.IntRange(1), help="Processes for the seeds. By default, all cores if it pays.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the seeds on this Dask scheduler.")
@json_option
def run(id: str, again: bool, workers: int | None, scheduler: str | None) -> None:
    """Run a registered experiment and judge it. If it has a result, recompute and judge that."""
    from ledger.pipelines import experiments
    from ledger.pipelines.action import PERSON

    root = current_ledger()
    judged = experiments.run(root, PERSON, resolve_id(root, id), workers=workers, scheduler=scheduler, again=again)
    emit(_facts(summary_of(judged)), _outcome(judged))


@experiment.command("list")
@click.option("--family", type=click.Choice(FAMILIES), help="Only this family.")
@click.option("--idea", metavar="SLUG", help="Only those that test this idea.")
@json_option
def list_experiments(family: str | None, idea: str | None) -> None:
    """List the experiments and their verdicts."""
    chosen = [one for one in summaries(current_ledger()) if family in (None, one.family) and idea in (None, one.idea)]
    table = _aligned([[one.id, _state(one), one.hypothesis] for one in chosen])
    emit([_facts(one) for one in chosen], table or "No experiments. Register one with `ledger experiment new`.")


@experiment.command()
@click.argument("id")
@json_option
def show(id: str) -> None:
    """Show an experiment's spec and verdict, whether it was registered first, and the other attempts."""
    from ledger.experiments.provenance import approval, registered_first

    root = current_ledger()
    one = read_experiment(root, resolve_id(root, id))
    first, approved = registered_first(root, [one])[one.id], bool(approval(root, one, "HEAD"))
    others = attempts(root, one)
    facts = {"registered_first": first, "approved": approved, "attempts": others, "spec": one.spec}
    lines = [
        to_yaml(one.spec.model_dump(exclude_defaults=True)),
        f"Registered first: {first}",
        *(["Approved"] if approved else []),
    ]
    lines += [f"Another attempt: {other.id}, {other.verdict}" for other in others]
    details = {"summary": one.result and one.result.summary, "comparison": one.verdict and one.verdict.comparison}
    emit(_facts(summary_of(one)) | facts | details, "\n".join([*lines, "", _outcome(one)]))


@experiment.command()
@click.argument("ids", nargs=-1, required=True)
@json_option
def compare(ids: tuple[str, ...]) -> None:
    """Set experiments side by side, with p values corrected across them."""
    from ledger.experiments.table import side_by_side

    root = current_ledger()
    data, rows = side_by_side([read_experiment(root, id) for id in dict.fromkeys(resolve_id(root, id) for id in ids)])
    emit(data, _aligned(rows))


@click.command()
@click.argument("id")
@json_option
def approve(id: str) -> None:
    """Commit your leave for an experiment to run. Read its spec first, and its script if it has one."""
    from ledger.pipelines import experiments
    from ledger.pipelines.action import PERSON

    root = current_ledger()
    approved = experiments.approve(root, PERSON, resolve_id(root, id))
    emit(
        _facts(summary_of(approved)) | {"approved": True},
        f"Approved {approved.id}.\nNext: ledger experiment run {approved.id}",
    )
