"""Segments from the label or prediction columns of a table."""

import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.readers.references.ids import bare_id
from posr_dspy.readers.tables import MISSING, Sheet, column_key, read_table

Prefix = Literal["actual", "pred"]
_LINK_COLUMNS = ("question_id", "item_id")
#: Columns that say something of the answer, in any of LessonLink's spellings.
ANSWER_COLUMN = re.compile(r"(actual|pred|time)?(segment|questionid|itemid)|confidence")


def read_labels(
    path: str | Path, prefix: Prefix = "actual", reference: Reference | None = None
) -> Segmentation:
    """The segments in a table's `actual_*` or `pred_*` columns. Give `reference` to check the ids."""
    sheet = read_table(path, [f"{prefix}_{name}" for name in (*_LINK_COLUMNS, "segment")])
    if (labels := labels_in(sheet, prefix, reference)) is None:
        raise InputError.at(path, f"there is no filled {prefix}_question_id column", "Add or fill it")
    return labels


def labels_in(sheet: Sheet, prefix: Prefix, reference: Reference | None = None) -> Segmentation | None:
    """None if the columns are absent or wholly empty. Predictions keep their `confidence`."""
    column = sheet.find(*(f"{prefix}_{name}" for name in _LINK_COLUMNS))
    if column is None:
        return None
    cells = sheet.cells(column)
    number_column = sheet.find(f"{prefix}_segment")
    numbers = [""] * len(cells) if number_column is None else sheet.cells(number_column)
    if not any(cells) and not any(numbers):
        return None
    spelled = {n: "" if n.casefold() in MISSING else bare_id(normalize("NFKC", n)) for n in set(numbers)}
    numbers = [spelled[number] for number in numbers]
    given = [number for number in numbers if number]
    firsts_only = numbers[0] and len(set(given)) == len(given) and not _ids_without_numbers(cells, numbers)
    for row in range(1, len(cells)):
        if firsts_only and not numbers[row]:  # only the first row of each segment was filled in
            cells[row] = cells[row - 1]

    links: dict[str, Link] = {}
    for cell in dict.fromkeys(cells):
        # LessonLink's own files, known by their raw labels, are taken as published.
        published = sheet.find("time_segment") is not None and _link(cell, None)
        if not (link := _link(cell, reference) or published):
            problem = f"the id under {sheet.columns[column]!r} is not on the worksheet"
            remedy = "Write an item's id, -1 for a problem that is not listed, or nothing for informal talk"
            raise sheet.error(cells.index(cell), problem, remedy)
        links[cell] = link
    confidence = _confidence(sheet) if prefix == "pred" else None
    line_links = [links[cell] for cell in cells]
    return Segmentation.from_lines(line_links, _filled(numbers, line_links), confidence)


def _filled(numbers: Sequence[str], links: Sequence[Link]) -> list[str]:
    """A row without a segment number belongs with its neighbours of the same id."""
    filled = []
    for _, rows in groupby(zip(links, numbers, strict=True), key=lambda row: row[0]):
        run = [number for _, number in rows]
        last = next(filter(None, run), "")
        for number in run:
            last = number or last
            filled.append(last)
    return filled


def corrected_labels(sheet: Sheet, reference: Reference) -> Segmentation | None:
    """The `actual_*` columns or, in a run's file that has none, the corrected `pred_*` columns."""
    if (labels := labels_in(sheet, "actual", reference)) is not None:
        return labels
    if (edited := labels_in(sheet, "pred", reference)) is None:
        return None
    # Moving a boundary by retyping ids leaves the old segment numbers behind. They still part
    # off-list problems, which nothing else tells apart.
    numbers = [s.start if s.link == OFF_LIST else 0 for s in edited.segments for _ in range(len(s))]
    return Segmentation.from_lines(edited.line_links, numbers)


def _ids_without_numbers(cells: Sequence[str], numbers: Sequence[str]) -> bool:
    return any(cell and not number for cell, number in zip(cells, numbers, strict=True))


def _link(cell: str, reference: Reference | None) -> Link | None:
    ids = reference.ids if reference else ()
    if cell in ids:
        return Link.to(cell)
    if cell.casefold() in MISSING or column_key(cell) == "informal":
        return INFORMAL
    if re.fullmatch(r"[-−–]1([.,]0+)?", cell) or column_key(cell) == "offlist":
        return OFF_LIST
    if reference is None:
        return Link.to(re.sub(r"^(\d+)\.0$", r"\1", cell))
    bare = bare_id(cell).casefold()
    return next((Link.to(item_id) for item_id in ids if bare_id(item_id).casefold() == bare), None)


def _confidence(sheet: Sheet) -> list[float] | None:
    if (column := sheet.find("confidence")) is None:
        return None
    chances = [number for number in sheet.numbers(column) if number is not None and 0 <= number <= 1]
    return chances if len(chances) == len(sheet.rows) else None
