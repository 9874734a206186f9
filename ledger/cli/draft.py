"""`ledger draft`."""

import os
from pathlib import Path
from typing import Any

import click

from ledger.cli.shared import emit, json_option, optional_ledger
from ledger.records.errors import LedgerError

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OPTIONS = {
    "topic": click.option("--topic", required=True, help="What the paper is about."),
    "paper": click.argument("paper", metavar="DRAFT", type=click.Path(exists=True, dir_okay=False)),
    "comments": click.option(
        "--comments",
        "--reviewer-comments",
        "reviewer_comments",
        type=_FILE,
        required=True,
        help="The referees' report.",
    ),
    "archive": click.option(
        "--archive", "--pareto-archive", "pareto_archive", type=_FILE, help="A search's archive.json."
    ),
    "experiment": click.option(
        "--experiment", "experiments", metavar="ID", multiple=True, help="Default: those that match the topic."
    ),
    "library": click.option("--quantum-lib", metavar="LIBRARY", help="Add a script for qiskit, pennylane, cirq, ..."),
    "journal": click.option("--journal", help="The venue, such as prx-quantum."),
    "llm": click.option("--llm", metavar="BACKEND", help="A model: anthropic-api, claude, codex, ... or a URL."),
    "offline": click.option("--offline", is_flag=True, help="Ask no service."),
    "outdir": click.option("--outdir", type=click.Path(path_type=Path), help="Write here, and commit nothing."),
    "publish": click.option("--publish", is_flag=True, help="Commit the result. Otherwise it stays in private/."),
    "force": click.option("--force", is_flag=True, help="Write it again although nothing has changed."),
}
#: Each mode's help, and its own options.
_MODES = {
    "full": ("Write paper.tex from the ledger's records.", "topic archive experiment journal library llm"),
    "plan": ("Write plan.md: what is at hand, and what is missing.", "topic archive experiment journal llm"),
    "outline-only": ("Write outline.md.", "topic archive experiment journal llm"),
    "lit-review": ("Write lit_review_paper.tex from the ledger's papers.", "topic journal llm"),
    "abstract-only": ("Write abstract.md within a journal's limit.", "paper journal llm"),
    "format-convert": ("Write converted.tex in a journal's class.", "paper journal"),
    "citation-check": ("Look up the references at arXiv, Crossref and OpenAlex.", "paper llm"),
    "disclosure": ("Write disclosure_block.md.", "paper"),
    "revision": ("Write paper_v2.tex, the response letter and the re-review.", "paper comments journal llm"),
    "revision-coach": ("Write roadmap.md from the referees' comments.", "paper comments llm"),
    "compile": ("Make the PDF, with shell escape off.", "paper journal"),
}


@click.group()
def draft() -> None:
    """Write, revise and verify a draft. Its numbers come from records. It is private unless --publish is given."""


def _add(mode: str, about: str, options: str) -> None:
    def command(**values: Any) -> None:
        from ledger.cli.chain import run_and_print
        from ledger.pipelines.chain.options import Options

        added = {"novelty-audit"} if values.get("pareto_archive") else set()
        added |= {"arc-citation-integrity"} if mode == "citation-check" else set()
        given = {name: value for name, value in values.items() if value}
        run_and_print(Options(f"draft-{mode}", added=frozenset(added), environ=os.environ, **given))

    built = json_option(command)
    for name in reversed([*options.split(), "offline", "outdir", "publish", "force"]):
        built = _OPTIONS[name](built)
    draft.command(mode, help=about)(built)


for _mode, (_about, _names) in _MODES.items():
    _add(_mode, _about, _names)


@draft.command()
@click.argument("file", metavar="DRAFT", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--records",
    "--archive",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="The folder that a traced draft came from. For any other draft, JSON files or folders of results.",
)
@json_option
def verify(file: Path, records: tuple[Path, ...]) -> None:
    """Check every number against its record. DRAFT is a file, or the folder of a run. Exit status 1 if one fails."""
    from ledger.pipelines.verify import verify_draft
    from ledger.writing.draft import draft_in, read_draft

    file = draft_in(file) if file.is_dir() else file
    report = verify_draft(read_draft(file), optional_ledger(), records)
    lines = [
        f"{problem.severity}  {problem.number} ({problem.where}): {problem.problem}" for problem in report.problems
    ]
    emit(report, "\n".join([*lines, f"{report}."]))
    if report.verdict == "REJECT":
        raise LedgerError(f"{file} fails verification.")
