"""The parallel map: local workers, checkpoints, and a real Dask cluster that loses a worker."""

import os
import socket
import subprocess
import sys
import time

import numpy as np
import pytest

from ledger.lab.parallel import parallel_map
from ledger.records.errors import LedgerError


def test_workers_give_the_same_numbers_in_the_same_order():
    def job(seed):
        vector = np.random.default_rng(seed).normal(size=200_000)
        return float(vector @ vector), os.getpid()

    here, there = (parallel_map(job, range(6), workers=workers) for workers in (None, 2))
    assert [value for value, _ in here] == [value for value, _ in there]
    assert {pid for _, pid in here} == {os.getpid()} and os.getpid() not in {pid for _, pid in there}


def test_workers_import_nothing_from_the_working_folder(tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit('imported')")
    code = "from ledger.lab.parallel import parallel_map; print(parallel_map(abs, [-1, -2], workers=2))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], cwd=tmp_path, text=True) == "[1, 2]\n"


def test_saved_results_are_not_computed_again_unless_damaged(tmp_path):
    calls = []

    def job(item):
        calls.append(item)
        if calls == [0, 1, 2]:
            raise KeyboardInterrupt
        return None if item == 0 else (item, item / 7)

    with pytest.raises(KeyboardInterrupt):
        parallel_map(job, range(4), checkpoint=tmp_path)
    assert parallel_map(job, range(4), checkpoint=tmp_path) == [None, *([k, k / 7] for k in (1, 2, 3))]
    assert calls == [0, 1, 2, 2, 3]
    next(tmp_path.iterdir()).write_text("[[1,")
    parallel_map(job, range(4), checkpoint=tmp_path)
    assert len(calls) == 6


def test_a_checkpoint_that_cannot_be_written_does_not_end_the_job(tmp_path):
    (tmp_path / "file").touch()
    assert parallel_map(abs, [-1], checkpoint=tmp_path / "file" / "folder") == [1]


def test_dask_survives_a_killed_worker(tmp_path):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}

    def job(seed):
        (tmp_path / f"{seed} {os.getpid()}").touch()
        while not (tmp_path / "killed").exists() and seed:
            time.sleep(0.01)
        return np.random.default_rng(seed).normal()

    def kill_one(done, total):
        if done == 1:
            while not list(tmp_path.glob(f"[1-9] {workers[0].pid}")):
                time.sleep(0.01)
            workers[0].kill()
            workers[0].wait()
            (tmp_path / "killed").touch()

    with distributed.LocalCluster(n_workers=0, **loopback) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads=1"]
        command += ["--no-nanny", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen([*command, f"--local-directory={tmp_path}"]) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            results = parallel_map(job, range(10), scheduler=cluster.scheduler_address, progress=kill_one)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert results == [np.random.default_rng(seed).normal() for seed in range(10)]
    assert len(list(tmp_path.glob("[0-9] *"))) > 10  # the job that died was run again


def test_a_missing_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed", reason="needs the dask extra")
    monkeypatch.setattr("ledger.lab.parallel.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(LedgerError, match="no Dask scheduler answers"):
            parallel_map(abs, [1], scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")
