"""Reading the harness's files, each confined to a folder and bounded in size, and checking a bundle of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ledger.records.base import Problem
from ledger.records.errors import InputError
from ledger.records.evaluation import Answer, Case, Evaluation, Metadata
from ledger.records.parse import InvalidFileError, M, parse_json
from ledger.records.text import read_text
from ledger.skill.scoring import evaluate

T = TypeVar("T")
MAX_BYTES = 32 * 2**20
SMOKE_CASES = Path(__file__).with_name("cases.jsonl")
METADATA, CASES, COMPARISON, README = "metadata.json", "cases.jsonl", "comparison.json", "README.md"
ARMS = {"skill": "skill.jsonl", "baseline": "baseline.jsonl"}
_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Reader:
    """Reads files within `folder`, or else each within the folder that its path names. Methods raise InputError."""

    folder: Path | None = None
    max_bytes: int = MAX_BYTES

    def confined(self, path: Path) -> Path:
        """The path, unless `..` or a symbolic link takes it outside."""
        folder = self.folder or path.parent
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path}: leads outside {folder.resolve()}, to which the files are confined.")
        return path

    def text(self, path: Path) -> str:
        return read_text(self.confined(path), self.max_bytes)

    def cases(self, path: Path) -> list[Case]:
        if not (cases := self._lines(path, Case, lambda case: f"the id {case.id!r}", lambda _: None)):
            raise InputError(f"{path}: holds no case.")
        return cases

    def answers(self, path: Path, cases: Sequence[Case]) -> list[Answer]:
        ids = {case.id for case in cases}
        return self._lines(
            path,
            Answer,
            lambda one: f"repetition {one.repetition} of the case {one.case_id!r}",
            lambda one: None if one.case_id in ids else f"there is no case {one.case_id!r}",
        )

    def _lines(self, path: Path, model: type[M], key: Callable[[M], str], fault: Callable[[M], str | None]) -> list[M]:
        rows, problems = dict[str, M](), list[Problem]()
        if (text := self.text(path)).lstrip().startswith("["):
            raise InputError(f"{path}: is a JSON array. Write JSON Lines: one object a line, with no commas between.")
        for number, line in enumerate(text.split("\n"), 1):
            if not line.strip() or len(problems) >= _MOST_PROBLEMS:
                continue
            try:
                row = parse_json(line, model, str(path))
            except InvalidFileError as error:
                problems += [problem.model_copy(update={"line": number}) for problem in error.problems]
                continue
            if problem := f"{key(row)} is given twice" if key(row) in rows else fault(row):
                problems.append(Problem(path=str(path), problem=problem, line=number))
            rows[key(row)] = row
        if problems:
            raise InvalidFileError(*problems)
        return list(rows.values())


def find_bundles(root: Path) -> list[Path]:
    """`root` if it is a bundle, or else each folder in it. A folder that lacks files is a broken bundle."""
    if any((root / name).exists() for name in (METADATA, COMPARISON, *ARMS.values())):
        return [root]
    return sorted(path for path in root.iterdir() if path.is_dir() and not path.name.startswith("."))


def bundle_problems(folder: Path, reader: Reader) -> list[Problem]:
    """Everything that is wrong with a bundle, its comparison recomputed."""
    problems: list[Problem] = []

    def note(name: str, problem: str) -> None:
        problems.append(Problem(path=str(folder / name), problem=problem))

    def read(name: str, parse: Callable[..., T], *more: Any) -> T | None:
        try:
            return parse(folder / name, *more)
        except InvalidFileError as error:
            problems.extend(error.problems)
        except InputError as error:
            note(name, str(error).removeprefix(f"{folder / name}: "))
        return None

    def record(path: Path, model: type[M]) -> Any:
        return parse_json(reader.text(path), model, str(path))

    metadata, stored = read(METADATA, record, Metadata), read(COMPARISON, record, Evaluation)
    if (readme := read(README, reader.text)) is not None and not readme.strip():
        note(README, "is empty")
    if not (cases := read(CASES, reader.cases)):
        return problems
    arms = {name: rows for name in ARMS.values() if (rows := read(name, reader.answers, cases)) is not None}
    for name, rows in arms.items() if metadata else ():
        wanted, counts = metadata and metadata.repetitions_per_case, Counter(row.case_id for row in rows)
        if uneven := [case.id for case in cases if counts[case.id] != wanted]:
            note(name, f"needs {wanted} row(s) for each case, and has {counts[uneven[0]]} for {uneven[0]!r}")
    if stored and len(arms) == len(ARMS):
        for line in _differences(stored, evaluate(cases, *arms.values())):
            note(COMPARISON, line)
    return problems


def _differences(stored: Evaluation, fresh: Evaluation) -> Iterator[str]:
    """A file may leave the intervals out. Whatever it states must be right."""
    for part in ("skill", "baseline", "comparison"):
        if (section := getattr(stored, part)) is None:
            yield f"{part} is missing"
            continue
        for name, stated in section.model_dump(exclude_unset=True).items():
            if not _agree(stated, true := getattr(getattr(fresh, part), name)):
                yield f"{part}.{name} is {stated}, and the answers give {true}"


def _agree(stated: Any, true: Any) -> bool:
    if isinstance(stated, tuple) and isinstance(true, tuple):
        return all(map(_agree, stated, true))
    if isinstance(stated, float) and isinstance(true, float):
        return math.isclose(stated, true, rel_tol=1e-9, abs_tol=1e-9)
    return bool(stated == true)
