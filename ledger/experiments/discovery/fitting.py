"""The one optimiser of the search, the baselines and the proposals, and the budget that it spends."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import ddot, dsymv, dsyr2

from ledger import lab
from ledger.experiments.discovery.hamiltonians import EXACT, Named
from ledger.lab import Circuit
from ledger.lab.ansaetze import Ansatz

_WINDOW = 8  # iterations over which progress is judged
_AGREEING = 8  # restarts that must end at the best energy before the rest are spared

Gradient = Callable[[np.ndarray], tuple[float, np.ndarray]]


class Fit(NamedTuple):
    """A trained circuit."""

    error: float
    circuit: Circuit
    parameters: np.ndarray


@dataclass
class Trainer:
    """Trains circuits for one method, and counts each energy with its gradient as one evaluation."""

    system: Named
    budget: int
    rng: np.random.Generator
    spent: int = 0

    @property
    def left(self) -> int:
        return self.budget - self.spent

    def compile(self, circuit: Circuit) -> "lab.Objective":
        return lab.compile_objective(circuit, self.system.problem.hamiltonian, threads=1)

    def descend(
        self, objective: Gradient, point: np.ndarray, *, beat: float = math.inf, tolerance: float = 1e-5, most: int = 0
    ) -> tuple[float, np.ndarray]:
        """BFGS with backtracking: the error and where it ended, after one evaluation at least and `most` at most.

        It ends when a window of steps gains less than `tolerance` of the error, or too little ever to `beat` an error.
        SciPy's loop would take several times as long as these evaluations do, and cannot give up in that way.
        """
        end, exact = self.spent + min(most or self.left, self.left), self.system.exact
        energy, slope = objective(point)
        self.spent += 1
        inverse, errors = np.asfortranarray(np.eye(len(point))), [energy - exact]
        while len(point) and self.spent < end and errors[-1] > EXACT:
            step = dsymv(-1.0, inverse, slope)
            if (fall := ddot(step, slope)) > -1e-15:
                break
            size = min(1.0, 1 / math.sqrt(ddot(step, step)))
            while True:
                trial = point + size * step
                new_energy, new_slope = objective(trial)
                self.spent += 1
                if new_energy <= energy + 1e-4 * size * fall:
                    break
                if self.spent >= end or size < 1e-8:
                    return errors[-1], point
                size *= max(0.1, -0.5 * size * fall / (new_energy - energy - size * fall))
            step, change = size * step, new_slope - slope
            if (curvature := ddot(step, change)) > 0:
                bent = dsymv(1 / curvature, inverse, change)
                weight = (1 + ddot(change, bent)) / (2 * curvature)
                inverse = dsyr2(1.0, step, weight * step - bent, a=inverse, overwrite_a=True)
            point, energy, slope = trial, new_energy, new_slope
            errors.append(energy - exact)
            if len(errors) > _WINDOW:
                gain = errors[-1 - _WINDOW] - errors[-1]
                if gain < max(tolerance * errors[-1], 0.05 * (errors[-1] - beat)):
                    break
        return errors[-1], point

    def restart(self, ansatz: Ansatz, share: int, starts: Iterable[np.ndarray] = ()) -> Fit:
        """The best of as many descents as `share` evaluations allow.

        After `starts`, they begin in turn at the ansatz's own start, at a kick from the best so far, and anywhere.
        """
        objective, end = self.compile(ansatz.circuit), self.spent + min(share, self.left)
        given, size = list(starts), ansatz.circuit.parameter_count
        best, agreeing, turn = Fit(math.inf, ansatz.circuit, np.zeros(size)), 0, 0
        while best.error == math.inf or (self.spent < end and agreeing < _AGREEING and best.error > EXACT and size):
            is_kick = not given and turn % 3 == 1
            if given:
                start = given.pop(0)
            else:
                fresh = ansatz.start(int(self.rng.integers(2**31)), "uniform" if turn % 3 == 2 else "default")
                start, turn = best.parameters + self.rng.normal(0, 0.4, size) if is_kick else fresh, turn + 1
            error, point = self.descend(objective, start, most=max(1, end - self.spent))
            if error < best.error * (1 - 1e-4):
                agreeing = 0
            elif error < best.error * (1 + 1e-4) and not is_kick:
                agreeing += 1
            best = Fit(error, ansatz.circuit, point) if error < best.error else best
        return best
