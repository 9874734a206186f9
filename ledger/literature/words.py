"""Matching whole words and phrases, whatever their case, hyphens, accents, plural or British spelling."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from ledger.store.index.terms import STOP_WORDS

_TEX_ACCENT = re.compile(r"\\[\"'`^~]\{?([A-Za-z])\}?")
_PIECE = re.compile(r"[^\W_]+|[.,;:?!]")
_ADDED_S = re.compile(r"s(?<=[A-Z]{2}s)\b|'s\b|’s\b")  # MPSs, Shor's
_JOINING_HYPHEN = re.compile(r"[-‐‑](?:(?<=\bnon.)|(?<=\bre.))")
_ENDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^ansae?tz(es?)?$", "ansatz"),
        (r"^(matri|appendi)ces$", r"\1x"),
        (r"^(vert|ind|simpl)ices$", r"\1ex"),
        (r"^(ga|bia|bu|focu|toru)ses$", r"\1s"),
        (r"^formulae$", "formula"),
        (r"^spectra$", "spectrum"),
        (r"(?<=eau)[sx]$", ""),
        (r"(?<=..)ies$", "y"),
        (r"(ss|x|ch|sh)es$", r"\1"),
        (r"(?<=..[^siu])(?<!bia)s$", ""),
        (r"(?<=...)is(ation|ed|er|ing|e)$", r"iz\1"),
        (r"(?<=...)our$", "or"),
        (r"(?<=[tb])re$", "er"),
        (r"^analogue$", "analog"),
        (r"^parametri(?=z)", "parameteri"),
    ]
]
_ANY_ENDING = re.compile(r"(?:[sx]|is(?:ation|ed|er|ing|e)|our|[tb]re|ae|tra|gue|tze?)$|^parametri")


def fold(text: str) -> str:
    """The text in lower case and without accents, be they Unicode's or TeX's."""
    text = _TEX_ACCENT.sub(r"\1", text) if "\\" in text else text
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return text.casefold()


@lru_cache(maxsize=2**16)
def _base_form(word: str) -> str:
    if _ANY_ENDING.search(word):
        for ending, replacement in _ENDINGS:
            word = ending.sub(replacement, word)
    return word


@lru_cache(maxsize=2**17)
def _normal_chunk(chunk: str) -> str:
    chunk = _JOINING_HYPHEN.sub("", fold(_ADDED_S.sub("", chunk)))
    return " ".join(map(_base_form, _PIECE.findall(chunk)))


def normal(text: str) -> str:
    """The text's words in base form, each between single spaces. Punctuation stays, so that no phrase spans it."""
    return f" {' '.join(filter(None, map(_normal_chunk, text.split())))} "


def content_terms(text: str) -> tuple[list[str], list[str]]:
    """The text's words in base form, without stop words and numbers, and the pairs of them that stand side by side."""
    words = [w if w not in _EMPTY_WORDS and not w.isdigit() else "" for w in normal(text).split()]
    return list(filter(None, words)), [f"{a} {b}" for a, b in pairwise(words) if a and b]


_EMPTY_WORDS = frozenset([*".,;:?!", *map(_base_form, STOP_WORDS)])


class Lexicon:
    """Named groups of phrases, compiled so that the cost of a look-up hardly grows with their number."""

    def __init__(self, groups: Mapping[str, Iterable[str]]) -> None:
        self._by_word: dict[str, list[tuple[int, str, str, str]]] = {}
        entries: dict[tuple[str, str], str] = {}
        for name, phrases in groups.items():
            for phrase in phrases:
                closed = re.sub(r"[- ]", "", phrase) if len(normal(phrase).split()) == 2 else phrase  # MaxCut
                for spelling in (phrase, closed, re.sub(r"(?i)\b(non|re) ", r"\1", phrase)):
                    entries.setdefault((name, normal(spelling)), phrase)
        for order, ((name, form), phrase) in enumerate(entries.items()):
            if words := form.split():
                key = max(words, key=lambda word: (word != "quantum", len(word)))
                self._by_word.setdefault(key, []).append((order, form, name, phrase))
        self._keys = frozenset(self._by_word)

    def find(self, text: str) -> dict[str, dict[str, int]]:
        """How often each phrase occurs in a `normal` text, by group, in the lexicon's order."""
        found: dict[str, dict[str, int]] = {}
        keys = self._keys.intersection(text.split())
        for _, form, name, phrase in sorted(entry for key in keys for entry in self._by_word[key] if entry[1] in text):
            counts = found.setdefault(name, {})
            counts[phrase] = counts.get(phrase, 0) + text.count(form)
        return found
