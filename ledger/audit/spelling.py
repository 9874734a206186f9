"""One spelling for the numbers, units and symbols of a sentence, so that rules need to know only that one."""

import re
from collections.abc import Callable
from functools import cache

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_SMALL.split())}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORD, _SCALE = "|".join(sorted(_NUMBERS, key=len, reverse=True)), "|".join(_SCALES)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣʸᶻ", "0123456789-+xyz")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼ₊ₕ", "0123456789ij+h")
_LETTERS = str.maketrans(dict.fromkeys("−–‐‑", "-") | {"’": "'", "μ": "µ", "Σ": "∑", "⋅": "·", "∼": "~", "\u212b": "Å"})
_TEX = {"pm": "±", "times": "×", "cdot": "·", "sum": "∑", "sigma": "σ", "Delta": "Δ", "delta": "δ", "Gamma": "Γ"}
_TEX |= {"lambda": "λ", "mu": "µ", "approx": "≈", "sim": "~", "to": "→", "rightarrow": "→", "infty": "∞", "AA": "Å"}
_TEX |= {"langle": "⟨", "rangle": "⟩", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "Theta": "Θ", "log": "log"}


def _spelt_out(match: re.Match[str]) -> str:
    total = part = 0.0
    for word in re.findall(r"[a-z]+|[\d.]+", match[0].lower()):
        if word not in _SCALES:
            part += float(word) if word[0].isdigit() else _NUMBERS.get(word, 0)
        elif _SCALES[word] < 1000:
            part = (part or 1) * _SCALES[word]
        else:
            total, part = total + (part or 1) * _SCALES[word], 0
    return f"{total + part:.0f}"


