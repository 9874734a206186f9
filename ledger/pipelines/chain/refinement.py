"""Testing how an archive ranks its ansaetze: experiments are registered, run, and weighed by the hypothesis controller.

One stage registers and the next runs, so that in a published run each spec is committed before its result. A private
run keeps its experiments in its own folder.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from ledger.experiments.read import Experiment, read_experiment
from ledger.experiments.specs import review
from ledger.experiments.trained import ENERGY_METRICS
from ledger.ideas.decisions import best_plan, decide
from ledger.ideas.evidence import gather
from ledger.ideas.probes import Plan, open_plans
from ledger.ideas.read import IdeaView, Rival
from ledger.ideas.rivals import RIVALS, label
from ledger.pipelines.chain.building import blocked, stage
from ledger.pipelines.chain.discovery import ARCHIVE, EXPLORER_ID, NOVELTY_ID
from ledger.pipelines.chain.names import DECISION, LOG_FILE, REFINE, REGISTRATION
from ledger.pipelines.chain.options import Chain
from ledger.pipelines.chain.stages import load
from ledger.pipelines.experiments import plan_register, plan_trial
from ledger.pipelines.runner import MAX_ROLLBACKS
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.archive import Archive
from ledger.records.base import Model
from ledger.records.decision import Decision
from ledger.records.errors import InputError
from ledger.records.experiment import Spec
from ledger.records.idea import Idea
from ledger.records.markdown import count, escape, join_blocks, table

BATCH_FILE = "registration.json"
MOST_ROUNDS, PATIENCE = 10, 2
_BATCH, _SEEDS = 3, 10
_GAP = ENERGY_METRICS["energy_error"].smallest  # a smaller difference is no claim


class Round(Model):
    """One experiment. It is an improvement if the leading explanation then scores higher than ever before."""

    id: str
    claim: int
    purpose: str
    verdict: str | None = None
    finding: str | None = None
    leader: str | None = None
    score: float = 0
    improved: bool = False


class Log(Model):
    """The content of `refinement_log.json`. `weighings` holds the controller's last word on each claim."""

    passes: int = 0
    claims: list[str] = []
    rounds: list[Round] = []
    weighings: list[Decision] = []
    next: Literal["proceed", "refine", "pivot"] = "refine"
    reason: str = ""

    def sentences(self) -> list[str]:
        """Where each claim stands, in words."""
        told = []
        for claim, weighing in zip(self.claims, self.weighings, strict=False):
            leader = RIVALS[weighing.leader].statement if weighing.leader else "None survives."
            standing = "settled on one" if weighing.collapsed else "did not settle, and this one leads"
            told.append(
                f"On the claim “{claim.rstrip('.')}”, a weighing of rival explanations {standing}: "
                f"{leader[0].lower()}{leader[1:]}"
            )
        return told


def archive_file(context: Context) -> Path | None:
    """The explorer's archive, or the novelty audit's copy of a given one."""
    return context.artifact(EXPLORER_ID, ARCHIVE) or context.artifact(NOVELTY_ID, ARCHIVE)


def home(chain: Chain, context: Context) -> Path:
    """The folder that holds this run's `experiments/`."""
    return chain.root if chain.root and chain.public else context.folder


def _stored(chain: Chain, outcome: Outcome) -> Outcome:
    return outcome if chain.public else replace(outcome, records={}, run_files=outcome.records, made={})


