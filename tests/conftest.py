"""Fixtures for all tests: an isolated Git, an empty ledger, the command line, and no way out of this machine."""

import json
import os
import socket
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from ledger.cli import main
from ledger.records.card import Card, Score
from ledger.store.commit import commit
from ledger.store.git import git
from tests.programs import script

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=2000)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolated():
    """No Git identity or settings of the machine, no model keys, and no name but loopback resolves."""
    resolve = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        assert host in (None, "", "localhost", "127.0.0.1", "::1", "0.0.0.0", socket.gethostname()), (
            f"reached for {host}"
        )
        return resolve(host, *args, **kwargs)

    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "ANTHROPIC_", "OPENAI_", "CLAUDE", "CODEX_")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setattr(socket, "getaddrinfo", loopback_only)
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real inputs, which is not part of the project."""
    folder = Path(os.environ.get("LEDGER_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs real inputs: set LEDGER_TEST_DATA to their folder")
    return folder


@pytest.fixture
def root(tmp_path):
    """An empty ledger with default settings, in a path with a space and an accent."""
    folder = tmp_path / "our lédger"
    folder.mkdir()
    git(folder, "init", "--quiet", "--initial-branch=main")
    files = {"ledger.toml": "format = 1\n", ".gitignore": "_heartbeat.txt\ncheckpoint.json\n/site/\n"}
    commit(folder, files, "Start", run="start", stage="init", agent="person")
    return folder


@pytest.fixture
def cli(root):
    """`cli("status", "--json")` runs in `root`, asserts the exit status, and gives the JSON value or the result."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["-C", str(root), *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    return run


@pytest.fixture
def make_card():
    """A card with the given fields and nothing read from its abstract."""

    def make(id="2510.01234", title="A paper", **fields):
        scores = dict.fromkeys(("relevance", "novelty", "difficulty"), Score(value=2))
        return Card(id=id, title=title, **{**scores, "recommended_action": "track", "generated_by": "rules", **fields})

    return make


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """`stand_in("gh", "exit 0")` puts a shell script first on PATH."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda name, body: script(tmp_path / "bin" / name, body)
