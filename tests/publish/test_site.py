import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import feedparser
import pytest
from hypothesis import given

from ledger.pipelines.action import PERSON, act
from ledger.pipelines.stage import Outcome
from ledger.pipelines.votes import cast_votes
from ledger.publish.site.build import build_site
from ledger.publish.site.feeds import Item, feed
from ledger.publish.site.research import _discreet
from ledger.publish.site.view import read_view
from ledger.records.markdown import one_line
from ledger.store.files import write
from tests.fuzzing import damaged
from tests.publish.pages import contents, tags
from tests.publish.papers import HOSTILE, PAPERS

MANUSCRIPT = "Narwhal circuits\n\nOur circuit uses 100 gates against 400 for the baseline, a tenfold (10x) reduction."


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
def root(copied):
    return copied


@pytest.fixture(scope="module")
def view(filled):
    return read_view(filled[0])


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


@given(damaged(f"{HOSTILE} & \x0b\ufffe".encode()).map(lambda data: data.decode(errors="replace")))
def test_fuzz_a_feed_is_well_formed_and_gives_its_text_back(view, text):
    made = feed(view, "name", text, [Item("a.html", text, None, text, [text])], None).make()
    entry = ElementTree.fromstring(made).find("{*}entry")
    assert {entry.findtext(path) for path in ("{*}title", "{*}summary", "*/{*}name")} == {one_line(text)}


def test_a_new_kind_of_run_and_a_vote_taken_back_stay_off_the_site(root):
    act(root, PERSON, "referee", Outcome("Referee the narwhal paper", made={"reports": ["a"]}))
    act(root, PERSON, "gossip", Outcome("Narwhal", records={"a.txt": "a"}))
    cast_votes(root, PERSON, ["2510.00004"], None)
    cast_votes(root, PERSON, ["2510.00001"], "like")
    view = read_view(root)
    assert [commit.subject for commit in view.commits[:2]] == ["Like 2510.00001", "Report on the week to 2025-10-07"]
    assert {state.run.pipeline for state in view.runs} == {"daily", "weekly"}


def test_publishing_one_audit_does_not_publish_another_of_the_same_paper(view):
    decision = next(each for idea in view.ideas for each in idea.decisions)
    says = {"source": "audit of 2510.00001: ratio-mismatch", "says": 'flagged, at "the narwhal ratio"'}
    decision = decision.model_copy(update={"evidence": [decision.evidence[0].model_copy(update=says)]})
    for quotation, is_shown in (("another ratio", False), ("the narwhal ratio", True)):
        finding = SimpleNamespace(name="ratio-mismatch", evidence=quotation)
        shown = replace(view, audits=[SimpleNamespace(paper="2510.00001", findings=[finding])])
        assert ("narwhal" in _discreet(shown, decision).evidence[0].says) == is_shown


def test_no_page_is_written_through_a_link(root, cli, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (root / "site").symlink_to(outside)
    assert "symbolic link" in cli("site", "build", status=2).stderr
    (root / "site").unlink()
    write(root, {"site/assets/ledger.css": ""})
    (root / "site/papers").symlink_to(outside)
    cli("site", "build")
    assert list(outside.iterdir()) == [] and (root / "site/papers/2510/2510.00001.html").exists()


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
