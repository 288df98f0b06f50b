from math import log, sqrt

import pytest

from posr_dspy.stats.log_odds import log_odds

FIRST, SECOND = {"say": 8, "next": 2}, {"say": 1, "next": 6, "done": 3}


def test_the_formula_with_the_pooled_counts_as_prior():
    top, *_ = log_odds(FIRST, SECOND)
    delta = log(17 / 13) - log(10 / 20)
    assert (top.term, top.first_count, top.second_count) == ("say", 8, 1)
    assert (top.log_odds, top.z) == pytest.approx((delta, delta / sqrt(1 / 17 + 1 / 10)))


def test_swapping_the_groups_turns_the_signs():
    turned = {odds.term: -odds.z for odds in log_odds(SECOND, FIRST)}
    assert {odds.term: odds.z for odds in log_odds(FIRST, SECOND)} == pytest.approx(turned)


def test_a_stronger_prior_shrinks_the_odds_and_drops_terms_that_it_lacks():
    shrunk = log_odds(FIRST, SECOND, prior={"say": 900, "next": 800})
    assert [odds.term for odds in shrunk] == ["say", "next"]
    assert 0 < shrunk[0].log_odds < 0.05


@pytest.mark.parametrize(("first", "second"), [({}, SECOND), (FIRST, {}), ({"say": 2}, {"say": 1})])
def test_there_are_no_odds_without_two_groups_and_two_terms(first, second):
    assert log_odds(first, second) == []
