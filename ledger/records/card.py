"""The card that the program writes for a paper, and the note that people write beside it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ledger.records.base import Model, Record
from ledger.records.paper import Paper

Vote = Literal["like", "dislike"]
Action = Literal["ignore", "track", "summarize", "reproduce", "extend"]


class Quote(Model):
    """Verbatim text: `abstract[start:end] == text`, counted in code points."""

    text: str = Field(min_length=1)
    start: int = Field(ge=0)
    end: int = Field(gt=0)


class Score(Model):
    """An uncalibrated rating from 0 to 5, with what it rests on."""

    value: float = Field(ge=0, le=5)
    reasons: list[str] = []


class Remark(Model):
    """A model's own words, unchecked, with the sentence that they rest on."""

    about: Literal["summary", "relevance", "limitation", "experiment"]
    text: str
    quote: Quote


class Card(Paper, Record):
    """A paper with what was read from its abstract. It holds no fetch time, so a repeat changes nothing."""

    location = "papers/*/*.json"

    kind: Literal["card"] = "card"
    contribution: Quote | None = None
    claims: list[Quote] = []
    methods: list[str] = []
    benchmarks: list[str] = []
    topics: list[str] = []
    code_links: list[str] = []
    relevance: Score
    novelty: Score
    difficulty: Score
    recommended_action: Action
    remarks: list[Remark] = Field([], description="Only a model writes these.")
    generated_by: str = Field(description="`rules`, or the model that wrote the card.")

    @property
    def action_if_wanted(self) -> Action:
        """For a paper that is liked or was kept. The card knows only the topics, and votes can outweigh those."""
        return "track" if self.recommended_action == "ignore" and not self.withdrawn else self.recommended_action


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _tags(value: Any) -> Any:
    """`tags: decoders, 2024` is two tags, as `tags: [decoders, 2024]` is."""
    if isinstance(value, str | int):
        return [tag.strip() for tag in str(value).split(",") if tag.strip()]
    return [str(tag) if type(tag) is int else tag for tag in value] if isinstance(value, list) else value or []


class Note(Record):
    """The front matter of a paper's `.md` file. All of it is optional."""

    location = "papers/*/*.md"

    kind: Literal["note"] = "note"
    vote: Annotated[Vote | None, BeforeValidator(_lower)] = None
    tags: Annotated[list[str], BeforeValidator(_tags)] = []
    read: bool = False
