"""`ledger idea`. Commands that only read do not load the pipelines."""

import os
from typing import Any, get_args

import click

from ledger.cli.shared import current_ledger, emit, json_option
from ledger.ideas import present
from ledger.ideas.read import State, idea_outline, idea_outlines
from ledger.ideas.story import headline
from ledger.records.experiment import FAMILIES
from ledger.records.idea import IDEA_FILE, Probe
from ledger.records.markdown import one_line

_slug = click.argument("slug", callback=lambda _, __, text: _slug_in(text))


def _slug_in(text: str) -> str:
    """A shell completes a slug as a path."""
    return text.replace("\\", "/").removeprefix("./").removeprefix("ideas/").removesuffix(IDEA_FILE).rstrip("/")


@click.group()
def idea() -> None:
    """Propose ideas from papers, and weigh their rival hypotheses."""


@idea.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Store nothing and ask no model.")
@click.option("--llm", metavar="MODEL", help="The model that fills in the specs, or `none`. Default: ledger.toml's.")
@json_option
def propose(ids: tuple[str, ...], dry_run: bool, llm: str | None) -> None:
    """Propose an idea for each experiment family that fits a paper of the ledger."""
    from ledger.pipelines import ideas
    from ledger.pipelines.action import PERSON

    root, model = current_ledger(), None
    if dry_run and llm not in (None, "none"):
        raise click.UsageError("A dry run asks no model: leave out --llm.")
    if not dry_run:
        from ledger.pipelines.model import open_model

        model = open_model(root, os.environ, llm)
    proposals = ideas.propose(root, PERSON, ids, dry_run=dry_run, model=model)
    verbs = {"new": "would found" if dry_run else "founds", "joins": "would join" if dry_run else "joins"}
    lines = [
        f'{p.paper} {verbs.get(p.action, "is cited by")} {p.slug} ({p.link})\n    "{one_line(p.claim)}"'
        + (" (the ledger's summary)" if p.claim_by == "ledger" else "")
        for p in proposals
    ]
    emit(proposals, "\n".join(lines) or "No idea: no experiment family fits, or the papers are withdrawn or unread.")


@idea.command()
@click.argument("hypothesis")
@click.option("--paper", "papers", metavar="ID", multiple=True, required=True, help="A paper that it bears on.")
@click.option("--title", help="Default: the hypothesis.")
@click.option("--claim", metavar="WORDS", help="A quotation from an abstract. Default: the nearest sentence.")
@click.option("--family", help="The family of its experiment. Default: the nearest.")
@json_option
def new(**fields: Any) -> None:
    """Store an idea of your own."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.ideas import create_idea

    view = create_idea(current_ledger(), PERSON, fields)
    emit(present.details(view), present.show(view))


@idea.command("list")
@click.option("--state", type=click.Choice(get_args(State), case_sensitive=False))
@click.option("--family", type=click.Choice(FAMILIES, case_sensitive=False))
@json_option
def list_(state: str | None, family: str | None) -> None:
    """List the ideas."""
    views = [v for v in idea_outlines(current_ledger()) if state in (None, v.state) and family in (None, v.family)]
    lines = [f"\n{'':10}".join([f"{view.state:9} {view.slug}", view.title, *view.warnings]) for view in views]
    emit([present.summary(view) for view in views], "\n".join(lines) or "No ideas. Try `ledger idea propose ID`.")


@idea.command()
@_slug
@json_option
def show(slug: str) -> None:
    """Show an idea: its claims, its plan and its limits."""
    view = idea_outline(current_ledger(), slug)
    emit(present.details(view), present.show(view))


@idea.command()
@_slug
@json_option
def explain(slug: str) -> None:
    """Tell how an idea's hypotheses have fared, and why."""
    view = idea_outline(current_ledger(), slug)
    emit(present.details(view) | {"story": present.explain(view)}, present.explain(view))


@idea.command()
@click.argument("slugs", metavar="[SLUG]...", nargs=-1)
@json_option
def weigh(slugs: tuple[str, ...]) -> None:
    """Weigh these ideas, or all, where there is new evidence, and commit the decisions."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.ideas import weigh_ideas

    views = weigh_ideas(current_ledger(), PERSON, [_slug_in(slug) for slug in slugs])
    lines = [f"{v.slug}: {headline(v.decisions[-1])}\n    {v.conclusion}\n    Next: {v.next_step}" for v in views]
    decisions = [{"slug": view.slug} | view.decisions[-1].model_dump(mode="json") for view in views]
    emit(decisions, "\n".join(lines) or "There is no new evidence to weigh.")


@idea.command()
@_slug
@json_option
def test(slug: str) -> None:
    """Register an idea's first experiment, or the follow-up that best separates its hypotheses."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.ideas import register_next

    experiment = register_next(current_ledger(), PERSON, slug)
    text = f"{experiment.id}: {experiment.spec.hypothesis}\nRun it: ledger experiment run {experiment.id}"
    emit({"id": experiment.id, "hypothesis": experiment.spec.hypothesis}, text)


@idea.command()
@_slug
@click.argument("name")
@click.argument("statement")
@click.option("--shows", type=click.Choice(get_args(Probe)), multiple=True, help="Where it expects the advantage.")
@click.option("--vanishes", type=click.Choice(get_args(Probe)), multiple=True, help="Where it expects none.")
@json_option
def hypothesis(slug: str, name: str, statement: str, shows: tuple[str, ...], vanishes: tuple[str, ...]) -> None:
    """Add a rival hypothesis. The idea cannot settle until evidence tells it from the leader."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.ideas import add_hypothesis

    if set(shows) & set(vanishes):
        raise click.UsageError("One kind of experiment cannot be given to both --shows and --vanishes.")
    predicts = dict.fromkeys(shows, True) | dict.fromkeys(vanishes, False)
    path = add_hypothesis(current_ledger(), PERSON, slug, name, statement, predicts)
    emit({"path": path}, f"Stored {path}. The next daily run, or `ledger idea weigh`, takes it in.")


@idea.command()
@_slug
@click.argument("says")
@click.option("--source", required=True, help="Where it can be checked: a paper, URL or notebook.")
@click.option("--supports", metavar="HYPOTHESIS", multiple=True)
@click.option("--contradicts", metavar="HYPOTHESIS", multiple=True)
@click.option("--strength", type=click.Choice(["weak", "moderate", "strong"]), default="moderate", show_default=True)
@click.option("--by", type=click.Choice(["person", "model"]), default="person", help="`model` for a model's opinion.")
@json_option
def evidence(slug: str, **fields: Any) -> None:
    """Add evidence, in place of any from the same source."""
    from ledger.pipelines.action import PERSON
    from ledger.pipelines.ideas import add_evidence

    sides = {side: ",".join(fields[side]) or None for side in ("supports", "contradicts")}
    path = add_evidence(current_ledger(), PERSON, slug, fields | sides)
    emit({"path": path}, f"Stored {path}. The next daily run, or `ledger idea weigh`, takes it in.")


@idea.command()
@_slug
@click.argument("source")
@json_option
def retract(slug: str, source: str) -> None:
    """Retract the evidence that was added from a source."""
    from ledger.pipelines.ideas import retract_evidence

    paths = retract_evidence(current_ledger(), slug, source)
    emit({"paths": paths}, f"Marked {', '.join(paths)} as retracted.")
