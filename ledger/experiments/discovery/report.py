"""An archive as a page, a plot and a circuit file."""

from ledger.experiments.discovery.hamiltonians import EXACT, named
from ledger.lab import Circuit
from ledger.lab.qasm import to_qasm
from ledger.plots import Series, chart
from ledger.records.archive import Archive, Row
from ledger.records.markdown import count, escape, join_blocks, table

METHOD = (
    "An evolutionary search adds, moves and drops CNOTs between RY rotations, keeping the best circuit for each number "
    "of CNOTs. Part of it runs in the subspace of the Hamiltonian's conserved parities, and the CNOTs that restore the "
    "full register are counted. Angles that can be spared are then fixed or removed. The search and each baseline "
    "ansatz have the same optimiser (BFGS on exact gradients of a double-precision state vector) and the same budget "
    "of evaluations, and each is told the exact energy, so as to spend that budget near the target error. A layered "
    "ansatz is deepened until it reaches the target, and the rest of its budget goes to restarts with fewer layers. "
    "Gates are counted after decomposition into one-qubit gates and CNOTs, with no cancellation between gates and "
    "with any two qubits allowed to interact."
)
_FLOOR = 1e-4  # of the target: where the plot puts smaller errors


def headline(archive: Archive) -> str:
    """The search against the best baseline, in one line."""
    reached = [row for row in archive.cheapest().values() if row]
    sides = [[row for row in reached if row.is_candidate == side] for side in (True, False)]
    found, rival = (
        f"{rows[0].label} with {count(rows[0].cnots or 0, 'CNOT')}" if rows else "none"
        for rows in map(_by_cnots, sides)
    )
    return f"{archive.hamiltonian_id}: cheapest within the target is {found}; of the baselines, {rival}"


def _by_cnots(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.cnots, row.energy_ha))


def files(archive: Archive) -> dict[str, str]:
    """The explorer's artifacts."""
    system, cheapest = named(archive.hamiltonian_id), archive.cheapest()
    series = [
        Series(method, [max(c, 1) for c, _ in points], [max(e, _FLOOR * system.target) for _, e in points])
        for method, steps in archive.staircases().items()
        if (points := [step for step in steps if step[0]] or steps)
    ]
    span = [x for one in series for x in one.x]
    series.append(Series("target", [min(span), max(span)], [system.target] * 2))
    labels = {
        "title": f"{system.id}: error against CNOTs",
        "x_label": "CNOTs",
        "y_label": f"energy error ({system.unit})",
    }

    header = ("Circuit", f"Error ({system.unit})", "CNOTs", "Gates", "Parameters")
    closest = {
        method: row or min(_measured(archive, method), key=lambda row: row.energy_ha or 0, default=None)
        for method, row in cheapest.items()
    }
    methods = [
        (method, "yes" if cheapest[method] else "no", *_cells(row), f"{archive.evaluations.get(method, 0):,}")
        for method, row in closest.items()
        if row
    ]
    blocks = [
        f"# Circuits for {escape(system.id)}",
        f"{escape(system.description)} The exact energy is {system.exact:.9f} {system.unit}, "
        f"and the target is an error of {system.target:.3g} {system.unit}.",
        "## The fewest CNOTs that reach the target",
        "A method that misses the target is shown with its lowest error.",
        table(("Method", "Reaches it", *header, "Evaluations"), sorted(methods, key=lambda m: (m[1] == "no", m[4]))),
        "![Error against CNOTs](pareto_front.svg)",
        f"Errors below {_FLOOR * system.target:.1g} are drawn at that level, and product states are left out.",
        "## The front",
        "No row of the archive beats one of these on all four counts.",
        table(header, map(_cells, _by_cnots([row for row in archive.rows if row.on_front]))),
        *(f"{row.label} could not be run: {escape(row.status)}" for row in archive.rows if row.has_failed),
        "## Method",
        f"{METHOD} The seed is {archive.seed}, and the budget is {archive.budget:,} evaluations.",
    ]
    best = next(iter(_by_cnots([row for row in cheapest.values() if row])), None) or closest["search"]
    assert best
    return {
        "archive.json": archive.text(),
        "pareto_front.md": join_blocks(*blocks),
        "pareto_front.svg": chart(series, **labels, log_x=max(span) > 100, log_y=True),
        "best.qasm": to_qasm(Circuit.from_gates(system.problem.qubits, best.circuit or ()), best.parameters or ()),
    }


def _measured(archive: Archive, method: str) -> list[Row]:
    return [row for row in archive.rows if row.method == method and not row.has_failed]


def _cells(row: Row) -> tuple[object, ...]:
    error = row.energy_error_ha or 0
    return row.label, f"{error:.2e}" if error > EXACT else f"&lt; {EXACT:g}", row.cnots, row.ops, row.params
