import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.experiments.specs import review
from ledger.ideas.abstracts import plain, reading_of
from ledger.ideas.drafts import spec_of
from ledger.ideas.matching import Match, Pick, matches, sizes_in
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


@pytest.mark.parametrize(
    ("title", "abstract", "link"),
    [
        ("Quantum kernels for classification", "On Iris, our quantum kernel achieves a high accuracy of 97%.", "close"),
        ("Quantum kernels for classification", "We aim to improve the accuracy of a quantum kernel on Iris.", "remote"),
        ("Quantum kernels for forecasting", "On our dataset, a quantum kernel achieves a high accuracy.", "remote"),
        ("ZNE for error mitigation", "We find that ZNE reduces the error of the energy by half.", "close"),
        ("ZNE for error mitigation", "We find that ZNE reduces the logical error of a surface code.", "remote"),
        ("ZNE for error mitigation", "We find that our code for ZNE runs ten times faster than others.", "remote"),
        ("Barren plateaus in VQE", "We show that shallow circuits avoid barren plateaus at any size.", "close"),
        ("Barren plateaus in VQE", "We show that our shallow circuits outperform a power-grid solver.", "remote"),
        ("Barren plateaus in VQE", "We develop a warm start to circumvent barren plateaus in VQE.", "indirect"),
        ("Trotter error", "We show that our first-order Trotter error bound is tighter than others.", "remote"),
        ("Trotter error", "We show that a fourth-order Trotter formula reduces the error tenfold.", "close"),
        ("Trotter error", "We show that our second-order solver reduces the Trotter error tenfold.", "remote"),
        ("Noisy QAOA", "We find that deeper circuits reach a better approximation ratio under noise.", "close"),
        ("Noisy QAOA", "We find that freezing qubits gives QAOA better solutions in noisy simulations.", "remote"),
    ],
)
def test_only_a_result_on_what_the_experiment_measures_is_near(title, abstract, link):
    assert matches(reading_of(title, abstract))[0].link == link


def test_a_result_is_quoted_before_an_announcement_and_a_long_list_by_the_clause():
    result = "(ii) the quantum kernel achieves a higher accuracy than classical baselines"
    abstract = (
        "We compare a quantum kernel with a classical SVM in accuracy on the Iris dataset. "
        f"Our findings: (i) {'the device drifts by day and ' * 15}by night; {result}; (iii) queues are long."
    )
    assert matches(reading_of("Quantum kernels for classification", abstract))[0].quote == result


def test_praise_of_the_baseline_turns_the_hypothesis():
    abstract = "We compare gradient-free optimizers for VQE. We find that BFGS achieves the most accurate energies."
    assert spec_of(matches(reading_of("Optimizers for VQE", abstract))[0]).candidate["optimiser"] == "l-bfgs"


@pytest.mark.parametrize(
    ("words", "sizes"),
    [
        ("8 qubits and a 12-site chain", (8, 12)),
        ("10,008 nodes", (10008,)),
        ("a mean of 2.8 qubits, 10^6 spins, 2-qubit gates and a 6x6 site lattice", ()),
    ],
)
def test_a_size_is_a_whole_number_of_qubits(words, sizes):
    assert sizes_in(reading_of("", f"We use {words}.")) == sizes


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


@given(st.sampled_from(list(PAPERS.values())), st.sampled_from([" ", "\n", "  ", "\u00a0"]), st.sampled_from("-‐–"))
def test_spacing_and_hyphens_change_no_match(paper, space, hyphen):
    def found(title, abstract):
        return [(match.slug, match.link, plain(match.quote)) for match in matches(reading_of(title, abstract))]

    assert found(*(" ".join(text.split()).replace(" ", space).replace("-", hyphen) for text in paper)) == found(*paper)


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