def _fraction(match: re.Match[str]) -> str:
    parts = {"third": 3, "quarter": 4, "fifth": 5}[match[2].lower()]
    return f"about {100 * (int(match[1]) if match[1].isdigit() else 1) / parts:.0f}%"


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"[⁰¹²³⁴-⁹⁻⁺ˣʸᶻ]+", lambda match: "^" + match[0].translate(_SUPERSCRIPTS)),
    (r"[₀-₉ᵢⱼ₊ₕ]+", lambda match: "_" + match[0].translate(_SUBSCRIPTS)),
    (r"\\cite\w*\{[^{}]*\}|(?<!\\in)(?<!\\in )(?<!∈ )\[[1-9][\d, -]*\]|\[@?[A-Za-z][\w:-]*\d[\w:, -]*\]", "[ref]"),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    (r"\\([A-Za-z]+)", lambda match: _TEX.get(match[1], "")),
    (r"(?<=[_^])\{([^{}=+,<⟨]*+[=+,<⟨][^{}]*+)\}", r"(\1)"),
    (r"\\[,;: ]|(?<=\S)~(?=\S)", " "),
    (r"[${}\\`]|\*\*|(?<!\w)\*(?=[A-Za-z])|(?<=[A-Za-z])\*(?!\w)", ""),
    (r"\+/-|\+-", "±"),
    (r"->", "→"),
    (r"(?i)\bhalf an? (?=per|milli|micro|k|order)", "0.5 "),
    (r"(?i)\b(?:an?|one) (?=percentage point|per ?cent\b|m(?:illi|icro)hartree)", "1 "),
    (r"(?i)\bparts[ -]per[ -](m|b)illion\b", r"pp\1"),
    (r"(?i)\b(table|tab\.|fig(?:ure|s?\.)|eqs?\.|equation|sec(?:tion|\.)|refs?\.|appendix) ?\(?\d[\w.]*\b\)?", r"\1"),
    (
        r"(?i)\b(?:two|2)[- ]qubit(?= (?:entangling |gate|depth|count|reduction|error|operation|taper|layer))",
        "twoqubit",
    ),
    (r"(?i)\b(?:one|single|1)[- ]qubit(?= (?:gate|rotation|error))", "onequbit"),
    (r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![,\d]*\d)", lambda match: match[0].replace(",", "")),
    (r"(?<![\d.,])[1-9]\d{0,2}(?: \d00| 000)(?: 000)*(?![\d.]\d|\d)", lambda match: match[0].replace(" ", "")),
    (rf"(?i)\b({_WORD}|{_SCALE})fold\b", r"\1-fold"),
    (
        rf"(?i)\b(?:(?:an? |\d{{1,3}}(?:\.\d)? )?(?:{_SCALE})|(?!one\b(?!-| (?:{_SCALE}|in|out|order)\b))(?:{_WORD}))"
        rf"(?:[- ](?:{_SCALE}|(?<=ty[- ])(?:{_WORD})|(?<=[dn] )(?:and )?(?<!en and )(?:{_WORD})(?<=ty)))*\b",
        _spelt_out,
    ),
    (r"(\d) ?[×x*·] ?10(?:\^\(?([-+]?\d{1,2})\b\)?|(-\d{1,2})\b)", r"\1e\2\3"),
    (r"(?<![\w.])10\^\(?([-+]?\d{1,2})\b\)?", r"1e\1"),
    (r"(?i) ?(?:%|\bper ?cent\b)", "%"),
    (r"(?i)\bmilli-?hartrees?\b|\bmE_?h\b|(?-i:(?<=\d )mH\b)", "mHa"),
    (r"(?i)\bmicro-?hartrees?\b|\b[µu] ?(?:Ha|E_?h|hartrees?)\b", "µHa"),
    (r"(?i)\bnano-?hartrees?\b", "nHa"),
    (r"(?i)\bhartrees?\b(?![- ]fock)|(?-i:\bE_?h\b)|(?<=\d )a\.u\.|\batomic units\b", "Ha"),
    (r"(?i)\b(?:kcal|kilocalories?)(?: ?/ ?| per |[ ·])mole?(?:\^?-1)?", "kcal/mol"),
    (r"(?i)\b(?:kJ|kilojoules?)(?: ?/ ?| per |[ ·])mole?(?:\^?-1)?", "kJ/mol"),
    (r"(?i)\bcm ?\^?\(?-1(?:(?<=\(-1)\))?|\bwavenumbers\b|\b(?:inverse|reciprocal) centimet\w+", "cm-1"),
    (r"(?i)\b(milli|micro)?-?electron-? ?volts?\b", lambda m: {"mil": "m", "mic": "µ"}.get(m[0][:3], "") + "eV"),
    (r"(?i)\b(milli|micro|nano|pico)seconds?\b", lambda m: {"micro": "µ"}.get(m[1], m[1][0].lower()) + "s"),
    (r"(?i)\b(?:J|joules?)(?: ?/ ?| per )mole?\b", "J/mol"),
    (r"(?i)\b(?:cal|calories?)(?: ?/ ?| per )mole?\b", "cal/mol"),
    (r"(?i)\b(a|one|[1-4])[ -](third|quarter|fifth)s?\b(?= of| fewer| less|[,.])", _fraction),
    (r"\bµ (?=s\b|eV\b)", "µ"),
    (r"(?<= )\([1-9]\)(?= [a-zA-Z])", ""),  # the number of an item
    (r"(?<= )[1-9]\)(?= [a-zA-Z])", lambda match: match[0] if "(" in match.string[: match.start()] else ""),
    (r" {2,}", " "),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


def respell(text: str) -> str:
    """`twelve-qubit` becomes `12-qubit`, `1.2 × 10⁻³ hartree` becomes `1.2e-3 Ha`, and a citation becomes `[ref]`."""
    text = text.translate(_LETTERS)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text


@cache
def words(*alternatives: str) -> re.Pattern[str]:
    """A pattern for whole words of any case. In it a space also matches a hyphen, and `...` a short gap."""
    pattern = re.sub(r" (?!-\])", "[ -]", "|".join(alternatives)).replace("...", r"\b[^;]{0,70}?(?<!\w)")
    return re.compile(rf"(?:(?<!\w)|(?=[,∑√→]))(?:{pattern})(?!(?<=[^\W\d])\w)", re.I)
