"""Anthropic's Messages API, through its SDK."""

from collections.abc import Mapping

from ledger.llm.backend import MALFORMED, REFUSED, TRUNCATED, Backend, BackendError, Reply, Request, http_error
from ledger.records.errors import InputError

DEFAULT_MODEL = "claude-sonnet-5-6"
#: List prices in dollars for a million tokens in and out, as Anthropic's model pages gave them in January 2027.
_PRICES = {
    "claude-sonnet-5-6": (2.0, 10.0),
    "claude-sonnet-5": (2.0, 10.0),
    "claude-opus-5": (5.0, 25.0),
    "claude-fable-5-1": (10.0, 50.0),
    "claude-haiku-4-5": (1.0, 5.0),
}
_PROBLEMS = {"max_tokens": TRUNCATED, "model_context_window_exceeded": TRUNCATED, "refusal": REFUSED}


class AnthropicApi(Backend):
    """Needs ANTHROPIC_API_KEY, and follows ANTHROPIC_BASE_URL."""

    name = "anthropic-api"
    vendor = "anthropic"

    def __init__(self, model: str, environ: Mapping[str, str]) -> None:
        super().__init__(model or DEFAULT_MODEL, environ)
        self.prices = _PRICES.get(self.model)
        self.key = environ.get("ANTHROPIC_API_KEY", "").strip()
        if not self.key:
            raise InputError("The anthropic-api backend needs a key in the environment variable ANTHROPIC_API_KEY.")

    def send(self, request: Request, timeout: float) -> Reply:
        import anthropic

        url = self.environ.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
        try:
            # `messages.parse` raises on a truncated reply and so loses its token counts, which were paid for.
            with anthropic.Anthropic(api_key=self.key, base_url=url, max_retries=0, timeout=timeout) as client:
                message = client.messages.create(
                    model=self.model,
                    max_tokens=request.max_output_tokens,
                    system=request.instructions,
                    messages=[{"role": "user", "content": request.text}],
                    output_config={
                        "format": {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
                    },
                )
            usage, stop = message.usage, message.stop_reason
            cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
            return Reply(
                text="".join(block.text for block in message.content if block.type == "text"),
                model=message.model,
                input_tokens=usage.input_tokens + cached,
                output_tokens=usage.output_tokens,
                problem=None if stop == "end_turn" else _PROBLEMS.get(stop or "", "the model did not finish its reply"),
            )
        except anthropic.APIStatusError as error:
            raise http_error(error.status_code, error.message, error.response.headers) from None
        except anthropic.APITimeoutError:
            raise BackendError(f"no reply within {timeout:.0f} s") from None
        except anthropic.APIConnectionError:
            raise BackendError("the connection failed", transient=True) from None
        except (anthropic.AnthropicError, *MALFORMED):  # the SDK does not validate bodies
            raise BackendError("the service's answer is not a message") from None
