import datetime as dt
import json
import tempfile
import time

import pytest

from ledger.pipelines.runner import Controls, Pipeline, execute
from ledger.pipelines.stage import Outcome, Stage
from ledger.pipelines.telemetry import liveness
from ledger.records.errors import InputError, LedgerError
from ledger.store.git import uncommitted
from ledger.store.history import log
from ledger.store.layout import run_folder

DAY = dt.date(2025, 4, 28)
RUN = "2025-04-28-trial-abcdef"


def pipeline(root, *stages, private=False):
    folder = root / ("private/trial" if private else run_folder(RUN))
    return Pipeline("trial", RUN, DAY, stages, folder, None if private else root)


def stage(id, ran, text="text", **options):
    def work(context):
        ran.append(id)
        return Outcome(f"Did {id}", artifacts={"out.txt": text}, made={"papers": ["2510.01234"]})

    return Stage(id, f"agent-{id}", work, inputs=text, **options)


def read(root, name):
    return json.loads((root / run_folder(RUN) / name).read_text())


def test_each_stage_is_one_commit_with_trailers_and_telemetry(root):
    state = execute(pipeline(root, stage("01-a", []), stage("02-b", [], needs=["01-a"])))
    assert state.status == "done"
    assert [(c.stage, c.agent) for c in log(root, run=RUN)] == [("02-b", "agent-02-b"), ("01-a", "agent-01-a")]
    assert not uncommitted(root)
    health = read(root, "01_a/_stage_health.json")
    assert (health["stage_id"], health["stage_dir"], health["artifacts_count"]) == ("01-a", "01_a", 1)
    summary = read(root, "pipeline_summary.json")
    assert (summary["stages_done"], summary["final_stage"], summary["final_status"]) == (2, "02-b", "done")
    assert [step["decision"] for step in read(root, "decision_history.json")] == ["proceed"] * 3
    assert (root / run_folder(RUN) / "HEARTBEAT_AUDIT.md").read_text().count("| OK |") == 2


@pytest.mark.parametrize("private", [False, True])
def test_a_stage_is_skipped_only_after_success_on_the_same_inputs(root, private):
    def go(text, **controls):
        ran = []
        stages = stage("01-a", ran, text), stage("02-b", ran, needs=["01-a"]), stage("03-c", ran)
        state = execute(pipeline(root, *stages, private=private), Controls(**controls))
        assert state.stages["01-a"].made == {"papers": ["2510.01234"]}
        return ran

    assert go("x") == ["01-a", "02-b", "03-c"]
    assert go("x") == []
    assert go("y") == ["01-a", "02-b"]
    assert go("y", resume_from="b") == ["02-b", "03-c"]
    assert go("z", resume_from="c") == ["01-a", "02-b", "03-c"]
    assert go("z", force=True) == ["01-a", "02-b", "03-c"]
    assert bool(log(root, run=RUN)) != private


def test_pause_writes_a_checkpoint_that_says_how_to_go_on(root):
    ran = []
    run = pipeline(root, stage("01-a", ran), stage("02-b", ran))
    assert execute(run, Controls(pause_after="01", argv=["ledger", "daily", "--pause-after", "01"])).status == "paused"
    assert read(root, "checkpoint.json")["resume_hint"] == "ledger daily --resume-from 02-b"
    assert read(root, "pipeline_summary.json")["final_status"] == "paused"
    assert execute(run, Controls(resume_from="02-b")).status == "done"
    assert ran == ["01-a", "02-b"]
    assert read(root, "01_a/_stage_health.json")["status"] == "done"
    assert not (run.folder / "checkpoint.json").exists()


def test_a_failure_blocks_what_needs_it_and_is_retried(root):
    def fail(context):
        raise LedgerError(f"{root}/x is broken")

    ran = []
    later = stage("02-b", ran, needs=["01-a"]), stage("03-c", ran, uses=["01-a"])
    state = execute(pipeline(root, Stage("01-a", "a", fail), *later))
    assert [record.status for record in state.stages.values()] == ["failed", "blocked", "done"]
    assert read(root, "01_a/_stage_health.json")["error"] == "./x is broken"
    assert read(root, "_run_summary.json")["n_failures"] == 1
    assert execute(pipeline(root, stage("01-a", ran), *later)).status == "done"
    assert ran == ["03-c", "01-a", "02-b", "03-c"]


def test_a_slow_stage_beats_and_then_times_out(root):
    def slow(context):
        time.sleep(1.5)
        return Outcome("Too late", records={"late.txt": "x"})

    run = pipeline(root, Stage("01-slow", "a", slow, timeout=0.5))
    state = execute(run, Controls(heartbeat_seconds=0.02))
    assert len((run.folder / "01_slow/_heartbeat.txt").read_text().splitlines()) > 2
    assert read(root, "01_slow/_exit")["exit_code"] == 124
    assert read(root, "01_slow/_timed_out")["timeout_sec"] == 0.5
    assert liveness(state, state.run.stages[0], run.folder) == "TIMED_OUT"
    assert not (root / "late.txt").exists()


def test_rollbacks_stop_at_two(root):
    ran = []
    again = Stage("02-decide", "a", lambda context: Outcome("Again", decision="refine", rollback_to="01-a"))
    assert execute(pipeline(root, stage("01-a", ran), again)).status == "done"
    assert ran == ["01-a"] * 3
    assert [step["rollback_target"] for step in read(root, "decision_history.json")].count("01-a") == 2


def test_a_rollback_outlasts_a_pause(root):
    ran = []
    again = Stage("02-decide", "a", lambda context: Outcome("Again", decision="refine", rollback_to="01-a"))
    run = pipeline(root, stage("01-a", ran), again, stage("03-c", ran), private=True)
    execute(run, Controls(pause_after="decide"))
    execute(run)
    assert ran == ["01-a"] * 3 + ["03-c"]


@pytest.mark.parametrize("name", ["nothing", "0"])
def test_a_control_must_name_one_stage(root, name):
    ran = []
    with pytest.raises(InputError, match="01-a, 02-b"):
        execute(pipeline(root, stage("01-a", ran), stage("02-b", ran)), Controls(pause_after=name))
    assert ran == []


@pytest.mark.parametrize("message", ["Cannot write to {}: full.", "{}/a: gone.", "{.parent}/draft.tex: gone."])
def test_a_committed_error_names_no_local_folder(root, message):
    def fail(context):
        raise LedgerError(message.format(root))

    error = execute(pipeline(root, Stage("01-a", "a", fail))).stages["01-a"].error
    assert error.endswith(message[-7:]) and tempfile.gettempdir() not in error and root.name not in error
