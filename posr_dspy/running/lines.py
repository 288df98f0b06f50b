"""lines/NAME.csv: the input's own rows, with the prediction beside each."""

import hashlib
import io
from pathlib import Path

from posr_dspy.core.files import write_rows
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.readers.tables import column_key

_LINE_FIELDS = ("start", "end", "speaker", "role", "text")


def lines_text(lesson: Lesson, segmentation: Segmentation) -> str:
    names, columns = _input_columns(lesson)
    segments = segmentation.segments
    chances = segmentation.line_confidence or [s.confidence for s in segments for _ in range(len(s))]
    predicted = {
        "pred_segment": [str(number) for number, s in enumerate(segments, 1) for _ in range(len(s))],
        "pred_question_id": [cell for s in segments for cell in [s.link.cell] * len(s)],
        "confidence": ["" if chance is None else f"{chance:.3f}" for chance in chances],
    }
    keys = [column_key(name) for name in names]
    for name, cells in predicted.items():
        if column_key(name) in keys:
            at = keys.index(column_key(name))
            names[at], columns[at] = name, cells
        else:
            names.append(name)
            columns.append(cells)
    text = io.StringIO()
    write_rows(text, [names, *zip(*columns, strict=True)])
    return text.getvalue()


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def is_edited(path: Path, written_hash: str | None) -> bool:
    """Whether there is a file at `path` that is not the one that was written."""
    return path.exists() and short_hash(path.read_bytes()) != written_hash


def _input_columns(lesson: Lesson) -> tuple[list[str], list[list[str]]]:
    if lesson.table:
        return list(lesson.table.columns), list(map(list, zip(*lesson.table.rows, strict=True)))
    values = {name: [getattr(line, name) for line in lesson.transcript.lines] for name in _LINE_FIELDS}
    known = {name: column for name, column in values.items() if any(cell is not None for cell in column)}
    return list(known), [[_cell(value) for value in column] for column in known.values()]


def _cell(value: str | float | None) -> str:
    return "" if value is None else value if isinstance(value, str) else str(round(value, 3))
