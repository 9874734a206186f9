import json
import subprocess
import sys
import tomllib
import zipfile
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.pipelines import setup
from ledger.pipelines.check import check
from ledger.pipelines.demo import demo
from ledger.records.errors import InputError
from ledger.records.ids import today
from ledger.records.settings.reading import default_topics, topic_from_words
from ledger.scaffold.program import git_requirement
from ledger.scaffold.settings import settings_text
from ledger.store.files import write
from ledger.store.git import git, uncommitted
from ledger.store.history import log
from ledger.store.read import read_notes, read_settings
from tests.programs import commit_all

DAILY = ".github/workflows/daily.yml"


@pytest.fixture
def root(tmp_path):
    setup.init(folder := tmp_path / "new lédger")
    return folder


def test_a_new_ledger_is_one_clean_commit(root, cli):
    assert ([commit.stage for commit in log(root)], uncommitted(root), cli("check", "--json")) == (["init"], set(), [])
    assert (read_settings(root).budget.profile, read_settings(root).topics) == ("medium", default_topics())
    assert cli("upgrade", "--json") == {"refreshed": [], "conflicts": {}}
    left = [step["name"] for step in cli("doctor", "--json") if not step["done"]]
    assert "There is a shared repository" in left and "Generated files are current" not in left
    assert "already" in cli("init", root, status=2).stderr


def test_init_keeps_what_a_repository_holds(tmp_path, cli):
    folder = tmp_path / "old"
    write(folder, {"README.md": "Ours\n", ".gitignore": "*.log\n", "schemas/ours.json": "{}"})
    git(folder, "init", "--quiet")
    commit_all(folder)
    write(tmp_path, {"ours.bib": "@article{a, title={A paper}, author={Example, Ada}, eprint={2401.10000}}"})
    assert "nothing.bib" in cli("init", folder, "--bib", "nothing.bib", status=2).stderr
    cli("init", folder, "--topic", 'The "Ising" chain', "--bib", tmp_path / "ours.bib")
    setup.upgrade(folder)
    assert ((folder / "README.md").read_text(), (folder / "schemas/ours.json").exists()) == ("Ours\n", True)
    assert (folder / ".gitignore").read_text().startswith("*.log\n")
    assert next(iter(read_settings(folder).topics.values())).weight > 5
    assert read_notes(folder)["2401.10000"][0].vote == "like"


@given(st.text(st.sampled_from("ab é量,\"'\\#[].=\t\n\0\x1b\x7f\xa0"), max_size=150))
def test_fuzz_a_topic_reads_back_from_the_settings_as_it_was_given(words):
    try:
        name, topic = topic_from_words(words)
    except InputError:
        return
    assert tomllib.loads(settings_text([words]))["topics"][name]["keywords"] == topic.keywords


def test_upgrade_merges_with_edits_and_never_overwrites_them(root, cli):
    def edit(path, old, new):
        text = (root / path).read_text()
        assert old in text
        (root / path).write_text(text.replace(old, new))
        commit_all(root)

    edit(DAILY, "23 6 * * *", "5 9 * * *")
    (root / ".github/workflows/smoke.yml").unlink()
    edit("ledger.toml", "# pull_requests = false", "pull_requests = true")
    cli("upgrade")
    assert "5 9 * * *" in (root / DAILY).read_text() and "pull-requests: write" in (root / DAILY).read_text()
    assert not (root / ".github/workflows/smoke.yml").exists()

    edit(DAILY, "pull-requests: write", "pull-requests: read")
    edit("ledger.toml", "pull_requests = true", "pull_requests = false")
    assert list(cli("upgrade", "--json", status=1)["conflicts"]) == [DAILY]
    assert "pull-requests: read" in (root / DAILY).read_text()
    (root / DAILY).unlink()
    commit_all(root)
    assert DAILY in cli("upgrade", "--json")["refreshed"]


def test_the_wheel_in_a_ledger_installs_and_runs(root, tmp_path):
    (wheel,) = root.glob(".github/ledger/*.whl")
    assert f"./{wheel.relative_to(root).as_posix()}" in (root / DAILY).read_text()
    assert "ledger/scaffold/starter.jsonl" in zipfile.ZipFile(wheel).namelist()
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "installed", wheel], check=True)
    command = [sys.executable, "-c", "import ledger.cli; print(ledger.cli.__file__)"]
    assert "installed" in subprocess.check_output(command, cwd=tmp_path / "installed", text=True)


@pytest.mark.parametrize(
    ("url", "usable"),
    [("https://github.com/a/b", True), ("https://token@github.com/a/b", False), ("file:///home/a/b", False)],
)
def test_only_a_public_git_address_is_written_into_workflows(url, usable):
    requirement = git_requirement(json.dumps({"url": url, "vcs_info": {"commit_id": "abc123"}}))
    assert requirement == (f"quantum-research-ledger @ git+{url}@abc123" if usable else None)


def test_the_demo_runs_a_whole_day_and_builds_the_site(tmp_path, cli):
    folder = tmp_path / "demo"
    assert "site serve" in cli("demo", folder).stdout
    cards = [json.loads(file.read_text()) for file in folder.glob("papers/*/*.json")]
    assert len(cards) >= 25 and {card["abstract_by"] for card in cards} == {"ledger"}
    assert len(list(folder.glob("experiments/*/verdict.json"))) == 2
    assert "not the authors" in next(folder.glob("runs/*/*/report.md")).read_text()
    assert "What changed" in (folder / "site/index.html").read_text()
    assert "of your own" in cli("demo", ".", status=2).stderr


@pytest.mark.parametrize("step", ["ledger.pipelines.setup.act", "ledger.pipelines.demo.run_daily"])
def test_an_interrupted_demo_goes_on_in_its_folder(tmp_path, monkeypatch, step):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(step, Mock(side_effect=KeyboardInterrupt))
        demo(tmp_path, today())
    monkeypatch.setattr("ledger.pipelines.demo.run_daily", run_daily := Mock())
    demo(tmp_path, today())
    assert run_daily.called and check(tmp_path) == []
