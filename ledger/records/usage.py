"""What calls to a language model cost."""

from typing import Literal

from pydantic import AwareDatetime, Field

from ledger.records.base import Model

#: In the folder of each stage that asked a model.
RECEIPT_FILE = "_backend_used.json"


class ModelCall(Model):
    """One call, without its prompt or reply. A reply that is used again keeps its id, so add up each id once."""

    id: str
    time: AwareDatetime
    backend: str
    model: str
    paid: bool = Field(description="False for a local model, and for a request that the service turned away.")
    status: Literal["ok", "rejected", "failed"] = Field(
        "ok", description="`rejected`: a reply came and could not be used. `failed`: none came."
    )
    fallback_from: str | None = Field(None, description="The backend that was chosen, if this one stood in for it.")
    input_tokens: int | None = None
    output_tokens: int | None = None
    tokens_estimated: bool = Field(False, description="The backend gave no counts, so they come from the lengths.")
    cost_usd: float | None = Field(None, description="Null if the backend gave no cost and no price is known.")
    seconds: float | None = None
