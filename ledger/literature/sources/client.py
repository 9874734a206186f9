"""The one HTTP client: it keeps each service's pace, backs off for a bounded time, and stops when it is refused."""

import datetime as dt
import email.utils
import logging
import math
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self

import httpx
from filelock import FileLock, Timeout

from ledger import __version__
from ledger.records.errors import LedgerError
from ledger.records.serial import digest
from ledger.records.settings.sources import SourceSettings

log = logging.getLogger(__name__)

Service = Literal["arXiv", "Crossref", "OpenAlex", "Google Patents"]
Params = Mapping[str, str | int]

ATTEMPTS = 5
CONNECT_SECONDS = 3
MAX_BYTES = 100 * 2**20
#: Each service's pause between requests, as a share of `interval`.
_PACE: dict[Service, float] = {"arXiv": 1, "Crossref": 0.1, "OpenAlex": 0.1, "Google Patents": 1}
_BUSY = {408, 429, 500, 502, 503, 504}


class ServiceError(LedgerError):
    """A service gave no usable answer. `status` and `body` are those of its reply, if it sent one."""

    def __init__(self, message: str, status: int | None = None, body: bytes = b"") -> None:
        super().__init__(message)
        self.status, self.body = status, body


class TransientError(ServiceError):
    """A failure that a later attempt may not meet. A `read` function raises it for a garbled or short reply."""

    retry_after = 0.0


class Client:
    """Requests to one service, one at a time. Use it in a `with` block. `deadline` is on the monotonic clock.

    After a 403 nothing more is sent at all, and after a host was unreachable or stayed busy nothing more is sent to
    it: later calls fail at once with the same error.
    """

    def __init__(self, settings: SourceSettings, service: Service = "arXiv", *, deadline: float = math.inf) -> None:
        self.settings, self.service, self.deadline = settings, service, deadline
        contact = f" (mailto:{settings.contact})" if settings.contact else ""
        self._http = httpx.Client(follow_redirects=True, headers={"User-Agent": f"ledger/{__version__}{contact}"})
        self._refusal: ServiceError | None = None
        self._given_up: dict[bytes, ServiceError] = {}
        self._reached: set[bytes] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def get(self, url: str, params: Params | None = None, read: Callable[[bytes], Any] = bytes) -> Any:
        """The body of a successful reply, passed through `read`. Raises ServiceError; a 404 has `status` 404."""
        try:
            target = httpx.URL(url, params=params) if params else httpx.URL(url)
        except httpx.InvalidURL as error:
            raise ServiceError(f"{url!r:.100} is not a valid address") from error
        if earlier := self._refusal or self._given_up.get(target.netloc):
            raise earlier
        attempt, waited = 0, 0.0
        while True:
            attempt += 1
            try:
                with self._turn():
                    body = self._send(target)
                return read(body)
            except TransientError as error:
                pause = max(error.retry_after, self.settings.interval * 2**attempt)
                waited += pause
                if attempt == ATTEMPTS or waited > self.settings.max_wait or pause > self._seconds_left():
                    if error.status != 200:  # a garbled reply says nothing about the host's other pages
                        self._given_up[target.netloc] = error
                    raise
                log.info("%s; trying again in %.0f s", error, pause)
                time.sleep(pause)

    def _seconds_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise ServiceError(f"the time for asking {self.service} ran out")
        return left

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Hold the service's one connection, a pause after the last request of any of this user's ledger processes."""
        if not (pause := self.settings.interval * _PACE[self.service]):
            yield
            return
        stamp = Path(tempfile.gettempdir(), f"ledger-pace-{digest([str(Path.home()), self.service])[:16]}")
        try:
            with FileLock(f"{stamp}.lock", timeout=min(self._seconds_left(), 600)):
                with suppress(FileNotFoundError):
                    time.sleep(max(0, min(pause, stamp.stat().st_mtime + pause - time.time(), self._seconds_left())))
                try:
                    yield
                finally:
                    if self._reached:  # with no network there is nobody to wait for
                        stamp.touch()
        except Timeout as error:
            raise ServiceError(f"another ledger command is still talking to {self.service}") from error

    def _send(self, url: httpx.URL) -> bytes:
        seconds = min(self.settings.timeout, self._seconds_left())
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        body = bytearray()
        try:
            with self._http.stream("GET", url, timeout=timeout) as response:
                self._reached.add(url.netloc)
                for chunk in response.iter_bytes():
                    body += chunk
                    self._seconds_left()
                    if len(body) > MAX_BYTES:
                        raise ServiceError(f"{self.service}'s reply is larger than {MAX_BYTES // 2**20} MiB")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            message = f"{self.service} did not answer: no connection to {url.host} ({str(error) or 'timed out'})"
            if url.netloc in self._reached:
                raise TransientError(message) from error
            self._given_up[url.netloc] = failure = ServiceError(message)
            raise failure from error
        except (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError) as error:
            self._reached.add(url.netloc)
            cause = "timed out" if isinstance(error, httpx.TimeoutException) else "the connection broke"
            raise TransientError(f"{self.service} did not answer: {cause}") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ServiceError(f"{self.service}'s reply cannot be used: {error}") from error
        if response.is_success:
            return bytes(body)
        raise self._failure(response, bytes(body))

    def _failure(self, response: httpx.Response, body: bytes) -> ServiceError:
        status = response.status_code
        message = f"{self.service} answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
        if status == 403:
            self._refusal = ServiceError(f"{message}, so no more was asked of it", status, body)
            return self._refusal
        if status not in _BUSY:
            return ServiceError(message, status, body)
        busy = TransientError(message, status, body)
        busy.retry_after = _retry_after(response.headers.get("Retry-After", ""))
        return busy


def _retry_after(header: str) -> float:
    """Seconds from a header that holds either a number or a date (RFC 9110, 10.2.3)."""
    if header.isdecimal():
        return float(header)
    with suppress(ValueError, TypeError, OverflowError):
        return (email.utils.parsedate_to_datetime(header) - dt.datetime.now(dt.UTC)).total_seconds()
    return 0
