"""Small charts as SVG text. The same numbers always give the same bytes, and the colours suit light and dark pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from ledger.records.markdown import one_line

_COLOURS = ("#2f81f7", "#d9730d", "#2da44e", "#a371f7", "#e5534b", "#1b9aaa", "#787f88")
_DASHES = ("none", "7 3", "2 3")  # so that colour is never the only difference
_INK = "#787f88"
_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT, _ROW = 640, 72, 612, 240, 18
_MOST_MARKERS = 12
_TINY = 1e-300  # an axis on a smaller scale would underflow


@dataclass(frozen=True)
class Series:
    """Points on a line. `low` and `high`, where given, bound a band around it, or a bar on a single point."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


@dataclass(frozen=True)
class _Axis:
    """Maps values to pixels. On a logarithmic axis, `first` and `last` are exponents."""

    first: float
    last: float
    ticks: Sequence[float]
    log: bool
    pixels: tuple[float, float]

    def __call__(self, value: float) -> str:
        if self.log:
            value = max(math.log10(value), self.first) if value > 0 else self.first
        start, end = self.pixels
        return f"{start + (end - start) * (value - self.first) / (self.last - self.first):.1f}"


def _axis(values: Sequence[float], log: bool, pixels: tuple[float, float]) -> _Axis:
    """Round ends and about five ticks. A logarithmic axis that would span less than a decade is linear instead."""
    positive = [value for value in values if value > _TINY]
    if log and positive and max(positive) >= 10 * min(positive):
        first, last = math.floor(math.log10(min(positive))), math.ceil(math.log10(max(positive)))
        powers = range(last, first - 1, -math.ceil((last - first) / 6))
        return _Axis(first, last, [10.0**power for power in powers], True, pixels)
    low, high = min(values, default=0.0), max(values, default=1.0)
    if high - low <= max(1e-5 * abs(high), _TINY):
        margin = abs(high) / 10 if abs(high) > _TINY else 1
        low, high = low - margin, high + margin
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= (high - low) / 6)
    step = max(step, 1) if all(value == int(value) for value in values) else step
    ticks = [step * k for k in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
    return _Axis(ticks[0], ticks[-1], ticks, False, pixels)


def _text(x: object, y: object, words: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(one_line(words)[:90])}</text>'


def _marks(series: Series, index: int, x: _Axis, y: _Axis) -> list[str]:
    colour, dash = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]

    def points(values: Sequence[float]) -> list[str]:
        return [f"{x(a)},{y(b)}" for a, b in zip(series.x, values, strict=True)]

    level = 37 + _ROW * index
    marks = [_text(_LEFT + 32, level + 4, series.label, 'text-anchor="start"')]
    joined = len(series.x) > 1
    if series.low and joined:
        outline = " ".join(points(series.low) + points(series.high)[::-1])
        marks.append(f'<polygon points="{outline}" fill="{colour}" fill-opacity="0.2"/>')
    elif series.low:
        bars = " ".join(f"M{a} L{b}" for a, b in zip(points(series.low), points(series.high), strict=True))
        marks.append(f'<path d="{bars}" stroke="{colour}" stroke-width="2"/>')
    if joined:
        path = f"M{_LEFT},{level} h24 M{' '.join(points(series.y))}"
        marks.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"/>')
    if len(series.x) <= _MOST_MARKERS:
        dots = " ".join(f"M{point} h0.01" for point in [f"{_LEFT + 12},{level}", *points(series.y)])
        shape = ("round", "square")[index % 2]
        marks.append(f'<path d="{dots}" stroke="{colour}" stroke-width="7" stroke-linecap="{shape}"/>')
    return marks


def chart(
    series: Sequence[Series], *, title: str, x_label: str, y_label: str, log_x: bool = False, log_y: bool = False
) -> str:
    """An SVG document with a legend. On a logarithmic axis, values of zero or less sit on its lower edge."""
    top = 40 + _ROW * len(series)
    bottom = top + _PLOT_HEIGHT
    x = _axis([value for one in series for value in one.x], log_x, (_LEFT, _RIGHT))
    y = _axis([value for one in series for value in (*one.y, *one.low, *one.high)], log_y, (bottom, top))
    grid = [f"M{x(tick)},{top} V{bottom}" for tick in x.ticks] + [f"M{_LEFT},{y(tick)} H{_RIGHT}" for tick in y.ticks]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 46}" '
        f'viewBox="0 0 {_WIDTH} {bottom + 46}" role="img" font-family="sans-serif" font-size="13" fill="{_INK}">',
        f"<title>{escape(one_line(title))}</title>",
        _text(_LEFT, 18, title, 'font-weight="bold"'),
        f'<path d="{" ".join(grid)}" stroke="{_INK}" stroke-opacity="0.25"/>',
        *(_text(x(tick), bottom + 18, f"{tick:g}") for tick in x.ticks),
        *(_text(_LEFT - 8, y(tick), f"{tick:g}", 'text-anchor="end" dy="4"') for tick in y.ticks),
        _text((_LEFT + _RIGHT) // 2, bottom + 38, x_label),
        _text(-(top + bottom) // 2, 13, y_label, 'text-anchor="middle" transform="rotate(-90)"'),
        *(mark for index, one in enumerate(series) for mark in _marks(one, index, x, y)),
        "</svg>\n",
    ]
    return "\n".join(parts)
