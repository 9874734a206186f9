"""`ledger daily`."""

import datetime as dt
import os
from pathlib import Path
from typing import get_args

import click

from ledger.cli.controls import control_options
from ledger.cli.shared import DAY, current_ledger, emit, json_option
from ledger.pipelines.daily import Day, Request, run_daily
from ledger.pipelines.runner import Controls
from ledger.records.errors import LedgerError
from ledger.records.ids import today
from ledger.records.markdown import count
from ledger.records.settings.budget import Profile


@click.command()
@click.option("--profile", type=click.Choice(get_args(Profile)), help="The budget. Default: that of ledger.toml.")
@click.option("--offline", is_flag=True, help="Ask nothing of arXiv; work on what the ledger holds.")
@click.option("--from", "listing", metavar="FILE", type=Path, help="A saved feed or JSON Lines, as the day's listing.")
@click.option("--date", type=DAY, help="The day of the report and the budget. Default: today in UTC.")
@click.option("--site/--no-site", default=True, help="Build the site afterwards.")
@control_options
@json_option
def daily(
    profile: Profile | None,
    offline: bool,
    listing: Path | None,
    date: dt.datetime | None,
    site: bool,
    controls: Controls,
) -> None:
    """Read the day's listing, keep what matters, propose ideas, run experiments, judge them and report."""
    request = Request(date.date() if date else today(), profile, offline, listing, os.environ, site)
    day = run_daily(current_ledger(), request, controls)
    emit(day, describe(day))
    if day.error:
        raise LedgerError(day.error)


def describe(day: Day) -> str:
    """A run in a few lines."""
    lines = [
        f"Saw {count(day.papers_seen, 'paper')}, kept {len(day.papers_kept)}, had {count(len(day.ideas), 'idea')}."
    ]
    lines += [f"Experiment {entry['id']}: {entry['verdict'] or 'not run yet'}" for entry in day.experiments]
    if day.report:
        lines.append(f"Report: {day.report}")
    if day.status == "paused":
        lines.append("Paused. Run the same command without --pause-after to go on.")
    return "\n".join(lines)
