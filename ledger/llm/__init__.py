"""The only caller of language models. Open one with `ledger.pipelines.model.open_model`, then `ask` it."""

from ledger.llm.backend import CapError, ModelError, ReplyError
from ledger.llm.model import LanguageModel
from ledger.llm.shapes import Shape, as_prompt

__all__ = ["CapError", "LanguageModel", "ModelError", "ReplyError", "Shape", "as_prompt"]
