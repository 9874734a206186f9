"""Damaged and respelled input for everything that experiments and discovery read."""

import json
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.audit import novelty
from ledger.experiments.discovery import proposals
from ledger.experiments.discovery.explore import explore
from ledger.experiments.discovery.fitting import Trainer
from ledger.experiments.discovery.hamiltonians import named
from ledger.experiments.discovery.prediction import read_sweep
from ledger.experiments.discovery.verify import faults
from ledger.experiments.families import script
from ledger.experiments.family import Setup
from ledger.experiments.follow_ups import follow_up
from ledger.experiments.report import pages
from ledger.experiments.results import arm_result, summarise
from ledger.experiments.specs import arm_of, complete, review, setup_of
from ledger.experiments.trained import reach
from ledger.experiments.verdicts import judge
from ledger.records.archive import Archive
from ledger.records.errors import LedgerError
from ledger.records.experiment import SIDES, Parameters, Result, Spec
from ledger.records.parse import parse_json, parse_yaml
from ledger.records.serial import to_bytes, to_yaml
from ledger.records.settings.experiments import ExperimentSettings
from ledger.records.text import read_text
from tests.experiments.runs import reviewed, run
from tests.fuzzing import damaged, fuzz

HEAD = "hypothesis: On 4 sites, it wins.\npredict: lower\nseeds: 3\n"
SPECS = {
    "ansatz": "problem: {model: hubbard, lattice: chain:2, u: 4, up: 1}\npapers: [2401.10000]\nmetric: energy\n"
    "candidate: {ansatz: adapt, layers: 3}\nbaseline: {ansatz: hva, layers: 3, budget: 1000}\nvaries: ansatz",
    "qaoa": "problem: {graph: [[0, 1], [1, 2, 0.5], [2, 3]], choose: 2}\ncandidate: {mixer: xy, p: 2}\nbaseline: {}",
    "trotter": "problem: {lattice: square:2x2, time: 1.5}\ncandidate: {order: 4, gates: 900}\nbaseline: {gates: 900}",
    "trainability": "problem: {lattice: regular:6x3}\nmetric: decay_rate\ncandidate: {cost: local}\nbaseline: {}",
}
#: What JSON's damage seldom gives: well-formed files with any number in any place.
NUMBERS = st.sampled_from([0, -1, 0.5, 7, 1e-320, 1e99, -1e99, 1e308, 10**400])


@cache
def trained():
    arms = {"ansatz": "adapt", "budget": 30}, {"layers": 2, "budget": 30}
    return run("ansatz", {"lattice": "chain:3"}, *arms, seeds=3)


def altered(data, value):
    """A JSON value with one part, at any depth, removed or replaced by a number."""
    place, parent, key = value, None, None
    while isinstance(place, dict | list) and place and (parent is None or data.draw(st.integers(0, 9))):
        parent, key = place, data.draw(st.sampled_from(list(place if isinstance(place, dict) else range(len(place)))))
        place = parent[key]
    if data.draw(st.booleans()):
        del parent[key]
    else:
        parent[key] = data.draw(NUMBERS)
    return json.dumps(value)


@pytest.mark.parametrize("name", SPECS)
def test_fuzz_specs(name, tmp_path):
    def read(path):
        spec = review(parse_yaml(read_text(path), Spec, "spec"), ExperimentSettings(), tmp_path).spec
        assert complete(spec).id == spec.id
        for kind in ("matched", "larger"):
            follow_up(spec, kind)

    fuzz(read, tmp_path / "spec.yaml", f"family: {name}\n{HEAD}{SPECS[name]}\n")


@given(st.data())
def test_the_form_of_a_spec_does_not_change_its_id(data):
    def typed(value):
        if isinstance(value, dict):
            keys = data.draw(st.permutations(list(value)))
            return {typed(key): typed(value[key]) for key in keys}
        return data.draw(st.sampled_from([value, str(value), str(value).upper(), str(value).replace("-", "_")]))

    spec = reviewed(data.draw(st.sampled_from(["ansatz", "qaoa", "trotter", "mitigation", "cutting", "qml"]))).spec
    retyped = spec.model_dump() | {key: typed(getattr(spec, key)) for key in ("problem", "metric", *SIDES)}
    assert complete(parse_yaml(to_yaml(retyped), Spec, "spec")).id == spec.id


@given(st.data())
def test_fuzz_stored_results(data):
    spec, honest, _ = trained()
    for text in (data.draw(damaged(to_bytes(honest))), altered(data, honest.model_dump())):
        with suppress(LedgerError):
            result = parse_json(text, Result, "metrics.json")
            verdict = judge(spec, result, None)
            assert to_bytes(verdict) and pages(spec.id, spec, result, verdict)


