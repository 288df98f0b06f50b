"""Putting one checked question to the model in scope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.segmentation import OFF_LIST, Segmentation
from posr_dspy.lm.adapter import StrictAdapter, Values
from posr_dspy.methods.lm.answers import Labels

LINES_A_SEGMENT = 40


@dataclass(frozen=True)
class Question:
    """`read` turns an answer into segments of `lines`, or raises ReplyError. `guess` is for dry runs."""

    inputs: dict[str, str]
    lines: range
    labels: Labels
    read: Callable[[Values], Segmentation]
    guess: Values

    def ask(self, predictor: Any) -> Segmentation:
        if not (predictor.lm or dspy.settings.lm):
            raise UsageError(
                "This method needs a language model. Name one with --lm, or use Model(NAME).active()."
            )
        line = {"minimum": self.lines.start, "maximum": self.lines.stop - 1}
        limits: dict[str, Values] = dict.fromkeys(("line", "first", "last", "starts"), line)
        limits |= {name: {"enum": self.labels.all} for name in ("label", "labels")}
        with dspy.context(adapter=StrictAdapter(self.read, limits, self.guess)):
            return self.read(dict(predictor(**self.inputs)))

    def demonstration(self, predictor: Any, answer: Values) -> dspy.Example:
        outputs = {name: answer[name] for name in predictor.signature.output_fields if name in answer}
        return dspy.Example(**self.inputs, **outputs).with_inputs(*self.inputs)


def typical_segments(lines: range) -> Segmentation:
    """Segments as long as LessonLink's on average, so that a dry run can go on to price their retrieval."""
    starts = range(0, len(lines), LINES_A_SEGMENT)
    return Segmentation.from_starts(starts, [OFF_LIST] * len(starts), len(lines))
