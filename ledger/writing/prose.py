"""What a model adds to a draft, and the abstract of one."""

import math
from collections.abc import Iterator

from pydantic import Field

from ledger.documents.sentences import split_sentences
from ledger.llm import LanguageModel, ReplyError, Shape, as_prompt
from ledger.records.errors import InputError
from ledger.records.journal import journal
from ledger.writing.draft import Draft
from ledger.writing.masks import RULES, Masks
from ledger.writing.report import Report
from ledger.writing.revision import passages
from ledger.writing.tex import ABSTRACT, plain, without_comments

_ABSTRACT_WORDS = 200  # where the journal sets no limit


class Prose(Shape):
    """Paragraphs for a report whose methods and results are written already."""

    introduction: list[str] = Field(description="One or two paragraphs that place the work among the papers.")
    discussion: list[str] = Field(description="One to three paragraphs on what the results mean, and what they do not.")


class Abstract(Shape):
    """One paragraph."""

    abstract: str


def write_prose(model: LanguageModel, masks: Masks, report: Report, outline: str) -> dict[str, list[str]]:
    """Paragraphs of TeX by section. Raises ModelError, also if no sentence could be kept."""
    sections = {
        title: [masks.mask(part) for part in parts if r"\begin{" not in part]
        for title, parts in report.sections().items()
    }
    papers = [
        {"cite": masks.token(rf"~\cite{{{key}}}"), "title": paper.title, "abstract": paper.abstract}
        for key, paper in report.material.papers.items()
    ]

    def usable(reply: Prose) -> None:
        sentences = [sentence.text for words in reply.discussion for sentence in split_sentences(words)]
        if all(masks.fault(sentence) for sentence in sentences):
            raise ReplyError("the discussion has no sentence without a number of the model's own")

    prompt = as_prompt(
        topic=report.material.topic, report=sections, papers=papers, outline=outline, legend=masks.legend()
    )
    reply = model.ask(Prose, f"Add prose to this physics report. {RULES}", prompt, usable)
    written = {"Introduction": reply.introduction, "Discussion": reply.discussion}
    return {title: list(filter(None, map(masks.sound, parts))) for title, parts in written.items()}


def write_abstract(model: LanguageModel | None, masks: Masks, draft: Draft, venue: str | None) -> str:
    """Plain words within the journal's limits: a model's, or else whole sentences of the draft's own."""
    if not model:
        return _fitted(list(_own_sentences(draft)), venue)
    room, text = model.settings.max_input_characters // 2, []
    for passage in passages(draft.source):
        if (room := room - len(passage.tex)) > 0:
            text.append(masks.mask(passage.tex))
    limits = {name: size for name, size in journal(venue).limits.items() if name.startswith("abstract")}
    task = f"Write this paper's abstract, within {limits or {'abstract_words': _ABSTRACT_WORDS}}. {RULES}"

    def usable(reply: Abstract) -> None:
        if not reply.abstract.strip() or masks.fault(reply.abstract, " ".join(text)):
            raise ReplyError("the abstract is empty, or has a number of the model's own")

    reply = model.ask(Abstract, task, as_prompt(paper=text, legend=masks.legend()), usable)
    return _fitted([sentence.text for sentence in split_sentences(plain(masks.fill(reply.abstract)))], venue)


def _own_sentences(draft: Draft) -> Iterator[str]:
    """The abstract, or failing that the conclusion, or the opening of each section."""
    document = draft.document
    if given := ABSTRACT.search(without_comments(draft.source)):
        yield from (sentence.text for sentence in split_sentences(plain(given[1])))
        return
    closing = [section for section in document.sections if section.role == "conclusion"]
    for section in closing or [section for section in document.sections if section.role != "references"]:
        yield from (sentence.text for sentence in split_sentences(document.text_of(section))[: None if closing else 2])


def _fitted(sentences: list[str], venue: str | None) -> str:
    limits = journal(venue).limits
    most_words, most_characters = limits.get("abstract_words", math.inf), limits.get("abstract_characters", math.inf)
    while len((abstract := " ".join(sentences)).split()) > most_words or len(abstract) > most_characters:
        sentences.pop()
    if not sentences:
        raise InputError("The draft has no sentence short enough for an abstract.")
    return abstract
