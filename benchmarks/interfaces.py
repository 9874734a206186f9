"""The time of every command and MCP tool in ledgers of several sizes, as a user sees it.

    python benchmarks/interfaces.py DATA [--cards N]... [--no-history]

DATA holds `quant-ph.jsonl`. One more ledger has 10,000 cards, 200 ideas, 1,000 experiments and three years of daily
runs. arXiv and the model are loopback servers. It fails if a command or a tool is left out.
"""

import statistics
from pathlib import Path

import anyio
import click
import commands
import mcp_tools
from history import copy_experiments, copy_runs
from ledgers import ledger_with, measure
from surroundings import surroundings

from ledger.records.markdown import table
from ledger.store.git import git


def side_by_side(title: str, columns: dict[str, dict[str, float]], form: str) -> str:
    names = next(iter(columns.values()))
    return table([title, *columns], [[name, *(format(c[name], form) for c in columns.values())] for name in names])


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--cards", "sizes", multiple=True, default=(0, 100, 10_000, 100_000))
@click.option("--history/--no-history", default=True)
def main(data: Path, sizes: tuple[int, ...], history: bool) -> None:
    pairs = [(measure("-m", "ledger", "--help").seconds, measure("-c", "import click").seconds) for _ in range(9)]
    ours, reference = map(statistics.median, zip(*pairs, strict=True))
    print(f"`--help` takes {ours * 1000:.0f} ms, {ours / reference:.1f} times `import click`.\n", flush=True)
    of_commands, of_tools = {}, {}
    for cards, aged in [(size, False) for size in sizes] + [(10_000, True)] * history:
        with ledger_with(data, cards) as root, surroundings(data, root) as names:
            if aged:
                copy_runs(root, 3 * 365)
                copy_experiments(root, 1000, ideas=200)
            git(root, "gc", "--quiet")  # as Git does by itself from time to time
            git(root, "push", "--quiet", "origin", "HEAD")
            column = "Three years" if aged else f"{cards:,} cards"
            of_commands[column] = commands.timings(root, names)
            of_tools[column] = anyio.run(mcp_tools.timings, root, names)
    print(side_by_side("Command, s", of_commands, ".2f"), side_by_side("Tool, ms", of_tools, ".0f"), sep="\n\n")


if __name__ == "__main__":
    main()
