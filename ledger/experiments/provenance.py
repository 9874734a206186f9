"""What Git's history says of an experiment: whether it was registered first, and whether it is approved."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from ledger.experiments.read import Experiment
from ledger.records.errors import InputError
from ledger.records.experiment import APPROVAL_FILE, METRICS_FILE, SPEC_FILE, Approval, Spec
from ledger.records.parse import parse_json, parse_toml, parse_yaml
from ledger.records.settings import Settings
from ledger.records.settings.experiments import ExperimentSettings
from ledger.store import history
from ledger.store.git import git_or_none, uncommitted
from ledger.store.layout import SETTINGS

Answer = Literal["yes", "no", "unknown"]
_MOST_PATHS = 50  # to name on Git's command line


def is_registered(root: Path, experiment: Experiment, revision: str = "HEAD") -> bool:
    """Whether that commit holds this very spec."""
    path = f"{experiment.folder}/{SPEC_FILE}"
    with suppress(InputError):
        return parse_yaml(_committed(root, revision, path) or "", Spec, path).hash == experiment.spec.hash
    return False


def registered_first(root: Path, experiments: Sequence[Experiment]) -> dict[str, Answer]:
    """By id, whether the spec as it stands was committed before any result of it."""
    if not experiments or not (root / ".git").exists():
        return {experiment.id: "unknown" for experiment in experiments}
    folders = [one.folder for one in experiments] if len(experiments) <= _MOST_PATHS else ["experiments"]
    commits, edited = history.log(root, paths=folders, with_paths=True), uncommitted(root, *folders)
    ages: dict[str, list[int]] = {}  # of the commits that touch each path, youngest first
    for age, commit in enumerate(commits):
        for path in commit.paths:
            ages.setdefault(path, []).append(age)
    shallow = history.is_shallow(root)
    answers: dict[str, Answer] = {}
    for experiment in experiments:
        spec, results = f"{experiment.folder}/{SPEC_FILE}", ages.get(f"{experiment.folder}/{METRICS_FILE}")
        untouched = results and spec not in edited and ages.get(spec, [0])[0] > results[-1]  # spares a call to Git
        before = f"{commits[results[-1]].commit}^" if results else "HEAD"
        if untouched or is_registered(root, experiment, before):
            answers[experiment.id] = "yes"
        else:  # a result in the very first commit, as in a copy of a ledger's files, has no history before it
            cut_off = shallow or git_or_none(root, "rev-parse", "--quiet", "--verify", before) is None
            answers[experiment.id] = "unknown" if cut_off else "no"
    return answers


def approval(root: Path, experiment: Experiment, revision: str | None) -> Approval | None:
    """The approval of this very spec in that commit. Files that are not in it count for nothing."""
    path = f"{experiment.folder}/{APPROVAL_FILE}"
    if revision and (root / path).exists() and (text := _committed(root, revision, path)):
        with suppress(InputError):
            found = parse_json(text, Approval, path)
            return found if found.spec_hash == experiment.spec.hash else None
    return None


def settings_at(root: Path, revision: str) -> ExperimentSettings:
    """The limits in that commit; the defaults if it has no valid ones."""
    with suppress(InputError):
        return parse_toml(_committed(root, revision, SETTINGS) or "", Settings, SETTINGS).experiments
    return ExperimentSettings()


def _committed(root: Path, revision: str, path: str) -> str | None:
    text = git_or_none(root, "cat-file", "blob", "--end-of-options", f"{revision}:{path}")
    return text and text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n"
