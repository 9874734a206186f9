"""`ledger init` and `ledger demo`."""

import shlex
import shutil
import sys
from pathlib import Path

import click

from ledger.cli.daily import describe
from ledger.cli.shared import emit, json_option
from ledger.pipelines import setup
from ledger.pipelines.demo import demo as make_demo
from ledger.records.errors import LedgerError
from ledger.records.ids import today
from ledger.records.markdown import count


@click.command()
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--topic", "topics", multiple=True, metavar="WORDS", help="A topic that ranks above all others.")
@click.option(
    "--bib",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A library whose papers the group likes.",
)
@click.option("--agents", is_flag=True, help="Also write the definitions of eight agent roles to .claude/agents/.")
@json_option
def init(folder: Path, topics: tuple[str, ...], bib: Path | None, agents: bool) -> None:
    """Make a ledger in DIR: settings, schemas and workflows, in a Git repository."""
    root = folder.resolve()
    refresh, library = setup.init(root, topics, bib, agents=agents)
    lines = [f"Made a ledger in {root}."]
    if refresh.conflicts:
        lines.append(setup.conflict_advice(refresh))
    if library:
        lines += [f"Liked {count(len(library.added) + len(library.pending), 'paper')}.", *map(str, library.skipped)]
    lines.append(f"Next: {_command(folder)} daily")
    emit({"path": str(root), "library": library}, "\n".join(lines))


@click.command()
@click.argument("folder", metavar="[DIR]", type=Path, default="ledger-demo")
@json_option
def demo(folder: Path) -> None:
    """Make an example ledger in DIR from 30 landmark papers, run a day and build the site. Needs no network."""
    root = folder.resolve()
    day = make_demo(root, today())
    advice = f"The ledger is in {root}. To open its site:\n\n    {_command(folder)} site serve"
    emit({"path": str(root), "run_id": day.run_id, "site": str(root / "site")}, f"{describe(day)}\n\n{advice}")
    if day.error:
        raise LedgerError(day.error)


def _command(folder: Path) -> str:
    """As the user can type it, even from outside the program's virtual environment."""
    return shlex.join(["ledger" if shutil.which("ledger") else sys.argv[0], "-C", str(folder)])
