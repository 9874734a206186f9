"""Each command once, start-up included. `interfaces.py` runs it."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click
from ledgers import run
from surroundings import DAYS, REMOTE_PAPER

from ledger.cli import main

_DRAFT, _TOPIC = "../paper/02h_draft/paper.tex", "--topic 'layers on the Ising chain'"
_PROBLEM = "--model tfim --lattice chain:10 --set h=1"
#: Name: arguments, in which `{new}` is the id or slug that an earlier `--json` gave. Words after a comma are a remark.
#: Those that fill a cache come first.
CASES = {
    "search, building its index": "qubit",
    "concepts build": "",
    "site build, the first": "",
    "daily, without the site": f"--from ../{DAYS[1]}.jsonl --date {DAYS[1]} --no-site",
    "site build, after that day": "",
    "daily": f"--from ../{DAYS[2]}.jsonl --date {DAYS[2]}",
    "add": "../one.jsonl --offline",
    "check, since that commit": "--since HEAD~1",
    "backfill": "--since 2025-10-13 --all",
    "fulltext": REMOTE_PAPER,
    **dict.fromkeys(["check", "status", "doctor", "upgrade", "report"], ""),
    "report, weekly": "--weekly",
    "log": "-n 20",
    "log, of a paper": "--paper {paper}",
    "search": "'barren plateaus'",
    **dict.fromkeys(["export", "dislike", "like", "idea propose", "concepts paper"], "{paper}"),
    "rank": f"../{DAYS[1]}.jsonl",
    **dict.fromkeys(["concepts top", "concepts rising", "concepts stats"], ""),
    "concepts search": "code",
    "concepts neighbourhood": "entanglement",
    "concepts bridges": "VQE entanglement",
    "concepts export": "--format triples --out ../datasets",
    "idea new": "'A deeper ansatz reaches a lower energy error on the Ising chain' --paper {paper} --json",
    "idea hypothesis": "{new} good-start 'The starting state does the work.'",
    "idea evidence": "{new} 'It held.' --source notebook --supports real",
    "idea retract": "{new} notebook",
    "idea test": "{new}",
    "check, since that test": "--since HEAD~5",
    **dict.fromkeys(["idea show", "idea explain"], "{idea}"),
    **dict.fromkeys(["idea list", "idea weigh", "experiment list"], ""),
    "experiment new": "../spec.yaml --json",
    **dict.fromkeys(["approve", "experiment run", "experiment show"], "{new}"),
    "experiment compare": "{new} {experiment}",
    "audit": "../draft.txt",
    "chain": "--pipeline full --hamiltonian TFIM_4q --topic 'shallow circuits' --offline",
    **dict.fromkeys(["draft plan", "draft outline-only", "draft lit-review"], _TOPIC),
    "draft full": f"{_TOPIC} --experiment {{new}} --outdir ../paper",
    **dict.fromkeys(["draft abstract-only", "draft disclosure", "draft compile"], _DRAFT),
    "draft citation-check": _DRAFT,
    "draft format-convert": f"{_DRAFT} --journal quantum",
    "draft revision-coach": f"{_DRAFT} --comments ../comments.txt",
    "draft revision": f"{_DRAFT} --comments ../comments.txt --llm {{model}}",
    "draft verify": "../paper",
    **dict.fromkeys(["push", "pull"], ""),
    "schedule": "--once -- --offline --profile low",
    "init": "../new",
    "demo": "../demo",
    **dict.fromkeys(["lab exact", "lab vqe"], _PROBLEM),
    **dict.fromkeys(["skill path", "skill validate"], ""),
    "skill install": "../skills",
    "skill run": "../bundle --llm {model}",
    "skill validate-bundle": "--root ../bundle",
    "skill evaluate": "--cases ../cases.jsonl --skill ../answers.jsonl",
}
_SERVERS = {"site serve", "mcp"}  # timed until they answer, here and in mcp_tools.py


def command_names(command: click.Command = main, path: str = "") -> Iterator[str]:
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_names(command.get_command(context, name), f"{path} {name}")
    else:
        yield path.strip()


def until_served(root: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-P", "-m", "ledger", "-C", root, "site", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        address, seconds = server.stdout.readline(), time.perf_counter() - start
        server.terminate()
    return seconds if b"http" in address else sys.exit("site serve failed.")


def timings(root: Path, names: dict[str, str]) -> dict[str, float]:
    """Seconds, by case."""
    if missing := {*command_names()} - {case.partition(",")[0] for case in CASES} - _SERVERS:
        sys.exit(f"These commands have no case: {', '.join(sorted(missing))}.")
    seconds, new = {}, None
    for case, arguments in CASES.items():
        cost = run(root, *shlex.split(f"{case.partition(',')[0]} {arguments.format(**names, new=new)}"))
        seconds[case] = cost.seconds
        if "--json" in arguments:
            new = (answer := json.loads(cost.output)).get("slug") or answer["id"]
    return seconds | {"site serve": until_served(root)}
