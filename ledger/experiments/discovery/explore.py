"""The Pareto explorer: baselines, the search and a model's proposals, into one archive."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ledger.experiments.discovery import baselines
from ledger.experiments.discovery.evolution import search
from ledger.experiments.discovery.fitting import Fit, Trainer
from ledger.experiments.discovery.hamiltonians import EXACT, Named
from ledger.experiments.discovery.proposals import propose
from ledger.experiments.discovery.pruning import pruned
from ledger.experiments.discovery.verify import measure
from ledger.llm import LanguageModel, ModelError
from ledger.records.archive import Archive, Row

log = logging.getLogger(__name__)

PRUNING_SHARE = 0.1
EVALUATOR = "ledger.lab state vector, float64; BFGS on exact gradients"


def default_budget(system: Named) -> int:
    """Evaluations for each method."""
    return min(400_000, 4000 * 2**system.problem.qubits)


def explore(system: Named, seed: int, budget: int) -> Archive:
    """The archive of the baselines and the search. The same arguments give the same archive."""
    rows, spent = list[Row](), {}
    for stream, method in enumerate(["search", *baselines.methods(system.problem)]):
        log.info("%s: training %s", system.id, method)
        trainer = Trainer(system, budget, np.random.default_rng([seed, stream]))
        if method == "search":
            rows += _searched(trainer)
        else:
            for size, fit in baselines.baseline(method, trainer).items():
                label = baselines.LABELS[method].format(size)
                rows.append(Row(label=label, source="baseline", method=method, layers=size, **_fields(system, fit)))
        spent[method] = trainer.spent
    return Archive(
        hamiltonian_id=system.id,
        problem=system.spec,
        qubits=system.problem.qubits,
        evaluator=EVALUATOR,
        e_exact_ha=system.exact,
        target_error_ha=system.target,
        seed=seed,
        budget=budget,
        evaluations=spent,
        rows=_marked(rows),
    )


def with_proposals(archive: Archive, system: Named, model: LanguageModel) -> tuple[Archive, str | None]:
    """The archive with the model's circuits, which share one budget, and why the model stopped early if it did."""
    trainer = Trainer(
        system, archive.budget or 0, np.random.default_rng([archive.seed or 0, len(baselines.LABELS) + 1])
    )
    rows, failure = list(archive.rows), None
    try:
        for row in propose(model, trainer, [row for row in archive.rows if row.on_front]):
            rows.append(row)
    except ModelError as error:
        failure = str(error)
    update = {"rows": _marked(rows), "evaluations": archive.evaluations | {"llm": trainer.spent}}
    return archive.model_copy(update=update), failure


def _fields(system: Named, fit: Fit) -> dict[str, Any]:
    return measure(system, fit.circuit, fit.parameters.tolist())


def _searched(trainer: Trainer) -> list[Row]:
    """The search's own front."""
    fits = list(_leaner(trainer, search(trainer, int((1 - PRUNING_SHARE) * trainer.budget))))
    rows = [Row(label="search", source="search", method="search", **_fields(trainer.system, fit)) for fit in fits]
    front: list[Row] = []
    for row in sorted(rows, key=lambda row: (row.cnots, row.params, row.ops)):
        if not any(other.dominates(row) for other in rows) and not any(other.is_as_good_as(row) for other in front):
            front.append(row.model_copy(update={"label": f"search-{len(front) + 1}"}))
    return front


def _leaner(trainer: Trainer, fits: Sequence[Fit]) -> Iterator[Fit]:
    """Each circuit without the angles that it can spare, and the first within the target without all that it can."""
    target = trainer.system.target
    first = min(range(len(fits)), key=lambda k: max(fits[k].error, target))
    for k in sorted(range(len(fits)), key=lambda k: abs(k - first)):
        fit = fits[k]
        if trainer.left > 0:
            error, angles = trainer.descend(trainer.compile(fit.circuit), fit.parameters, tolerance=1e-7)
            allowed = 1.001 * error + EXACT
            fit = pruned(trainer, Fit(error, fit.circuit, angles), min(allowed, target) if error < target else allowed)
        yield fit
        if k == first and fit.error < target:
            yield pruned(trainer, fit, 0.999 * target)


def _marked(rows: Sequence[Row]) -> list[Row]:
    return [
        row.model_copy(update={"on_front": not row.has_failed and not any(other.dominates(row) for other in rows)})
        for row in rows
    ]
