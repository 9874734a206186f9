"""What a backend is: one request in, one reply out, with no retry, no cache and no accounts of its own."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat

from ledger.records.base import Model
from ledger.records.errors import LedgerError

SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
TRANSIENT_STATUSES = frozenset({408, 409, 429, 500, 502, 503, 504, 529})
TRUNCATED = "the reply was cut short at the token limit"
REFUSED = "the model refused to answer"
#: What reading an answer of another shape raises. Pydantic's and JSON's errors are ValueErrors.
MALFORMED = (AttributeError, LookupError, RecursionError, TypeError, ValueError)

_Tokens = Annotated[int, Field(ge=0, le=10**9)]


class ModelError(LedgerError):
    """No usable reply came. The message holds no key and none of the prompt."""


class ReplyError(ModelError):
    """A reply came, and was truncated, refused, malformed or unfounded."""


class CapError(ModelError):
    """The call was not made, because it would pass one of the day's caps."""


class BackendError(ModelError):
    """A backend failed. `detail` is the service's own text, which is cleaned before anyone sees it."""

    def __init__(
        self, message: str, detail: str = "", *, transient: bool = False, free: bool = False, wait: float = 0
    ) -> None:
        super().__init__(message)
        self.detail = detail
        self.transient = transient  # worth trying again
        self.free = free  # surely not charged for
        self.wait = wait  # the seconds that the service asked for


def http_error(status: int, detail: str, headers: Mapping[str, str]) -> BackendError:
    """The failure that an HTTP status stands for."""
    cause = {401: " (the key was not accepted)", 404: " (check the URL and the model id)", 429: " (rate limit)"}
    wait = headers.get("retry-after", "")
    return BackendError(
        f"HTTP {status}{cause.get(status, '')}",
        detail,
        transient=status in TRANSIENT_STATUSES,
        free=True,
        wait=float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0,
    )


@dataclass(frozen=True)
class Request:
    """One question. `text` is untrusted, and `instructions` are ours."""

    instructions: str
    text: str
    schema: dict[str, Any]
    max_output_tokens: int

    @property
    def prompt(self) -> str:
        """Both parts, for a backend that takes a single message."""
        return f"{self.instructions}\n\n{self.text}"


class Reply(Model):
    """What came back, with whatever the backend said of its cost. A negative cost would raise the day's caps."""

    text: str
    model: str | None = None
    input_tokens: _Tokens | None = None
    output_tokens: _Tokens | None = None
    cost_usd: NonNegativeFloat | None = None
    problem: str | None = None  # why the text must not be used


class Backend(ABC):
    """A way to reach a model. The constructor raises InputError if a key or a program is missing."""

    name: str
    vendor: str
    paid = True
    prices: tuple[float, float] | None = None  # dollars for a million tokens in and out, if the list price is known

    def __init__(self, model: str, environ: Mapping[str, str]) -> None:
        self.model = model
        self.environ = environ

    @property
    def identity(self) -> str:
        """Replies are used again only under the same identity."""
        return f"{self.name}:{self.model}"

    @abstractmethod
    def send(self, request: Request, timeout: float) -> Reply:
        """Raises BackendError."""
