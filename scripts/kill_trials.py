"""Kill commands at random moments, and check that the next one recovers by itself. Needs POSIX.

python scripts/kill_trials.py [TRIALS] [SEED]
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from ledger.pipelines.setup import init
from ledger.records.audit import Audit
from ledger.records.markdown import table
from ledger.scaffold.files import STARTER_LIBRARY
from ledger.store.files import write
from ledger.store.git import git, head, uncommitted
from ledger.store.layout import journal_path

DAY = "2025-10-06"
SPEC = """\
family: ansatz
hypothesis: Two layers beat one.
problem: {model: tfim, lattice: "chain:4"}
candidate: {ansatz: hamiltonian-variational, layers: 2}
baseline: {ansatz: hamiltonian-variational, layers: 1}
varies: layers
predict: lower
seeds: 5
"""
MANUSCRIPT = "Short circuits\n\nOur circuit uses 100 gates against 400 for the baseline, a tenfold reduction.\n"


def start(root: Path, *arguments: str) -> psutil.Popen:
    command = [sys.executable, "-P", "-m", "ledger", "-C", str(root), *arguments, "--json"]
    return psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(root: Path, *arguments: str) -> dict:
    output, errors = (process := start(root, *arguments)).communicate()
    assert process.returncode == 0, f"{arguments}: {output}{errors}"
    return json.loads(output)


def state(root: Path) -> object:
    """What must not depend on whether a command was interrupted."""
    records = git(root, "ls-files", "papers", "ideas/", "experiments").split("\n")
    budget = finish(root, "status", "--date", DAY)["budget"]["spent"]
    return [path for path in records if "/decisions/" not in path], budget, len(list(root.glob(Audit.location)))


def kill(process: psutil.Popen, root: Path, chance: random.Random, seconds: float) -> str:
    """Half the kills come at a random time, and half wait from then for a commit to be under way."""
    time.sleep(chance.uniform(0, seconds))
    if chance.random() < 0.5:
        while process.poll() is None and not journal_path(root).exists():
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.02))
    if process.poll() is not None:
        return "after the end"
    family = process.children(recursive=True) if chance.random() < 0.5 else []  # or Git outlives its parent
    for member in (process, *family):
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
    return "within a commit" if journal_path(root).exists() else "between commits"


def trials(template: Path, arguments: list[str], count: int, chance: random.Random) -> Counter[str]:
    """Raises AssertionError at the first trial that does not end as an undisturbed run does."""
    root, moments = template.with_name("trial"), Counter[str]()

    def reset() -> None:
        shutil.rmtree(root, ignore_errors=True)
        shutil.copytree(template, root)

    reset()
    began = time.monotonic()
    finish(root, *arguments)
    seconds, expected = time.monotonic() - began, state(root)
    while moments.total() < count:
        reset()
        if (moment := kill(start(root, *arguments), root, chance, seconds)) == "after the end":
            continue
        moments[moment] += 1
        committed = head(root)
        assert finish(root, "check") == []
        finish(root, *arguments)
        git(root, "fsck", "--no-dangling")
        git(root, "merge-base", "--is-ancestor", str(committed), "HEAD")
        assert (finish(root, "check"), uncommitted(root), state(root)) == ([], set(), expected)
    return moments


def main(total: int = 200, seed: int = 0) -> None:
    """Print how many kills of each command fell where."""
    with tempfile.TemporaryDirectory() as name:
        folder, chance = Path(name), random.Random(seed)
        write(folder, {"spec.yaml": SPEC, "draft.txt": MANUSCRIPT})
        init(plain := folder / "plain")
        experiment = finish(shutil.copytree(plain, folder / "registered"), "experiment", "new", f"{name}/spec.yaml")
        cases = {
            "daily": (plain, ["daily", "--from", str(STARTER_LIBRARY), "--date", DAY, "--no-site"]),
            "add": (plain, ["add", str(STARTER_LIBRARY), "--offline", "--like"]),
            "experiment": (folder / "registered", ["experiment", "run", experiment["id"]]),
            "chain": (plain, ["audit", f"{name}/draft.txt", "--publish", "--offline"]),
        }
        rows = []
        for case, (template, arguments) in cases.items():
            moments = trials(template, arguments, total // len(cases), chance)
            rows.append([case, moments.total(), moments["within a commit"]])
    print(table(["Command", "Kills, all recovered", "Of them within a commit"], rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
