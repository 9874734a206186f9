"""The fewest CNOTs with which each method reaches the target error, as a Markdown table.

python benchmarks/pareto.py [--seeds N] [--budget EVALUATIONS] [HAMILTONIAN ...]
"""

import argparse
import time

from qiskit import qasm2, transpile

from ledger.experiments.discovery.explore import default_budget, explore
from ledger.experiments.discovery.hamiltonians import named
from ledger.experiments.discovery.verify import faults
from ledger.lab import Circuit
from ledger.lab.qasm import to_qasm
from ledger.records.archive import Row
from ledger.records.markdown import table


def optimised_cnots(row: Row) -> int:
    """What is left after Qiskit's strongest optimisation, which shows how much plain decomposition overcounts."""
    text = to_qasm(Circuit.from_gates(row.qubits, row.circuit), row.parameters)
    circuit = qasm2.loads(text, custom_instructions=qasm2.LEGACY_CUSTOM_INSTRUCTIONS)
    return transpile(circuit, basis_gates=["u", "cx"], optimization_level=3, seed_transpiler=0).count_ops().get("cx", 0)


def cell(rows: list[Row | None]) -> str:
    """The range over seeds, and in brackets the fewest after optimisation."""
    if not (reached := [row for row in rows if row]):
        return "missed" if rows else ""
    low, high = min(row.cnots for row in reached), max(row.cnots for row in reached)
    missed = f", missed {len(rows) - len(reached)}" * (len(reached) < len(rows))
    return f"{low}{f'–{high}' * (high > low)} ({min(map(optimised_cnots, reached))}){missed}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hamiltonians", nargs="*", default=["TFIM_6q", "HEISENBERG_6q", "H4"])
    parser.add_argument("--seeds", type=int, default=1, help="how many, from 42")
    parser.add_argument("--budget", type=int)
    arguments = parser.parse_args()
    columns = {}
    for system in map(named, arguments.hamiltonians):
        cheapest, seconds = [], []
        for seed in range(42, 42 + arguments.seeds):
            start = time.perf_counter()
            archive = explore(system, seed, arguments.budget or default_budget(system))
            seconds.append(time.perf_counter() - start)
            if problems := faults(archive):
                raise SystemExit("\n".join(f"{label}: {fault}" for label, fault in problems.items()))
            cheapest.append(archive.cheapest())
        columns[system.id] = {method: cell([best[method] for best in cheapest]) for method in cheapest[0]}
        columns[system.id]["seconds, all methods"] = f"{max(seconds):.0f}"
    names = sorted({name: 0 for column in columns.values() for name in column}, key=lambda name: "seconds" in name)
    print(table(("Method", *columns), [(name, *(c.get(name, "") for c in columns.values())) for name in names]))


if __name__ == "__main__":
    main()
