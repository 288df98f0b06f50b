import dspy
import numpy as np
import pytest

from posr_dspy.core.errors import BudgetError, ModelError, UsageError
from posr_dspy.core.segmentation import INFORMAL, Segmentation
from posr_dspy.lm.errors import ReplyError
from posr_dspy.lm.model import Model
from posr_dspy.lm.tokens import count_tokens
from posr_dspy.methods.lm.excerpts import LONGEST_UNSEEN
from posr_dspy.methods.lm.review import Review
from posr_dspy.programs.program import load_program
from tests.lm_server import Say, gold_answer, prompt_of, shown_lines
from tests.methods.lm.support import LESSON, long_lesson, predict

LONG = long_lesson(30)


def blank_draft(lesson, suspects=()):
    """It is sure that all talk is informal, but for a small chance of a boundary at `suspects`."""
    count = len(lesson.transcript)
    return dspy.Prediction(
        segmentation=Segmentation.from_starts([0], [INFORMAL], count, [0.9] * count),
        boundary_chance=0.05 * np.isin(range(count), suspects),
        overlap=np.zeros(count),
    )


def review(server, lesson, draft, **settings):
    with Model(server.settings()).active():
        return Review(**settings)(lesson.transcript, lesson.reference, draft=draft)


def test_the_models_corrections_replace_the_draft_and_lower_the_confidence(lm_server):
    lm_server.answer = gold_answer([LESSON])
    result = review(lm_server, LESSON, blank_draft(LESSON))
    assert result.unreviewed is None
    assert result.segmentation.line_links == LESSON.gold.line_links
    expected = [0.9 if link == INFORMAL else 0.1 for link in LESSON.gold.line_links]
    assert result.segmentation.line_confidence == pytest.approx(expected)


@pytest.mark.parametrize(
    ("say", "settings", "error"),
    [
        (Say("Sorry?"), {}, ReplyError),
        (Say(status=401), {}, ModelError),
        (Say(), {"max_cost": 0}, BudgetError),
    ],
)
def test_when_the_model_fails_the_draft_is_kept_and_marked(lm_server, say, settings, error):
    lm_server.answer = lambda request: say
    result = predict(lm_server.settings(**settings), "review")
    assert type(result.unreviewed) is error
    assert result.segmentation == load_program("local")(LESSON.transcript, LESSON.reference).segmentation


def test_a_short_lesson_is_shown_whole(lm_server):
    review(lm_server, LESSON, blank_draft(LESSON), share=0.01)
    shown = shown_lines(lm_server.requests[0])
    assert all(line.text in shown[number] for number, line in enumerate(LESSON.transcript.lines))


def test_excerpts_hold_the_suspected_lines_and_leave_no_long_gap(lm_server):
    review(lm_server, LONG, blank_draft(LONG, suspects=[333, 777]), share=0.01)
    shown = shown_lines(lm_server.requests[0])
    assert {332, 333, 334, 776, 777, 778} <= shown.keys()
    assert len(shown) < len(LONG.transcript) / 4
    assert np.diff([-1, *shown, len(LONG.transcript)]).max() - 1 <= LONGEST_UNSEEN


def test_the_share_sets_the_tokens(lm_server):
    for share in (0.3, 0.6, 1):
        review(lm_server, LONG, blank_draft(LONG), share=share)
    tokens = [count_tokens(prompt_of(request).split("<excerpts>")[1]) for request in lm_server.requests]
    assert [count / tokens[-1] for count in tokens] == pytest.approx([0.3, 0.6, 1], abs=0.06)


def test_the_drafts_segments_are_shown_in_place(lm_server):
    review(lm_server, LONG, blank_draft(LONG).copy(segmentation=LONG.gold))
    prompt = prompt_of(lm_server.requests[0])
    assert all(f"[draft: {segment.link}]\n{segment.start} " in prompt for segment in LONG.gold.segments)


@pytest.mark.parametrize("share", [0, 30, "third", float("nan")])
def test_a_share_outside_0_to_1_is_refused(share):
    with pytest.raises(UsageError, match="share"):
        Review(share=share)
