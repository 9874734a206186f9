"""What a model adds to a draft, and the abstract of one."""

import math

from pydantic import Field

from ledger.documents.sentences import split_sentences
from ledger.documents.tex import with_macros
from ledger.llm import LanguageModel, ReplyError, Shape, as_prompt
from ledger.records.errors import InputError
from ledger.records.journal import journal
from ledger.writing.draft import Draft
from ledger.writing.masks import RULES, Masks
from ledger.writing.report import Report
from ledger.writing.revision import passages
from ledger.writing.tex import END, environment, plain, without_comments

_ABSTRACT_WORDS = 200  # where the journal sets no limit
_LEAST_ABSTRACT_WORDS = 50  # a shorter paragraph under the title is a byline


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
        return _fitted(*_own_words(draft), venue)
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
    return _fitted(_shown(draft, masks.fill(reply.abstract)), math.inf, venue)


def _shown(draft: Draft, tex: str) -> str:
    """With the draft's own macros, which often hold its numbers and the name of its method."""
    printed = without_comments(draft.source).partition(END)[0]
    return plain(with_macros(f"{printed}{END}{tex}", draft.path.name).rpartition(END)[2])


def _own_words(draft: Draft) -> tuple[str, float]:
    """The abstract, or failing that the conclusion or each section's opening; and how many words of it to keep."""
    if given := environment("abstract").search(without_comments(draft.source)):
        return _shown(draft, given[1]), math.inf
    document = draft.document
    parts = {section: document.text_of(section) for section in document.sections if section.role != "references"}
    front = [line for section, words in parts.items() if section.role == "front" for line in words.split("\n")]
    if len(parts) > 1 and len((untitled := max(front, key=len, default="")).split()) >= _LEAST_ABSTRACT_WORDS:
        return untitled, math.inf  # as REVTeX prints it
    closing = [words for section, words in parts.items() if section.role == "conclusion"]
    openings = [sentence.text for words in parts.values() for sentence in split_sentences(words)[:2]]
    return " ".join(closing or openings), _ABSTRACT_WORDS


def _fitted(words: str, most_words: float, venue: str | None) -> str:
    """As many whole sentences as fit. A journal's limit on words replaces the given one."""
    limits, kept = journal(venue).limits, ""
    most_words, most_characters = limits.get("abstract_words", most_words), limits.get("abstract_characters", math.inf)
    for sentence in split_sentences(words):
        longer = f"{kept} {sentence.text}".strip()
        if len(longer.split()) > most_words or len(longer) > most_characters:
            break
        kept = longer
    if not kept:
        raise InputError("The draft has no sentence short enough for an abstract.")
    return kept
