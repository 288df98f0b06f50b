"""Segments as a terminal shows them."""

import textwrap
from collections.abc import Iterable

from posr_dspy.analysis.wording import WORDING
from posr_dspy.cli.console import print_table
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.usage import counted
from posr_dspy.running.segments import segment_rows

ITEM_WIDTH = 26


def print_segments(lesson: Lesson, segmentation: Segmentation, domain: Domain) -> None:
    """Shows the items' text and not the talk, since a terminal's output often ends up in a log."""
    texts: dict[str | None, str] = {item.id: item.text for item in lesson.reference.items}
    rows = [
        [
            f"{row.first_line}-{row.last_line}",
            _clock(row.start_seconds),
            _clock(row.elapsed_seconds),
            WORDING[domain].title(segment.link),
            _short(texts.get(row.item_id, "")),
            None if row.confidence is None else f"{row.confidence:.0%}",
        ]
        for segment, row in zip(segmentation.segments, segment_rows(lesson, segmentation), strict=True)
    ]
    title = f"{lesson.name}: {counted(len(lesson.transcript), 'line')} in {counted(len(rows), 'segment')}"
    print_table(["Lines", "Start", "Length", "About", "", "Sure"], rows, title)


def print_lessons(results: Iterable[tuple[Lesson, Segmentation]], total: int, domain: Domain) -> None:
    rows: list[list[object]] = []
    for lesson, segmentation in results:
        ids = dict.fromkeys(s.link.item_id for s in segmentation.segments if s.link.item_id)
        rows.append([lesson.name, len(lesson.transcript), len(segmentation.segments), _short(", ".join(ids))])
    wording = WORDING[domain]
    title = f"The first {len(rows)} of {total:,}; segments.csv has them all" if total > len(rows) else None
    columns = [wording.lesson.capitalize(), "Lines", "Segments", f"{wording.item.capitalize()}s discussed"]
    print_table(columns, rows, title)


def _short(text: str) -> str:
    return textwrap.shorten(text[: 10 * ITEM_WIDTH], ITEM_WIDTH, placeholder="...")


def _clock(seconds: float | None) -> str | None:
    return None if seconds is None else f"{round(seconds) // 60}:{round(seconds) % 60:02}"
