"""Percentages and factors against the two numbers that they compare."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, pairwise, product

from ledger.audit.manuscript import Manuscript, Statement
from ledger.audit.quantities import METRICS, NUMBER, Quantity, last_place, metrics
from ledger.audit.recompute.rates import tallies
from ledger.audit.spelling import words
from ledger.records.audit import Finding

_LESS = (
    r"reduc\w+|lower\w*|fewer|less|sav\w+|decreas\w+|drop\w*|cut\w*|shorte\w+|smaller|shallower|cheaper|fall\w*|fell"
    r"|shr[aiu]nk\w*|declin\w+|suppress\w+|trim\w*|compress\w+|remov\w+|eliminat\w+|down|halv\w+|leaner"
)
_MORE = r"increas\w+|higher|more|larger|greater|longer|rais\w+|ris\w+|rose|gr[eo]w\w*|boost\w*|lift\w*|extend\w*"
_EITHER = r"improv\w+|gains?|better|faster|slower|quicker|speed ?ups?|enhanc\w+|accelerat\w+|advantage|outperform\w*"
_CHANGE, _DOWN, _UP = words(_LESS, _MORE, _EITHER), words(_LESS), words(_MORE)
_NOUN = r"(?:reduction|savings?|decrease|drop|cut|increase|improvement|gain|speed[ -]?up|rise|boost|enhancement)"
_ROUGHLY = r"(?:about|around|roughly|approximately|nearly|almost|some|close to|~|≈)"
_AT_LEAST = r"(?:over|more than|at least|better than|exceeding|>)"
_QUALIFIER = rf"(?:(?:{_ROUGHLY}|{_AT_LEAST}|a full|fully|an?) ?)?"
_PERCENT = re.compile(
    rf"(?:\bby|{_NOUN} (?:\w+ ){{0,4}}?(?:of|is|was)|\b(?:saves?|saving|remov\w+|eliminat\w+|cuts?|prunes?|discards?"
    rf"|sheds?)) {_QUALIFIER}({NUMBER})%|(?<![\w.-])({NUMBER})% (?:(?!(?:in|on|at|for|of|with|and"
    rf"|the) )[\w-]+ ){{0,2}}?(?:{_NOUN}|fewer|less|more|(?:low|high|fast|slow|short|long|small|larg|bett|cheap"
    r"|shallow|great|quick|lean)er)\b",
    re.I,
)
#: What precedes each number of `by 15%, 30% and 12%`.
_LISTED_CHANGES = re.compile(rf"(?:\bby|{_NOUN}s? of) (?:{NUMBER}%(?:,|,? and) )*$")
_FACTOR = re.compile(
    rf"factor of {_QUALIFIER}({NUMBER})(?![\d./^]*[\w/^])|(?<![\w.^/-])({NUMBER})(?:[- ]?fold\b"
    r"| ?[×x](?! ?[\w(]*\d|\w)| times (?=as |the |[a-z]+er\b|more|less))|(?:speed[ -]?up"
    rf"|(?<=, a )gain) of {_QUALIFIER}({NUMBER})(?=[.,;]?(?: |$))(?! (?!over|on)[\w×])",
    re.I,
)
_ORDERS = re.compile(r"\b(an|\d) orders? of magnitude", re.I)
_WORDS = {
    r"(?<!two )(?<!2 )halv(?:e[sd]?|ing)|(?:by|in) half(?! an?\b)|(?<!and )(?<!period.)doubl(?:es|ed|ing)|twice as"
    r"|half (?:as|the)": 2,
    r"tripl(?:es|ed|ing)": 3,
}
_NOT_ONE_PAIR = words(
    r"up to|as (?:much|high|large|little|low) as|typical\w*|per (?:\w+ )?(?:step|round)|at (?:most|best)"
)
_AVERAGED = words(r"average\w*|mean|median")  # the mean of ratios is not the ratio of means
_VERSUS = re.compile(
    r"(?:[\w -]{0,60}),? \(?(?:versus|vs\.?|against|compared (?:with|to)|instead of|rather than|down from|up from"
    r"|relative to|as opposed to|in place of|whereas|while|where)[\w' ()\[\]-]{1,70}| ?→ ?"
)
_FROM_TO = re.compile(r"(?: [\w' ()\[\]-]{0,50}?)? (?:down |up )?to (?:just |only |about |a mere )?")
_SHARE_BEFORE = re.compile(
    r"(?:\(|, (?:or|an?) |i\.e\.,? |that is,? |(?:rate|fraction|share|probability|yield) (?:of|is)(?: thus"
    r"| therefore)? |so(?: that)? |(?:amount|correspond|equat)\w* to |which is )(?:about |fully )?$"
)
_REFERS_BACK = words(
    r"^(?:this|that|these|it)|therefore|thus|hence|so|consequently|amount\w+|correspond\w+|represent\w*|resulting",
    r"equivalent|i\.e\.|that is|in other words|, an? (?:\S+ ){0,2}" + _NOUN,
    r"^the (?:\S+ ){0,2}" + _NOUN,
)


@dataclass(frozen=True)
class _Claim:
    low: float  # the values that would round to it
    high: float
    shown: str
    is_percent: bool
    start: int
    end: int


def ratio_mismatches(manuscript: Manuscript) -> Iterator[Finding]:
    """A ratio is wrong only if its numbers are plain to see and no reading of any numbers near it gives it."""
    for statement in manuscript.statements:
        yield from _shares(manuscript, statement)
        yield from _points(manuscript, statement)
        for claim, pair, is_certain in _bound_claims(manuscript, statement):
            small, large = sorted(abs(quantity.size) for quantity in pair)
            factor = large / small
            is_near = factor < 20 if claim.is_percent else claim.low / 4 < factor < 4 * claim.low
            if not (is_certain or is_near) or _is_reproduced(manuscript, statement, claim, pair):
                continue  # a ratio that is far off is about other numbers
            actual = f"a factor of {_rounded(factor)}"
            if claim.is_percent:
                actual = f"a fall of {_rounded(100 - 100 / factor)}% or a rise of {_rounded(100 * factor - 100)}%"
            explanation = f"The text says {claim.shown}, but {pair[0]} against {pair[1]} is {actual}."
            is_modest = claim.high < factor < 1.3 * claim.high and not claim.is_percent
            severity = "low" if is_modest else None if is_certain else manuscript.if_brief
            yield manuscript.finding("ratio-mismatch", statement, explanation, severity)


def _rounded(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def recomputable(manuscript: Manuscript) -> list[tuple[Statement, bool]]:
    """Each of the authors' ratios, and whether numbers near it reproduce it."""
    return [
        (statement, _is_reproduced(manuscript, statement, claim, None))
        for statement in manuscript.statements
        for claim in _claims(statement)
        if statement.is_own
    ]


