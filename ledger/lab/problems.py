"""From a problem as people write it, such as {model: tfim, lattice: "chain:8", h: 1.0}, to its Hamiltonian."""

import json
import math
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ledger.lab import molecules
from ledger.lab.fermions import MAPPINGS, Encoding
from ledger.lab.lattices import BOUNDARIES, Bond, Lattice, given_graph, named_lattice, read_graph
from ledger.lab.molecules import Integrals
from ledger.lab.pauli_text import parse_pauli_sum
from ledger.lab.paulis import PauliSum, pauli_letters
from ledger.records.errors import InputError
from ledger.records.text import read_text

# Each setting's default, which gives its type; a tuple lists choices, the default first; a bare type has no default.
_MAPPING = {"mapping": tuple(MAPPINGS)}
_ORBITALS = {**_MAPPING, "frozen": 0, "active": int}
_GRAPH = {"lattice": str, "boundary": BOUNDARIES, "seed": 0}
MODELS: dict[str, dict[str, Any]] = {
    "tfim": {"h": 1.0, "g": 0.0},
    "heisenberg": {},
    "xxz": {"delta": 1.0},
    "j1j2": {"j2": 0.5},
    "hubbard": {"u": 4.0, "up": int, "down": int, **_MAPPING},
    "maxcut": {},
    "spin-glass": {"couplings": ("bimodal", "gaussian"), "h": 0.0},
}
EXCHANGE_MODELS = ("heisenberg", "xxz", "j1j2")
MAX_SETTING = 1e9
_ALIASES = {
    "ising": "tfim",
    "j1-j2": "j1j2",
    "max-cut": "maxcut",
    "obc": "open",
    "pbc": "periodic",
    "jw": "jordan-wigner",
    "bk": "bravyi-kitaev",
}


