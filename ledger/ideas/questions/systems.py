"""The problem of an experiment: the paper's own model, molecule or data where we have it, and otherwise a stand-in."""

from typing import Any

from ledger.ideas.questions.shapes import Option

_PLANE = r"(2d|two dimensional|square lattice)"
_ISING = r"(transverse (field )?|quantum |kicked )ising|tfim?\b|ising (chain|spin chain)"
_HEISENBERG = r"heisenberg (model|chain|spin|hamiltonian|antiferro|ladder|lattice|and\b|xxx)|and heisenberg|heisenberg,"


def _chain(name: str, model: str, words: str, akin: str = "", **more: Any) -> Option:
    settings = {"model": name, "lattice": "chain:{n}", **more}
    return Option(name, f"the {{n}}-site {model} chain", settings, words, akin, f"{model.split()[-1]} chain")


def _ladder(name: str, model: str, words: str) -> Option:
    settings = {"model": name, "lattice": "square:2x{half}"}
    near = rf"{_PLANE} (\S+ ){{0,3}}({words})|({words}) (\S+ ){{0,4}}{_PLANE}"
    return Option(f"{name}-ladder", f"the {{n}}-site {model} ladder", settings, akin=near, short=f"{model} ladder")


def _data(name: str, label: str, words: str, akin: str = "") -> Option:
    return Option(name, f"{label} with {{n}} features", {"dataset": name, "qubits": 4}, words, akin, f"{name} data")


TFIM = _chain("tfim", "transverse-field Ising", _ISING, r"ising")
HEISENBERG = _chain("heisenberg", "Heisenberg", _HEISENBERG, r"spin (chain|model|system|hamiltonian)")
XXZ = _chain("xxz", "XXZ", r"xxz", delta=0.5)
TFIM_LADDER, HEISENBERG_LADDER = _ladder("tfim", "Ising", "ising"), _ladder("heisenberg", "Heisenberg", "heisenberg")
J1J2 = Option(
    "j1j2",
    "the {n}-site J1-J2 ladder",
    {"model": "j1j2", "lattice": "square:2x{half}", "j2": 0.5},
    r"j1 j2",
    short="J1-J2 ladder",
)
HUBBARD = Option(
    "hubbard",
    "the 4-site Hubbard chain",
    {"model": "hubbard", "lattice": "chain:4"},
    r"(?<!bose )hubbard",
    short="Hubbard chain",
)
H2 = Option("h2", "H2", {"molecule": "H2"}, r"h2\b(?! (\d|quantum|proc|trapped))|hydrogen molecule|molecular hydrogen")
H4 = Option(
    "h4",
    "the H4 molecule",
    {"molecule": "H4"},
    r"h4\b|hydrogen chains?",
    r"molecul\w+|chemi\w+|electronic structure|beh2|lih\b|h2o\b|h2\b|h6\b",
    short="H4",
)
LIH = Option("lih", "LiH with a frozen core", {"molecule": "LiH", "frozen": 1}, r"lih\b|lithium hydride", short="LiH")
WATER = Option(
    "h2o",
    "H2O in four active orbitals",
    {"molecule": "H2O", "frozen": 3, "active": 4},
    r"h2o\b|water\b",
    short="H2O",
)
MAXCUT = Option(
    "maxcut",
    "3-regular MaxCut with {n} nodes",
    {"model": "maxcut", "lattice": "regular:{n}"},
    r"max(imum)? ?cut",
    r"independent set|vertex cover|graph (colou?ring|partition\w*)|combinatorial \w+",
    short="MaxCut",
)
SPIN_GLASS = Option(
    "sk",
    "Sherrington-Kirkpatrick spin glasses of {n} spins",
    {"model": "spin-glass", "lattice": "complete:{n}"},
    r"sherrington|sk model|spin glass\w*",
    r"qubos?\b|portfolio|quadratic unconstrained",
    short="spin glasses",
)
BISECTION = Option(
    "bisection",
    "balanced MaxCut with {n} nodes",
    {"model": "maxcut", "lattice": "regular:{n}", "choose": 4},
    r"bisection",
    r"constrain\w+ \w+",
    short="balanced MaxCut",
)

# In each list the first is the default, and otherwise a paper gets the first that it names.
CHAINS = (TFIM, HEISENBERG, XXZ)
SPINS = (*CHAINS, J1J2, TFIM_LADDER, HEISENBERG_LADDER)
LADDERS = (HEISENBERG_LADDER, TFIM_LADDER, J1J2)
MOLECULES = (H4, LIH, WATER)
GRAPHS = (MAXCUT, SPIN_GLASS)
DATA = (
    _data(
        "breast-cancer",
        "the breast-cancer data",
        r"breast cancer (wisconsin|data\w*)|wisconsin|wdbc",
        r"cancer|medical",
    ),
    _data("digits", "8x8 images of digits", r"digits data\w*", r"\w*mnist|cifar|images?\b|handwritten"),
    _data("iris", "the Iris data", r"iris\b"),
    _data("wine", "the Wine data", r"wine\b"),
    _data("moons", "the two-moons data", r"moons\b", r"synthetic data\w*"),
    _data("circles", "the concentric-circles data", r"(concentric )?circles\b"),
)
