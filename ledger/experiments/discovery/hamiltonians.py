"""The Hamiltonians that `--hamiltonian` names."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ledger.lab.exact import exact_energy
from ledger.lab.paulis import PauliSum
from ledger.lab.problems import Problem, make_problem
from ledger.records.archive import CHEMICAL_ACCURACY
from ledger.records.errors import InputError

RELATIVE_TARGET = 1e-3
EXACT = 1e-10  # an error this small is rounding
CHOICES = "TFIM_<n>q or HEISENBERG_<n>q with n from 2 to 10, H2_2q, H2, H4, LiH or H2O"

_H2_TERMS = [
    (-1.052373246, ""),
    (0.397937425, "Z0"),
    (-0.397937425, "Z1"),
    (-0.011280104, "Z0 Z1"),
    (0.180931200, "X0 X1"),
]
_CHAINS = {
    "TFIM": ("tfim", "The transverse-field Ising model H = -sum Z_i Z_{i+1} - sum X_i"),
    "HEISENBERG": ("heisenberg", "The Heisenberg model H = sum (X_i X_{i+1} + Y_i Y_{i+1} + Z_i Z_{i+1})"),
}
_MOLECULES: dict[str, tuple[str, dict[str, int]]] = {
    "H2": ("(2e,2o)", {}),
    "H4": ("(4e,4o)", {}),
    "LiH": ("(4e,4o)", {"active": 4}),
    "H2O": ("(4e,4o)", {"frozen": 3, "active": 4}),
}


@dataclass(frozen=True)
class Named:
    """A Hamiltonian under its canonical name. `spec` is None for the one that is given by its terms."""

    id: str
    description: str
    unit: str
    spec: dict[str, Any] | None = None
    active_space: str | None = None

    @cached_property
    def problem(self) -> Problem:
        return make_problem(self.spec) if self.spec else Problem("file", {}, PauliSum.from_terms(2, _H2_TERMS))

    @cached_property
    def exact(self) -> float:
        """The lowest energy over all states, since a searched circuit need not keep the particle number."""
        return exact_energy(self.problem, whole_space=True)

    @property
    def target(self) -> float:
        """The error that counts as reaching the ground state."""
        return CHEMICAL_ACCURACY if self.unit == "Ha" else RELATIVE_TARGET * abs(self.exact)


def named(text: str) -> Named:
    """The Hamiltonian of that name, in any case. Raises InputError."""
    name = text.strip().upper().replace("-", "_")
    if (match := re.fullmatch(r"(TFIM|HEISENBERG)_?([2-9]|10)Q?", name)) is not None:
        (model, formula), n = _CHAINS[match[1]], match[2]
        spec = {"model": model, "lattice": f"chain:{n}"}
        return Named(f"{match[1]}_{n}q", f"{formula} on an open chain of {n} qubits.", "J", spec)
    if name == "H2_2Q":
        return Named("H2_2q", "Molecular hydrogen in STO-3G, reduced to two qubits, without nuclear repulsion.", "Ha")
    for molecule, (space, orbitals) in _MOLECULES.items():
        electrons = space[1]
        if re.fullmatch(rf"{molecule.upper()}(_{electrons}E_?{electrons}O)?(_{2 * int(electrons)}Q)?", name):
            shape = "An evenly spaced line of four hydrogen atoms" if molecule == "H4" else molecule
            description = f"{shape} in STO-3G, with the active space {space} and the Jordan-Wigner mapping."
            return Named(molecule, description, "Ha", {"molecule": molecule, **orbitals}, space)
    raise InputError(f"--hamiltonian: {text!r:.60} is not {CHOICES}.")


def known(text: str) -> Named | None:
    """As `named`, with None for a name from elsewhere."""
    try:
        return named(text)
    except InputError:
        return None
