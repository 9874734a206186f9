"""An example ledger, made offline from the starter library."""

import datetime as dt
from pathlib import Path

from ledger.pipelines.daily import Day, Request, run_daily
from ledger.pipelines.setup import init
from ledger.records.errors import InputError
from ledger.scaffold.files import STARTER_LIBRARY
from ledger.store.commit import recover
from ledger.store.git import head
from ledger.store.history import log
from ledger.store.layout import CACHE, SETTINGS, journal_path

_STAGE = "demo"  # of the first commit, which tells a demo from a person's own ledger


def demo(root: Path, day: dt.date) -> Day:
    """Make the ledger and run a day with the library as its listing. An earlier demo goes on."""
    if journal_path(root).exists():
        recover(root)
    if not (root / SETTINGS).exists():
        if root.is_dir() and (head(root) or any(entry.name not in (".git", CACHE) for entry in root.iterdir())):
            raise InputError(f"{root} is not empty. Name a new folder for the demo.")
        init(root, stage=_STAGE)
    elif not any(commit.stage == _STAGE for commit in log(root, paths=[SETTINGS])):
        raise InputError(f"{root} is a ledger of your own. Name a new folder for the demo.")
    return run_daily(root, Request(day, "high", offline=True, listing=STARTER_LIBRARY, build_site=True))
