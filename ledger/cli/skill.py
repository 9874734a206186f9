"""`ledger skill`. None of its commands needs a ledger."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from ledger.cli.shared import emit, json_option, optional_ledger
from ledger.records.base import Problem
from ledger.records.errors import InputError
from ledger.records.markdown import count
from ledger.skill import bundle, document, scoring
from ledger.store.files import write

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)
_max_bytes = click.option(
    "--max-bytes", type=click.IntRange(1), default=bundle.MAX_BYTES, help="The largest file to read. Default: 32 MiB."
)


def _report(problems: Sequence[Problem], fine: str) -> None:
    emit(problems, "\n".join(map(str, problems)) or fine)
    click.get_current_context().exit(1 if problems else 0)


@click.group()
def skill() -> None:
    """Validate and install the reasoning skill, and measure whether it helps a model."""


@skill.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--quiet", is_flag=True, help="Print nothing for a valid file.")
@json_option
def validate(path: Path | None, quiet: bool) -> None:
    """Check the shipped SKILL.md, or the copy at PATH."""
    file = path / document.SHIPPED.name if path and path.is_dir() else path or document.SHIPPED
    _report(document.skill_problems(file), "" if quiet else f"{file} is valid.")


@skill.command("path")
@json_option
def shipped_path() -> None:
    """Print where the shipped SKILL.md is, for a host that loads instructions from a file."""
    emit({"path": document.SHIPPED}, str(document.SHIPPED))


@skill.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option("--force", is_flag=True, help="Replace a copy that differs.")
@json_option
def install(folder: Path, force: bool) -> None:
    """Copy the skill into DIR, an agent's folder of skills such as .claude/skills."""
    file = document.install(folder, force)
    emit({"path": file}, f"Installed {file}")


@skill.command()
@click.option("--cases", type=_FILE, required=True, help="The questions, as JSON Lines.")
@click.option("--skill", "answers", type=_FILE, required=True, help="The answers given with the skill.")
@click.option("--baseline", type=_FILE, help="The answers given without it.")
@click.option("--output", type=_FILE, help="Also write the JSON here, within --cases-dir or beside the cases.")
@click.option("--cases-dir", type=_EXISTING, help="The folder that no file may leave. Default: each file's own.")
@_max_bytes
@json_option
def evaluate(
    cases: Path, answers: Path, baseline: Path | None, output: Path | None, cases_dir: Path | None, max_bytes: int
) -> None:
    """Score answers, and compare them with a baseline's."""
    reader = bundle.Reader(cases_dir, max_bytes)
    asked = reader.cases(cases)
    without = reader.answers(baseline, asked) if baseline else None
    result = scoring.evaluate(asked, reader.answers(answers, asked), without)
    value = result.model_dump(exclude_unset=True)
    if output:
        bundle.Reader(cases_dir or cases.parent).confined(output)
        if output.exists() and any(output.samefile(file) for file in (cases, answers, baseline) if file):
            raise InputError(f"--output {output}: is one of the inputs.")
        write(output.parent, {output.name: value})
    emit(value, scoring.in_words(result))


@skill.command("validate-bundle")
@click.option("--root", type=_EXISTING, default=".", help="A bundle, or a folder of bundles. Default: this folder.")
@click.option("--allow-empty", is_flag=True, help="Pass although there is no bundle.")
@_max_bytes
@json_option
def validate_bundle(root: Path, allow_empty: bool, max_bytes: int) -> None:
    """Check that each bundle is complete, and that its comparison follows from its answers."""
    folders, reader = bundle.find_bundles(root), bundle.Reader(root, max_bytes)
    problems = [problem for folder in folders for problem in bundle.bundle_problems(folder, reader)]
    if not folders and not allow_empty:
        problems = [Problem(path=str(root), problem="holds no bundle")]
    _report(problems, f"No problems in {count(len(folders), 'bundle')}.")


@skill.command()
@click.argument("folder", metavar="DIR", type=_FOLDER)
@click.option("--cases", type=_FILE, help="The questions. Default: six that only show that the harness works.")
@click.option("--repetitions", type=click.IntRange(1, 100), default=3, show_default=True, help="For each case and arm.")
@click.option("--llm", metavar="MODEL", help="The model to measure. Default: ledger.toml's.")
@click.option("--force", is_flag=True, help="Ask again, although replies to these questions are kept.")
@_max_bytes
@json_option
def run(folder: Path, cases: Path | None, repetitions: int, llm: str | None, force: bool, max_bytes: int) -> None:
    """Ask a model each case with and without the skill, and write a bundle to the new folder DIR."""
    from ledger.pipelines.model import open_model
    from ledger.skill.arms import run_arms

    asked = bundle.Reader(None, max_bytes).cases(cases or bundle.SMOKE_CASES)
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder}: is not empty. Name a new folder.")
    if not (model := open_model(optional_ledger(), os.environ, llm, fresh=force)):
        raise InputError("There is no model to measure. Choose one with --llm, or under [model] in ledger.toml.")
    files, result = run_arms(model, asked, repetitions, cases.name if cases else "the built-in smoke test")
    write(folder, files)
    emit({"path": folder.absolute(), **result.model_dump(exclude_unset=True)}, f"{scoring.in_words(result)}\n{folder}")