@dataclass(frozen=True, eq=False)
class Problem:
    """A Hamiltonian and what is known of its structure.

    `model` is one of MODELS, "molecule" or "file". `settings` holds every setting, defaults included. `bonds` holds
    the coupling of each pair of sites, next-nearest pairs included. Fermionic problems have `integrals`.
    """

    model: str
    settings: dict[str, Any]
    hamiltonian: PauliSum = field(repr=False)
    lattice: Lattice | None = field(default=None, repr=False)
    bonds: tuple[Bond, ...] = field(default=(), repr=False)
    integrals: Integrals | None = field(default=None, repr=False)

    @property
    def qubits(self) -> int:
        return self.hamiltonian.qubits

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.qubits, self.settings.get("mapping", "jordan-wigner"))

    @property
    def particles(self) -> tuple[tuple[int, int], ...]:
        """(mask of modes, how many of them are filled) for each particle number that the problem fixes."""
        if self.integrals:
            half = 2 ** (self.qubits // 2) - 1
            return (half, self.integrals.up), (half << self.qubits // 2, self.integrals.down)
        return ((2**self.qubits - 1, self.settings["particles"]),) if "particles" in self.settings else ()


def make_problem(spec: Mapping[str, Any], base: Path | None = None) -> Problem:
    """The problem that `spec` describes (see docs/lab.md). Numbers may be given as text. Raises InputError.

    With `base`, the files that it names are relative to that folder and must lie inside it.
    """
    spec = {str(key).strip().lower(): value for key, value in spec.items() if value is not None}
    kinds = [kind for kind in ("model", "molecule", "geometry", "file") if kind in spec]
    if len(kinds) != 1:
        raise InputError("A problem needs exactly one of model, molecule, geometry and file.")
    if "file" in spec:
        return _from_file(resolve_path(spec.pop("file"), base), spec)
    if "model" not in spec:
        return _molecule(json.dumps(spec, sort_keys=True, default=str))
    model = _setting("model", spec.pop("model"), tuple(MODELS))
    graph = spec.pop("graph", None)
    if (graph is None) == ("lattice" not in spec):
        raise InputError(f"The model {model} needs either a lattice, such as chain:8, or a graph.")
    settings = _settings(model, spec, MODELS[model] | (_GRAPH if graph is None else {"seed": 0}))
    if graph is None:
        lattice = named_lattice(settings["lattice"], settings["boundary"], settings["seed"])
    else:
        lattice = given_graph(graph) if isinstance(graph, list | tuple) else read_graph(resolve_path(graph, base))
    if not lattice.bonds:
        raise InputError(f"lattice: {settings['lattice']} has no edge with this seed. Set another seed.")
    return _hubbard(settings, lattice) if model == "hubbard" else _spins(model, settings, lattice)


def resolve_path(name: object, base: Path | None) -> Path:
    """A file that a problem names. Raises InputError if there is a `base` and the file lies outside it."""
    path = (base or Path()) / str(name)
    if base and not path.resolve().is_relative_to(base.resolve()):
        raise InputError(f"{name}: a problem may only read files inside {base.name or base}/.")
    return path


def _setting(key: str, value: object, kind: Any) -> Any:
    text = str(value).strip()
    if isinstance(kind, tuple):
        choices = {choice.lower(): choice for choice in kind}
        text = re.sub(r"[_ –]", "-", text.lower())
        if (text := _ALIASES.get(text, text)) not in choices:
            raise InputError(f"{key}: {value!r} is not one of {', '.join(kind)}.")
        return choices[text]
    kind = kind if isinstance(kind, type) else type(kind)
    if kind is str:
        return text
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) <= (2**53 if key == "seed" else MAX_SETTING) or kind(number) != number:
        wanted = "a whole number" if kind is int else "a number such as 0.5"
        raise InputError(f"{key}: expected {wanted}, at most {MAX_SETTING:g} in size, not {value!r}.")
    return kind(number)


def _settings(name: str, spec: Mapping[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
    if unknown := sorted(spec.keys() - known.keys()):
        raise InputError(f"{name} has no setting {unknown[0]!r}. It takes {', '.join(known)}.")
    defaults = {key: k[0] if isinstance(k, tuple) else k for key, k in known.items() if not isinstance(k, type)}
    return defaults | {key: _setting(key, value, known[key]) for key, value in spec.items()}


def _spins(model: str, settings: dict[str, Any], lattice: Lattice) -> Problem:
    bonds = lattice.bonds
    if model == "j1j2":
        if not lattice.second:
            raise InputError("j1j2 needs a lattice with next-nearest neighbours; for a weighted graph use heisenberg.")
        total = {(i, j): weight for i, j, weight in bonds}
        total |= {(i, j): total.get((i, j), 0.0) + settings["j2"] for i, j, _ in lattice.second}
        bonds = tuple((i, j, weight) for (i, j), weight in total.items() if weight)
    elif model == "spin-glass":
        rng = random.Random(f"couplings {settings['seed']}")
        draws = [rng.gauss() for _ in bonds]
        draws = [math.copysign(1, draw) for draw in draws] if settings["couplings"] == "bimodal" else draws
        bonds = tuple((i, j, weight * draw) for (i, j, weight), draw in zip(bonds, draws, strict=True))
    pairs = [(weight, 1 << i | 1 << j) for i, j, weight in bonds]
    zz = {"tfim": -1.0, "maxcut": 0.5}.get(model, settings.get("delta", 1.0))
    masks = [(zz * weight, 0, pair) for weight, pair in pairs]
    if model in EXCHANGE_MODELS:
        masks += [(weight, pair, z) for weight, pair in pairs for z in (0, pair)]
    elif model == "maxcut":
        masks.append((-sum(weight for weight, _ in pairs) / 2, 0, 0))
    else:
        masks += [(-settings["h"], 1 << site, 0) for site in range(lattice.sites)]
        masks += [(-settings.get("g", 0.0), 0, 1 << site) for site in range(lattice.sites)]
    return Problem(model, settings, PauliSum.from_masks(lattice.sites, masks), lattice, bonds)


def _hubbard(settings: dict[str, Any], lattice: Lattice) -> Problem:
    n = lattice.sites
    settings = {"up": (n + 1) // 2, "down": n // 2} | settings
    if n > molecules.MAX_ORBITALS:
        raise InputError(f"hubbard: {n} sites; the limit is {molecules.MAX_ORBITALS}.")
    if not (0 <= settings["up"] <= n and 0 <= settings["down"] <= n):
        raise InputError(f"up and down: {n} sites hold 0 to {n} electrons of each spin.")
    one, two = np.zeros((n, n)), np.zeros((n,) * 4)
    for i, j, weight in lattice.bonds:
        one[i, j] = one[j, i] = -weight
    np.fill_diagonal(two, settings["u"])
    return _fermions("hubbard", settings, Integrals(0.0, one, two, settings["up"], settings["down"]), lattice)


def _fermions(model: str, settings: dict[str, Any], integrals: Integrals, lattice: Lattice | None = None) -> Problem:
    integrals = integrals.active_space(settings.get("frozen", 0), settings.get("active"))
    hamiltonian = Encoding(2 * len(integrals.one), settings["mapping"]).operator(integrals.products())
    return Problem(model, settings, hamiltonian, lattice, lattice.bonds if lattice else (), integrals)


@lru_cache(maxsize=8)
def _molecule(spec_json: str) -> Problem:
    spec = json.loads(spec_json)
    named = {"molecule": tuple(molecules.BONDS), "bond": float} if "molecule" in spec else {"geometry": str}
    settings = _settings("A molecule", spec, {**named, "basis": "sto-3g", "charge": 0, "spin": 0, **_ORBITALS})
    method = settings["basis"].lower(), settings["charge"], settings["spin"]
    if not (name := settings.get("molecule")):
        return _fermions("molecule", settings, molecules.hartree_fock(settings["geometry"], *method))
    if (bond := settings.setdefault("bond", molecules.BONDS[name])) <= 0:
        raise InputError(f"bond: {bond} is not a length in ångströms.")
    if (bond, *method) == (molecules.BONDS[name], "sto-3g", 0, 0):
        return _fermions("molecule", settings, molecules.bundled(name))
    return _fermions("molecule", settings, molecules.hartree_fock(molecules.geometry(name, bond), *method))


def _from_file(path: Path, spec: Mapping[str, Any]) -> Problem:
    text = read_text(path)
    settings: dict[str, Any] = {"file": path.name}
    if re.search(r"[&$]FCI", text, re.I):
        settings |= _settings("An FCIDUMP file", spec, _ORBITALS)
        return _fermions("molecule", settings, molecules.parse_fcidump(text, str(path)))
    settings |= _settings("A file of Pauli terms", spec, {"qubits": int, "particles": int})
    hamiltonian = parse_pauli_sum(text, settings.get("qubits"), source=str(path))
    if "particles" in settings:
        if not 0 <= settings["particles"] <= hamiltonian.qubits:
            raise InputError(f"particles: {hamiltonian.qubits} qubits hold 0 to {hamiltonian.qubits} particles.")
        if not _conserves_particles(hamiltonian):
            raise InputError(f"particles: the Hamiltonian in {path} does not conserve the number of qubits at 1.")
    return Problem("file", settings, hamiltonian)


def _conserves_particles(hamiltonian: PauliSum) -> bool:
    """Whether it commutes with the sum of every Z, but for rounding to the eight decimals that Qiskit prints."""
    commutator = (  # up to a factor
        (-c if z >> q & 1 else c, x, z ^ 1 << q) for c, x, z in hamiltonian.masks for q in pauli_letters(x, 0)[1]
    )
    tolerance = min(1e-7, 1e-4 * max((abs(c) for c, _, _ in hamiltonian.masks), default=0))
    return all(abs(c) <= tolerance for c, _, _ in PauliSum.from_masks(hamiltonian.qubits, commutator).masks)
