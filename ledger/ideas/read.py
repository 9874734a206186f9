"""One view of an idea: its own file, what has joined it, its experiments and its decisions."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal, get_args

from ledger.experiments.listing import Summary, summaries, summary_of
from ledger.experiments.read import Experiment, read_experiment
from ledger.ideas.rivals import RIVALS, label
from ledger.ideas.story import conclusion
from ledger.records.base import Problem
from ledger.records.card import Card
from ledger.records.decision import Decision
from ledger.records.errors import InputError
from ledger.records.experiment import SPEC_FILE
from ledger.records.idea import (
    IDEA_FILE,
    STOOD_IN,
    AddedEvidence,
    AddedHypothesis,
    Claim,
    Hypothesis,
    Idea,
    JoinedClaim,
    Link,
)
from ledger.records.ids import slugify
from ledger.records.markdown import count, one_line
from ledger.records.parse import InvalidFileError
from ledger.store.layout import experiment_folder, idea_folder
from ledger.store.read import find, read_card, read_markdown, read_record, readable

State = Literal["untested", "open", "settled", "archived"]


@dataclass(frozen=True)
class CitedPaper:
    """A paper that an idea cites. Its title is its id until it has a card."""

    id: str
    title: str
    withdrawn: bool


@dataclass(frozen=True)
class QuotedClaim:
    """A claim as it may be shown: always put `attribution` beside the quotation."""

    paper: str
    quote: str
    by: Literal["authors", "ledger"]
    current: bool  # whether the card's abstract still has the words
    attribution: str
    link: Link | None
    bearing: str | None
    from_paper: list[str]
    stand_ins: list[str]


@dataclass(frozen=True)
class Rival:
    """A hypothesis at the latest decision, with its score and state at each one (None before it was added)."""

    id: str
    label: str
    statement: str
    predicts: dict[str, bool]
    state: str
    score: float | None
    scores: list[float | None]
    states: list[str | None]


@dataclass(frozen=True)
class IdeaOutline:
    """An idea, with its experiments in summary. Every text is plain, except `prose`, which is a person's Markdown."""

    slug: str
    path: str
    title: str
    family: str | None
    state: State
    status: Literal["proposed", "promoted", "archived"]  # promoted: it has an experiment
    idea: Idea
    prose: str
    papers: list[CitedPaper]
    claims: list[QuotedClaim]
    warnings: list[str]
    hypotheses: list[Rival]
    evidence: dict[str, AddedEvidence]  # what people and models added, by path
    tests: list[Summary]  # oldest first
    decisions: list[Decision]  # oldest first
    conclusion: str
    next_step: str

    @property
    def link(self) -> Link | None:
        """The best link of its claims; None for an idea in a person's or an agent's own words."""
        return min((claim.link for claim in self.claims if claim.link), key=get_args(Link).index, default=None)

    @property
    def stands_in(self) -> bool:
        """Whether it runs a stand-in for the method of every paper that it cites."""
        return self.link in STOOD_IN

    @property
    def remoteness(self) -> int:
        """For sorting: ideas in someone's own words, then from direct to remote."""
        return (None, *get_args(Link)).index(self.link)

    def require_hypotheses(self, names: Sequence[str], path: str) -> None:
        """Raises InvalidFileError, about the file that names it, for a hypothesis that the idea does not have."""
        known = [rival.id for rival in self.hypotheses]
        if unknown := [name for name in names if name not in known]:
            raise _invalid(path, f"{unknown[0]!r} is not one of this idea's hypotheses: {', '.join(known)}")


@dataclass(frozen=True)
class IdeaView(IdeaOutline):
    """All that is known of an idea."""

    experiments: list[Experiment]  # in the order of `tests`


def _invalid(path: str, problem: str) -> InvalidFileError:
    return InvalidFileError(Problem(path=path, problem=problem))


def idea_path(slug: str) -> str:
    """The file that people edit."""
    return f"{idea_folder(slug)}/{IDEA_FILE}"


def idea_slugs(root: Path) -> list[str]:
    """The slug of every idea, sorted."""
    return [path.split("/")[1] for path in find(root, Idea.location or "")]


def has_words(abstract: str, quote: str) -> bool:
    """Whether an abstract has a quotation word for word, spacing aside."""
    return one_line(quote) in one_line(abstract)


def _decisions(root: Path, slug: str) -> list[Decision]:
    found = (read_record(root, path, Decision) for path in find(root, f"{idea_folder(slug)}/decisions/*.json"))
    return sorted(found, key=lambda decision: (decision.number, decision.run_id))


