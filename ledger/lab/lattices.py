"""Lattices and graphs: their sites and bonds."""

import math
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from pathlib import Path

from ledger.records.errors import InputError
from ledger.records.text import read_text

Bond = tuple[int, int, float]

MAX_SITES = 1024
MAX_DENSE_SITES = 128
BOUNDARIES = ("open", "periodic")
LATTICES = "chain:N, square:RxC, triangular:RxC, kagome:RxC, complete:N, regular:N, regular:NxD or random:N"

# A link joins site `a` of a cell to site `b` of the cell (rows, columns) away: (a, b, rows, columns).
_SQUARE = ((0, 0, 0, 1), (0, 0, 1, 0))
_DIAGONALS = ((0, 0, 1, 1), (0, 0, 1, -1))
_CELLS = {  # sites in a cell, nearest links, next-nearest links
    "chain": (1, _SQUARE[:1], ((0, 0, 0, 2),)),
    "square": (1, _SQUARE, _DIAGONALS),
    "triangular": (1, (*_SQUARE, (0, 0, 1, 1)), ((0, 0, 1, -1), (0, 0, 1, 2), (0, 0, 2, 1))),
    "kagome": (
        3,
        ((0, 1, 0, 0), (0, 2, 0, 0), (1, 2, 0, 0), (1, 0, 0, 1), (2, 0, 1, 0), (1, 2, -1, 1)),
        ((1, 2, 0, 1), (2, 1, 1, 0), (1, 0, 1, 0), (1, 0, -1, 1), (2, 0, 0, 1), (2, 0, 1, -1)),
    ),
}


@dataclass(frozen=True)
class Lattice:
    """A weighted graph. Each bond (i, j, weight) has i < j and appears once, even where a short ring closes twice."""

    sites: int
    bonds: tuple[Bond, ...]
    second: tuple[Bond, ...] = ()  # next-nearest neighbours


@lru_cache(256)  # each check of a spec draws its seeds' graphs again
def named_lattice(name: str, boundary: str = "open", seed: int = 0) -> Lattice:
    """The lattice called `name`, with cells numbered row by row. `seed` draws the regular and random graphs."""
    if boundary not in BOUNDARIES:
        raise InputError(f"boundary: {boundary!r} is neither 'open' nor 'periodic'.")
    match = re.fullmatch(r"([a-z]+):(\d{1,9})(?:[x×](\d{1,9}))?", name.lower().replace(" ", ""))
    kind, shape = (match[1], [int(n) for n in match.groups()[1:] if n]) if match else ("", [])
    lengths = {"chain": [1], "complete": [1], "random": [1], "regular": [1, 2]}.get(kind, [2] if kind in _CELLS else [])
    if len(shape) not in lengths:
        raise InputError(f"lattice: {name!r} is not one of {LATTICES}.")
    sites = _CELLS[kind][0] * math.prod(shape) if kind in _CELLS else shape[0]
    limit = MAX_DENSE_SITES if kind in ("complete", "random") else MAX_SITES
    if not 2 <= sites <= limit:
        raise InputError(f"lattice: {name!r} has {sites} sites; it needs 2 to {limit}.")
    if kind in _CELLS:
        rows, columns = [1, *shape][-2:]
        cell, *shells = _CELLS[kind]
        return Lattice(sites, *(_tile(cell, links, rows, columns, boundary == "periodic") for links in shells))
    if boundary == "periodic":
        raise InputError(f"boundary: the graph {name!r} has no edges to join; leave the boundary out.")
    rng = random.Random(seed)
    if kind == "regular":
        return Lattice(sites, _bonds(_regular_pairs(sites, [*shape, 3][1], rng)))
    return Lattice(sites, _bonds(p for p in combinations(range(sites), 2) if kind == "complete" or rng.random() < 0.5))


def given_graph(edges: Sequence[Sequence[object]], places: Sequence[str] | None = None) -> Lattice:
    """The graph of [i, j] or [i, j, weight] rows, with sites counted from 0. `places` names each row in errors."""
    bonds: dict[tuple[int, int], float] = {}
    for index, edge in enumerate(edges):
        place = places[index] if places else f"graph, edge {index + 1}"
        try:
            fields = [] if isinstance(edge, str) else [float(str(field).replace("−", "-")) for field in edge]
            first, second, weight = fields if len(fields) > 2 else [*fields, 1.0]
            if not first.is_integer() or not second.is_integer():
                raise ValueError(edge)
            i, j = sorted((int(first), int(second)))
        except (TypeError, ValueError) as error:
            raise InputError(f"{place}: expected two site numbers and an optional weight, not {edge!r}.") from error
        if not 0 <= i < j < MAX_SITES or not math.isfinite(weight):
            raise InputError(f"{place}: an edge joins two different sites below {MAX_SITES}, with a finite weight.")
        if (i, j) in bonds:
            raise InputError(f"{place}: the edge {i} {j} is given twice. List each edge once.")
        bonds[i, j] = weight
    if not bonds:
        raise InputError("graph: no edges.")
    if min(bonds)[0] > 0:
        raise InputError("graph: no edge meets site 0. Sites are counted from 0; if yours start at 1, subtract 1.")
    return Lattice(max(j for _, j in bonds) + 1, tuple((i, j, w) for (i, j), w in sorted(bonds.items())))


