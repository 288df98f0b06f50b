"""Run a program over labelled lessons, and score each lesson."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import InputError, PosrError
from posr_dspy.core.lesson import Lesson
from posr_dspy.evaluation.results import Evaluation, LessonResult
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.metrics import METRICS, Formulas, score, worst_score
from posr_dspy.programs.program import Program
from posr_dspy.readers.datasets import dataset_sources
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.running.outcomes import Outcome, run_lessons
from posr_dspy.running.workers import Progress


@dataclass(frozen=True)
class Unreadable:
    """A lesson of the split that could not be read. It counts as failed for every method."""

    name: str
    error: str


Split = Sequence[Lesson | Unreadable]


def read_split(folder: str | Path, split: str, options: ReadOptions = DEFAULTS) -> list[Lesson | Unreadable]:
    """Like `read_dataset`, except that one bad file does not cost the others."""
    lessons: list[Lesson | Unreadable] = []
    for source in dataset_sources(folder, split, options):
        try:
            lessons.append(source.read(labelled=True))
        except PosrError as error:
            lessons.append(Unreadable(source.name, str(error)))
    return lessons


def evaluate(
    program: Program,
    lessons: Split,
    *,
    model: ModelSettings | str | None = None,
    budget: Budget | None = None,
    adapt: bool = False,
    workers: int | None = None,
    formulas: Formulas = "published",
    progress: Progress | None = None,
) -> Evaluation:
    """Score a program. Several evaluations can share one `budget`, in place of the model's `max_cost`."""
    outcomes = run_lessons(
        program,
        readable(lessons),
        model=model,
        budget=budget,
        workers=workers,
        adapt=adapt,
        gold_starts=program.method.startswith("gold+"),
        progress=progress,
    )
    return score_outcomes(program.method, lessons, outcomes, formulas, program.trained_on)


def readable(lessons: Split) -> list[Lesson]:
    """The lessons that can be scored. Faults of the whole split are raised before anything is spent."""
    found = [lesson for lesson in lessons if isinstance(lesson, Lesson)]
    if not found:
        errors = (lesson.error for lesson in lessons if isinstance(lesson, Unreadable))
        raise InputError(next(errors, "There are no lessons to score. Give at least one labelled lesson."))
    ((name, count),) = Counter(lesson.name for lesson in lessons).most_common(1)
    if count > 1:
        raise InputError.at(name, f"{count} lessons have this name", "Give each its own")
    return [lesson for lesson in found if lesson.gold]


def score_outcomes(
    method: str, lessons: Split, outcomes: Iterable[Outcome], formulas: Formulas, trained_on: Set[str]
) -> Evaluation:
    """Score an outcome for each readable lesson. `trained_on` holds fingerprints of transcripts."""
    results = {
        lesson.name: _result(lesson, outcome, formulas, trained_on)
        for lesson, outcome in zip(readable(lessons), outcomes, strict=True)
    }
    # Without labels there is no worst count of segments, but there is a worst value of each share.
    names = {name for result in results.values() for name in result.scores}
    worst = {n: float(metric.best == "low") for n, metric in METRICS.items() if n in names - {"segment_diff"}}
    rows = [
        results[lesson.name]
        if isinstance(lesson, Lesson)
        else LessonResult(name=lesson.name, scores=worst, error=lesson.error)
        for lesson in lessons
    ]
    return Evaluation(method=method, formulas=formulas, lessons=tuple(rows))


def _result(lesson: Lesson, outcome: Outcome, formulas: Formulas, trained_on: Set[str]) -> LessonResult:
    # A draft that `review` could not have reviewed is a failure too, or a dead model would score well.
    answer = None if outcome.error else outcome.segmentation
    gold, transcript = lesson.gold, lesson.transcript
    return LessonResult(
        name=lesson.name,
        scores=score(gold, answer, transcript, formulas) if answer else worst_score(gold, transcript),
        error=outcome.error,
        trained_on=transcript.fingerprint in trained_on,
        usage=outcome.usage,
        seconds=outcome.seconds or None,
        segmentation=answer,
    )
