"""`ledger check`: every problem in the ledger's files, all at once."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ledger.experiments.check import check_experiments
from ledger.experiments.read import Experiment, experiment_ids, read_experiment
from ledger.ideas.check import check_idea
from ledger.records.base import Problem, Record, record_types
from ledger.records.card import Card, Note
from ledger.records.errors import InputError
from ledger.records.experiment import SPEC_FILE
from ledger.records.parse import InvalidFileError, load_json
from ledger.store.history import changed_since, tracked_private_files
from ledger.store.layout import card_path, note_path, paper_of
from ledger.store.read import find, is_aside, read_file, read_record, readable
from ledger.store.schemas import schema_problems

_TOPS = ("papers", "ideas", "experiments", "runs")
_PLACES = {
    "papers": "a card or note belongs, such as papers/2510/2510.01234.md",
    "ideas": "an idea belongs, such as ideas/my-idea/idea.md",
    "experiments": "an experiment belongs, such as experiments/my-test/experiment.yaml",
}


def check(root: Path, *, recompute: bool = False, since: str | None = None) -> list[Problem]:
    """Check the whole ledger or, with `since`, only what changed after that commit. No submitted code is run."""
    changed = None if since is None else changed_since(root, since)
    if links := _links(root, changed):  # nothing else is read, since any path could lead through them
        return [Problem(path=path, problem="is a symbolic link. Put the files themselves there.") for path in links]

    def matching(pattern: str) -> list[str]:
        if changed is None:
            return find(root, pattern)
        depth = pattern.count("/")
        return sorted(
            p for p in changed if p.count("/") == depth and PurePosixPath(p).match(pattern) and (root / p).exists()
        )

    def folders(top: str, everything: bool) -> list[str]:
        names = find(root, f"{top}/*") if changed is None or everything else changed
        names = {parts[1] for name in names if (parts := name.split("/"))[0] == top and len(parts) > 1}
        return sorted(name for name in names if (root / top / name).is_dir())

    problems = [
        problem
        for model in record_types().values()
        for path in (matching(model.location) if model.location else ())
        if not is_aside(path)
        for problem in _file_problems(root, path, model)
    ]
    problems += [
        Problem(path=path, problem=f"is not where {_PLACES[path.partition('/')[0]]}")
        for pattern in ("papers/*", "papers/*/*", "ideas/*", "experiments/*")
        for path in matching(pattern)
        if _is_stray(root, path)
    ]
    problems += [Problem(path=path, problem="is private, but Git tracks it") for path in tracked_private_files(root)]

    # Ideas and experiments cite each other and the papers, so a deletion can break any of them.
    deleted = any(not (root / path).exists() for path in changed or ())
    broken = {"/".join(problem.path.split("/")[:2]) for problem in problems}
    if slugs := [slug for slug in folders("ideas", deleted) if f"ideas/{slug}" not in broken]:
        tests = _experiments_of(root, slugs)
        problems += [problem for slug in slugs for problem in check_idea(root, slug, tests)]
    experiments = [id for id in folders("experiments", False) if f"experiments/{id}" not in broken]
    problems += check_experiments(root, experiments, recompute=recompute, trusted=since)
    if deleted:
        untouched = [id for id in folders("experiments", True) if id not in experiments]
        problems += check_experiments(root, untouched, recompute=False)
    return list(dict.fromkeys(problems))


def _links(root: Path, changed: set[str] | None) -> list[str]:
    if changed is None:
        paths = [path for top in _TOPS for path in _links_in(root, top)]
    else:
        paths = [p for p in changed if p.partition("/")[0] in (*_TOPS, "site") and (root / p).is_symlink()]
    return sorted(path for path in paths if "/.#" not in path)  # Emacs locks with links


def _links_in(root: Path, folder: str) -> Iterator[str]:
    if (place := root / folder).is_symlink():
        yield folder
    elif place.is_dir():
        for entry in list(os.scandir(place)):
            if entry.is_symlink() or entry.is_dir():
                yield from _links_in(root, f"{folder}/{entry.name}")


def _experiments_of(root: Path, slugs: list[str]) -> list[Experiment]:
    """At least those that test these ideas. Only a spec that names one is parsed, and no cache is believed."""
    names = re.compile("|".join(map(re.escape, slugs)))

    def read(id: str) -> Experiment | None:
        return read_experiment(root, id) if names.search(read_file(root, f"experiments/{id}/{SPEC_FILE}")) else None

    return list(filter(None, readable(experiment_ids(root), read, errors=[])))  # reported under their own paths


def _problems_of(error: InputError, path: str) -> list[Problem]:
    if isinstance(error, InvalidFileError):
        return list(error.problems)
    return [Problem(path=path, problem=str(error).partition(path)[2].lstrip(": ") or str(error))]


def _file_problems(root: Path, path: str, model: type[Record]) -> Iterator[Problem]:
    try:
        record = read_record(root, path, model)
        if path.endswith(".json"):  # stricter than the model, which takes "2" for 2
            data = load_json((root / path).read_bytes(), path)
            yield from schema_problems(data, model, path)
            yield from (
                Problem(path=path, problem=f"{key}: Field required") for key in ("kind", "format") if key not in data
            )
        if isinstance(record, Note) and (right := note_path(paper_of(path))) != path:
            yield Problem(path=path, problem=f"belongs at {right}")
    except InputError as error:
        yield from _problems_of(error, path)
        return
    if isinstance(record, Card):
        if card_path(record.id) != path:
            yield Problem(path=path, problem=f"holds the card of {record.id}, which belongs at {card_path(record.id)}")
        for quote in filter(None, [record.contribution, *record.claims]):
            if record.abstract[quote.start : quote.end] != quote.text:
                yield Problem(path=path, problem=f"the abstract does not say this at {quote.start}: {quote.text:.60}")


def _is_stray(root: Path, path: str) -> bool:
    if is_aside(path) or (path.count("/") == 2 and path.endswith((".json", ".md"))):
        return False
    return path.count("/") == 2 or not (root / path).is_dir()
