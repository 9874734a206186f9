"""From a manuscript's words and formula to the Hamiltonians that it may mean.

What the text leaves open (the boundary, Pauli matrices or spins) gives several readings.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ledger.audit.quantities import NUMBER
from ledger.audit.spelling import words

MAX_QUBITS = 20
#: A sum of products: (letters, reach) -> coefficient. `("ZZ", 1)` acts on each bond and `("X", 0)` on each site.
Terms = dict[tuple[str, int], float]
_Polynomial = dict[tuple[tuple[str, str], ...], float]  # a product of (letter, site) -> coefficient

MODEL = words(r"ising|tfim|heisenberg|xx[xz]?|xy|hubbard|j_?1 j_?2|(?-i:H_?2|LiH)|molecular hydrogen|lithium hydride")
_UNMODELLED = words(
    r"disorder\w*|random (?:coupl|field|bond)\w*|long range|spin (?:1|3/2)(?!/2)|kagome|triangular|honeycomb"
    r"|all to all|fully connected|complete graph|heavy hex\w*|staggered|dimeri[sz]ed|impurity|cubic|anti ?periodic"
    r"|twisted|cylind\w+"
)
_SYMBOL = r"(?:[Dd]elta|[Gg]amma|lambda|J_?[12xyz]|h_?[xz]|[JhgBUtΔδΓλ])"
_SITE = r"(?:_?[({]?(?P<site>[ijkln](?: ?\+ ?[12])?|[ijk])(?![a-z]{2})(?:(?<=\d)[)}])?)"
_TOKEN = re.compile(
    r" *(?:(?P<sum>(?:∑|[Ss]um(?![a-z]))(?: ?_? ?(?:\((?:[^()]|\([^()]*\)){1,14}\)(?<![XYZ]\))|[<⟨]+[^>⟩]{1,6}[>⟩]+"
    r"|[ijkln](?: ?= ?[01])?(?![a-z_])))?(?:\^(?:\([^()]*\)|\w+(?:-1)?))?)"
    rf"|(?P<operator>(?:σ|sigma|S|[XYZ])(?:\^?\(?[xyz]\)?(?![a-z]{{2}})|_[xyz](?=\^|_))?){_SITE}?(?:\^(?P<axis>[xyz]))?"
    rf"|(?P<number>{NUMBER})|(?P<symbol>{_SYMBOL})(?![a-z]{{2}}|_)|(?P<mark>[-+*/·⊗()\[\]]))"
)


@dataclass(frozen=True)
class Reading:
    """One Hamiltonian: `problem` for the lab as it is or, with `terms`, only for its lattice."""

    description: str
    problem: dict[str, Any]
    sites: int = 1
    terms: Terms | None = None
    scale: float = 1.0
    products: tuple[tuple[float, str], ...] = ()  # for a Hamiltonian that is written out in full


@lru_cache(maxsize=1)
def readings(text: str) -> list[Reading]:
    """Empty unless the respelt text specifies one small system."""
    if written := _written_out(text):
        return [written]
    if _UNMODELLED.search(text):
        return []
    if not (shape := _lattice(text)) or re.search(r"STO-?3G", text):
        return _molecule(text)
    lattice, sites = shape
    is_open = re.search(r"(?i)\bopen\b(?! (?:question|problem|source))|\bOBC\b|free (?:ends|boundar)", text)
    is_closed = re.search(r"(?i)(?<!non-)\bperiodic|\bring\b|\bPBC\b|torus|closed chain", text)
    boundaries = ["open"] if is_open and not is_closed else ["periodic"] if is_closed and not is_open else []
    values, found = _values(text), []
    for boundary in boundaries or ["open", "periodic"]:
        problem, where = {"lattice": lattice, "boundary": boundary}, f"{boundary} {_shape(lattice)}"
        if re.search("(?i)hubbard", text):
            found += _hubbard(text, values, problem, sites, where)
            continue
        for terms in _spin_terms(text, values):
            formula = " ".join(f"{c:+g}·Σ{letters}{'′' if reach == 2 else ''}" for (letters, reach), c in terms.items())
            found.append(Reading(f"H = {formula} on the {where}", problem, sites, terms))
    return found


def _written_out(text: str) -> Reading | None:
    """`H = Z0 Z1 + 0.5 X0`, on numbered qubits."""
    term = (
        rf" ?([-+]?) ?(?:({NUMBER})[ *·]*)?((?:[IXYZ]_?\d\d?(?!\d)[ ⊗]?)+|(?<=\d )I\b|(?<=[\d ])(?<![-+=] )(?= ?[-+]))"
    )
    text = _multiplied_out(text)
    formulas = re.findall(rf"\bH ?=((?>{term}){{2,40}}+) ?(?:[,.;](?!\d)|(?:on|with|where|for|acting|in)\b)", text)
    if len(formulas) != 1 or re.search("(?i)(?<!without )(?<!excluding )nuclear|offset", text):
        return None
    products = [
        (float(f"{sign}{number or 1}"), re.findall(r"([XYZ])_?(\d+)", letters))
        for sign, number, letters in re.findall(term, formulas[0][0])
        if number or letters
    ]
    qubits = sorted({site for _, factors in products for _, site in factors})
    terms = tuple((c, " ".join(f"{letter}{qubits.index(site)}" for letter, site in factors)) for c, factors in products)
    return (
        Reading(f"H ={formulas[0][0].rstrip()}", {}, len(qubits), products=terms)
        if 0 < len(qubits) <= MAX_QUBITS
        else None
    )


def _multiplied_out(text: str) -> str:
    """`-h (X0 + X1)` with h = 2 becomes `-2 X0 -2 X1`."""
    values = _values(text)

    def spread(match: re.Match[str]) -> str:
        factor = float(match[2]) if match[2] else values.get(_name(match[3])) if match[3] else 1.0
        products = match[4].strip("()").split("+")
        return (
            match[0]
            if factor is None
            else "".join(f" {factor * (-1 if match[1] == '-' else 1):+} {p.strip()}" for p in products) + " "
        )

    product = r"(?:[XYZ]_?\d\d?(?!\d) ?)+"
    pattern = rf"(?:([-+])|(?<==)) ?(?:({NUMBER})|({_SYMBOL}))?[ *·]*(\({product}(?:\+ ?{product})*\)|{product})"
    return re.sub(" +", " ", re.sub(pattern, spread, text))


def _molecule(text: str) -> list[Reading]:
    names = {"H2": r"\bH_?2\b|(?i:molecular hydrogen|hydrogen molecule)", "LiH": r"\bLiH\b|(?i:lithium hydride)"}
    found = [name for name, spelling in names.items() if re.search(spelling, text)]
    if len(found) != 1 or not re.search(r"(?i)STO-?3G", text) or re.search(r"6-31|cc-pV|STO-?6G|def2", text):
        return []
    return [Reading(f"{found[0]} in STO-3G at equilibrium", {"molecule": found[0]})]


def _lattice(text: str) -> tuple[str, int] | None:
    grids = {
        (int(a), int(b)) for a, b in re.findall(r"(?<![\w.])([1-9])[ -]?(?:[×x]|by)[ -]?(\d\d?)(?![\w.]\d|\d)", text)
    }
    counted = (
        r"(?<![\w./])(\d+)[ -](?:spin-1/2 |coupled |lattice )?(?:spin|site|qubit|particle)s?\b(?! (?:device|proc))"
    )
    listed = re.search(r"\d(?:,| and| to| or) \d+[ -](?:spin|site|qubit)|\b[NLn] ?= ?\d+(?:,| and| to) \d", text)
    sizes = {
        int(n)
        for n in re.findall(counted, text) + re.findall(r"(?:(?<!_\()\b[NLn] ?= ?|\blength )(\d+)\b(?!\.\d)", text)
    }
    if not sizes and (limits := {int(n) for n in re.findall(r"(?:∑|sum)_\(\w=1\)\^(\d+)", text)}):
        sizes = {max(limits) + (len(limits) == 1 and "open" in text)}
    if len(grids) == 1:
        rows, columns = grids.pop()
        return (f"square:{rows}x{columns}", rows * columns) if rows * columns <= MAX_QUBITS else None
    if re.search(r"(?i)hubbard", text):
        sizes = {2} if "dimer" in text else {n for n in sizes if n % 2 or n // 2 not in sizes}
    if grids or listed or len(sizes) != 1 or re.search(r"(?i)ladder|square lattice|2-dimensional|\b2D\b", text):
        return None
    size = sizes.pop()
    return (f"chain:{size}", size) if 2 <= size <= MAX_QUBITS else None


def _shape(lattice: str) -> str:
    kind, _, size = lattice.partition(":")
    return f"chain of {size} sites" if kind == "chain" else f"{size} square lattice"


def _name(symbol: str) -> str:
    return {"delta": "Δ", "δ": "Δ", "gamma": "Γ", "lambda": "λ"}.get(symbol.lower(), symbol.replace("_", ""))


def _values(text: str) -> dict[str, float | None]:
    """`J = h = 1` and `h/J = 0.5`. A symbol with several values has None."""
    values: dict[str, float | None] = {}
    pattern = (
        rf"(?<![\w/])((?:{_SYMBOL}(?: ?/ ?{_SYMBOL})? ?= ?)+)([-+]?{NUMBER})(?:/(\d+))?( ?[Jt]\b)?((?:,| and"
        r"| to) \d+\.?\d*(?![\w -]*[a-z]))?"
    )
    for match in sorted(re.finditer(pattern, text), key=lambda match: "/" in match[1] or bool(match[4])):
        for name in re.findall(rf"{_SYMBOL}(?: ?/ ?{_SYMBOL})?", match[1]):
            symbol, _, unit = (_name(part.strip()) for part in name.partition("/"))
            unit = unit or (match[4] or "").strip()
            value = float(match[2]) / (int(match[3] or 1) or 1) * ((values.setdefault(unit, 1.0) or 0) if unit else 1)
            values[symbol] = None if match[5] or values.get(symbol, value) != value else value
    if field := re.search(rf"field(?: strength)? (?:of|is|set to|equal to) ({NUMBER})", text):
        values.setdefault("h", float(field[1]))
    if re.search(r"(?i)critical|unit (?:coupling|field)|(?:all|both) (?:couplings|coefficients)|h ?= ?J\b", text):
        for symbol in ("h", "g", "Γ"):
            values.setdefault(symbol, values.get("J", 1.0))
    return {"J": 1.0, "J1": 1.0, "t": 1.0} | values


def _hubbard(
    text: str, values: dict[str, float | None], problem: dict[str, Any], sites: int, where: str
) -> list[Reading]:
    u, t = values.get("U"), values["t"]
    is_plain = not re.search(r"(?i)chemical potential|µ|extended|bose|1/2\)|particle-hole|next-nearest", text)
    is_half_filled = re.search(rf"(?i)half[ -]fill|\b{sites} (?:electrons|fermions)", text)
    if u is None or not t or 2 * sites > MAX_QUBITS or not is_plain or not is_half_filled:
        return []
    description = f"the half-filled Hubbard model with t = {t:g} and U = {u:g} on the {where}"
    return [Reading(description, problem | {"model": "hubbard", "u": u / abs(t)}, sites, scale=abs(t))]


def _spin_terms(text: str, values: dict[str, float | None]) -> Iterator[Terms]:
    is_pauli = re.search(r"(?i)pauli (?:matri|operator|convention|form|normali)", text)
    is_spin = re.search(r"(?i)spin(?:-1/2|-half|-1-half)? operators|S\S* ?= ?(?:σ|sigma)\S*/2|eigenvalues ±1/2", text)
    spins = [0.5] if is_spin else [1.0] if is_pauli else [0.5, 1.0]
    if formula := re.search(r"\b[HĤ](?:_\w+)? ?= ?(?=[^,;]{0,30}(?:∑|[Ss]um))", text):
        # The letter S means a spin, unless the text says that it is a Pauli matrix.
        spin = 1.0 if is_pauli and not is_spin and not re.search("σ|sigma|/2|half", text) else 0.5
        if terms := _formula(text, formula.end(), values, spin):
            yield terms
        return
    j, h, delta = values["J"], values.get("h", values.get("g", values.get("Γ"))), values.get("Δ")
    if j is None or re.search(r"(?i)longitudinal|J_?2|next-nearest", text):
        return
    for spin in spins:
        if re.search(r"(?i)transverse|TFIM", text) and h is not None:
            yield {("ZZ", 1): -j * spin**2, ("X", 0): -h * spin}
        elif (
            re.search(r"(?i)heisenberg|xxz", text) and "field" not in text and (delta is not None or "XXZ" not in text)
        ):
            zz = 1.0 if delta is None else delta
            yield {("XX", 1): j * spin**2, ("YY", 1): j * spin**2, ("ZZ", 1): j * zz * spin**2}


def _formula(text: str, at: int, values: dict[str, float | None], spin: float) -> Terms | None:
    """None unless all of it is understood."""
    tokens = []
    while token := _TOKEN.match(text, at):
        tokens.append(token)
        at = token.end()
    if not re.match(r" ?(?:[,.;:]|$|\(?[a-z]{2,}\b(?![_^(]))", text[at:]):
        return None
    if len(tokens) > 3 and tokens[-2]["number"] and tokens[-3]["mark"] == "(":  # the equation's number
        del tokens[-3:]
    while tokens and tokens[-1]["mark"] == "(":
        tokens.pop()
    try:
        polynomial, end = _sum(tokens, 0, values, spin)
    except (ValueError, ZeroDivisionError, RecursionError):
        return None
    terms: Terms = {}
    for factors, coefficient in polynomial.items():
        sums = [site for letter, site in factors if letter == "∑"]
        letters, sites = "".join(f[0] for f in factors if f[0] != "∑"), [f[1] for f in factors if f[0] != "∑"]
        is_bond = len(letters) == 2 and letters[0] == letters[1] and (sites[0] != sites[1] or not sites[0])
        if len(sums) != 1 or not (is_bond or letters in ("X", "Y", "Z")) or re.search(r"i ?[<≠] ?j", sums[0]):
            return None
        reach = len(letters) - 1 + (is_bond and ("2" in sites[1] or bool(re.search("<<|⟨⟨", sums[0]))))
        for spelt in ("XX", "YY", "ZZ") if letters == "SS" else (letters,):
            terms[spelt, reach] = terms.get((spelt, reach), 0.0) + coefficient
    return terms if end == len(tokens) and any(reach for _, reach in terms) else None


def _sum(
    tokens: Sequence[re.Match[str]], at: int, values: dict[str, float | None], spin: float
) -> tuple[_Polynomial, int]:
    """Multiply out from `at` to the closing bracket. A summation sign is a factor like any other."""
    total: _Polynomial = {}
    term: _Polynomial = {}
    divides = False
    while at < len(tokens) and tokens[at]["mark"] not in (")", "]"):
        token, factor = tokens[at], None
        if token["mark"] in ("+", "-"):
            total |= {key: total.get(key, 0.0) + value for key, value in term.items()}
            term = {(): -1.0 if token["mark"] == "-" else 1.0}
        elif token["mark"] in ("(", "["):
            factor, at = _sum(tokens, at + 1, values, spin)
        elif token["sum"]:
            factor = {(("∑", token["sum"]),): 1.0}
        elif name := token["operator"]:
            axis = token["axis"] or next(iter(re.findall("[xyzXYZ]", name)), "S")
            factor = {((axis.upper(), token["site"] or ""),): spin if name[0] == "S" else 1.0}
        elif not token["mark"]:
            value = float(token["number"]) if token["number"] else values.get(_name(token["symbol"]))
            if value is None:
                raise ValueError("a coefficient has no value")
            factor = {(): 1 / value if divides else value}
        if factor:
            term = {a + b: x * y for a, x in (term or {(): 1.0}).items() for b, y in factor.items()}
            if len(term) > 50 or (divides and token["mark"]):
                raise ValueError("not a lattice model")
        divides, at = token["mark"] == "/", at + 1
    return total | {key: total.get(key, 0.0) + value for key, value in term.items()}, at