def _claims(chain: Chain, archive: Archive) -> list[Spec]:
    """That each ansatz's best circuit beats the closest rival that it beats in the archive, the best ansatz first.

    A rival with no fewer CNOTs is preferred.
    """
    rows = [row for row in archive.rows if row.source == "baseline" and row.method and row.layers]
    errors = {row.label: row.energy_error_ha or 0 for row in rows}
    rows.sort(key=lambda row: (max(errors[row.label], archive.target_error_ha or 0), row.cnots or 0))
    specs = []
    for method in dict.fromkeys(row.method for row in rows):
        row = next(row for row in rows if row.method == method)
        beaten = [other for other in rows if other.method != method and errors[other.label] > errors[row.label] + _GAP]
        if not beaten:
            continue
        rival = min(beaten, key=lambda other: ((other.cnots or 0) < (row.cnots or 0), errors[other.label]))
        spec = Spec(
            family="ansatz",
            hypothesis=f"{row.label} reaches a lower energy error than {rival.label}.",
            problem=archive.problem or {},
            candidate={"ansatz": row.method, "layers": row.layers},
            baseline={"ansatz": rival.method, "layers": rival.layers},
            varies=["ansatz"] if row.layers == rival.layers else ["ansatz", "layers"],
            metric="energy_error",
            predict="lower",
            seeds=_SEEDS,
        )
        try:
            checked = review(spec, chain.settings.experiments)
        except InputError:  # an archive from elsewhere can name any method
            continue
        if archive.problem and not checked.approval:
            specs.append(checked.spec)
    return specs


def _view(experiments: Sequence[Experiment]) -> IdeaView:
    """A claim as an idea that has no file."""
    rivals = [Rival(n, label(n), h.statement, {**h.predicts}, "active", None, [], []) for n, h in RIVALS.items()]  # type: ignore[dict-item]
    empty: dict[str, Any] = {name: [] for name in ("papers", "claims", "warnings", "tests", "decisions")}
    empty |= dict.fromkeys(("path", "title", "prose", "conclusion", "next_step"), "")
    known = {
        "hypotheses": rivals,
        "evidence": {},
        "experiments": list(experiments),
        "idea": Idea.model_construct(hypothesis="", papers=[]),
    }
    return IdeaView(slug="claim", family="ansatz", state="open", status="promoted", **empty, **known)  # type: ignore[arg-type]


def _weigh(chain: Chain, run_id: str, experiments: Sequence[Experiment]) -> tuple[Decision, list[Plan]]:
    """The controller's decision, and the tests that are left, the most telling first."""
    view, first = _view(experiments), experiments[0].spec
    plans = open_plans(view, first, chain.settings.experiments)
    decision = decide(run_id, list(RIVALS), gather(view, first, lambda: plans, []), None)
    best = best_plan(view, decision, plans)
    return decision, sorted(plans, key=lambda plan: plan is not best[1]) if best else []


def _earlier(context: Context) -> Log:
    return (load(context.artifact(REFINE, LOG_FILE), Log) if context.rollbacks else None) or Log()


def registration(chain: Chain) -> Stage:
    """The first test of a claim or, after a rollback, its revisions."""

    def work(context: Context, _: object) -> Outcome:
        archive, log, folder = load(archive_file(context), Archive), _earlier(context), home(chain, context)
        if not (claims := _claims(chain, archive) if archive else []):
            return blocked("needs an archive of a small problem, in which one ansatz beats another")
        if log.rounds and log.next == "refine":
            claim = log.rounds[-1].claim
            done = [read_experiment(folder, round.id) for round in log.rounds if round.claim == claim]
            plans = _weigh(chain, context.run.id, done)[1][: min(_BATCH, MOST_ROUNDS - len(log.rounds))]
            wanted = [(plan.purpose, plan.spec.model_copy(update={"idea": None})) for plan in plans]
        else:
            claim = len(log.weighings)
            wanted = [("Test the archive's ranking on several seeds", claims[claim])]
        outcomes = [plan_register(folder, spec, settings=chain.settings.experiments) for _, spec in wanted]
        batch = [
            Round(id=o.result["id"], claim=claim, purpose=why) for o, (why, _) in zip(outcomes, wanted, strict=True)
        ]
        outcome = Outcome(
            f"Register {count(len(batch), 'experiment')}",
            artifacts={
                BATCH_FILE: log.model_copy(
                    update={"claims": [c.hypothesis for c in claims], "rounds": [*log.rounds, *batch]}
                )
            },
            records={path: content for each in outcomes for path, content in each.records.items()},
            made={"experiments_created": [each.result["id"] for each in outcomes if each.made]},
        )
        return _stored(chain, outcome)

    return stage(chain, REGISTRATION, work, asks=False, uses=[EXPLORER_ID, NOVELTY_ID])


