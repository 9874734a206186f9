"""An idea from a person's or an agent's own words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ledger.ideas.abstracts import reading_of
from ledger.ideas.drafts import comparison_fields, planned
from ledger.ideas.fit import THRESHOLD, family_scores
from ledger.ideas.matching import Match, best_claim, match_family, pick
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.common import SHAPED
from ledger.ideas.read import has_words
from ledger.records.card import Card
from ledger.records.errors import InputError
from ledger.records.idea import Claim, Idea
from ledger.records.ids import slugify
from ledger.records.serial import digest
from ledger.records.settings.experiments import ExperimentSettings

_CHOSEN = "Rules chose the experiment as the nearest to these words, and verdicts bear on its own hypothesis."
_REVERSALS = (
    r"(not|never|cannot|no (better|advantage|gain|benefit)|stops?|fails?)\b|\w+n['’]t\b",
    r"worse|slower|loses|underperform|hurts|harms|degrades|(higher|larger|greater|more|increases?|raises?) (\S+ ){0,2}"
    r"(error|energy|overhead|bias)|(lower|smaller|less|reduces?|lowers) (\S+ ){0,2}(accura|ratio|fidelity|probabilit)"
    r"|(error|energy|overhead|bias) (increases|grows|rises|is (higher|larger))|(accuracy|ratio) (falls|decreases)",
)
#: Ways to speak of depth that would be too loose in an abstract, and the words by which a paper raises it.
_DEPTH = {
    r"\bwith (the )?(circuit |ansatz )?(depth|number of layers)": "with increasing depth",
    r"\b(one|a single) layer(?=.* than .*layers)|^fewer layers": "a shallow circuit rather than a deeper one",
}


def slug_of(idea: Idea) -> str:
    """The same for the same hypothesis, whatever its case, spacing and title."""
    words = idea.hypothesis.casefold().rstrip(".").split()
    start = slugify(idea.hypothesis, 50)
    return f"{start.rpartition('-')[0] if len(start) > 45 else start or 'idea'}-{digest(words)[:6]}".lstrip("-")


def claim_in(card: Card, idea: Idea, generated_by: str = "rules") -> Claim | None:
    """The sentence of a paper that is nearest to the idea."""
    terms = sorted({word for word in reading_of(idea.hypothesis, "").title.split() if word.isalnum() and len(word) > 4})
    quote = best_claim(reading_of(card.title, card.abstract), "|".join(terms))
    return Claim(paper=card.id, quote=quote, by=card.abstract_by, generated_by=generated_by) if quote else None


def _in_usual_words(text: str) -> str:
    for loose, usual in _DEPTH.items():
        text = re.sub(loose, usual, text, flags=re.IGNORECASE)
    return text


def _is_reversed(idea: Idea, match: Match) -> bool:
    """Whether the hypothesis backs the baseline. Two reversals cancel: "is not worse"."""
    words = reading_of(_in_usual_words(idea.hypothesis), "")
    candidate, baseline = match.candidate.option, match.baseline.option
    beaten = pick(candidate, words, as_rival=True).named and not pick(candidate, words, as_rival=False).named
    backed = (
        pick(baseline, words, as_rival=False).named and not pick(candidate, words).named and words.says("than|beats")
    )
    return sum([bool(beaten or backed), *map(words.says, _REVERSALS)]) % 2 == 1


def _nearest(idea: Idea) -> Match | None:
    """A few words give fewer cues than an abstract: they are lent its setting, and half the usual score will do."""
    said = " ".join(filter(None, [_in_usual_words(idea.hypothesis), idea.smallest_experiment, idea.baseline]))
    reading = reading_of(
        f"{idea.title or ''} {idea.hypothesis}", f"Variational quantum algorithms run quantum circuits. We test: {said}"
    )
    scores = {family: score for family, score in family_scores(reading).items() if score >= THRESHOLD / 2}
    family = str(idea.family or "") or max(scores, key=scores.__getitem__, default="")
    family = family or "ansatz" * reading.says(
        r"(vqe|circuit) depth|(layers|deeper) .*(error|energy)|(error|energy) .*depth"
    )
    if not (match := match_family(family, reading) if family in QUESTIONS else None):
        return None
    if family == "ansatz" and "ansatz" not in match.candidate.option.settings and reading.says(SHAPED.words):
        question = replace(
            match.question, both=SHAPED.settings, condition=f"{match.question.condition}, in {SHAPED.label}"
        )
        match = replace(match, question=question)
    return match.turned() if _is_reversed(idea, match) else match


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
