"""A run and its stages. All telemetry, spend and dates of arrival are derived from these two records."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, JsonValue

from ledger.records.base import Model, Record, Slug
from ledger.records.usage import ModelCall

#: The stage of the daily run, and the single action, that write an idea from a paper.
IDEA_STAGE, IDEA_ACTION = "04-idea-generator", "idea-propose"

Status = Literal["done", "degraded", "blocked", "failed"]
Decision = Literal["proceed", "refine", "pivot", "pause", "block", "fail"]
#: The things that a stage can make. The budget caps some of them.
Item = Literal[
    "papers",
    "requested_papers",
    "updated_papers",
    "deep_summaries",
    "ideas",
    "joined_ideas",
    "experiments_created",
    "experiments_run",
    "verdicts",
    "decisions",
    "model_passes",
    "reports",
]
#: A path that stays inside its folder.
_Inside = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*(/[A-Za-z0-9_][A-Za-z0-9_.-]*)*$", max_length=200)]


class PlannedStage(Model):
    """A stage of a run, whether or not it has started."""

    id: str
    folder: _Inside


class Step(Model):
    """One decision on how a run goes on."""

    decision: Decision
    rollback_target: str | None = None
    rollback_stage_num: int | None = None
    attempt: int
    timestamp: AwareDatetime


class Run(Record):
    """What a run set out to do."""

    location = "runs/*/*/run.json"

    kind: Literal["run"] = "run"
    id: Slug
    pipeline: str
    date: dt.date = Field(description="The day whose report and budget the run belongs to.")
    started: AwareDatetime
    profile: str | None = Field(None, description="The budget that binds the run; null for a person's command.")
    config: dict[str, JsonValue] = {}
    stages: list[PlannedStage]
    from_stage: str | None = None
    paused_after: str | None = None


class StageRecord(Record):
    """The latest attempt at a stage. `made`, `calls` and `steps` cover earlier attempts too."""

    location = "runs/*/*/*/_stage.json"

    kind: Literal["stage"] = "stage"
    id: str
    agent: str
    status: Status
    summary: str
    error: str | None = None
    timeout_sec: float | None = Field(None, description="Set only if the stage ran out of time.")
    started: AwareDatetime
    ended: AwareDatetime
    inputs: str = Field("", description="The hash of everything that the stage read.")
    artifacts: list[_Inside] = []
    files_written: int = Field(0, description="How many files it made outside its own folder.")
    result: dict[str, JsonValue] = {}
    made: dict[Item, list[str]] = Field({}, description="Ids, so that nothing is counted twice.")
    calls: list[ModelCall] = []
    steps: list[Step] = []

    @property
    def seconds(self) -> float:
        """Wall time."""
        return round((self.ended - self.started).total_seconds(), 3)

    @property
    def succeeded(self) -> bool:
        """Whether later stages can build on it."""
        return self.status in ("done", "degraded")
