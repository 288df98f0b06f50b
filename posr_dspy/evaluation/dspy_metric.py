"""The metrics in the form that `dspy.Evaluate` and DSPy's optimisers take."""

from collections.abc import Callable, Iterable

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.metrics import Formulas, metric_named, score


def as_examples(lessons: Iterable[Lesson], gold_starts: bool = False) -> list[dspy.Example]:
    """The label is `segmentation`. With `gold_starts`, `starts` is an input too, as `gold+R` needs."""
    examples = []
    for lesson in lessons:
        inputs = {"transcript": lesson.transcript, "reference": lesson.reference}
        more = {"starts": lesson.gold.starts} if gold_starts else {}
        examples.append(dspy.Example(**inputs, **more, segmentation=lesson.gold).with_inputs(*inputs, *more))
    return examples


def dspy_metric(name: str = "line_srs", formulas: Formulas = "published") -> Callable[..., float]:
    """A metric from 0 to 1 on which higher is better, so that DSPy's 0 for a failure is the worst score."""
    metric = metric_named(name)

    def measure(
        example: dspy.Example,
        prediction: dspy.Prediction,
        trace: object = None,
        pred_name: object = None,
        pred_trace: object = None,
    ) -> float:
        if prediction.get("segmentation") is None or prediction.get("unreviewed"):
            return 0.0
        scores = score(example.segmentation, prediction.segmentation, example.transcript, formulas)
        if name not in scores:
            raise UsageError(f"The lesson lacks the times or links that {name} needs. Choose another metric.")
        return metric.merit(scores[name])

    measure.__name__ = name
    return measure
