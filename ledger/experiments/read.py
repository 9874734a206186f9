"""One view of an experiment's folder. Loads no numerical library."""

from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

from ledger.records.errors import InputError
from ledger.records.experiment import (
    METRICS_FILE,
    PLOT_FILE,
    REPORT_FILE,
    SPEC_FILE,
    VERDICT_FILE,
    Result,
    Spec,
    Verdict,
    VerdictName,
)
from ledger.store.layout import experiment_folder
from ledger.store.read import find, read_optional, read_record, readable

Status = Literal["registered", "failed", "ran", "judged"]


@dataclass(frozen=True)
class Experiment:
    """An experiment as far as it has got. Paths are from the ledger's root, and None until the file is written."""

    id: str
    spec: Spec
    result: Result | None
    verdict: Verdict | None

    @property
    def status(self) -> Status:
        """`failed` and `ran` both wait for the validator."""
        if self.result is None:
            return "registered"
        return "judged" if self.verdict else "failed" if self.result.failure else "ran"

    @property
    def verdict_name(self) -> VerdictName | None:
        return self.verdict.verdict if self.verdict else None

    @property
    def verified(self) -> bool:
        return bool(self.verdict and self.verdict.verified)

    @property
    def finding(self) -> str:
        """One plain sentence on where it stands."""
        if self.verdict:
            unverified = not self.verified and self.verdict.verdict != "rejected"
            return ("Unverified: " if unverified else "") + self.verdict.finding
        if self.result and self.result.failure:
            return f"The run failed: {self.result.failure}."
        return "Run, and unverified until it is judged." if self.result else "Registered, and not yet run."

    @property
    def folder(self) -> str:
        return experiment_folder(self.id)

    @property
    def metrics_file(self) -> str | None:
        return f"{self.folder}/{METRICS_FILE}" if self.result else None

    @property
    def report_file(self) -> str | None:
        return f"{self.folder}/{REPORT_FILE}" if self.verdict else None

    @property
    def plot_file(self) -> str | None:
        return f"{self.folder}/{PLOT_FILE}" if self.verdict and self.verdict.comparison else None


def experiment_ids(root: Path) -> list[str]:
    """In alphabetical order."""
    return [path.split("/")[1] for path in find(root, Spec.location or "")]


def resolve_id(root: Path, typed: str) -> str:
    """The experiment meant by an id, its folder, or a part that only one id has. Raises InputError."""
    name = PurePath(typed.strip()).as_posix().removeprefix("experiments/").removesuffix(f"/{SPEC_FILE}")
    ids = experiment_ids(root)
    matches = [name] if name in ids else [id for id in ids if name and f"-{name}" in f"-{id}"]
    if len(matches) > 1:
        raise InputError(f"{typed!r} could mean {', '.join(matches[:5])}. Give more of the id.")
    if not matches:
        hint = f"Register it first: ledger experiment new {typed}" if typed.endswith((".yaml", ".yml")) else ""
        raise InputError(f"There is no experiment {typed!r}. {hint or '`ledger experiment list` shows them all.'}")
    return matches[0]


def read_experiment(root: Path, id: str) -> Experiment:
    """Raises InputError if there is none, or one of its files is invalid."""
    folder = experiment_folder(id)
    if not (root / folder / SPEC_FILE).exists():
        raise InputError(f"There is no experiment {id!r}. `ledger experiment list` shows them all.")
    return Experiment(
        id,
        read_record(root, f"{folder}/{SPEC_FILE}", Spec),
        read_optional(root, f"{folder}/{METRICS_FILE}", Result),
        read_optional(root, f"{folder}/{VERDICT_FILE}", Verdict),
    )


def read_experiments(root: Path, errors: list[str] | None = None) -> list[Experiment]:
    """All that are `readable`, by id. To list, count or choose among them, `listing.summaries` is far cheaper."""
    return readable(experiment_ids(root), lambda id: read_experiment(root, id), errors)
