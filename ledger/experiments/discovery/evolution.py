"""An evolutionary search over circuits of RY and CNOT, with one niche for each number of CNOTs.

A circuit is held as a product state and a list of links. A link is a CNOT between two RYs on each of its qubits that
undo one another, which makes it a reflection about a product of two one-qubit states. So a link can be added, moved
or dropped while the others keep their meaning, and a child starts near its parent.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from ledger.experiments.discovery.fitting import Fit, Trainer
from ledger.experiments.discovery.hamiltonians import EXACT
from ledger.experiments.discovery.symmetry import Space, lowest_basis_state, tapered
from ledger.lab import Circuit, Gate

MAX_LINKS = 80
BEYOND = 3  # niches kept above the first that reaches the target
TEMPERATURE = 0.15  # of the logarithm of the error, when a niche's walker takes a worse child
ISLAND = 25_000  # evaluations, after which a fresh population gains more than an old one
ISLANDS_SHARE = 0.7
TRIES = 10  # angles tried for a new link
MOVES = ("add", "add", "add-twice", "drop", "drop", "replace", "replace", "move", "shake")


class Link(NamedTuple):
    control: int
    target: int
    control_angle: float = 0.0
    target_angle: float = 0.0


@dataclass(frozen=True)
class Genome:
    """`turns` has the angle of each qubit in the product state."""

    turns: tuple[float, ...]
    links: tuple[Link, ...] = ()
    error: float = math.inf


def express(genome: Genome, space: Space) -> tuple[Circuit, np.ndarray]:
    """The circuit, in which neighbouring RYs are merged, and its angles."""
    gates, angles = [Gate("x", (q,)) for q in space.ones], list[float]()
    pending = list(genome.turns)

    def turn(qubit: int, angle: float) -> None:
        gates.append(Gate("ry", (qubit,), len(angles)))
        angles.append(pending[qubit] + angle)
        pending[qubit] = -angle

    for link in genome.links:
        turn(link.control, link.control_angle)
        turn(link.target, link.target_angle)
        gates.append(Gate("cx", link[:2]))
    for qubit in space.free:
        turn(qubit, 0.0)
    return Circuit(len(pending), (*gates, *(Gate("cx", pair) for pair in space.tail))), np.array(angles)


def _with_angles(genome: Genome, space: Space, angles: np.ndarray, error: float) -> Genome:
    """The inverse of `express`."""
    values, turns = angles.tolist(), [0.0] * len(genome.turns)
    for qubit in reversed(space.free):
        turns[qubit] = values.pop()
    links = []
    for control, target, *_ in reversed(genome.links):
        links.append(Link(control, target, -turns[control], -turns[target]))
        turns[target] += values.pop()
        turns[control] += values.pop()
    return Genome(tuple(turns), tuple(reversed(links)), error)


def _lifted(genome: Genome, space: Space) -> Genome:
    """The same state, with the space's fixed gates set free."""
    turns = tuple(math.pi if q in space.ones else turn for q, turn in enumerate(genome.turns))
    return Genome(turns, (*genome.links, *(Link(*pair) for pair in space.tail)), genome.error)


