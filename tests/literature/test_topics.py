from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.literature.topics import fit
from ledger.records.errors import InputError
from ledger.records.paper import Paper
from ledger.records.settings import Settings
from ledger.records.settings.reading import default_topics, topic_from_words
from tests.fuzzing import damaged


def paper(title="A paper", **fields):
    return Paper(id="2510.01234", title=title, **fields)


@pytest.mark.parametrize(
    ("keyword", "text", "matches"),
    [
        ("mps", "quantum jumps", False),
        ("mera", "a camera", False),
        ("mps", "two MPSs", True),
        ("tensor network", "Tensor-Networks", True),
        ("tensor networks", "a tensor–network state", True),
        ("error correction", "an error. Correction follows", False),
        ("data re-uploading", "data reuploading", True),
        ("data reuploading", "data re-uploading", True),
        ("max cut", "MaxCut", True),
        ("ansatz", r"several ans\"atze", True),
        ("ansatz", "Ansätze", True),
        ("barren plateau", "barren plateaus", True),
        ("density matrix", "density matrices", True),
        ("cavity", "cavities", True),
        ("bias", "biases", True),
        ("color code optimization", "colour code optimisation", True),
        ("hermitian", "non-Hermitian", False),
        ("Shor algorithm", "Shor's algorithm", True),
    ],
)
def test_keywords_match_whole_words_in_their_usual_forms(keyword, text, matches):
    assert fit(paper(abstract=text), Settings(topics={"ours": {"keywords": keyword}})).topics == ["ours"] * matches


@pytest.mark.parametrize(
    "title", ["Decoding surface codes", "A quieter transmon", "Warm starts for QAOA", "Trotter errors that cancel"]
)
def test_default_topics_cover_the_field(title):
    assert fit(paper(title), Settings()).relevant


def test_words_of_the_field_count_for_less_elsewhere():
    assert not fit(paper("Fault-tolerant training", categories=["cs.LG"]), Settings()).relevant
    assert fit(paper("Gates and more gates", categories=["cs.LG"]), Settings()).score == 0
    assert fit(paper("Quantum kernels", categories=["cs.LG"]), Settings()).relevant


@pytest.mark.parametrize(
    ("words", "mention"),
    [("error correction", "surface codes"), ("NV centers and magnons", "an NV-centre"), ("VQE", "barren plateaus")],
)
def test_one_mention_of_a_chosen_topic_beats_any_default_ones(words, mention):
    settings = Settings(topics=default_topics() | dict([topic_from_words(words)]))
    rival = paper(
        "Error mitigation, circuit cutting and classical shadows", abstract="Error mitigation on qubits. " * 9
    )
    assert fit(paper(abstract=f"We use {mention}."), settings).score > fit(rival, settings).score + 0.5


def test_a_topic_of_the_groups_own_counts_in_any_category():
    settings = Settings(topics={"graphs": {"keywords": "graph neural network"}})
    assert fit(paper(abstract="We train graph neural networks.", categories=["cs.LG"]), settings).relevant


def test_a_quantum_topic_does_not_bring_in_its_classical_namesake():
    settings = Settings(topics=dict([topic_from_words("quantum machine learning")]))
    assert not fit(paper("Machine learning for ads", categories=["cs.LG"]), settings).relevant
    assert fit(paper("A quantum kernel"), settings).relevant


@given(damaged("non-Hermitian QAOA & Schr\\\"odinger's cats, Müller, Jr. (Ex)".encode()))
def test_fuzz_topics_authors_and_excluded_words(data):
    text = data.decode(errors="replace")
    with suppress(InputError):
        name, topic = topic_from_words(text)
        fit(paper(abstract=text, authors=[text]), Settings(topics={name: topic}, reading={"authors": text}))
        fit(paper(abstract=text), Settings(reading={"exclude": text}))


@given(
    st.lists(st.sampled_from(["spin", "Wave", "cavity", "optimization", "Rényi"]), min_size=1, max_size=3),
    st.sampled_from([" ", "-", "–", "\n", "\xa0"]),
    st.sampled_from([str.lower, str.upper, lambda text: text.replace("iz", "is").replace("é", r"\'{e}")]),
)
def test_a_keyword_matches_itself_in_any_form(words, joint, form):
    settings = Settings(topics={"ours": {"keywords": " ".join(words)}})
    assert fit(paper(abstract=f"On ({form(joint.join(words))})."), settings).topics == ["ours"]


def test_a_topic_needs_a_word():
    with pytest.raises(InputError, match="cannot be a topic"):
        topic_from_words(" , ")


@pytest.mark.parametrize(
    ("followed", "author", "same"),
    [
        ("Zoë Müller", "Zoe Muller", True),
        ("Müller, Zoë", "Z. A. Müller", True),
        ("Muller", r"Zoe M\"uller Jr.", True),
        ("Zoe Muller", "Zack Muller", False),
        ("Wei Li", "Wei Lin", False),
        ("Jian Pan", "Jian-Wei Pan", False),
    ],
)
def test_followed_authors(followed, author, same):
    match = fit(paper(authors=[author]), Settings(reading={"authors": followed}))
    assert (match.reasons[0] == f"author you follow: {author}") == same == match.relevant
