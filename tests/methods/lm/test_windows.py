"""Transcripts that are longer than the model's context."""

import random

import pytest

from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.lm.errors import AwaitingBatch, ContextError
from posr_dspy.lm.model import Model
from posr_dspy.methods.lm.windows import in_windows, stitch
from posr_dspy.programs.program import load_program
from tests.lm_server import TOO_LONG, gold_answer, prompt_of, shown_lines
from tests.methods.lm.support import LESSON, SIGNATURES, long_lesson, predict

LONG = long_lesson(6)
A, B = Link.to("1"), Link.to("2")


@pytest.mark.parametrize("told", [True, False], ids=["context known", "server refuses"])
@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("joint", {}),
        ("review", {"share": 1}),
        ("lm+lm", {"signature": SIGNATURES / "retrieve_all_at_once.py"}),
    ],
)
def test_every_line_is_seen_and_the_answers_join_up(lm_server, method, settings, told):
    answer = gold_answer([LONG])
    lm_server.answer = lambda request: TOO_LONG if len(prompt_of(request)) > 7000 else answer(request)
    model = lm_server.settings("openai/unlisted", context_tokens=3500 if told else None)
    found = predict(model, method, LONG, **settings).segmentation
    assert (found.starts, found.line_links) == (LONG.gold.starts, LONG.gold.line_links)
    answered = [request for request in lm_server.requests if len(prompt_of(request)) <= 7000]
    assert (answered == lm_server.requests) == told
    seen = [line for request in answered for line in shown_lines(request)]
    assert len(seen) > len(set(seen)) == len(LONG.transcript)


def test_one_long_segment_gets_the_link_of_most_of_its_parts(lm_server):
    lm_server.script, lm_server.answer = ['{"label": "1"}'], lambda request: '{"label": "2"}'
    with Model(lm_server.settings(context_tokens=2400)).active():
        found = load_program("gold+lm")(LONG.transcript, LONG.reference, starts=[0]).segmentation
    assert len(lm_server.requests) > 2
    assert [segment.link for segment in found.segments] == [B]


def test_one_batch_holds_all_the_windows(lm_server, tmp_path):
    model = Model(lm_server.settings(context_tokens=3500, batch_out=tmp_path / "requests.jsonl"))
    with model.active(), pytest.raises(AwaitingBatch):
        load_program("joint")(LONG.transcript, LONG.reference)
    assert {line for body in model.requests for line in shown_lines(body)} == set(range(len(LONG.transcript)))


@pytest.mark.parametrize(
    "change",
    [
        {"reference": Reference(items=[Item(id="1", text="word " * 5000)])},
        {"transcript": Transcript(lines=[Line(text="word " * 5000)])},
    ],
)
def test_what_cannot_be_split_fails_and_is_not_cut(lm_server, change):
    with pytest.raises(ContextError, match="longer context"):
        predict(lm_server.settings(context_tokens=4000), "joint", LESSON.model_copy(update=change))
    assert not lm_server.requests


def test_windows_of_any_size_rebuild_the_whole():
    rng = random.Random(0)
    for _ in range(200):
        count, fits = rng.randint(1, 150), rng.randint(4, 60)
        starts = sorted({0, *rng.choices(range(count), k=rng.randint(0, 25))})
        whole = Segmentation.from_starts(
            starts, rng.choices([A, B, OFF_LIST, INFORMAL], k=len(starts)), count
        )

        def ask(lines, whole=whole, fits=fits):
            if len(lines) > fits:
                raise ContextError
            return whole.cut(lines.start, lines.stop)

        assert in_windows(Transcript(lines=[Line(text="word " * 300)] * count), range(count), ask) == whole


def stitched(left, right, offset=20):
    """Two windows of 40 lines, each given as {first line in the whole: link}."""
    left = Segmentation.from_starts(list(left), left.values(), 40)
    right = Segmentation.from_starts([line - offset for line in right], right.values(), 40)
    return {segment.start: segment.link for segment in stitch(left, right, offset).segments}


@pytest.mark.parametrize("links", [(A, B), (OFF_LIST, OFF_LIST)])
@pytest.mark.parametrize("shift", [-3, -1, 1, 3])
def test_a_boundary_that_two_windows_place_apart_is_kept_once(links, shift):
    for line in range(24, 37):
        found = stitched({0: links[0], line: links[1]}, {20: links[0], line + shift: links[1]})
        assert tuple(found.values()) == links


def test_when_windows_disagree_the_one_that_saw_the_start_is_believed():
    assert stitched({0: A}, {20: OFF_LIST, 50: B}) == {0: A, 50: B}
    assert stitched({0: A}, {20: OFF_LIST, 23: B}) == {0: A, 23: B}
    assert stitched({0: A}, {40: B}, offset=40) == {0: A, 40: B}
