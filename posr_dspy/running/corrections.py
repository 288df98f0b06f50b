"""What the user has put right: a file in corrections/, or else a lines/ file that they edited."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.readers.files import entries
from posr_dspy.readers.labels import corrected_labels, labels_in
from posr_dspy.readers.tables import Sheet, column_key, read_table
from posr_dspy.running.folder import Result, RunFolder

_COLUMNS = ("actual_question_id", "actual_segment", "pred_question_id", "pred_segment")


def find_corrections(folder: RunFolder, names: Collection[str]) -> tuple[dict[str, Path], list[str]]:
    """Each corrected lesson's file, and a message for every file that is not used."""
    files = entries(folder.corrections) if folder.corrections.is_dir() else []
    found: dict[str, Path] = {}
    unused = []
    for path in sorted(filter(Path.is_file, files), key=lambda path: -path.stat().st_mtime_ns):
        try:
            name = _lesson_of(path, names)
        except InputError as error:
            unused.append(str(error))
        else:
            if found.setdefault(name, path) != path:
                unused.append(
                    f"{path}: {found[name].name} is newer, so it is used instead. Delete one of them."
                )
    return found, unused


def read_correction(path: Path, result: Result) -> Segmentation | None:
    """None for a lines/ file that was saved again with its labels as they were."""
    sheet, lesson = read_table(path, _COLUMNS), result.lesson
    if len(sheet.rows) != len(lesson.transcript):
        problem = f"it has {len(sheet.rows)} rows, but the lesson has {len(lesson.transcript)} lines"
        raise InputError.at(path, problem, "Keep a row for every line, or remove the file")
    actual = labels_in(sheet, "actual", lesson.reference)
    predicted = labels_in(sheet, "pred", lesson.reference)
    if actual is None and predicted is None:
        raise InputError.at(path, "it holds no labels", "Fill an actual_question_id column")
    # Labels that came with the input are no correction.
    if predicted is None or (actual is not None and not _alike(actual, lesson.labels)):
        return actual
    if _alike(predicted, result.segmentation):
        return None
    return corrected_labels(_without_actual(sheet), lesson.reference)


def _lesson_of(path: Path, names: Collection[str]) -> str:
    sheet = read_table(path, _COLUMNS)
    stated = [] if (column := sheet.find("lesson")) is None else sheet.cells(column)[:1]
    # A browser saves a second download as "NAME (1).csv".
    for name in (*stated, path.stem, re.sub(r" ?\(\d+\)$", "", path.stem)):
        if name in names:
            return name
    raise InputError.at(path, "it belongs to no finished lesson of this run", "Name it after its lesson")


def _alike(one: Segmentation, other: Segmentation | None) -> bool:
    return other is not None and one.starts == other.starts and one.line_links == other.line_links


def _without_actual(sheet: Sheet) -> Sheet:
    hidden = ("" if column_key(name).startswith("actual") else name for name in sheet.columns)
    return replace(sheet, columns=tuple(hidden))
