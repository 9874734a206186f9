"""Proposing and weighing ideas, and choosing their experiments, for the command line, MCP and the daily run."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args
from urllib.parse import quote

from ledger.experiments.listing import summaries
from ledger.experiments.read import Experiment
from ledger.ideas import own_words, schedule
from ledger.ideas.abstracts import reading_of
from ledger.ideas.decisions import next_decision
from ledger.ideas.drafts import claim_of, idea_file, idea_of
from ledger.ideas.evidence import read_audits, source_key
from ledger.ideas.matching import Match, equivalents, matches
from ledger.ideas.read import (
    IdeaOutline,
    IdeaView,
    citations,
    idea_outline,
    idea_outlines,
    idea_path,
    in_full,
    read_idea,
    read_ideas,
)
from ledger.ideas.story import headline
from ledger.pipelines.action import PERSON, Actor, act, left
from ledger.pipelines.experiments import plan_register, register
from ledger.pipelines.stage import Outcome
from ledger.records.card import Card
from ledger.records.errors import InputError, LedgerError
from ledger.records.idea import AddedEvidence, AddedHypothesis, Claim, Idea, JoinedClaim, Link
from ledger.records.ids import new_run_id, paper_id, slugify, today
from ledger.records.markdown import count
from ledger.records.parse import validate
from ledger.records.run import IDEA_ACTION
from ledger.records.serial import Content, digest, to_yaml
from ledger.store.commit import writing
from ledger.store.layout import idea_folder
from ledger.store.read import has_paper, read_card, read_settings

if TYPE_CHECKING:
    from ledger.llm import LanguageModel

log = logging.getLogger(__name__)

Action = Literal["new", "joins", "known", "over_budget"]


@dataclass(frozen=True)
class Proposal:
    """What a paper offers one family. `known`: the idea cites it already. `over_budget`: nothing was stored."""

    paper: str
    family: str
    claim: str
    slug: str
    claim_by: str
    link: Link
    action: Action


def _joining(slug: str, claim: Claim) -> dict[str, Content]:
    joined = JoinedClaim(**dict(claim))
    return {f"{idea_folder(slug)}/claims/{quote(joined.paper, safe='')}.json": joined}


def _degraded(outcome: Outcome, errors: Sequence[str]) -> Outcome:
    return replace(outcome, status="degraded", error=" ".join(errors)) if errors else outcome


def _require_papers(root: Path, papers: Iterable[str]) -> None:
    if unknown := " ".join([paper for paper in papers if not has_paper(root, paper)][:20]):
        raise InputError(f"Not in this ledger: {unknown}. Run `ledger add {unknown}` first.")


def _offers(root: Path, papers: Iterable[str]) -> list[tuple[Card, Match]]:
    cards = [card for paper in dict.fromkeys(papers) if (card := read_card(root, paper)) and not card.withdrawn]
    return [(card, match) for card in cards for match in matches(reading_of(card.title, card.abstract))]


def _proposals(
    root: Path,
    offers: Sequence[tuple[Card, Match]],
    limit: int | None,
    model: "LanguageModel | None" = None,
    model_limit: int | None = 0,
    dry_run: bool = False,
) -> tuple[list[Proposal], Outcome]:
    """What becomes of each offer in turn, and the files to commit. A limit of None is no limit."""
    errors: list[str] = []
    passes: list[str] = []
    new: list[str] = []
    records: dict[str, Content] = {}
    cited = citations(root, {match.family for _, match in offers}, errors)
    settings, proposals = read_settings(root).experiments, []
    for card, match in offers:
        known, room = cited.get((card.id, match.family)), limit is None or len(new) < limit
        if model and not known and room and (model_limit is None or len(passes) < model_limit):
            passes.append(f"{card.id} {match.family}")
            match = _filled(match, card, model, errors)
        same = next((m for m in equivalents(match) if m.slug in new or (root / idea_path(m.slug)).exists()), None)
        action: Action = "known" if known else "joins" if same else "new" if room else "over_budget"
        try:
            if action == "new" and not dry_run:
                records[idea_path(match.slug)] = idea_file(idea_of(match, card, settings))
            elif same and action == "joins" and not dry_run:
                disagrees = same.candidate == match.baseline or same.baseline == match.candidate
                records |= _joining(same.slug, claim_of(same, card, founding=False, disagrees=disagrees))
        except InputError as error:
            errors.append(f"{card.id} gave no {match.family} idea: {error}")
            continue
        slug = known or (same or match).slug
        proposals.append(Proposal(card.id, match.family, match.quote, slug, card.abstract_by, match.link, action))
        if action == "new":
            new.append(slug)
    joined = [proposal.slug for proposal in proposals if proposal.action == "joins"]
    summary = f"Propose {new[0] if len(new) == 1 else count(len(new), 'idea')}"
    if joined:
        summary += f", and join {count(len(joined), 'claim')} to earlier ones"
    made: Any = {"ideas": new, "joined_ideas": list(dict.fromkeys(joined)), "model_passes": passes}
    return proposals, _degraded(Outcome(summary, records=records, made=made), errors)


def _filled(match: Match, card: Card, model: "LanguageModel", errors: list[str]) -> Match:
    from ledger.ideas.by_model import fill
    from ledger.llm import ModelError

    try:
        return fill(match, card, model)
    except ModelError as error:
        errors.append(f"Rules planned the idea of {card.id}, because the model failed: {error}")
        return match


def plan_ideas(
    root: Path, papers: list[str], limit: int | None, model: "LanguageModel | None" = None, model_limit: int | None = 0
) -> Outcome:
    """Up to `limit` new ideas from the papers, the direct ones first and no remote ones. Joining is free."""
    offers = [(card, match) for card, match in _offers(root, papers) if match.link != "remote"]
    offers.sort(key=lambda offer: get_args(Link).index(offer[1].link))
    return _proposals(root, offers, limit, model, model_limit)[1]


def propose(
    root: Path, actor: Actor, spellings: Iterable[str], *, dry_run: bool = False, model: "LanguageModel | None" = None
) -> list[Proposal]:
    """Commit the ideas that papers of the ledger give. A dry run has no cap, asks no model and stores nothing."""
    papers = [paper_id(spelling) for spelling in spellings]
    _require_papers(root, papers)
    if dry_run:
        return _proposals(root, _offers(root, papers), None, dry_run=True)[0]
    with writing(root):
        limit, model_limit = left(root, actor, "ideas"), left(root, actor, "model_passes")
        proposals, outcome = _proposals(root, _offers(root, papers), limit, model, model_limit)
        if outcome.records:
            act(root, actor, IDEA_ACTION, outcome)
    if outcome.error:
        log.warning("%s", outcome.error)
    return proposals


def create_idea(root: Path, actor: Actor, fields: Mapping[str, Any]) -> IdeaOutline:
    """Commit an idea in its author's own words. Given again, its hypothesis adds only the papers that are new."""
    idea = validate({key: value for key, value in fields.items() if value not in (None, "")}, Idea, "idea")
    _require_papers(root, idea.papers)
    slug, cards = own_words.slug_of(idea), [card for paper in idea.papers if (card := read_card(root, paper))]
    with writing(root):
        if (root / idea_path(slug)).exists():
            cited = {paper.id for paper in idea_outline(root, slug).papers}
            claims = filter(None, (own_words.claim_in(card, idea) for card in cards if card.id not in cited))
            if records := {path: file for claim in claims for path, file in _joining(slug, claim).items()}:
                act(root, actor, "idea-new", Outcome(f"Join {slug}", records=records, made={"joined_ideas": [slug]}))
        elif left(root, actor, "ideas") == 0:
            raise LedgerError("Today's budget of ideas is spent. A person can still run `ledger idea new`.")
        else:
            file = idea_file(own_words.filled(idea, cards, read_settings(root).experiments))
            outcome = Outcome(f"Propose {slug}", records={idea_path(slug): file}, made={"ideas": [slug]})
            act(root, actor, "idea-new", outcome)
    return idea_outline(root, slug)


