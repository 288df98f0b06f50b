"""Test scores from before and after each lesson."""

import math
from dataclasses import dataclass
from pathlib import Path

from posr_dspy.core.errors import UsageError
from posr_dspy.readers.studies.cells import LESSON, PROBLEM, labels, marks, required_labels
from posr_dspy.readers.tables import Sheet, read_table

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
            labels(sheet, sheet.find("group")),
        )
    )


def _shares(sheet: Sheet, column: int, out_of: float) -> list[float | None]:
    shares = marks(sheet, column, out_of=out_of)
    for row, share in enumerate(shares):
        if share is not None and not 0 <= share <= 1:
            problem = f"the score under {sheet.columns[column]!r} is not between 0 and {out_of:g}"
            raise sheet.error(row, problem, "Correct it, or give full marks with --out-of")
    return shares