@dataclass
class _Population:
    """For each number of links, the best genome so far and a walker that may be worse."""

    trainer: Trainer
    space: Space
    best: dict[int, Genome] = field(default_factory=dict)
    walkers: dict[int, Genome] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.rng = self.trainer.rng
        self.pairs = list(combinations(self.space.free, 2))
        bonds = [] if self.space.tail else [(a, b) for a, b, _ in self.trainer.system.problem.bonds]
        self.pairs += bonds * len(self.space.free)  # coupled qubits are the likelier choice

    @property
    def focus(self) -> int:
        """The fewest links that reach the target, or else the number that comes closest."""
        target = self.trainer.system.target
        return min(self.best, key=lambda size: (max(self.best[size].error, target), size))

    def admit(self, genome: Genome, bar: float = math.inf) -> None:
        size = len(genome.links)
        if size not in self.best or genome.error < self.best[size].error:
            self.best[size] = self.walkers[size] = genome
        elif genome.error < bar:
            self.walkers[size] = genome

    def evolve(self, share: int) -> None:
        end = self.trainer.spent + min(share, self.trainer.left)
        while self.trainer.spent + 2 * TRIES < end and self.pairs:
            focus = self.focus
            sizes = [size for size in self.best if size <= focus + BEYOND]
            weights = np.array([0.03 + 0.5 ** abs(size - focus + 0.5) for size in sizes])
            size = sizes[self.rng.choice(len(sizes), p=weights / weights.sum())]
            parent = (self.best if self.rng.random() < 0.2 else self.walkers)[size]
            self.breed(*self._mutated(parent), min(focus + BEYOND, MAX_LINKS))

    @property
    def is_on_target(self) -> bool:
        return self.best[self.focus].error <= self.trainer.system.target

    def overshoot(self, share: int) -> None:
        """Adds whole ladders until the target is reached: on many qubits, dropping links is quicker than adding."""
        end, genome = self.trainer.spent + share, self.best[0]
        while not self.is_on_target and self.trainer.spent < end and len(genome.links) < MAX_LINKS:
            ladder = [
                Link(*pair, *self.rng.uniform(-math.pi, math.pi, 2).tolist()) for pair in pairwise(self.space.free)
            ]
            child = Genome(genome.turns, (*(link for link in ladder for _ in range(2)), *genome.links))
            circuit, angles = express(child, self.space)
            angles += self.rng.normal(0, 0.1, len(angles))
            error, angles = self.trainer.descend(
                self.trainer.compile(circuit), angles, tolerance=1e-4, most=share // 4 + 1
            )
            self.admit(genome := _with_angles(child, self.space, angles, max(error, EXACT)))

    def breed(self, child: Genome, new: int | None, most: int) -> None:
        """Train a child of at most `most` links, and admit it if it is good enough. `new` is as `_mutated` gives it."""
        size = len(child.links)
        if size > most:
            self.trainer.spent += 1
            return
        circuit, angles = express(child, self.space)
        objective = self.trainer.compile(circuit)
        if new is not None:  # start where the new link disturbs the state least
            starts = [angles, *(express(self._turned(child, new), self.space)[1] for _ in range(TRIES - 1))]
            angles = min(starts, key=objective.energy)
            self.trainer.spent += TRIES
        bar = self.walkers[size].error * math.exp(self.rng.exponential(TEMPERATURE)) if size in self.best else math.inf
        angles = angles + self.rng.normal(0, 0.02, len(angles))  # off any saddle
        error, angles = self.trainer.descend(objective, angles, beat=bar, tolerance=2e-3)
        self.admit(_with_angles(child, self.space, angles, max(error, EXACT)), bar)

    def _link(self) -> Link:
        control, target = self.pairs[self.rng.integers(len(self.pairs))][:: self.rng.choice((1, -1))]
        return Link(control, target, *self.rng.uniform(-math.pi, math.pi, 2).tolist())

    def _turned(self, genome: Genome, place: int) -> Genome:
        link = Link(*genome.links[place][:2], *self.rng.uniform(-math.pi, math.pi, 2).tolist())
        return Genome(genome.turns, (*genome.links[:place], link, *genome.links[place + 1 :]))

    def _mutated(self, parent: Genome) -> tuple[Genome, int | None]:
        """A child, and the place of the link whose angles are still to be chosen."""
        links, rng = list(parent.links), self.rng
        move = rng.choice(MOVES) if links else rng.choice(("add", "add-twice", "shake"))
        old = links.pop(rng.integers(len(links))) if move in ("drop", "replace", "move") else None
        place = int(rng.integers(len(links) + 1))
        if move == "shake":
            turns = tuple(rng.normal(parent.turns, 0.7).tolist())
            return Genome(turns, tuple(Link(*link[:2], *rng.normal(link[2:], 0.7).tolist()) for link in links)), None
        if move != "drop":
            link = old if old and move == "move" else self._link()
            links[place:place] = [link] * (2 if move == "add-twice" else 1)  # twice is the identity
        return Genome(parent.turns, tuple(links)), place if move in ("add", "replace") else None


def _founded(trainer: Trainer, space: Space, others: Iterable[Genome] = ()) -> _Population:
    """A population that starts from the best product state near the lowest basis state."""
    hamiltonian, population = trainer.system.problem.hamiltonian, _Population(trainer, space)
    state = lowest_basis_state(hamiltonian)
    for control, target in reversed(space.tail):
        state ^= (state >> control & 1) << target
    population.breed(Genome(tuple(math.pi * (state >> q & 1) for q in range(hamiltonian.qubits))), None, 0)
    for genome in others:
        population.admit(genome)
    return population


def search(trainer: Trainer, share: int) -> list[Fit]:
    """The best circuit found for each number of CNOTs, within `share` evaluations.

    Populations first evolve apart, every other one in a symmetry's subspace, and their best then evolve together.
    """
    hamiltonian, end, immigrants = trainer.system.problem.hamiltonian, trainer.spent + share, list[Genome]()
    whole, islands = Space(tuple(range(hamiltonian.qubits))), max(2, round(ISLANDS_SHARE * share / ISLAND))
    for island in range(islands):
        space = (None if island % 2 else tapered(hamiltonian, trainer.rng)) or whole
        population = _founded(trainer, space)
        population.evolve(int(ISLANDS_SHARE * share / islands))
        immigrants += [_lifted(genome, space) for genome in population.best.values()]
        if island and min(genome.error for genome in immigrants) > trainer.system.target:
            break  # islands are too short for this problem
    population = _founded(trainer, whole, immigrants)
    population.overshoot((end - trainer.spent) // 4)
    population.evolve(end - trainer.spent)
    kept = [genome for size, genome in sorted(population.best.items()) if size <= population.focus + BEYOND]
    return [Fit(genome.error, *express(genome, whole)) for genome in kept]
