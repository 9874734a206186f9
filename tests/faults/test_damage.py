"""Any one record of a whole ledger, damaged."""

import datetime as dt
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from ledger.pipelines.check import check
from ledger.pipelines.status import status
from ledger.publish.reports import daily_report, weekly_report
from ledger.records.base import record_types
from ledger.records.errors import LedgerError
from ledger.store.files import write
from ledger.store.git import start_repository
from ledger.store.read import find
from tests.fuzzing import damaged
from tests.programs import commit_all

DAY = dt.date(2027, 1, 1)


def test_fuzz_check_never_crashes_and_what_it_accepts_can_be_read(root):
    shutil.copytree(Path(__file__).parents[1] / "frozen/format-1", root, dirs_exist_ok=True)
    shutil.rmtree(root / ".git")
    start_repository(root)
    commit_all(root)
    assert check(root) == []
    paths = [path for model in record_types().values() if model.location for path in find(root, model.location)[:1]]

    @given(st.sampled_from(paths), st.data())
    def survives(path, data):
        sound = (root / path).read_bytes()
        write(root, {path: data.draw(damaged(sound))})
        try:
            with suppress(LedgerError) if check(root) else nullcontext():
                status(root, DAY), daily_report(root, DAY), weekly_report(root, DAY)
        finally:
            write(root, {path: sound})

    survives()
