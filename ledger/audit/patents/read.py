"""A patent from USPTO XML, a Google Patents page or its JSON extract, PDF, Markdown or text."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from pydantic import BaseModel, Field

from ledger.audit.patents.claims import make_claim, require_few, split_claims
from ledger.documents.document import Document, Line, assemble, require_short
from ledger.documents.read import read_document
from ledger.records.errors import InputError
from ledger.records.markdown import one_line
from ledger.records.parse import parse_json
from ledger.records.patent import Patent, PatentClaim
from ledger.records.text import read_text

_NUMBER = re.compile(r"(US|EP|WO|CN|JP|KR|DE|GB|FR|CA|AU)?((?:RE|D|PP)?\d{5,12})([A-Z]\d?)?")
_WRITTEN_NUMBER = re.compile(r"\b(?:US|EP|WO) ?\d[\d,/ ]{5,12}\d ?[ABC]\d?\b")
_WRITTEN_DATE = re.compile(
    r"(?i)\b(?:priority(?: date)?|filed(?: on)?|filing date)\W{1,6}(\d{4}-\d\d-\d\d|[a-z]{3,9}\.? \d\d?, \d{4})"
)


def patent_number(spelling: str) -> str | None:
    """`US11023821B2` from that, from `US 11,023,821 B2` or from the address of its page. None for anything else."""
    if "/patent/" in spelling:
        spelling = re.split(r"[/?#]", spelling.partition("/patent/")[2])[0]
    if not (match := _NUMBER.fullmatch(re.sub(r"[\s,./-]", "", spelling.upper()))):
        return None
    return f"{match[1] or 'US'}{match[2].lstrip('0') if match[1] in (None, 'US') else match[2]}{match[3] or ''}"


def read_patent(path: Path) -> Patent:
    """Raises InputError for a file that cannot be read, or holds no claims."""
    parse = {".xml": _from_xml, ".html": from_page, ".htm": from_page, ".json": _from_json}.get(path.suffix.lower())
    return parse(read_text(path), str(path)) if parse else _from_document(read_document(path), path)


def _from_document(document: Document, path: Path) -> Patent:
    front, claims = split_claims(document.text, str(path))
    written = _WRITTEN_NUMBER.search(front[:1500])
    abstract = next((document.text_of(s) for s in document.sections if s.role == "abstract"), "").partition("\n")[0]
    title = re.sub(r"^[\s:–-]+", "", _WRITTEN_NUMBER.sub("", document.title))
    description = front.replace(document.title, "", 1).replace(abstract, "", 1)
    return _patent(
        str(path),
        written[0] if written else path.stem,
        title,
        abstract,
        description if len(description) > 200 else "",
        _WRITTEN_DATE.findall(front[:8000]),
        claims,
    )


def as_document(patent: Patent) -> Document:
    """The patent's text, in which each claim is a place."""
    lines = [Line(patent.title, "title")]
    for heading, text in {"Abstract": patent.abstract, "Description": patent.description}.items():
        lines += [Line(heading, heading.lower(), "heading")] if text else []
        for number, paragraph in enumerate(filter(str.strip, text.split("\n")), 1):
            lines += [Line(paragraph, f"paragraph {number}"), Line("", "")]
    lines.append(Line("Claims", "claims", "heading"))
    for claim in patent.claims:
        lines += [Line(f"{claim.number}. {claim.text}", f"claim {claim.number}"), Line("", "")]
    return assemble(patent.title or patent.number or "Untitled patent", lines)


def _patent(
    name: str,
    written: str,
    title: str,
    abstract: str,
    description: str,
    dates: Iterable[str],
    claims: list[PatentClaim],
) -> Patent:
    require_short(len(abstract) + len(description) + sum(len(claim.text) for claim in claims), name)
    number = patent_number(written)
    kind = match[3] if number and (match := _NUMBER.fullmatch(number)) else None
    days = []
    for date in dates:
        for form in ("%Y%m%d", "%Y-%m-%d", "%b %d, %Y", "%B %d, %Y"):
            with suppress(ValueError):
                days.append(dt.datetime.strptime(date.strip().replace(".", ""), form).date())
    is_old_grant = kind == "A" and str(number).startswith("US")  # until 2001
    return Patent(
        number=number,
        kind_code=kind,
        is_application=kind and kind.startswith("A") and not is_old_grant,
        title=one_line(title),
        abstract=one_line(abstract),
        description=description.strip(),
        priority_date=min(days, default=None),
        claims=claims,
    )


