"""--lm-config and the other options that choose a model."""

import argparse
import re
import time
from pathlib import Path

import pytest

from posr_dspy.cli.lm_options import add_lm_options, model_settings
from posr_dspy.core.errors import BudgetError, InputError, ModelError, UsageError
from posr_dspy.lm import pace
from posr_dspy.lm.model import Model
from tests.lm_server import TOO_LONG, LMServer, Say

CONFIG = """
model_list:
  - model_name: main
    litellm_params: {{model: openai/gpt-4o-mini, api_base: "{main}", api_key: os.environ/MAIN_KEY{more}}}
  - model_name: spare
    litellm_params: {{model: openai/unlisted, api_base: "{spare}", api_key: spare-secret}}
    model_info: {{{price}}}
{routing}
"""
PRICE = "input_cost_per_token: 0.0, output_cost_per_token: 1e-3"
FALLBACK = "router_settings: {fallbacks: [{main: [spare]}]}"


def parse(*options):
    parser = argparse.ArgumentParser()
    add_lm_options(parser, batch=True)
    return model_settings(parser.parse_args(list(map(str, options))))


@pytest.fixture
def spare():
    with LMServer(answer=lambda request: "From the spare.") as server:
        yield server


@pytest.fixture
def configure(tmp_path, lm_server, spare, monkeypatch):
    monkeypatch.setenv("MAIN_KEY", "main-secret")

    def configure(*options, routing="", more="", price=PRICE):
        text = CONFIG.format(main=lm_server.url, spare=spare.url, routing=routing, more=more, price=price)
        (tmp_path / "models.yaml").write_text(text)
        return parse("--lm-config", tmp_path / "models.yaml", *options)

    return configure


def test_the_first_model_is_the_default_and_its_key_comes_from_the_environment(configure, lm_server, spare):
    settings = configure(more=", temperature: 0.3, max_tokens: 77")
    Model(settings)("Hello?")
    assert (lm_server.keys, spare.keys) == (["Bearer main-secret"], [])
    assert (lm_server.requests[0]["temperature"], lm_server.requests[0]["max_tokens"]) == (0.3, 77)
    assert "secret" not in repr(settings)


def test_an_alias_names_a_model(configure):
    settings = configure("--lm", "cheap", routing="router_settings: {model_group_alias: {cheap: spare}}")
    assert Model(settings)("Hello?") == ["From the spare."]


@pytest.mark.parametrize(
    ("routing", "failure", "tries"),
    [
        (FALLBACK, Say(status=500), 2),
        (FALLBACK, Say(status=401), 1),
        ("litellm_settings: {fallbacks: [{'*': [spare]}], num_retries: 3}", Say(status=429), 4),
        ("litellm_settings: {default_fallbacks: [spare], num_retries: 0}", Say(status=503), 1),
        ("router_settings: {context_window_fallbacks: [{main: [spare]}]}", TOO_LONG, 1),
    ],
)
def test_a_fallback_answers_at_its_own_price(configure, lm_server, spare, routing, failure, tries):
    lm_server.answer = lambda request: failure
    model = Model(configure(routing=routing))
    assert model("Hello?") == ["From the spare."]
    assert (len(lm_server.requests), spare.keys) == (tries, ["Bearer spare-secret"])
    assert model.usage.cost == pytest.approx(spare.output_tokens / 1000)


def test_fallbacks_in_a_circle_end(configure, lm_server, spare):
    lm_server.answer = spare.answer = lambda request: Say(status=401)
    with pytest.raises(ModelError, match="fallbacks failed too"):
        Model(configure(routing="router_settings: {fallbacks: [{main: [spare]}, {spare: [main]}]}"))("Hello?")


def test_the_cap_covers_fallbacks(configure, lm_server, spare):
    lm_server.answer = lambda request: Say(status=500)
    with pytest.raises(BudgetError):
        Model(configure("--max-cost", 1, routing=FALLBACK))("Hello?")
    assert not spare.requests
    with pytest.raises(UsageError, match="unknown"):
        Model(configure("--max-cost", 1, routing=FALLBACK, price=""))


@pytest.mark.parametrize("limit", ["rpm: 2", "tpm: 25"])
def test_a_rate_limit_delays_calls_and_fails_none(configure, monkeypatch, limit):
    monkeypatch.setattr(pace, "PERIOD", 0.3)
    model = Model(configure(more=f", {limit}"))
    started = time.monotonic()
    for number in range(5):
        model(f"Number {number}?")
    assert time.monotonic() - started >= 0.6


def test_the_fingerprint_follows_the_answers_and_not_the_key(configure, monkeypatch):
    first = configure().fingerprint
    monkeypatch.setenv("MAIN_KEY", "another")
    assert configure(more=", rpm: 9").fingerprint == first
    assert configure(more=", temperature: 1").fingerprint != first != configure(routing=FALLBACK).fingerprint


def test_mistakes_in_a_configuration_are_named(configure, monkeypatch):
    with pytest.raises(UsageError, match="Use one of: main, spare"):
        configure("--lm", "mian")
    with pytest.raises(UsageError, match="'spar'"):
        configure(routing="router_settings: {fallbacks: [{main: [spar]}]}")
    with pytest.raises(UsageError, match="rpm"):
        Model(configure(more=", rpm: many"))
    monkeypatch.delenv("MAIN_KEY")
    with pytest.raises(UsageError, match="MAIN_KEY"):
        Model(configure())


@pytest.mark.parametrize(
    "text",
    [
        "",
        "api_key: [secret",
        "model_list: secret",
        "model_list: [{model_name: a, litellm_params: {k: secret}}]",
    ],
)
def test_a_bad_file_is_refused_without_being_quoted(tmp_path, text):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=r"bad\.yaml") as raised:
        parse("--lm-config", tmp_path / "bad.yaml")
    assert "secret" not in str(raised.value).removeprefix(str(tmp_path))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--api-base http://localhost/v1", "--lm"),
        ("--batch-out a.jsonl", "--lm"),
        ("--lm openai/a --api-base localhost:8080", "http://"),
        ("--lm openai/a --max-cost -1", "--max-cost"),
        ("--lm openai/a --max-cost nan", "--max-cost"),
        ("--lm openai/a --context-tokens 0", "--context-tokens"),
        ("--lm openai/a --dry-run --batch-out a.jsonl", "--dry-run"),
        ("--lm openai/a --batch-in a.jsonl --batch-out a.jsonl", "overwrite"),
    ],
)
def test_options_that_make_no_sense_are_refused(options, named):
    with pytest.raises(UsageError, match=named):
        parse(*options.split())


def test_the_configuration_in_the_manual_is_understood(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "language-models.md").read_text(encoding="utf-8")
    (tmp_path / "models.yaml").write_text(re.search(r"```yaml\n(.*?)```", page, re.S)[1])
    model = Model(parse("--lm-config", tmp_path / "models.yaml", "--dry-run", "--max-cost", 5))
    model("Hello?")
    assert model.usage.cost > 0
