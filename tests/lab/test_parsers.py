"""Each kind of text that the lab reads: damaged copies, round trips, and input past the limits."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.lab import PauliSum, checkpoints, statevector
from ledger.lab.exact import ground_state
from ledger.lab.lattices import read_graph
from ledger.lab.molecules import Integrals, format_fcidump, parse_fcidump
from ledger.lab.parallel import parallel_map
from ledger.lab.pauli_text import parse_pauli_sum, to_openfermion, to_qiskit
from ledger.lab.problems import make_problem
from ledger.lab.qasm import from_qasm, read_qasm, to_qasm
from ledger.records.errors import InputError
from ledger.records.text import read_text
from tests.capped import capped
from tests.fuzzing import damaged, fuzz
from tests.lab.random_circuits import random_circuit
from tests.lab.test_problems import DIMER

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NUMBERS = st.floats(-1e9, 1e9).filter(bool)
SEEDS = st.integers(0, 10**6)
PROGRAM = """OPENQASM 2.0;
include "qelib1.inc";
qreg q[2]; qreg r[1]; creg c[2]; /* one */
gate mix(a, b) x, y { ry(a/2 + b) x; CX x, y; U(a, 0, -b) y; }
h q; mix(-2^2*pi/7, ln(2) + 1e-1) q[0], r; // two
barrier q; measure q -> c;
"""


def solve(spec):
    if (problem := make_problem(spec)).qubits <= 10:
        found = ground_state(problem, alone=True)
        assert np.isfinite([found.energy, found.residual]).all()


@pytest.mark.parametrize(
    "sample",
    [
        "(-1.5+0j) [] +\n0.25 [Z0 X2] +\n- 2e-3 [Y1]",
        "SparsePauliOp(['III', 'XIZ'],\n coeffs=[-1.5 +0.j, 0.25+0.j])",
        DIMER,
    ],
    ids=["openfermion", "qiskit", "fcidump"],
)
def test_fuzz_hamiltonians(sample, tmp_path):
    fuzz(lambda path: solve({"file": path}), tmp_path / "h", sample)


@pytest.mark.parametrize("model", ["tfim", "hubbard"])
def test_fuzz_graphs(model, tmp_path):
    sample = "a,b,weight\n0,1,1\n1 2 {'weight': 0.5} # weak\n2;3;2e0\n"
    fuzz(lambda path: solve({"model": model, "graph": path}), tmp_path / "edges", sample)


@pytest.mark.parametrize(
    "sample",
    [
        "model=j1j2 lattice=square:2x3 boundary=periodic j2=0.5",
        "model=spin-glass lattice=regular:6x3 seed=1 h=0.5",
        "model=hubbard lattice=chain:2 up=1 down=1 u=4 mapping=bk",
        "molecule=H4 frozen=1 active=2",
    ],
)
def test_fuzz_settings(sample, tmp_path):
    fuzz(lambda path: solve(dict(w.partition("=")[::2] for w in read_text(path).split())), tmp_path / "spec", sample)


@pytest.mark.parametrize(
    "sample",
    [PROGRAM, "OPENQASM 3;\ninput float t;\nconst float k = 2;\nqubit[2] q;\nrxx(k*t - 1) q[0], q[1];\n"],
    ids=["2", "3"],
)
def test_fuzz_qasm(sample, tmp_path):
    def read(path):
        circuit, angles = read_qasm(path, free=True)
        to_qasm(circuit, angles)
        assert circuit.qubits > 10 or np.linalg.norm(statevector(circuit, angles)) == pytest.approx(1)

    fuzz(read, tmp_path / "a.qasm", sample)


def test_fuzz_checkpoints_change_no_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SAVE_SECONDS", -1e6)
    problem = make_problem({"model": "j1j2", "lattice": "chain:5"})

    def interrupt(*_):
        raise KeyboardInterrupt

    def answers():
        journal = checkpoints.Journal(tmp_path / "journal")
        value, gradient = journal.wrap(lambda point: (0.12345678, point / 7))(np.ones(2))
        mapped = parallel_map(lambda item: item / 7, [1], checkpoint=tmp_path)
        return value, gradient.tolist(), mapped, ground_state(problem, alone=True, checkpoint=tmp_path)

    expected = answers()
    with pytest.raises(KeyboardInterrupt):
        ground_state(problem, alone=True, checkpoint=tmp_path, progress=interrupt)
    saved = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(saved) == 3
    monkeypatch.undo()

    @given(st.fixed_dictionaries({path: damaged(data) for path, data in saved.items()}))
    def unchanged(files):
        for path, data in files.items():
            path.write_bytes(data)
        assert answers() == expected

    unchanged()


@given(st.dictionaries(st.tuples(st.integers(0, 15), st.integers(0, 15)), NUMBERS, min_size=1))
def test_a_pauli_sum_is_read_back_from_each_form(terms):
    hamiltonian = PauliSum.from_masks(4, ((c, *masks) for masks, c in terms.items()))
    pairs = to_qiskit(hamiltonian)
    formula = " ".join(f"{'-' if c < 0 else '+'} {abs(c)} * {label}" for label, c in pairs)
    for text in (str(pairs), json.dumps(dict(pairs), indent=1), to_openfermion(hamiltonian), formula):
        assert parse_pauli_sum(text, 4) == hamiltonian


@given(SEEDS)
def test_a_circuit_is_read_back_with_its_state(seed):
    rng = np.random.default_rng(seed)
    circuit = random_circuit(rng, 3, 4)
    angles = rng.normal(size=circuit.parameter_count) * 10.0 ** rng.integers(-20, 3)
    again = statevector(*from_qasm(to_qasm(circuit, angles), free=True))
    assert abs(np.vdot(again, statevector(circuit, angles))) == pytest.approx(1, abs=1e-10)


@given(SEEDS, st.integers(1, 3), NUMBERS)
def test_integrals_are_read_back_in_any_order(seed, n, constant):
    rng = np.random.default_rng(seed)
    one, other = (matrix + matrix.T for matrix in rng.normal(size=(2, n, n)))
    two = np.multiply.outer(other, other)
    header, end, *lines = format_fcidump(Integrals(constant, one, two, n, 1)).splitlines()
    read = parse_fcidump("\n".join([header, end, *rng.permutation(lines)]), "dump")
    assert (read.constant, read.up, read.down) == (constant, n, 1)
    assert (read.one == one).all() and (read.two == two).all()


@given(st.lists(NUMBERS, min_size=1, max_size=5), st.sampled_from([" ", "\t", ",", ", ", ";"]), st.randoms())
def test_an_edge_list_is_read_in_any_order_and_with_any_separator(tmp_path_factory, weights, separator, random):
    bonds = [(i, i + 1, weight) for i, weight in enumerate(weights)]
    rows = [(*random.sample([i, j], 2), weight) for i, j, weight in random.sample(bonds, len(bonds))]
    (path := tmp_path_factory.getbasetemp() / "edges").write_text("\n".join(separator.join(map(str, r)) for r in rows))
    assert read_graph(path).bonds == tuple(bonds)


@given(NUMBERS, st.sampled_from([str.upper, str.title, " {} ".format]))
def test_a_problem_is_the_same_as_text_in_any_case(h, form):
    spec = {"model": "tfim", "lattice": "square:2x2", "boundary": "periodic", "h": h}
    typed = {form(key): form(str(value)) for key, value in spec.items()}
    assert make_problem(typed).hamiltonian == make_problem(spec).hamiltonian


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.0 XX\nfoo", r"h\.txt:2: cannot read"),
        ("Z0 Z1 + 0.5 X0 + 2", "one coefficient"),
        ("ZZ - 0.5", "one coefficient"),
        ("ZZ-0.5", "one coefficient"),
        ("1 XX +\n2 + ZZ", ":2: .*one coefficient"),
        ("0.5 * (ZZ + 2 * XX)", "one coefficient"),
        ("1e308 Z0 + 1e308 X0", "below 1e"),
        ("1 " + "Z" * 10_001, "10,000"),
        (DIMER + "7.0 0 0 0 0\n8.0 0 0 0 0\n", ":9: this integral was given"),
        (DIMER + "7.0 1 1 -2 -2\n", ":8: expected"),
        (DIMER.replace("4.0", "1e308"), ":4: expected"),
        ("&FCI " * 200_000, "starts with"),
        ("&FCI " + "a" * 400_000 + "/", "starts with"),
    ],
    ids=range(13),
)
def test_a_hamiltonian_that_would_be_misread_is_refused(text, message, tmp_path):
    (tmp_path / "h.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        make_problem({"file": "h.txt"}, tmp_path)


DOUBLING = "gate g0 a { h a; }" + "".join(f"gate g{i + 1} a {{ g{i} a; g{i} a; }}" for i in range(40))
ANSATZ = "vqe --model tfim --lattice chain:2 --ansatz input.txt"


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("vqe --model tfim --lattice chain:30", "", "GiB of memory"),
        ("exact --model heisenberg --lattice chain:32", "", "GiB of memory"),
        ("exact --file input.txt --set particles=1", "1 [Z40]", "40 qubits"),
        ("exact --model tfim --lattice square:99999x99999", "", "2 to 1024"),
        ("exact --file input.txt", DIMER.replace("NORB=2", "NORB=9999"), "31 orbitals"),
        ("exact --file input.txt --set qubits=1000000000", "1 [Z0]", "10,000"),
        ("vqe --model tfim --lattice chain:24 --noise damping=0.1", "", "10 qubits"),
        (ANSATZ, " " * 2**20 + PROGRAM, "1 MiB"),
        (ANSATZ, f"qreg q[2]; {DOUBLING} g40 q;", "200,000 gates"),
    ],
    ids=range(9),
)
def test_input_past_a_limit_is_refused_in_little_memory(arguments, text, message, tmp_path):
    (tmp_path / "input.txt").write_text(text)
    done = capped(tmp_path, "lab", *arguments.split())
    assert done.returncode == 2 and message in done.stderr, done.stderr


def test_the_parameters_of_a_sum_count_as_gates(monkeypatch):
    monkeypatch.setattr("ledger.lab.qasm_reader.MAX_GATES", 299)
    inputs = "".join(f"input float t{k};" for k in range(30))
    with pytest.raises(InputError, match="299 gates"):
        from_qasm(f"OPENQASM 3; {inputs} qubit[10] q; rx({'+'.join(f't{k}' for k in range(30))}) q;")
