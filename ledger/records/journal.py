"""The journals that `--journal` knows. docs/writing.md says where each limit was read."""

from dataclasses import dataclass, field
from typing import Literal

from ledger.records.errors import InputError

Measure = Literal["abstract_words", "abstract_characters", "body_words", "title_words", "pages"]
_STATEMENTS = ("data availability", "code availability", "author contributions", "competing interests")


@dataclass(frozen=True)
class Journal:
    """The default is a plain article without limits."""

    tex_class: str = "article"
    options: str = ""
    limits: dict[Measure, int] = field(default_factory=dict)
    confirmed: tuple[Measure, ...] = ()  # the limits that were read on the publisher's own pages
    methods_last: bool = False
    statements: tuple[str, ...] = ()  # those that it expects a paper to carry


JOURNALS = {
    "quantum": Journal(
        "quantumarticle", "a4paper,onecolumn,unpublished,noarxiv", methods_last=True, statements=_STATEMENTS
    ),
    "npj-quantum-information": Journal(
        "revtex4-2", "reprint", {"abstract_words": 150, "title_words": 15}, methods_last=True, statements=_STATEMENTS
    ),
    "prx-quantum": Journal("revtex4-2", "aps,prx,reprint"),
    "physical-review-letters": Journal(
        "revtex4-2", "aps,prl,reprint", {"abstract_characters": 600, "body_words": 3750}, ("body_words",)
    ),
    "physical-review-a": Journal("revtex4-2", "aps,pra,reprint"),
    "physical-review-applied": Journal("revtex4-2", "aps,prapplied,reprint"),
    # The class `nature` is not the publisher's, and leaves figures out of the PDF.
    "nature-communications": Journal(
        limits={"abstract_words": 150, "body_words": 5000, "title_words": 15},
        confirmed=("abstract_words", "body_words", "title_words"),
        methods_last=True,
        statements=_STATEMENTS,
    ),
    "communications-physics": Journal(limits={"abstract_words": 150}, methods_last=True, statements=_STATEMENTS),
    "quantum-science-and-technology": Journal("iopart", limits={"abstract_words": 300}),
    "physics-letters-a": Journal("elsarticle", "preprint,3p", {"abstract_words": 200, "pages": 10}),
    "ieee-tqe": Journal("IEEEtran", "journal", {"abstract_words": 250}),
}


def journal_name(spelling: str) -> str:
    """`PRX Quantum` is `prx-quantum`. Raises InputError for an unknown journal."""
    if (name := "-".join(spelling.lower().split())) not in JOURNALS:
        raise InputError(f"{spelling!r} is not a known journal. Choose from: {', '.join(JOURNALS)}.")
    return name


def journal(name: str | None) -> Journal:
    """By a name that `journal_name` gave; the default for None."""
    return JOURNALS[name] if name else Journal()
