"""How a stage comes by the model of `--llm`, and accounts for it. The HTTP client loads only if one was chosen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ledger.pipelines.chain.options import Chain
from ledger.pipelines.stage import Context, Outcome
from ledger.records.serial import digest

if TYPE_CHECKING:
    from ledger.llm import LanguageModel

TIMEOUT_SECONDS = 3600  # of a stage that asks a model
NO_MODEL = "needs a model. Choose one with --llm"


def chosen_model(chain: Chain) -> "LanguageModel | None":
    """Nothing is sent yet. Raises InputError for a missing key or program."""
    if (options := chain.options).llm == "none":
        return None
    from ledger.pipelines.model import open_model

    return open_model(
        chain.root, options.environ, options.llm, fallback=options.with_codex_fallback, fresh=options.force
    )


def identity(model: "LanguageModel | None") -> str | None:
    """For a stage's inputs: what makes the same request give another reply."""
    return digest([model.backend.identity, model.settings.max_input_characters]) if model else None


def within(context: Context, model: "LanguageModel") -> "LanguageModel":
    """The model for one attempt. It stops short of the deadline, so that the stage can still report."""
    return model.during(context.calls, context.deadline - 5)


def receipted(chain: Chain, outcome: Outcome, model: "LanguageModel", dropped: Mapping[str, int]) -> Outcome:
    """The outcome with the model's receipt and, in a private run, its prompts."""
    from ledger.pipelines.model import receipts

    files = receipts(model, failed=outcome.status == "failed", dropped=dropped, prompts=not chain.public)
    return replace(outcome, artifacts={**outcome.artifacts, **files})
