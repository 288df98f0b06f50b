"""What an evaluation found: a row for each lesson, and the statistics over them."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.files import write_csv, write_text
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.usage import Usage
from posr_dspy.metrics import METRICS, Formulas, metric_named
from posr_dspy.stats.bootstrap import Estimate, bootstrap_mean, paired_difference


class LessonResult(BaseModel, frozen=True):
    """A lesson with an `error` has the worst scores."""

    name: str
    scores: dict[str, float]
    error: str | None = None
    trained_on: bool = False
    usage: Usage = Usage()
    seconds: float | None = None
    segmentation: Segmentation | None = Field(default=None, exclude=True, repr=False)


class Evaluation(BaseModel, frozen=True):
    """One method's results. Every statistic is over lessons, the failed ones included."""

    format: Literal["posr-evaluation"] = "posr-evaluation"
    version: Literal[1] = 1
    method: str
    formulas: Formulas = "published"
    lessons: tuple[LessonResult, ...] = Field(min_length=1, repr=False)

    @property
    def metrics(self) -> list[str]:
        """The metrics that at least one lesson has."""
        return [name for name in METRICS if any(name in lesson.scores for lesson in self.lessons)]

    @property
    def failed(self) -> int:
        return sum(lesson.error is not None for lesson in self.lessons)

    @property
    def trained_on(self) -> int:
        """How many of the lessons the program has learned from. Unless 0, the scores are too good."""
        return sum(lesson.trained_on for lesson in self.lessons)

    @property
    def usage(self) -> Usage:
        return sum((lesson.usage for lesson in self.lessons), Usage())

    @property
    def cost_per_100(self) -> float | None:
        """Dollars for 100 lessons, or None when the model's price is unknown."""
        return self.usage.cost_per_100(len(self.lessons))

    @property
    def seconds_per_lesson(self) -> float | None:
        timed = [lesson.seconds for lesson in self.lessons if lesson.seconds is not None]
        return fmean(timed) if timed else None

    def values(self, metric: str) -> dict[str, float]:
        """The metric for each lesson that has it, by the lesson's name."""
        metric_named(metric)
        if metric not in self.metrics:
            raise UsageError(f"No lesson has the times or links that {metric} needs. Choose another metric.")
        return {lesson.name: lesson.scores[metric] for lesson in self.lessons if metric in lesson.scores}

    def mean(self, metric: str) -> float:
        return fmean(self.values(metric).values())

    def estimate(self, metric: str) -> Estimate:
        """The mean, with its standard deviation and 95% bootstrap interval."""
        return bootstrap_mean(list(self.values(metric).values()))

    def difference(self, other: "Evaluation", metric: str) -> Estimate:
        """This method's mean less the other's, with a 95% interval from pairing them lesson by lesson."""
        ours, theirs = self.values(metric), other.values(metric)
        if ours.keys() != theirs.keys() or self.formulas != other.formulas:
            raise UsageError(
                f"{self.method} and {other.method} were scored on different lessons or by different "
                "formulas. Evaluate both alike."
            )
        return paired_difference(list(ours.values()), [theirs[name] for name in ours])

    def summary(self, baseline: "Evaluation | None" = None) -> dict[str, float | None]:
        """Everything as flat numbers, as `posr eval --json` prints them."""
        estimates = {name: self.estimate(name) for name in self.metrics}
        numbers: dict[str, float | None] = {name: estimate.mean for name, estimate in estimates.items()}
        numbers |= {"lessons": len(self.lessons), "failed": self.failed, "trained_on": self.trained_on}
        numbers |= self.expense() | {"seconds_per_lesson": self.seconds_per_lesson}
        for name, estimate in estimates.items():
            numbers |= {f"{name}_sd": estimate.sd, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
            if baseline:
                gap, key = self.difference(baseline, name), f"{name}_vs_first"
                numbers |= {key: gap.mean, f"{key}_low": gap.low, f"{key}_high": gap.high}
        return numbers

    def expense(self) -> dict[str, float | None]:
        return {
            "cost_per_100": self.cost_per_100,
            "input_tokens_per_lesson": self.usage.input_tokens / len(self.lessons),
            "output_tokens_per_lesson": self.usage.output_tokens / len(self.lessons),
        }

    def save(self, path: str | Path) -> None:
        """Write the scores as JSON. The file holds lessons' names, and none of their text."""
        write_text(Path(path), self.model_dump_json(indent=1) + "\n")

    @classmethod
    def open(cls, path: str | Path) -> Self:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except ValidationError:
            raise InputError.at(
                path, "this is not a saved evaluation", "Restore it or save it again"
            ) from None


def write_lesson_rows(path: Path, evaluations: Sequence[Evaluation]) -> None:
    """Write a CSV with a row for each method and lesson."""
    metrics = [name for name in METRICS if any(name in evaluation.metrics for evaluation in evaluations)]
    facts = ["trained_on", "input_tokens", "output_tokens", "cost", "seconds", "error"]
    rows = (
        [
            evaluation.method,
            lesson.name,
            *map(lesson.scores.get, metrics),
            lesson.trained_on,
            lesson.usage.input_tokens,
            lesson.usage.output_tokens,
            lesson.usage.cost,
            lesson.seconds,
            lesson.error,
        ]
        for evaluation in evaluations
        for lesson in evaluation.lessons
    )
    write_csv(path, ["method", "lesson", *metrics, *facts], rows)
