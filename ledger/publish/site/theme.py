"""The templates, and the little that every page needs to know of its ledger."""

import shlex
from functools import cache, lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from ledger.publish.site.text import maths
from ledger.records.ids import paper_url
from ledger.records.markdown import count
from ledger.store.layout import paper_stem


class Theme(NamedTuple):
    """`repository` is OWNER/NAME on GitHub, if the ledger is there."""

    title: str
    acknowledgement: str
    repository: str | None
    branch: str

    def github(self, action: str, path: str = "", **query: str) -> str | None:
        """A page of the repository, such as `blob`, `edit` or `new`; None if it is not on GitHub."""
        if not self.repository:
            return None
        address = f"https://github.com/{self.repository}/{action}/{quote(self.branch)}/{quote(path)}".rstrip("/")
        return f"{address}?{urlencode(query, safe='/:', quote_via=quote)}" if query else address

    def html(self, template: str, up: str, **values: Any) -> str:
        """A template, filled in for a page that is `up` below the site's root."""
        return _template(template).render(values, theme=self, up=up)


def paper_page(paper: str) -> str:
    """The path of a paper's page. It has no character that a server would decode."""
    return f"papers/{paper_stem(paper).replace('%', '~')}.html"


@cache
def frame(theme: Theme, name: str, up: str) -> Markup:
    """The head, header or footer that all pages at one depth share."""
    return Markup(theme.html(f"frame/{name}.html", up))


@lru_cache(maxsize=4096)
def part(name: str, *arguments: object) -> Markup:
    """A macro of `parts.html`, remembered: a paper shares its history, topics and scores with many others."""
    return getattr(_template("parts.html").module, name)(*arguments)


@cache
def _template(name: str) -> Template:
    template = _templates().get_template(name)
    template.globals = dict(template.globals)  # each page copies them, which is slow for the usual chain of maps
    return template


@cache
def _templates() -> Environment:
    """Everything that a template inserts is escaped, unless it went through `maths` or `prose`."""
    loader = PackageLoader("ledger.publish.site")
    found = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    found.auto_reload = False
    found.filters |= {"maths": maths, "count": count, "shell": shlex.quote}
    found.filters["day"] = lambda day: f"{day:%a} {day.day} {day:%b %Y}"
    found.globals |= {"paper_page": paper_page, "paper_url": paper_url, "frame": frame}
    return found