def add_hypothesis(root: Path, actor: Actor, slug: str, name: str, statement: str, predicts: Mapping[str, bool]) -> str:
    """Commit a further rival, and return its file. Raises InputError if the name is taken."""
    hypothesis = validate({"statement": statement, "predicts": dict(predicts)}, AddedHypothesis, "hypothesis")
    if not (id := slugify(name, 40)):
        raise InputError(f"{name!r} cannot name a hypothesis: use a word or two in Latin letters.")
    with writing(root):
        if id in (rival.id for rival in idea_outline(root, slug).hypotheses):
            raise InputError(f"{slug} already has a hypothesis named {id!r}.")
        path = f"{idea_folder(slug)}/hypotheses/{id}.yaml"
        outcome = Outcome(f"Add the hypothesis {id} to {slug}", records={path: to_yaml(hypothesis)})
        act(root, actor, "idea-hypothesis", outcome)
    return path


def add_evidence(root: Path, actor: Actor, slug: str, fields: Mapping[str, Any]) -> str:
    """Commit evidence in place of any from the same source, and return its file. An agent's is only an opinion."""
    added = validate({**fields, **({} if actor.is_person else {"by": "model"})}, AddedEvidence, "evidence")
    with writing(root):
        view, key = idea_outline(root, slug), source_key(added.source)
        view.require_hypotheses([*added.supports, *added.contradicts], "evidence")
        same = (path for path, old in view.evidence.items() if (source_key(old.source), old.by) == (key, added.by))
        name = f"{slugify(key, 40) or 'source'}-{digest([key, added.by])[:6]}"
        path = next(same, f"{idea_folder(slug)}/evidence/{name}.yaml")
        act(root, actor, "idea-evidence", Outcome(f"Add evidence to {slug}", records={path: to_yaml(added)}))
    return path


