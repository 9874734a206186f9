"""Reading or fetching what a chain audits."""

import logging
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ledger.documents.document import Document, Line, assemble
from ledger.documents.read import read_document
from ledger.pipelines.chain.options import Chain
from ledger.records.errors import InputError
from ledger.records.ids import paper_id, slugify
from ledger.records.patent import Patent
from ledger.records.serial import digest, to_json
from ledger.store.files import current, write
from ledger.store.index import open_index
from ledger.store.layout import CACHE, ignored_folder
from ledger.store.read import read_card

log = logging.getLogger(__name__)
T = TypeVar("T")

_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5})v\d+ +\[[\w.-]+\] +\d\d? \w{3} \d{4}")


def is_local(source: str) -> bool:
    """Whether a paper or patent is named by its file."""
    with suppress(OSError, ValueError):
        return Path(source).exists()
    return False


def with_paper(chain: Chain, source: str) -> Chain:
    """Raises InputError for an unreadable file, and LedgerError if arXiv gives no text."""
    if is_local(source):
        document = read_document(Path(source))
        given = chain.options.paper_id
        return replace(chain, document=document, paper=paper_id(given) if given else _identify(chain.root, document))
    try:
        paper = paper_id(source)
    except InputError as error:
        raise InputError(f"{source}: no such file, and not an arXiv id such as 2510.01234.") from error
    if chain.options.paper_id:
        raise InputError("--paper-id is for a local file. This paper is named by its id already.")
    card = read_card(chain.root, paper) if chain.root else None
    asked = re.search(r"\dv(\d{1,4})(?:\.pdf)?/?$", source)
    version = int(asked[1]) if asked else card.version if card else None
    name, chain = f"{slugify(paper)}-v{version or 'latest'}", replace(chain, paper=paper)
    is_current = version or chain.options.offline  # arXiv may have a newer version than the one that was its latest
    if is_current and (kept := _kept(chain, name, Document)):
        return replace(chain, document=replace(kept, title=card.title) if card else kept)
    from ledger.literature.fulltext import cached, download  # the HTTP client is slow to load

    if not chain.options.offline:
        log.info("Downloading %s", paper)
        document = download(chain.settings.sources, paper, version)
        _keep(chain, name, document)
        return replace(chain, document=replace(document, title=card.title) if card else document)
    title = card.title if card else paper
    if chain.root and (text := cached(chain.root, paper)) and (not asked or text.version == version):
        parts = [(part.title, part.text) for part in text.sections] + [("References", text.references)]
        return replace(chain, document=_from_parts(title, parts))
    if card and card.abstract and card.abstract_by == "authors" and (not asked or card.version == version):
        log.info("The full text of %s is not cached, so only its abstract is audited.", paper)
        return replace(
            chain, document=_from_parts(title, [("", title), ("Abstract", card.abstract)]), coverage="abstract"
        )
    raise InputError(f"No text of {source} is kept here. Leave out --offline, or give the paper's file.")


def with_patent(chain: Chain, source: str) -> Chain:
    """Of an address only the number is used: the page is always asked of the configured host."""
    from ledger.audit.patents.read import as_document, from_page, patent_number, read_patent

    if is_local(source):
        patent = read_patent(Path(source))
    elif not (number := patent_number(source)):
        raise InputError(f"{source}: no such file, and not a patent number such as US11023821B2 or its Google address.")
    elif kept := _kept(chain, number, Patent):
        patent = kept
    elif chain.options.offline:
        raise InputError(f"No text of {number} is kept here. Leave out --offline, or give the patent's file.")
    else:
        from ledger.literature.sources.client import Client

        with Client(sources := chain.settings.sources, "Google Patents") as client:
            page = client.get(f"{sources.patents_url.rstrip('/')}/patent/{number}/en")
        patent = from_page(page.decode(errors="replace"), number)
        _keep(chain, number, patent)
    patent = patent.model_copy(update={"priority_date": chain.options.priority_date or patent.priority_date})
    return replace(
        chain, patent=patent, document=as_document(patent), coverage="full-text" if patent.description else "claims"
    )


def _identify(root: Path | None, document: Document) -> str | None:
    """The id in arXiv's margin stamp, or that of the ledger's paper with the same title."""
    if stamp := _STAMP.search(document.text[:10_000]):
        with suppress(InputError):
            return paper_id(stamp[1])
    if not root:
        return None
    with open_index(root) as index:
        hits = index.similar(document.title, 5)
    return next((hit.id for hit in hits if slugify(hit.title, 300) == slugify(document.title, 300)), None)


def _from_parts(title: str, parts: list[tuple[str, str]]) -> Document:
    lines = []
    for heading, text in parts:
        for number, paragraph in enumerate(text.split("\n\n"), 1):
            place, is_table = f"paragraph {number}", "\n" in paragraph and " | " in paragraph
            lines += [Line(heading if number == 1 and text else "", place, "heading")]
            lines += [Line(row, place, "row" if is_table else "prose") for row in paragraph.split("\n")]
    return assemble(title, lines)


def _kept(chain: Chain, name: str, shape: type[T]) -> T | None:
    """An earlier download, unless it is damaged or `--force` asks for a new one."""
    if not chain.root or (chain.options.force and not chain.options.offline):
        return None
    seal, _, data = (current(chain.root / CACHE / "audited" / name) or b"").partition(b"\n")
    with suppress(ValidationError):  # another version of the program may have written it
        return TypeAdapter(shape).validate_json(data) if seal == digest(data).encode() else None
    return None


def _keep(chain: Chain, name: str, content: Document | Patent) -> None:
    """The first line is the hash of the rest."""
    if chain.root:
        data = to_json(content)
        write(ignored_folder(chain.root, CACHE), {f"audited/{name}": f"{digest(data.encode())}\n{data}"})