def _shares(manuscript: Manuscript, statement: Statement) -> Iterator[Finding]:
    """`37 of 50 instances (84%)`."""
    found = list(tallies(statement))
    if len(found) != 1:
        return
    k, n = found[0]
    for source in manuscript.near(statement, 0, 1):
        shares = [quantity for quantity in source.quantities if quantity.unit == "%"]
        if len(shares) != 1 or (source is not statement and any(tallies(source))):
            continue
        share = shares[0]
        before, after = source.text[: share.start], source.text[share.end :]
        is_rate = bool(_SHARE_BEFORE.search(before) or re.match(r" (?:\w+ )?(?:rate|success)", after))
        is_rate = is_rate and not re.match(r" (?:\w+ )?(?:confidence|interval|CI|error|noise|fidelity)", after)
        if source is not statement and not source.has(_REFERS_BACK):
            continue
        slack = 5 if re.search(rf"{_ROUGHLY} ?$", before) and not share.value % 5 else max(share.step, 0.1)
        if is_rate and all(abs(100 * part / n - share.value) >= slack for part in (k, n - k)):
            explanation = f"The text says {share}, but {k} of {n} is {100 * k / n:.3g}%."
            yield manuscript.finding("ratio-mismatch", source, explanation)
        return


def _points(manuscript: Manuscript, statement: Statement) -> Iterator[Finding]:
    """`from 82% to 88%, a gain of twelve percentage points`."""
    gains = [quantity for quantity in statement.quantities if quantity.unit == "percentage point"]
    if len(gains) != 1 or not statement.has(_CHANGE) or statement.has(_NOT_ONE_PAIR):
        return
    shares = [q for other in manuscript.near(statement, 1, 0) for q in other.quantities if q.unit == "%"]
    if len(shares) == 2 and re.search(rf"(?:\bby|{_NOUN} of) $", statement.text[: gains[0].start]):
        gap = abs(shares[0].value - shares[1].value)
        if abs(gap - gains[0].value) > gains[0].step + shares[0].step:
            explanation = f"The text says {gains[0]}s, but {shares[0]} and {shares[1]} are {gap:.3g} points apart."
            yield manuscript.finding("ratio-mismatch", statement, explanation, manuscript.if_brief)


