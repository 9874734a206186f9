"""A row's numbers, from its circuit alone: once to write them, and again to check them."""

from collections.abc import Sequence
from typing import Any

from ledger import lab
from ledger.experiments.discovery.hamiltonians import Named, known
from ledger.lab import Circuit
from ledger.lab.decompose import decompose
from ledger.records.archive import Archive, Row
from ledger.records.errors import InputError

TOLERANCE = 1e-9


def measure(system: Named, circuit: Circuit, parameters: Sequence[float]) -> dict[str, Any]:
    """The fields of a row. Every method's gates are counted after the same decomposition, with none cancelled."""
    energy = lab.compile_objective(circuit, system.problem.hamiltonian, threads=1).energy(parameters)
    counts = decompose(circuit).counts()
    return {
        "energy_ha": energy,
        "energy_error_ha": max(0.0, energy - system.exact),
        "e_exact_ha": system.exact,
        "params": len({gate.param for gate in circuit.gates} - {None}),
        "ops": sum(counts.values()),
        "cnots": counts.get("cx", 0),
        "qubits": circuit.qubits,
        "circuit": circuit.to_gates(),
        "parameters": [float(value) for value in parameters],
    }


def faults(archive: Archive) -> dict[str, str]:
    """By label, why a row cannot be believed. A row with no circuit is held only to the variational bound."""
    system = known(archive.hamiltonian_id)
    return {row.label: fault for row in archive.rows if (fault := _fault(row, system, archive.e_exact_ha))}


def _fault(row: Row, system: Named | None, exact: float | None) -> str | None:
    if system and row.circuit is not None and row.parameters is not None:
        try:
            found = measure(system, Circuit.from_gates(system.problem.qubits, row.circuit), row.parameters)
        except InputError as error:
            return f"its circuit cannot be run ({error})"
        for name, value in found.items():
            if (stated := row.metric(name)) is not None and abs(stated - value) > TOLERANCE:
                return f"{name} is given as {stated:.12g}, and its circuit gives {value:.12g}"
        return None
    floor = exact if row.e_exact_ha is None else row.e_exact_ha
    if row.is_candidate and floor is not None and row.energy_ha is not None and row.energy_ha < floor - 1e-6:
        return f"its energy {row.energy_ha:.9g} lies below the ground state's {floor:.9g}"
    return None
