"""Comparing two arms over paired seeds."""

import hashlib
import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ledger.experiments.family import ROUNDING, Metric
from ledger.records.experiment import Comparison

ALPHA = 0.05
#: With fewer seeds, a metric that takes few values can give the same difference on all of them by chance.
SEEDS_FOR_CONSTANT_DIFFERENCE = 6
#: Fewer seeds have too few sign patterns to give a small p value, and with more the t test does as well.
PERMUTED_SEEDS = range(10, 501)
PERMUTATIONS = 9999

Floats = NDArray[np.float64]


def compare(
    name: str,
    metric: Metric,
    candidate: Sequence[float],
    baseline: Sequence[float],
    smallest: float,
    other_p_values: Sequence[float] = (),
) -> Comparison:
    """A two-sided paired test of the mean, corrected for the other tests of the same question.

    An effect needs both a corrected p below ALPHA and a mean difference of at least `smallest`. Where the seeds agree
    to within the metric's resolution there is nothing to test, and the size alone decides.
    """
    differences = [a - b for a, b in zip(candidate, baseline, strict=True)]
    mean = fmean(differences)
    resolution = max(metric.resolution, ROUNDING * max(map(abs, [*candidate, *baseline])))
    smallest = max(smallest, resolution)

    def constant(values: Sequence[float]) -> bool:
        return max(values) - min(values) <= resolution

    settled = constant(candidate) and constant(baseline)
    deterministic = settled or (constant(differences) and len(differences) >= SEEDS_FOR_CONSTANT_DIFFERENCE)
    large = abs(mean) > resolution and abs(mean) >= smallest * (1 - ROUNDING)
    interval = p_value = corrected = None
    real, small = deterministic, deterministic and not large
    if not deterministic and constant(differences):
        small = abs(mean) <= resolution
    elif not deterministic:
        test = _permutation_test if len(differences) in PERMUTED_SEEDS else _t_test
        p_value, low, high = test(np.array(differences))
        interval = low, high
        corrected = adjusted([p_value, *other_p_values])[0]
        real, small = corrected < ALPHA, -smallest < low and high < smallest
    effect: Literal["lower", "higher", "none", "unclear"] = "none" if small else "unclear"
    if real and large:
        effect = "lower" if mean < 0 else "higher"
    return Comparison(
        metric=name,
        candidate=fmean(candidate),
        baseline=fmean(baseline),
        difference=mean,
        interval=interval,
        effect_size=None if settled else mean / math.sqrt(np.var([candidate, baseline], axis=1, ddof=1).mean()),
        p_value=p_value,
        adjusted_p_value=corrected,
        smallest_effect=smallest,
        deterministic=deterministic,
        lower_seeds=sum(difference < -resolution for difference in differences),
        higher_seeds=sum(difference > resolution for difference in differences),
        effect=effect,
    )


def _t_test(differences: Floats) -> tuple[float, float, float]:
    """Student's p value and interval. `scipy.stats` has it too, but takes a second to load."""
    from scipy.special import stdtr, stdtrit

    freedom, mean = len(differences) - 1, differences.mean()
    error = differences.std(ddof=1) / math.sqrt(len(differences))
    margin = error * stdtrit(freedom, 1 - ALPHA / 2)
    return float(2 * stdtr(freedom, -abs(mean) / error)), float(mean - margin), float(mean + margin)


@lru_cache(maxsize=4)
def _swaps(seeds: int) -> tuple[Floats, Floats]:
    """A row of zeros and ones for each permutation that swaps any seed, and how many it swaps.

    They come from a hash, so that no library's version changes them.
    """
    stream = hashlib.shake_128(b"swaps").digest(PERMUTATIONS * seeds)
    swapped = (np.frombuffer(stream, np.uint8).reshape(PERMUTATIONS, seeds) & 1).astype(float)
    swapped = np.asfortranarray(swapped[swapped.any(axis=1)])
    return swapped, swapped.sum(axis=1)


def _permutation_test(differences: Floats) -> tuple[float, float, float]:
    """The p value from swapping the arms on random seeds, and the interval of the shifts that it would not reject.

    Unlike the t test, it is not blinded by one seed that is stuck far away. A swap lowers the mean exactly when the
    swapped seeds' own mean is positive, so the interval's ends are quantiles of those means (Hartigan 1969).
    """
    swapped, counts = _swaps(len(differences))
    sums, tie = swapped @ differences, 1e-14 * np.abs(differences).sum()
    unchanged = 1 + PERMUTATIONS - len(sums)  # the data themselves, and the permutations that swap nothing
    as_extreme = unchanged + min(np.count_nonzero(sums <= tie), np.count_nonzero(sums >= -tie))
    means, rank = np.sort(sums / counts), round(ALPHA / 2 * (PERMUTATIONS + 1)) - unchanged
    return min(1.0, 2 * int(as_extreme) / (PERMUTATIONS + 1)), float(means[rank - 1]), float(means[-rank])


def adjusted(p_values: Sequence[float]) -> list[float]:
    """The p values of tests that are read together, corrected by the method of Benjamini and Hochberg (1995)."""
    corrected, least = {}, 1.0
    for rank, p_value in reversed(list(enumerate(sorted(p_values), 1))):
        corrected[p_value] = least = min(least, p_value * len(p_values) / rank)
    return [corrected[p_value] for p_value in p_values]
