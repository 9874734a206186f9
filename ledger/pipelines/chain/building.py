"""Building the stages around a draft: new ones, and those of the audit turned on what the run writes."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger import __version__
from ledger.documents.plain import parse_text
from ledger.pipelines.chain import stages
from ledger.pipelines.chain.asking import NO_MODEL, TIMEOUT_SECONDS, chosen_model, identity, receipted, within
from ledger.pipelines.chain.inputs import is_local
from ledger.pipelines.chain.names import DRAFT, FOLDERS
from ledger.pipelines.chain.options import Chain, Step
from ledger.pipelines.stage import Context, Outcome, Stage
from ledger.records.errors import InputError
from ledger.records.serial import digest
from ledger.writing.draft import Draft, is_tex, read_draft
from ledger.writing.trace import Records, named_records

if TYPE_CHECKING:
    from ledger.llm import LanguageModel

Work = Callable[[Context, "LanguageModel | None"], Outcome]


def blocked(reason: str, **fields: Any) -> Outcome:
    """Something outside the stage is missing."""
    return Outcome("Not run", "blocked", reason, **fields)


def stage(chain: Chain, id: str, work: Work, inputs: Any = None, *, asks: bool = True, **links: Any) -> Stage:
    """A stage whose work gets the chosen model, if it `asks`. Its `result["dropped"]` goes on the receipt."""
    agent = links.pop("agent", "quantum_paper" if id == DRAFT else f"arc-{id.partition('-')[2]}")
    links["folder_name"] = FOLDERS.get(id)
    if not (model := chosen_model(chain) if asks else None):
        return Stage(id, agent, lambda context: work(context, None), [__version__, inputs], **links)
    from ledger.llm import ModelError

    def run(context: Context) -> Outcome:
        asking = within(context, model)
        try:
            outcome = work(context, asking)
        except ModelError as error:
            outcome = Outcome("The model failed", "failed", str(error))
        return receipted(chain, outcome, asking, outcome.result.get("dropped", {}))

    return Stage(id, agent, run, [__version__, inputs, identity(model)], **{"timeout": TIMEOUT_SECONDS, **links})


def folder_of(context: Context, id: str) -> Path:
    """A stage's folder."""
    return context.folder / next(plan.folder for plan in context.run.stages if plan.id == id)


def given_draft(chain: Chain) -> Draft | None:
    """The paper of `--paper`, as it is now."""
    if not chain.document:
        return None
    path = Path(source if is_local(source := chain.options.paper or "") else "paper.txt")
    return read_draft(path) if is_tex(path) else Draft(path, chain.document, {})


def draft_records(chain: Chain, draft: Draft) -> Records:
    """Those that a draft names, from its folder or the ledger's."""
    return named_records(draft.source, [draft.path.parent, *filter(None, [chain.root])])


def fingerprint(draft: Draft | None) -> str | None:
    """For a stage's inputs."""
    return digest(draft.source) if draft else None


def written_file(context: Context) -> Path | None:
    """The TeX that this run wrote, with any edits that a person has made since."""
    names = context.stages[DRAFT].artifacts if DRAFT in context.stages else []
    return next((context.artifact(DRAFT, name) for name in names if name.endswith(".tex")), None)


def about_draft(
    chain: Chain,
    id: str,
    work: Callable[[Context, Draft, "LanguageModel | None"], Outcome],
    inputs: Any = None,
    **links: Any,
) -> Stage:
    """A stage that reads the draft of this run or, if it writes none, the given paper."""
    given = given_draft(chain)

    def run(context: Context, model: "LanguageModel | None") -> Outcome:
        draft = read_draft(file) if (file := written_file(context)) else given
        return work(context, draft, model) if draft else blocked("there is no draft: the stage draft is left out")

    return stage(chain, id, run, [fingerprint(given), inputs], needs=[DRAFT], **links)


def on_written_draft(chain: Chain, build: Callable[[Chain], Stage], **settings: Any) -> Stage:
    """A stage of the audit, turned on the draft that the run writes. `settings` replace options."""
    chain = replace(chain, options=replace(chain.options, **settings))
    planned = build(replace(chain, document=parse_text("Not written yet.")))

    def work(context: Context) -> Outcome:
        file = written_file(context)
        assert file
        return build(replace(chain, document=read_draft(file).document)).work(context)

    return replace(planned, work=work, needs=[*planned.needs, DRAFT])


def reviewer(chain: Chain) -> Stage:
    """The panel, which is recorded as blocked without a model."""
    built = stages.reviewer(chain)
    if chain.options.llm != "none":
        return built
    return replace(built, work=lambda context: replace(built.work(context), status="blocked", error=NO_MODEL))


def survey_of_paper(chain: Chain) -> Stage:
    """The audit's research stage, in the mode `full` unless another is named."""
    mode = chain.options.research_mode or "full"
    return stages.research(replace(chain, options=replace(chain.options, research_mode=mode)))


def prediction_if_asked(chain: Chain, step: Step, id: str) -> Stage:
    """A stage of the cross-model prediction, which is blocked if none of its inputs is given."""
    options = chain.options
    if options.llms and options.geometry_sweep:
        return step.build(chain)
    if options.geometry_sweep or (options.llms and not options.with_cross_model):
        raise InputError("--llms and --geometry-sweep need each other.")
    outcome = blocked("needs models of two vendors. Give --llms and --geometry-sweep")
    return Stage(id, "cross_llm_prediction", lambda _: outcome)


def may_ask_services(chain: Chain, step: str) -> str | None:
    """Why nothing may be sent to arXiv, Crossref or OpenAlex; None if it may."""
    if chain.options.offline:
        return "needs the network, and --offline was given"
    if chain.document and not chain.public and is_local(chain.options.paper or ""):
        if chain.options.pipeline.endswith("-audit"):
            return "a private audit sends no query. Give --publish, or use `ledger draft citation-check`"
        if step not in chain.options.added:
            return f"the manuscript is confidential, so no query was sent. Name --with-{step} to allow it"
    return None
