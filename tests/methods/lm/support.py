import random
from pathlib import Path

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.lm.model import Model
from posr_dspy.programs.program import load_program
from tests.synthetic import WORKSHEET, make_lesson

SIGNATURES = Path(__file__).parents[3] / "signatures"
LESSON = make_lesson(1)


def predict(settings, method, lesson=LESSON, domain="lesson", **more):
    program = load_program(method, domain, **more) if isinstance(method, str) else method
    with Model(settings).active():
        return program(transcript=lesson.transcript, reference=lesson.reference)


def long_lesson(parts):
    """Several lessons, one after another."""
    lessons = [make_lesson(seed) for seed in random.Random(parts).sample(range(999), parts)]
    return Lesson(
        name="long",
        transcript=Transcript(lines=[line for lesson in lessons for line in lesson.transcript.lines]),
        reference=WORKSHEET,
        labels=Segmentation.from_lines([link for lesson in lessons for link in lesson.gold.line_links]),
    )
