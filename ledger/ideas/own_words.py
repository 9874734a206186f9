"""An idea from a person's or an agent's own words."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from ledger.ideas.abstracts import Reading, alone, plain, reading_of
from ledger.ideas.claims import mention, quotable, reporting
from ledger.ideas.drafts import comparison_fields, planned
from ledger.ideas.fit import THRESHOLD, family_scores
from ledger.ideas.matching import Match, choose, pick, sizes_in
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.common import SHAPED
from ledger.ideas.questions.outcomes import OUTCOMES
from ledger.ideas.questions.shapes import Option
from ledger.ideas.read import has_words
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.idea import Claim, Idea
from ledger.records.ids import slugify
from ledger.records.serial import digest
from ledger.records.settings.experiments import ExperimentSettings

_CHOSEN = "Rules chose the experiment as the nearest to these words, and verdicts bear on its own hypothesis."
_EMPTY_WORDS = {"the", "and", "for", "with", "than", "that", "this", "are", "not", "from", "more", "has", "quantum"}
_QUALIFIER = r"(the )?((sampling|trotter|simulation|estimation|two qubit|circuit|test|approximation|success|final) )?"
#: Each speaks against the method that a hypothesis is about. Two cancel: "is not worse".
_REVERSALS = (
    r"(not|never|cannot|no (better|advantage|gain|benefit)|stops?|fails?)\b|\w+n['’]t\b",
    r"worse|slower|loses (to|against)|underperform|hurts|harms|degrades|(beaten|outperformed) by"
    r"|less (accurate|precise|trainable)"
    rf"|(higher|larger|greater|more|increases?|raises?) {_QUALIFIER}"
    r"(error|energy(?! accura)|overhead|bias|shots|measurements|cnots|gates|evaluations|training data)"
    rf"|(lower|smaller|less|reduces?|lowers) {_QUALIFIER}(accura|ratio|fidelity|probabilit|gradient)"
    r"|(error|energy|overhead|bias) (increases|grows|rises|is (higher|larger))|(accuracy|ratio) (falls|decreases)"
    r"|(ha(s|ve)|causes?|induces?|suffers? from) (an? )?barren",
)
#: Ways to speak that would be too loose in an abstract, and the words by which a paper says the same.
_USUAL_WORDS = {
    r"\bwith (the )?(circuit |ansatz )?(depth|number of layers)": "with increasing depth",
    r"\b(one|a single) layer(?=.* than .*layers)|^fewer layers": "a shallow circuit rather than a deeper one",
    r"\b(first|second|fourth) order": r"\1 order formula",
}


def slug_of(idea: Idea) -> str:
    """The same for the same hypothesis, whatever its case, spacing and title."""
    words = idea.hypothesis.casefold().rstrip(".").split()
    start = slugify(idea.hypothesis, 50)
    return f"{start.rpartition('-')[0] if len(start) > 45 else start or 'idea'}-{digest(words)[:6]}".lstrip("-")


def claim_in(card: Card, idea: Idea, generated_by: str = "rules") -> Claim | None:
    """The sentence of a paper that is nearest to the idea."""
    terms = {word[:6] for word in re.findall(r"\w{3,}", plain(idea.hypothesis)) if word not in _EMPTY_WORDS}

    def nearness(sentence: str) -> float:
        shared = terms & {word[:6] for word in re.findall(r"\w+", alone(sentence).text)}
        return 2.2 * len(shared) ** 0.5 + 0.5 * reporting(alone(sentence).text)

    quote = max(quotable(reading_of(card.title, card.abstract)), key=nearness, default=None)
    return Claim(paper=card.id, quote=quote, by=card.abstract_by, generated_by=generated_by) if quote else None


def _in_usual_words(text: str) -> str:
    text = plain(text)
    for loose, usual in _USUAL_WORDS.items():
        text = re.sub(loose, usual, text)
    return text


def _comparisons(family: str, context: Reading) -> Iterator[Match]:
    """Every comparison that the family can make of a text."""
    for question in QUESTIONS[family].asked:
        for ours, theirs in product(question.candidates, question.baselines):
            if ours != theirs and context.says(question.needs):
                arms = pick(ours, context), pick(theirs, context)
                yield Match(family, question, *arms, choose(question.systems, context), "", sizes_in(context))


def _nearness(match: Match, context: Reading, in_family: bool) -> float:
    """Zero unless the words name a method or a mechanism, and something else shows that they mean ours."""
    arms, question = (match.candidate, match.baseline), match.question
    named, found = sum(bool(arm.named) for arm in arms), sum(arm.is_found for arm in arms)
    raised, measured = context.says(question.words), context.says(OUTCOMES[match.metric].words)
    is_meant = in_family or named == 2 or (named and measured)
    is_asked = (match.candidate.is_found and not question.problem) or (raised and (found or not question.is_broad))
    if not (is_meant and is_asked):
        return 0
    return named + found + 2 * in_family + (0.5 if question.is_broad else 1.5) * raised + measured


def _facing(match: Match, hypothesis: Reading) -> Match:
    """With the method that the hypothesis backs as the candidate. It is about the one that it names first."""

    def place(option: Option) -> float:
        words = mention(option.words, hypothesis, as_rival=False) or mention(option.akin, hypothesis, as_rival=False)
        return hypothesis.text.index(words) if words else math.inf

    ours, theirs = match.candidate.option, match.baseline.option
    only_as_rival = place(ours) == math.inf and mention(ours.words, hypothesis)
    is_on_baseline = bool(only_as_rival) or place(theirs) < place(ours)
    return match.turned() if (is_on_baseline + sum(map(hypothesis.says, _REVERSALS))) % 2 else match


def _nearest(idea: Idea) -> Match | None:
    """A few words give fewer cues than an abstract: they are lent its setting, and half the usual score will do."""
    hypothesis = _in_usual_words(idea.hypothesis)
    said = " ".join(filter(None, [hypothesis, idea.title, idea.smallest_experiment, idea.baseline]))
    headline, context = f"{idea.title or ''} {hypothesis}", alone(said)
    scores = family_scores(
        reading_of(headline, f"Variational quantum algorithms run quantum circuits. We test: {said}")
    )
    weighed = [
        (_nearness(match, context, bool(idea.family) or scores.get(family, 0) >= THRESHOLD / 2), match)
        for family in sorted(QUESTIONS, key=lambda family: -scores.get(family, 0))
        if idea.family in (None, family)
        for match in _comparisons(family, context)
    ]
    nearness, match = max(weighed, key=lambda pair: pair[0], default=(0, None))
    if not (nearness and match):
        return None
    if match.family == "ansatz" and "ansatz" not in match.candidate.option.settings and context.says(SHAPED.words):
        condition = f"{match.question.condition}, in {SHAPED.label}"
        match = replace(match, question=replace(match.question, both=SHAPED.settings, condition=condition))
    return _facing(match, alone(hypothesis))


def filled(idea: Idea, cards: Sequence[Card], settings: ExperimentSettings) -> Idea:
    """The idea with a claim and, if a family fits, an experiment. What its author gave is kept. Raises InputError."""
    given = {key: value for key, value in idea if value not in (None, [], {})}
    fields: dict[str, Any] = {}
    if idea.claim:
        if not (card := next((card for card in cards if has_words(card.abstract, idea.claim.quote)), None)):
            raise InputError("claim: no cited abstract has these words. Quote one word for word, or leave it out.")
        given["claim"] = idea.claim.model_copy(update={"paper": card.id, "by": card.abstract_by})
    else:
        fields["claim"] = next(filter(None, (claim_in(card, idea) for card in cards)), None)
    if idea.experiment:
        fields |= planned(idea.experiment, settings)
    elif nearest := _nearest(idea):
        fields |= comparison_fields(nearest, settings)
        fields["failure_modes"] = [nearest.question.risk]
        fields["limits"] = f"{_CHOSEN} {fields['limits']}"
    return Idea(**fields | given)
