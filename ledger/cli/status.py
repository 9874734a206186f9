"""`ledger status` and `ledger log`."""

import datetime as dt

import click

from ledger.cli.shared import DAY, current_ledger, emit, json_option
from ledger.pipelines import status as overview
from ledger.records.ids import today


@click.command()
@click.option("--date", type=DAY, help="The day of the budget. Default: today in UTC.")
@json_option
def status(date: dt.datetime | None) -> None:
    """Show what the ledger holds, how the last daily run went, and what is left of the day's budget."""
    now = overview.status(current_ledger(), date.date() if date else today())
    lines = [
        f"Papers:      {now.papers:,}",
        f"Ideas:       {_tally(now.ideas)}",
        f"Experiments: {_tally(now.experiments)}",
    ]
    if run := now.last_run:
        lines.append(f"Last run:    {run.run_id}, {run.status}")
        lines += [f"             {stage}: {state}" for stage, state in run.stages.items() if state != "OK"]
        if run.report:
            lines.append(f"Report:      {run.report}")
    else:
        lines.append("Last run:    none yet; start with `ledger daily`")
    lines.append(f"Budget:      {now.budget.profile}, for {now.budget.date}")
    for item, cap in now.budget.caps.items():
        lines.append(f"             {now.budget.spent[item]} of {cap} {item.replace('_', ' ')}")
    emit(now, "\n".join(lines))


@click.command()
@click.option("--run", help="Only this run. The start of an id, such as a date, is enough.")
@click.option("--agent", help="Only this agent, such as scout, validator or person.")
@click.option("--paper", help="Only this paper, and the ideas and experiments that cite it.")
@click.option("-n", "--limit", type=click.IntRange(1), help="At most this many commits.")
@json_option
def log(run: str | None, agent: str | None, paper: str | None, limit: int | None) -> None:
    """Show who did what, newest first, from Git's history."""
    commits = overview.history(current_ledger(), run, agent, paper, limit)
    lines = [f"{c.commit[:8]}  {c.time:%Y-%m-%d %H:%M}  {c.agent or c.author:<18}  {c.subject}" for c in commits]
    emit(commits, "\n".join(lines) or "No commit matches.")


def _tally(counts: dict[str, int]) -> str:
    parts = ", ".join(f"{number} {name}" for name, number in sorted(counts.items()))
    return f"{sum(counts.values())} ({parts})" if counts else "0"
