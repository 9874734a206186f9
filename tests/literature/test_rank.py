import json
import random
import subprocess
import sys

import pytest

from ledger.literature.rank import rank, rank_papers
from ledger.literature.sources.harvest import harvest_file
from ledger.records.paper import Paper
from ledger.records.settings import Settings
from ledger.store.files import write
from ledger.store.git import head, uncommitted
from ledger.store.layout import card_path, note_path

SUBJECTS = {
    "magnons": "magnon ferrite garnet film spin wave damping microwave sphere",
    "batteries": "battery ergotropy charging work extraction power storage thermal bath",
    "gravity": "horizon gravity curvature detector vacuum accelerated spacetime mass clock",
    "lasers": "laser pulse harmonic ionization attosecond field electron spectrum strong",
}


def papers(month, each=10):
    """Papers on subjects that no default topic covers, each titled with its subject."""
    chance = random.Random(month)
    return [
        Paper(
            id=f"{month}.{place * 100 + number:05}",
            title=subject,
            abstract=" ".join(chance.choices(words.split(), k=12)),
            authors=["".join(chance.choices("abcdefghij", k=8))],
        )
        for place, (subject, words) in enumerate(SUBJECTS.items())
        for number in range(each)
    ]


def ranking(candidates, settings=None, **votes):
    known = [paper for paper in papers(2510, 5) if paper.title in votes]
    return rank_papers(candidates, settings or Settings(), {paper.id: votes[paper.title] for paper in known}, known)


def test_five_likes_lift_their_subject_and_dislikes_sink_theirs():
    ranked = ranking(papers(2511), magnons=1, gravity=-1)
    assert [entry.title for entry in ranked[:10]] == ["magnons"] * 10
    assert [entry.title for entry in ranked[-10:]] == ["gravity"] * 10
    assert {entry.title for entry in ranked if entry.relevant} == {"magnons"}
    assert "“magnons”, which you liked" in ranked[0].reasons[0]
    assert "“gravity”, which you disliked" in ranked[-1].reasons[0]


def test_dislikes_work_without_likes():
    assert {entry.title for entry in ranking(papers(2511), lasers=-1)[-10:]} == {"lasers"}


def test_an_author_of_a_liked_paper_breaks_a_tie():
    twin = papers(2511)[0].model_copy(update={"id": "2511.09999", "authors": papers(2510)[0].authors})
    ranked = {entry.id: entry for entry in ranking([*papers(2511), twin], magnons=1)}
    assert ranked[twin.id].score > ranked["2511.00000"].score
    assert f"{twin.authors[0]} wrote a paper you liked" in ranked[twin.id].reasons


def test_likes_never_overrule_exclusions_or_bring_in_other_categories():
    elsewhere = papers(2511)[0].model_copy(update={"id": "2511.09999", "categories": ["cs.LG"]})
    assert not next(e for e in ranking([*papers(2511), elsewhere], magnons=1) if e.id == elsewhere.id).relevant
    last = ranking(papers(2511), Settings(reading={"exclude": "magnon"}), magnons=1)[-10:]
    assert {(entry.title, entry.relevant, *entry.reasons) for entry in last} == {
        ("magnons", False, "excluded word: magnon")
    }


@pytest.mark.parametrize("count", [0, 1, 2])
def test_bare_titles_and_tiny_files_rank(count):
    bare = [Paper(id=f"2511.0000{number}", title="?") for number in range(count)]
    liked = Paper(id="doi:10.1000/x", title="!")
    assert len(rank_papers(bare, Settings(), {liked.id: 1}, [liked])) == count
    assert len(rank_papers(bare, Settings(), {"2511.00000": 1}, [])) == count


def test_the_order_of_the_file_does_not_matter():
    assert ranking(papers(2511), magnons=1) == ranking(papers(2511)[::-1], magnons=1)


def test_one_topic_does_not_fill_the_day():
    day = [Paper(id=f"2511.0000{n}", title="Error mitigation" if n else "Surface codes") for n in range(9)]
    assert "Surface codes" in [entry.title for entry in ranking(day)[:3]]


def test_rank_reads_votes_from_notes_and_stores_nothing(root, cli, make_card, tmp_path):
    for paper in papers(2510, 2):
        write(root, {card_path(paper.id): make_card(**dict(paper))})
    write(root, {note_path("2510.00100"): "---\nvote: like\n---\n", note_path("2510.00000"): "---\nvote: [\n---\n"})
    file = tmp_path / "day.jsonl"
    file.write_text("".join(paper.model_dump_json() + "\n" for paper in papers(2511)))
    before = head(root), uncommitted(root)
    result = cli("rank", file, "--json")
    assert (len(result), result[0]["title"]) == (40, "batteries")
    assert "2510.00000.md" in cli("rank", file).stderr
    assert (head(root), uncommitted(root)) == before
    assert rank(root, []) == []


def test_only_the_newest_votes_and_cards_are_read(root, make_card, monkeypatch):
    ids = ["doi:10.1000/x", "quant-ph/9901001", "0901.0001", "2510.00001", "2510.00002", "2511.00001"]
    write(root, {card_path(paper): make_card(paper) for paper in ids})
    write(root, {note_path(paper): "---\nvote: like\n---\n" for paper in ids[:4]} | {"papers/2510/README.md": ""})
    monkeypatch.setattr("ledger.literature.rank.MAX_VOTES", 3)
    monkeypatch.setattr("ledger.literature.rank.MAX_BACKGROUND", 1)
    monkeypatch.setattr("ledger.literature.rank.rank_papers", lambda *arguments: arguments[-1])
    assert [card.id for card in rank(root, [])] == [ids[3], ids[2], ids[1], ids[5]]


def test_without_votes_no_numerical_library_is_imported(root):
    code = (
        "import sys, pathlib; from ledger.literature.rank import *;"
        "rank(pathlib.Path(sys.argv[1]), [Paper(id='2510.00001', title='VQE')]); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, root]).returncode == 0


def test_five_likes_beat_topics_on_real_reading_lists(shared):
    everything = [entry.paper for entry in harvest_file(shared / "quant-ph.jsonl").announced]
    month = [paper for paper in everything if paper.id.startswith("2511")]
    for listed in json.loads((shared / "labels/reading-lists.json").read_bytes()).values():
        liked = [paper for paper in everything if paper.id in listed and paper.id.startswith("2510")][:5]
        learned, by_topic = (
            sum(entry.id in listed for entry in rank_papers(month, Settings(), votes, liked)[:100])
            for votes in ({paper.id: 1 for paper in liked}, {})
        )
        assert learned > by_topic
