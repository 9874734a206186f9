"""arXiv's feed of one day's announcements, as RSS or Atom: https://info.arxiv.org/help/rss_specifications.html."""

import datetime as dt
import io
import re
from dataclasses import dataclass
from typing import Any, get_args

from ledger.literature.sources.client import Client, ServiceError, TransientError
from ledger.literature.sources.entries import Announced, Skipped
from ledger.literature.sources.fields import current_categories, day_of, describe
from ledger.literature.sources.markup import parse_xml
from ledger.records.listing import Announcement

LIMIT = 2000
_PREAMBLE = re.compile(r"\s*arXiv:\S+\s+Announce Type:\s*(\S+)\s+Abstract:")
_KINDS: dict[str, Announcement] = {kind: kind for kind in get_args(Announcement)}


@dataclass(frozen=True)
class Feed:
    """The items of a feed, and the day that it is for."""

    entries: list[Announced | Skipped]
    day: dt.date | None


def read_feed(data: bytes) -> Feed:
    """Raises TransientError for a damaged feed, and ServiceError for the one sent for an unknown category."""
    import feedparser

    parse_xml(data, "rss", "feed")  # feedparser would go on to guess at broken XML, and expand entities
    try:
        # A stream, since bytes may be taken for a file name. Uncleaned, since `a<b` in an abstract is no HTML tag.
        parsed = feedparser.parse(io.BytesIO(data.lstrip()), sanitize_html=False, resolve_relative_uris=False)
    except ValueError as error:  # as for white space in a namespace
        raise TransientError(f"the feed is garbled ({error})", 200) from error
    if parsed.bozo or not parsed.get("version"):
        raise TransientError(f"the feed is cut short or is no feed ({parsed.get('bozo_exception', 'no items')})", 200)
    about = dict(parsed.feed)
    if about.get("title", "").startswith("Feed error"):
        raise ServiceError(f"arXiv's feed reports an error: {about.get('subtitle') or about['title']}")
    return Feed([_read_item(item) for item in parsed.entries], day_of(about.get("published") or about.get("updated")))


def _read_item(item: dict[str, Any]) -> Announced | Skipped:
    abstract = item.get("summary", "")
    preamble = _PREAMBLE.match(abstract)
    return describe(
        item.get("id") or item.get("link", ""),
        item.get("title", ""),
        authors=", ".join(author.get("name", "") for author in item.get("authors", ())),
        categories=[tag["term"] or "" for tag in item.get("tags", ())],
        announcement=_KINDS.get(item.get("arxiv_announce_type") or (preamble[1] if preamble else "")),
        day=day_of(item.get("published")),
        abstract=abstract[preamble.end() :] if preamble else abstract,
        journal_ref=item.get("arxiv_journal_reference"),
        doi=item.get("arxiv_doi"),
        license=item.get("rights"),
    )


def fetch_feed(client: Client) -> list[Announced | Skipped]:
    """The latest announcements in all watched categories, with one request. Raises ServiceError."""
    url = f"{client.settings.rss_url.rstrip('/')}/{'+'.join(current_categories(client.settings.categories))}"
    return client.get(url, read=read_feed).entries
