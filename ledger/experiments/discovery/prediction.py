"""Can a language model name a ground state's largest amplitudes? Asking is kept apart from computing the answer."""

import importlib.util
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field

from ledger.experiments.discovery.hamiltonians import Named
from ledger.lab.molecules import BONDS
from ledger.lab.problems import Problem, make_problem
from ledger.llm import LanguageModel, ModelError, ReplyError, Shape
from ledger.records.archive import Prediction, Predictions
from ledger.records.errors import InputError
from ledger.records.markdown import escape, join_blocks, one_line, table

MAX_POINTS = 20
GUESSES = ("chance", "hartree_fock", "perturbation")
_TIE = 1e-7  # weights, or energies, that differ by less are equal
_CHAINS = {
    "tfim": ("h", "tfim", "H = -sum Z_i Z_{{i+1}} - {} sum X_i"),
    "heisenberg": ("delta", "xxz", "H = sum (X_i X_{{i+1}} + Y_i Y_{{i+1}} + {} Z_i Z_{{i+1}})"),
}


class Amplitudes(Shape):
    """The basis states with the largest weights."""

    top_k_indices: list[int] = Field(description="Distinct indices, the largest weight first.")
    rationale: str


@dataclass(frozen=True)
class Sweep:
    """A Hamiltonian at several values of one setting: a molecule's bond, the Ising field or the anisotropy."""

    system: Named
    values: tuple[float, ...]
    k: int

    def problem(self, value: float) -> Problem:
        spec = self.system.spec or {}
        if "molecule" in spec:
            return make_problem(spec | {"bond": value})
        setting, model, _ = _CHAINS[spec["model"]]
        return make_problem(spec | {"model": model, setting: value})

    def question(self, value: float) -> str:
        """All that a model is told. It holds nothing that was computed."""
        spec, n = self.system.spec or {}, self.system.problem.qubits
        if "molecule" in spec:
            core = f" The lowest {spec['frozen']} orbitals are frozen." if "frozen" in spec else ""
            about = (
                f"{self.system.description} Each bond is {value} ångströms long.{core} Qubits 0 to {n // 2 - 1} are "
                "the active restricted Hartree-Fock orbitals with spin up, by rising energy, and the rest are the same "
                f"with spin down. A qubit at 1 is filled. There are {n // 4} active electrons of each spin."
            )
        else:
            about = f"An open chain of {n} qubits with {_CHAINS[spec['model']][2].format(value)}. Z is +1 on |0>."
        return f"{about} A basis state's index is the sum of 2^q over the qubits q at 1, from 0 to {2**n - 1}."


def read_sweep(system: Named, text: str, k: int) -> Sweep:
    """From text such as `0.7, 1.0, 1.5` or `R=0.7,1.0 A`. Raises InputError."""
    if not system.spec:
        raise InputError(f"--geometry-sweep: {system.id} has no setting to sweep. Use H2.")
    listed = re.sub(r"^\w+\s*=|\s*(?:Å|Å|A|angstroms?)\s*$", "", text.strip().replace("−", "-"), flags=re.IGNORECASE)
    if "." not in listed and re.search(r"\d,\d", listed) and re.search(r"\d[;\s]+-?\d|\d, +-?\d", listed):
        raise InputError(f"--geometry-sweep: {text!r:.60} may have decimal commas. Write 0.5,1.0 and not 0,5; 1,0.")
    try:
        values = tuple(dict.fromkeys(float(word) for word in re.split(r"[,;\s]+", listed.strip(" ,[]"))))
    except ValueError as error:
        raise InputError(f"--geometry-sweep: expected numbers such as 0.7,1.0,1.5, not {text!r:.60}.") from error
    molecule = system.spec.get("molecule")
    low, high = (0.3, 5) if molecule else (-100, 100)
    if len(values) > MAX_POINTS or not all(low <= value <= high for value in values):
        raise InputError(
            f"--geometry-sweep: give at most {MAX_POINTS} values from {low} to {high}{' Å' if molecule else ''}."
        )
    if molecule and values != (BONDS[molecule],) and not importlib.util.find_spec("pyscf"):
        raise InputError("--geometry-sweep: other bonds need PySCF: pip install 'quantum-research-ledger[chem]'.")
    if not 1 <= k < 2**system.problem.qubits:
        raise InputError(f"--top-k: {k} is not from 1 to {2**system.problem.qubits - 1}.")
    return Sweep(system, values, k)


