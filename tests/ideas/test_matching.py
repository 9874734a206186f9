import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.experiments.specs import review
from ledger.ideas.abstracts import reading_of
from ledger.ideas.drafts import spec_of
from ledger.ideas.matching import Match, Pick, matches
from ledger.ideas.questions import QUESTIONS
from ledger.records.settings.experiments import ExperimentSettings
from tests.ideas.papers import PAPERS

SLUGS = [
    "ansatz-adapt-vs-uccsd-lih",
    "tensor-network-mps-vs-hardware-efficient-heisenberg",
    "optimizer-natural-gradient-vs-adam-tfim",
    "trainability-small-vs-uniform-tfim",
    "qaoa-warm-vs-ramp-maxcut",
    "trotter-qdrift-vs-trotter-xxz",
    "mitigation-cdr-vs-zne-tfim",
    "measurement-derandomised-vs-shadows-h2o",
    "cutting-best-vs-halves-maxcut",
    "qml-quantum-kernel-vs-rbf-svm-iris",
]


@pytest.mark.parametrize(("family", "slug"), list(zip(QUESTIONS, SLUGS, strict=True)))
def test_the_methods_and_the_problem_come_from_the_paper_and_the_claim_is_its_result(family, slug):
    best = matches(reading_of(*PAPERS[family]))[0]
    assert best.slug == slug
    assert best.quote in PAPERS[family][1] and any(word in best.quote for word in ("than", "unlike", "reduces"))


@pytest.mark.parametrize("name", ["background", "bethe", "physics", "review"])
def test_a_mention_is_no_fit(name):
    assert matches(reading_of(*PAPERS[name])) == []


@pytest.mark.parametrize(
    ("sentence", "slug"),
    [
        (
            "the Hamiltonian variational ansatz reaches a lower error than a hardware-efficient ansatz",
            "ansatz-hamiltonian",
        ),
        ("in VQE, SPSA does better than COBYLA", "optimizer-spsa-vs-cobyla"),
        ("a MERA circuit beats a matrix product state circuit in VQE", "tensor-network-mera-vs-mps"),
        ("QAOA outperforms simulated annealing", "qaoa-qaoa-vs-annealing"),
        ("a quantum kernel is more accurate than a classical SVM", "qml-quantum-kernel-vs-rbf-svm"),
        ("qDRIFT beats Trotterization", "trotter-qdrift"),
        ("grouping needs fewer shots than classical shadows", "measurement-grouped-vs-shadows"),
    ],
)
def test_one_plain_comparison_is_enough(sentence, slug):
    assert any(match.slug.startswith(slug) for match in matches(reading_of("Paper 1", f"We show that {sentence}.")))


def test_what_the_authors_beat_is_the_baseline():
    abstract = "We propose a new optimizer for VQE. Our optimizer converges faster than L-BFGS."
    (match,) = matches(reading_of("A new optimizer for VQE", abstract))
    assert (match.baseline.option.name, match.candidate.named) == ("l-bfgs", None)


@pytest.mark.parametrize(
    ("sentence", "winner"),
    [
        ("quantum kernels reach a higher accuracy than a classical SVM", "quantum-kernel"),
        ("a classical SVM reaches a higher accuracy than quantum kernels", "rbf-svm"),
        ("quantum kernels do not outperform a classical SVM", "rbf-svm"),
        ("quantum kernels perform worse than a classical SVM", "rbf-svm"),
        ("a classical SVM performs worse than quantum kernels", "quantum-kernel"),
        ("quantum kernels are not worse than a classical SVM", "quantum-kernel"),
    ],
)
def test_the_hypothesis_takes_the_papers_side(sentence, winner):
    (match,) = matches(
        reading_of("Quantum kernels for classification", f"We use the Iris dataset. We find that {sentence}.")
    )
    assert (spec_of(match).candidate["model"], spec_of(match).predict, match.link) == (winner, "higher", "direct")


def test_the_question_and_the_quotation_are_chosen_together():
    abstract = (
        "We train a variational quantum classifier on a collider dataset. Previously, better accuracy was known only "
        "for kernels. We find that increasing circuit depth improves the accuracy. Our code runs faster than others."
    )
    (match,) = matches(reading_of("Variational quantum classifiers for collider data", abstract))
    assert match.slug.startswith("qml-deep-vs-shallow") and match.quote.startswith("We find")


def test_a_small_size_is_taken_and_a_large_one_is_not():
    sizes = [spec_of(matches(reading_of(*PAPERS[name]))[0]).problem["lattice"] for name in ("optimizer", "qaoa")]
    assert sizes == ["chain:8", "regular:8"]


@pytest.mark.parametrize("family", QUESTIONS)
def test_every_spec_that_can_be_planned_is_fair_and_needs_no_approval(family):
    for question in QUESTIONS[family].asked:
        options = itertools.product(question.candidates, question.baselines, question.systems)
        for (candidate, baseline, system), sizes in itertools.product(options, [(), (QUESTIONS[family].most_qubits,)]):
            if candidate != baseline:
                match = Match(family, question, Pick(candidate), Pick(baseline), Pick(system), "", sizes)
                checked = review(spec_of(match), ExperimentSettings())
                assert (checked.faults, checked.approval) == ([], []), match.slug


@given(st.text(max_size=60), st.sampled_from(list(PAPERS.values())), st.integers(0, 200))
def test_quotations_are_verbatim_whatever_the_text(noise, paper, at):
    abstract = paper[1][:at] + noise + paper[1][at:]
    assert all(match.quote in abstract for match in matches(reading_of(paper[0], abstract)))


def test_precision_and_recall_on_real_abstracts(shared):
    def rows(path):
        return {row["id"]: row for row in map(json.loads, path.read_text(encoding="utf-8").rstrip().split("\n"))}

    papers = rows(shared / "quant-ph.jsonl")
    for path in (shared / "labels/families.jsonl", Path(__file__).parents[2] / "benchmarks/idea_labels.jsonl"):
        labels = rows(path)
        wanted = {(id, family) for id, row in labels.items() for family in row["families"]}
        given = {
            (id, m.family) for id in labels for m in matches(reading_of(papers[id]["title"], papers[id]["abstract"]))
        }
        assert len(wanted & given) >= max(0.8 * len(given), 0.6 * len(wanted))
