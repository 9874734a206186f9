"""The built-in concepts together with a ledger's own, compiled for matching."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ledger.literature.words import normal
from ledger.records.concepts import ONTOLOGY_FILE, ConceptType, Ontology
from ledger.records.parse import parse_yaml

BUILT_IN = Path(__file__).with_name("ontology.yaml")
_BETWEEN_WORDS = re.compile(r"[ .,;:?!]")


class Term(NamedTuple):
    """A concept of the ontology, or a candidate for one. `key` is the same for all spellings."""

    key: str
    name: str
    type: ConceptType
    acronym: str = ""  # as a paper defines it


@dataclass(frozen=True)
class Vocabulary:
    """What is known before any paper is read."""

    aliases: dict[Term, list[str]]
    phrases: dict[str, Term]  # by the key of each spelling
    acronyms: dict[str, Term]  # by their exact spelling
    beginnings: frozenset[str]  # of the keys in `phrases`
    ignored: frozenset[str]


def key_of(text: str) -> str:
    """What is left of a name without its case, spaces, hyphens, plural and accents."""
    return _BETWEEN_WORDS.sub("", normal(text))


def is_acronym(word: str) -> bool:
    """Whether the text is one word that is mostly capitals."""
    capitals = sum(map(str.isupper, word))
    return " " not in word and capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, word))


@lru_cache(maxsize=4)
def vocabulary(own: str = "") -> Vocabulary:
    """The built-in ontology, extended by the text of a ledger's file. Raises InputError if that is invalid."""
    layers = [parse_yaml(text, Ontology, ONTOLOGY_FILE) for text in (BUILT_IN.read_text(encoding="utf-8"), own)]
    terms: dict[str, Term] = {}
    owners: dict[str, tuple[str, str]] = {}  # the key of a spelling -> the spelling, and the key of its concept
    for layer in layers:
        known = dict(owners)
        for kind, entries in layer.concepts.items():
            for name, aliases in entries.items():
                key = known.get(key_of(name), ("", key_of(name)))[1]  # a built-in alias stands for its concept
                terms[key] = Term(key, terms[key].name if key in terms else name, kind)
                owners |= {key_of(spelling): (spelling, key) for spelling in (name, *aliases)}
    ignored = frozenset(owners.get(key, ("", key))[1] for key in map(key_of, layers[1].ignore))
    spellings: dict[Term, list[str]] = {}
    phrases, acronyms = {}, {}
    for form, (spelling, key) in owners.items():
        term = terms[owners[key][1]]
        if term.key not in ignored:
            spellings.setdefault(term, []).extend([spelling] if form != term.key else [])
        if is_acronym(spelling):
            acronyms[spelling] = term
        else:
            phrases[form] = term
    beginnings = frozenset(form[:end] for form in phrases for end in range(1, len(form) + 1))
    return Vocabulary(spellings, phrases, acronyms, beginnings, ignored)
