"""What the site may show of a ledger, read once, and where each thing's page lies."""

import datetime as dt
import re
import shlex
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ledger import __version__
from ledger.experiments.read import Experiment, read_experiments
from ledger.ideas.read import IdeaView, read_ideas
from ledger.publish.reports import ACKNOWLEDGEMENT
from ledger.publish.site.output import Page
from ledger.publish.site.text import maths, prose
from ledger.records.audit import AUDIT_FILE, Audit
from ledger.records.card import Note
from ledger.records.errors import InputError
from ledger.records.ids import paper_id, paper_url
from ledger.records.markdown import count
from ledger.records.serial import digest, to_markdown
from ledger.records.settings import Settings
from ledger.store.git import branch
from ledger.store.history import Commit, log
from ledger.store.layout import paper_of, paper_stem, run_folder
from ledger.store.read import find, read_notes, read_optional, read_settings
from ledger.store.remote import github_repository
from ledger.store.runs import RunState, arrivals, read_runs

PACKAGE = Path(__file__).parent
_CHAINS = re.compile(r"-(?:[a-z]+-audit|full|mid-entry-[a-z0-9-]+)-[0-9a-f]+$")


def paper_page(paper: str) -> str:
    """The path of a paper's page. It has no character that a server would decode."""
    return f"papers/{paper_stem(paper).replace('%', '~')}.html"


@cache
def templates() -> Environment:
    """Everything that a template inserts is escaped, unless it went through `maths` or `prose`."""
    loader = PackageLoader("ledger.publish.site")
    found = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    found.auto_reload = False
    found.filters |= {"maths": maths, "count": count, "day": lambda day: f"{day:%a} {day.day} {day:%b %Y}"}
    found.filters["shell"] = shlex.quote
    found.globals |= {"paper_page": paper_page, "paper_url": paper_url, "acknowledgement": ACKNOWLEDGEMENT}
    return found


@dataclass(frozen=True)
class View:
    """Audits and drafts that were not published one by one are left out, and so are dislikes."""

    root: Path
    settings: Settings
    repository: str | None
    branch: str
    papers: dict[str, str]  # the path of each card, by id
    runs: list[RunState]
    commits: list[Commit]
    ideas: list[IdeaView]
    experiments: list[Experiment]
    audits: list[Audit]

    @cached_property
    def stamp(self) -> str:
        """Changes with anything that could change every page."""
        code = [file.read_bytes() for file in sorted(PACKAGE.rglob("*")) if file.suffix in (".py", ".html")]
        gone = [id for id in self.history if not self.page_of(id) and id not in self.run_ids]  # links to these must go
        return digest([digest(b"".join(code)), __version__, self.settings.site, self.repository, self.branch, gone])

    @cached_property
    def commit_of(self) -> dict[tuple[str | None, str | None], Commit]:
        """The latest commit of each run and stage."""
        return {(commit.run, commit.stage): commit for commit in reversed(self.commits)}

    @cached_property
    def history(self) -> dict[str, list[tuple[dt.date, str, str, str, str | None]]]:
        """For each paper, idea and experiment: the day, what was made of it, the run, the stage and the commit."""
        events = defaultdict(list)
        for state in self.runs:
            for stage in state.stages.values():
                commit = self.commit_of.get((state.run.id, stage.id))
                for item, ids in stage.made.items():
                    event = (state.run.date, str(item), state.run.id, stage.id, commit.commit if commit else None)
                    for id in ids:
                        events[id].append(event)
        return dict(events)

    @cached_property
    def notes(self) -> dict[str, tuple[Note, str]]:
        return read_notes(self.root)

    @cached_property
    def arrived(self) -> dict[str, dt.date]:
        return arrivals(self.runs)

    @cached_property
    def by_arrival(self) -> list[str]:
        """The papers, oldest first."""
        return sorted(self.papers, key=lambda id: (self.arrived.get(id, dt.date.min), id))

    @cached_property
    def run_ids(self) -> set[str]:
        return {state.run.id for state in self.runs}

    @cached_property
    def _pages(self) -> dict[str, str]:
        pages = {idea.path: f"ideas/{idea.slug}.html" for idea in self.ideas}
        for each in self.experiments:
            pages |= {
                f"{each.folder}/{name}": f"experiments/{each.id}.html" for name in ("report.md", "experiment.yaml")
            }
            pages |= {each.plot_file: f"experiments/{each.id}.svg"} if each.plot_file else {}
        for state in self.runs:
            pages[f"{run_folder(state.run.id)}/listing.json"] = f"days/{state.run.date}.html#listing"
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
        return target if re.match(r"https?://|mailto:", target) else self.github("blob", target)

    def github(self, action: str, path: str = "", **query: str) -> str | None:
        """A page of the repository, such as `blob`, `edit` or `new`; None if it is not on GitHub."""
        if not self.repository:
            return None
        address = f"https://github.com/{self.repository}/{action}/{quote(self.branch)}/{quote(path)}".rstrip("/")
        return f"{address}?{urlencode(query, safe='/:', quote_via=quote)}" if query else address

    def html(self, template: str, up: str, **values: Any) -> str:
        """A template, filled in for a page that is `up` below the site's root."""

        def markdown(source: str, folder: str = "runs/month/run") -> Markup:
            return prose(source, folder, partial(self.address, up=up))

        return templates().get_template(template).render(values, site=self, up=up, markdown=markdown)

    @cached_property
    def frame(self) -> Callable[[str, str], Markup]:
        """`frame(name, up)` is the head, header or footer that all pages at one depth share."""
        return cache(lambda name, up: Markup(self.html(f"frame/{name}.html", up)))

    def page(self, path: str, template: str, key: Any = None, **values: Any) -> Page:
        """A lean page, which MkDocs only copies. Values that are costly to make can be passed as functions."""
        make = partial(self.html, template, "../" * path.count("/"), **values)
        return Page(path, make, None if key is None else digest([self.stamp, key])[:24])

    def section(self, name: str, title: str, **values: Any) -> Page:
        """One of the pages in the navigation, which Material renders."""
        body = re.sub(r"\n\s*\n", "\n", self.html(f"sections/{name}.html", "", **values))
        return Page(f"{name}.md", lambda: to_markdown({"title": title}, f'<div class="{name}-page">\n{body}\n</div>'))


def read_view(root: Path) -> View:
    """Raises InputError if a record is invalid."""
    settings, in_git = read_settings(root), (root / ".git").exists()
    runs = [
        state
        for state in read_runs(root)
        if not _CHAINS.search(state.run.id) or state.run.config.get("publish") or state.run.id in settings.site.show
    ]
    shown = {state.run.id for state in runs}
    audits = (
        read_optional(root, f"{run_folder(id)}/{AUDIT_FILE}", Audit) for id in sorted(shown) if _CHAINS.search(id)
    )
    experiments = read_experiments(root)
    return View(
        root=root,
        settings=settings,
        repository=settings.site.repository or (github_repository(root) if in_git else None),
        branch=(in_git and branch(root)) or "main",
        papers={paper_of(path): path for path in find(root, "papers/*/*.json")},
        runs=runs,
        commits=[
            commit
            for commit in (log(root) if in_git else ())
            if "dislik" not in f"{commit.subject} {commit.run}".lower()
            and (commit.run in shown or not _CHAINS.search(commit.run or ""))
        ],
        ideas=read_ideas(root, experiments),
        experiments=experiments,
        audits=list(filter(None, audits)),
    )
