"""Putting one checked question to the model in scope."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.adapter import StrictAdapter
from posr_dspy.lm.reply_form import Values
from posr_dspy.methods.lm.answers import Labels

LONGEST_BOUND = 50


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
        with dspy.context(adapter=StrictAdapter(self.read, self._limits(), self.guess)):
            return self.read(dict(predictor(**self.inputs)))

    def demonstration(self, predictor: Any, answer: Values) -> dspy.Example:
        outputs = {name: answer[name] for name in predictor.signature.output_fields if name in answer}
        return dspy.Example(**self.inputs, **outputs).with_inputs(*self.inputs)

    def _limits(self) -> dict[str, Values]:
        """What a server that enforces schemas can rule out. Small models need it most."""
        line, label = {"minimum": self.lines.start, "maximum": self.lines.stop - 1}, {"enum": self.labels.all}
        limits: dict[str, Values] = {"line": line, "first": line, "last": line, "starts[]": line}
        limits |= {"label": label, "labels[]": label}
        # Servers unroll a list's bound into their grammar, and refuse a large one.
        if len(self.lines) <= LONGEST_BOUND:
            limits |= {
                name: {"maxItems": len(self.lines)} for name in ("segments", "starts", "spans", "discussions")
            }
        if 0 < (count := len(self.guess.get("labels", ()))) <= LONGEST_BOUND:
            limits["labels"] = {"minItems": count, "maxItems": count}
        return limits
