"""How well papers are matched to experiment families, and how fast.

    python benchmarks/ideas.py ABSTRACTS.jsonl [LABELS.jsonl]...

The first row is for `idea_labels.jsonl`: arXiv ids that a model labelled after the rules were fixed.
"""

import json
import time
from collections import Counter
from pathlib import Path

import click
from falsification import share

from ledger.ideas.abstracts import reading_of
from ledger.ideas.matching import matches
from ledger.records.markdown import table
from ledger.records.text import read_text

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in read_text(path, 2**28).split("\n") if line.strip()]


@click.command(help=__doc__)
@click.argument("abstracts", type=FILE)
@click.argument("labels", type=FILE, nargs=-1)
def main(abstracts: Path, labels: tuple[Path, ...]) -> None:
    papers = rows_of(abstracts)
    start = time.process_time()
    found = {paper["id"]: matches(reading_of(paper["title"], paper["abstract"])) for paper in papers}
    seconds, rows = time.process_time() - start, []
    for path in (Path(__file__).with_name("idea_labels.jsonl"), *labels):
        labelled = [row for row in rows_of(path) if row["id"] in found]
        wanted = {(row["id"], family) for row in labelled for family in row["families"]}
        given = {(row["id"], match.family) for row in labelled for match in found[row["id"]]}
        hits = len(wanted & given)
        rows.append([path.name, len(labelled), len(wanted), share(hits, len(given)), share(hits, len(wanted))])
    click.echo(table(["Labels", "Papers", "Pairs", "Precision", "Recall"], rows))
    every = [match for some in found.values() for match in some]
    links = Counter(match.link for match in every)
    click.echo(
        f"\n{len(found):,} abstracts took {seconds:.1f} s of CPU. They gave {len(every):,} claims on "
        f"{len({match.slug for match in every})} comparisons: {', '.join(f'{n} {link}' for link, n in links.items())}."
    )


if __name__ == "__main__":
    main()
