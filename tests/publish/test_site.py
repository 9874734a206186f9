import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.publish.site.build import build_site
from ledger.publish.site.prose import prose
from ledger.publish.site.text import maths
from ledger.store.files import write
from tests.publish.papers import PAPERS

MANUSCRIPT = "Narwhal circuits\n\nOur circuit uses 100 gates against 400 for the baseline, a tenfold (10x) reduction."


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def contents(site):
    return {file.relative_to(site).as_posix(): file.read_bytes() for file in site.rglob("*") if file.is_file()}


def broken_links(site):
    pages = {file: tags(file.read_text()) for file in site.rglob("*.html") if file.name != "404.html"}
    for file, elements in pages.items():
        for link in (
            urlsplit(value) for _, found in elements for key, value in found.items() if key in ("href", "src")
        ):
            target = (file.parent / unquote(link.path)).resolve() if link.path else file
            ids = {found.get("id") for _, found in pages.get(target, ())}
            if not link.scheme and not (target.exists() and (not link.fragment or link.fragment in ids)):
                yield file.name, link.geturl()


@pytest.fixture
def root(filled, tmp_path):
    return Path(shutil.copytree(filled[0], tmp_path / "copy", ignore=shutil.ignore_patterns(".ledger")))


def test_no_link_is_broken_and_nothing_private_shows(filled):
    assert list(broken_links(filled[1])) == []
    everything = b"".join(contents(filled[1]).values()).lower()
    assert [word for word in ("dislike", "secret-token", str(filled[0]).lower()) if word.encode() in everything] == []
    assert "Thank you to arXiv" in (filled[1] / "papers/2510/2510.00001.html").read_text()
    assert "Rainfall" in (filled[1] / "days/2025-10-07.html").read_text()


def test_feeds_hold_text_as_text(filled):
    digest, topic = (feedparser.parse(filled[1] / f"feeds/{name}.xml") for name in ("digest", "topic-error-correction"))
    assert (digest.bozo, topic.bozo, digest.version) == (False, False, "atom10")
    assert "What changed? - Saw 2 papers and kept 1." in digest.entries[0].summary
    assert (topic.entries[0].title, topic.entries[0].title_detail.type) == (PAPERS[2]["title"], "text/plain")


def test_a_rebuild_equals_a_fresh_build(root, tmp_path):
    site = build_site(root).path
    untouched = (site / "papers/2510/2510.00001.html").stat().st_mtime_ns
    write(
        root,
        {"papers/2510/2510.00002.md": "A new note.", "papers/2510/2510.00004.json": None, "ideas/ours/idea.md": None},
    )
    (site / "papers/2510/2510.00003.html").write_text("damaged")
    build_site(root)
    assert (site / "papers/2510/2510.00001.html").stat().st_mtime_ns == untouched
    assert "A new note." in (site / "papers/2510/2510.00002.html").read_text()
    shutil.rmtree(root / ".ledger")
    fresh = contents(build_site(root, tmp_path / "fresh").path)
    assert [path for path, data in contents(site).items() if fresh.get(path) != data] == []


def test_an_audit_appears_only_when_published(root, cli, tmp_path):
    write(tmp_path, {"draft.txt": MANUSCRIPT})
    cli("audit", tmp_path / "draft.txt")
    assert not any(b"Narwhal" in data for data in contents(build_site(root).path).values())
    (finding, *_) = cli("audit", tmp_path / "draft.txt", "--publish", "--json")["findings"]
    (page,) = build_site(root).path.glob("audits/*.html")
    assert finding["evidence"] in page.read_text()
    assert list(broken_links(root / "site")) == []

    run = next(root.glob("runs/*/*audit*/run.json"))  # as an audit of a fetched paper is committed
    run.write_text(run.read_text().replace('"publish": true', '"publish": false'))
    assert not any(
        b"Narwhal" in data or page.stem.encode() in data for data in contents(build_site(root).path).values()
    )
    write(root, {"ledger.toml": f"[site]\nshow = ['{page.stem}']\n"})
    assert build_site(root) and page.exists()


def test_a_folder_with_other_files_is_never_cleared(root, cli):
    assert "other files" in cli("site", "build", "--out", "papers", status=2).stderr
    assert (root / "papers/2510/2510.00001.json").exists()


@pytest.mark.parametrize("tool", ["mkdocs", "zensical"])
def test_plain_tools_build_the_same_sources(root, tmp_path, tool):
    command = [Path(sys.executable).with_name(tool), "build"]
    early = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert early.returncode and "run-ledger-site-build-first" in early.stdout + early.stderr
    ours = build_site(root, tmp_path / "ours").path
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {path for path in contents(ours) if path.endswith((".html", ".json"))} <= set(contents(root / "site"))
    assert "What changed?" in (root / "site/index.html").read_text()
    assert list(broken_links(root / "site")) == []


_PIECES = ["$", "`", "\\text{", "\\frac", "{", "}", "<b onclick=x>", "&#60;b&#62;", "[a](", ")", '"', "x", "\n\n", "^"]


@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_no_text_becomes_markup(text):
    for html in (maths(text), prose(text, "", str)):
        assert not [tag for tag, attributes in tags(html) if tag == "b" or "onclick" in attributes]
