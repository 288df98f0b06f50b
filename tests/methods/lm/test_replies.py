"""Replies are untrusted."""

import json
import random

import dspy
import pytest

from posr_dspy.core.errors import ModelError, UsageError
from posr_dspy.lm.cache import cache_folder
from posr_dspy.lm.errors import ReplyError
from posr_dspy.lm.library import load_litellm
from posr_dspy.lm.model import Model
from posr_dspy.methods.lm.answers import Discussion, Labels, read_segments
from posr_dspy.programs.program import load_program
from tests.lm_server import TOO_LONG, Say, gold_answer, prompt_of
from tests.methods.lm.support import LESSON, SIGNATURES, predict


def segments(*starts):
    return json.dumps({"segments": [{"line": line, "label": label} for line, label in starts]})


BAD = {
    "cut off, though it parses": (Say(segments((0, "1")), finish_reason="length"), "cut off"),
    "cut off without saying so": (segments((0, "1"), (9, "2"))[:-2], "not one JSON"),
    "prose": ("Priya talked about trains.", "not one JSON"),
    "empty": ("", "not one JSON"),
    "two answers": (segments((0, "1")) + segments((0, "2")), "not one JSON"),
    "a second answer that is cut off": (segments((0, "1")) + segments((0, "2"))[:-2], "not one JSON"),
    "endlessly nested": ('{"segments": ' + "[" * 100_000 + "}", "not one JSON"),
    "another field": ('{"Priya": []}', "field required"),
    "no segments": (segments(), "must start at line 0"),
    "no start": (segments((4, "1")), "must start at line 0"),
    "unknown id": (segments((0, "Priya")), "neither an item's id"),
    "no label": (segments((0, None)), "valid string"),
    "past the end": (segments((0, "1"), (len(LESSON.transcript), "2")), "outside 0 to"),
    "negative": (segments((-1, "1"), (0, "2")), "outside 0 to"),
    "fractional": (segments((0, "1"), (2.5, "2")), "valid integer"),
    "out of order": (segments((0, "1"), (9, "2"), (4, "3")), "must rise"),
}


@pytest.mark.parametrize(("reply", "reason"), BAD.values(), ids=BAD)
def test_a_bad_reply_gets_one_retry_with_the_reason_and_is_never_cached(lm_server, reply, reason):
    lm_server.answer = lambda request: reply
    with pytest.raises(ReplyError, match=reason) as raised:
        predict(lm_server.settings(), "joint")
    first, second = map(prompt_of, lm_server.requests)
    assert reason in second.removeprefix(first)
    assert "Priya" not in str(raised.value)
    assert not cache_folder().exists()


def test_a_corrected_reply_is_used_counted_and_not_paid_for_again(lm_server):
    lm_server.script, lm_server.answer = ["Sorry?"], gold_answer([LESSON])
    with Model(lm_server.settings()).active() as model, dspy.context(trace=[]):
        assert load_program("joint")(LESSON.transcript, LESSON.reference).segmentation == LESSON.gold
        assert len(dspy.settings.trace) == 1
    assert model.usage.calls == 2
    assert predict(lm_server.settings(), "joint").segmentation == LESSON.gold
    assert len(lm_server.requests) == 2


@pytest.mark.parametrize(
    ("method", "signature", "reply"),
    [
        ("lm+lm", None, {"spans": [{"first": 9, "last": 4}]}),
        ("lm+lm", None, {"spans": [{"first": 0, "last": 9}, {"first": 4, "last": 12}]}),
        ("lm+lm", None, {"spans": [{"first": 0, "last": 999}]}),
        ("lm+lm", "segment_transitions", {"starts": [4, 999]}),
        ("lm+lm", None, {"spans": [], "label": "99"}),
        ("lm+lm", "retrieve_all_at_once", {"spans": [], "labels": ["1", "2"]}),
        ("joint", "joint_problems_only", {"discussions": [{"first": 0, "last": 4, "label": "99"}]}),
    ],
)
def test_every_shape_of_answer_is_checked(lm_server, method, signature, reply):
    lm_server.answer = lambda request: json.dumps(reply)
    with pytest.raises(ReplyError):
        predict(lm_server.settings(), method, signature=signature and SIGNATURES / f"{signature}.py")


@pytest.mark.parametrize(
    "wrap",
    [
        "```json\n{}\n```",
        "Here it is:\n{}\nHope that helps.",
        '<think>Maybe {{"a": 1}}</think>{}',
        'Item 2 is \\frac{{1}}{{2}}, so for {{"segments": [...]}} I say {} with {{"line": 4}} and {{x}}.',
        "{0} Once more: {0}",
    ],
)
def test_harmless_habits_cost_no_retry(lm_server, wrap):
    lm_server.script = [
        wrap.format(segments(("0", "Informal"), (4, 2), (6, " 2"), (9, "off-list"), (12, "off-list")))
    ]
    found = predict(lm_server.settings(), "joint").segmentation
    assert [(s.start, s.link.cell) for s in found.segments] == [(0, ""), (4, "2"), (9, "-1"), (12, "-1")]
    assert len(lm_server.requests) == 1


def test_any_spans_are_refused_or_read_as_given():
    rng, labels, accepted = random.Random(0), Labels(LESSON.reference), 0
    for _ in range(3000):
        ends = sorted(rng.choices(range(4, 17), k=6)) if rng.random() < 0.7 else rng.choices(range(20), k=6)
        spans = [Discussion(first=ends[2 * n], last=ends[2 * n + 1], label=str(n + 1)) for n in range(3)]
        try:
            found = read_segments({"discussions": spans}, range(5, 16), labels)
        except ReplyError:
            continue
        accepted += 1
        expected = {line: span.label for span in spans for line in range(span.first, span.last + 1)}
        assert [link.cell for link in found.line_links] == [expected.get(line, "") for line in range(5, 16)]
    assert accepted > 300


def plain_model(server):
    load_litellm()
    options = {"engine": "litellm", "model_type": "chat", "num_retries": 0}
    return dspy.context(lm=dspy.LM("openai/gpt-4o-mini", api_base=server.url, api_key="none", **options))


def test_a_plain_dspy_model_gets_the_same_checks(lm_server):
    program, cut_off = load_program("joint"), Say(segments((0, "1")), finish_reason="length")
    lm_server.script, lm_server.answer = [cut_off, cut_off, Say(status=401)], gold_answer([LESSON])
    with plain_model(lm_server):
        with pytest.raises(ReplyError, match="cut off"):
            program(LESSON.transcript, LESSON.reference)
        with pytest.raises(ModelError, match="LMAuthError"):
            program(LESSON.transcript, LESSON.reference)
        lm_server.script = [TOO_LONG]
        assert program(LESSON.transcript, LESSON.reference).segmentation == LESSON.gold


def test_no_schema_is_sent_to_a_model_that_takes_none(lm_server):
    for name in ("openai/gpt-4o-mini", "openai/gpt-4"):
        predict(lm_server.settings(name), "joint")
    assert ["response_format" in request for request in lm_server.requests] == [True, False]


def test_a_server_that_refuses_schemas_is_asked_without_from_then_on(lm_server):
    lm_server.script = [Say("This response_format type is unavailable.", status=400)]
    for _ in range(2):
        predict(lm_server.settings("openai/unlisted", cache=False), "joint")
    assert ["response_format" in request for request in lm_server.requests] == [True, False, False]


@pytest.mark.parametrize("method", ["joint", "review"])
def test_a_missing_model_is_a_mistake_of_use(method):
    with pytest.raises(UsageError, match="--lm"):
        load_program(method)(LESSON.transcript, LESSON.reference)
