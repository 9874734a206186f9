"""The explorer, the novelty audit and cross-model prediction as stages of a run."""

import json
import shutil
import subprocess
import sys

import pytest

from ledger.experiments.discovery import prediction as science
from ledger.experiments.discovery.earlier import experiment_rows
from ledger.experiments.discovery.hamiltonians import named
from ledger.pipelines import experiments
from ledger.pipelines.action import PERSON
from ledger.pipelines.chain.discovery import EXPLORER, NOVELTY, recheck
from ledger.pipelines.chain.options import Chain, Options
from ledger.pipelines.chain.prediction import PREDICT, SCORE
from ledger.pipelines.runner import Controls, Pipeline, execute
from ledger.pipelines.stage import Outcome, Stage
from ledger.records.errors import InputError
from ledger.records.experiment import Spec
from ledger.records.ids import today
from ledger.records.settings import Settings
from ledger.store.git import git
from tests.experiments.runs import reviewed
from tests.llm.scripted import Http, ScriptedModel

AUDIT = "02b_novelty_audit"


def run(root, name, steps, *, public=True, first=(), controls=None, **flags):
    chain = Chain(Options(**{"hamiltonian": "TFIM_3q", "search_budget": 2000} | flags), root, Settings(), public)
    folder = root / ("runs/2026-01" if public else "private/audits") / name
    stages = [*first, *(step.build(chain) for step in steps)]
    return folder, execute(Pipeline("full", name, today(), stages, folder, root if public else None), controls)


def read(file):
    return json.loads(file.read_text())


def standing(folder):
    return {one["verdict"] for one in read(folder / AUDIT / "novelty_verdict.json")["verdicts"]}


def test_the_checker_rereads_the_data(root, tmp_path):
    folder, state = run(root, "one", [EXPLORER, NOVELTY], public=False)
    assert state.status == "done"
    assert subprocess.run([sys.executable, folder / AUDIT / "audit_claims.py"], check=False).returncode == 0
    draft = tmp_path / "draft.md"
    draft.write_text("# Circuits\n\nWe found small circuits.\n")
    assert recheck(folder / AUDIT, draft)[0] == 2
    for name, old, new in [
        ("archive.json", '"cnots": 1,', '"cnots": 0,'),
        ("novelty_verdict.json", '"interpolation"', '"strict-domination"'),
        ("augmented_pareto.json", '"cnots": 1,', '"cnots": 0,'),
    ]:
        file = folder / AUDIT / name
        text = file.read_text()
        file.write_text(text.replace(old, new, 1))
        assert recheck(folder / AUDIT)[0] == 1, name
        file.write_text(text)


def test_earlier_runs_are_rivals_but_private_ones_stay_private(root):
    hidden, _ = run(root, "hidden", [EXPLORER, NOVELTY], public=False)
    shutil.copytree(hidden, root / "runs/drafts/mine")
    first, _ = run(root, "first", [EXPLORER, NOVELTY])
    second, _ = run(root, "second", [EXPLORER, NOVELTY])
    assert "interpolation" in standing(first) and "hidden" not in (first / AUDIT / "augmented_pareto.json").read_text()
    assert "interpolation" not in standing(second) and "rediscovery" in standing(second)
    given, _ = run(root, "given", [NOVELTY], public=False, pareto_archive=hidden / "02_explorer/archive.json")
    assert standing(given) == standing(first)


def test_experiments_and_the_catalogue_are_rivals(root):
    arms = {side: {"ansatz": "tree", "layers": n} for side, n in (("candidate", 2), ("baseline", 1))}
    problem = {"model": "tfim", "lattice": "chain:4"}
    for changed in ({}, {"h": 0.5}):
        spec = Spec(
            family="ansatz",
            hypothesis="Deeper.",
            problem=problem | changed,
            varies=["layers"],
            predict="lower",
            seeds=3,
            **arms,
        )
        experiments.run(root, PERSON, experiments.register(root, PERSON, spec).id)
    paper = {"label": "Tiny", "source": "literature", "citation": "2401.00001", "energy_ha": -4.7587, "cnots": 3}
    research = Stage(
        "01-research", "test", lambda _: Outcome("x", artifacts={"baseline_catalog.json": {"rows": [paper]}})
    )
    folder, _ = run(root, "one", [EXPLORER, NOVELTY], first=[research], hamiltonian="TFIM_4q")
    rows = read(folder / AUDIT / "augmented_pareto.json")["rows"]
    assert len({row["citation"] for row in rows if row["source"] == "ledger"}) == 1
    novelty = read(folder / AUDIT / "novelty_verdict.json")
    assert not novelty["indicative"] and any("Tiny (2401.00001)" in one["dominated_by"] for one in novelty["verdicts"])