def refine(chain: Chain) -> Stage:
    """Run and judge what was registered. Without the stage of the decision, it goes round again by itself."""

    def work(context: Context, _: object) -> Outcome:
        log, folder = load(context.artifact(REGISTRATION, BATCH_FILE), Log), home(chain, context)
        assert log
        claim, rounds = log.rounds[-1].claim, [round for round in log.rounds if round.verdict]
        done = [read_experiment(folder, round.id) for round in rounds if round.claim == claim]
        records, ran = dict[str, Any](), list[str]()
        for round in log.rounds[len(rounds) :]:
            experiment, files = plan_trial(folder, round.id, chain.settings.experiments, done, context.deadline - 5)
            done.append(experiment)
            records |= files
            if files:
                ran.append(round.id)
            weighing, plans = _weigh(chain, context.run.id, done)
            score = max(standing.score for standing in weighing.hypotheses)
            improved = score > max((earlier.score for earlier in rounds if earlier.claim == claim), default=0)
            told = {"verdict": experiment.verdict_name, "finding": experiment.finding, "leader": weighing.leader}
            rounds.append(round.model_copy(update=told | {"score": score, "improved": improved}))
        log = Log(passes=log.passes + 1, claims=log.claims, rounds=rounds, weighings=[*log.weighings[:claim], weighing])
        choice, reason = _next(log, bool(plans))
        log = log.model_copy(update={"next": choice, "reason": reason})
        outcome = Outcome(
            f"{count(len(rounds), 'round')}: {', '.join(str(round.verdict) for round in rounds)}",
            artifacts={LOG_FILE: log},
            records=records,
            made={"experiments_run": ran, "verdicts": ran},
        )
        return _stored(chain, outcome if "arc-research-decision" in chain.steps else _acted_on(outcome, log))

    return stage(chain, REFINE, work, asks=False, needs=[REGISTRATION])


def _next(log: Log, has_plans: bool) -> tuple[str, str]:
    weighing = log.weighings[-1]
    is_lost = any(standing.id == "real" and standing.state == "rejected" for standing in weighing.hypotheses)
    is_lost &= weighing.leader != "fragile"
    is_stuck = log.rounds[PATIENCE:] and not any(round.improved for round in log.rounds[-PATIENCE:])
    if weighing.collapsed and not is_lost:
        return "proceed", f"the controller settled on '{label(str(weighing.leader))}'"
    state = "the controller rejected the claim" if is_lost else f"the claim is open ({weighing.reason})"
    if log.passes > MAX_ROLLBACKS or len(log.rounds) >= MOST_ROUNDS:
        return "proceed", f"{state}, and no rollback is left"
    if is_lost and log.claims[len(log.weighings) :]:
        return "pivot", f"{state}, so the next one is tested"
    if is_lost or not has_plans:
        return "proceed", f"{state}, and no small test is left"
    return ("proceed", f"{state}, and two rounds brought no improvement") if is_stuck else ("refine", state)


def _acted_on(outcome: Outcome, log: Log) -> Outcome:
    return replace(outcome, decision=log.next, rollback_to=None if log.next == "proceed" else REGISTRATION)


def decision(chain: Chain) -> Stage:
    """Proceed, refine or pivot, as the hypothesis controller has it."""

    def work(context: Context, _: object) -> Outcome:
        log = load(context.artifact(REFINE, LOG_FILE), Log)
        assert log
        rivals = [(label(s.id), s.state, f"{s.score:.2f}") for s in log.weighings[-1].hypotheses]
        rounds = [(f"`{r.id}`", escape(r.purpose), r.verdict, escape(r.finding)) for r in log.rounds]
        blocks = [
            f"# Decision: {log.next}",
            f"Why: {escape(log.reason)}. Rollbacks so far: {log.passes - 1} of at most {MAX_ROLLBACKS}.",
            *map(escape, log.sentences()),
            table(("Explanation", "State", "Score (no probability)"), rivals),
            table(("Experiment", "Purpose", "Verdict", "Finding"), rounds),
        ]
        outcome = Outcome(f"Decide to {log.next}: {log.reason}", artifacts={"decision.md": join_blocks(*blocks)})
        return _acted_on(outcome, log)

    return stage(chain, DECISION, work, asks=False, needs=[REFINE])
