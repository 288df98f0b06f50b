"""The rows of segments.csv."""

from typing import NamedTuple

from posr_dspy.analysis.tally import tally_of
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation


class SegmentRow(NamedTuple):
    """Lines count from 1. `elapsed_seconds` leaves out long silences. Without times, times are None."""

    lesson: str
    worksheet: str
    segment: int
    kind: str
    item_id: str | None
    first_line: int
    last_line: int
    start_seconds: float | None
    end_seconds: float | None
    speech_seconds: float | None
    elapsed_seconds: float | None
    words: int
    confidence: float | None


def segment_rows(lesson: Lesson, segmentation: Segmentation) -> list[SegmentRow]:
    tally = tally_of(lesson.transcript)
    clock = tally.clock
    rows: list[SegmentRow] = []
    for segment, total in zip(segmentation.segments, tally.totals(segmentation.starts), strict=True):
        start = int(clock.at[segment.start]) if clock else 0
        rows.append(
            SegmentRow(
                lesson=lesson.name,
                worksheet=lesson.reference.name,
                segment=len(rows) + 1,
                kind=segment.link.kind.value,
                item_id=segment.link.item_id,
                first_line=segment.start + 1,
                last_line=segment.end,
                start_seconds=start / 1000 if clock else None,
                end_seconds=(start + total.elapsed + total.silence) / 1000 if clock else None,
                speech_seconds=total.speech / 1000 if clock else None,
                elapsed_seconds=total.elapsed / 1000 if clock else None,
                words=total.words,
                confidence=None if segment.confidence is None else round(segment.confidence, 3),
            )
        )
    return rows
