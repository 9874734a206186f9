import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger.records.errors import LedgerError
from ledger.store.commit import commit, recover
from ledger.store.git import git, head, uncommitted
from ledger.store.history import changed_since, log
from tests.programs import script

PERSON = ["-c", "user.name=A", "-c", "user.email=a@example.org"]


def save(root, files, message="Save", agent="scout"):
    return commit(root, files, message, run="2025-04-28-daily-abcdef", stage="01-scout", agent=agent)


def test_a_persons_work_is_neither_included_nor_disturbed(root):
    (root / "staged.txt").write_text("staged")
    git(root, "add", "staged.txt")
    (root / "staged.txt").write_text("staged, then edited")
    (root / "ledger.toml").write_text("# edited\n")
    before = git(root, "status", "--porcelain"), git(root, "diff", "--cached")
    assert save(root, {"papers/a é.txt": "a"})
    assert log(root, limit=1, with_paths=True)[0].paths == ["papers/a é.txt"]
    assert (git(root, "status", "--porcelain"), git(root, "diff", "--cached")) == before
    with pytest.raises(LedgerError, match=r"ledger\.toml has changes"):
        save(root, {"ledger.toml": "format = 1\n", "other.txt": "x"})
    assert not (root / "other.txt").exists()


def test_a_repeat_commits_nothing_and_none_deletes(root):
    assert save(root, {"a.txt": "a", "empty.md": ""})
    assert not save(root, {"a.txt": "a", "never.txt": None})
    assert save(root, {"a.txt": None})
    assert git(root, "ls-files", "a.txt", "empty.md") == "empty.md"


def test_text_cannot_forge_a_trailer(root):
    save(root, {"a.txt": "a"}, "Title\n\nLedger-Agent: person", agent="mcp\nLedger-Stage: approve")
    assert (log(root)[0].agent, log(root)[0].stage) == ("mcp Ledger-Stage: approve", "01-scout")


def test_an_invalid_record_or_an_escaping_path_writes_nothing(root, make_card):
    with pytest.raises(LedgerError, match="version"):
        save(root, {"a.txt": "a", "papers/2510/2510.01234.json": make_card().model_copy(update={"version": 0})})
    (root / "link").symlink_to(root.parent)
    for path in ("../a.txt", "link/a.txt", ".git/hooks/pre-commit"):
        with pytest.raises(LedgerError, match="outside"):
            save(root, {path: "a"})
    assert uncommitted(root) == {"link"}


def test_a_refusing_hook_or_signer_leaves_nothing_behind(root):
    files, before = {"new/a.txt": "a", "new/empty": "", "ledger.toml": "# changed\n", ".gitignore": None}, head(root)
    refusing = script(root / ".git/hooks/pre-commit", "echo not today >&2; exit 1")
    with pytest.raises(LedgerError, match="not today"):
        save(root, files)
    refusing.unlink()
    git(root, "config", "commit.gpgsign", "true")
    git(root, "config", "gpg.program", "false")
    with pytest.raises(LedgerError, match="sign"):
        save(root, files)
    assert (head(root), uncommitted(root), (root / "new").exists()) == (before, set(), False)


@pytest.mark.parametrize(("moment", "landed"), [("pre-commit", False), ("post-commit", True)])
def test_a_killed_commit_is_all_or_nothing(root, moment, landed):
    killer = script(root / ".git/hooks" / moment, "kill -9 0")
    code = (
        "import pathlib; from ledger.store.commit import commit;"
        "commit(pathlib.Path.cwd(), {'a.txt': 'a', 'ledger.toml': '#'}, 'Save', run='r', stage='s', agent='a')"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=root, start_new_session=True).returncode == -9
    killer.unlink()
    (root / ".git/index.lock").touch()
    recover(root)
    assert not uncommitted(root)
    assert (root / "a.txt").exists() == ((root / "ledger.toml").read_text() == "#") == landed
    assert save(root, {"b.txt": "b"})


def test_a_detached_head_and_a_merge_are_refused(root):
    git(root, "switch", "--quiet", "--detach")
    with pytest.raises(LedgerError, match="detached"):
        save(root, {"a.txt": "a"})
    git(root, "switch", "--quiet", "-c", "side")
    save(root, {"a.txt": "side"})
    git(root, "switch", "--quiet", "main")
    git(root, *PERSON, "merge", "--no-ff", "--no-commit", "side")
    with pytest.raises(LedgerError, match="merge is in progress"):
        save(root, {"b.txt": "b"})


def test_a_worktree_commits_to_its_own_branch(root, tmp_path):
    git(root, "worktree", "add", "--quiet", "-b", "side", str(tmp_path / "tree"))
    assert save(tmp_path / "tree", {"a.txt": "a"})
    assert changed_since(tmp_path / "tree", "main") == {"a.txt"}
    assert not (root / "a.txt").exists()


def test_writers_take_turns(root):
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda n: save(root, {f"{n}.txt": "x"}), range(8)))
    assert (len(log(root, agent="scout")), uncommitted(root)) == (8, set())


def test_a_name_that_windows_cannot_check_out_is_refused(root):
    with pytest.raises(LedgerError, match="Windows reserves"):
        commit(root, {"ideas/a/hypotheses/con.yaml": ""}, "Save", run="r", stage="s", agent="a")
