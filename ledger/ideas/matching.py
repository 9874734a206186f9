"""From a paper's words to a question, its arms, its problem and the claim that it bears on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ledger.documents.sentences import Sentence
from ledger.ideas.abstracts import Reading, pattern, plain
from ledger.ideas.fit import THRESHOLD, family_scores
from ledger.ideas.questions import QUESTIONS
from ledger.ideas.questions.outcomes import BETTER, OUTCOMES
from ledger.ideas.questions.shapes import Option, Question
from ledger.records.idea import Link

MAX_QUOTE = 1500
#: What makes a sentence a claim, and what makes it an announcement or a flourish.
_REPORTS = {
    r"(we|results?|simulations?|experiments?|benchmarks?) (\S+ ){0,2}(show|find|demonstrat|prov(e|ing)|reveal|observ)"
    r"|achiev|yield|reach": 1.2,
    r"than\b|outperform|compared (to|with)|surpass|exceed|superior|comparable|competitive|relative to|matches": 1.5,
    r"fewer|reduc|improv|speed ?up|advantage|avoid|orders? of magnitude|mitigates|suppress|faster|better": 1,
    r"\d[\d.]* ?(%|x\b|times)": 0.5,
    r"we (\w+ )?(introduce|propose|present|explore|investigate|study|outline|discuss)": -0.6,
    r"(results?|findings?|work) (\S+ )?(highlight|establish|suggest|under(score|line)|provide|offer|represent)"
    r"|promising|potential of|paradigm": -2,
    r"^(previous|prior|existing|traditional|conventional)|(was|were) (\S+ )?known|will (\S+ )?(provide|be|enable)": -3,
}
_VERSUS = r"(than|beats?|over|against|versus|outperform\w*|(compar\w+|relative) (to|with)|unlike) "
_AGAINST = re.compile(rf"\b({_VERSUS}(\S+ ){{0,5}}((?<!, )(and|or) ([^\s,]+ ){{0,2}})?|plain |original |vanilla )$")
#: What follows the name of a method that the authors found wanting.
_DOUBTED = (
    r"\S* (\S+ ){0,4}?(?<!not )(?<!no )(?<!never )"
    r"((not|never|cannot|rarely|fails? to) (\S+ )?(outperform|surpass|beat|improve|help)"
    r"|no (\S+ ){0,2}(advantage|benefit|improvement)|underperform|(has|have) trouble|worse than|inferior|lags? behind"
    r"|falls? short|(outperformed|beaten|surpassed) by)"
)
_OURS = r"our (?!results|findings|\w+ (show|reveal|indicate))|proposed|(the|this) (method|approach|scheme|protocol)"
_SIZE = re.compile(r"\b(\d{1,4}) (?:qubit|spin|site|node|vertice)s?\b(?! (?:gate|error|operation|interaction))")


@dataclass(frozen=True)
class Pick:
    """An option, and the paper's words that led to it, if any did."""

    option: Option
    named: str | None = None  # the paper names this very thing
    akin: str | None = None  # the paper names something of its kind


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


def _words(words: str, reading: Reading, as_rival: bool | None = None) -> str | None:
    """The first such words on the authors' work; if asked, only where they are, or are not, what it is set against."""
    for text in (reading.title, *reading.own.values()) if words else ():
        for match in pattern(words).finditer(text):
            if as_rival in (None, bool(_AGAINST.search(text, max(0, match.start() - 110), match.start()))):
                return match[0].strip(" ,")
    return None


def pick(option: Option, reading: Reading, as_rival: bool | None = None) -> Pick:
    """The option with what the paper says of it."""
    return Pick(option, _words(option.words, reading, as_rival), _words(option.akin, reading, as_rival))


def _choose(options: Sequence[Option], reading: Reading, as_rival: bool | None = None) -> Pick:
    picks = [pick(option, reading, as_rival) for option in options]
    planar = [p for p in picks if p.akin and p.option.name.endswith("-ladder")]  # "2D Ising" also names the chain
    return [*planar, *(p for p in picks if p.named), *(p for p in picks if p.akin), picks[0]][0]


def _arms(question: Question, reading: Reading) -> tuple[Pick, Pick]:
    """What the authors say that they beat is the baseline, and never the candidate."""
    beaten = _choose(question.baselines, reading, as_rival=True)
    candidates = [option for option in question.candidates if not (beaten.named and option == beaten.option)]
    candidate = _choose(candidates, reading, as_rival=False)
    return candidate, beaten if beaten.named else _choose(
        [o for o in question.baselines if o != candidate.option], reading
    )


def _spelt_out(family: str, reading: Reading) -> Question | None:
    """The question whose candidate one sentence sets against its baseline."""
    for sentence, text in reading.own.items():
        if pattern(_VERSUS).search(text):
            alone = _alone(sentence.text)
            for question in QUESTIONS[family].asked:
                if _choose(question.baselines, alone, as_rival=True).named and _arms(question, alone)[0].named:
                    return question
    return None


def _raised(family: str, reading: Reading) -> Iterator[tuple[Question, float]]:
    """The questions that the paper raises, each with how much it dwells on it. The last is always among them."""
    possible, spelt_out = [q for q in QUESTIONS[family].asked if reading.says(q.needs)], _spelt_out(family, reading)
    asked = [q for q in possible if q == spelt_out or q == next(p for p in possible if p.words == q.words)]
    for index, question in enumerate(asked):
        search = pattern(question.words).search
        mentions = 2 * bool(search(reading.title)) + min(2, sum(bool(search(text)) for text in reading.own.values()))
        if mentions or question in (spelt_out, asked[-1]):
            yield question, 1.4 * 0.8**index * mentions + 3 * (question == spelt_out)  # later ones have commoner words