def predict(model: LanguageModel, name: str, sweep: Sweep, value: float) -> Prediction:
    """One model's answer. A reply that is not `k` distinct indices is recorded as such, and nothing is made of it."""

    def check(reply: Amplitudes) -> None:
        indices, size = reply.top_k_indices, 2**sweep.system.problem.qubits
        if not len(indices) == len(set(indices)) == sweep.k or not all(0 <= index < size for index in indices):
            raise ReplyError(f"the reply is not {sweep.k} distinct indices below {size}")

    task = (
        f"Predict, without running code, the {sweep.k} basis states with the largest weights in the exact ground state."
    )
    try:
        reply = model.ask(Amplitudes, task, sweep.question(value), check)
        indices, reason, status = reply.top_k_indices, one_line(reply.rationale)[:1000], "ok"
    except ModelError as error:
        indices, reason = [], str(error)
        status = "parse_fallback" if isinstance(error, ReplyError) else "llm_call_failed"
    return Prediction(
        llm=name, vendor=model.vendor, geometry=value, top_k_indices=indices, rationale=reason, status=status
    )


def overlap(predicted: Sequence[int], truth: Sequence[int]) -> float:
    """The share of the smaller set that is in the other."""
    return round(len(set(predicted) & set(truth)) / min(len(predicted), len(truth)), 3)


def solve(problem: Problem, k: int) -> dict[str, Any]:
    """The truth, and three guesses that need no model, among the states with the right electron numbers.

    The truth takes in every state that ties with the k-th and none of weight zero. A degenerate level is averaged.
    """
    states = np.array(
        [x for x in range(2**problem.qubits) if all((x & mask).bit_count() == n for mask, n in problem.particles)]
    )
    matrix = problem.hamiltonian.to_sparse()[states][:, states].toarray().real
    levels, vectors = np.linalg.eigh(matrix)
    weights = (vectors[:, levels < levels[0] + 1e-9] ** 2).mean(axis=1)
    size = min(k, len(states))
    least = max(np.sort(weights)[-size] * (1 - _TIE), 1e-14)
    truth = [int(states[j]) for j in np.argsort(-weights.round(12), kind="stable") if weights[j] >= least]

    gaps = (matrix.diagonal() - matrix.diagonal().min()).round(9)
    by_energy = np.argsort(gaps, kind="stable")
    first_order = np.where(gaps < _TIE, math.inf, abs(matrix[by_energy[0]]) / np.maximum(gaps, _TIE)).round(9)
    row: dict[str, Any] = {"truth": truth, "exact_energy": float(levels[0])}
    row["chance_overlap"] = round(size * len(truth) / len(states) / min(size, len(truth)), 3)
    for name, order in (("hartree_fock", by_energy), ("perturbation", np.lexsort((gaps, -first_order)))):
        guess = states[order[:size]].tolist()
        row |= {f"{name}_indices": guess, f"{name}_overlap": overlap(guess, truth)}
    return row


def score(sweep: Sweep, made: Predictions) -> dict[str, Any]:
    """`results.json`, but for how the predictions were sealed."""
    vendors = {one.llm: one.vendor for one in made.predictions}
    rows = [{"geometry": value, **solve(sweep.problem(value), made.k)} for value in made.geometry_sweep]
    for one in made.predictions:
        row = rows[made.geometry_sweep.index(one.geometry)]
        row[f"{one.llm}_indices"] = one.top_k_indices
        row[f"{one.llm}_overlap"] = overlap(one.top_k_indices, row["truth"]) if one.status == "ok" else None
    scores = {name: [row[f"{name}_overlap"] for row in rows] for name in (*vendors, *GUESSES)}
    return {
        "hamiltonian_id": made.hamiltonian_id,
        "active_space": sweep.system.active_space,
        "mapping": "jordan-wigner" if sweep.system.active_space else None,
        "k": made.k,
        "llms_used": list(vendors),
        "vendors": sorted(set(vendors.values())),
        "geometry_sweep": made.geometry_sweep,
        "results": rows,
        # A mean over fewer points could not be set beside the others.
        "mean_overlap": {name: None if None in all_ else round(fmean(all_), 3) for name, all_ in scores.items()},
    }


def page(results: dict[str, Any]) -> str:
    """`results.md`."""
    means = results["mean_overlap"]

    def cells(values: Sequence[float | None]) -> list[str]:
        return ["no answer" if value is None else f"{value:.3f}" for value in values]

    rows = [(row["geometry"], *cells([row[f"{name}_overlap"] for name in means])) for row in results["results"]]
    return join_blocks(
        f"# Predictions for {escape(results['hamiltonian_id'])}",
        f"The overlap of each guess with the {results['k']} largest amplitudes of the exact ground state.",
        table(("Point", *map(escape, means)), [*rows, ("Mean", *cells(list(means.values())))]),
        "Chance draws among the states with the right electron numbers. The Hartree-Fock guess orders them by their "
        "own energy, and the perturbation guess by their first-order amplitude. A model shows knowledge only where it "
        "beats these, and the points of one sweep are not independent trials.",
        "\n".join(f"- {escape(line)}" for line in results["falsifiability_constraints_enforced"]),
    )
