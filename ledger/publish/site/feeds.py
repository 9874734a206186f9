"""Atom feeds (RFC 4287)."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from ledger.publish.site.output import Page, key_of
from ledger.publish.site.view import View
from ledger.records.markdown import one_line
from ledger.records.serial import digest

FEED_LENGTH = 50
_NEVER = dt.date(1991, 8, 14)  # arXiv's first day, for an entry with no date at all


@dataclass(frozen=True)
class Item:
    """An entry. All of its text is plain text."""

    path: str
    title: str
    day: dt.date | None
    summary: str
    authors: Sequence[str] = ()


def feed(view: View, name: str, title: str, items: Iterable[Item], key: object) -> Page:
    """`feeds/<name>.xml`, with the items in the given order. They are taken only if `key` has changed."""
    base = f"{view.settings.site.url.rstrip('/')}/" if view.settings.site.url else "../"

    def describe(node: Element, item: Item) -> None:
        texts = {"id": f"urn:sha256:{digest([view.theme.repository, name, item.path])}", "title": item.title}
        for tag, text in (texts | {"updated": f"{item.day or _NEVER}T00:00:00Z"}).items():
            SubElement(node, tag).text = one_line(text)
        SubElement(node, "link", href=base + item.path)
        for author in item.authors[:10]:
            SubElement(SubElement(node, "author"), "name").text = one_line(author)

    def make() -> bytes:
        root, site = Element("feed", xmlns="http://www.w3.org/2005/Atom"), view.settings.site.title
        entries = list(items)
        newest = max((item.day for item in entries if item.day), default=None)
        describe(root, Item("index.html", f"{site}: {title}", newest, "", [site]))
        for item in entries:
            describe(entry := SubElement(root, "entry"), item)
            SubElement(entry, "summary", type="text").text = one_line(item.summary)
        return tostring(root, encoding="utf-8", xml_declaration=True)

    return Page(f"feeds/{name}.xml", make, key_of(view.stamp, title, key))
