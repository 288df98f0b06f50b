"""Columns that the studies' tables have in common."""

import re
from collections.abc import Mapping
from dataclasses import replace

from posr_dspy.readers.tables import Sheet

LESSON = ("lesson", "lesson_id", "lesson_name", "session", "session_id", "transcript")
PROBLEM = ("problem", "problem_id", "item_id", "item", "question_id", "qid")
STUDENT = ("student", "student_id", "user_id", "user", "participant", "participant_id")


def labels(sheet: Sheet, column: int | None) -> list[str | None]:
    """Names or ids, None where the cell or the column is missing. Both `3.0` and `3.` are `3`."""
    if column is None:
        return [None] * len(sheet.rows)
    return [re.sub(r"^(\d+)\.0$", r"\1", cell).removesuffix(".") or None for cell in sheet.cells(column)]


def required_labels(sheet: Sheet, *names: str) -> list[str]:
    """The same for a column that every row must fill."""
    column = sheet.require(*names)
    found = labels(sheet, column)
    if None in found:
        raise sheet.error(
            found.index(None), f"the cell under {sheet.columns[column]!r} is empty", "Fill it in"
        )
    return list(filter(None, found))


def marks(
    sheet: Sheet, column: int, words: Mapping[str, str] | None = None, out_of: float = 1
) -> list[float | None]:
    """Numbers divided by `out_of`, or by 100 where a per cent sign follows. `words` stand for numbers."""
    cells = [(words or {}).get(cell.casefold(), cell) for cell in sheet.cells(column)]
    bare = replace(
        sheet, columns=(sheet.columns[column],), rows=[(cell.removesuffix("%"),) for cell in cells]
    )
    return [
        None if number is None else number / (100 if cell.endswith("%") else out_of)
        for cell, number in zip(cells, bare.numbers(0), strict=True)
    ]
