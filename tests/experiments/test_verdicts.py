"""The statistics, and each ground for rejection."""

import math
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from ledger.experiments.family import Metric, Trial
from ledger.experiments.report import pages
from ledger.experiments.results import arm_result, summarise
from ledger.experiments.statistics import adjusted, compare
from ledger.experiments.verdicts import judge
from ledger.plots import Series, chart
from ledger.records.errors import LedgerError
from ledger.records.experiment import Attempt
from tests.experiments.runs import recomputed, run

ERROR = Metric("error", "lower", 1e-4, 1e-6)


def effect(candidate, baseline, smallest=1e-4, others=()):
    return compare("error", ERROR, list(candidate), list(baseline), smallest, others)


@pytest.fixture(scope="module")
def trained():
    return run("ansatz", {"lattice": "chain:4"}, {"layers": 3, "budget": 100}, {"layers": 1, "budget": 100}, seeds=6)


def edited(spec, result, side, **rows):
    """The result with other values, and a summary to match."""
    arms = result.arms | {side: result.arms[side].model_copy(update={"values": result.arms[side].values | rows})}
    return result.model_copy(update={"arms": arms, "summary": summarise(arms, spec)})


@pytest.mark.parametrize("seeds", [8, 30])
def test_the_test_is_paired_and_agrees_with_students_on_normal_noise(seeds):
    rng = np.random.default_rng(0)
    shared = rng.normal(0, 10, seeds)
    candidate, baseline = shared + rng.normal(-0.2, 0.1, seeds), shared + rng.normal(0, 0.1, seeds)
    found, expected = effect(candidate, baseline), stats.ttest_rel(candidate, baseline)
    assert (found.effect, found.p_value) == ("lower", approx(expected.pvalue, abs=5e-4))
    assert found.interval == approx(tuple(expected.confidence_interval()), abs=3e-3)


def test_students_test_and_the_correction_agree_with_scipy():
    differences, p_values = [0.3, -0.1, 0.5, 0.2, 0.4], [0.04, 0.001, 0.04, 0.3, 0.9, 0.03]
    found, expected = effect(differences, [0] * 5), stats.ttest_1samp(differences, 0)
    assert (found.p_value, *found.interval) == approx((expected.pvalue, *expected.confidence_interval()))
    assert adjusted(p_values) == approx(stats.false_discovery_control(p_values))


def test_rounding_does_not_split_ties():
    accuracies = np.array([3, -1, -2, 1, 2, -3, 3, -2, -1, 0, 0]) / 40
    assert effect(accuracies + 0.7, [0.7] * 11).p_value == 1


def test_the_interval_holds_the_shifts_that_are_not_rejected():
    differences = np.random.default_rng(0).exponential(size=30)
    for end, outwards in zip(effect(differences, [0] * 30).interval, (-1e-7, 1e-7), strict=True):
        assert (
            effect(differences, [end + outwards] * 30).p_value
            < 0.05
            <= effect(differences, [end - outwards] * 30).p_value
        )


def test_one_stuck_seed_does_not_hide_a_steady_gain():
    assert effect([0.01] * 30, [0.02] * 29 + [5]).effect == "lower"
    assert effect([0.01] * 29 + [5], [0.02] * 30).effect == "unclear"


def test_error_level_and_power():
    rng = np.random.default_rng(0)
    null = [effect(rng.normal(size=30), rng.normal(size=30)).effect in ("lower", "higher") for _ in range(400)]
    real = [effect(rng.normal(-1, size=30), rng.normal(size=30)).effect == "lower" for _ in range(200)]
    assert 0.02 <= np.mean(null) <= 0.075 and np.mean(real) >= 0.9


def test_rounding_and_tiny_differences_are_no_effect():
    jitter = np.random.default_rng(0).random(30)
    assert effect(1 + 1e-9 * jitter, [1 + 5e-7] * 30, smallest=0).effect == "none"
    tiny = effect(1e-5 * jitter, [5e-5] * 30)
    assert (tiny.effect, tiny.p_value < 1e-3) == ("none", True)
    assert effect(jitter, jitter).effect == "none"


def test_one_optimum_is_judged_by_size_alone():
    found = effect([0.1 + 1e-9, 0.1, 0.1], [0.3] * 3)
    assert (found.effect, found.deterministic, found.p_value, found.interval) == ("lower", True, None, None)
    assert effect([0.5, 0.75], [0.75, 1.0]).effect == "unclear"  # two equal differences may be chance


