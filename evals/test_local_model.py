"""Every language-model method through a real model. A pass shows that the protocol works, and no more.

With 135 million parameters, the model can follow the form of a reply only for a few lines, and after
an example. Its answers are not compared with the labels.
"""

from pathlib import Path

import pytest

from evals.llama_server import CONTEXT, small_model  # noqa: F401
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.model import Model
from posr_dspy.programs.program import load_program

SIGNATURES = Path(__file__).parents[1] / "signatures"
SHEET = Reference(items=[Item(id="1", text="Add 2 and 5."), Item(id="2", text="Halve 18.")])


def lesson(*texts):
    labels = Segmentation.from_starts([0, 2], [Link.to("1"), Link.to("2")], len(texts))
    transcript = Transcript(lines=[Line(text=text) for text in texts])
    return Lesson(name="tiny", transcript=transcript, reference=SHEET, labels=labels)


EXAMPLE = lesson("Number 1: add 2 and 5.", "That is 7.", "Number 2: halve 18.", "That is 9.")
LESSON = lesson("First, add 2 and 5.", "I got 7.", "Next, halve 18.", "I got 9.")


@pytest.mark.parametrize(
    ("method", "signature"),
    [
        ("review", None),
        ("joint", None),
        ("lm+lm", None),
        pytest.param("joint", "joint_problems_only", marks=pytest.mark.slow),
        pytest.param("lm+lm", "segment_contiguous", marks=pytest.mark.slow),
        pytest.param("lm+lm", "segment_transitions", marks=pytest.mark.slow),
        pytest.param("lm+lm", "retrieve_all_at_once", marks=pytest.mark.slow),
    ],
)
def test_a_real_model_gives_a_valid_answer(small_model, method, signature):  # noqa: F811
    program = load_program(method, signature=signature and SIGNATURES / f"{signature}.py")
    for _, part in program.named_sub_modules():
        if hasattr(part, "demonstration"):
            part.predict.demos = [part.demonstration(EXAMPLE.transcript, SHEET, EXAMPLE.gold)]
    with Model(small_model).active() as model:
        prediction = program(transcript=LESSON.transcript, reference=SHEET)
    assert prediction.get("unreviewed") is None
    assert prediction.segmentation.line_count == len(LESSON.transcript)
    assert model.usage.input_tokens > 100
    assert model.usage.output_tokens > 5


def test_the_servers_own_overflow_is_recognised(small_model):  # noqa: F811
    with pytest.raises(ContextError):
        Model(small_model.model_copy(update={"context_tokens": None}))("and again " * CONTEXT)


def test_a_reply_that_is_really_cut_off_is_caught(small_model):  # noqa: F811
    with pytest.raises(ReplyError, match="cut off"):
        Model(small_model.model_copy(update={"reply_tokens": 2}))("Tell me a long story.")
