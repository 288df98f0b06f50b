"""Tables about whole lessons: test scores from before and after, and the group that each belongs to."""

import math
from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import UsageError
from posr_dspy.readers.studies.cells import LESSON, PROBLEM, labels, marks, required_labels
from posr_dspy.readers.tables import Sheet, read_table

_GROUP = ("group", "tutor_group", "condition")
_PRETEST = ("pretest", "pre", "pretest_score", "pre_score", "before")
_POSTTEST = ("posttest", "post", "posttest_score", "post_score", "after")


@dataclass(frozen=True)
class Score:
    """One student's tests, as shares of full marks: on one `problem`, or on the whole lesson.

    `group` is needed only where both groups have a lesson of this name.
    """

    lesson: str
    pretest: float | None
    posttest: float | None
    problem: str | None = None
    group: str | None = None


def read_scores(path: str | Path, out_of: float = 1) -> list[Score]:
    """`out_of` is full marks. A cell with a per cent sign is out of 100."""
    if not 0 < out_of < math.inf:
        raise UsageError(f"Full marks cannot be {out_of}. Give a number above 0.")
    sheet = read_table(path, expect=(*LESSON, *_PRETEST, *_POSTTEST))
    return list(
        map(
            Score,
            required_labels(sheet, *LESSON),
            _shares(sheet, sheet.require(*_PRETEST), out_of),
            _shares(sheet, sheet.require(*_POSTTEST), out_of),
            labels(sheet, sheet.find(*PROBLEM)),
            labels(sheet, sheet.find(*_GROUP)),
        )
    )


def read_groups(path: str | Path) -> dict[str, str]:
    """Each lesson's group, by the lesson's name. A lesson whose cell is empty is in none."""
    sheet = read_table(path, expect=(*LESSON, *_GROUP))
    rows = zip(required_labels(sheet, *LESSON), labels(sheet, sheet.require(*_GROUP)), strict=True)
    groups: dict[str, str] = {}
    for row, (lesson, group) in enumerate(rows):
        if group and groups.setdefault(lesson, group).casefold() != group.casefold():
            raise sheet.error(row, "the lesson is in another group on an earlier row", "Keep one of the two")
    return groups


def _shares(sheet: Sheet, column: int, out_of: float) -> list[float | None]:
    shares = marks(sheet, column, out_of=out_of)
    for row, share in enumerate(shares):
        if share is not None and not 0 <= share <= 1:
            problem = f"the score under {sheet.columns[column]!r} is not between 0 and {out_of:g}"
            raise sheet.error(row, problem, "Correct it, or give full marks with --out-of")
    return shares
