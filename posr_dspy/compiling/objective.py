"""What a compile tries to raise: one metric or a weighted blend."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from posr_dspy.core.errors import UsageError
from posr_dspy.metrics import METRICS

DEFAULT_METRIC = "line_srs=0.5,line_windowdiff=0.5"
_SHORT_NAMES = {
    "srs": "line_srs",
    "pk": "line_pk",
    "windowdiff": "line_windowdiff",
    "window_diff": "line_windowdiff",
}


@dataclass(frozen=True)
class Objective:
    """A score from 0 to 1 on which higher is better."""

    weights: Mapping[str, float]

    @classmethod
    def parse(cls, text: str = DEFAULT_METRIC) -> Self:
        """Read `NAME`, `NAME=WEIGHT,NAME=WEIGHT` or `blend`. Weights are scaled to add up to 1."""
        weights: dict[str, float] = {}
        for term in (DEFAULT_METRIC if text.strip().lower() == "blend" else text).split(","):
            name, weight = _read_term(term)
            weights[name] = weights.get(name, 0) + weight
        total = sum(weights.values())
        return cls({name: weight / total for name, weight in weights.items()})

    def __str__(self) -> str:
        blend = ",".join(f"{name}={weight:.3g}" for name, weight in self.weights.items())
        return blend if len(self.weights) > 1 else next(iter(self.weights))

    def value(self, scores: Mapping[str, float]) -> float:
        return sum(weight * METRICS[name].merit(scores[name]) for name, weight in self.weights.items())


def _read_term(term: str) -> tuple[str, float]:
    written, equals, number = term.partition("=")
    name = written.strip().lower().replace("-", "_")
    name = _SHORT_NAMES.get(name, name)
    if name not in METRICS:
        raise UsageError(
            f"There is no metric {written.strip()!r}. Use {', '.join(METRICS)}, "
            f"or a blend such as {DEFAULT_METRIC}."
        )
    try:
        weight = float(number) if equals else 1.0
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise UsageError(f"The weight of {name} is {number.strip()!r}. Give a number above 0.")
    return name, weight
