"""An experiment: the spec that is registered, the approval that may be needed, the result, and the verdict on it."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AwareDatetime, BeforeValidator, Field, JsonValue, model_validator

from ledger.records.base import Model, OneOrMany, Record, Slug, TypedPaperId
from ledger.records.serial import digest

FamilyName = Literal[
    "ansatz",
    "tensor-network",
    "optimizer",
    "trainability",
    "qaoa",
    "trotter",
    "mitigation",
    "measurement",
    "cutting",
    "qml",
    "script",
]
FAMILIES: tuple[FamilyName, ...] = get_args(FamilyName)
Side = Literal["candidate", "baseline"]
SIDES: tuple[Side, ...] = get_args(Side)
VerdictName = Literal["supported", "refuted", "inconclusive", "rejected"]
Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
FileName = Annotated[str, Field(pattern=r"^\w[\w .+-]{0,99}$")]
#: What one seed of one arm leaves behind so that its metrics can be recomputed without training.
Stored = dict[str, list[float]]

SPEC_FILE = "experiment.yaml"
APPROVAL_FILE = "approval.json"
METRICS_FILE = "results/metrics.json"
PARAMETERS_FILE = "results/parameters.json"
LOG_FILE = "results/log.txt"
PLOT_FILE = "results/plot.svg"
VERDICT_FILE = "verdict.json"
REPORT_FILE = "report.md"
LARGEST = 1e100  # of a measured number: a sum of their squares is still finite
RECOMPUTES = "recomputes"  # the name of the check that verifies a result


def _word(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return "-".join(value.lower().replace("_", " ").split()).replace("optimiser", "optimizer")


def _names(value: Any) -> Any:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value or []


def _unhashed(value: Any) -> Any:
    return value if isinstance(value, dict | int | float) else dict.fromkeys(map(str, _names(value)), "0" * 64)


class Spec(Record):
    """One comparison of a candidate with a baseline, and a prediction, fixed before anything runs."""

    location = f"experiments/*/{SPEC_FILE}"

    kind: Literal["experiment"] = "experiment"
    family: Annotated[FamilyName, BeforeValidator(_word)]
    hypothesis: str = Field(pattern=r"\S", max_length=2000, description="The prediction, in words.")
    papers: Annotated[list[TypedPaperId], OneOrMany] = []
    idea: Slug | None = Field(None, description="The idea that this tests.")
    problem: dict[str, JsonValue] = Field({}, description="What both arms face.")
    candidate: dict[str, JsonValue]
    baseline: dict[str, JsonValue] | None = Field(None, description="Without one, the verdict is `rejected`.")
    varies: Annotated[list[str], BeforeValidator(_names)] = Field([], description="Where the arms may differ.")
    metric: str | None = Field(None, description="The one metric that decides. Each family has a default.")
    predict: Annotated[Literal["lower", "higher"], BeforeValidator(_word)] = Field(
        description="Where the candidate's metric will lie, against the baseline's."
    )
    smallest_effect: float | None = Field(None, ge=0, description="In the metric's units. Each metric has a default.")
    seeds: int = Field(30, ge=2, le=10**6, description="How many seeds. Each is given to both arms.")
    first_seed: int = Field(0, ge=0, le=2**31)
    script: str | None = Field(None, description="For the family `script`: a Python file beside the spec.")
    needs: Annotated[list[Literal["install", "gpu", "paid"]], OneOrMany] = Field([], description="Each needs approval.")
    timeout_seconds: float | None = Field(None, gt=0, description="Above the ledger's own limit, it needs approval.")
    files: Annotated[dict[FileName, Hash], BeforeValidator(_unhashed)] = Field(
        {}, description="Further files that a script reads. Registration adds the SHA-256 of every file named."
    )

    @property
    def hash(self) -> str:
        """What results and approvals are bound to. Layout, comments and the order of keys do not count."""
        return digest(self.model_dump(exclude_defaults=True))

    @property
    def id(self) -> str:
        """The folder that registration gives to a complete spec, such as `ansatz-3fa9c1d2`."""
        return f"{self.family}-{self.hash[:8]}"

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)


class Approval(Record):
    """A person's leave to run one exact spec. It counts only once it is committed."""

    location = f"experiments/*/{APPROVAL_FILE}"

    kind: Literal["approval"] = "approval"
    spec_hash: Hash
    reasons: list[str] = Field(description="What was approved.")
    time: AwareDatetime


