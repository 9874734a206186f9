"""Ids of papers, runs and folders. Paper ids follow https://info.arxiv.org/help/arxiv_identifier.html."""

import datetime as dt
import os
import re
import unicodedata
from urllib.parse import quote, unquote

from ledger.records.errors import InputError

_NEW = r"[0-9]{2}(?:0[1-9]|1[0-2])\.[0-9]{4,5}"
_OLD_NUMBER = r"[0-9]{2}(?:0[1-9]|1[0-2])[0-9]{3}"
_DOI = r"10\.[0-9]{4,9}/\S{1,200}"
PAPER_ID_PATTERN = rf"^(?:{_NEW}|[a-z]+(?:-[a-z]+)?/{_OLD_NUMBER}|doi:{_DOI})$"
SLUG_PATTERN = r"^[a-z0-9][a-z0-9._-]{0,119}$"

_ARXIV_SPELLING = re.compile(
    r"(?:(?:https?://)?(?:[a-z0-9]+\.)*(?:arxiv\.org|alphaxiv\.org|scirate\.com)/(?:abs|pdf|html|src|e-print|arxiv)/"
    r"|(?:oai:)?arxiv(?:\.org)?[:. ] *|10\.48550/arxiv\.)?"
    rf"(?:(?P<new>{_NEW})|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]+)?/(?P<number>{_OLD_NUMBER}))"
    r"(?:v[0-9]+)?(?:\.pdf)?/?(?:[?#]\S*| *\[[a-z.-]+\])?"
)
_DOI_PREFIX = re.compile(r"^(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:? *)")


def paper_id(spelling: str) -> str:
    """The id of a paper, without version: `2510.01234`, `quant-ph/0101001` or `doi:10.1103/physreva.52.r2493`.

    Takes bare ids, `arXiv:` ids, arXiv URLs and DOIs. Raises InputError for anything else.
    """
    text = spelling.strip().strip("<>").rstrip(".,;")
    text = _DOI_PREFIX.sub("", (unquote(text) if "://" in text else text).lower())
    if match := _ARXIV_SPELLING.fullmatch(text):
        if not (new := match["new"]):
            return f"{match['archive']}/{match['number']}"
        digits = 5 if new >= "1501" else 4
        if len(new) != 5 + digits:
            raise InputError(f"{spelling!r} is not an arXiv id: those of {new[:4]} have {digits} digits after the dot.")
        return new
    if re.fullmatch(_DOI, text) and text.isprintable():
        if len(quote(text, safe="")) > 240:
            raise InputError(f"{spelling!r} is a DOI too long to name a file.")
        return f"doi:{text}"
    raise InputError(f"{spelling!r} is not an arXiv id, an arXiv URL or a DOI. An id looks like 2510.01234.")


def paper_url(paper: str) -> str:
    """The paper's public landing page."""
    return f"https://doi.org/{quote(paper[4:])}" if paper.startswith("doi:") else f"https://arxiv.org/abs/{paper}"


def slugify(text: str, length: int = 80) -> str:
    """Lower-case ASCII words joined by hyphens; empty if the text has none."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:length].rstrip("-")


def new_run_id(day: dt.date, pipeline: str) -> str:
    """Such as `2025-04-28-daily-3fa9c1`. The random end keeps the runs of two clones apart."""
    return f"{day}-{slugify(pipeline)}-{os.urandom(3).hex()}"


def today() -> dt.date:
    """The ledger's days are UTC days, so that every machine agrees on them."""
    return dt.datetime.now(dt.UTC).date()
