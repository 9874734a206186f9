"""Lattices, graph files and symmetry groups."""

from collections import Counter

import numpy as np
import pytest

from ledger.lab.lattices import named_lattice, read_graph
from ledger.lab.symmetry import automorphisms, projectors
from ledger.records.errors import InputError


def pairs(bonds):
    return {bond[:2] for bond in bonds}


def test_sites_are_numbered_row_by_row():
    square = named_lattice("square:2x3")
    assert pairs(square.bonds) == {(0, 1), (1, 2), (3, 4), (4, 5), (0, 3), (1, 4), (2, 5)}
    assert pairs(square.second) == {(0, 4), (1, 3), (1, 5), (2, 4)}
    assert pairs(named_lattice("triangular:2x3").bonds) == pairs(square.bonds) | {(0, 4), (1, 5)}
    assert named_lattice("chain:2", "periodic").bonds == ((0, 1, 1.0),)


@pytest.mark.parametrize(
    ("name", "nearest", "second"),
    [("chain:7", 2, 2), ("square:4x6", 4, 4), ("triangular:6x6", 6, 6), ("kagome:4x4", 4, 4)],
)
def test_every_site_of_a_torus_has_all_its_neighbours(name, nearest, second):
    lattice = named_lattice(name, "periodic")
    for bonds, degree in ((lattice.bonds, nearest), (lattice.second, second)):
        assert Counter(site for bond in bonds for site in bond[:2]) == dict.fromkeys(range(lattice.sites), degree)


def test_kagome_neighbours_lie_at_the_right_distances():
    lattice = named_lattice("kagome:3x3")
    right, down = 2, 1 + 3**0.5 * 1j
    places = [r * down + c * right + shift / 2 for r in range(3) for c in range(3) for shift in (0, right, down)]
    for bonds, distance in ((lattice.bonds, 1), (lattice.second, 3**0.5)):
        assert pairs(bonds) == {
            (i, j) for j in range(27) for i in range(j) if abs(abs(places[i] - places[j]) - distance) < 1e-9
        }


def test_regular_graphs_are_regular_and_follow_the_seed():
    graphs = [named_lattice("regular:10", seed=seed) for seed in (0, 0, 1)]
    assert graphs[0] == graphs[1] != graphs[2]
    assert set(Counter(site for bond in graphs[2].bonds for site in bond[:2]).values()) == {3}


@pytest.mark.parametrize(
    "text",
    [
        "0.0e+00 1.0e+00 1\n2 1 0.5\n",
        "\ufeff# ours\r\n0\t1\t1\r\n\r\n1 2 0.5 # weak\r\n",
        "source,target,weight\n0,1,1,\n1, 2, 0.5\n,,\n",
        '"0";"1";"1"\n"1";"2";"0.5"',
        "0 1 {}\n1 2 {'weight': 0.5}\n",
    ],
)
def test_edge_lists_as_people_save_them(tmp_path, text):
    (path := tmp_path / "edges").write_bytes(text.encode())
    assert read_graph(path).bonds == ((0, 1, 1.0), (1, 2, 0.5))


@pytest.mark.parametrize(
    "line", ["1 0 1", "1 1 1", "1 2 nan", "1 2 0,5", "1;2;0,5", "1 2,5", "1,,2", "1 2", "1", "1 99999 1"]
)
def test_a_bad_edge_is_named_by_its_line(tmp_path, line):
    (path := tmp_path / "edges").write_text(f"0 1 1\n{line}\n")
    with pytest.raises(InputError, match="edges:2"):
        read_graph(path)


@pytest.mark.parametrize(
    ("name", "order"), [("chain:9", 18), ("square:4x4", 384), ("square:4x6", 96), ("triangular:4x4", 192)]
)
def test_group_orders(name, order):
    lattice = named_lattice(name, "periodic")
    assert len(automorphisms(lattice.sites, lattice.bonds)) == order


def test_a_huge_group_is_cut_to_a_subgroup_and_weights_count():
    assert len(automorphisms(12, named_lattice("complete:12").bonds)) == 120
    assert automorphisms(3, [(0, 1, 1.0), (1, 2, 2.0)]) == [(0, 1, 2)]


@pytest.mark.parametrize(("sites", "orders"), [(6, [4, 4, 12, 12, 12, 12]), (7, [7, 7, 7, 14, 14])])
def test_projectors_are_characters_of_groups_and_reach_every_representation(sites, orders):
    group = automorphisms(sites, named_lattice(f"chain:{sites}", "periodic").bonds)
    found = projectors(group)
    assert sorted(len(projector.group) for projector in found) == orders
    regular = {g: np.array([[tuple(g[i] for i in h) == k for h in group] for k in group], float) for g in group}
    reach = []
    for projector in found:
        matrix = np.mean([c * regular[g] for g, c in zip(projector.group, projector.character, strict=True)], axis=0)
        assert np.allclose(matrix @ matrix, matrix)
        reach += [regular[g] @ matrix for g in group]
    assert np.linalg.matrix_rank(np.hstack(reach)) == len(group)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n2 3", "counted from 0"),
        ("weight,a,b\n0,1,2", "then the weight"),
        (",source,target\n0,1,2", "then the weight"),
        ("a,b,weight\n0,1,\n1,2,", "no weight"),
    ],
)
def test_an_edge_list_that_would_be_misread_is_refused(tmp_path, text, message):
    (path := tmp_path / "edges").write_text(text)
    with pytest.raises(InputError, match=message):
        read_graph(path)
