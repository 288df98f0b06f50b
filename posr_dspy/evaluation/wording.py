"""Figures as text, the same in the terminal, in pytest's summary and in assertions."""

from posr_dspy.evaluation.results import Evaluation
from posr_dspy.metrics import METRICS
from posr_dspy.stats.bootstrap import Estimate


def spread(estimate: Estimate, digits: int = 3) -> str:
    return f"{estimate.mean:.{digits}f}" + ("" if estimate.sd is None else f" ± {estimate.sd:.{digits}f}")


def interval(estimate: Estimate) -> str:
    return "-" if estimate.low is None else f"{estimate.low:.3f} to {estimate.high:.3f}"


def caveats(evaluation: Evaluation) -> str:
    """What must be said next to every figure of this evaluation, if anything."""
    counts = {"failed": evaluation.failed, "trained on": evaluation.trained_on}
    return ", ".join(
        f"{count} of {len(evaluation.lessons)} {what}" for what, count in counts.items() if count
    )


def verdict(difference: Estimate, metric: str) -> str:
    """Whether a paired difference shows a method to be better."""
    if not difference.excludes_zero:
        return "no clear difference"
    best = METRICS[metric].best
    if best == "zero":
        return "more segments" if difference.mean > 0 else "fewer segments"
    return "better" if (difference.mean > 0) == (best == "high") else "worse"
