"""What a search for circuits found, and what became of it: the archive, its novelty verdicts, and predictions."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from ledger.records.base import Model, Record
from ledger.records.experiment import LARGEST
from ledger.records.serial import to_json

#: The objectives of the explorer. Lower is better on each.
AXES = ("energy_ha", "params", "ops", "cnots")
EPS_ABS, EPS_REL = 1e-12, 1e-9
CHEMICAL_ACCURACY = 1.6e-3  # hartree: 1 kcal/mol, as it is usually rounded
#: Rows from these sources are on trial. All others are what was known before.
CANDIDATES = ("search", "llm")


class Row(Model):
    """One circuit. A row written by other means may lack any metric, and may add its own."""

    model_config = ConfigDict(extra="allow")

    label: str = Field(min_length=1)
    source: Literal["baseline", "search", "llm", "literature", "ledger"]
    status: str = Field("ok", description="`ok`, or why the row has no metrics.")
    energy_ha: float | None = Field(None, description="In hartrees for a molecule, else in units of the coupling.")
    energy_error_ha: float | None = None
    e_exact_ha: float | None = None
    params: int | None = Field(None, ge=0)
    ops: int | None = Field(None, ge=0, description="Gates, after decomposition into one-qubit gates and CNOTs.")
    cnots: int | None = Field(None, ge=0, description="After the same decomposition.")
    model: str | None = Field(None, description="The language model that proposed it.")
    method: str | None = Field(None, description="The ansatz of a baseline, such as `uccsd` or `adapt`.")
    layers: int | None = Field(None, description="Of a baseline; for ADAPT, its generators.")
    citation: str | None = Field(None, description="The paper, run or experiment that an outside row comes from.")
    on_front: bool | None = Field(None, description="Whether no other row of its archive dominates it.")
    qubits: int | None = None
    circuit: list[dict[str, Any]] | None = Field(None, description="Gates as `Circuit.from_gates` reads them.")
    parameters: list[float] | None = None

    @property
    def is_candidate(self) -> bool:
        return self.source in CANDIDATES

    def metric(self, axis: str) -> float | None:
        """The row's number on an axis, if it has one."""
        value = getattr(self, axis) if axis in Row.model_fields else (self.model_extra or {}).get(axis)
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return value if abs(value) < LARGEST else None

    @property
    def has_failed(self) -> bool:
        return bool(re.search(r"fail|invalid|error|reject", self.status, re.IGNORECASE))

    def is_as_good_as(self, other: "Row", axes: Sequence[str] = AXES) -> bool:
        """Whether it is nowhere higher, beyond rounding. False if either lacks one of the axes."""
        pairs = ((self.metric(axis), other.metric(axis)) for axis in axes)
        return all(
            a is not None and b is not None and a <= b + EPS_ABS + EPS_REL * max(abs(a), abs(b)) for a, b in pairs
        )

    def dominates(self, other: "Row", axes: Sequence[str] = AXES) -> bool:
        """Whether it is as good everywhere and better somewhere. One tolerance serves both: rounding wins nothing."""
        return self.is_as_good_as(other, axes) and not other.is_as_good_as(self, axes)


class Archive(Record):
    """Circuits for one Hamiltonian: the undominated candidates, every proposal of a model, and every baseline."""

    location = "runs/*/*/*/archive.json"
    model_config = ConfigDict(extra="ignore")

    kind: Literal["archive"] = "archive"
    hamiltonian_id: str = ""
    problem: dict[str, Any] | None = Field(None, description="The Hamiltonian, as the lab's settings.")
    qubits: int | None = None
    axes: list[str] = list(AXES)
    evaluator: str | None = None
    e_exact_ha: float | None = None
    target_error_ha: float | None = Field(None, description="1.6 mHa for a molecule, else 0.001 of the exact energy.")
    seed: int | None = None
    budget: int | None = Field(None, description="The most evaluations allowed to the search, and to each baseline.")
    evaluations: dict[str, int] = Field({}, description="Those spent, by method.")
    rows: list[Row]

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        if repeated := [label for label, times in Counter(row.label for row in self.rows).items() if times > 1]:
            raise ValueError(f"two rows are labelled {repeated[0]!r}; give each its own label")
        return self

    def cheapest(self) -> dict[str, Row | None]:
        """For each method, the row with the fewest CNOTs of those within the target error; None if it has none."""
        best: dict[str, Row | None] = {}
        for row in sorted(self.rows, key=lambda row: (row.cnots or 0, row.energy_ha or 0)):
            method, error = row.method or row.source, row.energy_error_ha
            reaches = error is not None and row.cnots is not None and error <= (self.target_error_ha or 0)
            best[method] = best.get(method) or (row if reaches else None)
        return best

    def staircases(self) -> dict[str, list[tuple[int, float]]]:
        """For each method, (CNOTs, energy error) of each row that is more accurate than all with fewer CNOTs."""
        steps: dict[str, list[tuple[int, float]]] = {}
        points = [(row.method or row.source, row.cnots, row.energy_error_ha) for row in self.rows]
        for method, cnots, error in sorted((m, c, e) for m, c, e in points if c is not None and e is not None):
            if not steps.setdefault(method, []) or error < steps[method][-1][1]:
                steps[method].append((cnots, error))
        return dict(sorted(steps.items(), key=lambda item: item[0] != "search"))

    def text(self) -> str:
        """JSON with one row on each line, which keeps the circuits from filling the file."""
        head = to_json(self.model_dump(exclude={"rows"})).removesuffix("\n}\n")
        rows = ",\n".join("    " + to_json(row.model_dump(), indent=None).rstrip() for row in self.rows)
        return f'{head},\n  "rows": [\n{rows}\n  ]\n}}\n'


class RowVerdict(Model):
    """How one candidate stands. docs/discovery.md defines each verdict."""

    label: str
    verdict: Literal[
        "strict-domination", "interpolation", "rediscovery", "dominated", "dominated-by-sibling", "not-assessed"
    ]
    metrics: dict[str, float | int]
    reason: str
    dominated_by: list[str] = []
    ties: list[str] = []
    dominates: list[str] = Field([], description="The known results that it beats.")


class Novelty(Record):
    """The verdict on each candidate of an archive."""

    location = "runs/*/*/*/novelty_verdict.json"

    kind: Literal["novelty"] = "novelty"
    hamiltonian_id: str
    axes: list[str]
    eps_abs: float = EPS_ABS
    eps_rel: float = EPS_REL
    verdicts: list[RowVerdict]
    unbeaten: list[str] = Field([], description="The known results that no candidate dominates.")
    assumptions: list[str] = Field([], description="Where the rivals came from, and what could not be compared.")
    indicative: bool = Field(True, description="True unless a published result was among the rivals.")


class Prediction(Model):
    """One model's answer for one geometry. Only a well-formed answer has indices."""

    llm: str
    vendor: str
    geometry: float
    top_k_indices: list[int]
    rationale: str
    status: Literal["ok", "parse_fallback", "llm_call_failed"]


class Predictions(Record):
    """What the models said, stored before the truth is computed."""

    location = "runs/*/*/*/predictions_raw.json"

    kind: Literal["predictions"] = "predictions"
    hamiltonian_id: str
    k: int
    geometry_sweep: list[float]
    predictions: list[Prediction]
