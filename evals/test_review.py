"""What `review` sends on LessonLink's dev lessons. No model is called. Add `-s` to see the figures."""

import numpy as np
import pytest

from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.methods.lm.excerpts import LONGEST_UNSEEN
from posr_dspy.methods.lm.joint import Joint
from posr_dspy.methods.lm.review import SHARE, Review
from posr_dspy.readers.datasets import read_dataset
from tests.lm_server import shown_lines


@pytest.fixture(scope="module")
def drafted(lessonlink, local_on_train):
    """Each dev lesson with its draft. The built-in program is not used, as it has seen these lessons."""
    return [
        (lesson, local_on_train(transcript=lesson.transcript, reference=lesson.reference))
        for lesson in read_dataset(lessonlink, "dev")
    ]


def input_tokens(method, lesson, **more):
    """Of the whole request: instructions, items, talk, the form of the reply and its schema."""
    with Model(ModelSettings(name="openai/gpt-4o-mini", dry_run=True)).active() as model:
        method(transcript=lesson.transcript, reference=lesson.reference, **more)
    return model.usage.input_tokens


def measure(drafted, share):
    review, tokens, found, longest = Review(share=share), [], [], 0
    for lesson, draft in drafted:
        tokens.append(input_tokens(review, lesson, draft=draft))
        excerpts = review.demonstration(lesson.transcript, lesson.reference, lesson.gold, draft).excerpts
        shown = shown_lines({"messages": [{"content": f"<excerpts>\n{excerpts}\n</excerpts>"}]})
        found += [start in shown for start in lesson.gold.starts]
        longest = max(longest, np.diff([-1, *shown, len(lesson.transcript)]).max() - 1)
    print(
        f"\nshare {share}: {np.mean(tokens):,.0f} tokens, {np.mean(found):.1%} of {len(found):,} first lines"
    )
    return np.mean(tokens), np.mean(found), longest


def test_review_is_short_and_shows_where_segments_start(drafted):
    tokens, found, longest_unseen = measure(drafted, SHARE)
    assert tokens <= 3800
    assert found >= 0.95
    assert longest_unseen <= LONGEST_UNSEEN


@pytest.mark.slow
def test_a_larger_share_buys_more(drafted):
    tokens, found, _ = zip(*(measure(drafted, share) for share in (0.1, 0.5, 1)), strict=True)
    joint = np.mean([input_tokens(Joint(), lesson) for lesson, _ in drafted])
    print(f"joint: {joint:,.0f} tokens")
    assert tokens[0] < tokens[1] < joint
    assert found[0] < found[1] < found[2] == 1
