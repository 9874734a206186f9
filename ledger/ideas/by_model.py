"""Letting a language model fill a family's spec. It only chooses among our options, and each choice is verified."""

from collections.abc import Sequence

from ledger.documents.sentences import split_sentences
from ledger.ideas.abstracts import reading_of
from ledger.ideas.claims import MAX_QUOTE
from ledger.ideas.matching import Match, linked, pick
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.shapes import Option
from ledger.ideas.read import has_words
from ledger.llm import LanguageModel, ReplyError, Shape
from ledger.records.card import Card

_INSTRUCTIONS = """\
You plan a small simulation that bears on one claim of a quantum-computing paper, whose title and abstract follow.
From the numbered questions, choose the one nearest to what the authors claim. Then choose, by name and from that
question's own lists, the candidate, baseline and system nearest to theirs. As `claim`, copy word for word the whole
sentence of the abstract on which this comparison bears.

"""


class Filling(Shape):
    """A model's choices for one paper and family."""

    question: int
    candidate: str
    baseline: str
    system: str
    claim: str


def _menu(family: str) -> str:
    def names(options: Sequence[Option]) -> str:
        return "; ".join(f"{option.name} ({option.label.replace('{n}', 'n')})" for option in options)

    return "\n".join(
        f"{number}. {q.why}\n   candidates: {names(q.candidates)}\n   baselines: {names(q.baselines)}\n"
        f"   systems: {names(q.systems)}"
        for number, q in enumerate(QUESTIONS[family].asked, 1)
    )


def fill(match: Match, card: Card, model: LanguageModel) -> Match:
    """The match with the model's choices. Rules still decide what counts as taken from the paper. Raises ModelError."""
    reading, asked = reading_of(card.title, card.abstract), dict(enumerate(QUESTIONS[match.family].asked, 1))

    def verified(reply: Filling) -> Match:
        if not (question := asked.get(reply.question)):
            raise ReplyError("it chose a question that was not offered")
        offered = (question.candidates, question.baselines, question.systems)
        chosen = zip(offered, (reply.candidate, reply.baseline, reply.system), strict=True)
        picks = [pick(option, reading) for options, name in chosen for option in options if option.name == name]
        if len(picks) != len(offered) or reply.candidate == reply.baseline:
            raise ReplyError("it chose a method or system that was not offered")
        sentences = [s.text for s in split_sentences(card.abstract) if has_words(s.text, reply.claim)]
        if len(sentences) != 1 or len(reply.claim.split()) < 5 or len(sentences[0]) > MAX_QUOTE:
            raise ReplyError("its quotation is not a sentence of the abstract")
        candidate, baseline, system = picks
        filled = Match(match.family, question, candidate, baseline, system, sentences[0], match.sizes, model.label)
        return linked(filled, reading)

    return verified(
        model.ask(Filling, _INSTRUCTIONS + _menu(match.family), f"{card.title}\n\n{card.abstract}", verified)
    )
