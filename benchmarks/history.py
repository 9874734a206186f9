"""Years of runs and many experiments for a benchmark's ledger, as copies of one real day."""

import datetime as dt
from collections.abc import Iterable
from pathlib import Path

from ledger.experiments.read import read_experiments
from ledger.experiments.report import pages
from ledger.experiments.verdicts import judge
from ledger.records import experiment as names
from ledger.records.serial import to_yaml
from ledger.store.files import Files, encode
from ledger.store.git import git, head, tracked
from ledger.store.layout import experiment_folder, idea_folder, run_folder
from ledger.store.read import read_record
from ledger.store.runs import latest_run

_BRANCH = "copies"


def _import(root: Path, commits: Iterable[tuple[str, Files]]) -> None:
    """A commit for each run id and its files, many times faster than one by one."""
    stream, parent = [], f"from {head(root)}\n"
    for run_id, files in commits:
        message = f"Copy\n\nLedger-Run: {run_id}\nLedger-Stage: copy\nLedger-Agent: person\n"
        stream.append(f"commit refs/heads/{_BRANCH}\ncommitter ledger <ledger@localhost> now\n")
        stream.append(f"data {len(message)}\n{message}{parent}")
        stream += [f"M 644 inline {p}\ndata {len(data)}\n{data.decode()}\n" for p, data in encode(root, files).items()]
        parent = ""
    git(root, "fast-import", "--quiet", "--date-format=now", feed="".join(stream))
    git(root, "merge", "--quiet", "--ff-only", _BRANCH)
    git(root, "branch", "--quiet", "--delete", _BRANCH)


def copy_runs(root: Path, days: int) -> None:
    """The latest daily run, again on each of the days before it, with a commit for each stage."""
    state = latest_run(root, "daily")
    assert state
    folder, now = run_folder(state.run.id), str(state.run.date)
    stages: dict[str, dict[str, str]] = {}
    for path in tracked(root, folder):
        name = path.removeprefix(folder)
        stages.setdefault(name.rpartition("/")[0], {})[name] = (root / path).read_text(encoding="utf-8")
    commits = []
    for back in range(days, 0, -1):
        then = str(state.run.date - dt.timedelta(days=back))
        id = state.run.id.replace(now, then)
        for texts in stages.values():
            commits.append((id, {run_folder(id) + name: text.replace(now, then) for name, text in texts.items()}))
    _import(root, commits)


def copy_experiments(root: Path, count: int, ideas: int) -> None:
    """The first judged experiment under other wordings, shared among copies of its idea, fit for `check`."""
    source = next(each for each in read_experiments(root) if each.verdict)
    assert source.result and source.verdict
    recomputed = next(check for check in source.verdict.checks if check.name == names.RECOMPUTES)
    stored = f"{source.folder}/{names.PARAMETERS_FILE}"
    parameters = read_record(root, stored, names.Parameters) if (root / stored).exists() else None
    idea = (root / idea_folder(source.spec.idea) / "idea.md").read_bytes()
    commits = [("benchmark", {f"{idea_folder(f'copy-{number}')}/idea.md": idea}) for number in range(ideas)]
    for number in range(count):
        changes = {"hypothesis": f"{source.spec.hypothesis} ({number})", "idea": f"copy-{number % ideas}"}
        spec = source.spec.model_copy(update=changes)
        result = source.result.model_copy(update={"spec_hash": spec.hash})
        verdict = judge(spec, result, recomputed, earlier=[], titles={}, approval_hash=None)
        files = {names.METRICS_FILE: result, names.VERDICT_FILE: verdict, **pages(spec.id, spec, result, verdict)}
        files |= {names.PARAMETERS_FILE: parameters.model_copy(update={"spec_hash": spec.hash})} if parameters else {}
        folder = experiment_folder(spec.id)
        commits.append(("benchmark", {f"{folder}/{names.SPEC_FILE}": to_yaml(spec)}))
        commits.append(("benchmark", {f"{folder}/{name}": content for name, content in files.items()}))
    _import(root, commits)
