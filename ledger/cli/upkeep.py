"""`ledger doctor`, `upgrade`, `pull`, `push` and `schedule`."""

import datetime as dt
import os

import click

from ledger.cli.shared import current_ledger, emit, json_option
from ledger.pipelines import setup
from ledger.pipelines.doctor import examine
from ledger.pipelines.schedule import run_daily_at, run_once
from ledger.records.errors import LedgerError
from ledger.records.ids import today
from ledger.store import remote
from ledger.store.read import read_settings


@click.command()
@json_option
def doctor() -> None:
    """List what is left to set up."""
    steps = examine(current_ledger(), today(), os.environ)
    emit(steps, "\n".join(f"[x] {step.name}" if step.done else f"[ ] {step.name}. {step.remedy}" for step in steps))


@click.command()
@click.option("--agents", is_flag=True, help="Also write the definitions of eight agent roles to .claude/agents/.")
@json_option
def upgrade(agents: bool) -> None:
    """Refresh the workflows, schemas and other generated files, keeping your edits to them."""
    refresh = setup.upgrade(current_ledger(), agents=agents)
    lines = [f"Refreshed {path}" for path in refresh.files]
    if not (lines or refresh.conflicts):
        lines = ["Nothing to refresh."]
    emit({"refreshed": list(refresh.files), "conflicts": refresh.conflicts}, "\n".join(lines))
    if refresh.conflicts:
        raise LedgerError(setup.conflict_advice(refresh))


@click.command()
@json_option
def pull() -> None:
    """Take the remote's commits, and put yours on top of them."""
    root = current_ledger()
    arrived = remote.pull(root, read_settings(root).github.pull_requests)
    emit({"changed": arrived}, "Took new commits." if arrived else "Already up to date.")


@click.command()
@json_option
def push() -> None:
    """Pull, then push, and try again if someone else pushed in between. It never forces."""
    root = current_ledger()
    branch = remote.push(root, read_settings(root).github.pull_requests)
    emit({"branch": branch}, f"Pushed to {branch}.")


@click.command()
@click.option(
    "--at", type=click.DateTime(["%H:%M"]), default="06:23", show_default=True, help="The time of day, in UTC."
)
@click.option("--once", is_flag=True, help="Run now and exit, as from cron or a systemd timer.")
@click.argument("options", nargs=-1, metavar="[-- DAILY OPTIONS]")
@json_option
def schedule(at: dt.datetime, once: bool, options: tuple[str, ...]) -> None:
    """Each day: pull, run, check, push and build the site, with a weekly report on Sundays."""
    if not once:
        return run_daily_at(current_ledger(), at.time(), options)
    statuses = run_once(current_ledger(), today(), options)
    emit(statuses, "")
    if failed := [name for name, status in statuses.items() if status]:
        raise LedgerError(f"These commands failed: {', '.join(failed)}.")
    return None