def _added(root: Path, slug: str, kind: str) -> list[str]:
    """The YAML files that people put in one of an idea's folders. One that would be passed over is an error."""
    paths = find(root, f"{idea_folder(slug)}/{kind}/*.[yY]*[lL]")
    if misnamed := [path for path in paths if not path.endswith(".yaml")]:
        raise _invalid(misnamed[0], "is not read unless its name ends in .yaml")
    return paths


def _claims(root: Path, slug: str, idea: Idea) -> tuple[list[Claim], list[str]]:
    """An idea's own claim and those that joined it, and every paper that it cites."""
    claims: list[Claim] = [idea.claim] if idea.claim else []
    claims += [read_record(root, path, JoinedClaim) for path in find(root, f"{idea_folder(slug)}/claims/*.json")]
    return claims, list(dict.fromkeys([*idea.papers, *(claim.paper for claim in claims if claim.paper)]))


def citations(root: Path, families: Collection[str], errors: list[str]) -> dict[tuple[str, str], str]:
    """For a paper and one of these families, the proposed idea that cites it. Reads no card and no experiment."""

    def cited(slug: str) -> dict[tuple[str, str], str]:
        idea = read_record(root, idea_path(slug), Idea)
        return {(paper, str(idea.family)): slug for paper in _claims(root, slug, idea)[1] if idea.family}

    slugs = [slug for slug in idea_slugs(root) if slug.startswith(tuple(f"{family}-" for family in families))]
    return {key: slug for found in readable(slugs, cited, errors) for key, slug in found.items()}


def _quoted(claim: Claim, cards: dict[str, Card | None]) -> QuotedClaim:
    papers = [claim.paper] if claim.paper else list(cards)
    card = next((card for id in papers if (card := cards[id]) and has_words(card.abstract, claim.quote)), None)
    paper, by = (card.id, card.abstract_by) if card else (papers[0], claim.by)
    words = (
        f"the abstract of {paper}" if by == "authors" else f"the ledger's summary of {paper}, not the authors' words"
    )
    attribution = words if card else f"{words}; its card does not now have these words"
    return QuotedClaim(
        paper, claim.quote, by, bool(card), attribution, claim.link, claim.bearing, claim.from_paper, claim.stand_ins
    )


def _rivals(root: Path, slug: str, idea: Idea, decisions: list[Decision]) -> list[Rival]:
    hypotheses: dict[str, Hypothesis] = RIVALS | idea.hypotheses
    for path in _added(root, slug, "hypotheses"):
        if not (name := slugify(PurePosixPath(path).stem)) or name in hypotheses:
            raise _invalid(path, "its name is that of the hypothesis, so it needs a new one, in Latin letters")
        hypotheses[name] = read_record(root, path, AddedHypothesis)
    rivals = []
    for name, hypothesis in hypotheses.items():
        past = [next((s for s in decision.hypotheses if s.id == name), None) for decision in decisions]
        now = past[-1] if past else None
        rivals.append(
            Rival(
                id=name,
                label=label(name),
                statement=hypothesis.statement,
                predicts=dict(RIVALS.get(name, hypothesis).predicts.items()),
                state=now.state if now else "active",
                score=now.score if now else None,
                scores=[standing.score if standing else None for standing in past],
                states=[standing.state if standing else None for standing in past],
            )
        )
    return rivals


def _next_step(slug: str, idea: Idea, state: State, tests: list[Summary], last: Decision | None) -> str:
    if state in ("archived", "settled"):
        return "None: it is archived." if state == "archived" else "None, unless new evidence contradicts it."
    if waiting := [test.id for test in tests if test.status in ("registered", "ran")]:
        return f"Run the registered experiment: ledger experiment run {waiting[0]}"
    weighed = {piece.source for piece in last.evidence} if last else set()
    if any(test.verdict_name not in (None, "rejected") and test.id not in weighed for test in tests):
        return f"Weigh the new verdict: ledger idea weigh {slug}"
    if last and last.next_test:
        return last.next_test
    if idea.experiment and not tests:
        return f"Run the first experiment: ledger idea test {slug}"
    return f"No experiment is planned. Register one with `idea: {slug}` in its spec, or add evidence."


def _conclusion(idea: Idea, rivals: list[Rival], tests: list[Summary], last: Decision | None) -> str:
    statements = {rival.id: rival.statement for rival in rivals}
    sentences = [conclusion(last, statements, [test.problem for test in tests if test.verdict_name])]
    if last and (first := idea.experiment or next(iter(tests), None)):
        lost = sum(test.verdict_name == "refuted" and test.predict == first.predict for test in tests)
        if last.leader == "luck" and lost:
            sentences.append(f"The baseline did better in {count(lost, 'experiment')}.")
        if one_line(first.hypothesis) != one_line(idea.hypothesis):
            sentences.append(f"The advantage that was tested: {first.hypothesis}")
    return " ".join(sentences)


