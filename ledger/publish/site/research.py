"""The pages of ideas, experiments and audits."""

import datetime as dt
import json
from collections.abc import Iterator
from functools import cache, partial
from importlib import resources

from ledger.experiments.read import Experiment
from ledger.ideas.present import plot
from ledger.ideas.read import IdeaView
from ledger.ideas.story import chapters
from ledger.publish.site.finder import Finder, document
from ledger.publish.site.output import Page, key_of
from ledger.publish.site.theme import part
from ledger.publish.site.view import View
from ledger.records.decision import Counted, Decision
from ledger.records.experiment import PLOT_FILE, REPORT_FILE
from ledger.records.markdown import one_line
from ledger.records.serial import to_yaml
from ledger.store.layout import run_folder
from ledger.store.read import find, read_file

_TEMPLATE = {
    "family": "ansatz",
    "hypothesis": "Four layers reach a lower error than one on the critical Ising chain.",
    "problem": {"model": "tfim", "lattice": "chain:8", "h": 1.0},
    "candidate": {"ansatz": "hamiltonian-variational", "layers": 4},
    "baseline": {"ansatz": "hamiltonian-variational", "layers": 1},
    "varies": "layers",
    "metric": "energy_error",
    "predict": "lower",
}


def research_pages(view: View, finder: Finder) -> Iterator[Page]:
    """The three sections, and a page for each thing in them."""

    def latest(id: str) -> dt.date:
        return view.history[id][-1][0] if id in view.history else dt.date.min

    def index(kind: str, words: str, *row: str) -> None:
        for number in finder.add([key_of(words, row)]):
            finder.put(number, document("", words, [f"kind:{kind}"], part("row", *row)))

    ideas = sorted(view.ideas, key=lambda idea: latest(idea.slug), reverse=True)
    experiments = sorted(view.experiments, key=lambda each: latest(each.id), reverse=True)
    yield view.section("ideas", "Ideas", ideas=ideas)
    varbench = json.loads((resources.files("ledger.lab") / "data/varbench.json").read_bytes())
    propose = view.theme.github("new", filename="experiments/new/experiment.yaml", value=to_yaml(_TEMPLATE))
    yield view.section("experiments", "Experiments", experiments=experiments, varbench=varbench, propose=propose)
    yield view.section("audits", "Audits")

    by_slug = {idea.slug: idea for idea in ideas}
    for each in reversed(experiments):
        yield from _experiment(view, each, by_slug.get(each.spec.idea or ""))
        path, title = f"experiments/{each.id}.html", each.spec.hypothesis
        index("experiment", f"{title} {each.id}", path, title, each.verdict_name or each.status, each.finding)
    for idea in reversed(ideas):
        yield from _idea(view, idea)
        words = " ".join([idea.title, idea.idea.hypothesis, idea.prose, *(claim.quote for claim in idea.claims)])
        index("idea", words, f"ideas/{idea.slug}.html", idea.title, f"idea: {idea.state}", idea.idea.hypothesis)
    for audit in view.audits:
        drafts = find(view.root, f"{run_folder(audit.run_id)}/*/paper*.tex")
        yield view.page(f"audits/{audit.run_id}.html", "audit.html", audit=audit, has_draft=bool(drafts))
        if drafts:
            yield Page(f"audits/{audit.run_id}.tex", partial(read_file, view.root, drafts[-1]))


def _idea(view: View, idea: IdeaView) -> Iterator[Page]:
    decisions = [_discreet(view, decision) for decision in idea.decisions]
    events = view.history.get(idea.slug, [])
    known = [paper.id in view.papers for paper in idea.papers] + [each.run_id in view.run_ids for each in decisions]
    prose = view.markdown("../", idea.prose, f"ideas/{idea.slug}")
    key = repr([idea, prose, decisions, events, known])

    def story() -> list[tuple[Decision, tuple[str, list[str]]]]:
        return list(zip(decisions, chapters(decisions), strict=True))

    page = view.page(f"ideas/{idea.slug}.html", "idea.html", key, idea=idea, prose=prose, story=story, events=events)
    yield page
    if idea.decisions:
        yield Page(f"ideas/{idea.slug}.svg", lambda: plot(idea) or "", page.key)


def _discreet(view: View, decision: Decision) -> Decision:
    """Without the words of any audit that is not itself on the site."""

    def is_published(piece: Counted) -> bool:
        return any(
            piece.source == f"audit of {audit.paper}: {finding.name}" and one_line(finding.evidence) in piece.says
            for audit in view.audits
            for finding in audit.findings
        )

    evidence = [
        piece.model_copy(update={"says": "A finding of an audit that is not published here."})
        if piece.source.startswith("audit of") and not is_published(piece)
        else piece
        for piece in decision.evidence
    ]
    return decision.model_copy(update={"evidence": evidence})


def _experiment(view: View, each: Experiment, idea: IdeaView | None) -> Iterator[Page]:
    @cache
    def files() -> dict[str, str]:
        """Made again from the records, since a stored SVG could hold a script."""
        from ledger.experiments.report import pages  # loads the lab

        return pages(each.id, each.spec, each.result, each.verdict) if each.result and each.verdict else {}

    events = view.history.get(each.id, [])
    linked = [*each.spec.papers, *(earlier.id for earlier in (each.verdict.earlier if each.verdict else ()))]
    key = [each.spec, each.result, each.verdict, events, idea and idea.title, [view.page_of(id) for id in linked]]
    values = {"experiment": each, "events": events, "report": lambda: files().get(REPORT_FILE), "yaml": to_yaml}
    yield (page := view.page(f"experiments/{each.id}.html", "experiment.html", key, idea=idea, **values))
    if each.plot_file:
        yield Page(f"experiments/{each.id}.svg", lambda: files()[PLOT_FILE], page.key)
