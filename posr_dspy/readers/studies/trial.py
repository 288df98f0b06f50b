"""The table of a randomised trial: a row for each student, or for each student and problem."""

from dataclasses import dataclass
from pathlib import Path

from posr_dspy.readers.studies.cells import PROBLEM, STUDENT, labels, marks, required_labels
from posr_dspy.readers.tables import read_table

_CONDITION = ("condition", "assigned", "assigned_condition", "assignment", "arm", "group", "treatment")
_OUTCOME = ("outcome", "next_problem_correct", "next_problem_correctness", "correct", "score", "posttest")
_WORDS = dict.fromkeys(["true", "yes", "correct"], "1") | dict.fromkeys(["false", "no", "incorrect"], "0")


@dataclass(frozen=True)
class Assignment:
    """`condition` is the one assigned, whatever happened next. `outcome` is None if it was not measured."""

    condition: str
    outcome: float | None
    problem: str | None = None
    student: str | None = None


def read_trial(
    path: str | Path, condition: str | None = None, outcome: str | None = None
) -> list[Assignment]:
    """`condition` and `outcome` name those columns, where their names are not the usual ones."""
    conditions, outcomes = ((condition,) if condition else _CONDITION), ((outcome,) if outcome else _OUTCOME)
    sheet = read_table(path, expect=(*conditions, *outcomes, *PROBLEM, *STUDENT))
    sheet.require(*conditions, remedy="Add it, or name another with --condition")
    column = sheet.require(*outcomes, remedy="Add it, or name another with --outcome")
    return list(
        map(
            Assignment,
            required_labels(sheet, *conditions),
            marks(sheet, column, _WORDS),
            labels(sheet, sheet.find(*PROBLEM)),
            labels(sheet, sheet.find(*STUDENT)),
        )
    )
