"""Evaluations in the terminal."""

from posr_dspy.cli.console import print_table, say
from posr_dspy.evaluation.boundaries import boundary_bigrams
from posr_dspy.evaluation.evaluator import Split
from posr_dspy.evaluation.results import Evaluation
from posr_dspy.evaluation.wording import caveats, interval, spread, verdict
from posr_dspy.lm.usage import counted
from posr_dspy.metrics import METRICS

_BIGRAMS_SHOWN = 10
_FAILURES_SHOWN = 5


def print_scores(evaluation: Evaluation, baseline: Evaluation) -> None:
    note = caveats(evaluation)
    rows = []
    for name in evaluation.metrics:
        estimate = evaluation.estimate(name)
        row = [METRICS[name].title, spread(estimate) + (note and f" ({note})"), interval(estimate)]
        if evaluation is not baseline:
            gap = evaluation.difference(baseline, name)
            row.append(f"{gap.mean:+.3f} ({interval(gap)}): {verdict(gap, name)}")
        rows.append(row)
    columns = ["Metric", "Mean ± SD", "95% interval", f"Against {baseline.method}"][: len(rows[0])]
    print_table(columns, rows, f"{evaluation.method}, {counted(len(evaluation.lessons), 'lesson')}")
    if evaluation.seconds_per_lesson is not None:
        calls = evaluation.usage.describe(len(evaluation.lessons)) if evaluation.usage.calls else "No cost."
        print(f"{evaluation.seconds_per_lesson:.3f} s a lesson. {calls}\n")


def print_errors(evaluation: Evaluation, lessons: Split) -> None:
    ranked = boundary_bigrams(evaluation, lessons)
    if not ranked:
        say(f"{evaluation.method} has no false boundaries with words to compare.")
        return
    false = [odds for odds in ranked[:_BIGRAMS_SHOWN] if odds.z > 0]
    true = [odds for odds in ranked[-_BIGRAMS_SHOWN:] if odds.z < 0]
    print_table(
        ["Bigram", "At false boundaries", "At true ones", "Log odds", "z"],
        [[odds.term, odds.first_count, odds.second_count, odds.log_odds, odds.z] for odds in false + true],
        f"{evaluation.method}: what is said at its false boundaries",
    )


def say_caveats(evaluation: Evaluation) -> None:
    failures = [lesson for lesson in evaluation.lessons if lesson.error]
    for lesson in failures[:_FAILURES_SHOWN]:
        say(f"{evaluation.method} failed on {lesson.name}: {lesson.error}")
    if failures:
        say(f"{evaluation.method}: {len(failures)} failed, and count with the worst scores.")
    if evaluation.trained_on:
        say(
            f"{evaluation.method} was trained on {evaluation.trained_on} of these lessons, so its scores are "
            "too good. Do not quote them: run `posr compile` on another split, and give that as --program."
        )