def _from_xml(text: str, name: str) -> Patent:
    if text.count("<?xml ") > 1:
        raise InputError(f"{name}: holds several patents, as a weekly file does. Save one of them on its own.")
    try:
        root: Element = ElementTree.fromstring(text.strip())
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"{name}: not usable XML ({error}).") from error

    def texts(*tags: str) -> list[str]:
        elements = [root]
        for tag in tags:
            elements = [inner for outer in elements for inner in _outermost(outer, tag)]
        return [one_line("".join(element.itertext())) for element in elements]

    for part in root.iterfind(".//claim-text"):
        part.text = f" {part.text or ''}"
    numbered = [
        claim if re.match(r"\d", claim) else f"{number}. {claim}"
        for number, claim in enumerate(texts("claims", "claim"), 1)
    ]
    dated = ("application-reference", "priority-claim", "us-provisional-application", "parent-doc")
    return _patent(
        name,
        "".join(part for field in ("country", "doc-number", "kind") for part in texts("publication-reference", field)),
        "".join(texts("invention-title")[:1]),
        " ".join(texts("abstract")),
        "\n".join(texts("description", "p")),
        [date for holder in dated for date in texts(holder, "date")],
        split_claims("\n".join(["Claims", *numbered]), name)[1],
    )


def _outermost(element: Element, tag: str) -> Iterator[Element]:
    """Those below it with the tag, in order, without any that lie within another."""
    pending = list(reversed(element))
    while pending:
        if (child := pending.pop()).tag == tag:
            yield child
        else:
            pending += reversed(child)


class _ExtractedClaim(BaseModel):
    claim_number: int = Field(ge=0, le=9999)
    text: str


class _Extract(BaseModel):
    """A page of Google Patents as JSON."""

    claims: list[_ExtractedClaim] = Field(min_length=1)
    publication_number: str | None = None
    source_url: str | None = None
    title: str | None = None
    abstract: str | None = None
    description: str | None = None
    priority_date: str | None = None
    filing_date: str | None = None


def _from_json(text: str, name: str) -> Patent:
    extract = parse_json(text, _Extract, name)
    require_few(len(extract.claims), name)
    return _patent(
        name,
        extract.publication_number or extract.source_url or "",
        extract.title or "",
        extract.abstract or "",
        extract.description or "",
        filter(None, (extract.priority_date, extract.filing_date)),
        [make_claim(claim.claim_number, claim.text) for claim in extract.claims],
    )


class _Page(HTMLParser):
    """Gathers the text of each `itemprop` section, and the first value of each dated or named property."""

    def __init__(self) -> None:
        super().__init__()
        self.sections: dict[str, list[str]] = defaultdict(list)
        self.values: dict[str, str] = {}
        self._section = self._wanted = self._number = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attrs}
        name = given.get("itemprop") or given.get("name", "")
        if tag == "section":
            self._section = name
        elif value := given.get("datetime") or given.get("content"):
            self.values.setdefault(name, value)
        self._wanted = name if name == "publicationNumber" else ""
        if self._section == "claims" and given.get("num", "").isdecimal():
            self._number = given["num"].lstrip("0")
        if tag in ("div", "p", "li", "h2", "heading", "claim", "claim-text"):
            self.sections[self._section].append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._section = "" if tag == "section" else self._section

    def handle_data(self, data: str) -> None:
        if data.strip():
            if self._wanted:
                self.values.setdefault(self._wanted, data)
            if self._number and not data.strip()[0].isdigit():  # European claims carry their number only in markup
                data = f"{self._number}. {data.lstrip()}"
            self._number = ""
        self.sections[self._section].append(re.sub(r"\s+", " ", data))


def from_page(html: str, name: str) -> Patent:
    """A page of Google Patents. Raises InputError if it shows no claims."""
    page = _Page()
    page.feed(html.replace("<![", "<!-["))  # the parser fails on a marked section that it does not know
    text = {
        section: "\n".join(filter(None, map(one_line, "".join(page.sections[section]).split("\n"))))
        for section in ("abstract", "description", "claims")
    }
    return _patent(
        name,
        page.values.get("publicationNumber", name),
        page.values.get("DC.title", ""),
        text["abstract"].removeprefix("Abstract"),
        text["description"].removeprefix("Description"),
        [page.values.get(key, "") for key in ("priorityDate", "filingDate")],
        split_claims(f"Claims\n{text['claims']}", name)[1],
    )
