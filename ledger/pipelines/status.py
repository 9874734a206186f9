"""What a ledger holds, what is left of a day's budget, and who did what."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ledger.experiments.listing import summaries
from ledger.ideas.read import idea_outlines
from ledger.pipelines.telemetry import liveness
from ledger.records.ids import paper_id
from ledger.records.settings.budget import Profile
from ledger.store.history import Commit, log
from ledger.store.index import Entry, open_index
from ledger.store.index.queries import PAPERS
from ledger.store.layout import card_path, experiment_folder, idea_folder, note_path, run_folder
from ledger.store.read import find, read_settings
from ledger.store.runs import REPORT_FILE, Budget, arrivals, budget, latest_run, read_runs


@dataclass(frozen=True)
class LastRun:
    """The latest daily run, with the state of each stage."""

    run_id: str
    status: str
    stages: dict[str, str]
    report: str | None


@dataclass(frozen=True)
class Status:
    """A ledger at a glance."""

    path: Path
    papers: int
    ideas: dict[str, int]  # by state
    experiments: dict[str, int]  # by verdict, or by status before there is one
    last_run: LastRun | None
    budget: Budget
    publish: bool


def status(root: Path, day: dt.date, profile: Profile | None = None) -> Status:
    """Computed from the records each time."""
    settings, last = read_settings(root), None
    if state := latest_run(root, "daily"):
        folder = run_folder(state.run.id)
        stages = {plan.id: liveness(state, plan, root / folder) for plan in state.run.stages}
        report = f"{folder}/{REPORT_FILE}"
        last = LastRun(state.run.id, state.status, stages, report if (root / report).exists() else None)
    experiments = summaries(root)
    return Status(
        path=root,
        papers=len(find(root, "papers/*/*.json")),
        ideas=Counter(idea.state for idea in idea_outlines(root, experiments)),
        experiments=Counter(each.verdict_name or each.status for each in experiments),
        last_run=last,
        budget=budget(root, day, settings.budget, profile),
        publish=settings.site.publish,
    )


def recent_papers(root: Path, since: dt.date, min_relevance: float, limit: int) -> tuple[int, list[Entry]]:
    """How many papers arrived or were published on or after a day, and the most relevant of them."""
    arrived = list(arrivals(read_runs(root, since)))
    filters = PAPERS._replace(since=since.isoformat(), arrived=arrived, min_relevance=min_relevance)
    with open_index(root) as index:
        return index.count(filters), index.entries(filters, limit, "relevance")


def history(root: Path, run: str | None, agent: str | None, paper: str | None, limit: int | None) -> list[Commit]:
    """Commits, newest first. A paper's are those of its card, its note, and the ideas and experiments that cite it."""
    paths = []
    if paper:
        paper = paper_id(paper)
        paths, experiments = [card_path(paper), note_path(paper)], summaries(root)
        paths += [
            idea_folder(idea.slug)
            for idea in idea_outlines(root, experiments)
            if any(p.id == paper for p in idea.papers)
        ]
        paths += [experiment_folder(each.id) for each in experiments if paper in each.papers]
    return log(root, paths=paths, run=run, agent=agent, limit=limit)