@given(st.data())
def test_fuzz_stored_parameters(data):
    spec, _, honest = trained()
    for text in (data.draw(damaged(to_bytes(honest))), altered(data, honest.model_dump())):
        with suppress(LedgerError):
            for side, seeds in parse_json(text, Parameters, "parameters.json").arms.items():
                for stored in filter(None, seeds):
                    circuit = reach(setup_of(spec, None), arm_of(spec, side), 0, stored).ansatz.circuit
                    assert circuit.parameter_count == len(stored["parameters"])


def test_a_stored_result_reads_back_to_the_same_verdict():
    spec, result, _ = trained()
    assert judge(spec, parse_json(to_bytes(result), Result, "metrics.json"), None) == judge(spec, result, None)


VALUES = NUMBERS | st.floats() | st.text(max_size=5) | st.none() | st.complex_numbers() | st.lists(NUMBERS, max_size=2)
NAMES = st.sampled_from(["score", "energy", "energy_floor", "energy_error", "exact_energy", "leakage", 3, "", "<a>|"])


@given(st.lists(VALUES | st.dictionaries(NAMES, NUMBERS | VALUES), min_size=4, max_size=4), st.booleans())
def test_fuzz_what_a_script_returns(tmp_path_factory, answers, alike):
    if alike and isinstance(first := answers[0], dict):
        answers = [{"score": k} | first for k in range(4)]
    arms = {"candidate": {}, "baseline": {}}
    spec = Spec(family="script", script="s.py", hypothesis="Yes.", metric="score", predict="lower", seeds=2, **arms)
    setup = Setup({}, script.Anything(), "score", tmp_path_factory.getbasetemp(), "s.py")
    with pytest.MonkeyPatch.context() as patch, suppress(LedgerError):
        patch.setattr(script, "_load", lambda _: lambda problem, arm, seed: answers[seed])
        trials = [script.run(setup, script.Anything(), seed, None) for seed in range(4)]
        arms = {side: arm_result(side, [0, 1], trials[2 * k : 2 * k + 2]) for k, side in enumerate(SIDES)}
        if all("score" in arm.values for arm in arms.values()):
            result = Result(spec_hash=spec.hash, seeds=[0, 1], arms=arms, summary=summarise(arms, spec))
            assert "<a>" not in pages(spec.id, spec, result, judge(spec, result, None))["report.md"]


@cache
def archive():
    whole = explore(named("TFIM_2q"), 0, 2000)
    return whole.model_copy(update={"rows": [whole.rows[1], whole.rows[-1]]})


@given(st.data())
def test_fuzz_archives(data):
    for text in (data.draw(damaged(archive().text().encode())), altered(data, archive().model_dump())):
        with suppress(LedgerError):
            read = parse_json(text, Archive, "archive.json")
            faults(read)
            novelty.page(novelty.judge(read.hamiltonian_id, read.rows, novelty.axes_of(read)))
            assert read.cheapest().keys() >= read.staircases().keys()
            assert parse_json(read.text(), Archive, "archive.json") == read


@given(st.data())
def test_fuzz_proposals(data):
    gates = [("ry", [0], 5), ("rz", [1], None), ("cnot", [0, 1], None), ("ry", [1], 5), ("cz", [1, 0], 2)]
    reply = {"candidates": [{"gates": [{"gate": g, "qubits": q, "param": p} for g, q, p in gates]}]}

    class Model:
        label = "model"

        def ask(self, shape, *_):
            return parse_json(text, shape, "reply")

    for text in (data.draw(damaged(json.dumps(reply).encode())), altered(data, reply)):  # noqa: B007 (`ask` reads it)
        with suppress(LedgerError):
            rows = list(proposals.propose(Model(), Trainer(named("TFIM_2q"), 160, np.random.default_rng(0)), []))
            assert faults(Archive(hamiltonian_id="TFIM_2q", rows=rows)) == {}


@given(damaged(b"H2O_4e_4o_8q") | damaged(b"tfim-4q"), damaged("h = [0.5, -1e1; 2] Å".encode()))
def test_fuzz_hamiltonians_and_sweeps(name, sweep):
    with suppress(LedgerError):
        system = named(name.decode(errors="replace"))
        assert named(system.id).spec == system.spec
    with suppress(LedgerError):
        read = read_sweep(named("TFIM_2q"), sweep.decode(errors="replace"), 1)
        assert all(read.problem(value).qubits == 2 and read.question(value) for value in read.values)


@given(st.lists(st.floats(-100, 100), min_size=1, max_size=20, unique=True), st.sampled_from([",", ", ", " ", "; "]))
def test_a_sweep_reads_back(values, gap):
    assert read_sweep(named("TFIM_2q"), gap.join(map(repr, values)), 1).values == tuple(values)
