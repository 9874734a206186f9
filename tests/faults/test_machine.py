"""Faults of the machine, met by the real command in a process of its own."""

import datetime as dt
import json
import os
import re
import resource
import signal
import subprocess
import sys
import time

import pytest

from ledger.records.ids import today
from ledger.store.history import log
from tests.capped import capped
from tests.faults.days import CODE, DAY, assert_sound, daily_command
from tests.programs import script


def test_no_room_for_a_file_loses_nothing(root, listing, daily):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    command, quiet = daily_command(root, listing({1: CODE})), os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, preexec_fn=limit, env=quiet, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert daily({1: CODE})["papers_kept"] == ["2510.00001"]
    assert_sound(root)


def test_ctrl_c_during_a_commit(root, listing, daily):
    hook = script(root / ".git/hooks/commit-msg", 'if grep -q 02-summarizer "$1"; then kill -INT 0; fi')
    done = subprocess.run(
        daily_command(root, listing({1: CODE})),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        start_new_session=True,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    hook.unlink()
    assert_sound(root)
    assert daily({1: CODE})["papers_kept"] == ["2510.00001"]
    assert len(log(root, agent="scout")) == 1


def test_two_runs_at_once_in_an_ascii_locale_share_one_budget(root, cli, listing):
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    listings = [listing(dict.fromkeys(numbers, CODE)) for numbers in (range(1, 5), range(5, 9))]
    runs = [subprocess.Popen([*daily_command(root, f), "--json"], env=plain, stdout=subprocess.PIPE) for f in listings]
    assert sorted(len(json.loads(run.communicate()[0])["papers_kept"]) for run in runs) == [1, 4]
    assert cli("status", "--date", DAY, "--json")["papers"] == 5
    code = (
        "import pathlib; from ledger.store.commit import commit;"
        "commit(pathlib.Path.cwd(), {'a.txt': 'a'}, 'Save \\u03c8', run='r', stage='s', agent='a')"
    )
    subprocess.run([sys.executable, "-c", code], cwd=root, env=plain, check=True)
    assert log(root)[0].subject == "Save ψ"
    assert_sound(root)


@pytest.mark.parametrize("zone", ["EAST-14", "WEST+12"])  # at any hour, one of them is on another date than UTC
def test_days_are_utc_days(monkeypatch, zone):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        before, day, after = time.gmtime(), today(), time.gmtime()
    time.tzset()
    assert dt.date(*before[:3]) <= day <= dt.date(*after[:3])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process its cap")
def test_a_state_past_the_memory_cap_is_refused(root):
    done = capped(root, "lab", "vqe", "--model", "tfim", "--lattice", "chain:27")
    assert (done.returncode, "GiB is free" in done.stderr) == (2, True), done.stderr


def test_files_past_the_limits_are_refused_within_a_memory_cap(root):
    laughs = "a: &a [1, 1]\n" + "".join(f"{n}: &a{n} [*a, *a]\n" for n in range(40))
    files = {
        "ledger.toml": ("a" + ".a" * 100_000 + " = 1", "500 dots"),
        "papers/2510/2510.00001.md": (f"---\n{laughs}---\n", "aliases"),
        "papers/2510/2510.00002.md": ("---\ntags: [" + "a, " * 10**6 + "]\n---\n", "262,144 characters"),
        "papers/2510/2510.00003.json": ("[" * 10**6, "not JSON"),
        "papers/2510/2510.00004.json": ('{"version": ' + "9" * 10**5 + "}", "not JSON"),
        "papers/2510/2510.00005.md": ("", "16 MiB"),
        "ideas/deep/idea.md": ("---\nhypothesis: " + "[" * 10**5 + "\n---\n", "50 levels|nesting depth"),
        "experiments/wide/experiment.yaml": (
            "{family: ansatz, hypothesis: h, predict: lower, varies: layers, candidate: {layers: 2}, "
            "baseline: {layers: 1}, problem: {model: tfim, lattice: 'square:100000x100000'}}",
            "1,?024",
        ),
    }
    for path, (text, _) in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    os.truncate(root / "papers/2510/2510.00005.md", 2**32)
    done = capped(root, "check", "--json")
    assert done.stdout, done.stderr
    problems = {problem["path"]: problem["problem"] for problem in json.loads(done.stdout)}
    for path, (_, words) in files.items():
        assert re.search(words, problems[path]), problems[path]