def _outline(root: Path, slug: str, tests: list[Summary]) -> IdeaOutline:
    idea, prose = read_markdown(root, idea_path(slug), Idea)
    claims, cited = _claims(root, slug, idea)
    cards = {id: read_card(root, id) for id in cited}
    papers = [CitedPaper(id, card.title if card else id, bool(card and card.withdrawn)) for id, card in cards.items()]
    tests = sorted(tests, key=lambda test: (math.inf if test.earlier is None else test.earlier, test.first_seed))
    decisions = _decisions(root, slug)
    last = decisions[-1] if decisions else None
    counted = {piece.source for piece in last.evidence if piece.origin == "verdict"} if last else set()
    for id in sorted(counted - {test.id for test in tests}):
        if (root / experiment_folder(id) / SPEC_FILE).exists():
            read_experiment(root, id)  # raises if it is broken: the next weighing must not go without its verdict
    state: State = "settled" if last and last.collapsed else "open" if last or tests else "untested"
    state = "archived" if idea.status == "archived" else state
    first, rivals = idea.experiment or next(iter(tests), None), _rivals(root, slug, idea, decisions)
    outline = IdeaOutline(
        slug=slug,
        path=idea_path(slug),
        title=one_line(idea.title or idea.hypothesis),
        family=first.family if first else idea.family,
        state=state,
        status="promoted" if tests and state != "archived" else idea.status,
        idea=idea,
        prose=prose,
        papers=papers,
        claims=[_quoted(claim, cards) for claim in claims],
        warnings=[f"{paper.id} has been withdrawn." for paper in papers if paper.withdrawn],
        hypotheses=rivals,
        evidence={path: read_record(root, path, AddedEvidence) for path in _added(root, slug, "evidence")},
        tests=tests,
        decisions=decisions,
        conclusion=_conclusion(idea, rivals, tests, last),
        next_step=_next_step(slug, idea, state, tests, last),
    )
    for path, added in outline.evidence.items():
        outline.require_hypotheses([*added.supports, *added.contradicts], path)
    return outline


def _by_idea(tests: Iterable[Summary]) -> defaultdict[str | None, list[Summary]]:
    groups = defaultdict(list)
    for test in tests:
        groups[test.idea].append(test)
    return groups


def idea_outline(root: Path, slug: str, tests: Iterable[Summary] | None = None) -> IdeaOutline:
    """Pass the ledger's summaries if they are at hand. Raises InputError if there is no such idea."""
    if not (root / idea_path(slug)).exists():
        close = [name for name in idea_slugs(root) if slug in name]
        hint = f"Did you mean {close[0]}?" if close else "`ledger idea list` names them all."
        raise InputError(f"There is no idea {slug!r}. {hint}")
    return _outline(root, slug, _by_idea(summaries(root) if tests is None else tests)[slug])


def idea_outlines(
    root: Path, tests: Iterable[Summary] | None = None, errors: list[str] | None = None
) -> list[IdeaOutline]:
    """Every `readable` idea, by slug. Pass the ledger's summaries if they are at hand."""
    groups = _by_idea(summaries(root, errors) if tests is None else tests)
    return readable(idea_slugs(root), lambda slug: _outline(root, slug, groups[slug]), errors)


def in_full(root: Path, outline: IdeaOutline, at_hand: Mapping[str, Experiment] | None = None) -> IdeaView:
    """The idea with its experiments, which are read unless they are at hand."""
    experiments = [at_hand[test.id] if at_hand else read_experiment(root, test.id) for test in outline.tests]
    return IdeaView(**vars(outline), experiments=experiments)


def read_idea(root: Path, slug: str, experiments: Sequence[Experiment] | None = None) -> IdeaView:
    """As `idea_outline`, in full. Given the ledger's experiments, it reads neither them nor their cache."""
    tests = None if experiments is None else map(summary_of, experiments)
    return in_full(root, idea_outline(root, slug, tests), {one.id: one for one in experiments or ()})


def read_ideas(
    root: Path, experiments: Sequence[Experiment] | None = None, errors: list[str] | None = None
) -> list[IdeaView]:
    """As `idea_outlines`, in full."""
    tests = None if experiments is None else map(summary_of, experiments)
    at_hand = {one.id: one for one in experiments or ()}
    return [in_full(root, outline, at_hand) for outline in idea_outlines(root, tests, errors)]
