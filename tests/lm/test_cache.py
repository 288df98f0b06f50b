import os

import pytest

from posr_dspy.lm.cache import cache_folder
from posr_dspy.lm.errors import ReplyError
from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from tests.lm_server import LMServer, Say


def test_a_repeated_question_is_paid_once(lm_server):
    first, second = Model(lm_server.settings()), Model(lm_server.settings())
    assert first("Hello?") == second("Hello?")
    assert len(lm_server.requests) == 1
    assert (second.usage.cost, second.usage.paid) == (first.usage.paid, 0)


def test_two_servers_with_one_model_name_share_nothing(lm_server):
    lm_server.script = ["Here."]
    with LMServer("There.") as other:
        assert [Model(server.settings())("Where?") for server in (lm_server, other)] == [
            ["Here."],
            ["There."],
        ]


def test_an_endpoint_in_the_environment_counts_too(lm_server, monkeypatch):
    lm_server.script = ["Here."]
    with LMServer("There.") as other:
        for server, reply in [(lm_server, "Here."), (other, "There.")]:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            assert Model(ModelSettings(name="openai/gpt-4o-mini"))("Where?") == [reply]


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
def test_the_cache_is_private_and_holds_no_prompt(lm_server):
    Model(lm_server.settings())("Priya said so")
    (file,) = cache_folder().iterdir()
    assert (cache_folder().stat().st_mode & 0o777, file.stat().st_mode & 0o777) == (0o700, 0o600)
    assert "Priya" not in file.read_text()


def test_without_the_cache_nothing_is_written(lm_server):
    Model(lm_server.settings(cache=False))("Hello?")
    assert not cache_folder().exists()


def test_a_damaged_entry_is_asked_again(lm_server):
    Model(lm_server.settings())("Hello?")
    next(cache_folder().iterdir()).write_text("{")
    Model(lm_server.settings())("Hello?")
    assert len(lm_server.requests) == 2


def test_a_cache_that_cannot_be_written_loses_no_reply(lm_server):
    cache_folder().parent.write_text("a file in the way")
    assert Model(lm_server.settings())("Hello?")


@pytest.mark.parametrize("replay", [False, True])
def test_only_a_replay_keeps_a_bad_reply(lm_server, tmp_path, replay):
    lm_server.answer = lambda request: Say("Once upon", finish_reason="length")
    for _ in range(2):
        with pytest.raises(ReplyError):
            Model(lm_server.settings(replay_folder=tmp_path / "replay" if replay else None))("Hello?")
    assert len(lm_server.requests) == (1 if replay else 2)
    assert not cache_folder().exists()
