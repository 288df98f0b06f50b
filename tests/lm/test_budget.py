from concurrent.futures import ThreadPoolExecutor

import pytest

from posr_dspy.core.errors import BudgetError, UsageError
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.model import Model
from tests.lm_server import Say

# A reply token costs a cent, and the prompt nothing.
CENTS = {"price": (0, 10_000), "reply_tokens": 10}


def ask_many(model, count, threads):
    def ask(number):
        try:
            return bool(model(f"Number {number}?"))
        except BudgetError:
            return False

    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(ask, range(count)))


def test_concurrent_calls_use_the_cap_but_never_pass_it(lm_server):
    lm_server.answer = lambda request: Say("x" * 16, delay=0.02)
    model = Model(lm_server.settings(max_cost=0.52, **CENTS))
    assert ask_many(model, 30, threads=16) == len(lm_server.requests) == 9
    assert model.budget.spent == pytest.approx(lm_server.output_tokens / 100) == pytest.approx(0.45)


def test_a_server_that_bills_past_the_bound_is_believed(lm_server):
    lm_server.answer = lambda request: "x" * 156
    model = Model(lm_server.settings(max_cost=1, **CENTS))
    assert ask_many(model, 9, threads=1) == 2
    assert model.budget.spent == pytest.approx(0.8)


def test_a_cap_refuses_a_model_without_a_price(lm_server):
    with pytest.raises(UsageError, match="--price"):
        Model(lm_server.settings("openai/unlisted", max_cost=5))
    with pytest.raises(UsageError, match="--price"):
        Model(lm_server.settings("openai/unlisted"), Budget(5))


def test_cached_replies_need_no_money(lm_server):
    Model(lm_server.settings())("Hello?")
    assert Model(lm_server.settings(max_cost=0))("Hello?")
    with pytest.raises(BudgetError, match="--max-cost"):
        Model(lm_server.settings(max_cost=0))("Something else?")
    assert len(lm_server.requests) == 1


def test_the_ledger_counts_a_call_that_never_came_back(tmp_path):
    budget = Budget(1, ledger=tmp_path / "ledger")
    assert budget.reserve(0.5)
    budget.settle(0.5, 0.2)
    assert budget.reserve(0.5)
    assert not budget.reserve(0.5)
    resumed = Budget(1, spent=0.1, ledger=tmp_path / "ledger")
    assert resumed.spent == pytest.approx(0.8)
    with pytest.raises(BudgetError):
        resumed.reserve(0.5)


@pytest.mark.parametrize("damage", ["oops", "nan"])
def test_a_damaged_ledger_is_not_taken_for_nothing_spent(tmp_path, damage):
    (tmp_path / "ledger").write_text(f"0.5\n{damage}\n")
    with pytest.raises(BudgetError, match="damaged"):
        Budget(1, ledger=tmp_path / "ledger")
