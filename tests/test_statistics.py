import math

import numpy as np
import pytest
from scipy import stats

from harlcli.analysis.statistics import (
    Estimate,
    compare,
    estimate,
    holm,
    paired_difference,
    unpaired_difference,
)
from harlcli.analysis.tables import plus_minus

REPEATS = 4000
SLACK = 4 * math.sqrt(0.05 * 0.95 / REPEATS)  # four standard errors of a simulated rate


def test_an_interval_worked_by_hand():
    # Mean 3, variance 2.5, and t(0.975, 4) = 2.7764 from the tables.
    half = 2.7764 * math.sqrt(2.5 / 5)
    assert estimate([1, 2, 3, 4, 5]) == pytest.approx((3, 3 - half, 3 + half, 5), abs=1e-4)


@pytest.mark.parametrize("n", [2, 3, 25, 1000])
def test_intervals_and_tests_agree_with_scipy(n):
    rng = np.random.default_rng(n)
    ours, theirs, longer = rng.normal(1, 2, n), rng.normal(0, 1, n), rng.normal(0, 5, 2 * n + 1)
    assert estimate(ours)[1:3] == pytest.approx(stats.ttest_1samp(ours, 0).confidence_interval())
    for found, truth in [
        (paired_difference(ours, theirs), stats.ttest_rel(ours, theirs)),
        (unpaired_difference(ours, longer), stats.ttest_ind(ours, longer, equal_var=False)),
    ]:
        assert found.p == pytest.approx(truth.pvalue, rel=1e-9, abs=0)
        assert found.estimate[1:3] == pytest.approx(truth.confidence_interval())


def test_one_trial_has_no_interval_and_no_test():
    assert estimate([7]) == pytest.approx((7, math.nan, math.nan, 1), nan_ok=True)
    assert math.isnan(estimate([]).mean)
    for found in (paired_difference([7], [5]), unpaired_difference([7], [4, 6])):
        assert found.estimate.mean == 2
        assert math.isnan(found.p) and math.isnan(found.estimate.low)


@pytest.mark.parametrize("difference", [paired_difference, unpaired_difference])
def test_samples_without_spread(difference):
    assert difference([3, 3], [3, 3]).p == 1
    assert difference([4, 4], [3, 3])[:2] == ((1, 1, 1, 2), 0)


def test_trials_are_paired_by_key_and_never_dropped():
    ours = {"a": 1.0, "b": 12.0, "c": 23.0}
    paired = compare(ours, {"c": 20.0, "a": 0.0, "b": 10.0})
    assert paired.paired and paired.estimate == estimate([1, 2, 3])
    unpaired = compare(ours, {"a": 0.0, "b": 10.0})
    assert not unpaired.paired and unpaired.estimate.mean == 12 - 5


def test_holm_worked_by_hand():
    # In order: 4 × 0.005, 3 × 0.01, 2 × 0.03, and 1 × 0.04, which is raised to the one before.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, math.nan, 0.7]) == pytest.approx([1, math.nan, 1], nan_ok=True)
    assert holm([]) == []


@pytest.mark.parametrize(
    "interval",
    [
        lambda rng: estimate(rng.normal(2, 3, 4)),
        lambda rng: estimate(rng.gamma(4, 0.5, 100)),
        lambda rng: (
            paired_difference(
                (shared := rng.normal(0, 50, 6)) + rng.normal(2, 1, 6), shared
            ).estimate
        ),
        lambda rng: unpaired_difference(rng.normal(2, 5, 8), rng.normal(0, 1, 30)).estimate,
    ],
    ids=["few trials", "skewed", "paired", "unequal spreads"],
)
def test_intervals_cover_the_truth_95_times_in_100(interval):
    rng = np.random.default_rng(0)
    found = [interval(rng) for _ in range(REPEATS)]
    assert np.mean([low <= 2 <= high for _, low, high, _ in found]) == pytest.approx(
        0.95, abs=SLACK
    )


def test_holm_holds_false_discoveries_to_one_family_in_twenty():
    families = np.random.default_rng(0).uniform(size=(REPEATS, 10))
    assert np.mean([min(holm(p)) < 0.05 for p in families]) == pytest.approx(0.05, abs=SLACK)


@pytest.mark.parametrize(
    ("found", "text"),
    [
        (Estimate(103.234, 102.0, 104.468, 9), "103.2 ± 1.2"),
        (Estimate(0.0012345, 0.0011, 0.001369, 9), "0.00123 ± 0.00013"),
        (Estimate(5123.4, 4800, 5446.8, 9), "5123 ± 323"),
        (Estimate(97.26, math.nan, math.nan, 1), "97.26"),
    ],
)
def test_digits_follow_the_interval(found, text):
    assert plus_minus(found) == text
