"""What a sentence says of two concepts. The rules prefer silence to a guess."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from ledger.literature.concepts.rules import LETTERS, PIECES, RULES, Rule
from ledger.literature.concepts.terms import Phrase
from ledger.records.concepts import Relation

#: Edges that their sentence supported, out of those sampled; docs/concepts.md has the method. Sample anew when the
#: rules change. For `co_occurs` it is how often the sentence states any of the other relations.
_LABELLED: dict[Relation, tuple[int, int]] = {
    "improves_on": (18, 20),
    "generalizes": (11, 11),
    "applies_to": (61, 66),
    "requires": (19, 20),
    "enables": (18, 20),
    "combines": (19, 20),
    "compared_to": (19, 20),
    "benchmarked_on": (9, 9),
    "co_occurs": (8, 40),
}
#: By Laplace's rule of succession, so that a small sample does not claim certainty.
CONFIDENCE = {relation: round((right + 1) / (total + 2), 2) for relation, (right, total) in _LABELLED.items()}
_HEDGE = re.compile(
    r"\b(?:may|might|could|would|whether|if|unless|potentially|possibly|perhaps|conjectur\w+|hypothes\w+|believed|"
    r"expected|hope|unclear|unknown|unexplored|underexplored|lack\w*|absence|no|"
    r"without(?! requiring| the need| relying)|neither|nor|instead|rather than|"
    r"fails?|impossible|assum\w+) "
)
_NEGATION = re.compile(r"\b(?:not|cannot|never|without) (?!only )")
#: After these the end of a list is the subject of another clause.
_GOES_ON = re.compile(r"(?:is|are|was|were|has|have|can|remains?|\w+(?<!a)s) ")
_COMPOUND = re.compile(r"-\w|based (?!on )")  # the match ends in the first half of one
_PLACE = re.compile(r"<(\d+)")


class Statement(NamedTuple):
    """`denied` marks a sentence that says that the relation does not hold."""

    source: Phrase
    relation: Relation
    target: Phrase
    denied: bool


@cache
def _pieces() -> dict[str, str]:
    pieces: dict[str, str] = {}
    for name, piece in PIECES.items():
        pieces[name] = f"(?:{piece.format(**pieces)})"
    return pieces


@cache
def _pattern(rule: Rule) -> re.Pattern[str]:
    def slots(name: str, letters: str) -> dict[str, str]:
        one = rf"<\d+[{letters}]> "
        several = rf"{one}(?:(?:, {one}){{0,8}}(?:, )?(?:and|or) {one})?"
        return {name: f"(?P<{name}>{several})", f"{name}1": f"(?P<{name}>{one})"}

    return re.compile(rule.pattern.format(**_pieces(), **slots("S", rule.sources), **slots("T", rule.targets)))


@cache
def _rules_for(letters: frozenset[str]) -> dict[str, list[int]]:
    """The numbers of the rules that phrases of these types could match, by each of their cues."""
    by_cue: dict[str, list[int]] = {}
    for number, rule in enumerate(RULES):
        if not letters.isdisjoint(rule.sources) and not letters.isdisjoint(rule.targets):
            for cue in rule.cues.split("|"):
                by_cue.setdefault(cue, []).append(number)
    return by_cue


def _letter(phrase: Phrase) -> str:
    term = phrase.term or phrase.broader
    return LETTERS[term.type] if term else ""


def _is_fragment(phrase: Phrase, after: list[str | Phrase]) -> bool:
    """Whether a phrase is only the start of a name, as in `the deterministic generation of`."""
    name = phrase.term.name if phrase.term and phrase.is_mined and not phrase.broader else ""
    return name.count(" ") == 1 and after[:1] == ["of"]


def statements(parts: list[str | Phrase]) -> Iterator[Statement]:
    """The relations that a sentence asserts or denies. Questions, hedges and conditions give none."""
    phrases = {place: part for place, part in enumerate(parts) if isinstance(part, Phrase)}
    if len(phrases) < 2 or "?" in parts:
        return
    letters = {place: _letter(phrase) for place, phrase in phrases.items()}
    symbols = [
        part.replace("<", "‹") if isinstance(part, str) else f"<{at}{letters[at]}>" for at, part in enumerate(parts)
    ]
    line = " ".join(symbols) + " "
    cued = {number for cue, rules in _rules_for(frozenset(letters.values())).items() if cue in line for number in rules}
    for rule in map(RULES.__getitem__, sorted(cued)):
        for match in _pattern(rule).finditer(line):
            before = line[: match.start()].rpartition("; ")[2]
            if _HEDGE.search(before + match[0]) or _NEGATION.search(before):
                continue
            ends = [[int(place) for place in _PLACE.findall(match[name])] for name in "ST"]
            last = ends[match.start("T") > match.start("S")]
            if _COMPOUND.match(line, match.end()):
                del last[-1]
            elif _GOES_ON.match(line, match.end()):
                del last[1:]
            whole = [[phrases[at] for at in end if not _is_fragment(phrases[at], parts[at + 1 :])] for end in ends]
            for source, target in product(*whole):
                yield Statement(source, rule.relation, target, bool(_NEGATION.search(match[0])))
