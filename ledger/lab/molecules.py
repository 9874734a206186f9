"""Molecular integrals: bundled, read from an FCIDUMP file, or computed by PySCF.

`python -m ledger.lab.molecules` writes the bundled files again (it needs the `chem` extra).
"""

import math
import re
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from ledger.lab.paulis import MAX_COEFFICIENT
from ledger.records.errors import InputError, LedgerError
from ledger.records.text import read_text

MAX_ORBITALS = 31
DATA = Path(__file__).parent / "data"
BONDS = {"H2": 0.7414, "LiH": 1.5949, "H4": 1.0, "H2O": 0.9578}  # ångströms; H4 is an evenly spaced line
_WATER_ANGLE = math.radians(104.48)


@dataclass(frozen=True, eq=False)
class Integrals:
    """A spin-free Hamiltonian in real orbitals, in hartrees. `two[p, q, r, s]` is (pq|rs), in chemists' order."""

    constant: float
    one: np.ndarray
    two: np.ndarray
    up: int
    down: int

    def products(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The operator, as `Encoding.operator` takes it. Spin-up modes come first, then spin-down."""
        n = len(self.one)
        pq, pqrs = np.argwhere(self.one), np.argwhere(self.two)
        return [
            (np.array([self.constant]), np.zeros((1, 0))),
            *((self.one[*pq.T], pq + spin) for spin in (0, n)),
            *((self.two[*pqrs.T] / 2, pqrs[:, [0, 2, 3, 1]] + [a, b, b, a]) for a, b in product((0, n), repeat=2)),
        ]

    def active_space(self, frozen: int, active: int | None) -> "Integrals":
        """Keeps the first `frozen` orbitals doubly filled, and the next `active` (default: all) free."""
        stop = len(self.one) if active is None else frozen + active
        least = max(self.up, self.down, frozen + 1)
        if not (0 <= frozen <= min(self.up, self.down) and least <= stop <= len(self.one)):
            raise InputError(
                f"frozen and active: they do not fit {self.up} + {self.down} electrons in {len(self.one)} orbitals."
            )
        core, free = slice(frozen), slice(frozen, stop)
        field = 2 * np.einsum("pqii->pq", self.two[:, :, core, core]) - np.einsum("piiq->pq", self.two[:, core, core])
        return Integrals(
            self.constant + float(np.trace((2 * self.one + field)[core, core])),
            (self.one + field)[free, free],
            self.two[free, free, free, free],
            self.up - frozen,
            self.down - frozen,
        )


def geometry(name: str, bond: float) -> str:
    """The atoms of one of BONDS, with the given bond length in ångströms."""
    if name == "H2O":
        y, z = bond * math.sin(_WATER_ANGLE / 2), bond * math.cos(_WATER_ANGLE / 2)
        return f"O 0 0 0; H 0 {y} {z}; H 0 {-y} {z}"
    atoms = ["Li", "H"] if name == "LiH" else ["H"] * int(name[1])
    return "; ".join(f"{atom} 0 0 {k * bond}" for k, atom in enumerate(atoms))


def bundled(name: str) -> Integrals:
    """One of BONDS, in STO-3G Hartree-Fock orbitals."""
    path = DATA / f"{name}.fcidump"
    return parse_fcidump(read_text(path), path.name)


def _read_header(header: str, source: str) -> tuple[int, int, int]:
    """The numbers of orbitals, spin-up electrons and spin-down electrons."""
    fields = dict(re.findall(r"\b(\w+)\s*=\s*([-+.\w]+)", header.upper()))
    try:
        n, electrons, spin = int(fields["NORB"]), int(fields["NELEC"]), int(fields.get("MS2", 0))
    except (KeyError, ValueError) as error:
        raise InputError(f"{source}: an FCIDUMP file starts with &FCI NORB=..., NELEC=..., MS2=... &END.") from error
    if any(fields.get(key, "0").strip(".") not in ("0", "F", "FALSE") for key in ("UHF", "IUHF", "TREL")):
        raise InputError(f"{source}: only real, restricted integrals are read; this file is unrestricted or complex.")
    up, down = (electrons + spin) // 2, (electrons - spin) // 2
    if not 0 < n <= MAX_ORBITALS:
        raise InputError(f"{source}: NORB={n}; the limit is {MAX_ORBITALS} orbitals.")
    if (electrons + spin) % 2 or not 0 <= min(up, down) <= max(up, down) <= n:
        raise InputError(f"{source}: NELEC={electrons} with MS2={spin} does not fit {n} orbitals.")
    return n, up, down


def parse_fcidump(text: str, source: str) -> Integrals:
    """Real, restricted integrals in the format of Knowles and Handy. Raises InputError, naming the line."""
    header = re.search(r"[&$]FCI[^&$/]*+(?:[&$]END|/)", text, re.IGNORECASE)
    n, up, down = _read_header(header[0] if header else "", source)
    constant, one, two = None, np.zeros((n, n)), np.zeros((n,) * 4)
    end = header.end() if header else 0
    for number, line in enumerate(text[end:].split("\n"), text.count("\n", 0, end) + 1):
        if not line.strip():
            continue
        try:
            first, *rest = line.split()
            value, (p, q, r, s) = float(first.upper().replace("D", "E")), (int(k) - 1 for k in rest)
            given = sum(k != -1 for k in (p, q, r, s))
            if not abs(value) < MAX_COEFFICIENT or given == 3 or any(not 0 <= k < n for k in (p, q, r, s)[:given]):
                raise ValueError(line)
        except ValueError as error:
            raise InputError(f"{source}:{number}: expected a number and four orbitals from 0 to {n}.") from error
        known = {4: two[p, q, r, s], 2: one[p, q], 0: constant}.get(given)
        if known and abs(known - value) > 1e-6:
            raise InputError(f"{source}:{number}: this integral was given as {known}; real orbitals need them equal.")
        if given == 4:
            for a, b in product(((p, q), (q, p)), ((r, s), (s, r))):
                two[*a, *b] = two[*b, *a] = value
        elif given == 2:
            one[p, q] = one[q, p] = value
        elif given == 0:  # with one index, the line is an orbital energy, which is no part of the Hamiltonian
            constant = value
    if constant is None:
        raise InputError(f"{source}: no core energy (a line ending in 0 0 0 0), so the file may have been cut short.")
    return Integrals(constant, one, two, up, down)


def format_fcidump(integrals: Integrals) -> str:
    """The text that `parse_fcidump` reads, with each integral once."""
    n, up, down = len(integrals.one), integrals.up, integrals.down
    pairs = [(p, q) for p in range(n) for q in range(p + 1)]
    rows = [(integrals.two[*a, *b], *a, *b) for a in pairs for b in pairs if b <= a]
    rows += [(integrals.one[a], *a, -1, -1) for a in pairs]
    lines = [f"{value:.16e} " + " ".join(str(k + 1) for k in orbitals) for value, *orbitals in rows if value]
    return "\n".join(
        [f"&FCI NORB={n},NELEC={up + down},MS2={up - down},", "&END", *lines, f"{integrals.constant!r} 0 0 0 0\n"]
    )


def hartree_fock(atoms: str, basis: str = "sto-3g", charge: int = 0, spin: int = 0) -> Integrals:
    """Integrals in restricted Hartree-Fock orbitals for "H 0 0 0; H 0 0 0.74" (ångströms). `spin` is up minus down."""
    try:
        from pyscf import ao2mo, gto, lib, scf
    except ImportError as error:
        raise LedgerError("Other geometries need PySCF: pip install 'quantum-research-ledger[chem]'.") from error
    try:  # PySCF evaluates coordinates as Python and reads names as paths, so it gets neither unchecked
        rows = [row.replace(",", " ").split() for row in re.split(r"[;\n]", atoms) if row.strip()]
        parsed = [(symbol, (float(x), float(y), float(z))) for symbol, x, y, z in rows]
        if not parsed or not np.isfinite([place for _, place in parsed]).all():
            raise ValueError("no atoms, or a coordinate that is not finite")
        if not re.fullmatch(r"[\w+*(), -]+", basis) or Path(basis).exists():
            raise ValueError(f"{basis!r} is not the name of a basis")
        molecule = gto.M(atom=parsed, basis=basis, charge=charge, spin=spin, verbose=0)
        constant = float(molecule.energy_nuc())
    except (ValueError, RuntimeError, KeyError, AssertionError) as error:
        raise InputError(f"geometry: expected atoms like 'H 0 0 0; H 0 0 0.74' in a known basis ({error}).") from error
    if molecule.nao > MAX_ORBITALS:
        raise InputError(f"geometry: {molecule.nao} orbitals in {basis}; the limit is {MAX_ORBITALS}.")
    with lib.with_omp_threads(1):  # threaded sums differ in the last bits from run to run
        field = scf.RHF(molecule).run(conv_tol=1e-12, chkfile=None)
        field = field if field.converged else field.newton().run(conv_tol=1e-10)
        if not field.converged:
            raise LedgerError("geometry: Hartree-Fock did not converge. Give the integrals as an FCIDUMP file.")
        orbitals = field.mo_coeff
        two = ao2mo.restore(1, ao2mo.kernel(molecule, orbitals), molecule.nao)
    found = Integrals(constant, orbitals.T @ field.get_hcore() @ orbitals, two, *molecule.nelec)
    return replace(found, one=found.one * (abs(found.one) > 1e-12), two=two * (abs(two) > 1e-12))


if __name__ == "__main__":
    for molecule_name, length in BONDS.items():
        dump = format_fcidump(hartree_fock(geometry(molecule_name, length)))
        (DATA / f"{molecule_name}.fcidump").write_text(dump, encoding="utf-8", newline="\n")
