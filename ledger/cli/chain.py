"""`ledger chain` and `ledger audit`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ledger.audit.report import outcome
from ledger.cli.controls import control_options
from ledger.cli.shared import DAY, emit, json_option, optional_ledger
from ledger.pipelines.chain.choose import BUNDLE, flag, given
from ledger.pipelines.chain.options import Options
from ledger.pipelines.chain.run import ChainResult, chain_runs, run_chain
from ledger.pipelines.chain.table import OPTIONAL_STEPS, PIPELINES
from ledger.pipelines.runner import Controls
from ledger.pipelines.telemetry import liveness
from ledger.records.audit import SEVERITIES
from ledger.records.errors import InputError, LedgerError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_DEFAULT_STEPS = list(dict.fromkeys(s.name for recipe in PIPELINES.values() for s in recipe.steps if not s.optional))
_ALIASES = {"with-novelty-audit": ["--with-arc-novelty-check"], "skip-research": ["--skip-prior-art"]}
#: What a person wants to open after a run that writes.
_PRODUCTS = (
    "archive.json novelty_verdict.json decision.md plan.md outline.md paper.tex lit_review_paper.tex converted.tex "
    "paper_v2.tex paper.pdf reproduce.py abstract.md disclosure_block.md roadmap.md response_letter.md re_review.md "
    "citation_report.md cqe_scores.json"
)
_SWITCHES = {
    **{f"skip-{name}": f"Leave out the stage {name}." for name in _DEFAULT_STEPS},
    **{f"with-{name}": f"Add the stage {name}." for name in OPTIONAL_STEPS},
    f"with-{BUNDLE}": "Add every ARC stage whose inputs are given.",
    **{f"skip-{name}": "" for name in OPTIONAL_STEPS if name not in _DEFAULT_STEPS},
}
_OPTIONS: list[Callable[[Any], Any]] = [
    click.option(
        "--llm", metavar="BACKEND", help="A model: anthropic-api, claude, codex, ... or a URL. Default: none."
    ),
    click.option("--paper-id", metavar="ID", help="The paper that a local file is a copy of."),
    click.option("--topic", help="The research question, which steers the search for related work."),
    click.option("--journal", help="The venue, such as prx-quantum."),
    click.option("--quantum-lib", metavar="LIBRARY", help="The library that the work uses, such as qiskit."),
    click.option("--outdir", type=click.Path(path_type=Path), help="Write here, and commit nothing."),
    click.option("--publish", is_flag=True, help="Commit the audit of a local file, with its quotations."),
    click.option("--offline", is_flag=True, help="Download nothing: use a kept text, or the card's abstract."),
    click.option("--severity-threshold", type=click.Choice(SEVERITIES), help="The least to report. Default: medium."),
    click.option("--gate-threshold", type=click.FloatRange(1, 10), help="The gates' pass mark. Default: 7, ARC's 5."),
    click.option("--research-mode", metavar="MODE", help="What the model does in the research stage."),
    click.option("--reviewer-mode", metavar="MODE", help="What the model does in the reviewer stage."),
    click.option("--reviewer-comments", type=_FILE, help="Earlier comments, for a re-review or a revision."),
    click.option("--calibration-set", type=click.Path(exists=True, path_type=Path), help="Holds accept/ and reject/."),
    click.option("--pareto-archive", type=_FILE, help="The archive for the novelty audit."),
    click.option("--hamiltonian", help="The system to search or predict, such as TFIM_4q or H4."),
    click.option("--seed", type=int, help="The search's seed. Default: 42."),
    click.option("--search-budget", type=int, metavar="N", help="Evaluations for the search, and for each baseline."),
    click.option("--experiment", "experiments", metavar="ID", multiple=True, help="Report this experiment too."),
    click.option("--top-k", type=int, help="How many amplitudes the models predict. Default: 5."),
    click.option("--geometry-sweep", help="Its geometries, such as 'R_HH=0.7,0.9 A'."),
    click.option("--llms", metavar="A,B", help="The backends to compare."),
    click.option("--with-cross-model", is_flag=True, help="Run on two models, and report where they disagree."),
    click.option("--with-codex-fallback", is_flag=True, help="Let codex answer if the model fails. It is recorded."),
    click.option("--no-llm-narrative", is_flag=True, help="Leave the model out of the summary."),
    *(
        click.option(
            f"--{name}", *_ALIASES.get(name, []), name.replace("-", "_"), is_flag=True, help=text, hidden=not text
        )
        for name, text in _SWITCHES.items()
    ),
    json_option,
    control_options,
]


def _chain_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.option("--pipeline", metavar="NAME", help=f"{', '.join(PIPELINES)}, status or list-stages.")
@click.option("--list-stages", is_flag=True, help="List each pipeline's stages and their flags.")
@click.option("--paper", metavar="FILE|ID", help="PDF, TeX, a source archive, Markdown, text or an arXiv id.")
@click.option("--patent", metavar="FILE|NUMBER|URL", help="USPTO XML, PDF, text, a number or a Google Patents address.")
@click.option("--art-unit", help="The examining art unit.")
@click.option("--filing-standard", type=click.Choice(["uspto", "epo", "pct", "multi"]), help="Default: uspto.")
@click.option("--priority-date", type=DAY, callback=lambda _, __, day: day and day.date(), help="Prior art is earlier.")
@click.option("--prior-art", type=_FILE, help="Ids of the ledger's papers to cite as art, one a line.")
@click.option("--examiner-mode", metavar="MODE", help="full or quick.")
@_chain_options
def chain(list_stages: bool, controls: Controls, **values: Any) -> None:
    """Run an audit or writing pipeline. Running it again resumes it.

    With no --llm, no model is used. The work on a local file stays in private/ unless --publish is given.
    """
    if list_stages or values["pipeline"] == "list-stages":
        _list_stages()
    elif values["pipeline"] == "status":
        _status(_options(controls, values))
    else:
        values["pipeline"] = values["pipeline"] or ("patent-audit" if values["patent"] else "paper-audit")
        run_and_print(_options(controls, values))


@click.command()
@click.argument("paper", metavar="FILE|ID")
@_chain_options
def audit(controls: Controls, **values: Any) -> None:
    """Audit a paper: short for `chain --pipeline paper-audit --paper FILE`.

    Each finding quotes the text. Findings are no failure: the exit status is 0 if the audit ran.
    """
    run_and_print(_options(controls, values))


def _options(controls: Controls, values: dict[str, Any]) -> Options:
    switched = [name.partition("-") for name in _SWITCHES if values.pop(name.replace("-", "_"))]
    return Options(
        **{name: value for name, value in values.items() if value is not None},
        skipped=frozenset(step for verb, _, step in switched if verb == "skip"),
        added=frozenset(step for verb, _, step in switched if verb == "with"),
        pause_after=controls.pause_after or os.environ.get("QN_HITL_PAUSE_AFTER") or None,
        resume_from=controls.resume_from,
        force=controls.force,
        argv=controls.argv,
        environ=os.environ,
    )


def run_and_print(options: Options) -> None:
    """Raises LedgerError, after printing, if a stage failed."""
    result = run_chain(options, optional_ledger())
    emit(result, _describe(result))
    if result.error:
        raise LedgerError(result.error)


def _describe(result: ChainResult) -> str:
    blocks = [
        f"{finding.severity.upper()}  {finding.name}  ({finding.location})\n"
        f"  “{finding.evidence}”\n  {finding.explanation}\n  Fix: {finding.suggested_fix}"
        for finding in result.findings
    ]
    if result.files is not None:
        blocks.append("\n".join(str(result.files[name]) for name in _PRODUCTS.split() if name in result.files))
    is_paused = result.status == "paused"
    ending = [f"{outcome(result.findings, result.status)}."] if result.files is None or is_paused else []
    if is_paused:
        ending.append("To go on, run it again without the pause.")
    ending += [f"Not assessed: {line}" for line in result.not_assessed]
    ending += [
        result.notice or "",
        f"{'Committed' if result.published else 'Private'}: {result.report or result.outdir}",
    ]
    return "\n\n".join(filter(None, [*blocks, "\n".join(filter(None, ending))]))


def _list_stages() -> None:
    listing, lines = dict[str, list[dict[str, Any]]](), []
    for name, recipe in PIPELINES.items():
        lines += ["", f"{name}: {recipe.about}. Needs {' and '.join(map(flag, recipe.requires))}."]
        for step in recipe.steps:
            switch, needs = f"--{'with' if step.optional else 'skip'}-{step.name}", list(map(flag, step.requires))
            row = {"stage": step.name, "default": not step.optional, "flag": switch, "needs": needs}
            listing.setdefault(name, []).append(row | {"about": step.about})
            about = f"{step.about} (needs {', '.join(needs)})" if needs else step.about
            lines.append(f"  {step.name:24} {switch:31} {about}")
    emit(listing, "\n".join(lines[1:]))


def _status(options: Options) -> None:
    if unread := given(options) - {"pipeline", "outdir", "argv", "environ", "offline", "pause_after"}:
        raise InputError(f"--pipeline status takes only --outdir, not {flag(min(unread))}.")
    runs, lines = [], []
    for folder, state in chain_runs(optional_ledger(), options.outdir):
        stages = {plan.id: liveness(state, plan, folder) for plan in state.run.stages}
        runs.append({"outdir": folder, "pipeline": state.run.pipeline, "status": state.status, "stages": stages})
        lines += [f"{folder}: {state.run.pipeline}, {state.status}", *(f"  {id:28} {s}" for id, s in stages.items())]
    emit(runs, "\n".join(lines) or "No chain has run here.")
