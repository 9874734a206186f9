"""Any server with OpenAI's chat completions: llama.cpp, Ollama, vLLM, LM Studio or a hosted service."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import httpx

from ledger.llm.backend import MALFORMED, REFUSED, TRUNCATED, Backend, BackendError, Reply, Request, http_error

_OPENAI = "https://api.openai.com/v1"
_PROBLEMS = {"length": TRUNCATED, "content_filter": REFUSED}
_PROMPT_CUT = (
    "the server read only part of the prompt; give it a longer context, or lower max_input_characters under [model]"
)
_LOCAL_PATH = re.compile(r"^[/.~]|\\|\.gguf$")  # some servers name a model by its file
_VENDORS = {
    "anthropic": "claude",
    "deepseek": "deepseek",
    "google": "gemini|gemma",
    "alibaba": "qwen|qwq",
    "huggingface": "smollm",
    "microsoft": r"\bphi",
    "mistral": "mistral|mixtral|magistral",
    "meta": r"\bllama",
    "openai": r"gpt|codex|\bo\d\b",
}


class OpenAiUrl(Backend):
    """Sends LEDGER_MODEL_KEY if it is set. OPENAI_API_KEY goes only to OpenAI or to OPENAI_BASE_URL."""

    name = "openai-compatible"

    def __init__(self, url: str, model: str, environ: Mapping[str, str], paid: bool | None = None) -> None:
        super().__init__(model, environ)
        self.url = _base(url)
        self.local = bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}|0\.0\.0\.0", urlsplit(url).hostname or ""))
        self.paid = not self.local if paid is None else paid
        key = environ.get("LEDGER_MODEL_KEY")
        if not key and self.url == _base(environ.get("OPENAI_BASE_URL") or _OPENAI):
            key = environ.get("OPENAI_API_KEY")
        self.headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}

    @cached_property
    def served(self) -> str:
        """The model that was named or, failing that, the server's only one."""
        if self.model:
            return self.model
        try:
            (only,) = self._fetch("GET", "models", 10)["data"]
            return str(only["id"])
        except (BackendError, *MALFORMED):
            return "default"

    @property
    def identity(self) -> str:
        return f"{self.url}#{self.served}"

    @property
    def vendor(self) -> str:  # type: ignore[override]
        return next((name for name, signs in _VENDORS.items() if re.search(signs, self.served.lower())), "unknown")

    def send(self, request: Request, timeout: float) -> Reply:
        shape = {"name": re.sub(r"\W", "_", request.schema["title"]), "schema": request.schema, "strict": True}
        body = {
            "model": self.served,
            "messages": [
                {"role": "system", "content": request.instructions},
                {"role": "user", "content": request.text},
            ],
            "response_format": {"type": "json_schema", "json_schema": shape},
            # OpenAI's newer models refuse the old name, and some local servers know no other.
            "max_completion_tokens" if self.url == _OPENAI else "max_tokens": request.max_output_tokens,
        }
        try:
            answer = self._fetch("POST", "chat/completions", timeout, body)
            choice, usage = answer["choices"][0], answer.get("usage") or {}
            model = str(answer.get("model") or self.served)
            reply = Reply(
                text="".join(choice["message"].get("content") or ""),
                model=re.split(r"[/\\]", model)[-1] if _LOCAL_PATH.search(model) else model,
                input_tokens=usage.get("prompt_tokens") or None,
                output_tokens=usage.get("completion_tokens") or None,
                problem=REFUSED if choice["message"].get("refusal") else _PROBLEMS.get(choice.get("finish_reason")),
            )
        except MALFORMED:
            raise BackendError("the server's answer is not a chat completion") from None
        is_cut = _was_cut(request.prompt, reply.input_tokens or 0)
        return reply.model_copy(update={"problem": _PROMPT_CUT}) if is_cut else reply

    def _fetch(self, method: str, path: str, timeout: float, body: Any = None) -> Any:
        try:
            # A proxy from the environment must not see what is meant for this machine.
            with httpx.Client(trust_env=not self.local, verify=self.url.startswith("https"), timeout=timeout) as client:
                response = client.request(method, f"{self.url}/{path}", json=body, headers=self.headers)
        except httpx.ConnectError:
            raise BackendError("cannot connect to the model's URL", transient=True, free=True) from None
        except httpx.TimeoutException:
            raise BackendError(f"no reply within {timeout:.0f} s") from None
        except httpx.HTTPError:
            raise BackendError("the connection failed", transient=True) from None
        if not response.is_success:
            raise http_error(response.status_code, response.text, response.headers)
        return response.json()


def _was_cut(prompt: str, tokens: int) -> bool:
    """Some servers silently trim a prompt to their context. The count is then a power of two, and far too small."""
    return tokens * 7 < len(prompt) and any(abs(tokens / 2**power - 1) < 0.01 for power in range(11, 18))


def _base(url: str) -> str:
    parts = urlsplit(url)
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return parts._replace(path=path).geturl()
