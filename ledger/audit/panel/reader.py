"""Having a model read a whole document, and keeping only what the document or a retrieved paper bears out."""

import json
import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from pydantic import Field

from ledger.documents.document import Document
from ledger.llm import LanguageModel, ReplyError, Shape
from ledger.records.audit import MAX_QUOTE
from ledger.records.ids import paper_url
from ledger.records.markdown import escape, join_blocks, link, one_line
from ledger.records.paper import Paper

S = TypeVar("S", bound=Shape)

MIN_QUOTE = 15  # a word or two can be found in any paper, and shows nothing
MAX_PROSE = 1500
_OVERLAP = 400

_QUOTING = (
    "Copy each `quote` word for word from the document: one passage of at most 300 characters, with no ellipsis. "
    "For something that is missing, quote the claim that needs it. Cite no work but the retrieved papers, by id. "
    "A program checks every quotation and id, and discards what fails. A false accusation is worse than a miss."
)
_MERGING = (
    "The document was too long for one reading, so you have your own answers for its parts. Merge them into one "
    "answer for the whole. Drop a concern that another part answers, keep the rest, and leave quotations as they are."
)
_QUOTED_WORDS = re.compile(r'["“]((?:[^\s"“”]+ ){4,}[^\s"“”]+)["”]')
_REFERENCE = re.compile(
    r"\b(?:\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}(?![\d%]| ?(?:Ha|eV|MHz|GHz|cm))|[a-z-]+/\d{7}|10\.\d{4,9}/[^\s,;)]*\w"
    r"|(?:US|EP|WO|CN|JP) ?\d[\d,/]{5,}\d)"
)


class Quoted(Shape):
    """Something said about a passage of the document."""

    quote: str = Field(description="The document's own words.")


class Attested(Shape):
    """A reply that may well list nothing, and so must show in another way that the document was read."""

    main_claim: str = Field(description="The central claim of the text, copied word for word.")


class Sourced(Shape):
    """Something said about a retrieved paper."""

    source: str = Field(description="The id of a retrieved paper.")
    excerpt: str = Field(description="Words copied from that paper's abstract.")