def test_earlier_attempts_raise_the_bar():
    rng = np.random.default_rng(1)
    noise = stats.zscore(rng.normal(size=30), ddof=1)
    differences = noise - 2.3 / math.sqrt(30)  # p = 0.03
    assert effect(differences, [0] * 30).effect == "lower"
    assert effect(differences, [0] * 30, others=[0.4, 0.7]).effect == "unclear"


def test_flipping_the_prediction_flips_the_verdict(trained):
    spec, result, _ = trained
    first = judge(spec, result, None)
    flipped = spec.model_copy(update={"predict": "higher"})
    earlier = [Attempt(id=spec.id, verdict=first.verdict, p_value=first.comparison.p_value)]
    second = judge(flipped, result.model_copy(update={"spec_hash": flipped.hash}), None, earlier=earlier)
    assert (first.verdict, second.verdict) == ("supported", "refuted")
    assert judge(flipped, result, None).finding.endswith("the spec was changed after the run.")


def test_results_that_cannot_be_trusted_are_rejected(trained):
    spec, result, _ = trained
    floor = result.arms["baseline"].values["energy_floor"][0]
    cases = {
        "below the exact minimum": edited(spec, result, "baseline", energy=[floor - 2e-8] * 6),
        "lacks a value": edited(spec, result, "baseline", energy=[floor] * 5),
        "the summary gives": result.model_copy(update={"summary": result.summary | {"energy_error": 0.0001}}),
        "not the registered ones": result.model_copy(update={"seeds": [0, 1, 2, 3, 4, 9]}),
    }
    for words, forged in cases.items():
        verdict = judge(spec, forged, None)
        assert verdict.verdict == "rejected" and words in verdict.finding
    assert judge(spec, edited(spec, result, "baseline", energy=[floor - 5e-9] * 6), None).verdict == "supported"
    with pytest.raises(LedgerError, match="not a finite number"):
        arm_result("candidate", [0], [Trial({"error": math.nan})])


def test_recomputing_allows_for_rounding_and_for_nothing_more(trained):
    spec, result, parameters = trained
    errors = np.array(result.arms["candidate"].values["energy_error"])
    assert recomputed(spec, edited(spec, result, "candidate", energy_error=list(errors + 1e-11)), parameters).passed
    forged = edited(spec, result, "candidate", energy_error=list(errors + 1e-6 * np.eye(6)[4]))
    check = recomputed(spec, forged, parameters)
    assert "seed 4 of the candidate" in check.note and judge(spec, forged, check).verdict == "rejected"


def test_a_forged_count_of_evaluations_is_caught_by_training_again():
    spec, result, parameters = run(
        "optimizer", {"lattice": "chain:3"}, {"init": "small"}, metric="evaluations_to_target"
    )
    assert recomputed(spec, result, parameters).passed
    assert not recomputed(spec, edited(spec, result, "candidate", evaluations_to_target=[1, 1]), parameters).passed


def test_leakage_is_reported_and_text_stays_text():
    arms = {"ansatz": "uccsd", "budget": 2, "init": "uniform"}, {"budget": 2, "init": "uniform"}
    spec, result, _ = run("ansatz", {"molecule": "H2"}, *arms, hypothesis="<b>Bold</b> [claim](x)")
    report = pages(spec.id, spec, result, judge(spec, result, None))["report.md"]
    assert "baseline's state lies outside the problem's particle sector" in report and "<b>" not in report


@given(st.lists(st.floats(-1e90, 1e90), min_size=1, max_size=20), st.booleans())
def test_any_numbers_make_a_small_valid_chart(y, log):
    series = Series("a <b> & \x00", range(len(y)), y, [v - abs(v) / 2 for v in y], y)
    svg = chart([series], title="<t>", x_label="x", y_label="y", log_x=log, log_y=log)
    drawing = ElementTree.fromstring(svg)
    assert len(svg) < 6000 and "nan" not in svg and "a <b> & " in [text.text for text in drawing]


@pytest.mark.parametrize(
    ("family", "problem", "arms", "metric", "words"),
    [
        ("trotter", {"lattice": "chain:3", "noise": 0.1}, ({"steps": 8}, {"steps": 6}), None, "lost the state"),
        ("trotter", {"lattice": "chain:2"}, ({"method": "variational"}, {}), None, "made from the exact state"),
        ("ansatz", {"lattice": "chain:2"}, ({"layers": 3}, {"layers": 2}), None, "too easy"),
        ("ansatz", {"lattice": "chain:4"}, ({"layers": 1}, {"layers": 4}), "cnots", "also less accurate"),
    ],
)
def test_a_win_that_means_little_says_so(family, problem, arms, metric, words):
    spec, result, _ = run(family, problem, *arms, metric=metric)
    assert any(words in note for note in judge(spec, result, None).cautions)
