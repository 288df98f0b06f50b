"""The analysis of a randomised trial by intent to treat."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.readers.studies.trial import Assignment
from posr_dspy.stats.t_test import MeanDifference, welch

_CONTROL_NAMES = {
    "control",
    "ctrl",
    "c",
    "0",
    "false",
    "no",
    "none",
    "answer",
    "answer only",
    "baseline",
    "placebo",
}


@dataclass(frozen=True)
class Effect:
    """`test` is the arm minus the control, and `missing` counts each one's rows without an outcome.

    `problem` is None for the whole trial.
    """

    arm: str
    control: str
    problem: str | None
    missing: tuple[int, int]
    test: MeanDifference


def analyse_trial(assignments: Sequence[Assignment], control: str | None = None) -> list[Effect]:
    """Compare each arm with the control, overall and per problem.

    Everybody counts in the arm that they were assigned to, whether or not they used its support.
    """
    arms: dict[str, list[Assignment]] = defaultdict(list)
    for row in assignments:
        arms[row.condition.casefold()].append(row)
    if len(arms) < 2:
        raise InputError("The trial has fewer than two conditions. Give the rows of both arms.")
    baseline = arms.pop(_control(list(arms), control))
    effects = []
    for rows in arms.values():
        by_problem: dict[str | None, tuple[list[Assignment], list[Assignment]]] = {None: (rows, baseline)}
        for side, arm in enumerate((rows, baseline)):
            for row in arm:
                if row.problem is not None:
                    by_problem.setdefault(row.problem, ([], []))[side].append(row)
        for problem in [None, *dict.fromkeys(row.problem for row in assignments if row.problem)]:
            first, second = by_problem.get(problem, ([], []))
            missing = (sum(row.outcome is None for row in first), sum(row.outcome is None for row in second))
            test = welch(*_outcomes(first, second))
            effects.append(Effect(rows[0].condition, baseline[0].condition, problem, missing, test))
    return effects


def _control(arms: Sequence[str], named: str | None) -> str:
    found = [arm for arm in arms if (arm in _CONTROL_NAMES if named is None else arm == named.casefold())]
    if len(found) != 1:
        problem = (
            "It is not clear which condition is the control" if named is None else f"No row is {named!r}"
        )
        raise UsageError(f"{problem}. Give --control with one of: {', '.join(arms[:10])}.")
    return found[0]


def _outcomes(*arms: Sequence[Assignment]) -> list[list[float]]:
    """One outcome for each thing that was randomised.

    Students who appear in both arms were randomised problem by problem, as in the paper. Otherwise a
    student's rows are one observation, and counting them apart would overstate the evidence.
    """
    first, second = ({row.student for row in arm} - {None} for arm in arms)
    by_problem = bool(first & second)
    samples = []
    for arm in arms:
        units: dict[object, list[float]] = defaultdict(list)
        for place, row in enumerate(arm):
            if row.outcome is not None:
                unit = (row.student, row.problem if by_problem else None) if row.student else place
                units[unit].append(row.outcome)
        samples.append([fmean(outcomes) for outcomes in units.values()])
    return samples