class Reader:
    """A model with the document, if there is one, and the retrieved papers. It counts what it had to drop."""

    def __init__(self, model: LanguageModel, document: Document | None, sources: Sequence[Paper] = ()) -> None:
        self.model = model
        self.document = document
        self.sources = {paper.id: paper for paper in sources}
        self.parts = split(document.text, model.settings.max_input_characters) if document else [""]
        self.dropped: Counter[str] = Counter()
        self._lock = threading.Lock()

    def ask(
        self, shape: type[S], task: str, context: Mapping[str, Any], check: Callable[[S], object] | None = None
    ) -> S:
        """One call, without the document. `check` sees the reply with its unfounded items gone. Raises ModelError."""
        return self._ask(shape, task, _blocks(context), check)

    def collect(self, shape: type[S], task: str, context: Mapping[str, Any]) -> list[S]:
        """One reply for each part of the document."""
        return [self._ask(shape, task, text, None) for text in self._texts(context)]

    def judge(
        self, shape: type[S], task: str, context: Mapping[str, Any], check: Callable[[S], object] | None = None
    ) -> S:
        """One reply for the whole document. A long one is read in parts, whose replies the model then merges."""
        if len(self.parts) == 1:
            return self._ask(shape, task, self._texts(context)[0], check)
        answers = self.collect(shape, task, context)
        while len(answers) > 1:
            longest = max(len(answer.model_dump_json()) for answer in answers)
            size = max(2, self.model.settings.max_input_characters // longest)
            groups = [answers[start : start + size] for start in range(0, len(answers), size)]
            last = check if len(groups) == 1 else None
            answers = [
                self.ask(shape, f"{task}\n\n{_MERGING}", {**context, "answers": group}, last) if group[1:] else group[0]
                for group in groups
            ]
        return answers[0]

    def drop(self, what: str, number: int = 1) -> None:
        """Count something that a reply offered without support."""
        with self._lock:
            self.dropped += Counter({what: number})

    def place(self, quote: str) -> str:
        """Where a verified quotation stands."""
        span = self.document and self.document.find(quote)
        return self.document.locate(span[0]) if self.document and span else ""

    def cite(self, quote: str) -> str:
        """A verified quotation and its place, as Markdown."""
        return f"“{escape(quote)}” ({escape(self.place(quote))})"

    def credit(self, item: Sourced) -> str:
        """A verified excerpt and its paper, as Markdown."""
        paper = self.sources[item.source]
        whose = "" if paper.abstract_by == "authors" else ", in the ledger's summary"
        return f"“{escape(item.excerpt)}” ({paper_link(paper.id)}{whose})"

    def page(self, title: str, *blocks: str) -> str:
        """A Markdown file that says who wrote it, and what was and was not checked."""
        dropped = "; ".join(f"{what.replace('_', ' ')}: {number}" for what, number in sorted(self.dropped.items()))
        parts = f" The text was read whole, in {len(self.parts)} parts." if self.parts[1:] else ""
        note = (
            f"Written by a language model ({escape(self.model.label)}). Its quotations and citations were checked; "
            f"its opinions were not.{parts} Dropped: {dropped or 'nothing'}."
        )
        return join_blocks(f"# {title}", note, *blocks)

    def _texts(self, context: Mapping[str, Any]) -> list[str]:
        if not self.document:
            return [_blocks(context)]
        texts = []
        for number, part in enumerate(self.parts, 1):
            which = (
                f"{number} of {len(self.parts)}. Other parts may hold what this one lacks." if self.parts[1:] else ""
            )
            texts.append(_blocks({**context, "title": self.document.title, "part": which, "document": part}))
        return texts

    def _ask(self, shape: type[S], task: str, text: str, check: Callable[[S], object] | None) -> S:
        attempts: list[tuple[_Sieve, S]] = []

        def sift(reply: S) -> None:
            sieve = _Sieve(self)
            attempts.append((sieve, sound := sieve.shape(reply)))
            if sieve.unfounded and not sieve.founded:
                raise ReplyError(f"none of the reply's quotations is in the text ({sieve.unfounded} dropped)")
            if isinstance(reply, Attested) and not verbatim(self.document, reply.main_claim):
                raise ReplyError("the main claim that the reply quotes is not in the text")
            if check:
                check(sound)

        if self.sources:
            listed = [
                {
                    "id": paper.id,
                    "title": paper.title,
                    "date": paper.published or paper.year,
                    "abstract": paper.abstract,
                }
                for paper in self.sources.values()
            ]
            text = f"{_blocks({'retrieved_papers': listed})}\n\n{text}"
        try:
            self.model.ask(shape, f"{task}\n\n{_QUOTING}", text, sift)
        finally:
            for what, number in attempts[-1][0].dropped.items() if attempts else ():
                self.drop(what, number)
        return attempts[-1][1]


class _Sieve:
    """One pass over one reply. An item goes if its quotation fails, or that of any paper under its `art`."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.dropped: Counter[str] = Counter()
        self.founded = self.unfounded = 0

    def shape(self, item: Any) -> Any:
        changes: dict[str, Any] = {}
        if getattr(item, "quote", None) is not None:
            changes["quote"] = self.verified(verbatim(self.reader.document, item.quote), "quotations_not_in_the_text")
        if isinstance(item, Sourced):
            changes["source"] = source = re.sub(r"(?i)^arxiv: ?|(?<=\.\d{5})v\d+$", "", item.source)
            paper = self.reader.sources.get(source)
            excerpt = (
                verbatim(Document("", f"{paper.title}\n{paper.abstract}", (), ()), item.excerpt) if paper else None
            )
            changes["excerpt"] = self.verified(excerpt, "quotations_not_in_the_text" if paper else "art_not_retrieved")
        if None in changes.values():
            return None
        changes |= {name: self.value(name, value) for name, value in item if name not in changes}
        return None if len(changes.get("art", ())) < len(getattr(item, "art", ())) else item.model_copy(update=changes)

    def value(self, name: str, value: Any) -> Any:
        if isinstance(value, Shape):
            return self.shape(value)
        if isinstance(value, list):
            return [kept for each in value if (kept := self.value(name, each)) is not None]
        if not isinstance(value, str) or name == "evidence":  # whoever asks for `evidence` checks it
            return value
        shown = one_line(value) or ("…" if value else "")  # a field that must be filled stays so
        text = _REFERENCE.sub(self.reference, shown)
        if name not in ("fix", "action", "response"):  # these may propose new wording
            text = _QUOTED_WORDS.sub(self.quotation, text)
        limit = MAX_QUOTE if self.reader.document and self.reader.document.find(text[: MAX_QUOTE + 1]) else MAX_PROSE
        return text if len(text) <= limit else f"{text[: limit - 1]}…"

    def verified(self, text: str | None, otherwise: str) -> str | None:
        self.founded += bool(text)
        self.unfounded += not text
        self.dropped[otherwise] += not text
        return text

    def reference(self, match: re.Match[str]) -> str:
        document = self.reader.document
        if any(match[0].lower() in id for id in self.reader.sources) or (document and document.find(match[0])):
            return match[0]
        self.dropped["art_not_retrieved"] += 1
        return "[not retrieved]"

    def quotation(self, match: re.Match[str]) -> str:
        words = match[1].strip(".,;")
        papers = (f"{paper.title} {paper.abstract}".casefold() for paper in self.reader.sources.values())
        if verbatim(self.reader.document, words) or any(words.casefold() in one_line(text) for text in papers):
            return match[0]
        self.dropped["quotations_not_in_the_text"] += 1
        return "[quotation not in the text]"


def verbatim(document: Document | None, quote: str) -> str | None:
    """The document's own spelling of a quotation, cut to the longest that may be published; None if it is not there."""
    quote = re.sub(r"^(\.\.\.|…)|(\.\.\.|…)$", "", quote.strip('"“” ')).strip()
    span = document.find(quote) if document and len(quote) >= MIN_QUOTE else None
    return one_line(document.text[span[0] : span[1]])[:MAX_QUOTE] if document and span else None


def split(text: str, limit: int) -> list[str]:
    """Parts of at most `limit` characters that cover the text, end where a paragraph or word does, and overlap."""
    parts, start = [], 0
    while len(text) - start > limit:
        breaks = (text.rfind(gap, start + limit // 2, start + limit) for gap in ("\n\n", ". ", " "))
        end = next((at + 1 for at in breaks if at > 0), start + limit)
        parts.append(text[start:end])
        start = end - _OVERLAP
    return [*parts, text[start:]]


def paper_link(paper: str) -> str:
    """Markdown."""
    return link(paper, paper_url(paper))


def section(title: str, lines: Sequence[str], numbered: bool = False) -> str:
    """A heading over a list whose lines are already Markdown."""
    items = [f"{f'{number}.' if numbered else '-'} {line}" for number, line in enumerate(lines, 1)]
    return f"## {title}\n\n" + ("\n".join(items) or "None.")


def _blocks(context: Mapping[str, Any]) -> str:
    """Each value between tags that it cannot close."""
    blocks = []
    for name, value in context.items():
        if value:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=_plain)
            blocks.append(f"<{name}>\n{text.replace(f'</{name}>', f'</ {name}>')}\n</{name}>")
    return "\n\n".join(blocks)


def _plain(value: Any) -> Any:
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)
