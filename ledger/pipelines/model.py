"""Opening the language model that a person chose."""

import datetime as dt
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

from ledger.llm import LanguageModel
from ledger.llm.accounts import Accounts
from ledger.llm.anthropic_api import AnthropicApi
from ledger.llm.backend import Backend
from ledger.llm.openai_url import OpenAiUrl
from ledger.llm.programs import Claude, Codex
from ledger.llm.protocols import CodexAcp, CodexMcp
from ledger.pipelines.action import PERSON, Actor
from ledger.records.errors import ApprovalError, InputError
from ledger.records.run import StageRecord
from ledger.records.serial import Content
from ledger.records.settings.model import ModelSettings, split_choice
from ledger.records.usage import RECEIPT_FILE, ModelCall
from ledger.store.layout import PRIVATE, ignored_folder
from ledger.store.read import find, read_record, read_settings

_BACKENDS: dict[str, type[Backend]] = {
    backend.name: backend for backend in (AnthropicApi, Claude, Codex, CodexAcp, CodexMcp)
}


def open_model(
    root: Path | None,
    environ: Mapping[str, str],
    choice: str | None = None,
    *,
    actor: Actor = PERSON,
    fallback: bool = False,
    fresh: bool = False,
) -> LanguageModel | None:
    """The model that `choice` (the value of `--llm`) or else ledger.toml names; None if that is `none`.

    Nothing is sent yet. Outside a ledger (`root` is None) the default caps hold, counted in the working folder.
    `fallback` lets codex answer when the backend does not, and `fresh` asks again although a reply is kept.
    Raises InputError for a missing key or program, and ApprovalError if an agent would spend money or pick the model.
    """
    settings = read_settings(root).model if root else ModelSettings()
    own, own_name = split_choice(settings.backend)
    own_name = own_name or settings.name
    kind, name = split_choice(choice) if choice else (own, own_name)
    name = name or (own_name if kind == own else "")
    if fallback and kind in ("none", "codex"):
        raise InputError(
            "--with-codex-fallback needs a backend other than codex to fall back from. Name it with --llm."
        )
    if kind == "none":
        return None
    configured = (kind, name) == (own, own_name)
    if not configured:  # these describe the model in ledger.toml, and no other
        unknown = ("usd_per_million_input_tokens", "usd_per_million_output_tokens", *(["paid"] if kind != own else []))
        settings = settings.model_copy(update=dict.fromkeys(unknown))
    server = None if kind in _BACKENDS else OpenAiUrl(kind, name, environ, settings.paid)
    if not actor.is_person and (fallback or not configured):
        raise ApprovalError("Only a person can choose a model: with --llm, or under [model] in ledger.toml.")
    if not actor.is_person and (not server or server.paid) and not settings.allow_paid_calls_from_mcp:
        raise ApprovalError(
            "Calls to this model cost money. A person can run the command, "
            "or set allow_paid_calls_from_mcp = true under [model] in ledger.toml."
        )
    backend = server or _BACKENDS[kind](name, environ)
    second = Codex("", environ) if fallback else None
    return LanguageModel(backend, settings, open_accounts(root or Path.cwd()), second, fresh)


def receipts(model: LanguageModel, *, failed: bool, dropped: Mapping[str, int], prompts: bool) -> dict[str, Content]:
    """A stage's `_backend_used.json` and, for a run that is never committed, its prompts."""
    calls = [exchange.call for exchange in model.exchanges]
    answered = [call for call in calls if call.status != "failed"]
    costs = [call.cost_usd for call in calls]
    used = {
        "backend_requested": model.backend.name,
        "backend_actually_used": "+".join(sorted({call.backend for call in answered})) or None,
        "model_id": "+".join(sorted({call.model for call in answered})) or None,
        "elapsed_s": round(sum(call.seconds or 0 for call in calls), 3),
        "exit_code": 3 if failed else 0,
        "usage": {
            "calls": len(calls),
            "calls_reused": sum(exchange.reused for exchange in model.exchanges),
            "input_tokens": sum(call.input_tokens or 0 for call in calls),
            "output_tokens": sum(call.output_tokens or 0 for call in calls),
            "tokens_estimated": any(call.tokens_estimated for call in answered),
            "cost_usd": None if None in costs else round(sum(filter(None, costs)), 6),
        },
        "fallback_used": any(call.fallback_from for call in calls),
        "dropped": dict(dropped),
    }
    asked = sorted({exchange.prompt for exchange in model.exchanges}) if prompts else []
    return {RECEIPT_FILE: used, **{f"_prompt_{n}.txt": prompt + "\n" for n, prompt in enumerate(asked, 1)}}


def public_name(choice: str) -> str:
    """The value of `--llm` as it may be committed: without a server's address."""
    kind, name = split_choice(choice)
    return ":".join(filter(None, (OpenAiUrl.name if "://" in kind else kind, name.rpartition("/")[2])))


def open_accounts(root: Path) -> Accounts:
    """This clone's calls, private audits included, together with those that any clone has committed."""
    return Accounts(ignored_folder(root, PRIVATE) / "model", cache(partial(_committed_calls, root)))


def _committed_calls(root: Path, day: dt.date) -> list[ModelCall]:
    """A run is filed under its `--date`, which may be any day, so every stage is looked at."""
    stamp = f'"time": "{day}'.encode()
    paths = [path for path in find(root, str(StageRecord.location)) if stamp in (root / path).read_bytes()]
    return [call for path in paths for call in read_record(root, path, StageRecord).calls]
