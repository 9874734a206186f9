"""The pages of what happened: today, reports, the lab meeting, runs, the budget and the log."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from html import unescape

from ledger.publish.digest import gather, merged_entries
from ledger.publish.reports import FATES, answers
from ledger.publish.site.feeds import FEED_LENGTH, Item, feed
from ledger.publish.site.output import Page
from ledger.publish.site.prose import addresses
from ledger.publish.site.view import REPORT_FOLDER, View
from ledger.records.ids import today
from ledger.records.listing import Entry
from ledger.records.usage import ModelCall
from ledger.store.layout import run_folder
from ledger.store.read import read_file
from ledger.store.runs import REPORT_FILE, RunState, budget_of, made, read_listing

RECENT_RUNS = 90
RECENT_COMMITS = 400
_MOST_LINKED = 40  # of the things that a stage made


def activity_pages(view: View) -> Iterator[Page]:
    """Older runs stay reachable through their day."""
    by_day = defaultdict(list)
    for state in view.runs:
        by_day[state.run.date].append(state)
    last = max((state.run.date for state in view.runs if state.run.pipeline == "daily"), default=None)
    day = last or max(by_day, default=today())
    digest = gather(view.root, day, day, view.ideas)
    yield view.section("index", "Today", digest=digest, answers=answers(digest), ran=bool(last))
    week = gather(view.root, day - dt.timedelta(days=6), day, view.ideas)
    yield view.page("meeting.html", "meeting.html", digest=week, answers=answers(week))

    yield from _report_pages(view, by_day)

    for state in view.runs:
        commits = {id: view.commit_of.get((state.run.id, id)) for id in state.stages}
        made_ids = (id for stage in state.stages.values() for ids in stage.made.values() for id in ids[:_MOST_LINKED])
        pages = {id: view.page_of(id) for id in made_ids}
        values = {"state": state, "commits": commits, "pages": pages, "most": _MOST_LINKED}
        yield view.page(f"runs/{state.run.id}.html", "run.html", values, **values)
    yield view.section("runs", "Runs", runs=[state for state in view.runs if state.run.stages[1:]][::-1][:RECENT_RUNS])
    capped = [date for date, runs in by_day.items() if any(state.run.profile for state in runs)][::-1][:RECENT_RUNS]
    budgets = [budget_of(by_day[date], date, view.settings.budget) for date in capped]
    yield view.section("budget", "Budget", budgets=budgets, paid=_paid_calls(view))
    yield view.section("log", "Agent log", commits=view.commits[:RECENT_COMMITS])


def _report_pages(view: View, by_day: dict[dt.date, list[RunState]]) -> Iterator[Page]:
    def key(report: str) -> object:
        return report, addresses(report, REPORT_FOLDER, view.address_from("../"))

    days, weeks = _reports(view, "daily", "report"), _reports(view, "weekly")
    for date, runs in by_day.items():
        report, listings = days.get(date, ""), [view.listings.get(state.run.id) for state in runs]
        values = {"day": date, "runs": runs, "fates": FATES, "entries": partial(_entries, view, runs)}
        yield view.page(f"days/{date}.html", "day.html", [runs, listings, key(report)], report=report, **values)
    for date, report in weeks.items():
        yield view.page(f"weeks/{date}.html", "week.html", key(report), day=date, report=report)
    yield view.section("reports", "Reports", days=dict(reversed(by_day.items())), weeks=weeks, made=made)
    newest = list(days.items())[::-1][:FEED_LENGTH]
    items = (Item(f"days/{date}.html", f"Daily report, {date}", date, _summary(text)) for date, text in newest)
    yield feed(view, "digest", "daily reports", items, newest)


def _reports(view: View, *pipelines: str) -> dict[dt.date, str]:
    """Each day's last report."""
    paths = {
        state.run.date: path
        for state in view.runs
        if state.run.pipeline in pipelines
        and (view.root / (path := f"{run_folder(state.run.id)}/{REPORT_FILE}")).exists()
    }
    return {date: read_file(view.root, path) for date, path in paths.items()}


def _entries(view: View, runs: list[RunState]) -> list[Entry]:
    return list(merged_entries(filter(None, (read_listing(view.root, state) for state in runs))).values())


def _summary(report: str) -> str:
    """The four answers of a stored report, as plain text."""
    text = report.partition("\n")[2].replace("## Summary", "").partition("\n## ")[0]
    return unescape(re.sub(r"\]\([^\s()]*\)|(?<!\\)[\[*`>]|\\(?=\W)", "", text))


def _paid_calls(view: View) -> dict[dt.date, list[ModelCall]]:
    calls = {call.id: call for state in view.runs for stage in state.stages.values() for call in stage.calls}
    days = defaultdict(list)
    for call in sorted(calls.values(), key=lambda call: call.time, reverse=True):
        if call.paid:
            days[call.time.astimezone(dt.UTC).date()].append(call)
    return days
