"""Building the site."""

import gc
import io
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from filelock import FileLock
from markupsafe import Markup, escape
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from ledger.publish.site.activity import activity_pages
from ledger.publish.site.catalogue import Catalogue
from ledger.publish.site.concepts import concept_pages
from ledger.publish.site.config import CONFIG, CONFIG_FILE, PAGES, SOURCES, THEME
from ledger.publish.site.finder import Finder, open_finder
from ledger.publish.site.output import Page, mirror, refresh, stamps_of
from ledger.publish.site.research import research_pages
from ledger.publish.site.theme import frame
from ledger.publish.site.view import PACKAGE, View, read_view
from ledger.records.errors import InputError, LedgerError
from ledger.store.files import current, write
from ledger.store.layout import CACHE, ignored_folder, require_inside

_OURS = "assets/ledger.css"  # a folder that has this holds an earlier build


@dataclass(frozen=True)
class Site:
    """A built site."""

    path: Path
    papers: int
    bytes: int


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A build keeps most of what it makes, so looking for garbage as often as usual would only waste time."""
    usual = gc.get_threshold()
    gc.set_threshold(20_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_seldom()
def build_site(root: Path, out: Path | None = None) -> Site:
    """Bring the site in `out`, by default `site/`, up to date. Raises InputError if that folder holds other files."""
    for folder in (PAGES, THEME) if out else (PAGES, THEME, "site"):
        require_inside(root, folder)
    out = (out or root / "site").resolve()
    if out.exists() and not (out / _OURS).exists() and (out.is_file() or any(out.glob("[!.]*"))):
        raise InputError(f"{out} holds other files, which a build would remove. Name an empty folder with --out.")
    with FileLock(ignored_folder(root, CACHE) / "site.lock"), tempfile.TemporaryDirectory() as scratch:
        view = read_view(root)
        with open_finder(root, len(view.papers) + len(view.ideas) + len(view.experiments), view.stamp) as finder:
            pages = refresh(root / PAGES, _pages(view, finder), root / SOURCES / "manifest.json")
        write(root / THEME, {"main.html": _material_template(view)})
        sections = _render_sections(root, Path(scratch))
        if not (out / _OURS).exists():  # first, so that the next build may finish an interrupted one
            write(out, {_OURS: (root / PAGES / _OURS).read_bytes()})
        size = mirror({root / PAGES: pages, sections: stamps_of(sections)}, out)
    return Site(out, len(view.papers), size)


def _pages(view: View, finder: Finder) -> Iterator[Page]:
    yield from (Page(f"assets/{file.name}", file.read_bytes) for file in (PACKAGE / "assets").iterdir())
    style = next(Path(str(resources.files("material") / "templates/assets/stylesheets")).glob("main.*.css"))
    yield Page("assets/material.css", lambda: style.read_bytes().partition(b"/*# source")[0])
    yield view.section("papers", "Papers")
    papers = Catalogue(view, finder)
    yield from papers.pages()
    yield from research_pages(view, finder)
    yield from finder.finish()
    yield from papers.feeds()
    yield from activity_pages(view)
    yield from concept_pages(view)


def _material_template(view: View) -> str:
    """Material's template with our header and footer. Braces in the title must not reach MkDocs as code."""
    blocks = {
        name: str(frame(view.theme, name, "\0")).replace("{", "&#123;").replace("\0", "{{ base_url }}/")
        for name in ("extrahead", "header", "footer")
    }
    title = escape(view.settings.site.title).replace("{", Markup("&#123;"))
    blocks["htmltitle"] = f"<title>{{% if page %}}{{{{ page.title }}}} · {{% endif %}}{title}</title>"
    blocks |= dict.fromkeys(("site_nav", "scripts", "config"), "")  # our tabs and search take their place
    overrides = "".join(f"{{% block {name} %}}{html}{{% endblock %}}\n" for name, html in blocks.items())
    return f'{{% extends "base.html" %}}\n{overrides}'


def _render_sections(root: Path, scratch: Path) -> Path:
    """MkDocs sees the sections alone, so its time does not grow with the ledger."""
    (scratch / "sections").mkdir()
    for file in (root / PAGES).glob("*.md"):
        shutil.copy(file, scratch / "sections")
    logging.getLogger("mkdocs").setLevel(logging.ERROR)
    folders = {"docs_dir": str(scratch / "sections"), "site_dir": str(scratch / "site")}
    try:
        text = io.BytesIO(current(root / CONFIG_FILE) or CONFIG.encode())
        build(load_config(text, config_file_path=str(root / CONFIG_FILE), **folders))
    except MkDocsException as error:
        raise LedgerError(f"{CONFIG_FILE}: {error.message}") from error
    return scratch / "site"
