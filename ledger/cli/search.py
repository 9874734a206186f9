"""`ledger search`."""

import re
from typing import Any

import click

from ledger.cli.shared import current_ledger, emit, json_option
from ledger.literature import search as searching
from ledger.store.index import Filters, Hit


class _AnyText(click.Command):
    """Takes `-word` as a part of the query, where click would see short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_option = re.compile(r"-k\d*|-h|--(?:[a-z][a-z-]*(?:=.*)?)?").fullmatch
        args = [f" {arg}" if arg.startswith("-") and not is_option(arg) else arg for arg in args]
        return super().parse_args(ctx, [arg.encode(errors="surrogateescape").decode(errors="replace") for arg in args])


def _date(_ctx: click.Context, _param: click.Parameter, value: str | None) -> str | None:
    if value and not re.fullmatch(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?", value):
        raise click.BadParameter("write a day, a month or a year: 2025-10-03, 2025-10 or 2025.")
    return value


def _lines(hit: Hit) -> str:
    where = {"paper": hit.date, "fulltext": "full text"}.get(hit.kind, hit.kind)
    return (
        f"{hit.id}  {hit.title}" + (f"  ({where})" if where else "") + (f"\n    {hit.snippet}" if hit.snippet else "")
    )


@click.command(cls=_AnyText)
@click.argument("query", nargs=-1)
@click.option("-k", type=int, default=10, show_default=True, help="How many results.")
@click.option("--like", metavar="ID", help="Find what is like this paper, idea or experiment.")
@click.option("--mode", type=click.Choice(searching.MODES), default="keyword", show_default=True)
@click.option("--kind", "kinds", multiple=True, type=click.Choice(["paper", "fulltext", "idea", "experiment"]))
@click.option("--author", metavar="NAME")
@click.option("--topic", metavar="NAME", help="A topic of ledger.toml.")
@click.option("--category", metavar="NAME", help="An arXiv category.")
@click.option("--tag", metavar="NAME", help="A tag in the paper's note.")
@click.option("--vote", type=click.Choice(["like", "dislike"]))
@click.option("--read/--unread", default=None)
@click.option("--since", metavar="DATE", callback=_date, help="Published in or after this day, month or year.")
@click.option("--until", metavar="DATE", callback=_date, help="Published in or before this day, month or year.")
@json_option
def search(query: tuple[str, ...], k: int, like: str | None, mode: str, **filters: Any) -> None:
    """Search cards, notes, ideas, experiments and cached full text.

    Any text is a query. A "phrase in double quotes" must occur, and a -word must not.
    """
    if not query and like is None and Filters(**filters) == Filters():
        raise click.UsageError("Give a query, a filter or --like.")
    hits = searching.search(current_ledger(), " ".join(query), k, Filters(**filters), mode=mode, like=like)
    emit([hit._asdict() for hit in hits], "\n".join(map(_lines, hits)) or "Nothing found.")
