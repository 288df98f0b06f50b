"""Failures of a server, seen through real litellm."""

import copy
import logging
import pickle
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import dspy
import pytest

from posr_dspy.core.errors import ModelError, UsageError
from posr_dspy.lm import client, outage
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from tests.lm_server import TOO_LONG, LMServer, Say


@pytest.mark.parametrize("status", [429, 500, 502, 503])
def test_a_passing_failure_is_retried_and_costs_nothing(lm_server, status):
    lm_server.script = [Say(status=status), Say(status=status), "Fine."]
    model = Model(lm_server.settings())
    assert model("Hello?") == ["Fine."]
    assert (len(lm_server.requests), model.usage.calls) == (3, 1)
    assert model.budget.spent == pytest.approx(model.usage.cost)


def test_waits_grow_and_follow_retry_after(lm_server, monkeypatch):
    waits = []
    monkeypatch.setattr(client, "FIRST_WAIT", 1.0)
    monkeypatch.setattr(client, "time", type("Clock", (), {"sleep": waits.append}))
    lm_server.script = [Say(status=429, headers={"Retry-After": "30"}), *[Say(status=500)] * 9]
    with pytest.raises(ModelError, match="kept failing"):
        Model(lm_server.settings())("Hello?")
    assert len(lm_server.requests) == 5
    assert waits[0] == 30
    assert 1 <= waits[1] <= 2 <= waits[2] <= 4 <= waits[3] <= 8


def test_a_timeout_is_retried_and_counted_as_billed(lm_server):
    lm_server.answer = lambda request: Say(delay=30)
    model = Model(lm_server.settings(timeout=0.2, retries=1, price=(0, 1000), reply_tokens=10))
    with pytest.raises(ModelError, match="did not answer in time"):
        model("Hello?")
    assert model.budget.spent == pytest.approx(2 * 0.01)


@pytest.mark.parametrize(
    ("say", "error", "advice"),
    [
        (Say(status=401), ModelError, "key"),
        (Say(status=404), ModelError, "was not found"),
        (Say(status=400), ModelError, "refused the request"),
        (Say("Your request was rejected as a result of the safety system.", 400), ReplyError, "filter"),
        (TOO_LONG, ContextError, "too long"),
        (Say("Once upon", finish_reason="length"), ReplyError, "cut off"),
    ],
)
def test_a_lasting_failure_is_explained_at_once(lm_server, say, error, advice):
    lm_server.script = [say]
    with pytest.raises(error, match=advice):
        Model(lm_server.settings())("Hello?")
    assert len(lm_server.requests) == 1


def test_a_server_that_has_stopped_is_named_as_unreachable():
    with LMServer() as server:
        settings = server.settings(cache=False)
    with pytest.raises(ModelError, match="could not be reached"):
        Model(settings)("Hello?")


@pytest.mark.parametrize(("status", "sent"), [(401, 3), (404, 3), (400, 6), (500, 6)])
def test_a_job_gives_up_on_a_server_unless_the_prompts_may_be_to_blame(lm_server, monkeypatch, status, sent):
    lm_server.script = [Say(status=status)] * sent
    model, messages = Model(lm_server.settings(retries=0, cache=False)), set()
    for _ in range(6):
        with pytest.raises(ModelError) as raised:
            model("Hello?")
        messages.add(str(raised.value))
    assert (len(lm_server.requests), len(messages)) == (sent, 1)
    assert Model(model.settings)("Another job?")
    monkeypatch.setattr(outage, "PAUSE", 0)
    assert model("Later?")


def test_a_key_that_is_set_later_is_used(lm_server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    Model(lm_server.settings())("One?")
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    Model(lm_server.settings())("Two?")
    assert lm_server.keys[1] == "Bearer made-up"


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_what_a_server_echoes_reaches_no_message_or_log(lm_server, status, capfd, caplog):
    private = "Priya " + "said so"
    lm_server.answer = lambda request: Say(private, status=status)
    with caplog.at_level(logging.INFO), pytest.raises(ModelError) as raised:
        Model(lm_server.settings(retries=1))(private)
    assert private not in "".join(
        [*traceback.format_exception(raised.value), *capfd.readouterr(), caplog.text]
    )


def test_tokens_are_priced_from_litellms_table_or_as_given(lm_server):
    listed, given = Model(lm_server.settings()), Model(lm_server.settings(price=(2, 10), cache=False))
    listed("Hello? " * 100), given("Hello? " * 100)
    sent, received = lm_server.input_tokens / 2, lm_server.output_tokens / 2
    assert (listed.usage.input_tokens, listed.usage.output_tokens) == (sent, received)
    assert listed.usage.cost == pytest.approx((sent * 0.15 + received * 0.6) / 1e6)
    assert given.usage.cost_per_100(1) == pytest.approx((sent * 2 + received * 10) / 1e4)


def test_an_unknown_price_is_unknown(lm_server):
    model = Model(lm_server.settings("openai/unlisted"))
    model("Hello?")
    assert model.usage.cost is None
    assert "unknown" in model.usage.describe(1)


def test_a_bare_name_with_an_address_means_an_openai_compatible_server(lm_server):
    Model(lm_server.settings("my-own-model"))("Hello?")
    assert lm_server.requests[0]["model"] == "my-own-model"


def test_a_missing_provider_or_key_is_refused_before_any_call(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(UsageError, match="PROVIDER/MODEL"):
        Model("no-such-model")
    with pytest.raises(UsageError, match="OPENAI_API_KEY"):
        Model("openai/gpt-4o-mini")


def test_a_thinking_model_gets_room_to_think_and_no_temperature(lm_server):
    Model(lm_server.settings("openai/o3-mini"))("Hello?")
    assert lm_server.requests[0]["max_completion_tokens"] >= 16000
    assert not {"temperature", "max_tokens"} & lm_server.requests[0].keys()


def test_optimisers_copies_and_samples_count_with_the_original(lm_server):
    lm_server.answer = lambda request: "<answer>yes</answer>"
    model = Model(pickle.loads(pickle.dumps(lm_server.settings())))
    with dspy.context(lm=copy.deepcopy(model.copy(temperature=1.0, rollout_id=3))):
        for _ in range(2):
            assert (
                dspy.Predict("question -> answer", n=2)(question="Is it?").completions.answer == ["yes"] * 2
            )
    assert (len(lm_server.requests), model.usage.calls, model.usage.cached_calls) == (2, 4, 2)


def test_threads_call_at_the_same_time(lm_server):
    def answer(request):
        deadline = time.monotonic() + 60
        while lm_server.peak < 16 and time.monotonic() < deadline:
            time.sleep(0.01)
        return "Fine."

    lm_server.answer = answer
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(Model(lm_server.settings()), [f"Number {n}?" for n in range(16)]))
    assert lm_server.peak == 16


@pytest.mark.parametrize(
    ("settings", "context"),
    [
        ({"name": "ollama_chat/anything"}, 8192),
        ({"name": "ollama_chat/anything", "context_tokens": 32768}, 32768),
        ({"name": "openai/anything", "api_base": "http://localhost:11434/v1"}, 4096),
    ],
)
def test_ollama_is_never_sent_more_than_it_would_keep(settings, context):
    model = Model(ModelSettings(**settings, dry_run=True))
    assert model.facts.context_tokens == context
    with pytest.raises(ContextError):
        model("word " * context)
