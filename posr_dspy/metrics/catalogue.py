"""The metrics' names, and which way each of them points."""

from dataclasses import dataclass
from typing import Literal

from posr_dspy.core.errors import UsageError


@dataclass(frozen=True)
class Metric:
    title: str
    best: Literal["high", "low", "zero"]
    """Shares are best at 1 or at 0. A signed count is best at zero."""

    def merit(self, value: float) -> float:
        """The value on a scale from 0 to 1 on which higher is better."""
        if self.best == "zero":
            return 1 / (1 + abs(value))
        return value if self.best == "high" else 1 - value


METRICS = {
    "line_srs": Metric("Line-SRS", "high"),
    "time_srs": Metric("Time-SRS", "high"),
    "line_pk": Metric("Pk", "low"),
    "time_pk": Metric("Time-Pk", "low"),
    "line_windowdiff": Metric("WindowDiff", "low"),
    "time_windowdiff": Metric("Time-WindowDiff", "low"),
    "segment_diff": Metric("Segment diff", "zero"),
    "retrieval_accuracy": Metric("Retrieval accuracy", "high"),
    "strict_line_srs": Metric("Strict Line-SRS", "high"),
    "strict_time_srs": Metric("Strict Time-SRS", "high"),
    "labelled_accuracy": Metric("Accuracy on labelled lines", "high"),
}


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        raise UsageError(f"There is no metric {name!r}. Use {', '.join(METRICS)}.")
    return METRICS[name]
