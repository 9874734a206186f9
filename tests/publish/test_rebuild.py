"""A build that starts from an earlier one gives the bytes of a fresh build."""

import datetime as dt
import json
import shutil
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.pipelines.daily import Request, run_daily
from ledger.publish.site import catalogue, paper
from ledger.publish.site.build import build_site
from ledger.publish.site.finder import document, open_finder, terms_of
from ledger.publish.site.view import View
from ledger.records.errors import InputError
from ledger.store.files import write
from tests.publish.pages import contents
from tests.publish.papers import PAPERS


@pytest.fixture
def root(copied, monkeypatch):
    """Files count as old at once, so the cache is trusted as it would be on the next day."""
    monkeypatch.setattr("ledger.publish.site.output.COARSEST_TICK", 0)
    monkeypatch.setattr(View, "stamp", "one version of the program")
    build_site(copied)
    return copied


def replace(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def differences(root, fresh):
    rebuilt = contents(build_site(root).path)
    shutil.copytree(root, fresh, ignore=shutil.ignore_patterns(".ledger", "site"))
    return sorted({path for path, _ in rebuilt.items() ^ contents(build_site(fresh).path).items()})


def test_a_day_opens_only_its_own_cards_even_if_it_is_an_earlier_one(root, tmp_path, monkeypatch):
    write(tmp_path, {"day.jsonl": json.dumps(PAPERS[1] | {"id": "2509.00001", "title": "Quokka codes"})})
    run_daily(root, Request(dt.date(2025, 9, 1), "low", True, tmp_path / "day.jsonl", build_site=False))
    opened = []
    monkeypatch.setattr(
        catalogue, "render", lambda batch: opened.extend(each.id for each in batch) or paper.render(batch)
    )
    build_site(root)
    assert opened == ["2509.00001"]
    assert differences(root, tmp_path / "fresh") == []


def test_edits_and_damage(root, tmp_path):
    replace(root / "papers/2510/2510.00001.json", "Ising chains", "Potts chains")
    replace(next(root.glob("runs/*/2025-10-07-daily*/listing.json")), "Rainfall", "Snowfall")
    replace(next(root.glob("runs/*/2025-10-06-daily*/listing.json")), "in the title", "in its title")
    write(root, {"papers/2510/2510.00002.md": "See [it](2510.00001.md).", "papers/2510/2510.00003.md": None})
    (root / "site/papers/2510/2510.00004.html").write_bytes(b"damaged")
    assert differences(root, tmp_path / "fresh") == []
    for cache in [*root.glob(".ledger/site*.sqlite"), *root.glob(".ledger/*/manifest.json")]:
        cache.write_bytes(cache.read_bytes()[:200])
    assert differences(root, tmp_path / "again") == []


def test_links_follow_records_that_go_and_come_back(root, tmp_path, monkeypatch):
    gone = {path: (root / path).read_bytes() for path in ("papers/2510/2510.00001.json", "ideas/ours/idea.md")}
    write(root, dict.fromkeys(gone))
    assert differences(root, tmp_path / "without") == []
    write(root, gone | {"papers/2510/2510.00004.json": "{"})
    with pytest.raises(InputError, match=r"2510\.00004"):  # a build that fails halfway leaves a sound cache
        build_site(root)
    write(root, {"papers/2510/2510.00004.json": None})
    assert differences(root, tmp_path / "with") == []


def test_several_processes_give_the_same_site(root, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(catalogue, "_BATCH", 2)
    assert differences(root, tmp_path / "fresh") == []


_TEXTS = st.lists(st.sampled_from(["code", "codes", "Zoë", "the", "x", "τ2", "qubit"]), max_size=3).map(" ".join)


@given(st.lists(st.lists(st.tuples(_TEXTS, _TEXTS), max_size=5), min_size=2, max_size=4))
def test_the_index_lists_just_the_entries_with_a_word_whatever_it_held_before(tmp_path_factory, versions):
    root = tmp_path_factory.getbasetemp()
    for entries in versions:
        with open_finder(root, len(entries), "rules") as finder:
            keys = ["|".join(entry) for entry in entries]
            for number in finder.add(keys):
                finder.put(number, document(*entries[number], [], keys[number]))
            files = {page.path: json.loads(page.make()) for page in finder.finish()}
        expected = {}
        for number, (title, text) in enumerate(entries):
            for term in terms_of(f"{title} {text}"):
                expected.setdefault(term, []).append(2 * number + (term in terms_of(title)))
        assert {term: list(accumulate(gaps)) for term, gaps in files["find/words/0.json"].items()} == expected
        assert files.get("find/rows/0.json", []) == keys


def test_singular_plural_and_accents_meet():
    assert terms_of(r"The theories, processes, phases, matches of Schr\"odinger") == terms_of(
        "theory process phase match Schrödinger"
    )
