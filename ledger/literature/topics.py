"""How well a paper fits the topics, authors and excluded words of `ledger.toml`."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from ledger.literature.words import Lexicon, fold, normal
from ledger.records.paper import Paper
from ledger.records.settings import Settings
from ledger.records.settings.reading import default_topics

HOME_CATEGORY = "quant-ph"
_RELEVANT = 0.5  # the score from which even minor topics earn a card
_DEFAULT_TOPICS = frozenset(default_topics())
FOLLOWED_AUTHOR = 2.5  # above any mix of the default topics
_TITLE_MENTIONS = 3  # a keyword in the title counts as this many in the abstract
_SHARES = (1.0, 0.25, 0.1)  # of the best, second and third topic: touching many topics is not being about one
_COMPUTING_BONUS = 0.4
_COMPUTING = ("qubit", "quantum circuit", "quantum computer", "quantum computing", "quantum computation", "gate")


@dataclass(frozen=True)
class Fit:
    """`topics` are the matching ones, best first. An excluded paper scores 0."""

    score: float
    topics: list[str]
    reasons: list[str]
    excluded: bool = False
    relevant: bool = False  # whether it deserves a card, budget allowing
    at_home: bool = True


def name_parts(author: str) -> tuple[str, str]:
    """The first given name (or initial, or nothing) and the last word of the family name, folded."""
    author = re.sub(r"\([^()]*\)|,? ?\b(?:jr|sr|ii|iii)\b\.?", "", fold(author))
    family, _, given = author.partition(",")
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=\w)[-'’]|[{}]", "", f"{given} {family}")) or [""]
    return words[0] if len(words) > 1 else "", words[-1]


def _same_person(followed: tuple[str, str], author: tuple[str, str]) -> bool:
    short, long = sorted((followed[0], author[0]), key=len)
    return followed[1] == author[1] and (short == long or (len(short) <= 1 and long.startswith(short)))


@lru_cache(maxsize=8)
def _lexicon(groups: tuple[tuple[str, tuple[str, ...]], ...]) -> Lexicon:
    return Lexicon(dict(groups))


def fit(paper: Paper, settings: Settings, abstract: str | None = None) -> Fit:
    """Score a paper by the settings alone. `abstract` is its `normal` form, if the caller has that already."""
    title, abstract = normal(paper.title), abstract or normal(paper.abstract)
    text = f"{title}.{abstract}"
    if settings.reading.exclude and (found := _lexicon((("", tuple(settings.reading.exclude)),)).find(text)):
        return Fit(0.0, [], [f"excluded word: {', '.join(found[''])}"], excluded=True)

    lexicon = _lexicon(tuple((name, tuple(topic.keywords)) for name, topic in settings.topics.items() if topic.weight))
    in_title, in_text = lexicon.find(title), lexicon.find(text)
    values = {}
    for name, counts in in_text.items():
        mentions = sum(map(math.sqrt, counts.values())) + (_TITLE_MENTIONS - 1) * (name in in_title)
        values[name] = settings.topics[name].weight * mentions / (mentions + 2)
    topics = sorted(values, key=lambda name: -values[name])
    score = sum(share * values[name] for share, name in zip(_SHARES, topics, strict=False))
    reasons = [
        f"topic {name}{' in the title' if name in in_title else ''}: "
        + ", ".join(list(in_title.get(name, in_text[name]))[:3])
        for name in topics[: len(_SHARES)]
    ]

    at_home = not paper.categories or HOME_CATEGORY in paper.categories
    if computing := sum(text.count(f" {phrase} ") for phrase in _COMPUTING) if at_home or topics else 0:
        score += _COMPUTING_BONUS * computing / (computing + 1)
        reasons = reasons or ["mentions qubits, gates or circuits, but none of your topics"]
    main = [name for name in topics if settings.topics[name].weight >= 1]
    if topics and not at_home and " quantum " not in text and " qubit " not in text:
        score /= 2  # "fault-tolerant" and "error correction" mean other things in other fields
        main = [name for name in main if name not in _DEFAULT_TOPICS]
        reasons.append("halved: not in quant-ph, and nothing quantum is mentioned")

    names = list(map(name_parts, settings.reading.authors))
    followed = [a for a in paper.authors if any(_same_person(name, name_parts(a)) for name in names)] if names else []
    if followed:
        score += FOLLOWED_AUTHOR
        reasons.insert(0, f"author you follow: {', '.join(followed)}")
    relevant = bool(main) or score >= _RELEVANT
    return Fit(score, topics, reasons or ["matches none of your topics"], relevant=relevant, at_home=at_home)
