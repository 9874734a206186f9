"""What the ledger already holds on a Hamiltonian: earlier searches, and the circuits of verified experiments."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path

from ledger.experiments.discovery.hamiltonians import Named
from ledger.experiments.discovery.verify import faults, measure
from ledger.experiments.listing import summaries
from ledger.experiments.read import read_experiment
from ledger.experiments.specs import arm_of, setup_of
from ledger.experiments.trained import reach
from ledger.records.archive import Archive, Row
from ledger.records.experiment import PARAMETERS_FILE, Parameters, Spec
from ledger.store.read import find, read_record, readable
from ledger.store.runs import read_run


def earlier_searches(
    root: Path, pattern: str, system: Named, before: dt.datetime, public: bool
) -> Iterator[tuple[Archive, list[Row]]]:
    """Each archive of a run that began `before`, with the rows of its front that still recompute.

    With `public`, a run that `--outdir` put among the published ones is left out: it is not filed by its id.
    """
    for path in find(root, pattern):
        archive, run = read_record(root, path, Archive), read_run((root / path).parents[1]).run
        is_filed = (root / path).parents[1].name == run.id
        if archive.hamiltonian_id == system.id and run.started < before and (is_filed or not public):
            front = archive.model_copy(update={"rows": [row for row in archive.rows if row.on_front and row.circuit]})
            doubted, source = faults(front), {"source": "ledger", "citation": run.id}
            rows = [row for row in front.rows if row.label not in doubted]
            yield archive, [row.model_copy(update=source | {"label": f"{run.id}/{row.label}"}) for row in rows]


def experiment_rows(root: Path, system: Named) -> list[Row]:
    """The best seed of each arm that trained a circuit on this very Hamiltonian, measured afresh."""
    ids = [one.id for one in summaries(root) if one.verified and one.family in ("ansatz", "optimizer")]
    return [row for rows in readable(ids, lambda id: list(_rows(root, id, system))) for row in rows]


def _rows(root: Path, id: str, system: Named) -> Iterator[Row]:
    experiment = read_experiment(root, id)
    if not experiment.result or not _is_about(experiment.spec, system):
        return
    stored = read_record(root, f"{experiment.folder}/{PARAMETERS_FILE}", Parameters).arms
    for side, result in experiment.result.arms.items():
        if seeds := list(zip(result.values.get("energy_error", ()), stored.get(side, ()), strict=False)):
            angles = min(seeds, key=lambda seed: seed[0])[1]
            circuit = reach(setup_of(experiment.spec, None), arm_of(experiment.spec, side), 0, angles).ansatz.circuit
            fields = measure(system, circuit, angles["parameters"])
            yield Row(label=f"{id}/{side}", source="ledger", citation=id, **fields)


def _is_about(spec: Spec, system: Named) -> bool:
    """Names are compared first, so that no large or foreign problem is built."""
    ours, names = system.spec or {}, ("model", "lattice", "molecule")
    if spec.files or not ours or any(spec.problem.get(key) != ours.get(key) for key in names):
        return False
    return setup_of(spec, None).problem().settings | {"seed": 0} == system.problem.settings | {"seed": 0}
