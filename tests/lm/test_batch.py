"""Batch files and dry runs, which take the same path as live calls."""

import json

import pytest

from posr_dspy.core.errors import InputError, OutputError
from posr_dspy.lm.batch import write_batch
from posr_dspy.lm.cache import cache_folder
from posr_dspy.lm.errors import AwaitingBatch, ReplyError, UnansweredError
from posr_dspy.lm.model import Model
from posr_dspy.programs.program import load_program
from tests.lm_server import Say, answer_batch, gold_answer
from tests.synthetic import make_lesson

LESSON = make_lesson(1)


def run(model, method="joint"):
    with model.active():
        return load_program(method)(transcript=LESSON.transcript, reference=LESSON.reference).segmentation


def batch_round(server, folder, results=(), answer=None, method="joint"):
    """Write the open requests and answer them. Returns the output files so far, and the requests."""
    requests, new = folder / "requests.jsonl", folder / f"results{len(results)}.jsonl"
    model = Model(server.settings(batch_out=requests, batch_in=results))
    with pytest.raises(AwaitingBatch):
        run(model, method)
    write_batch(requests, model.requests * 2)
    answer_batch(requests, new, answer or gold_answer([LESSON]))
    return (*results, new), [json.loads(line) for line in requests.read_text().splitlines()]


@pytest.mark.parametrize("method", ["joint", "review"])
def test_the_file_holds_exactly_what_would_be_sent_and_costs_half(lm_server, tmp_path, method):
    results, (request,) = batch_round(lm_server, tmp_path, method=method)
    batched = Model(lm_server.settings(batch_in=results))
    answer = run(batched, method)
    assert not lm_server.requests
    assert not cache_folder().exists()

    lm_server.answer = gold_answer([LESSON])
    live = Model(lm_server.settings())
    assert run(live, method) == answer
    assert (request["method"], request["url"]) == ("POST", "/v1/chat/completions")
    assert [request["body"]] == lm_server.requests
    assert batched.usage.cost == pytest.approx(live.usage.cost / 2)


def test_two_stages_take_two_rounds(lm_server, tmp_path):
    results, first = batch_round(lm_server, tmp_path, method="lm+lm")
    results, second = batch_round(lm_server, tmp_path, results, method="lm+lm")
    assert (len(first), len(second)) == (1, len(LESSON.gold.segments))
    assert run(Model(lm_server.settings(batch_in=results)), "lm+lm") == LESSON.gold


def test_a_bad_reply_fails_until_its_corrective_request_is_answered(lm_server, tmp_path):
    results, _ = batch_round(lm_server, tmp_path, answer=lambda request: Say(finish_reason="length"))
    with pytest.raises(ReplyError, match=r"cut off.*--batch-out"):
        run(Model(lm_server.settings(batch_in=results)))
    results, (retry,) = batch_round(lm_server, tmp_path, results)
    assert "cut off" in retry["body"]["messages"][-1]["content"]
    assert run(Model(lm_server.settings(batch_in=results))) == LESSON.gold


def test_a_failed_request_is_never_sent_live_instead(lm_server, tmp_path):
    results, _ = batch_round(lm_server, tmp_path, answer=lambda request: Say(status=500))
    expired = {"custom_id": "posr-0", "response": None, "error": {"code": "batch_expired"}}
    results[0].write_text(f"\ufeff{results[0].read_text()}\r\n{json.dumps(expired)}\r\n", encoding="utf-8")
    with pytest.raises(UnansweredError):
        run(Model(lm_server.settings(batch_in=results)))
    assert not lm_server.requests


def test_mixing_up_the_two_files_loses_nothing(lm_server, tmp_path):
    (results,), _ = batch_round(lm_server, tmp_path)
    with pytest.raises(InputError, match=r"line 1.*not the file of requests"):
        Model(lm_server.settings(batch_in=[tmp_path / "requests.jsonl"]))
    with pytest.raises(InputError, match="--batch-in"):
        Model(lm_server.settings(batch_in=[tmp_path / "absent.jsonl"]))
    paid_for = results.read_bytes()
    with pytest.raises(OutputError):
        write_batch(results, [])
    assert results.read_bytes() == paid_for


@pytest.mark.parametrize(("method", "calls"), [("review", 1), ("joint", 1), ("lm+lm", 2)])
def test_a_dry_run_prices_every_stage_and_calls_nothing(lm_server, method, calls):
    model = Model(lm_server.settings(dry_run=True))
    run(model, method)
    assert model.usage.calls >= calls
    assert model.usage.input_tokens > sum(len(line.text.split()) for line in LESSON.transcript.lines)
    assert model.usage.cost > 0
    assert not lm_server.requests
    assert not cache_folder().exists()
