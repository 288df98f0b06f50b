"""What a search is given. Nothing here knows about segmentations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dspy

from posr_dspy.programs.prompt import Prompt

Prompts = Mapping[str, Prompt]
"""A candidate: a prompt for each of the module's predictors, by name."""


@dataclass(frozen=True)
class Verdict:
    """A score from 0 to 1, higher being better, and what a model should know in order to do better."""

    score: float
    feedback: str = ""


@dataclass(frozen=True)
class Task:
    """A module, examples in three parts, and a metric.

    The optimiser learns from `train` and chooses among candidates on `validation`. It never sees
    `held_out`. The texts in `private`, and the `names`, are kept out of learned instructions.
    `demonstrate` gives an example's right answer as a demonstration for each predictor, by name.
    """

    module: dspy.Module
    train: Sequence[dspy.Example]
    validation: Sequence[dspy.Example]
    held_out: Sequence[dspy.Example]
    metric: Callable[[dspy.Example, dspy.Prediction], Verdict]
    private: Sequence[str]
    names: Sequence[str] = ()
    demonstrate: Callable[[dspy.Example], Mapping[str, Any]] | None = None

    @property
    def prompts(self) -> Prompts:
        """The candidate that the search starts from."""
        return {name: Prompt.of(predictor) for name, predictor in self.module.named_predictors()}
