"""A title and abstract in plain form, split by what each part says."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from ledger.documents.sentences import split_sentences

MAX_TEXT = 10_000  # characters read of a title or an abstract. arXiv allows a fifth of that.

_OWN_WORK = re.compile(
    r"\b(we|our|here|this (\w+ )?(work|paper|study|article|letter|thesis|manuscript|note|research|report|contribution)"
    r"|(is|are) (proposed|presented|introduced|developed|investigated|studied))\b"
)
_OUTLOOK = re.compile(
    r"\b(pav\w+ (the|a) way|opens? (up )?(a |new |the )|future|potential applications|lays? the (groundwork|foundation)"
    r"|implications for|may (also )?(be|find|enable)|could (be|enable)|applications? (in|to|such as|including))"
)
_INTRODUCES = re.compile(r"\b(we|paper|work) (\w+ )?(introduce|propose|present|develop)")
_TEX = re.compile(r"\\(?:text|math|emph)[a-z]*|\\[\"'`^]|[${}_\\]")
_LETTERS = str.maketrans("äöé-‐‑–—", "aoe     ")


def plain(text: str) -> str:
    """Lower-case text for patterns to read: without TeX marks and hyphens, and in American spelling."""
    text = " ".join(_TEX.sub("", text).lower().translate(_LETTERS).split())
    return re.sub(r"(?<=[mlrtd])is(?=(?:e[drs]?|ers|ing|ations?)\b)", "iz", text).replace("ansaetz", "ansatz")


@cache
def pattern(words: str) -> re.Pattern[str]:
    """A regular expression that must start at the start of a word. Compiled when first used."""
    return re.compile(rf"\b(?:{words})")


@dataclass(frozen=True)
class Reading:
    """A paper's text, split by what each part says."""

    title: str
    own: dict[str, str]  # the sentences on the authors' work, each with its plain form
    text: str  # all of it, in plain form

    @property
    def introduction(self) -> str:
        """The plain sentence in which the authors say what their method is; empty if there is none."""
        return next(filter(_INTRODUCES.search, self.own.values()), "")

    def says(self, words: str) -> bool:
        """Whether the title or a sentence on the authors' work has the words."""
        return any(map(pattern(words).search, (self.title, *self.own.values())))


@lru_cache(maxsize=64)
def alone(text: str) -> Reading:
    """A sentence or a title by itself."""
    return Reading(plain(text), {}, plain(text))


def reading_of(title: str, abstract: str) -> Reading:
    """The authors' work starts at the first sentence that speaks of it, and leaves out a closing outlook."""
    title, abstract = title[:MAX_TEXT], abstract[:MAX_TEXT]
    sentences = [(sentence.text, plain(sentence.text)) for sentence in split_sentences(abstract)]
    start = next((index for index, (_, text) in enumerate(sentences) if _OWN_WORK.search(text)), 0)
    own = sentences[start if start < len(sentences) - 1 or start < 3 else 1 :]  # a closing "this work" starts nothing
    if len(own) > 2 and _OUTLOOK.search(own[-1][1]):
        own.pop()
    # An abstract of one or two sentences is all headline, and has no room to repeat a cue.
    headline = " ".join([plain(title), *(text for _, text in own if len(sentences) <= 2)])
    return Reading(headline, dict(own), plain(f"{title}. {abstract}"))
