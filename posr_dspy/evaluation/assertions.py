"""Assertions on an evaluation, for test suites."""

from pathlib import Path

from posr_dspy.evaluation.results import Evaluation
from posr_dspy.evaluation.wording import caveats, interval, verdict
from posr_dspy.metrics import METRICS, metric_named

__tracebackhide__ = True


def assert_meets(evaluation: Evaluation, **limits: float) -> None:
    """Each named mean is as good as its limit: at least `line_srs=0.85`, at most `line_pk=0.15`."""
    if not limits:
        raise TypeError("assert_meets needs a limit, such as line_srs=0.85")
    misses = [
        f"{name} is {evaluation.mean(name):.4f}, which misses {limit}"
        for name, limit in limits.items()
        if _loss(name, evaluation.mean(name), limit) > 0
    ]
    _conclude(evaluation, misses)


def assert_better(evaluation: Evaluation, baseline: Evaluation, metric: str = "line_srs") -> None:
    """The 95% interval of the paired difference lies wholly on the better side."""
    if metric_named(metric).best == "zero":
        raise TypeError(f"{metric} is signed, so neither side is better; use assert_meets")
    gap = evaluation.difference(baseline, metric)
    miss = f"{metric} differs from {baseline.method} by {gap.mean:+.3f} ({interval(gap)})"
    found = verdict(gap, metric)
    _conclude(evaluation, [] if found == "better" else [f"{miss}: {found}"])


def assert_no_regression(
    evaluation: Evaluation, saved: str | Path, tolerance: float = 0.01, update: bool = False
) -> None:
    """No more lessons fail than in the `saved` result, and no share is worse by more than `tolerance`.

    With `update`, the evaluation is saved there instead.
    """
    if update:
        _conclude(evaluation, [])
        evaluation.save(saved)
        return
    if not Path(saved).is_file():
        raise AssertionError(f"{saved} does not exist. Run pytest with --posr-update to save this result.")
    before = Evaluation.open(saved)
    if {lesson.name for lesson in before.lessons} != {lesson.name for lesson in evaluation.lessons}:
        raise AssertionError(f"{saved} is for other lessons. Run pytest with --posr-update to replace it.")
    misses = [f"failures rose from {before.failed}"] if evaluation.failed > before.failed else []
    for name in before.metrics:
        was, now = before.mean(name), evaluation.mean(name)
        if METRICS[name].best != "zero" and _loss(name, now, was) > tolerance:
            gap = interval(evaluation.difference(before, name))
            misses.append(f"{name} went from {was:.3f} to {now:.3f} (95% interval of the change: {gap})")
    _conclude(evaluation, misses)


def _loss(metric: str, value: float, reference: float) -> float:
    return METRICS[metric].merit(reference) - METRICS[metric].merit(value)


def _conclude(evaluation: Evaluation, misses: list[str]) -> None:
    if evaluation.trained_on:
        misses = [*misses, "it was trained on lessons that it is scored on; fit it on another split"]
    if misses:
        note = caveats(evaluation)
        raise AssertionError(f"{evaluation.method}{note and f' ({note})'}: {'; '.join(misses)}")
