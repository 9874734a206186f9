"""Finding the concepts in a sentence: those of the ontology, defined acronyms, and phrases with a telling head noun."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ledger.literature.concepts.grammar import ADJECTIVES, BREAKERS, DENYING, DETERMINERS, HEADS, LIGHT, PLAIN, VAGUE
from ledger.literature.concepts.ontology import Term, Vocabulary, is_acronym, key_of
from ledger.literature.words import fold

_TOKEN = re.compile(
    r"""(?:\$[^$]{1,200}\$|\w|\\["'`^~])(?:\w+|\$[^$]{1,200}\$|\\["'`^~]|(?:--|[-‐‑–'’/.])(?=[\w$])|\+)*|\S"""
)
#: Each alternative starts with a plain character, which lets the engine skip ordinary text quickly.
_ASIDE = re.compile(
    r"\([^()]{0,120}\)|\[[^\[\]]{0,40}\]|~\\(?:cite|ref)\w*\{[^{}]{0,200}\}"
    r"|\\(?:(?:cite|ref)\w*\{[^{}]{0,200}\}|(?:emph|text\w\w)\b)|\{|\}|“|”"
)
_DEFINITION = re.compile(r"\((?<=\s\()([A-Za-z][\w-]{1,11})\)")
_NAMING = re.compile(  # in a text that starts with NUL
    r"(?:\0|introduces? |proposes? |presents? |develops? )([A-Z](?=[a-z]*[A-Z]|-[A-Z])[\w-]{2,20})(?::|, an?) "
)
_COMPOUND = re.compile(r"(.+)(-(?:based|assisted|driven|enhanced|enabled))", re.IGNORECASE)
_LONGEST = 5  # words in a mined term
_NO_VERBS = ADJECTIVES | PLAIN
_LAST_NOUNS = LIGHT.union(HEADS)
#: Nouns that are too common to mine terms by, but end the name of a method once it has an acronym.
_MORE_HEADS = LIGHT | {"evolution", "descent", "autoencoder", "transformer"}


@dataclass(slots=True)
class Word:
    """A token, or the several that name a known concept. Words are shared, so never change one."""

    text: str
    lower: str
    key: str
    is_content: bool
    closes: bool  # a plural, or a verb in the third person: a noun phrase goes no further
    term: Term | None = None
    stem: str = ""  # the `DMRG` of `DMRG-based`


class Phrase(NamedTuple):
    """A noun phrase that names `term`, or a special case of `broader`, or both."""

    text: str
    term: Term | None
    broader: Term | None
    is_mined: bool = False


class Reading(NamedTuple):
    """A sentence as lower-case words and phrases, and each term in it with the number of its noun phrase."""

    parts: list[str | Phrase]
    mentions: list[tuple[Term, int]]


@lru_cache(maxsize=2**17)
def _word(text: str) -> Word:
    lower = text.lower()
    is_adverb = lower.endswith("ly") and lower not in ("anomaly", "assembly", "family", "early")
    is_content = (len(text) > 1 or text.isalnum()) and lower not in BREAKERS and not is_adverb
    closes = lower.endswith("s") and not lower.endswith(("ss", "us", "is", "'s", "’s", "as", "os", "ics"))
    stem = compound[1] if "-" in text and (compound := _COMPOUND.fullmatch(text)) else ""
    return Word(text, lower, key_of(text), is_content, closes and not text[-1].isupper(), None, stem)


@lru_cache(maxsize=2**17)
def _piece_words(piece: str) -> tuple[Word, ...]:
    return tuple(map(_word, _TOKEN.findall(piece)))


def _split(text: str) -> list[Word]:
    """Only a formula can hold a space, so other text is cut into pieces that have mostly been seen before."""
    return list(chain.from_iterable(map(_piece_words, [text] if "$" in text else text.split())))


def _singular(text: str) -> str:
    if not _word(last := text.rpartition(" ")[2]).closes or last.lower() in ("series", "species"):
        return text
    for plural, singular in (("atrices", "atrix"), ("ies", "y")):
        if text.endswith(plural):
            return text.removesuffix(plural) + singular
    return text.removesuffix("es" if text.endswith(("sses", "ches", "xes", "gases", "tzes")) else "s")


def _is_gerund(run: list[Word]) -> bool:
    """Whether the first word is a verb, as in `preparing graph states`, and not as in `coupling schemes`."""
    first = run[0].lower
    is_verbal = first.endswith("ing") and "-" not in first and not run[0].term and first not in _NO_VERBS
    return is_verbal and len(run) > 1 and (len(run) > 2 or bool(run[1].term))


def _mined(words: list[Word], acronym: str = "") -> Term:
    name = _singular(" ".join(word.text for word in words))
    return Term("".join(word.key for word in words), name, HEADS.get(words[-1].key, "method"), acronym)


@lru_cache(maxsize=4096)  # small words can be skipped in exponentially many ways
def _spells(letters: str, pieces: tuple[str, ...]) -> bool:
    """Whether the acronym takes the initial of each piece but the small words, and perhaps more of its letters."""
    if not pieces or not letters:
        return not pieces and not letters
    first, rest = pieces[0], pieces[1:]
    if first[0] == letters[0]:
        inner = iter(first[1:])
        for used in range(1, len(letters) + 1):
            if _spells(letters[used:], rest):
                return True
            if used == len(letters) or letters[used] not in inner:
                break
    return first in BREAKERS and _spells(letters, rest)


def definitions(text: str, known: Vocabulary) -> dict[str, Term]:
    """The acronyms that a text defines, as in `sample-based diagonalization (SBD)`, and the names that it coins."""
    found: dict[str, Term] = {}
    for match in _DEFINITION.finditer(text):
        if not is_acronym(short := re.sub(r"(?<=[A-Z])s$", "", match[1])):
            continue
        before = _split(text[max(0, match.start() - 151) : match.start() - 1])[-8:]
        for start in reversed(range(len(before))):
            if not (words := before[start:])[0].key:
                break
            pieces = re.findall(r"[^\W_]+", fold(re.sub(r"['’]s\b", "", " ".join(word.text for word in words))))
            if words[0].lower not in DETERMINERS and _spells(re.sub(r"[\W_]", "", short.lower()), tuple(pieces)):
                term = _mined(words, short)
                bare = term.key.removesuffix(words[-1].key if words[-1].key in LIGHT else "")
                if concept := known.phrases.get(term.key) or known.phrases.get(bare):
                    found.setdefault(short, concept)
                elif len(pieces) > 1:
                    is_noun = words[-1].key in HEADS or words[-1].key in _MORE_HEADS
                    found.setdefault(short, term if is_noun else term._replace(key=""))
                break
    for name in _NAMING.findall(f"\0{text}"):
        if name not in known.acronyms and key_of(name) not in known.phrases:
            found.setdefault(name, Term(key_of(name), name, "method", name))
    return found


class Reader:
    """Reads the sentences of one paper, whose own acronyms overrule the ontology's."""

    def __init__(self, known: Vocabulary, text: str) -> None:
        self._known = known
        own = definitions(text, known)
        self._acronyms = known.acronyms | {short: term if term.key else None for short, term in own.items()}
        self._defined = {term.key: term for term in own.values() if term.acronym not in ("", term.name) and term.key}
        self._beginnings = {key[:end] for key in self._defined for end in range(1, len(key) + 1)}

    def read(self, sentence: str) -> Reading:
        """The sentence without what it has in brackets."""
        reading = Reading([], [])
        run: list[Word] = []
        for word in self._with_names(_split(_ASIDE.sub(" ", sentence))):
            if run and (not word.is_content or (run[-1].closes and not (run[-1].term and word.key in LIGHT))):
                self._close(run, reading)
                run = []
            if word.is_content:
                run.append(word)
            else:
                reading.parts.append(word.lower)
        if run:
            self._close(run, reading)
        return reading

    def _with_names(self, words: list[Word]) -> list[Word]:
        """The words, with the longest name of a known concept at each place made one word."""
        known, own, acronyms = self._known.beginnings, self._beginnings, self._acronyms
        starts = [
            at
            for at, word in enumerate(words)
            if word.key in known or word.key in own or word.stem or word.text.removesuffix("s") in acronyms
        ]
        joined: list[Word] = []
        done = 0
        for start in starts:
            if start >= done and (name := self._name_at(words, start)):
                term, end, link = name
                text = " ".join([word.text for word in words[start:end]]).removesuffix(link)
                joined += words[done:start]
                joined.append(Word(text, text.lower(), _word(text).key, True, words[end - 1].closes, term))
                if link:
                    joined.append(Word(link, link.lower(), "", False, False))
                done = end
        return joined + words[done:]

    def _name_at(self, words: list[Word], start: int) -> tuple[Term, int, str] | None:
        """The concept whose name starts here, where the name ends, and any `-based` that hangs on it."""
        phrases, key = self._known.phrases, ""
        term = self._acronyms.get(words[start].text.removesuffix("s"))
        found = (term, start + 1, "") if term else None
        for end, word in enumerate(words[start:], start + 1):
            if word.stem and (
                term := phrases.get(key + key_of(word.stem)) or (None if key else self._acronyms.get(word.stem))
            ):
                found = term, end, word.text.removeprefix(word.stem)
            key += word.key
            if not word.key or (key not in self._known.beginnings and key not in self._beginnings):
                break
            if term := phrases.get(key) or self._defined.get(key):
                found = term, end, ""
        return found

    def _close(self, run: list[Word], reading: Reading) -> None:
        """Add a run of content words to the reading: as a phrase if it ends in a noun that we know."""
        parts, place, after = reading.parts, len(reading.parts), None
        if len(run) > 1:
            if not run[-1].term and run[-1].lower.endswith("ed"):
                after = run.pop().lower
            if _is_gerund(run) and not (parts and parts[-1] in DETERMINERS):
                parts.append(run.pop(0).lower)
        terms = []
        if phrase := self._phrase(run) if run[-1].term or run[-1].key in _LAST_NOUNS else None:
            while parts and isinstance(parts[-1], str) and parts[-1] in DETERMINERS:
                parts.pop()
            parts.append(phrase)
        for word in run:
            if word.term:
                terms.append(word.term)
            if not phrase:
                parts.append(word.lower.replace(" ", "_"))
        if phrase and phrase.term and phrase.is_mined:
            terms.append(phrase.term)
        if after:
            parts.append(after)
        for term in terms:
            if term.key not in self._known.ignored:
                reading.mentions.append((term, place))

    def _phrase(self, run: list[Word]) -> Phrase | None:
        text = " ".join(word.text for word in run)
        while run and not run[0].term and run[0].lower in PLAIN:
            run = run[1:]
        if len(run) > 1 and run[-2].term and not run[-1].term and run[-1].key in LIGHT:
            run = run[:-1]
        if not run:
            return None
        *modifiers, head = run
        if not modifiers:
            return head.term and Phrase(text, head.term, None)
        term = None
        is_telling = head.term or (head.key in HEADS and not all(word.lower in VAGUE for word in modifiers))
        if is_telling and len(run) <= _LONGEST and all(word.text[0].isalpha() and "$" not in word.text for word in run):
            term = _mined(run)._replace(type=head.term.type) if head.term else _mined(run)
        broader = head.term if DENYING.isdisjoint(word.lower for word in modifiers) else None
        return Phrase(text, term, broader, is_mined=True) if term or broader else None
