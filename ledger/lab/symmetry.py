"""The symmetries of a weighted graph, and the projectors that they give."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ledger.lab.lattices import Bond, neighbours

Permutation = tuple[int, ...]  # sends site i to site permutation[i]

MAX_ORDER = 512


@dataclass(frozen=True)
class Projector:
    """The mean of character × permutation over a group. The characters are all the integers ±1, or all complex."""

    group: tuple[Permutation, ...]
    character: tuple[complex, ...]


def automorphisms(sites: int, bonds: Sequence[Bond], limit: int = MAX_ORDER) -> list[Permutation]:
    """The permutations of sites that keep every weighted bond, sorted, so the identity is first.

    Where there are more than `limit`, this is the subgroup that fixes as few of the first sites as will bring it under.
    """
    weights = neighbours(sites, bonds)
    order = [0]
    while len(order) < sites:  # the most constrained site next, so that dead ends show early
        order.append(max((s for s in range(sites) if s not in order), key=lambda s: len(weights[s].keys() & order)))
    kinds = [sorted(row.values()) for row in weights]

    def extend(images: list[int], found: list[Permutation]) -> None:
        if len(images) == sites:
            found.append(tuple(image for _, image in sorted(zip(order, images, strict=True))))
            return
        site = order[len(images)]
        wanted = {images[k]: weights[site][s] for k, s in enumerate(order[: len(images)]) if s in weights[site]}
        for image in weights[next(iter(wanted))] if wanted else range(sites):
            if len(found) > limit or image in images or kinds[image] != kinds[site]:
                continue
            if wanted == {other: weight for other, weight in weights[image].items() if other in images}:
                extend([*images, image], found)

    fixed = 0
    while True:
        found: list[Permutation] = []
        extend(order[:fixed], found)
        if len(found) <= limit:
            return sorted(found)
        fixed += 1


def projectors(group: Sequence[Permutation]) -> list[Projector]:
    """A projector for each real irreducible representation, the trivial one first, so that one reaches each level.

    A one-dimensional representation gives the whole group. A larger one gives the largest subgroup found that
    multiplies one of its vectors by ±1 or, if that subgroup is more than twice as large, by any phase: a momentum.
    """
    rng, phase_rng, elements = np.random.default_rng(0), np.random.default_rng(1), np.array(group)
    code = rng.integers(2**50, size=elements.shape[1])
    order = np.argsort(elements @ code)
    table = order[np.searchsorted((elements @ code)[order], [g[elements] @ code for g in elements])]  # of g after h
    # A random symmetric mix of right multiplications commutes with every left one, so each of its eigenspaces
    # carries one irreducible representation (Dixon 1970).
    mix = np.zeros(table.shape)
    mix[np.arange(len(table))[:, None], table] = rng.normal(size=len(table))
    values, vectors = np.linalg.eigh(mix + mix.T)
    found: dict[tuple[float, ...], Projector] = {}
    for space in np.split(vectors, np.flatnonzero(np.diff(values) > 1e-9) + 1, axis=1):
        matrices = space.T @ space[table]
        traces = tuple(np.trace(matrices, axis1=1, axis2=2).round(5).tolist())
        if traces not in found:
            tries = 1 if space.shape[1] == 1 else 8
            signs = max((_eigenvalues(matrices, rng, real=True) for _ in range(tries)), key=len)
            phases = max((_eigenvalues(matrices, phase_rng, real=False) for _ in range(2 * tries)), key=len)
            chosen = phases if len(phases) > 2 * len(signs) else signs
            found[traces] = Projector(tuple(group[g] for g in chosen), tuple(chosen.values()))
    return list(dict.fromkeys(found[traces] for traces in sorted(found, key=lambda t: (-t[0], t), reverse=True)))


def _eigenvalues(matrices: np.ndarray, rng: np.random.Generator, real: bool) -> dict[int, complex]:
    """Narrows the space to an eigenspace of one element after another; gives each element that ends as a number."""
    space: np.ndarray = np.eye(matrices.shape[1])
    for g in rng.permutation(len(matrices)):
        if space.shape[1] == 1:
            break
        phases = (
            [1, -1] if real else sorted(set(_roots(np.linalg.eigvals(matrices[g]), len(matrices))), key=cmath.phase)
        )
        for phase in rng.permutation(np.array(phases)):
            part = space.conj().T @ matrices[g] @ space / phase
            values, vectors = np.linalg.eigh((part + part.conj().T) / 2)
            if (kept := values > 1 - 1e-7).any():
                space = space @ vectors[:, kept]
                break
    means = np.trace(space.conj().T @ matrices @ space, axis1=1, axis2=2) / space.shape[1]
    members = np.flatnonzero(abs(means) > 1 - 1e-7)
    roots = _roots(means[members], len(matrices))
    return {g: round(root.real) if real else root for g, root in zip(members.tolist(), roots, strict=True)}


def _roots(values: np.ndarray, order: int) -> list[complex]:
    """The nearest roots of unity of that order, which rids the values of rounding."""
    turns = np.rint(np.angle(values) / cmath.tau * order) % order
    return list(np.exp(1j * cmath.tau * turns / order).round(15).tolist())