def test_a_search_for_depth_is_a_rival_at_the_depth_where_it_stopped(root):
    arms = [{"ansatz": name, "layers": 4} for name in ("hamiltonian-variational", "hardware-efficient")]
    spec = reviewed("ansatz", {"lattice": "chain:3"}, *arms, metric="layers_to_target").spec
    experiments.run(root, PERSON, experiments.register(root, PERSON, spec).id)
    rows = experiment_rows(root, named("TFIM_3q"))
    assert len(rows) == 2 and all(row.energy_error_ha < 0.035 and row.params < 12 for row in rows)


def test_an_archive_from_elsewhere(root, tmp_path):
    rows = [
        {"label": "UCCSD", "source": "baseline", "energy_ha": -1.1, "params": 3, "ops": 90, "cnots": 40, "note": "x"},
        {"label": "planned", "source": "baseline"},
        {"label": "magic", "source": "llm", "energy_ha": -1.3, "e_exact_ha": -1.2, "params": 1, "ops": 2, "cnots": 1},
    ]
    file = tmp_path / "archive.json"
    file.write_text(json.dumps({"hamiltonian_id": "theirs", "generations": 4, "rows": rows}), encoding="utf-8-sig")
    folder, _ = run(root, "one", [NOVELTY], pareto_archive=file)
    assert "below the ground state" in read(folder / AUDIT / "novelty_verdict.json")["verdicts"][0]["reason"]
    file.write_text(json.dumps({"rows": rows * 2}))
    with pytest.raises(InputError, match="two rows are labelled 'UCCSD'"):
        run(root, "two", [NOVELTY], pareto_archive=file)
    file.write_text(json.dumps({"rows": [{"label": str(k), "source": "llm"} for k in range(1001)]}))
    with pytest.raises(InputError, match="the limit is 1,000"):
        run(root, "three", [NOVELTY], pareto_archive=file)


def test_a_model_proposes_and_advises_but_cannot_change_a_verdict(root):
    proposals = {"candidates": [{"gates": [{"gate": "ry", "qubits": [q], "param": 0} for q in range(3)]}]}
    advice = {"comments": [{"label": label, "comment": "<b>Novel</b>"} for label in ("llm-1.1", "invented")]}
    with ScriptedModel(Proposals=proposals, TradeOffs=[Http(401), advice]) as server:
        folder, state = run(root, "one", [EXPLORER, NOVELTY], llm=server.url)
        before = read(folder / AUDIT / "novelty_verdict.json")
        assert [record.status for record in state.stages.values()] == ["done", "degraded"]
        assert run(root, "one", [EXPLORER, NOVELTY], llm=server.url)[1].status == "done"
    page = (folder / AUDIT / "novelty_advice.md").read_text()
    assert "llm-1.1" in page and "invented" not in page and "<b>" not in page
    assert read(folder / AUDIT / "novelty_verdict.json") == before


def predict(root, server, models=("claude-x", "gpt-x"), **more):
    llms = ",".join(f"{server.url}#{model}" for model in models)
    return run(root, "guess", [PREDICT, SCORE], llms=llms, geometry_sweep="0.5,1", top_k=2, **more)


def answer(*indices):
    return {"top_k_indices": indices, "rationale": "Order."}


def test_predictions_are_committed_before_the_truth_exists(root, monkeypatch):
    committed = []

    def solve(*arguments, real=science.solve):
        committed.append(git(root, "ls-tree", "-r", "--name-only", "HEAD"))
        return real(*arguments)

    monkeypatch.setattr(science, "solve", solve)
    with ScriptedModel(Amplitudes=[answer(0, 7), answer(0, 2), answer(0, 7), "0 and 7"]) as server:
        folder, state = predict(root, server)
    assert len(committed) == 2 and all("predictions_raw.json" in files for files in committed)
    assert [record.status for record in state.stages.values()] == ["degraded", "done"]
    results = read(folder / "02c_cross_llm/results.json")
    assert results["vendors"] == ["anthropic", "openai"] and results["results"][0]["truth"] == [0, 7]
    assert list(results["mean_overlap"].values())[:4] == [0.75, None, 0.25, 1]
    assert server.url not in git(root, "log", "-p")


def test_predictions_changed_during_a_pause_are_not_scored(root):
    with ScriptedModel(Amplitudes=answer(1, 2)) as server:
        folder, _ = predict(root, server, public=False, controls=Controls(pause_after="predictions"))
        file = folder / "02c_predictions/predictions_raw.json"
        file.write_text(file.read_text().replace("        1,", "        0,"))
        _, state = predict(root, server, public=False)
    assert "changed after it was sealed" in state.stages["02c-cross-llm"].error


@pytest.mark.parametrize("models", [("claude-a", "claude-b"), ("claude-a", "mystery"), ("gpt-x",)])
def test_two_vendors_are_needed(root, models):
    with ScriptedModel() as server, pytest.raises(InputError, match="two known vendors"):
        predict(root, server, models)
    assert not server.asked
