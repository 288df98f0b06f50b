"""Run a program over lessons in memory. A lesson that fails costs only itself."""

import time
import traceback
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from posr_dspy.core.errors import MissingExtraError, ModelError, PosrError, ProgramError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.programs.program import Program
from posr_dspy.running.adapting import adapted
from posr_dspy.running.workers import Progress, Workers

# These would fail every lesson alike, so they stop the run at once.
RUN_ERRORS = (UsageError, ProgramError, MissingExtraError)
CRASHED = "The worker died on this lesson, perhaps for lack of memory. Try it with fewer workers."


class Outcome(BaseModel, frozen=True):
    """What came of one lesson. A `review` draft that could not be reviewed has both answer and error."""

    name: str
    segmentation: Segmentation | None = None
    error: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """In dollars; None when the model's price is unknown."""
    seconds: float = 0.0


def default_method(model_named: bool) -> str:
    return "review" if model_named else "local"


def run_lessons(
    program: Program,
    lessons: Sequence[Lesson],
    *,
    model: Any = None,
    workers: int | None = None,
    adapt: bool = False,
    gold_starts: bool = False,
    progress: Progress | None = None,
) -> Iterator[Outcome]:
    """Yield each lesson's outcome, in order. With `gold_starts`, a pipeline links the labelled segments."""
    pool = Workers(workers)
    if adapt:
        program = adapted(program, lessons, pool)
    return pool.map(
        partial(attempt, program, model, gold_starts=gold_starts),
        lessons,
        crashed=lambda lesson: Outcome(name=lesson.name, error=CRASHED),
        waits=program.uses_lm,
        progress=progress,
    )


def attempt(program: Program, model: Any, lesson: Lesson, gold_starts: bool = False) -> Outcome:
    began = time.perf_counter()
    segmentation, error = None, None
    try:
        more = {"starts": lesson.gold.starts} if gold_starts else {}
        prediction = program(transcript=lesson.transcript, reference=lesson.reference, **more)
        segmentation, error = _checked(prediction.get("segmentation"), lesson), prediction.get("unreviewed")
    except RUN_ERRORS:
        raise
    except Exception as failure:
        error = describe(failure)
    return Outcome(
        name=lesson.name, segmentation=segmentation, error=error, seconds=time.perf_counter() - began
    )


def describe(failure: Exception) -> str:
    """Only the project's own messages are passed on, since any other might quote the transcript."""
    if isinstance(failure, PosrError | OSError):
        return str(failure)
    place = traceback.extract_tb(failure.__traceback__)[-1]
    return f"{type(failure).__name__} in {Path(place.filename).name}, line {place.lineno}."


def _checked(answer: object, lesson: Lesson) -> Segmentation:
    """A user's own method may break the contract."""
    if not isinstance(answer, Segmentation):
        raise ProgramError("The method's prediction has no `segmentation`. Return a Segmentation there.")
    if answer.line_count != len(lesson.transcript):
        raise ModelError(f"The answer covers {answer.line_count} lines of {len(lesson.transcript)}.")
    if unknown := {segment.link.item_id for segment in answer.segments} - {None, *lesson.reference.ids}:
        raise ModelError(f"The answer links to {len(unknown)} ids that are not on the list.")
    return answer
