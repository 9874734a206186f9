from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from playwright.sync_api import expect

from tests.fuzzing import damaged


def test_search_filters_and_sorting(visit):
    page = visit("index.html")
    page.keyboard.press("/")
    page.keyboard.type("Chains ising\n")
    expect(page.locator("#results li").first).to_contain_text("Ising chains at")
    expect(page.locator("#results li").first.locator("math msubsup")).to_be_visible()
    expect(page.locator("#results")).to_contain_text("idea:")
    for words, total in [
        ("zebrafish", "1 result"),
        ("2510.00002", "1 result"),
        ("constructor (", "0 results"),
        ("https://arxiv.org/pdf/2510.00002v3.pdf", "1 result"),
        ("the", "0 results"),
        ("ZOË example2 matchings", "1 result"),
        ("", "4 results"),
    ]:
        page.fill("#finder [name=q]", words)
        expect(page.locator("#total")).to_have_text(total)
    expect(page.locator("#results li").first).to_contain_text("A transmon qubit")
    page.select_option("[name=sort]", "relevance")
    expect(page.locator("#results li").first).to_contain_text("Ising chains")
    page.select_option("[name=topic]", "error-correction")
    expect(page.locator("#total")).to_have_text("2 results")
    page.select_option("[name=has]", "like")
    expect(page.locator("#total")).to_have_text("1 result")
    page.reload()
    expect(page.locator("#results")).to_contain_text("<script>")


def test_a_topic_that_no_paper_has_finds_none(visit):
    expect(visit("papers.html?topic=gone&sort=constructor").locator("#total")).to_have_text("0 results")


@settings(max_examples=settings().max_examples // 10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damaged(b"q=ising+arXiv:2510.00001v2&topic=a&author=Zo%C3%AB&day=2025-10-06&sort=new&has=like&concept=VQE"))
def test_fuzz_queries_and_fragments(visit, data):
    text = quote(data[:2000], safe="%&=+")
    expect(visit(f"papers.html?{text}").locator("#total")).to_contain_text(" result")
    expect(visit(f"concepts.html#{text}").locator("#name")).not_to_be_empty()


def test_a_paper_leads_to_its_author_its_kin_and_github(visit):
    page = visit("papers/2510/2510.00002.html")
    expect(page.locator("#similar li").first).to_contain_text("Surface code <script>")
    expect(page.locator(".abstract code.tex")).to_have_text(r"\frac{a")
    like = page.get_by_role("link", name="Like", exact=True).get_attribute("href")
    assert like.startswith("https://github.com/group/ledger/new/main?filename=papers/2510/2510.00002.md&value=---")
    page.click(".authors a")
    expect(page.locator("#total")).to_have_text("1 result")


def test_paper_idea_experiment_and_run_link_both_ways(visit):
    page = visit("papers/2510/2510.00001.html")
    expect(page.locator(".abstract math mfrac")).to_be_visible()
    for target in ("ideas/", "experiments/", "runs/", "experiments/", "ideas/", "runs/", "ideas/", "papers/2510/"):
        page.locator(f"main a[href*='{target}']:not([href*='github'])").first.click()
        assert target in page.url


@pytest.mark.parametrize("width", [360, 1280])
def test_every_page_fits_and_runs_nothing_hostile(visit, filled, width):
    for file in filled[1].rglob("*.html"):
        if file.name != "404.html":
            page = visit(file.relative_to(filled[1]).as_posix())
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("[window.hacked, document.documentElement.scrollWidth]") == [None, width], file
            assert page.locator("[onerror], [onclick], [href^=javascript]").count() == 0, file
            assert page.inner_text(".brand").startswith("Our {{ 7*7 }} {% raw %} </title>")


def test_dark_mode_holds_across_both_kinds_of_page(visit):
    def colour(path):
        return visit(path).evaluate("getComputedStyle(document.body).backgroundColor")

    light = colour("index.html")
    visit("index.html").click("#theme")
    assert light != colour("index.html") == colour("meeting.html")
