"""What a family's file is made of. All `words` are patterns for `plain` text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple


def together(*words: str) -> str:
    """A pattern for a sentence that has all of these."""
    return "^" + "".join(rf"(?=.*\b({each}))" for each in words)


class Cue(NamedTuple):
    """Words, and what they add: in the title, in each of up to three sentences on the work, and anywhere."""

    words: str
    title: float = 0
    own: float = 0
    anywhere: float = 0


@dataclass(frozen=True)
class Option:
    """Something that a spec can hold: a problem, or the method of an arm."""

    name: str  # for slugs
    label: str  # for sentences; a problem's may hold {n}, its number of qubits
    settings: Mapping[str, Any]
    words: str = ""  # by which a paper names this very thing
    akin: str = ""  # by which a paper names something of its kind, for which this is the nearest stand-in
    short: str = ""  # for titles, where the label is too long

    @property
    def is_sized(self) -> bool:
        """Whether it is a problem that can have any even number of qubits."""
        return "{n}" in self.label

    def sized(self, qubits: int) -> "Option":
        """The problem on so many qubits, if it can be resized."""
        sizes = {"n": qubits, "half": qubits // 2}
        settings = {k: v.format(**sizes) if isinstance(v, str) else v for k, v in self.settings.items()}
        settings |= {key: qubits // share for key, share in (("qubits", 1), ("choose", 2)) if key in settings}
        return replace(self, label=self.label.format(**sizes), settings=settings)


def method(key: str, name: str, label: str, words: str = "", akin: str = "", short: str = "", **more: Any) -> Option:
    """The option that sets an arm's `key` to `name`."""
    return Option(name, label, {key: name, **more}, words, akin, short)


@dataclass(frozen=True)
class Question:
    """A comparison. Of each tuple of options a paper gets the one that it names, or else the first."""

    name: str
    words: str  # by which a paper raises it
    candidates: tuple[Option, ...]
    baselines: tuple[Option, ...]
    systems: tuple[Option, ...]
    why: str  # the mechanism that would make the candidate win
    risk: str  # how this comparison in particular could mislead
    condition: str = ""  # ends the hypothesis
    both: Mapping[str, Any] = field(default_factory=dict)  # settings of both arms
    problem: Mapping[str, Any] = field(default_factory=dict)
    metric: str | None = None  # by default, the family's
    needs: str = ""  # words without which it cannot be the paper's question
    is_broad: bool = False  # its words name a whole field, and no mechanism


@dataclass(frozen=True)
class Questions:
    """How a family knows its papers, and what it can ask of them."""

    cues: tuple[Cue, ...]  # the first names the subject, without which a paper is not scored; empty words always count
    asked: tuple[Question, ...]  # the most specific first; the last is also for papers that raise none
    metric: str
    qubits: int
    most_qubits: int  # that a paper's own size may have and still run in seconds
    task: str = ""  # words without which a paper works on another task than the lab's
    elsewhere: str = ""  # words that show so in its title or its quotation
