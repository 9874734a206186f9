"""From a paper's words to a question, its arms, its problem and the claim that it bears on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ledger.ideas.abstracts import Reading, alone, pattern
from ledger.ideas.claims import DOUBTED, FAVOURED, VERSUS, mention, quotable, reporting
from ledger.ideas.fit import THRESHOLD, family_scores
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.outcomes import BETTER, OUTCOMES
from ledger.ideas.questions.shapes import Option, Question
from ledger.records.idea import Link

_OURS = r"our (?!results|findings|\w+ (show|reveal|indicate))|proposed|(the|this) (method|approach|scheme|protocol)"
_COMPARES = rf"{VERSUS}|compar|benchmark|evaluat|better|worse"
_SIZE = re.compile(
    r"(?<![\w,.^/])([0-9]{1,3}(?:,[0-9]{3})?|[0-9]{4,6}) (?:qubit|spin|site|node|vertice)s?\b"
    r"(?! (?:gate|error|operation|interaction))"
)


@dataclass(frozen=True)
class Pick:
    """An option, and the paper's words that led to it, if any did."""

    option: Option
    named: str | None = None  # the paper names this very thing
    akin: str | None = None  # the paper names something of its kind

    @property
    def is_found(self) -> bool:
        """Whether the paper names it, or something of its kind."""
        return bool(self.named or self.akin)


@dataclass(frozen=True)
class Match:
    """What a paper asks of one family."""

    family: str
    question: Question
    candidate: Pick
    baseline: Pick
    system: Pick
    quote: str
    sizes: tuple[int, ...]  # the numbers of qubits that the paper mentions
    generated_by: str = "rules"
    link: Link = "remote"

    @property
    def metric(self) -> str:
        """On which the arms are compared."""
        return self.question.metric or QUESTIONS[self.family].metric

    @property
    def is_turned(self) -> bool:
        """Whether it backs the method that its question sets up to lose."""
        return self.candidate.option not in self.question.candidates

    def turned(self) -> "Match":
        """With the arms exchanged."""
        return replace(self, candidate=self.baseline, baseline=self.candidate)

    @property
    def slug(self) -> str:
        """The same for every paper that asks this of this system, at whatever size."""
        arms = f"{self.candidate.option.name}-vs-{self.baseline.option.name}"
        return f"{self.family}-{arms}-{self.system.option.name}"


def pick(option: Option, reading: Reading, as_rival: bool | None = None) -> Pick:
    """The option with what the paper says of it."""
    return Pick(option, mention(option.words, reading, as_rival), mention(option.akin, reading, as_rival))


def choose(options: Sequence[Option], reading: Reading, as_rival: bool | None = None) -> Pick:
    """The first option that the paper names, or else one of the same kind, or else the first."""
    picks = [pick(option, reading, as_rival) for option in options]
    planar = [p for p in picks if p.akin and p.option.name.endswith("-ladder")]  # "2D Ising" also names the chain
    return [*planar, *(p for p in picks if p.named), *(p for p in picks if p.akin), picks[0]][0]


def sizes_in(reading: Reading) -> tuple[int, ...]:
    """The numbers of qubits, sites or nodes that the authors mention, ascending."""
    texts = (reading.title, *reading.own.values())
    return tuple(sorted({int(size.replace(",", "")) for text in texts for size in _SIZE.findall(text)}))


def _arms(question: Question, reading: Reading) -> tuple[Pick, Pick]:
    """What the authors say that they beat is the baseline, and never the candidate."""
    beaten = choose(question.baselines, reading, as_rival=True)
    candidates = [option for option in question.candidates if not (beaten.named and option == beaten.option)]
    candidate = choose(candidates, reading, as_rival=False)
    return candidate, beaten if beaten.named else choose(
        [o for o in question.baselines if o != candidate.option], reading
    )


def _spelt_out(family: str, reading: Reading) -> Question | None:
    """The question whose candidate one sentence sets against its baseline."""
    for sentence, text in reading.own.items():
        if pattern(VERSUS).search(text):
            said = alone(sentence)
            for question in QUESTIONS[family].asked:
                if choose(question.baselines, said, as_rival=True).named and _arms(question, said)[0].named:
                    return question
    return None


def _raised(family: str, reading: Reading) -> Iterator[tuple[Question, float]]:
    """The questions that the paper raises, each with how much it dwells on it. The last is always among them."""
    possible, spelt_out = [q for q in QUESTIONS[family].asked if reading.says(q.needs)], _spelt_out(family, reading)
    asked = [q for q in possible if q == spelt_out or q == next(p for p in possible if p.words == q.words)]
    for index, question in enumerate(asked):
        search = pattern(question.words).search
        sentences = sum(bool(search(text)) for text in reading.own.values())
        mentions = 2 * bool(search(reading.title)) + bool(search(reading.introduction)) + min(2, sentences)
        if mentions or question in (spelt_out, asked[-1]):
            yield question, 1.4 * 0.8**index * mentions + 3 * (question == spelt_out)  # later ones have commoner words


def _is_borne_on(match: Match, reading: Reading) -> bool:
    """Whether the quotation is a result, in the lab's kind of task, on what the comparison measures."""
    questions, question, outcome = QUESTIONS[match.family], match.question, OUTCOMES[match.metric]
    quote, title = alone(match.quote), alone(reading.title)
    ours, theirs = match.candidate.option, match.baseline.option
    if mention(questions.elsewhere, title) or mention(questions.elsewhere, quote):
        return False
    if mention(ours.words, quote) and mention(theirs.words, quote) and quote.says(_COMPARES) and not question.problem:
        return True
    if reporting(quote.text) < 1 or not pattern(questions.task).search(reading.text):
        return False
    has_rival = pick(theirs, quote, as_rival=True).is_found or _is_favoured(theirs, quote)
    raised = quote.says(question.words) or (has_rival and not question.problem)
    # A result on "our method" is about what the title, or the sentence that introduces the method, says that it is.
    introduced = not question.problem and bool(pattern(question.words).search(reading.introduction))
    implied = title.says(question.words) or introduced
    better = outcome.is_performance and quote.says(BETTER) and (raised or quote.says(questions.cues[0].words))
    return (raised or implied) and (quote.says(outcome.words) or better)