@lru_cache(maxsize=64)
def _claims(statement: Statement) -> list[_Claim]:
    text = statement.text
    if not statement.has(_CHANGE) and not re.search(r"factor|times|twice|half|doubl|tripl", text):
        return []
    found = []
    for pattern in (_PERCENT, _FACTOR):
        for match in pattern.finditer(text):
            digits = match[match.lastindex or 1]
            value, step = float(digits), last_place(digits)
            shown = f"{digits}%" if pattern is _PERCENT else f"a factor of {digits}"
            step = step if pattern is _PERCENT else max(step / 2, 0.03 * value)
            found.append((match, value - step, value + step, shown, pattern is _PERCENT))
    for match in _ORDERS.finditer(text):
        value = 10.0 ** (int(match[1]) if match[1].isdigit() else 1)
        found.append((match, value / 1.6, value * 10, match[0], False))
    for spelling, factor in _WORDS.items():
        for match in re.finditer(rf"\b(?:{spelling})\b", text):
            found.append((match, 0.88 * factor, 1.3 * factor, f"a factor of {factor}", False))
    claims = []
    for match, low, high, shown, is_percent in found:
        lead = text[max(0, match.start() - 20) : match.end()]
        if is_percent and re.search(r"\d%? to [\d.]+%", lead) and "from" not in text[: match.start()]:
            continue  # the end of a range
        if re.search(_ROUGHLY, lead):
            low, high = 0.85 * low, 1.15 * high
        if re.search(rf"{_AT_LEAST} ?(?:an? )?(?:\d|factor|order|halv|doubl|twice)", lead):
            high = float("inf")
        claims.append(_Claim(low, high, shown, is_percent, match.start(), match.end()))
    return claims


@lru_cache(maxsize=64)
def _results(statement: Statement) -> list[Quantity]:
    """Its numbers, without ratios, ranges and settings."""
    claims = _claims(statement)
    return [
        quantity
        for quantity in statement.quantities
        if quantity.value and not quantity.is_setting and not any(c.start <= quantity.start < c.end for c in claims)
        if not re.match(r"-\d|[×x]", statement.text[quantity.end :])
        and not re.search(r"(?:\d-|\b(?:on|across) )$", statement.text[: quantity.start])
        and not (quantity.unit == "%" and _LISTED_CHANGES.search(statement.text, 0, quantity.start))
    ]


def _stated_pairs(statement: Statement) -> Iterator[tuple[Quantity, Quantity]]:
    """`from 480 to 360` after a word of change, and `360 against 480`."""
    for first, second in pairwise(_results(statement)):
        before, between = statement.text[: first.start], statement.text[first.end : second.start]
        moves = bool(re.search(r"\bfrom (?:[\w'-]+ ){0,3}$", before) and _FROM_TO.fullmatch(between))
        moves = moves and statement.has(_CHANGE) and not re.search(r"\b(?:rang\w+|var[yi]\w+|siz\w+) from $", before)
        moves = moves or bool(
            re.fullmatch(r"[\w -]{0,30},? (?:down |up )?from (?:[a-z']+ ){0,3}", between)
            and statement.text[: first.start].endswith("to ")
        )
        if (moves or _VERSUS.fullmatch(between)) and _are_comparable(first, second):
            yield first, second


def _are_comparable(first: Quantity, second: Quantity) -> bool:
    if first.dimension != second.dimension or first.size == second.size or first.size * second.size < 0:
        return False
    return first.metric == second.metric or None in (first.metric, second.metric) or first.dimension == "time"


def _subject(statement: Statement, claim: _Claim) -> set[str]:
    """What a ratio's own phrase says that it is about."""
    after = re.split(
        r"[,;.()]| (?:and|while|with|at|for|on|from|than|over|without|compared) ", statement.text[claim.end :]
    )
    before = re.split(r"[,;:]| (?:and|while|but) ", statement.text[: claim.start])
    own = re.sub(r"\btimes\b", "", statement.text[claim.start : claim.end])
    named = metrics(own + after[0][:45])[:1] or metrics(before[-1])[-1:]
    return {*named, *re.findall(r"[a-z]{3,}s\b", after[0][:45] if not named or "fewer" in own + after[0] else "")}


def _fits(subject: set[str], pair: tuple[Quantity, Quantity]) -> bool:
    named = {quantity.metric for quantity in pair} - {None}
    gates = {"gate count", "twoqubit gate count", "T count", "swap count"}
    return not subject or not named or bool(subject & named) or ("gate count" in subject and named <= gates)


