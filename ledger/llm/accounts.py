"""The calls made and the replies kept, in a private folder. Deleting the cache touches neither."""

import datetime as dt
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, ValidationError

from ledger.llm.backend import CapError
from ledger.records.base import Model
from ledger.records.parse import parse_json
from ledger.records.serial import to_bytes
from ledger.records.settings.model import ModelSettings
from ledger.records.usage import ModelCall


class Kept(Model):
    """A reply with the call that fetched it."""

    call: ModelCall
    text: str


class Accounts:
    """Safe for several threads and processes. `elsewhere` gives a day's calls that other clones have committed."""

    def __init__(self, folder: Path, elsewhere: Callable[[dt.date], Iterable[ModelCall]] = lambda _: ()) -> None:
        self.folder = folder
        self.elsewhere = elsewhere
        self._lock = FileLock(folder / "lock")

    def paid_calls(self, day: dt.date) -> list[ModelCall]:
        """Each paid call of a UTC day once, those still under way included."""
        files = sorted((self.folder / "calls" / day.isoformat()).glob("*.json"))
        own = [parse_json(file.read_bytes(), ModelCall, str(file)) for file in files]
        calls = {call.id: call for call in (*self.elsewhere(day), *own)}
        return [call for call in calls.values() if call.paid and call.time.astimezone(dt.UTC).date() == day]

    def reserve(self, call: ModelCall, caps: ModelSettings) -> None:
        """Enter a call before it is made, so that a crash cannot hide it. Raises CapError if it does not fit."""
        if not call.paid:
            return
        with self._locked():
            calls = [*self.paid_calls(call.time.date()), call]
            for setting, total in (
                ("max_calls_per_day", len(calls)),
                ("max_tokens_per_day", sum((each.input_tokens or 0) + (each.output_tokens or 0) for each in calls)),
                ("max_usd_per_day", sum(each.cost_usd or 0 for each in calls)),
            ):
                if total > (cap := getattr(caps, setting)) or not cap:
                    raise CapError(
                        f"Another paid model call would pass today's cap ({setting} = {cap:,.10g}). Raise it under "
                        "[model] in ledger.toml, or run this again after 00:00 UTC: the replies so far are kept."
                    )
            self.settle(call)

    def settle(self, call: ModelCall) -> None:
        """Replace a reservation with what the call really took."""
        self._put(f"calls/{call.time.date()}/{call.id}.json", call)

    def keep(self, key: str, reply: Kept) -> None:
        """Store a reply. A rejected one is there for a person to read, and is never used again."""
        self._put(f"{'replies' if reply.call.status == 'ok' else 'rejected'}/{key}.json", reply)

    def kept(self, key: str) -> Kept | None:
        """The reply that this very request got before, if any."""
        try:
            with self._locked():
                return Kept.model_validate_json((self.folder / "replies" / f"{key}.json").read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def _locked(self) -> BaseFileLock:
        """Readers hold it too, because Windows cannot replace a file that is open."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._lock

    def _put(self, path: str, content: BaseModel) -> None:
        with self._locked():
            (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            file.with_suffix(".draft").write_bytes(to_bytes(content))
            file.with_suffix(".draft").replace(file)
