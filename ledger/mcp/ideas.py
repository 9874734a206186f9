"""Tools for ideas, their rival hypotheses, and the decisions on them."""

import shlex
from typing import Any, Literal, get_args

from ledger.ideas import present
from ledger.ideas.read import IdeaOutline, QuotedClaim, State, idea_outline, idea_outlines
from ledger.ideas.story import chapters
from ledger.mcp.tools import PAGE, Answer, Caller, NeedsApproval, Row, Tool, choice, page
from ledger.pipelines import ideas
from ledger.pipelines.model import open_model
from ledger.records.errors import ApprovalError, InputError
from ledger.records.idea import Probe

_STATES = ("open", "untested", "settled", "archived")  # in the order of a list


class Tried(Row):
    id: str
    verdict: str | None


class IdeaRow(Row):
    id: str
    idea_id: str
    title: str
    hypothesis: str
    source_arxiv_ids: list[str]
    family: str | None
    status: Literal["proposed", "promoted", "archived"]
    state: State
    experiments: list[Tried]
    conclusion: str
    next_step: str
    warnings: list[str]


class Ideas(Answer):
    total: int
    ideas: list[IdeaRow]
    unreadable: list[str]


class Rival(Row):
    """`score` is no probability: 0.2 with no evidence, and at most 0.9."""

    id: str
    statement: str
    predicts: dict[str, bool]
    state: str
    score: float | None


class FullIdea(IdeaRow, Answer):
    """Verdicts bear on `tested_hypothesis`, that of the planned experiment. The two scores are uncalibrated."""

    path: str
    tested_hypothesis: str | None
    observation: str | None
    why_it_might_work: str | None
    smallest_experiment: str | None
    baseline: str | None
    metric: str | None
    failure_modes: list[str]
    limits: str | None
    expected_runtime: str | None
    expected_compute_cost: str | None
    novelty_score: float | None
    feasibility_score: float | None
    claims: list[QuotedClaim]
    hypotheses: list[Rival]
    leader: str | None
    decisions: list[str]
    notes: str


class Proposals(Answer):
    proposals: list[ideas.Proposal]


class Stored(Answer):
    idea_id: str
    path: str


def create_idea(
    caller: Caller,
    title: str,
    hypothesis: str,
    source_arxiv_ids: list[str],
    observation: str = "",
    smallest_experiment: str = "",
    baseline: str = "",
    metric: str = "",
    failure_modes: list[str] | None = None,
    expected_runtime: str = "",
    novelty_score: float = 0.0,
    feasibility_score: float = 0.0,
) -> FullIdea:
    """Store an idea that cites at least one paper of the ledger. Scores run from 0 to 5, and 0 means none.
    Rules plan the nearest experiment: if `tested_hypothesis` is not what you mean, use create_experiment.
    The same hypothesis again returns the same idea."""
    fields = {
        "title": title,
        "hypothesis": hypothesis,
        "papers": source_arxiv_ids,
        "observation": observation,
        "smallest_experiment": smallest_experiment,
        "baseline": baseline,
        "metric": metric,
        "failure_modes": failure_modes,
        "expected_runtime": expected_runtime,
        "novelty_score": novelty_score or None,
        "feasibility_score": feasibility_score or None,
    }
    return _full(ideas.create_idea(caller.root, caller.actor, fields))


def propose_ideas(caller: Caller, arxiv_ids: list[str], use_model: bool = False) -> Proposals | NeedsApproval:
    """Store the ideas that up to 50 papers of the ledger give, each with a quoted claim and a planned experiment.
    A `slug` is an idea's id. `use_model` lets the ledger's own model choose the comparison."""
    if not 0 < len(arxiv_ids) <= PAGE:
        raise InputError(f"arxiv_ids: name 1 to {PAGE} papers.")
    try:
        model = open_model(caller.root, caller.environ, actor=caller.actor) if use_model else None
    except ApprovalError as error:
        return NeedsApproval(reason=str(error), command=shlex.join(["ledger", "idea", "propose", "--", *arxiv_ids]))
    if use_model and not model:
        raise InputError("use_model: ledger.toml names no model.")
    return Proposals(proposals=ideas.propose(caller.root, caller.actor, arxiv_ids, model=model))


def list_ideas(caller: Caller, status: str = "") -> Ideas:
    """Up to 50 ideas, the open ones first; search_ledger finds any other. `status` is proposed, promoted (it has an
    experiment) or archived, or one of the states untested, open and settled."""
    wanted = choice("status", status, ("proposed", "promoted", *get_args(State)))
    errors: list[str] = []
    views = idea_outlines(caller.root, errors=errors)
    chosen = [view for view in views if wanted in (None, view.status, view.state)]
    shown, counts = page(sorted(chosen, key=lambda view: _STATES.index(view.state)))
    return Ideas(ideas=[IdeaRow(**present.summary(view) | _row(view)) for view in shown], unreadable=errors, **counts)


def get_idea(caller: Caller, idea_id: str) -> FullIdea:
    """An idea with its claims, its plan, its rival hypotheses and the story of each decision on them."""
    return _full(idea_outline(caller.root, idea_id))


def add_hypothesis(
    caller: Caller, idea_id: str, name: str, statement: str, predicts: dict[Probe, bool] | None = None
) -> Stored:
    """Add a rival explanation. `predicts` says in which kinds of experiment the advantage will show: plain, matched
    (equal resources), harder (larger or noisier) and matched-harder. The idea cannot settle until it is told apart."""
    stakes = {str(probe): shows for probe, shows in (predicts or {}).items()}
    path = ideas.add_hypothesis(caller.root, caller.actor, idea_id, name, statement, stakes)
    return Stored(idea_id=idea_id, path=path)


def add_evidence(
    caller: Caller,
    idea_id: str,
    source: str,
    says: str,
    supports: list[str] | None = None,
    contradicts: list[str] | None = None,
) -> Stored:
    """Record what a paper or URL says for or against hypotheses, named by id, in place of your earlier reading of it.
    It is stored as a model's opinion, which moves scores and cannot settle anything."""
    fields = {"source": source, "says": says, "supports": supports, "contradicts": contradicts}
    return Stored(idea_id=idea_id, path=ideas.add_evidence(caller.root, caller.actor, idea_id, fields))


def weigh_idea(caller: Caller, idea_id: str) -> FullIdea:
    """Weigh an idea's hypotheses against its verdicts, audits and evidence, and commit the decision if any is new."""
    ideas.weigh_ideas(caller.root, caller.actor, [idea_id])
    return get_idea(caller, idea_id)


def _row(view: IdeaOutline) -> dict[str, Any]:
    return {
        "id": view.slug,
        "idea_id": view.slug,
        "hypothesis": view.idea.hypothesis,
        "source_arxiv_ids": [paper.id for paper in view.papers],
        "warnings": view.warnings,
    }


def _full(view: IdeaOutline) -> FullIdea:
    told = [" ".join([f"{heading}.", *lines]) for heading, lines in chapters(view.decisions)]
    tested = view.idea.experiment and view.idea.experiment.hypothesis
    return FullIdea(**present.details(view) | _row(view) | {"decisions": told, "tested_hypothesis": tested})


TOOLS = [
    Tool(create_idea, writes=True),
    Tool(propose_ideas, writes=True, online=True),
    Tool(list_ideas),
    Tool(get_idea),
    Tool(add_hypothesis, writes=True),
    Tool(add_evidence, writes=True),
    Tool(weigh_idea, writes=True),
]