def _bound_claims(
    manuscript: Manuscript, statement: Statement
) -> Iterator[tuple[_Claim, tuple[Quantity, Quantity], bool]]:
    """Each ratio with the one pair of numbers that it can be about, and whether its own sentence says so."""
    for claim in _claims(statement):
        own = list(_stated_pairs(statement))
        if _NOT_ONE_PAIR.search(statement.text[max(0, claim.start - 45) : claim.end + 25]):
            continue
        subject = _subject(statement, claim)
        pairs = [pair for pair in own if _fits(subject & METRICS, pair) and _is_beside(statement, claim, pair)]
        is_certain = bool(pairs) and not statement.has(_AVERAGED)
        if not own and not statement.has(_AVERAGED) and (subject or statement.has(_REFERS_BACK)):
            around = (
                manuscript.near(statement, 8) if subject & METRICS else manuscript.near(statement, 3, 2 * bool(subject))
            )
            found = [pair for other in around for pair in _stated_pairs(other)] or _lone_pairs(around)
            found = [pair for pair in found if not _is_apart(statement, claim, pair)]
            pairs = [
                pair for pair in found if _fits(subject, pair) and (not subject or pair[0].metric or pair[1].metric)
            ]
            if not pairs and statement.has(_REFERS_BACK):  # `This fivefold gain`, whatever it calls the metric
                before = manuscript.near(statement, 2, 0)
                pairs = [pair for other in before for pair in _stated_pairs(other)] or _lone_pairs(before)
                pairs = [pair for pair in pairs if not (subject & METRICS) or pair[0].metric not in METRICS]
        if len(pairs) == 1:
            yield claim, pairs[0], is_certain


def _is_apart(statement: Statement, claim: _Claim, pair: tuple[Quantity, Quantity]) -> bool:
    """A sentence with both numbers of a pair would say so, if its ratio were about them."""
    return (
        all(quantity in statement.quantities for quantity in pair)
        and not statement.has(_REFERS_BACK)
        and not pair[0].metric
    )


def _is_beside(statement: Statement, claim: _Claim, pair: tuple[Quantity, Quantity]) -> bool:
    """Whether neither another result nor another item of a list parts a ratio from a pair."""
    if pair[0].end <= claim.start < pair[1].start and statement.has(words("while|whereas")):
        return False
    start, end = (claim.end, pair[0].start) if claim.end <= pair[0].start else (pair[1].end, claim.start)
    is_parted = re.search(r"\b(?:and|while|but|whereas)\b", statement.text[start:end])
    return not is_parted and not any(start <= q.start < end and q.step < 1 for q in statement.quantities)


def _lone_pairs(statements: list[Statement]) -> list[tuple[Quantity, Quantity]]:
    """The metrics of which neighbouring sentences give just two values."""
    groups: dict[tuple[str | None, str], list[tuple[int, Quantity]]] = {}
    metric = None
    for statement in statements:
        for quantity in _results(statement):
            metric = quantity.metric or metric
            groups.setdefault((metric, quantity.dimension), []).append((statement.index, quantity))
    pairs = [
        (group[0][1], group[1][1])
        for (metric, _), group in groups.items()
        if metric and len(group) == 2 and group[1][0] - group[0][0] <= 2
        if metric in METRICS or group[0][1].noun[:1].islower()
    ]
    return [pair for pair in pairs if _are_comparable(*pair)]


def _is_reproduced(
    manuscript: Manuscript, statement: Statement, claim: _Claim, pair: tuple[Quantity, Quantity] | None
) -> bool:
    numbers = [quantity for other in manuscript.near(statement, 4) for quantity in _results(other)][:60]
    pairs = (other for other in combinations(numbers, 2) if _are_comparable(*other) and other[0].metric)
    phrase = statement.text[max(0, claim.start - 60) : claim.end + 15]
    falls = bool(_DOWN.search(phrase)) and not _UP.search(phrase) and not re.search(_EITHER, phrase)
    return any(
        low <= claim.high and high >= claim.low
        for other in chain([pair] if pair else [], pairs)
        for low, high in _readings(other, claim.is_percent, falls)
    )


def _readings(pair: tuple[Quantity, Quantity], is_percent: bool, falls: bool) -> Iterator[tuple[float, float]]:
    """The range of each quotient that an author could mean, over the rounding of the two numbers."""
    ends = [
        [
            abs(q.size) + sign * (min(q.rounding, abs(q.size) / 10) if q.step != 1 or q.unit else 0) * 0.99
            for sign in (-1, 1)
        ]
        for q in pair
    ]
    is_share = pair[0].dimension == "share" or (not pair[0].unit and max(ends[0] + ends[1]) < 1.01)
    corners = [sorted(corner) for corner in product(*ends)]
    scales = [corners, [sorted((abs(1 - a) or 1e-30, abs(1 - b) or 1e-30)) for a, b in corners]][: 1 + is_share]
    for values in scales:
        readings = [[large / small for small, large in values]]
        if is_percent:
            readings = [[100 - 100 * small / large for small, large in values]]
            readings += [] if falls else [[100 * large / small - 100 for small, large in values]]
            readings += [[100 * (large - small) for small, large in values]] if is_share else []
        yield from ((min(reading), max(reading)) for reading in readings)
