"""A run read back together with the episode labels in its lines/ files."""

from collections.abc import Iterator
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson, Table
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.readers.tables import read_table
from posr_dspy.running.folder import RunFolder
from posr_dspy.running.reading import read_run


def read_run_with_episodes(path: str | Path) -> Iterator[tuple[Lesson, Segmentation]]:
    """As `read_run`. The `episode` column may have come with the input, or been added since."""
    folder = RunFolder(Path(path))
    for lesson, segmentation in read_run(path):
        sheet = read_table(folder.lines(lesson.name), expect=("pred_segment", "pred_question_id"))
        if (column := sheet.find("episode", "episodes")) is None:
            yield lesson, segmentation
            continue
        if len(sheet.rows) != len(lesson.transcript):
            problem = f"it has {len(sheet.rows)} rows, but the lesson has {len(lesson.transcript)} lines"
            raise InputError.at(sheet.source, problem, "Keep a row for every line")
        table = Table(columns=("episode",), rows=tuple((cell,) for cell in sheet.cells(column)))
        yield lesson.model_copy(update={"table": table}), segmentation