def _reporting(text: str) -> float:
    return sum(value for words, value in _REPORTS.items() if pattern(words).search(text)) - (len(text) < 50)


def _quotable(reading: Reading) -> list[Sentence]:
    return [sentence for sentence in reading.own if len(sentence.text) <= MAX_QUOTE]


def best_claim(reading: Reading, subject: str) -> str | None:
    """The sentence that most clearly reports a result on the subject, which is a pattern."""

    def weight(sentence: Sentence) -> float:
        return 2.2 * bool(pattern(subject).search(reading.own[sentence])) + _reporting(reading.own[sentence])

    return max(quotable, key=weight).text if (quotable := _quotable(reading)) else None


@lru_cache(maxsize=64)
def _alone(text: str) -> Reading:
    return Reading(plain(text), {}, plain(text))


def linked(match: Match, reading: Reading) -> Match:
    """With its link, and turned if the quoted words speak against the candidate."""
    quote, title, question = _alone(match.quote), _alone(reading.title), match.question
    ours, theirs = match.candidate.option, match.baseline.option
    raised = quote.says(question.words) or (not question.problem and _words(theirs.words, quote))
    measured = quote.says(OUTCOMES[match.metric].words)
    if not ((raised and (measured or quote.says(BETTER))) or (measured and title.says(question.words))):
        return replace(match, link="remote")
    ahead, behind = (_words(ours.words, quote, as_rival) for as_rival in (False, True))
    overtaken = behind and not ahead and _words(theirs.words, quote, as_rival=False)
    loses = bool(overtaken and quote.says(f"({theirs.words}).* {_VERSUS}.*({ours.words})"))
    is_result = _reporting(quote.text) >= 1
    referred_to = match.candidate.named and quote.says(_OURS) and not _words(ours.words, reading, as_rival=True)
    implied = is_result and (referred_to or _words(ours.words, title, as_rival=False))
    if not (loses or (not behind and (ahead or implied))):
        # Its own method is another, or improves on the candidate. Only a result on the question's ground will do.
        near = (pick(arm, words) for arm in (ours, theirs) for words in (quote, title))
        on_ground = any(p.named or p.akin for p in near) or (not question.is_broad and quote.says(question.words))
        return replace(match, link="indirect" if on_ground and is_result else "remote")
    match = replace(
        match, link="direct" if is_result and _words(theirs.words, reading if ahead else quote) else "close"
    )
    if loses:
        match = replace(match, candidate=pick(ours, quote))
    doubted = bool(ahead or loses) and quote.says(f"({theirs.words if loses else ours.words}){_DOUBTED}")
    return match.turned() if loses != doubted else match


def _bearing(match: Match, reading: Reading) -> float:
    """How surely the quotation is a result on which the comparison bears."""
    quote, question = _alone(match.quote), match.question
    arms = sum(bool(_words(arm.option.words, quote)) for arm in (match.candidate, match.baseline))
    raised = 1.2 if quote.says(question.words) else -2 * bool(question.problem)  # a special condition must be quoted
    subject = raised + 0.5 * quote.says(QUESTIONS[match.family].cues[0].words) + 0.5 * arms
    link = {"direct": 3, "close": 2.2, "indirect": 1.5, "remote": 0}[linked(match, reading).link]
    return subject + link + 1.2 * (arms == 2 or quote.says(OUTCOMES[match.metric].words)) + 0.8 * _reporting(quote.text)


def match_family(family: str, reading: Reading) -> Match | None:
    """The question and the sentence that bear most on each other; None if the paper has no sentence to quote."""
    sizes = tuple(sorted({int(size) for text in reading.own.values() for size in _SIZE.findall(text)}))
    weighed = []
    for question, dwelling in _raised(family, reading):
        usual, system = _arms(question, reading), _choose(question.systems, reading)
        for sentence in _quotable(reading):
            here = _arms(question, _alone(sentence.text))
            arms = [near if near.named else far for near, far in zip(here, usual, strict=True)]
            candidate, baseline = usual if arms[0].option == arms[1].option else arms
            match = Match(family, question, candidate, baseline, system, sentence.text, sizes)
            weighed.append((dwelling + _bearing(match, reading), match))
    return max(weighed, key=lambda pair: pair[0])[1] if weighed else None


def matches(reading: Reading) -> list[Match]:
    """One match for each family that fits, best first. A plain comparison of two of its methods is enough."""
    scores = sorted(family_scores(reading).items(), key=lambda item: -item[1])
    fitting = (family for family, score in scores if score >= THRESHOLD or (score > -2 and _spelt_out(family, reading)))
    found = (match_family(family, reading) for family in fitting)
    return [linked(match, reading) for match in found if match]


def equivalents(match: Match) -> Iterator[Match]:
    """The match, and then the others that ask the paper's question: what it does not name is ours to choose."""
    question, upright = match.question, match.turned() if match.is_turned else match
    others = [] if upright.baseline.named else [Pick(o) for o in question.baselines if o != upright.candidate.option]
    for system in [match.system, *([] if match.system.named else map(Pick, question.systems))]:
        for baseline in [upright.baseline, *others]:
            variant = replace(upright, baseline=baseline, system=system)
            yield from (variant.turned(), variant) if match.is_turned else (variant, variant.turned())
