import pytest

from ledger.pipelines.votes import plan_votes
from ledger.records.card import Note
from ledger.records.parse import parse_markdown
from ledger.store.commit import commit
from ledger.store.git import head, uncommitted
from ledger.store.layout import card_path, note_path
from ledger.store.read import read_markdown, read_notes
from tests.fuzzing import fuzz

PAPER = "2510.01234"


@pytest.fixture
def note(root, make_card):
    commit(root, {card_path(PAPER): make_card()}, "Add", run="r", stage="add", agent="person")
    return root / note_path(PAPER)


def test_a_vote_is_committed_once_and_can_be_changed(root, cli, note):
    assert cli("like", f"https://arxiv.org/abs/{PAPER}v2", "--json") == {"vote": "like", "papers": [PAPER]}
    first = head(root)
    cli("like", PAPER)
    assert (head(root), uncommitted(root), read_notes(root)[PAPER][0].vote) == (first, set(), "like")
    cli("dislike", PAPER)
    assert read_notes(root)[PAPER][0].vote == "dislike"
    cli("dislike", "--undo", PAPER)
    assert read_notes(root)[PAPER][0].vote is None


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("My notes.\nvote: no\n", "---\nvote: like\n---\n\nMy notes.\nvote: no\n"),
        ("---\n# ours\ntags: [a]\n---\nProse\n", "---\nvote: like\n# ours\ntags: [a]\n---\nProse\n"),
        ("---\nvote: dislike # at first\n---\n", "---\nvote: like # at first\n---\n"),
        ("---\n{read: true}\n---\nProse\n", "---\nvote: like\nread: true\n---\n\nProse\n"),
    ],
)
def test_the_rest_of_a_note_is_kept(root, cli, note, before, after):
    commit(root, {note_path(PAPER): before}, "Note", run="r", stage="note", agent="person")
    cli("like", PAPER)
    assert note.read_text() == after


@pytest.mark.parametrize("vote", ["like", None])
def test_fuzz_a_vote_changes_nothing_else_in_a_note(root, note, vote):
    def cast(_):
        before, prose = read_markdown(root, note_path(PAPER), Note)
        for text in plan_votes(root, [PAPER], vote).records.values():
            assert parse_markdown(text, Note, "") == (before.model_copy(update={"vote": vote}), prose)

    fuzz(cast, note, "---\n# ours\nvote: Dislike # why\ntags: a, 2024\nread: true\n---\nvote: in the prose\n")


def test_an_unknown_paper_stores_no_vote(cli, note):
    assert "ledger add --like 2510.09999" in cli("like", PAPER, "2510.09999", status=2).stderr
    assert not note.exists()


def test_uncommitted_prose_is_left_alone(cli, note):
    note.write_text("Half a thought")
    assert "not committed" in cli("like", PAPER, status=1).stderr
    assert note.read_text() == "Half a thought"
