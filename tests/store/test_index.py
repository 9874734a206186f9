import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger.store.commit import commit
from ledger.store.files import write
from ledger.store.git import git
from ledger.store.index import Filters, open_index
from ledger.store.layout import card_path, note_path

FIRST, SECOND = "2510.00001", "quant-ph/9901001"


@pytest.fixture(autouse=True)
def cards(root, make_card):
    files = {
        card_path(FIRST): make_card(FIRST, "Magnon lasers", topics=["hardware"], published="2025-10-03"),
        card_path(SECOND): make_card(SECOND, "Phonon lasers", topics=["hardware", "control"]),
    }
    commit(root, files, "Add", run="r", stage="add", agent="person")


def found(root, query):
    with open_index(root) as index:
        return {hit.id: hit.score for hit in index.search(query)}


def test_an_edit_that_keeps_size_and_time_is_seen(root):
    file = root / card_path(FIRST)
    time.sleep(0.1)  # so that the file's time is trusted
    assert FIRST in found(root, "magnon")
    before = file.stat()
    file.write_text(file.read_text().replace("Magnon", "Photon"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (list(found(root, "photon")), found(root, "magnon")) == ([FIRST], {})


def test_it_follows_branches_and_deletions(root, make_card):
    start = found(root, "lasers")
    git(root, "switch", "--quiet", "--create", "other")
    files = {card_path("2511.00001"): make_card("2511.00001", "Lasers"), card_path(SECOND): None}
    commit(root, files, "Change", run="r", stage="add", agent="person")
    assert set(found(root, "lasers")) == {FIRST, "2511.00001"}
    git(root, "switch", "--quiet", "main")
    assert found(root, "lasers") == start
    shutil.rmtree(root / "papers")
    assert found(root, "lasers") == {}


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"junk" * 999, lambda data: data[:5000], lambda data: data.replace(b"magnon", b"magnoz")],
)
def test_a_damaged_cache_changes_no_answer(root, damage):
    start = found(root, "magnon")
    for file in (root / ".ledger").glob("index.*"):
        file.write_bytes(damage(file.read_bytes()))
    assert found(root, "magnon") == start != {}


def test_a_missing_or_unwritable_cache_changes_no_answer(root):
    start = found(root, "magnon")
    shutil.rmtree(root / ".ledger")
    assert found(root, "magnon") == start
    shutil.rmtree(root / ".ledger")
    (root / ".ledger").write_text("a file")
    assert found(root, "magnon") == start


def test_links_in_the_cache_are_not_written_through(root, tmp_path):
    (tmp_path / "thesis").write_text("mine")
    for name in ("index.lock", "index.sqlite"):
        (root / ".ledger" / name).symlink_to(tmp_path / "thesis")
    assert (list(found(root, "magnon")), (tmp_path / "thesis").read_text()) == ([FIRST], "mine")


def test_threads_and_processes_may_build_it_at_once(root):
    command = [sys.executable, "-m", "ledger", "-C", root, "search", "magnon"]
    with ThreadPoolExecutor(6) as pool:
        outputs = [pool.submit(subprocess.check_output, command, text=True) for _ in range(3)]
        answers = [pool.submit(found, root, "magnon") for _ in range(9)]
    assert all(FIRST in output.result() for output in outputs)
    assert all(list(answer.result()) == [FIRST] for answer in answers)


def test_workers_keep_the_order_and_import_nothing_from_the_working_folder(root):
    (root / "pickle.py").write_text("raise SystemExit('imported')")
    code = "from ledger.store.index.workers import read_all; print(*read_all(abs, range(-600, 0), 300))"
    printed = subprocess.check_output([sys.executable, "-P", "-c", code], cwd=root, text=True)
    assert list(map(int, printed.split())) == list(range(600, 0, -1))


def test_versions_change_with_content_alone(root):
    with open_index(root) as index:
        before = index.versions()
    (root / card_path(FIRST)).touch()
    write(root, {note_path(SECOND): "Read it."})
    with open_index(root) as index:
        assert [paper for paper, version in index.versions().items() if version != before[paper]] == [SECOND]


def test_counts_and_dates(root):
    with open_index(root) as index, open_index(root) as nested:
        assert nested.count() == index.count() == 2
        assert [(entry.id, entry.date) for entry in index.entries()] == [(FIRST, "2025-10-03"), (SECOND, "1999-01")]
        days = ("1999-01-31", "1999-02-01", "2025-10-03", "2025-10-04")
        assert [index.count(Filters(before=day)) for day in days] == [0, 1, 1, 2]


def test_a_broken_or_linked_file_is_named_and_the_rest_is_searched(root, cli, tmp_path):
    (tmp_path / "secret").write_text("password")
    (root / note_path(FIRST)).symlink_to(tmp_path / "secret")
    (root / card_path(SECOND)).write_text("{")
    (root / "papers/2510/stray.json").symlink_to("nowhere")
    assert (list(found(root, "lasers")), found(root, "password")) == ([FIRST], {})
    assert "Not searched" in cli("search", "lasers").stderr
