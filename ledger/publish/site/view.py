"""What the site may show of a ledger, read once, and where each link leads."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from ledger.experiments.read import Experiment, read_experiments
from ledger.ideas.read import IdeaView, read_ideas
from ledger.publish.reports import ACKNOWLEDGEMENT
from ledger.publish.site.output import Page, key_of, version_of, walk
from ledger.publish.site.prose import Address, prose
from ledger.publish.site.theme import Theme, paper_page
from ledger.records.audit import AUDIT_FILE, Audit
from ledger.records.card import Note
from ledger.records.errors import InputError
from ledger.records.ids import paper_id, slugify
from ledger.records.run import Run
from ledger.records.serial import to_markdown
from ledger.records.settings import Settings
from ledger.store.git import branch
from ledger.store.history import Commit, log
from ledger.store.layout import paper_of, run_folder
from ledger.store.read import read_notes, read_optional, read_settings
from ledger.store.remote import github_repository
from ledger.store.runs import LISTING_FILE, RunState, arrivals, read_runs

PACKAGE = Path(__file__).parent
#: The runs that anyone may see. Any other kind stays off the site until it is named here, or published one by one.
PUBLIC_PIPELINES = {
    *("init", "upgrade", "daily", "report", "weekly", "add", "backfill", "like", "model-pass"),
    *("idea-propose", "idea-new", "idea-hypothesis", "idea-evidence", "idea-weigh"),
    *("experiment-new", "experiment-run", "approve"),
}
REPORT_FOLDER = "runs/month/run"  # the links of a report need only its depth


class Event(NamedTuple):
    """What a stage made of a paper, an idea or an experiment."""

    day: dt.date
    item: str
    run: str
    stage: str
    commit: str | None


@dataclass(frozen=True)
class View:
    """Audits and drafts that were not published one by one are left out, and so are dislikes."""

    root: Path
    settings: Settings
    theme: Theme
    papers: dict[str, int]  # the version of each card by id, in the order in which they were added
    runs: list[RunState]
    commits: list[Commit]
    ideas: list[IdeaView]
    experiments: list[Experiment]
    audits: list[Audit]

    @cached_property
    def stamp(self) -> str:
        """Changes with anything that could change every page."""
        program = sorted(each for each in walk(PACKAGE.parents[1]) if each[0].endswith((".py", ".html")))
        code = [(path, status.st_size, status.st_mtime_ns) for path, status in program]
        return key_of(code, self.settings.site, self.theme)

    @cached_property
    def commit_of(self) -> dict[tuple[str | None, str | None], str]:
        """The latest commit of each run and stage."""
        return {(commit.run, commit.stage): commit.commit for commit in reversed(self.commits)}

    @cached_property
    def history(self) -> dict[str, list[Event]]:
        """By the id of a paper, an idea or an experiment; oldest first."""
        events = defaultdict(list)
        for state in self.runs:
            for stage in state.stages.values():
                commit = self.commit_of.get((state.run.id, stage.id))
                for item, ids in stage.made.items():
                    event = Event(state.run.date, item, state.run.id, stage.id, commit)
                    for id in ids:
                        events[id].append(event)
        return dict(events)

    @cached_property
    def notes(self) -> dict[str, tuple[Note, str]]:
        return read_notes(self.root)

    @cached_property
    def arrived(self) -> dict[str, Run]:
        """The run that gave each paper its card."""
        return _first_runs(self.runs)

    @cached_property
    def run_ids(self) -> dict[str, RunState]:
        return {state.run.id: state for state in self.runs}

    @cached_property
    def listings(self) -> dict[str, int]:
        """The version of each run's listing."""
        files = {id: self.root / f"{run_folder(id)}/{LISTING_FILE}" for id in self.run_ids}
        return {id: version_of(file.stat()) for id, file in files.items() if file.exists()}

    @cached_property
    def topics(self) -> dict[str, str]:
        """The topics that have a feed, each with its part of the feed's name."""
        names = {slugify(topic): topic for topic in self.settings.topics}
        return {topic: slug for slug, topic in names.items() if slug}

    @cached_property
    def _pages(self) -> dict[str, str]:
        pages = {idea.path: f"ideas/{idea.slug}.html" for idea in self.ideas}
        for each in self.experiments:
            pages |= {
                f"{each.folder}/{name}": f"experiments/{each.id}.html" for name in ("report.md", "experiment.yaml")
            }
            pages |= {each.plot_file: f"experiments/{each.id}.svg"} if each.plot_file else {}
        for state in self.runs:
            pages[f"{run_folder(state.run.id)}/{LISTING_FILE}"] = f"days/{state.run.date}.html#listing"
        return pages

    def page_of(self, id: str) -> str | None:
        """The page of a paper, an idea or an experiment."""
        if id in self.papers:
            return paper_page(id)
        return self._pages.get(f"ideas/{id}/idea.md") or self._pages.get(f"experiments/{id}/experiment.yaml")

    def address(self, target: str, up: str = "") -> str | None:
        """The page for a URL or a path of the ledger; else the URL, the file on GitHub, or None."""
        with suppress(InputError, ValueError):
            paper = paper_of(target) if target.startswith("papers/") else paper_id(target)
            if paper in self.papers:
                return up + paper_page(paper)
        if target in self._pages:
            return up + self._pages[target]
        if re.match(r"(?i)https?://|mailto:", target):
            return target
        return None if re.match(r"[\w+.-]+:|\.\./|//", target) else self.theme.github("blob", target.lstrip("/"))

    @cached_property
    def address_from(self) -> Callable[[str], Address]:
        """`address` for the pages that are `up` below the site's root. Reports link to the same things again."""
        return cache(lambda up: cache(partial(self.address, up=up)))

    def markdown(self, up: str, source: str, folder: str = REPORT_FOLDER) -> Markup:
        """The Markdown of a file in `folder`, for a page that is `up` below the site's root."""
        return prose(source, folder, self.address_from(up))

    def html(self, template: str, up: str, **values: Any) -> str:
        """A template that may read the whole view, filled in for a page that is `up` below the site's root."""
        return self.theme.html(template, up, site=self, markdown=partial(self.markdown, up), **values)

    def page(self, path: str, template: str, key: Any = None, **values: Any) -> Page:
        """A lean page, which MkDocs only copies. Values that are costly to make can be passed as functions."""
        make = partial(self.html, template, "../" * path.count("/"), **values)
        return Page(path, make, None if key is None else key_of(self.stamp, key))

    def section(self, name: str, title: str, **values: Any) -> Page:
        """One of the pages in the navigation, which Material renders."""
        body = re.sub(r"\n\s*\n", "\n", self.html(f"sections/{name}.html", "", **values))
        return Page(f"{name}.md", lambda: to_markdown({"title": title}, f'<div class="{name}-page">\n{body}\n</div>'))


