"""The front as a LaTeX picture, which needs no package and no other file, and which verification draws again."""

import math
from itertools import count, pairwise

from ledger.records.archive import Archive
from ledger.writing.tex import text

_NAMES = {
    "search": "Search",
    "llm": "Model proposals",
    "hardware-efficient": "Hardware-efficient",
    "hamiltonian-variational": "Hamiltonian-variational",
    "exchange": "Exchange",
    "mps": "MPS",
    "uccsd": "UCCSD",
    "adapt": "ADAPT",
}
#: Okabe and Ito's colours, each with a marker of its own for print in grey.
_STYLES = [
    ("D55E00", r"\bullet"),
    ("0072B2", r"\blacktriangle"),
    ("009E73", r"\blacksquare"),
    ("CC79A7", r"\blacklozenge"),
    ("E69F00", r"\blacktriangledown"),
    ("56B4E9", r"\bigstar"),
    ("000000", r"\circ"),
]
_LEFT, _BOTTOM, _WIDTH, _HEIGHT = 40, 28, 205, 160  # in points
_MOST_LINEAR = 60  # CNOTs
_DEPTH = 5  # the axis ends this many decades below the target


def method_name(method: str, in_sentence: bool = False) -> str:
    """As TeX."""
    name = _NAMES.get(method) or text(method)
    return name.lower() if in_sentence and method in ("hardware-efficient", "exchange") else name


def measured(archive: Archive) -> Archive:
    """With only the rows that did not fail, and that have an error and a count of CNOTs."""
    rows = [row for row in archive.rows if None not in map(row.metric, ("energy_error_ha", "cnots"))]
    return archive.model_copy(update={"rows": [row for row in rows if not row.has_failed]})


def picture(archive: Archive) -> str:
    """The lowest error of each method against the number of CNOTs. Empty if no row has both."""
    if not (curves := measured(archive).staircases()):
        return ""
    target = abs(archive.target_error_ha or 1e-3)
    errors = [target, *(error for points in curves.values() for _, error in points)]
    low = math.floor(math.log10(max(min(errors) / 2, target / 10**_DEPTH)))
    high = math.ceil(math.log10(max(errors) * 1.2))
    most = max(1, *(cnots for points in curves.values() for cnots, _ in points))
    step = next(s for power in count() for digit in (1, 2, 5) if (s := digit * 10**power) * 7 >= most)
    is_log = most > _MOST_LINEAR
    right = 2 * most if is_log else step * (most // step + 1)
    ticks = [0, *(10**power for power in range(len(str(right))))] if is_log else range(0, right + 1, step)

    def x(cnots: float) -> float:
        return _LEFT + _WIDTH * (math.log1p(cnots) / math.log1p(right) if is_log else cnots / right)

    def y(error: float) -> float:
        return _BOTTOM + _HEIGHT * (math.log10(max(error, 10.0**low)) - low) / (high - low)

    parts = [_put(_LEFT, _BOTTOM, rf"\framebox({_WIDTH},{_HEIGHT}){{}}")]
    for cnots in ticks:
        parts += [_rule(x(cnots), _BOTTOM, 0, 3), _label(x(cnots), _BOTTOM - 8, str(cnots))]
    for power in range(low, high + 1, 1 + (high - low) // 11):
        parts += [_rule(_LEFT, y(10.0**power), 3, 0), _label(_LEFT - 3, y(10.0**power), f"$10^{{{power}}}$", "r")]
    parts += [
        _label(_LEFT + _WIDTH / 2, 5, "CNOT gates (logarithmic)" if is_log else "CNOT gates"),
        _label(0, _BOTTOM + _HEIGHT + 9, "Energy error", "l"),
    ]
    if archive.target_error_ha:
        parts.append(rf"\multiput({_LEFT},{y(target):.1f})(5,0){{{_WIDTH // 5}}}{{\rule{{2.5pt}}{{0.4pt}}}}")
        parts.append(_label(_LEFT + 5, y(target) - 6, "target", "l"))
    methods = sorted(curves, key=lambda method: (method not in ("search", "llm"), method != "search", method))
    for index, method in reversed(list(enumerate(methods))):  # the search is drawn on top
        colour, symbol = _STYLES[index % len(_STYLES)]
        marker = f"${symbol}$" if symbol in (r"\bullet", r"\circ") else rf"$\scriptstyle{symbol}$"
        points, level = [(x(cnots), y(error)) for cnots, error in curves[method]], _BOTTOM + _HEIGHT - 6 - 12 * index
        drawn = [_label(*point, marker) for point in (*points, (_LEFT + _WIDTH + 10, level))]
        for (x0, y0), (x1, y1) in pairwise(points):
            drawn += [_rule(x0, y0, x1 - x0, 0), _rule(x1, y1, 0, y0 - y1)]
        parts += [rf"\color[HTML]{{{colour}}}" + "".join(drawn) + r"\color{black}"]
        parts.append(_label(_LEFT + _WIDTH + 17, level, method_name(method), "l"))
    return "\n".join([rf"\begin{{picture}}(345,{_BOTTOM + _HEIGHT + 16})\footnotesize", *parts, r"\end{picture}"])


def _put(x: float, y: float, content: str) -> str:
    return rf"\put({x:.1f},{y:.1f}){{{content}}}"


def _label(x: float, y: float, content: str, side: str = "c") -> str:
    return _put(x, y, rf"\makebox(0,0)[{side}]{{{content}}}")


def _rule(x: float, y: float, width: float, height: float) -> str:
    return _put(x - 0.3, y - 0.3, rf"\rule{{{width + 0.6:.1f}pt}}{{{height + 0.6:.1f}pt}}")
