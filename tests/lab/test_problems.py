"""Problems: their Hamiltonians, the fermion mappings, molecules and files."""

from functools import reduce

import numpy as np
import pytest

from ledger.lab import molecules
from ledger.lab.exact import exact_energy
from ledger.lab.fermions import MAPPINGS, Encoding
from ledger.lab.problems import make_problem
from ledger.records.errors import InputError

CHAIN = {"model": "tfim", "lattice": "chain:3"}


@pytest.mark.parametrize(
    ("spec", "terms"),
    [
        ({"model": "Ising", "h": "0.5"}, {"Z0 Z1": -1, "X0": -0.5, "X1": -0.5}),
        ({"model": "xxz", "delta": 2}, {"Z0 Z1": 2, "X0 X1": 1, "Y0 Y1": 1}),
        ({"model": "maxcut"}, {"Z0 Z1": 0.5, "": -0.5}),
    ],
)
def test_conventions(spec, terms):
    assert {label: c for c, label in make_problem({"lattice": "chain:2"} | spec).hamiltonian.terms} == terms


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_each_mapping_is_the_operator_on_occupations_in_its_own_basis(mapping):
    n, rng = 5, np.random.default_rng(1)
    lower = [reduce(np.kron, [np.eye(2 ** (n - 1 - j)), [[0, 1], [0, 0]], *[np.diag([1, -1])] * j]) for j in range(n)]
    rows, values = rng.integers(n, size=(30, 4)), rng.normal(size=30) + 1j * rng.normal(size=30)
    dense = sum(c * lower[p].T @ lower[q].T @ lower[r] @ lower[s] for c, (p, q, r, s) in zip(values, rows, strict=True))
    encoding = Encoding(n, mapping)
    states = encoding.encode(np.arange(2**n))
    matrix = encoding.operator([(values, rows)]).to_sparse().toarray()
    assert np.allclose(matrix[np.ix_(states, states)], (dense + dense.conj().T) / 2)


def test_the_three_encodings_of_one_electron():
    assert [Encoding(8, mapping).encode(0b100) for mapping in MAPPINGS] == [0b100, 0b11111100, 0b10001100]


@pytest.mark.parametrize("name", molecules.BONDS)
def test_bundled_molecules_match_full_configuration_interaction(name):
    pyscf = pytest.importorskip("pyscf", reason="needs the chem extra")
    from pyscf import fci

    field = pyscf.M(atom=molecules.geometry(name, molecules.BONDS[name]), verbose=0).RHF().run()
    assert exact_energy(make_problem({"molecule": name})) == pytest.approx(fci.FCI(field).kernel()[0], abs=1e-8)


def test_a_geometry_an_active_space_and_a_dump_match_pyscf(tmp_path):
    pyscf = pytest.importorskip("pyscf", reason="needs the chem extra")
    from pyscf.tools import fcidump

    atoms = "Li 0 0 0; H 0 0 2.1"
    field = pyscf.M(atom=atoms, verbose=0).RHF().run(conv_tol=1e-12)
    fcidump.from_scf(field, str(tmp_path / "dump"))
    for spec in ({"geometry": atoms}, {"molecule": "lih", "bond": 2.1}, {"file": tmp_path / "dump"}):
        problem = make_problem(spec | {"frozen": 1, "active": 2})
        assert problem.qubits == 4
        assert exact_energy(problem) == pytest.approx(field.CASCI(2, 2).kernel()[0], abs=1e-7)


@pytest.mark.parametrize("atoms", ["H 0 0 0; H 0 0 1+1", "H 0 0 0; H 0 0 0", "Qq 0 0 0", "H 0 0 0", ""])
def test_a_bad_geometry_is_refused(atoms):
    pytest.importorskip("pyscf", reason="needs the chem extra")
    with pytest.raises(InputError, match="geometry"):
        make_problem({"geometry": atoms})


DIMER = "&FCI NORB=2,NELEC=2,MS2=0,\n ORBSYM=1,1,\n&END\n4.0 1 1 1 1\n4.0 2 2 2 2\n-1.0 2 1 0 0\n0.0 0 0 0 0\n"


@pytest.mark.parametrize(
    "text", [DIMER, DIMER.lower().replace("&end", "/"), DIMER.replace("4.0", "0.4D+01") + "9.0 1 0 0 0\n\n"]
)
def test_fcidump_dialects(text, tmp_path):
    (tmp_path / "dump").write_text(text)
    assert exact_energy(make_problem({"file": "dump"}, tmp_path)) == pytest.approx(2 - 8**0.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2 2 2 2", "2 2 2 3", "dump:5"),
        ("2 1 0 0", "2 0 1 0", "dump:6"),
        ("0.0 0 0 0 0\n", "", "cut short"),
        ("MS2=0", "MS2=1", "does not fit"),
        ("MS2=0", "UHF=.TRUE.", "unrestricted"),
        ("NORB=2", "NORB=500", "limit"),
        ("-1.0 2 1 0 0", "-1.0 2 1 0 0\n-2.0 1 2 0 0", "dump:7"),
    ],
)
def test_a_bad_fcidump_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        molecules.parse_fcidump(DIMER.replace(old, new), "dump")


def test_particles_are_kept_only_if_the_file_conserves_them(tmp_path):
    (path := tmp_path / "h.txt").write_text("1.0 [X0 X1] +\n1.0 [Y0 Y1] +\n3.0 [Z0] +\n3.0 [Z1]")
    problem = make_problem({"file": path, "particles": 1})
    assert (exact_energy(problem), exact_energy(problem, whole_space=True)) == pytest.approx((-2, -6))
    for text in ("1.0 [X0 X1]", "1e-9 [X0 X1]"):
        path.write_text(text)
        with pytest.raises(InputError, match="does not conserve"):
            make_problem({"file": path, "particles": 1})


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({}, "exactly one"),
        (CHAIN | {"molecule": "H2"}, "exactly one"),
        (CHAIN | {"j2": 1}, "no setting 'j2'"),
        (CHAIN | {"h": "1,5"}, "h: expected a number"),
        (CHAIN | {"h": float("nan")}, "h: expected a number"),
        (CHAIN | {"h": True}, "h: expected a number"),
        (CHAIN | {"lattice": "square:4"}, "not one of"),
        (CHAIN | {"lattice": "chain:1"}, "needs 2"),
        (CHAIN | {"lattice": "regular:5"}, "even"),
        (CHAIN | {"boundary": "twisted"}, "boundary"),
        (CHAIN | {"model": "hubbard", "up": 4}, "up and down"),
        (CHAIN | {"model": "hubbard", "up": 1.5}, "whole number"),
        ({"model": "j1j2", "graph": [[0, 1]]}, "next-nearest"),
        ({"molecule": "H2", "frozen": 2}, "frozen"),
        ({"file": "../elsewhere"}, "only read files inside"),
    ],
)
def test_bad_problems_name_the_cause(spec, message, tmp_path):
    with pytest.raises(InputError, match=message):
        make_problem(spec, tmp_path)