def read_view(root: Path) -> View:
    """Raises InputError if a record is invalid."""
    settings, every_run, in_git = read_settings(root), read_runs(root), (root / ".git").exists()
    published = {state.run.id for state in every_run if state.run.config.get("publish")} | set(settings.site.show)
    runs = [state for state in every_run if state.run.pipeline in PUBLIC_PIPELINES or state.run.id in published]
    shown = {state.run.id for state in runs}
    hidden = {state.run.id for state in every_run} - shown
    audits = (read_optional(root, f"{run_folder(id)}/{AUDIT_FILE}", Audit) for id in sorted(shown & published))
    repository = settings.site.repository or (github_repository(root) if in_git else None)
    experiments = read_experiments(root)
    return View(
        root=root,
        settings=settings,
        theme=Theme(settings.site.title, ACKNOWLEDGEMENT, repository, (in_git and branch(root)) or "main"),
        papers=_papers(root, every_run),
        runs=runs,
        commits=[commit for commit in log(root) if _is_public(commit, shown, hidden)] if in_git else [],
        ideas=read_ideas(root, experiments),
        experiments=experiments,
        audits=list(filter(None, audits)),
    )


def _is_public(commit: Commit, shown: set[str], hidden: set[str]) -> bool:
    if "dislik" in commit.subject.lower() or commit.run in hidden:
        return False
    if commit.run is None or commit.run in shown:
        return True
    return commit.run[len("2025-04-28-") :].rpartition("-")[0] in PUBLIC_PIPELINES  # a small change has no run file


def _first_runs(runs: list[RunState]) -> dict[str, Run]:
    return {id: state.run for state in reversed(runs) for id in arrivals([state])}


def _papers(root: Path, runs: list[RunState]) -> dict[str, int]:
    """New papers come last, even from a run for an earlier day, so the others keep their places in the index."""
    versions = {
        paper_of(path): version_of(status)
        for path, status in walk(root / "papers", "papers/")
        if path.endswith(".json") and path.count("/") == 2
    }
    started = {id: run.started.timestamp() for id, run in _first_runs(runs).items()}
    return {id: versions[id] for id in sorted(sorted(versions), key=lambda id: started.get(id, 0))}
