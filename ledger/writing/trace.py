r"""Numbers that name their records.

A draft lists its records in comments, as `% record archive = path/archive.json`, and gives each number as
`\result{archive/rows/label=HEA-2L/cnots}{6}`. TeX prints the second argument, and verification reads it anew.
"""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ledger.records.experiment import METRICS_FILE, VERDICT_FILE
from ledger.records.parse import load_json
from ledger.records.text import read_text
from ledger.writing.tex import text

DEFINITIONS = r"\newcommand{\result}[2]{#2}\newcommand{\given}[1]{#1}"
SOURCE = re.compile(r"^% record ([\w.-]+) = (.+?) *$", re.M)
#: The record that a draft's own stage writes: its topic, its papers and the words that describe its methods.
CONTEXT, CONTEXT_FILE = "context", "context.json"
_FIXED = ":fixed"
_OF_RUNS = (CONTEXT_FILE, "archive.json", "novelty_verdict.json", VERDICT_FILE, Path(METRICS_FILE).name)


@dataclass(frozen=True)
class Records:
    """JSON values and their files, by name."""

    values: Mapping[str, Any]
    files: Mapping[str, Path]

    def value(self, key: str) -> Any:
        """Follow a path. In a list, `field=value` selects and `count` counts. Raises LookupError."""
        found: Any = self.values
        for step in key.removesuffix(_FIXED).split("/"):
            if isinstance(found, list) and "=" in step:
                field, _, wanted = step.partition("=")
                found = [item for item in found if isinstance(item, dict) and str(item.get(field)) == wanted]
            elif isinstance(found, list) and re.fullmatch(r"count|\d{1,9}", step):
                found = len(found) if step == "count" else found[int(step)]
            elif isinstance(item := found[0] if isinstance(found, list) and len(found) == 1 else found, dict):
                found = item[step]
            else:
                raise LookupError(step)
        return found

    def shown(self, key: str) -> str:
        """The TeX of a value: three significant digits, or six decimals for a key that ends in `:fixed`."""
        value = self.value(key)
        if isinstance(value, str):
            return text(value)
        if not isinstance(value, int | float) or isinstance(value, bool) or abs(value) > sys.float_info.max:
            raise LookupError(key)
        if key.endswith(_FIXED):
            return f"${value:.6f}$"
        if value == int(value) and abs(value) < 1e9:
            return str(int(value)) if value >= 0 else f"${int(value)}$"
        digits, _, power = f"{value:.2e}".partition("e")
        if -3 < int(power) < 4:
            return f"${value:.{max(1, 2 - int(power))}f}$"
        return rf"${digits}\times10^{{{int(power)}}}$"

    def traced(self, key: str) -> str:
        """A value for the draft. Only words without digits go without their key."""
        shown = self.shown(key)
        return rf"\result{{{key}}}{{{shown}}}" if re.search(r"\d", shown) else shown

    def header(self, folder: Path, root: Path | None) -> str:
        """The comments that name the files: from the ledger's root if they lie in it, else from the draft's folder."""
        lines = []
        for name, file in self.files.items():
            base = root if root and file.resolve().is_relative_to(root.resolve()) else folder
            path = file.resolve()
            with suppress(ValueError):  # on Windows no relative path leads to another drive
                path = Path(os.path.relpath(path, base.resolve()))
            lines.append(f"% record {name} = {path.as_posix()}")
        return "\n".join(lines)


def read_json(file: Path) -> Any:
    """Raises InputError."""
    return load_json(read_text(file), str(file))


def named_records(source: str, folders: Sequence[Path]) -> Records:
    """The records that a draft's comments name, from the first folder that has each.

    One that is missing is left out, and so is a file outside the folders, unless it is a record of a run.
    """

    def is_record(file: Path) -> bool:
        if file.suffix != ".json" or not os.path.isfile(file):  # noqa: PTH113 (it never raises)
            return False
        return (real := file.resolve()).name in _OF_RUNS or any(real.is_relative_to(f.resolve()) for f in folders)

    files = {}
    for name, path in SOURCE.findall(source):
        if file := next(filter(is_record, (folder / path for folder in folders)), None):
            files[name] = file
    return Records({name: read_json(file) for name, file in files.items()}, files)
