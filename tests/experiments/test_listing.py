"""The summaries of all experiments, whose cache may change no answer."""

import os
import shutil

import pytest

from ledger.experiments import listing
from ledger.experiments.listing import summaries, summary_of
from ledger.experiments.read import read_experiments
from ledger.store.files import write

SPEC = "family: ansatz\nhypothesis: It is better.\ncandidate: {}\npredict: lower\n"


@pytest.fixture
def reads(root, monkeypatch):
    """The ids that are read from their files, in a ledger of two experiments whose files count as old."""
    write(root, {"experiments/a/experiment.yaml": SPEC, "experiments/b/experiment.yaml": f"{SPEC}idea: mine\n"})
    ids, read = [], listing.read_experiment
    monkeypatch.setattr(listing, "COARSEST_TICK", -(10**9))
    monkeypatch.setattr(listing, "read_experiment", lambda root, id: ids.append(id) or read(root, id))
    return ids


def test_only_what_changed_is_read(root, reads):
    assert summaries(root) == summaries(root) == [*map(summary_of, read_experiments(root))]
    assert reads == ["a", "b"]

    spec = root / "experiments/a/experiment.yaml"
    before = spec.stat()
    write(root, {"experiments/a/experiment.yaml": SPEC.replace("better", "faster")})
    os.utime(spec, ns=(before.st_atime_ns, before.st_mtime_ns))
    write(root, {"experiments/b/verdict.json": "{"})
    errors = []
    assert [one.hypothesis for one in summaries(root, errors)] == ["It is faster."] and "not JSON" in errors[0]


def test_a_damaged_or_copied_cache_is_not_used(root, reads, tmp_path):
    expected, cache = summaries(root), root / ".ledger/experiments.json.z"
    assert summaries(shutil.copytree(root, tmp_path / "copy")) == expected and len(reads) == 4
    for damaged in (b"", cache.read_bytes()[:-9], cache.read_bytes()[:-4] + b"\0\0\0\0"):
        cache.write_bytes(damaged)
        assert summaries(root) == expected
    assert len(reads) == 10


def test_a_file_that_could_still_change_unseen_is_not_cached(root, reads, monkeypatch):
    monkeypatch.setattr(listing, "COARSEST_TICK", 10**12)
    assert summaries(root) == summaries(root) and len(reads) == 4
