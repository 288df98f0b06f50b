import numpy as np
import pytest
from scipy import stats

from posr_dspy.stats.bootstrap import Estimate, bootstrap_mean, paired_difference


def test_the_interval_is_scipys_percentile_interval_and_repeats():
    values = np.random.default_rng(1).exponential(size=300)
    found = bootstrap_mean(values)
    expected = stats.bootstrap([values], np.mean, method="percentile").confidence_interval
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.015)
    assert (found.mean, found.sd) == pytest.approx((values.mean(), stats.tstd(values)))
    assert bootstrap_mean(values) == found


def test_pairing_finds_a_small_steady_gain_among_large_differences_between_lessons():
    random = np.random.default_rng(2)
    lessons = random.uniform(0, 1, 40)
    noise = random.normal(0, 0.01, 40)
    assert paired_difference(lessons + noise + 0.02, lessons).excludes_zero
    assert not paired_difference(lessons + noise - noise.mean(), lessons).excludes_zero


def test_one_value_has_no_interval():
    assert bootstrap_mean([0.5]) == Estimate(0.5, None, None, None, 1)
    assert not bootstrap_mean([0.5]).excludes_zero


def test_samples_that_have_no_mean_or_no_pairs_are_refused():
    with pytest.raises(ValueError, match="at least one"):
        bootstrap_mean([])
    with pytest.raises(ValueError, match="one length"):
        paired_difference([1, 2], [1])