def read_graph(path: Path) -> Lattice:
    """An edge list: one `i j` or `i j weight` a line, apart by spaces or commas; `#` starts a comment."""
    rows = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = re.sub(r"\{(?:'weight': ([^{}]*))?\}", lambda found: found[1] or "1", line)  # as NetworkX writes it
        text = text.partition("#")[0].strip()
        separator = ";" if ";" in text else None if re.search(r"\d\s+[-\d]", text) or "," not in text else ","
        if fields := text.rstrip(",; \t"):
            rows[f"{path}:{number}"] = [field.strip().strip('"') for field in fields.split(separator)]
    first = next(iter(rows), "")
    names = rows.pop(first) if first and not any(re.match(r"-?\d", field) for field in rows[first]) else []
    if any(not name or "weight" in name.lower() for name in names[:2]):  # pandas leaves its row numbers unnamed
        raise InputError(f"{first}: the columns must be two sites and then the weight.")
    weighted = any("weight" in name.lower() for name in names) or any(len(fields) == 3 for fields in rows.values())
    if weighted and (short := [place for place, fields in rows.items() if len(fields) == 2]):
        raise InputError(f"{short[0]}: this edge has no weight. Give every edge one, or have no column of weights.")
    if not rows:
        raise InputError(f"{path}: holds no edges.")
    return given_graph(list(rows.values()), list(rows))


def matchings(bonds: Iterable[Bond]) -> list[list[Bond]]:
    """The bonds split greedily, in order, into sets that share no site, so that each set is one layer of gates."""
    layers: list[tuple[set[int], list[Bond]]] = []
    for bond in bonds:
        layer = next((layer for layer in layers if layer[0].isdisjoint(bond[:2])), None)
        if layer is None:
            layers.append(layer := (set(), []))
        layer[0].update(bond[:2])
        layer[1].append(bond)
    return [members for _, members in layers]


def sublattice(sites: int, bonds: Sequence[Bond]) -> int | None:
    """A bit mask of sites that positive bonds leave and negative bonds do not, or None if the graph is frustrated."""
    side: dict[int, bool] = {}
    weights = neighbours(sites, bonds)
    for root in range(sites):
        queue = [] if root in side else [root]
        side.setdefault(root, False)
        for site in queue:
            for other, weight in weights[site].items():
                wanted = side[site] ^ (weight > 0)
                if other not in side:
                    queue.append(other)
                if side.setdefault(other, wanted) != wanted:
                    return None
    return sum(1 << site for site, marked in side.items() if marked)


def neighbours(sites: int, bonds: Sequence[Bond]) -> list[dict[int, float]]:
    """For each site, the weight of its bond to each neighbour."""
    weights: list[dict[int, float]] = [{} for _ in range(sites)]
    for i, j, weight in bonds:
        if weight:
            weights[i][j] = weights[j][i] = weight
    return weights


def _bonds(pairs: Iterable[tuple[int, int]]) -> tuple[Bond, ...]:
    return tuple(dict.fromkeys((min(i, j), max(i, j), 1.0) for i, j in pairs if i != j))


def _tile(cell: int, links: Sequence[tuple[int, ...]], rows: int, columns: int, periodic: bool) -> tuple[Bond, ...]:
    return _bonds(
        (cell * (r * columns + c) + a, cell * ((r + down) % rows * columns + (c + right) % columns) + b)
        for (a, b, down, right), r, c in product(links, range(rows), range(columns))
        if periodic or (0 <= r + down < rows and 0 <= c + right < columns)
    )


def _regular_pairs(sites: int, degree: int, rng: random.Random) -> list[tuple[int, int]]:
    """A ring of the right degree, randomised by swapping the ends of two edges at a time."""
    if not 0 < degree < min(sites, 33) or sites * degree % 2:
        raise InputError(
            f"lattice: regular:{sites}x{degree} needs a degree below {min(sites, 33)} and an even product."
        )
    steps = [*range(1, degree // 2 + 1), *[sites // 2] * (degree % 2)]
    edges = [bond[:2] for bond in _bonds((i, (i + step) % sites) for step in steps for i in range(sites))]
    present = set(edges)
    for _ in range(30 * len(edges)):
        m, n = (int(rng.random() * len(edges)) for _ in range(2))
        (a, b), (c, d) = edges[m], edges[n][:: 1 if rng.random() < 0.5 else -1]
        new = (min(a, c), max(a, c)), (min(b, d), max(b, d))
        if len({a, b, c, d}) == 4 and present.isdisjoint(new):
            present ^= {edges[m], edges[n], *new}
            edges[m], edges[n] = new
    return sorted(edges)
