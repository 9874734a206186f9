"""Small effects made to look real, or large."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from ledger.audit.manuscript import DISCLAIMER, INFERENCE, SUPERIOR, Manuscript, Statement, affirmed, anyone
from ledger.audit.quantities import METRICS, UNIT, UNITS, Quantity
from ledger.audit.recompute.units import are_equal
from ledger.audit.spelling import words
from ledger.records.archive import CHEMICAL_ACCURACY
from ledger.records.audit import Finding

_GAIN = words(
    SUPERIOR.pattern,
    r"lower(?:s|ed|ing)?|reduc\w+|rais\w+|boost\w*|enhanc\w+|benefit\w*|margin|edge|sav(?:es|ed|ing|ings)"
    r"|more accurate|recover\w*|shorten\w*|lengthen\w*|extends?|prolong\w*|helps?|effective|shaves?|cuts?|increas\w+"
    r"|deeper|genuine|higher|larger|longer|smaller|shorter",
)
_GAIN_BEFORE = re.compile(
    r"(?i)(?:\bby|(?:improvement|gain|advantage|difference|margin|reduction|lowering|lead|gap|edge|saving|shift"
    r"|increase|decrease|benefit|drop|separation|stabili[sz]ation|correction)s?,?(?: \w+){0,5}?(?: of| is| was"
    r"| amounts to| reaches|,)|saves?|saving|shaves?|recover(?:s|ing)?|gains?|removes?|cuts?)(?: (?:an?|the|about"
    r"|only|just|some|roughly|over|\w+ing|\w+al|\w+ble|[a-z]+-[a-z]+|\w+ive|full|further|more than|as much as|fully"
    r"|nearly|huge|dramatic|enormous|extra))* $"
)
_GAIN_AFTER = re.compile(
    r" (?:[\w-]+ )?(?:lower|higher|better|below|faster|sooner|closer|deeper|improvement|gain|advantage|reduction"
    r"|difference|margin|lead|edge|saving|lowering|speed-?up|increase|shorter|drop)\b"
)
_NOISE = words(
    r"(?:runs|seeds|repeats|values|energies|results)...(?:range over|differ by|span)|machine (?:epsilon|precision)",
    r"standard (?:errors?|deviations?)|error bars?|uncertaint\w+|(?:shot|sampling|statistical|numerical) (?:noise"
    r"|errors?)|noise (?:floor|level)|scatter\w*|spread|fluctuat\w+|(?:run to run|seed to seed)|var(?:y|ies|ied"
    r"|iation|iability)|drifts?|resolution|toleranc\w+|convergence (?:threshold|criterion)|converged (?:only )?to"
    r"|rounding errors?|round ?off|repeat(?:ing|ed|s)...(?:chang|shift|mov|differ)\w*|(?:stop|terminat"
    r"|halt)\w*...(?:less than|below|under)|sigma|s\.e\.m|floor|reproducib\w+|repeatab\w+|(?:precision|precise"
    r"|accurate|reliable|resolved?) (?:only )?(?:of|to|is)|confidence interval|jitter",
)
_UNRESOLVED = words(
    r"(?:not|no|cannot)(?: \w+){0,3} (?:significan\w+|resolv\w+|distinguish\w*|meaningful|difference|detectable"
    r"|evidence|advantage|improvement|gain)|indistinguishable|insignificant|unresolved|inconclusive"
    r"|(?:within|inside) (?:th\w+ |\d )?(?:\w+ )?(?:error|noise|scatter|spread|uncertaint|standard)\w*"
    r"|(?:smaller|less) than (?:the|its|our) (?:\w+ ){0,2}(?:error|noise|uncertaint|spread|resolution)\w*|paired"
    r"|a tie|tied|statistically (?:equivalent|equal|consistent|compatible)|on (?:a )?par|comparable|p ?[<=] ?0?\.0\d+"
    r"|overlapping"
)
SINGLE_PRECISION = words(r"(?:single|half) precision|b?float16|fp16|float32|fp32|complex64|32 bit")
DOUBLE_PRECISION = words(r"(?:double|quadruple|extended|arbitrary) precision|float64|fp64|complex128|64 bit")
_EPSILONS = {DOUBLE_PRECISION: 2.0**-52, words("half precision|b?float16|fp16"): 2.0**-10, SINGLE_PRECISION: 2.0**-23}
_COMPARATIVE = words(r"improvement|advantage|outperforms?|better|superior")
_AGREES = words(r"agree\w*|consistent with|matche[sd]|exact|theor\w+|predict\w+|verification")


def precision_floor(manuscript: Manuscript) -> Iterator[Finding]:
    """A gain is claimed that is no larger than the noise which the text itself states."""
    noisy = [
        s
        for s in manuscript.statements
        if s.has(_NOISE) or s.has(SINGLE_PRECISION) or "±" in s.text or any(q.error for q in s.quantities)
    ]
    has_noise = {*noisy, *manuscript.where(DOUBLE_PRECISION), *manuscript.where(words("shots|samples"))}
    drawn = [s for s in map(manuscript.conclusion, noisy) if s and not anyone(manuscript.near(s, 3), _AGREES)]
    for claim in [*reversed(manuscript.claims(_GAIN)), *(s for s in drawn if s.has(INFERENCE) or not s.has_result)]:
        around = manuscript.near(claim, 5, 3)
        if has_noise.isdisjoint(around) or anyone(around, _UNRESOLVED) or anyone(around, DISCLAIMER):
            continue
        if found := _within_error_bars(manuscript.near(claim, 4, 1)) or _within_noise(around):
            is_beside = any(q.error for s in manuscript.near(claim, 1, 0) for q in s.quantities)
            is_firm = is_beside and claim.has(INFERENCE, _COMPARATIVE) and "uncertainty" in found
            yield manuscript.finding("ad-hoc-precision-floor", claim, found, None if is_firm else manuscript.if_brief)


def _gains(statement: Statement) -> list[Quantity]:
    return [
        quantity
        for quantity in statement.quantities
        if quantity.value > 0 and not quantity.is_setting and not re.match(r"times|fold|orders?\b", quantity.noun)
        if _GAIN_BEFORE.search(statement.text[: quantity.start][-90:])
        or _GAIN_AFTER.match(statement.text, quantity.end)
    ]


def _within_error_bars(statements: list[Statement]) -> str | None:
    for gain in (gain for statement in statements for gain in _gains(statement)):
        if gain.error:
            return f"The gain of {gain} is within its own uncertainty." if gain.size <= gain.error else None
    measured = [q for s in statements for q in s.quantities if q.error and not s.has(_AGREES)]
    pairs = [(a, b) for a, b in combinations(measured, 2) if _are_alike(a, b)]
    scores = [(abs(a.size - b.size) / math.hypot(a.error or 0, b.error or 0), a, b) for a, b in pairs]
    if not scores or max(score for score, _, _ in scores) >= 1:
        return None
    score, first, second = scores[0]
    return f"{first} and {second} differ by {score:.2g} of their combined uncertainty." if score else None


def _are_alike(one: Quantity, other: Quantity) -> bool:
    return one.dimension == other.dimension and len({one.metric, other.metric} & METRICS) < 2


def _within_noise(statements: list[Statement]) -> str | None:
    noise = [quantity for statement in statements for quantity in _floors(statement)]
    stated = [gain for statement in statements for gain in _gains(statement) if gain not in noise]
    named = {*noise, *stated}
    values = [q for s in statements for q in s.quantities if q.step < 1 and not q.is_setting and q not in named]
    close = [
        (a, b) for a, b in combinations(values, 2) if a.unit == b.unit and 0 < abs(a.size - b.size) < abs(a.size) / 4
    ]
    gaps = [(gain.size, gain) for gain in stated] or [(abs(a.size - b.size), a) for a, b in close]
    if not gaps:
        return None
    gap, like = max(gaps, key=lambda pair: pair[0])
    shown = f"The difference of {gap / like.scale:.2g} {like.unit}".strip()
    fitting = [floor for floor in noise if floor.dimension == like.dimension]
    if fitting and gap < (floor := min(fitting, key=lambda q: q.size)).size:
        is_spread = anyone(statements, words("standard deviations?|spread|scatter"))
        if not is_spread or gap < 3 * floor.size / _root(statements):
            return f"{shown} is smaller than the stated noise or tolerance, {floor}."
    if epsilon := next((size for pattern, size in _EPSILONS.items() if affirmed(statements, pattern)), None):
        magnitude = max([abs(value.size) for value in values if value.dimension == like.dimension], default=1.0)
        if gap < 8 * epsilon * max(magnitude, 1.0):
            return f"{shown} is within a few rounding errors of the stated floating-point precision."
    shots = [q.value for s in statements for q in s.quantities if re.match(r"(?:\w+ )?(?:shots|samples)\b", q.noun)]
    if len(set(shots)) == 1 and shots[0] >= 10 and len(close) == 1 and not fitting:
        share = close[0][0]
        if share.metric in ("fidelity", "success rate", "accuracy") and 0 < share.size < 1 and not share.error:
            error = math.sqrt(2 * share.size * (1 - share.size) / shots[0])
            if abs(share.size - close[0][1].size) < error:
                return f"{shown} is smaller than the sampling error of {shots[0]:.0f} shots, {error / share.scale:.2g}."
    return None


def _root(statements: list[Statement]) -> float:
    """By how much averaging over the stated repeats narrows a spread."""
    repeats = [
        q.value for s in statements for q in s.quantities if re.search(r"\b(?:seeds|runs|instances|trials)", q.noun)
    ]
    return math.sqrt(max([1.0, *repeats]))


def _floors(statement: Statement) -> Iterator[Quantity]:
    """The numbers that directly follow or precede a word for noise, and a lone `±`."""
    text, previous = statement.text, 0
    if "hemical accuracy" in text and not statement.has(words("noise|uncertaint\\w+|standard|error bars?")):
        return
    for quantity in statement.quantities:
        before = re.split(r";| while | whereas | but ", text[previous : quantity.start])[-1][-80:]
        marks = list(_NOISE.finditer(before))
        is_named = marks and not _GAIN.search(before, marks[-1].end()) and not text.startswith(" of", quantity.end)
        is_count = quantity.step == 1 and not quantity.unit and quantity.noun
        is_noise = is_named or before.endswith(("±", "± ")) or _NOISE.match(quantity.noun)
        if is_noise and quantity.value > 0 and not (quantity.is_setting or is_count or quantity.error):
            yield quantity
        previous = quantity.end if not is_count and not quantity.is_setting else previous


_HYPE = words(
    r"striking\w*|enormous\w*|huge|dramatic\w*|massive\w*|remarkabl\w+|impressive\w*|staggering|spectacular\w*"
    r"|vast\w*|giant|whopping|astonishing\w*|extraordinar\w+|substantial\w*|tremendous\w*|immense\w*|colossal|major"
    r"|large|sizeable|sizable|breakthrough|transformative|hundreds|thousands|millions|a full|fully"
    r"|no (?:less|fewer) than|as much as|\d figures?|\d digits?|decisive\w*|leap|considerabl\w+|unprecedented"
    r"|headline|exceptional\w*|outstanding|big|great\w*"
)
_MODEST = words(
    r"modest\w*|negligibl\w+|marginal\w*|tiny|slight\w*|minor|is (?:\w+ )?small|small (?:\w+ )?(?:gain|effect"
    r"|improvement|change|shift|correction|saving)|(?:below|than|fraction of) chemical accuracy|spectroscop\w+"
    r"|vibrational|rotational"
)
_PLAIN_UNITS = {"Ha", "mHa", "eV", "%", "percentage point", "min", "minute", "h", "hour", "day", "week", "year"}
_INFLATING = UNITS.keys() - _PLAIN_UNITS
_AS_ENERGY = ("temperature", "frequency")


def unit_inflation(manuscript: Manuscript) -> Iterator[Finding]:
    """A small gain is announced in a tiny unit, while the results are in a far larger one."""
    for statement in manuscript.statements[1:]:
        for gain in (q for q in statement.quantities if q.unit in _INFLATING and q.value >= 2):
            if statement.text.endswith(("=", "= "), 0, gain.start) and not statement.has(words(r"[Δδ]\w*")):
                continue  # a setting
            around = manuscript.near(statement, 10)
            dimension = "energy" if gain.dimension in _AS_ENERGY else gain.dimension
            others = [q for s in around for q in s.quantities if q.dimension == dimension and q is not gain]
            unit = _working_unit(gain, dimension, others, around)
            if not unit or (gain.dimension in _AS_ENERGY and unit != "Ha") or affirmed(around, _MODEST):
                continue
            is_converted = any(q.unit != gain.unit and q in others and are_equal(gain, q) for q in statement.quantities)
            if is_converted or sum(q.unit == gain.unit and q.value != gain.value for q in others) > 1:
                continue
            results = [q for q in others if q.unit == unit]
            gaps = [replace(a, value=a.value - b.value, step=2 * a.step) for a, b in combinations(results, 2)]
            is_their_gap = any(gap.value and are_equal(gain, gap) for gap in gaps)
            is_hyped = bool(affirmed(around, _HYPE))
            if not (
                gain in _gains(statement)
                or (statement.has(_HYPE) and dimension != "time")
                or (is_their_gap and (is_hyped or statement.has(_GAIN)))
            ):
                continue
            floors = {"energy": CHEMICAL_ACCURACY, "share": 0.01}
            is_slight = gain.size < floors.get(dimension, 0.05 * min((q.size for q in results), default=0))
            if (is_slight and (is_hyped or dimension != "time")) or (is_hyped and (is_their_gap or "Ha" in unit)):
                explanation = f"{gain} is {gain.size / UNITS[unit][1]:.2g} {unit}, the unit of the other results."
                is_firm = is_slight and unit == "Ha" and statement.has(_HYPE) and gain in _gains(statement)
                severity = None if is_firm else manuscript.if_brief
                yield manuscript.finding("unit-inflation", statement, explanation, severity)


def _working_unit(gain: Quantity, dimension: str, others: list[Quantity], around: list[Statement]) -> str | None:
    """A unit of the same kind, at least twenty times larger, in which the text gives its results."""
    named = [quantity.unit for quantity in others]
    if dimension == "energy":
        named += [
            unit for statement in around for unit in re.findall(rf"\b(?:in|uses?|using) ({UNIT})", statement.text)
        ]
    if dimension == "share" and any(q.metric and 0 < q.value < 1 for s in around for q in s.quantities):
        named.append("%")
    larger = [u for u in named if u in UNITS and UNITS[u][0] == dimension and UNITS[u][1] >= 20 * gain.scale]
    return max(larger, key=larger.count, default=None)
