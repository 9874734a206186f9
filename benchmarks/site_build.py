"""The site's build time, size, memory and first search, beside plain Material with a page for each card.

    python benchmarks/site_build.py DATA [--cards N] [--no-peer]

DATA holds `quant-ph.jsonl`. The first search is measured in Chromium, which must be on PATH.
"""

import shutil
import threading
from pathlib import Path

import click
from ledgers import Cost, ledger_with, measure, run
from playwright.sync_api import sync_playwright

from ledger.publish.site.serve import open_server
from ledger.records.card import Card
from ledger.records.markdown import escape, table
from ledger.store.files import write
from ledger.store.read import find, read_record

QUERY = "quantum error correction threshold"


def material(root: Path, folder: Path) -> Cost:
    """At its best: the papers are outside the navigation, which would otherwise be copied into each page."""
    pages = {
        f"docs/papers/{card.id}.md": "# " + "\n\n".join(map(escape, [card.title, card.authors, card.abstract]))
        for card in (read_record(root, path, Card) for path in find(root, Card.location))
    }
    config = "site_name: Papers\ntheme: {name: material, font: false}\nnav: [index.md]\nnot_in_nav: papers/\n"
    write(folder, pages | {"docs/index.md": "# Papers\n", "mkdocs.yml": config})
    return measure("-m", "mkdocs", "build", "--quiet", "--config-file", folder / "mkdocs.yml")


def first_search(site: Path) -> int:
    """The bytes of script and index, uncompressed, that a browser with no cache loads until it shows results."""
    with open_server(site, 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page, responses = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(f"http://127.0.0.1:{server.server_port}/papers.html?q={QUERY}")
        page.wait_for_selector("#results li")
        server.shutdown()
        return sum(len(response.body()) for response in responses if response.url.endswith((".js", ".json")))


def row(name: str, cost: Cost, site: Path, search_bytes: int) -> list[str]:
    size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
    times = [f"{cost.seconds:.1f} s", f"{cost.cpu_seconds:.1f} s"]
    return [name, *times, f"{cost.megabytes:.0f} MB", f"{size / 1e6:.0f} MB", f"{search_bytes / 1e3:,.0f} KB"]


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--cards", default=10_000)
@click.option("--peer/--no-peer", default=True)
def main(data: Path, cards: int, peer: bool) -> None:
    with ledger_with(data, cards) as root:
        first, again, site = run(root, "site", "build"), run(root, "site", "build"), root / "site"
        search = first_search(site)
        rows = [row(f"ledger, {cards:,} cards", first, site, search), row("the same, rebuilt", again, site, search)]
        if peer:
            cost, site = material(root, root.parent / "peer"), root.parent / "peer/site"
            rows.append(row("plain Material", cost, site, (site / "search/search_index.json").stat().st_size))
    print(table(["Build", "Time", "CPU time", "Peak memory", "Size", "First search"], rows))


if __name__ == "__main__":
    main()
