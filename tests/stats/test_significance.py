import random

import pytest
from scipy import stats

from posr_dspy.stats.chi_squared import chi_squared, clustered_chi_squared
from posr_dspy.stats.t_test import welch


@pytest.mark.parametrize("seed", range(10))
def test_welch_agrees_with_scipy_on_the_raw_samples(seed):
    rng = random.Random(seed)
    first, second = ([rng.gauss(mean, 1 + mean) for _ in range(rng.randint(2, 30))] for mean in (0, 2))
    ours, theirs = welch(first, second), stats.ttest_ind(first, second, equal_var=False)
    assert (ours.t, ours.df, ours.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval()))
    assert welch(second, first).d == pytest.approx(-ours.d)


def test_cohens_d_is_the_difference_in_pooled_deviations():
    test = welch([2, 4, 6], [1, 3, 5])
    assert test.d == pytest.approx(0.5)
    assert test.d_interval == pytest.approx((-1.125, 2.125), abs=1e-3)


@pytest.mark.parametrize(
    ("first", "second", "difference"),
    [([], [1, 2], None), ([3], [1, 2], 1.5), ([1, 1], [0, 0], 1), ([0.1 + 0.2, 0.3], [0.5, 0.5], -0.2)],
)
def test_samples_that_support_no_test_get_none(first, second, difference):
    test = welch(first, second)
    assert test.difference == pytest.approx(difference)
    assert test.t is test.p is test.d is test.interval is None


def test_the_papers_choice_of_goal_setting_does_not_differ():
    test = chi_squared((66, 27), (10, 5))
    assert test.chi_squared == pytest.approx(108 * (66 * 5 - 27 * 10) ** 2 / (93 * 15 * 76 * 32))
    assert (test.p, test.phi, test.odds_ratio) == pytest.approx((0.735, 0.033, 1.222), abs=1e-3)
    assert test.odds_ratio_interval == pytest.approx((0.38, 3.91), abs=0.01)


def test_an_empty_row_or_column_allows_no_test_but_an_empty_cell_does():
    assert chi_squared((0, 0), (3, 4)).p is chi_squared((5, 0), (3, 0)).p is None
    assert chi_squared((0, 0), (1, 3)).shares == (None, 0.25)
    test = chi_squared((0, 9), (5, 4))
    assert test.phi < 0 < test.odds_ratio < 1


def test_many_like_events_in_one_cluster_are_not_independent_evidence():
    first, second = [(100, 0), (1, 2), (2, 1)], [(0, 100), (2, 1), (1, 2)]
    assert chi_squared((103, 3), (3, 103)).p < 1e-30
    assert clustered_chi_squared([(50, 0), (0, 40), (30, 0)], [(0, 50), (40, 0), (0, 30)]).p > 0.3
    assert clustered_chi_squared(first, second).counts == ((103, 3), (3, 103))


def test_clusters_that_are_alike_give_the_plain_test_and_one_cluster_gives_none():
    assert clustered_chi_squared([(6, 3)] * 4, [(2, 4)] * 3) == chi_squared((24, 12), (6, 12))
    assert clustered_chi_squared([(60, 3), (0, 0)], [(2, 4)] * 3).p is None
