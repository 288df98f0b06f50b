"""Run a program over lessons in memory. A lesson that fails costs only itself."""

import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dspy

from posr_dspy.core.errors import (
    MissingExtraError,
    ModelError,
    OutputError,
    PosrError,
    ProgramError,
    UsageError,
)
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.usage import Usage
from posr_dspy.programs.program import Program
from posr_dspy.running.adapting import adapted
from posr_dspy.running.workers import Progress, Workers

if TYPE_CHECKING:
    from posr_dspy.lm.model import Model

# These would fail every lesson alike, so they stop the run at once.
RUN_ERRORS = (UsageError, ProgramError, MissingExtraError, OutputError)
CRASHED = "The worker died on this lesson, perhaps for lack of memory. Try it with fewer workers."


@dataclass(frozen=True)
class Outcome:
    """What came of one lesson. A `review` draft that could not be reviewed has both answer and error.

    `requests` are those that the lesson put aside for a batch file, and now waits for.
    """

    name: str
    segmentation: Segmentation | None = None
    error: str | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0.0
    requests: Sequence[dict[str, Any]] = field(default=(), repr=False)


def default_method(model_named: bool) -> str:
    return "review" if model_named else "local"


def run_lessons(
    program: Program,
    lessons: Sequence[Lesson],
    *,
    model: ModelSettings | str | None = None,
    budget: Budget | None = None,
    workers: int | None = None,
    adapt: bool = False,
    gold_starts: bool = False,
    progress: Progress | None = None,
) -> Iterator[Outcome]:
    """Yield each lesson's outcome, in order.

    With `gold_starts`, a pipeline links the labelled segments. Several calls can share one `budget`.
    """
    pool, settings = workers_for(program, workers), model_for(program, model)
    if adapt:
        program = adapted(program, lessons, pool)
    if settings:
        budget = budget or Budget(settings.max_cost)
    return pool.map(
        partial(attempt, program, settings, budget if settings else None, gold_starts=gold_starts),
        lessons,
        crashed=lambda lesson: Outcome(lesson.name, error=CRASHED),
        waits=program.uses_lm,
        progress=progress,
    )


def workers_for(program: Program, count: int | None, scheduler: str | None = None) -> Workers:
    """An encoder uses every core by itself, and each process would load its own copy."""
    heavy = any(getattr(part, "loads_model", False) for _, part in program.named_sub_modules())
    return Workers(1 if count is None and heavy and not program.uses_lm else count, scheduler)


def model_for(program: Program, model: ModelSettings | str | None) -> ModelSettings | None:
    """The settings that `program` will call, if any. Without them it may use the model set in DSPy."""
    if not program.uses_lm:
        return None
    if model is None and dspy.settings.lm is None:
        raise UsageError(f"The method {program.method} needs a language model. Name one with --lm.")
    return ModelSettings(name=model) if isinstance(model, str) else model


def attempt(
    program: Program,
    settings: ModelSettings | None,
    budget: Budget | None,
    lesson: Lesson,
    gold_starts: bool = False,
) -> Outcome:
    model = _open(settings, budget) if settings else None
    began = time.perf_counter()
    segmentation, error = None, None
    try:
        more = {"starts": lesson.gold.starts} if gold_starts else {}
        with model.active() if model else nullcontext():
            prediction = program(transcript=lesson.transcript, reference=lesson.reference, **more)
        segmentation = _checked(prediction, lesson)
        if unreviewed := prediction.get("unreviewed"):
            error = str(unreviewed)
    except RUN_ERRORS:
        raise
    except Exception as failure:
        error = describe(failure)
    usage, requests = (model.usage, model.requests) if model else (Usage(), [])
    return Outcome(lesson.name, segmentation, error, usage, time.perf_counter() - began, requests)


def describe(failure: Exception) -> str:
    """Only the project's own messages are passed on, since any other might quote the transcript."""
    if isinstance(failure, PosrError):
        return str(failure)
    place = traceback.extract_tb(failure.__traceback__)[-1]
    return f"{type(failure).__name__} in {Path(place.filename).name}, line {place.lineno}."


def _open(settings: ModelSettings, budget: Budget | None) -> "Model":
    from posr_dspy.lm.model import Model  # This brings in litellm, which takes seconds.

    return Model(settings, budget)


def _checked(prediction: object, lesson: Lesson) -> Segmentation:
    """A user's own method may break the contract."""
    answer = getattr(prediction, "segmentation", None)
    if not isinstance(answer, Segmentation):
        raise ProgramError(
            "The method gave no segmentation. Return dspy.Prediction(segmentation=...), "
            "or pair a segmenter with a retriever, as in module:Class+bm25."
        )
    if answer.line_count != len(lesson.transcript):
        raise ModelError(f"The answer covers {answer.line_count} lines of {len(lesson.transcript)}.")
    if unknown := {segment.link.item_id for segment in answer.segments} - {None, *lesson.reference.ids}:
        raise ModelError(f"The answer links to {len(unknown)} ids that are not on the list.")
    return answer