class Band(Model):
    """A curve over seeds: the 10th percentile, the median and the 90th percentile at each x."""

    x: list[float]
    low: list[float]
    middle: list[float]
    high: list[float]

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        rows = self.x, self.low, self.middle, self.high
        if len(set(map(len, rows))) > 1 or any(max(map(abs, row), default=0) >= LARGEST for row in rows):
            raise ValueError(f"x, low, middle and high need equally many numbers, all under {LARGEST:g} in size")
        return self


class ArmResult(Model):
    """What one arm measured."""

    values: dict[str, list[float]] = Field(description="By metric, one value for each seed.")
    resources: dict[str, float] = Field({}, description="What the arm used, as means over seeds.")
    curve: Band | None = None


class Result(Record):
    """What a run measured, or why it measured nothing."""

    location = f"experiments/*/{METRICS_FILE}"

    kind: Literal["result"] = "result"
    spec_hash: Hash
    failure: str | None = None
    summary: dict[str, float] = Field({}, description="Means over seeds. All follow from `arms`.")
    seeds: list[int] = []
    arms: dict[Side, ArmResult] = {}
    runtime_seconds: float = 0
    versions: dict[str, str] = {}


class Parameters(Record):
    """The trained parameters of each seed. Empty where nothing is trained."""

    location = f"experiments/*/{PARAMETERS_FILE}"

    kind: Literal["parameters"] = "parameters"
    spec_hash: Hash
    arms: dict[Side, list[Stored]] = {}


class Comparison(Model):
    """Candidate minus baseline on one metric, over paired seeds."""

    metric: str
    candidate: float
    baseline: float
    difference: float
    interval: tuple[float, float] | None = Field(description="95%, uncorrected. Null for a deterministic comparison.")
    effect_size: float | None = Field(description="The difference in per-arm standard deviations.")
    p_value: float | None
    adjusted_p_value: float | None
    smallest_effect: float
    deterministic: bool
    lower_seeds: int = Field(description="On how many seeds the candidate was lower by more than rounding.")
    higher_seeds: int
    effect: Literal["lower", "higher", "none", "unclear"] = Field(
        description="`none`: shown to be under the smallest effect. `unclear`: these seeds cannot tell."
    )


class Check(Model):
    """One of the validator's checks. A failed check rejects the run; null means that it could not be made."""

    name: str
    passed: bool | None
    note: str


class Attempt(Model):
    """An experiment on the same idea or question that was judged earlier."""

    id: Slug
    verdict: VerdictName
    p_value: float | None


class Verdict(Record):
    """What a result says about the prediction."""

    location = f"experiments/*/{VERDICT_FILE}"

    kind: Literal["verdict"] = "verdict"
    spec_hash: Hash
    result_hash: Hash
    verdict: VerdictName
    finding: str = Field(description="One plain sentence with the numbers.")
    verified: bool = Field(description="Whether the validator recomputed the result. A script needs an approved rerun.")
    approval_hash: Hash | None = Field(None, description="The approval under which a script was rerun.")
    comparison: Comparison | None = Field(description="On the registered metric. Null if the run is rejected.")
    others: list[Comparison] = Field([], description="On the other metrics, which decide nothing.")
    checks: list[Check]
    cautions: list[str] = []
    earlier: list[Attempt] = []
    titles: dict[str, str] = Field({}, description="Of the cited papers that had a card.")
