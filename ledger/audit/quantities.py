"""The numbers of a sentence, each with its unit, its uncertainty and what it measures."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from ledger.audit.spelling import words

#: In hartree, from CODATA 2018.
ENERGY = {"Ha": 1.0, "mHa": 1e-3, "µHa": 1e-6, "nHa": 1e-9, "eV": 1 / 27.211386, "meV": 1e-3 / 27.211386}
ENERGY |= {"µeV": 1e-6 / 27.211386, "kcal/mol": 1 / 627.509474, "kJ/mol": 1 / 2625.49964, "cm-1": 1 / 219474.631}
ENERGY |= {"J/mol": 1e-3 * ENERGY["kJ/mol"], "cal/mol": 1e-3 * ENERGY["kcal/mol"]}
#: Temperatures and frequencies, by the energies in hartree that they stand for.
TEMPERATURE = {"kelvin": 1 / 315775.025, "K": 1 / 315775.025}
FREQUENCY = {"MHz": 1 / 6.57968392e9, "GHz": 1 / 6.57968392e6, "THz": 1 / 6.57968392e3}
TIME = {"ps": 1e-12, "ns": 1e-9, "µs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1.0, "second": 1.0, "sec": 1.0, "min": 60.0}
TIME |= {"minute": 60.0, "h": 3600.0, "hour": 3600.0, "day": 86400.0, "week": 604800.0, "year": 31557600.0}
SHARE = {"%": 1e-2, "percentage point": 1e-2, "basis point": 1e-4, "ppm": 1e-6, "ppb": 1e-9}
MEMORY = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}
_DIMENSIONS = {"energy": ENERGY, "time": TIME, "share": SHARE, "memory": MEMORY}
_DIMENSIONS |= {"temperature": TEMPERATURE, "frequency": FREQUENCY}
UNITS = {unit: (dimension, size) for dimension, sizes in _DIMENSIONS.items() for unit, size in sizes.items()}
NUMBER = r"\d{1,15}(?:\.\d{1,18})?(?:[eE][-+]?\d{1,2}(?!\d))?"
UNIT = "(?:" + "|".join(sorted(UNITS, key=len, reverse=True)) + r")(?:(?<=[a-z]{3})s)?(?!\w)"

MAX_NUMBERS = 20  # in a sentence

_METRICS = {
    "depth": r"(?:twoqubit |cnot |t )?depths?|deep(?:er)?|shallower|layers?",
    "twoqubit gate count": r"(?:cnot|cx|cz|twoqubit|entangling)s?(?: (?:gate|operation)s?)?(?! depth| error| fid)",
    "T count": r"t (?:gates?|counts?)|toffolis?(?: gates?)?",
    "swap count": r"swaps?(?: gates?)?",
    "gate count": r"gates|gate counts?",
    "parameter count": r"parameters?|params|angles",
    "measurement cost": r"shots?|samples|measurements?|(?:measurement )?(?:groups|settings|bases)|executions",
    "iteration count": r"iterations?|evaluations?|steps|epochs|calls|queries",
    "qubit count": r"qubits|ancillae?s?|width|qubit (?:counts?|overhead)|footprint",
    "cycle count": r"cycles|rounds",
    "term count": r"terms|strings|operators",
    "time": r"(?:run ?)?times?|latency|duration|wall clock|faster|slower|speed ?ups?|accelerat\w+|quicker",
    "memory": r"memory|storage",
    "variance": r"variances?",
    "error": r"errors?|infidelity|deviations?|bias|leakage|loss|failure",
    "fidelity": r"fidelit(?:y|ies)|overlaps?",
    "accuracy": r"accurac(?:y|ies)",
    "success rate": r"success|acceptance|yield|(?<!error.)(?<!failure.)probability",
    "approximation ratio": r"approximation ratios?",
    "threshold": r"thresholds?",
    "energy": r"energy(?! error| eval| dev)|energies",
}
#: Of every other metric, less is better.
HIGHER_IS_BETTER = frozenset({"fidelity", "accuracy", "success rate", "approximation ratio", "threshold"})
METRICS = frozenset(_METRICS)
_METRIC = words(*(f"({pattern})" for pattern in _METRICS.values()))
_QUANTITY = re.compile(
    rf"(?P<minus>(?<![\w)%])-)?(?<![\w.^])(?<![A-Za-z^]-)(?<!\^\()(?<![a-z][+/])(?P<digits>{NUMBER})"
    rf"(?:\((?P<last>\d{{1,3}})\))?(?:(?: ?{UNIT})? ?\(?± ?(?P<error>{NUMBER})\)?)?(?:(?!(?<=\b[1-7])s\b)[ -]?"
    rf"(?P<unit>{UNIT})|(?![A-Za-wyz\d^]|x\w))"
)
_LINK = re.compile(r"-| ?→ ?|,? (?:and|or|to|down to|versus|vs\.?|against|rather than|instead of) |, ")
_FUNCTION_WORD = r"(?:a|an|the|and|or|to|of|in|on|at|for|with|by|from|than|per|as|is|are|was|were|while|but|after|when)"
_SETTING = re.compile(r"\b[NnLpdkqmJhUtR] ?= ?$")
_NOUN_PHRASE = re.compile(rf"(?: (?!{_FUNCTION_WORD}\b)[A-Za-z][\w-]*){{1,3}}")


@dataclass(frozen=True)
class Quantity:
    """A number as written. `size` and `error` are in hartree, seconds, bytes or shares of one if it has a unit."""

    value: float
    step: float  # the place value of its last digit
    start: int
    end: int
    unit: str = ""
    error: float | None = None
    metric: str | None = None  # one of METRICS, or else the plural that it counts
    noun: str = ""  # the words after it
    is_setting: bool = False  # `16-qubit` describes the set-up and is no result

    @property
    def dimension(self) -> str:
        """Empty for a pure number."""
        return UNITS[self.unit][0] if self.unit else ""

    @property
    def scale(self) -> float:
        """The size of its unit."""
        return UNITS[self.unit][1] if self.unit else 1.0

    @property
    def size(self) -> float:
        """Its value in the base unit."""
        return self.value * self.scale

    @property
    def rounding(self) -> float:
        """How far rounding may have moved `size`."""
        return self.step * self.scale / 2

    def __str__(self) -> str:
        return f"{self.value:.12g}{' ' if self.unit not in ('', '%') else ''}{self.unit}"


def metrics(text: str) -> list[str]:
    """The metrics that a text names, in order."""
    names = list(_METRICS)
    return [names[(match.lastindex or 1) - 1] for match in _METRIC.finditer(text)]


def last_place(digits: str) -> float:
    """0.01 for `1.25`, 1 for `480` and 1e-4 for `1.2e-3`."""
    mantissa, _, exponent = digits.lower().partition("e")
    return 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))


def _is_another_item(text: str, start: int, end: int, following: Quantity) -> bool:
    """In `depth 14, 22 parameters` the first number has a name of its own."""
    label = re.search(r"(\w+)(?: counts?)?(?: of| is| =)? $", text[max(0, start - 40) : start])
    own, other = metrics(label[1]) if label else [], metrics(following.noun)[:1]
    return bool(own and other) and own != other and text[end : following.start] in (", ", " and ", ", and ")


def quantities(text: str) -> list[Quantity]:
    """Those of a respelt sentence. In `1.3 and 1.5 mHa` both have the unit. Digits within names are left out.

    A crowd of numbers is a flattened table or a plot's labels, and is left unread.
    """
    found: list[Quantity] = []
    matches = list(_QUANTITY.finditer(text))
    for match in reversed(matches if len(matches) <= MAX_NUMBERS else []):
        unit, step, end = match["unit"] or "", last_place(match["digits"]), match.end()
        unit = unit if unit in UNITS else unit[:-1]
        noun = phrase[0].strip() if (phrase := _NOUN_PHRASE.match(text, end)) else ""
        value = float(match["digits"]) * (-1 if match["minus"] else 1)
        error = float(match["error"]) if match["error"] else int(match["last"]) * step if match["last"] else None
        inner = re.search(rf"\d ?({UNIT}) ?\(?±", match[0])
        if error and inner and inner[1] in UNITS:  # -7.88 Ha ± 2 mHa
            error, unit = error * UNITS[unit or inner[1]][1] / UNITS[inner[1]][1], inner[1]
        is_setting = bool(
            re.match(r"-[A-Za-z]", text[end : end + 2])
            or _SETTING.search(text, max(0, match.start() - 6), match.start())
        )
        is_linked = found and not unit and not noun and _LINK.fullmatch(text, end, found[-1].start)
        if is_linked and not _is_another_item(text, match.start(), end, found[-1]):
            unit, noun, is_setting = found[-1].unit, found[-1].noun, found[-1].is_setting
        counted = [word for word in noun.split() if re.fullmatch(r"[a-z]{2,}[^su]s", word) and step == 1 and not unit]
        named = metrics(noun)[:1] or counted[:1] or metrics(text[max(0, match.start() - 160) : match.start()])[-1:]
        quantity = Quantity(value, step, match.start(), end, unit, None, None, noun, is_setting)
        metric = quantity.dimension if quantity.dimension in ("time", "memory") else next(iter(named), None)
        found.append(replace(quantity, metric=metric, error=error and error * quantity.scale))
    found.reverse()
    for index, (before, quantity) in enumerate(pairwise(found), 1):  # `130 cycles, and the rival 45`
        is_bare = (
            not quantity.unit
            and not quantity.noun
            and not metrics(text[before.end + len(before.noun) + 1 : quantity.start])
        )
        if is_bare and before.metric and not before.is_setting and (before.step == 1) == (quantity.step == 1):
            found[index] = replace(quantity, metric=before.metric)
    return found