def retract_evidence(root: Path, slug: str, source: str) -> list[str]:
    """Mark what a source said as retracted, and return its files. Only a person can do so."""
    with writing(root):
        records = {
            path: to_yaml(added.model_copy(update={"retracted": True}))
            for path, added in idea_outline(root, slug).evidence.items()
            if source_key(added.source) == source_key(source)
        }
        if not records:
            raise InputError(f"{slug} has no added evidence from {source!r}.")
        act(root, PERSON, "idea-evidence", Outcome(f"Retract evidence from {slug}", records=records))
    return list(records)


def _decisions(root: Path, run_id: str, views: Sequence[IdeaView], errors: list[str]) -> Outcome:
    audits, settings, decided = read_audits(root), read_settings(root).experiments, {}
    for view in views:
        try:
            if decision := next_decision(root, view, run_id, audits, settings):
                decided[view.slug] = decision
        except InputError as error:
            errors.append(f"{view.slug} was not weighed: {error}")
    told = [f"{slug}: {headline(decision)}" for slug, decision in decided.items()]
    shown = told if len(told) <= 3 else [*told[:3], f"and {len(told) - 3} more"]
    summary = f"Weigh {' | '.join(shown)}" if told else "No idea has new evidence"
    records = {f"{idea_folder(slug)}/decisions/{run_id}.json": decision for slug, decision in decided.items()}
    return _degraded(Outcome(summary, records=records, made={"decisions": list(decided)}), errors)


def plan_decisions(root: Path, run_id: str) -> Outcome:
    """A decision for each idea whose evidence or hypotheses have changed."""
    errors: list[str] = []
    return _decisions(root, run_id, read_ideas(root, errors=errors), errors)


def weigh_ideas(root: Path, actor: Actor, slugs: Sequence[str] = ()) -> list[IdeaOutline]:
    """Commit a decision for each of these ideas, or of all, that has new evidence, and return those ideas."""
    with writing(root):
        run_id, errors = new_run_id(today(), "idea-weigh"), list[str]()
        views = [read_idea(root, slug) for slug in slugs] if slugs else read_ideas(root, errors=errors)
        outcome = _decisions(root, run_id, views, errors)
        if outcome.records:
            act(root, actor, "idea-weigh", outcome, run_id)
    if outcome.error:
        raise InputError(outcome.error)
    tests = summaries(root, errors=[])
    return [idea_outline(root, slug, tests) for slug in outcome.made["decisions"]]


def plan_next_experiments(root: Path, limit: int | None) -> Outcome:
    """Register up to `limit` first experiments and follow-ups."""
    if limit == 0:
        return Outcome("No budget is left for new experiments")
    errors: list[str] = []
    views, settings, steps = idea_outlines(root, errors=errors), read_settings(root).experiments, []
    for view in filter(schedule.is_wanted, views):
        try:
            steps.append(schedule.next_step(root, in_full(root, view), settings))
        except InputError as error:
            errors.append(f"{view.slug} has no experiment that can run: {error}")
    chosen = schedule.choose([step for step in steps if step], views, limit, settings)
    outcomes = [plan_register(root, step.spec) for step in chosen]
    ids = [str(outcome.result["id"]) for outcome in outcomes]
    told = [f"{id} for {step.view.slug}: {step.purpose.rstrip('.')}" for id, step in zip(ids, chosen, strict=True)]
    outcome = Outcome(
        f"Register {' | '.join(told) if 0 < len(told) < 3 else count(len(told), 'experiment')}",
        records={path: file for outcome in outcomes for path, file in outcome.records.items()},
        made={"experiments_created": ids},
    )
    return _degraded(outcome, errors)


def register_next(root: Path, actor: Actor, slug: str) -> Experiment:
    """The idea's experiment that waits to be run, or else its first or best follow-up, newly registered."""
    with writing(root):
        weigh_ideas(root, actor, [slug])
        view = read_idea(root, slug)
        if waiting := [experiment for experiment in view.experiments if experiment.status != "judged"]:
            return waiting[0]
        if not (step := schedule.next_step(root, view, read_settings(root).experiments)):
            raise InputError(f"{slug} has no next experiment. {view.conclusion} Next: {view.next_step}")
        return register(root, actor, step.spec)
