"""What an experiment is allowed, by its spec and its approval, and running or recomputing it within that."""

import math
import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

from ledger.experiments.family import family
from ledger.experiments.jobs import Answer, Job, perform
from ledger.experiments.provenance import approval
from ledger.experiments.read import Experiment
from ledger.experiments.sandbox import Limits
from ledger.experiments.specs import Review, review
from ledger.records.errors import InputError
from ledger.records.experiment import (
    FAMILIES,
    PARAMETERS_FILE,
    RECOMPUTES,
    Approval,
    Check,
    Parameters,
)
from ledger.records.settings.experiments import ExperimentSettings
from ledger.store.read import read_optional


@dataclass(frozen=True)
class Standing:
    """An experiment with what it is allowed."""

    experiment: Experiment
    folder: Path
    review: Review
    approval: Approval | None
    limits: Limits

    @property
    def needs_approval(self) -> bool:
        """An unfair comparison is rejected without running, which needs no leave."""
        return bool(self.review.approval and not self.approval and not self.review.faults)

    def perform(self, deadline: float = math.inf, **job: object) -> Answer:
        """Run, or recompute a given result, stopping at the limits or at `deadline` on the monotonic clock."""
        limits = replace(self.limits, seconds=min(self.limits.seconds, deadline - time.monotonic()))
        fields = {"spec": self.review.spec, "spec_hash": self.experiment.spec.hash, **job}
        return perform(Job.model_validate(fields), self.folder, limits)


def standing(root: Path, experiment: Experiment, settings: ExperimentSettings, trusted: str | None) -> Standing:
    """Only an approval in the `trusted` commit counts. Raises InputError if the spec is invalid or was changed."""
    spec, folder = experiment.spec, root / experiment.folder
    advice = (
        f"A changed spec is a new experiment: restore {experiment.folder}, and give a copy to `ledger experiment new`."
    )
    if was_edited(experiment):
        raise InputError(f"The spec was changed after it was registered. {advice}")
    reviewed = review(spec, settings, folder)
    if changed := [name for name, found in reviewed.spec.files.items() if spec.files.get(name) != found]:
        raise InputError(f"{changed[0]} is not the file that was registered with the spec. {advice}")
    granted = approval(root, experiment, trusted)
    most = (spec.timeout_seconds or settings.approved_timeout_seconds) if granted else settings.timeout_seconds
    limits = Limits(min(spec.timeout_seconds or most, most), settings.memory_mb, settings.output_mb)
    return Standing(experiment, folder, reviewed, granted, limits)


def was_edited(experiment: Experiment) -> bool:
    """Whether its id names a hash other than its spec's. A folder that a person named has no hash to break."""
    registered = re.fullmatch(rf"({'|'.join(FAMILIES)})-[0-9a-f]{{8}}", experiment.id)
    return bool(registered) and experiment.id != experiment.spec.id


def recompute(root: Path, allowed: Standing, deadline: float = math.inf) -> Check:
    """Recompute a stored result. With no approval a script is not run, and a long rerun is cut to a share of seeds."""
    experiment, spec = allowed.experiment, allowed.review.spec
    if spec.script and not allowed.approval:
        return Check(name=RECOMPUTES, passed=None, note="a script is unverified until it is rerun under an approval")
    parameters = read_optional(root, f"{experiment.folder}/{PARAMETERS_FILE}", Parameters)
    quick = parameters and parameters.arms and not family(spec.family).metric(str(spec.metric)).limit
    share = 1 if quick or allowed.approval else min(1, allowed.limits.seconds / 2 / max(allowed.review.seconds, 1e-9))
    return recomputation(allowed.perform(deadline, result=experiment.result, parameters=parameters, share=share))


def recomputation(answer: Answer) -> Check:
    """Running out of time leaves a result unverified. Any other failure rejects it."""
    note = f"the recomputation stopped, because {answer.failure}"
    return answer.recomputed or Check(name=RECOMPUTES, passed=None if answer.timed_out else False, note=note)
