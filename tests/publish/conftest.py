import datetime as dt
import json
import shutil
import threading

import pytest
from playwright.sync_api import sync_playwright

from ledger.pipelines.action import PERSON
from ledger.pipelines.daily import Request, run_daily
from ledger.pipelines.report import report
from ledger.pipelines.setup import init
from ledger.pipelines.votes import cast_votes
from ledger.publish.site.build import build_site
from ledger.publish.site.serve import open_server
from ledger.store.files import write
from ledger.store.git import git
from tests.programs import commit_all
from tests.publish.papers import HOSTILE, PAPERS


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    """A ledger after two days, with hostile text wherever people and papers can put it, and its site at /sub/path/."""
    folder = tmp_path_factory.mktemp("site")
    init(root := folder / "ledger")
    git(root, "remote", "add", "origin", "https://secret-token@github.com/group/ledger.git")
    title = json.dumps("Our {{ 7*7 }} {% raw %} </title><script>window.hacked=1</script>")
    write(root, {"ledger.toml": f"[site]\ntitle = {title}\n"})
    for day, papers in enumerate((PAPERS[:3], PAPERS[3:]), 6):
        write(folder, {"day.jsonl": "".join(json.dumps(paper) + "\n" for paper in papers)})
        profile = "medium" if day == 6 else "low"
        assert not run_daily(root, Request(dt.date(2025, 10, day), profile, True, folder / "day.jsonl")).error
    markdown = f"{HOSTILE}\n\n[x](javascript:window.hacked=1) ![y](http://third.example/y.png) `a$b` and $x^2$"
    note = f"---\ntags: ['<b>tag</b>']\nvote: like\n---\nA zebrafish note. {markdown}\n"
    idea = f"---\nhypothesis: {json.dumps(HOSTILE)}\npapers: [2510.00003]\n---\n{markdown}\n"
    write(root, {"papers/2510/2510.00003.md": note, "ideas/ours/idea.md": idea})
    commit_all(root)
    cast_votes(root, PERSON, ["2510.00004"], "dislike")
    report(root, PERSON, weekly=True)
    return root, build_site(root, folder / "www/sub/path").path


@pytest.fixture
def copied(filled, tmp_path):
    """That ledger, to change, without its cache."""
    return shutil.copytree(filled[0], tmp_path / "copy", ignore=shutil.ignore_patterns(".ledger"))


@pytest.fixture(scope="module")
def browser():
    """For one module only, since Playwright's event loop would be in the way of other tests."""
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def visit(browser, filled):
    """Opens a page of the site. The test fails on any console error, failed request or request to another host."""
    with open_server(filled[1].parents[1], 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        base, faults, page = f"http://127.0.0.1:{server.server_port}/sub/path/", [], browser.new_page()
        page.route(
            lambda url: not url.startswith(base), lambda route: (faults.append(route.request.url), route.abort())
        )
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)

        def go(path):
            page.goto(base + path)
            return page

        yield go
        page.close()
        server.shutdown()
    assert faults == []
