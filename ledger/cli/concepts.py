"""`ledger concepts`."""

import datetime as dt
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

import click

from ledger.cli.shared import DAY, current_ledger, emit, json_option
from ledger.literature.concepts import queries
from ledger.literature.concepts.index import open_map
from ledger.records.concepts import WORDING, Concept, ConceptType, Edge, Stats
from ledger.records.ids import paper_id
from ledger.records.markdown import count, one_line

_type = click.option("--type", "kind", type=click.Choice(get_args(ConceptType)), help="Only concepts of this type.")
_k = click.option("-k", default=20, show_default=True, type=click.IntRange(1, queries.MOST), help="How many results.")


def _concepts(found: Iterable[Concept]) -> str:
    lines = [
        f"{each.papers:6,}  {each.name} ({each.type}{', mined' if each.origin == 'mined' else ''})"
        + (f"  also {', '.join(each.aliases)}" if each.aliases else "")
        for each in found
    ]
    return "\n".join(["Papers  Concept", *lines]) if lines else "Nothing found."


def _edge(edge: Edge) -> str:
    quote = edge.evidence[0]
    whose = " (our summary, not the authors' words)" if quote.written_by == "ledger" else ""
    return (
        f"{edge.source} {WORDING[edge.relation]} {edge.target}  ({count(edge.papers, 'paper')})\n"
        f"    {quote.paper_id}{whose}: {one_line(quote.text)}"
    )


def _stats(found: Stats) -> str:
    return "\n".join(
        [
            f"{count(found.papers, 'paper')}, {found.full_texts:,} with full text; {found.read:,} read just now.",
            f"{found.ontology_concepts:,} concepts from the ontology and {found.mined_concepts:,} mined.",
            f"{count(sum(found.edges.values()), 'typed edge')}, from {count(found.statements, 'statement')}.",
            *(f"{number:8,}  {relation}" for relation, number in found.edges.items()),
        ]
    )


@click.group()
def concepts() -> None:
    """Explore the concept map and export datasets. Each command first brings the map up to date."""


@concepts.command()
@click.option("--reset", is_flag=True, help="Read every paper again.")
@json_option
def build(reset: bool) -> None:
    """Read new and changed papers into the map."""
    with open_map(current_ledger(), reset=reset) as opened:
        found = queries.stats(opened)
    emit(found, _stats(found))


@concepts.command()
@json_option
@click.pass_context
def stats(ctx: click.Context) -> None:
    """Count the papers, concepts and edges."""
    ctx.invoke(build)


@concepts.command()
@click.argument("query", nargs=-1, required=True)
@_type
@_k
@json_option
def search(query: tuple[str, ...], kind: str | None, k: int) -> None:
    """Find concepts by name, alias or acronym."""
    with open_map(current_ledger()) as opened:
        found = queries.search(opened, " ".join(query), kind or "", k)
    emit(found, _concepts(found))


@concepts.command()
@_type
@_k
@json_option
def top(kind: str | None, k: int) -> None:
    """List the concepts that the most papers mention."""
    with open_map(current_ledger()) as opened:
        found = queries.top(opened, k, kind or "")
    emit(found, _concepts(found))


@concepts.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--relation", type=click.Choice(list(WORDING)))
@click.option("--min-confidence", default=0.0, help="Leave out edges of a lower confidence.")
@_k
@json_option
def neighbourhood(name: tuple[str, ...], relation: str | None, min_confidence: float, k: int) -> None:
    """Show what the papers say of a concept."""
    with open_map(current_ledger()) as opened:
        found = queries.neighbourhood(opened, " ".join(name), relation or "", min_confidence, k)
    head = f"{found.concept.name}: {count(found.concept.papers, 'paper')}, {count(found.total, 'edge')}"
    emit(found, "\n".join([head, *map(_edge, found.edges)]))


@concepts.command()
@click.argument("spelling", metavar="ID")
@json_option
def paper(spelling: str) -> None:
    """Show a paper's concepts, and the relations that it states."""
    with open_map(current_ledger()) as opened:
        found = queries.of_paper(opened, paper_id(spelling))
    emit(found, "\n".join([_concepts(found.concept_terms), "", *map(_edge, found.concept_relations)]))


@concepts.command()
@click.argument("a")
@click.argument("b")
@_k
@json_option
def bridges(a: str, b: str, k: int) -> None:
    """Show what links two concepts. Quote a name of several words."""
    with open_map(current_ledger()) as opened:
        found = queries.bridges(opened, a, b, k)
    blocks = ["\n".join(["Directly", *map(_edge, found.direct)])] if found.direct else []
    blocks += [f"Through {each.concept.name}\n{_edge(each.to_a)}\n{_edge(each.to_b)}" for each in found.bridges]
    emit(found, "\n\n".join(blocks) or f"Nothing links {found.a.name} and {found.b.name}.")


@concepts.command()
@click.option("--date", "day", type=DAY, help="The month's last day; by default that of the newest paper.")
@_k
@json_option
def rising(day: dt.datetime | None, k: int) -> None:
    """List the concepts in a larger share of this month's papers than of the half year before."""
    with open_map(current_ledger()) as opened:
        found = queries.rising(opened, day.date() if day else None, k)
    emit(found, "\n".join(f"{each.name}: {each.change}" for each in found) or "None stands out.")


@concepts.command()
@click.option(
    "--format", "formats", multiple=True, metavar="F", help="triples, chains, qa, contrastive, or all (the default)."
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="By default .ledger/datasets.")
@click.option("--min-confidence", default=0.5, show_default=True, help="Leave out relations of a lower confidence.")
@json_option
def export(formats: tuple[str, ...], out: Path | None, min_confidence: float) -> None:
    """Write reasoning datasets as JSON Lines, with their schemas."""
    from ledger.literature.concepts import datasets  # brings the readers of full text

    names = [name.strip() for each in formats for name in each.split(",")]
    manifest = datasets.export(current_ledger(), names, out, min_confidence)
    lines = [
        f"{Path(manifest.folder, file.path)}: {count(file.rows, 'row')} ({file.train:,} train, {file.test:,} test)"
        for file in manifest.files
    ]
    emit(manifest, "\n".join(lines))
