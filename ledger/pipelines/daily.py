"""The daily run: each role is a stage, and each stage a commit."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from ledger.experiments.read import read_experiment
from ledger.literature.sources.harvest import Harvest, harvest_file
from ledger.pipelines.experiments import plan_runs, plan_verdicts, runnable, unjudged
from ledger.pipelines.ideas import plan_decisions, plan_ideas, plan_next_experiments
from ledger.pipelines.model import open_model
from ledger.pipelines.runner import Controls, Pipeline, execute, failure
from ledger.pipelines.scout import CURATOR, MEMORY, SCOUT, SUMMARIZER, curate, listen, scout, summarize
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.pipelines.telemetry import HEARTBEAT_FILE, now
from ledger.publish.reports import daily_report
from ledger.records.errors import InputError, LedgerError
from ledger.records.ids import new_run_id
from ledger.records.run import IDEA_STAGE, Item, Run
from ledger.records.serial import digest
from ledger.records.settings import Settings
from ledger.records.settings.budget import Profile
from ledger.store.commit import writing
from ledger.store.layout import run_folder
from ledger.store.read import read_settings, readable
from ledger.store.runs import REPORT_FILE, RunState, allowance, made, read_runs


@dataclass(frozen=True)
class Request:
    """What to run."""

    day: dt.date
    profile: Profile | None = None  # the ledger's own by default
    offline: bool = False
    listing: Path | None = None  # stands in for the day's listing
    environ: Mapping[str, str] = field(default_factory=dict)  # where a configured model finds its key
    build_site: bool = False


@dataclass(frozen=True)
class Day:
    """What one daily run did."""

    run_id: str
    status: str
    papers_seen: int
    papers_kept: list[str]
    ideas: list[str]
    experiments: list[dict[str, str | None]]
    report: str | None
    error: str | None


def run_daily(root: Path, request: Request, controls: Controls | None = None) -> Day:
    """Run a day, or go on with its last run on the same request if that was paused, killed or failed."""
    controls, settings = controls or Controls(), read_settings(root)
    profile = request.profile or settings.budget.profile
    given = harvest_file(request.listing) if request.listing else None
    config = {"offline": request.offline, "listing": given and digest([item.paper for item in given.announced])}
    if not any(word.partition("=")[0] == "--date" for word in controls.argv):  # the checkpoint must outlast midnight
        controls = replace(controls, argv=[*controls.argv, "--date", str(request.day)])
    with writing(root):
        runs = read_runs(root, request.day, request.day)
        run_id = _to_resume(root, runs, config, controls) or new_run_id(request.day, "daily")
        # What others kept meanwhile counts against the cap, so a paused scout must then choose again.
        others = made((state for state in runs if state.run.profile and state.run.id != run_id), "papers")
        stages = _stages(root, settings, request, given, inputs=[config, profile, settings, others])
        pipeline = Pipeline("daily", run_id, request.day, stages, root / run_folder(run_id), root, profile, config)
        day = _summary(root, execute(pipeline, controls))
    if request.build_site and day.status != "paused":
        from ledger.publish.site.build import build_site  # loads MkDocs

        try:
            build_site(root)
        except LedgerError as error:
            return replace(day, error="\n".join(filter(None, [day.error, f"The site was not built: {error}"])))
    return day


def _to_resume(root: Path, runs: list[RunState], config: Mapping[str, object], controls: Controls) -> str | None:
    daily = [state for state in runs if state.run.pipeline == "daily"]
    same = [state for state in daily if state.run.config == config]
    if controls.force:
        return None
    if controls.resume_from:
        if not daily:
            raise InputError("--resume-from: this day has no run yet. Name the day of the run with --date.")
        return (same or daily)[-1].run.id
    if not same or same[-1].status == "done":
        return None
    # Two clones that each took up a failed run would write the same files. Heartbeats never leave their clone.
    run = same[-1].run
    return run.id if run.paused_after or any((root / run_folder(run.id)).glob(f"*/{HEARTBEAT_FILE}")) else None


def _owed_ideas(root: Path, run: Run) -> list[RunState]:
    """Recent runs whose papers are to be read for ideas again, each once.

    Either their idea stage never succeeded, or two clones founded the same idea and one paper's claim had to yield.
    """
    recent = [state for state in read_runs(root, run.date - MEMORY, run.date) if state.run.id != run.id]
    done = {s.run.id: s.stages[IDEA_STAGE] for s in recent if IDEA_STAGE in s.stages and s.stages[IDEA_STAGE].succeeded}
    paid = {id for record in done.values() for id in cast(list[str], record.result.get("also_for", []))}
    twice = {
        slug for slug, times in Counter(s for state in recent for s in made([state], "ideas")).items() if times > 1
    }
    return [
        state
        for state in recent
        if state.run.pipeline == "daily"
        and state.run.id not in paid
        and (state.run.id not in done or twice.intersection(made([state], "ideas")))
    ]


def _stages(root: Path, settings: Settings, request: Request, given: Harvest | None, inputs: object) -> list[Stage]:
    def left() -> dict[Item, int]:
        return allowance(root, request.day, settings.budget, request.profile)

    def look(context: Context) -> Outcome:
        nothing = Harvest("offline", [], None, [], "the run was offline")
        return scout(root, given or (nothing if request.offline else listen(root, settings, context)), left(), context)

    def write_cards(context: Context) -> Outcome:
        return summarize(root, left(), request.environ, context)

    def propose(context: Context) -> Outcome:
        cards, room, owed = context.stages[SUMMARIZER], left(), _owed_ideas(root, context.run)
        papers = context.stages[CURATOR].made.get("requested_papers", []) + cards.made.get("papers", [])
        papers += made(owed, "requested_papers") + made(owed, "papers")
        chosen = open_model(root, request.environ) if cards.made.get("model_passes") else None  # it answered just now
        model = chosen and chosen.during(context.calls, context.deadline - 30)
        outcome = plan_ideas(root, papers, room["ideas"], model, room["model_passes"])
        return replace(outcome, result={"also_for": [state.run.id for state in owed]})

    def build(context: Context) -> Outcome:
        return plan_next_experiments(root, left()["experiments_created"])

    def run(context: Context) -> Outcome:
        return plan_runs(root, runnable(root)[: left()["experiments_run"]], deadline=context.deadline - 10)

    def report(context: Context) -> Outcome:
        return Outcome(f"Report on {request.day}", run_files={REPORT_FILE: daily_report(root, request.day)})

    builder, runner, validator = "05-experiment-builder", "06-runner", "07-validator"
    stages = [
        Stage(SCOUT, "scout", look, inputs, timeout=1800),
        Stage(SUMMARIZER, "summarizer", write_cards, needs=[SCOUT]),
        Stage(CURATOR, "curator", lambda c: curate(root, settings, request.offline, c), needs=[SCOUT]),
        Stage(IDEA_STAGE, "idea-generator", propose, needs=[SUMMARIZER, CURATOR]),
        # Earlier ideas are still worth testing on a day without a listing.
        Stage(builder, "experiment-builder", build, inputs, uses=[IDEA_STAGE]),
        Stage(runner, "runner", run, inputs, uses=[builder], timeout=3600),
        Stage(
            validator,
            "validator",
            lambda c: plan_verdicts(root, unjudged(root), deadline=c.deadline - 10),
            uses=[runner],
            timeout=3600,
        ),
        Stage("08-decisions", "controller", lambda c: plan_decisions(root, c.run.id), uses=[validator]),
    ]
    # The report covers the whole day's runs, so an earlier one never stands.
    return [*stages, Stage("09-reporter", "reporter", report, now(), uses=[stage.id for stage in stages])]


def _summary(root: Path, state: RunState) -> Day:
    touched = [id for item in ("experiments_created", "experiments_run", "verdicts") for id in made([state], item)]
    verdicts = {each.id: each.verdict_name for each in readable(touched, lambda id: read_experiment(root, id))}
    report = f"{run_folder(state.run.id)}/{REPORT_FILE}"
    return Day(
        run_id=state.run.id,
        status=state.status,
        papers_seen=int(str(state.stages[SCOUT].result.get("papers_seen", 0))),
        papers_kept=made([state], "papers"),
        ideas=made([state], "ideas"),
        experiments=[{"id": id, "verdict": verdict} for id, verdict in verdicts.items()],
        report=report if (root / report).exists() else None,
        error=failure(state),
    )
