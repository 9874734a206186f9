"""A short summary of every experiment, for what lists, counts or chooses among them.

Summaries are cached with the size, times and inode of the files that they came from. A checkout cannot set those, so a
cache that was copied or committed matches nothing. `ledger check` reads the files themselves.
"""

import json
import os
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ledger import __version__
from ledger.experiments.read import Experiment, Status, experiment_ids, read_experiment
from ledger.records.errors import LedgerError
from ledger.records.experiment import METRICS_FILE, SPEC_FILE, VERDICT_FILE, Attempt, FamilyName, VerdictName
from ledger.records.text import read_bytes
from ledger.store.files import put
from ledger.store.layout import CACHE, COARSEST_TICK, SETTINGS, ignored_folder
from ledger.store.read import readable

_FILE = "experiments.json.z"


class Summary(NamedTuple):
    """What a list needs of an experiment. The fields mean what they do on an Experiment and its spec."""

    id: str
    family: FamilyName
    hypothesis: str
    idea: str | None
    papers: list[str]
    problem: dict[str, Any]
    metric: str | None
    varies: list[str]
    predict: Literal["lower", "higher"]
    first_seed: int
    status: Status
    verdict_name: VerdictName | None
    verified: bool
    finding: str
    p_value: float | None
    earlier: int | None  # how many attempts its verdict lists; None until it is judged
    metrics_file: str | None
    report_file: str | None

    @property
    def question(self) -> tuple[object, ...]:
        """Equal for two attempts at one question."""
        return self.family, self.problem, self.metric, self.varies


def summary_of(one: Experiment) -> Summary:
    """Of an experiment that is at hand."""
    spec, comparison = one.spec, one.verdict.comparison if one.verdict else None
    return Summary(
        id=one.id,
        family=spec.family,
        hypothesis=spec.hypothesis,
        idea=spec.idea,
        papers=spec.papers,
        problem=spec.problem,
        metric=spec.metric,
        varies=spec.varies,
        predict=spec.predict,
        first_seed=spec.first_seed,
        status=one.status,
        verdict_name=one.verdict_name,
        verified=one.verified,
        finding=one.finding,
        p_value=comparison.p_value if comparison else None,
        earlier=len(one.verdict.earlier) if one.verdict else None,
        metrics_file=one.metrics_file,
        report_file=one.report_file,
    )


def summaries(root: Path, errors: list[str] | None = None) -> list[Summary]:
    """Of all that are `readable`, by id. Only those whose files have changed are read."""
    cached, kept = _load(root), {}

    def summarise(id: str) -> Summary:
        stamp = _stamp(f"{root}/experiments/{id}")
        summary = cached[id][1] if id in cached and cached[id][0] == stamp else summary_of(read_experiment(root, id))
        if stamp:
            kept[id] = stamp, summary
        return summary

    found = readable(experiment_ids(root), summarise, errors)
    if kept != cached and (root / SETTINGS).exists():  # a chain's own folder of experiments gets no cache
        with suppress(LedgerError, OSError):  # a ledger that cannot be written can still be read
            folder = ignored_folder(root, CACHE)
            put(folder, {_FILE: zlib.compress(json.dumps([__version__, Summary._fields, kept]).encode(), 1)})
    return found


def attempts(root: Path, experiment: Experiment, unstored: Sequence[Experiment] = ()) -> list[Attempt]:
    """The other judged experiments with its idea, its hypothesis or its question, by id."""
    mine, everything = summary_of(experiment), [*map(summary_of, unstored), *summaries(root, errors=[])]
    found = {
        other.id: Attempt(id=other.id, verdict=other.verdict_name, p_value=other.p_value)
        for other in everything
        if other.verdict_name and other.id != mine.id
        if other.question == mine.question
        or other.hypothesis == mine.hypothesis
        or (mine.idea and other.idea == mine.idea)
    }
    return [found[id] for id in sorted(found)]


def _stamp(folder: str) -> list[int] | None:
    """What changes with any of an experiment's records; None while one is too new for its time to tell."""
    stamp, settled = list[int](), time.time_ns() - COARSEST_TICK
    for path in (folder, f"{folder}/{SPEC_FILE}", f"{folder}/{METRICS_FILE}", f"{folder}/{VERDICT_FILE}"):
        with suppress(OSError):
            status = os.lstat(path)
            if max(status.st_mtime_ns, status.st_ctime_ns) > settled:
                return None
            stamp += status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
    return stamp


def _load(root: Path) -> dict[str, tuple[list[int], Summary]]:
    """The stamp and summary of each experiment by id. zlib's checksum finds a damaged file, which counts as none."""
    with suppress(LedgerError, zlib.error, ValueError, TypeError):
        version, fields, entries = json.loads(zlib.decompress(read_bytes(root / CACHE / _FILE)))
        if (version, tuple(fields)) == (__version__, Summary._fields):
            return {id: (list(stamp), Summary(*row)) for id, (stamp, row) in dict(entries).items()}
    return {}
