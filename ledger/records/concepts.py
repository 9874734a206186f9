"""The ontology that people extend, and the answers that the concept map gives."""

import re
from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from ledger.records.base import Model, OneOrMany, Record

ConceptType = Literal[
    "method", "ansatz", "code", "problem", "model", "math_object", "phenomenon", "benchmark", "field", "hardware"
]
Relation = Literal[
    "improves_on",
    "generalizes",
    "applies_to",
    "requires",
    "enables",
    "combines",
    "compared_to",
    "benchmarked_on",
    "co_occurs",
]
#: How each relation reads, from source to target.
WORDING: dict[Relation, str] = {
    "improves_on": "improves on",
    "generalizes": "generalizes",
    "applies_to": "is applied to",
    "requires": "requires",
    "enables": "enables",
    "combines": "is combined with",
    "compared_to": "is compared to",
    "benchmarked_on": "is benchmarked on",
    "co_occurs": "is mentioned with",
}
SYMMETRIC = ("combines", "compared_to", "co_occurs")
ONTOLOGY_FILE = "concepts.yaml"
Spelling = Annotated[str, Field(max_length=200)]
Spellings = Annotated[list[Spelling], OneOrMany]


def _by_name(value: Any) -> Any:
    """People also write a type's concepts as a list, or as one name."""
    items = value if isinstance(value, list) else ([value] if value is not None else [])
    pairs = [pair for item in items for pair in (item if isinstance(item, dict) else {str(item): []}).items()]
    if twice := [name for name, times in Counter(name for name, _ in pairs).items() if times > 1]:
        raise ValueError(f"{twice[0]!r} is given twice")
    return dict(pairs)


class Ontology(Record):
    """Concepts by type, each with its other spellings. A ledger's file extends and overrules the built-in one."""

    location = ONTOLOGY_FILE

    kind: Literal["ontology"] = "ontology"
    concepts: dict[ConceptType, Annotated[dict[Spelling, Spellings], BeforeValidator(_by_name)]] = {}
    ignore: Spellings = Field([], description="Built-in concepts and mined terms to leave out of the map.")

    @field_validator("concepts")
    @classmethod
    def _unambiguous(cls, concepts: dict[str, dict[str, list[str]]]) -> dict[str, dict[str, list[str]]]:
        owners: dict[str, tuple[str, str]] = {}
        for kind, entries in concepts.items():
            for name, aliases in entries.items():
                for spelling in (name, *aliases):
                    if not re.search(r"[^\W_]", spelling):
                        raise ValueError(f"{spelling!r}, under {kind}, has no letter or digit")
                    if (owner := owners.setdefault(spelling.casefold(), (name, kind))) != (name, kind):
                        raise ValueError(f"{spelling!r} names both {owner[0]!r} ({owner[1]}) and {name!r} ({kind})")
        return concepts


class Concept(Model):
    """A concept of the ontology, or a term mined from the papers."""

    name: str
    type: ConceptType
    origin: Literal["ontology", "mined"]
    aliases: list[str]
    papers: int = Field(description="How many titles or abstracts mention it.")


class Evidence(Model):
    """A verbatim sentence: `text` is `[char_start:char_end]`, in code points, of the title, abstract or section."""

    paper_id: str
    text: str
    section: str = Field(description="`title`, `abstract`, or the heading of a section of the full text.")
    part: int | None = Field(description="For full text, the section's place in the cached text, from 0.")
    char_start: int
    char_end: int
    written_by: Literal["authors", "ledger"] = Field(description="`ledger`: a summary, not the authors' words.")


class Edge(Model):
    """What some papers say of two concepts. `combines`, `compared_to` and `co_occurs` have no direction."""

    source: str
    relation: Relation
    target: str
    confidence: float = Field(description="The share of such edges that their sentence supported, in a sample.")
    papers: int
    evidence: list[Evidence] = Field(description="A few of the sentences.")


class Neighbourhood(Model):
    """A concept's strongest edges, out of `total`."""

    concept: Concept
    edges: list[Edge]
    total: int


class PaperConcepts(Model):
    """What the map holds of one paper. It is not on the card, since which terms are concepts depends on all papers."""

    id: str
    concept_terms: list[Concept] = Field(description="Those in its title or abstract, the rarest first.")
    concept_relations: list[Edge] = Field(description="The typed edges that it states, with its own sentences.")


class Graph(Model):
    """Concepts, nearest first, and the edges among them."""

    nodes: list[Concept]
    edges: list[Edge]


class Bridge(Model):
    """A concept that is linked to both of two others, with its strongest edge to each."""

    concept: Concept
    to_a: Edge
    to_b: Edge


class Bridges(Model):
    """How two concepts are linked: directly, and through a third."""

    a: Concept
    b: Concept
    direct: list[Edge]
    bridges: list[Bridge]


class Rising(Model):
    """A concept that is in `recent` of `recent_total` papers, after `earlier` of `earlier_total`."""

    name: str
    recent: int
    recent_total: int
    earlier: int
    earlier_total: int

    @property
    def change(self) -> str:
        """The two counts, in words."""
        return f"{self.recent:,} of {self.recent_total:,} papers, after {self.earlier:,} of {self.earlier_total:,}"


class Stats(Model):
    """The size of the map."""

    papers: int
    full_texts: int
    read: int = Field(description="Papers that this call had to read.")
    pending: int = Field(description="Papers that a limit left for the next call.")
    ontology_concepts: int
    mined_concepts: int
    edges: dict[str, int] = Field(description="Distinct typed edges, by relation.")
    statements: int = Field(description="Times that a sentence states such an edge.")