def _is_favoured(option: Option, quote: Reading) -> bool:
    is_named = mention(option.words, quote) and not mention(option.words, quote, as_rival=True)
    return bool(is_named) and quote.says(f"({option.words}){FAVOURED}")


def _sets_ahead(winner: Option, loser: Option, quote: Reading) -> bool:
    """Whether the quotation names both, the loser only as what the winner is set against."""
    sides = mention(winner.words, quote, as_rival=False), mention(loser.words, quote, as_rival=True)
    in_order = all(sides) and quote.says(f"({winner.words}).* {VERSUS}.*({loser.words})")
    return in_order and not mention(loser.words, quote, as_rival=False)


def _is_opposed(ours: Option, theirs: Option, quote: Reading) -> bool:
    """Whether the quotation speaks against the candidate."""
    if _sets_ahead(theirs, ours, quote):
        return not quote.says(f"({theirs.words}){DOUBTED}")
    if mention(ours.words, quote, as_rival=False):
        return quote.says(f"({ours.words}){DOUBTED}")
    return _is_favoured(theirs, quote) or (bool(ours.akin) and quote.says(f"({ours.akin}){DOUBTED}"))


def _link(match: Match, reading: Reading) -> Link:
    if not _is_borne_on(match, reading):
        return "remote"
    quote, ours, theirs = alone(match.quote), match.candidate.option, match.baseline.option
    is_result = reporting(quote.text) >= 1
    if _sets_ahead(theirs, ours, quote):
        return "direct" if is_result else "close"
    has_rival = mention(theirs.akin, quote) or mention(theirs.words, quote, as_rival=True)
    if match.question.is_broad and not (has_rival or pick(ours, quote).is_found):
        return "remote"
    named = mention(ours.words, quote, as_rival=False)
    referred_to = match.candidate.named and quote.says(_OURS) and not mention(ours.words, reading, as_rival=True)
    is_the_papers = named or referred_to or mention(ours.words, alone(reading.title), as_rival=False)
    if not is_the_papers or mention(ours.words, quote, as_rival=True):
        return "indirect"  # the paper's own method is another, or improves on the candidate
    return "direct" if is_result and mention(theirs.words, reading if named else quote) else "close"


def linked(match: Match, reading: Reading) -> Match:
    """With its link, and turned if the quoted words speak against the candidate."""
    match, quote = replace(match, link=_link(match, reading)), alone(match.quote)
    ours, theirs = match.candidate.option, match.baseline.option
    if match.link == "remote":
        return match
    if _sets_ahead(theirs, ours, quote):
        match = replace(match, candidate=pick(ours, quote))
    return match.turned() if _is_opposed(ours, theirs, quote) else match


def _bearing(match: Match, reading: Reading) -> float:
    """How surely the quotation is a result on which the comparison bears."""
    quote, question = alone(match.quote), match.question
    arms = [pick(arm.option, quote) for arm in (match.candidate, match.baseline)]
    raised = 1.2 if quote.says(question.words) else -2 * bool(question.problem)  # a special condition must be quoted
    subject = raised + 0.5 * (quote.says(QUESTIONS[match.family].cues[0].words) + sum(arm.is_found for arm in arms))
    measured = all(arm.named for arm in arms) or quote.says(OUTCOMES[match.metric].words)
    link = {"direct": 4, "close": 3.2, "indirect": 2.8, "remote": 0}[_link(match, reading)]
    result = reporting(quote.text)
    is_aside = subject <= 0 and not measured and not link
    return subject + 1.2 * measured + link + 0.8 * min(result, 3.5) + 1.5 * (result >= 1) - 3.5 * is_aside


def _match_family(family: str, reading: Reading) -> Match | None:
    """The question and the sentence that bear most on each other; None if the paper has no sentence to quote."""
    sizes, weighed = sizes_in(reading), []
    for question, dwelling in _raised(family, reading):
        usual, system = _arms(question, reading), choose(question.systems, reading)
        for sentence in quotable(reading):
            here = _arms(question, alone(sentence))
            arms = [near if near.named else far for near, far in zip(here, usual, strict=True)]
            candidate, baseline = usual if arms[0].option == arms[1].option else arms
            match = Match(family, question, candidate, baseline, system, sentence, sizes)
            weighed.append((dwelling + _bearing(match, reading), match))
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def matches(reading: Reading) -> list[Match]:
    """One match for each family that fits, best first. A plain comparison of two of its methods is enough."""
    scores = sorted(family_scores(reading).items(), key=lambda item: -item[1])
    fitting = (family for family, score in scores if score >= THRESHOLD or (score > -2 and _spelt_out(family, reading)))
    found = (_match_family(family, reading) for family in fitting)
    return [linked(match, reading) for match in found if match]


def equivalents(match: Match) -> Iterator[Match]:
    """The match, and then the others that ask the paper's question: what it does not name is ours to choose."""
    question, upright = match.question, match.turned() if match.is_turned else match
    others = [] if upright.baseline.named else [Pick(o) for o in question.baselines if o != upright.candidate.option]
    for system in [match.system, *([] if match.system.named else map(Pick, question.systems))]:
        for baseline in [upright.baseline, *others]:
            variant = replace(upright, baseline=baseline, system=system)
            yield from (variant.turned(), variant) if match.is_turned else (variant, variant.turned())
