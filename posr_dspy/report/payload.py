"""One lesson as the page reads it. Workers make payloads, so that writing the report only joins them."""

import base64
import zlib
from typing import Any, TypedDict

import numpy as np
from pydantic_core import to_json

from posr_dspy.analysis.tally import Totals, tally_of
from posr_dspy.analysis.time_use import visits
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation


class Worksheet(TypedDict):
    key: str
    name: str
    items: list[list[str]]


class Payload(TypedDict):
    """Plain JSON values. Only `transcript` holds anything that was said, or who said it."""

    name: str
    tags: dict[str, str]
    worksheet: Worksheet
    summary: dict[str, Any]
    transcript: str


def lesson_payload(
    lesson: Lesson, segmentation: Segmentation, corrections: Segmentation | None = None, note: str = ""
) -> Payload:
    """With `corrections`, the figures follow them, and the prediction stays on view for comparison.

    A `note`, such as "unreviewed draft", is shown beside the lesson's name.
    """
    tally = tally_of(lesson.transcript)
    clock = tally.clock
    words = np.append(0, np.cumsum(Totals(*tally.columns).words))
    # Without times, the timeline is measured in words.
    at = clock.at.tolist() if clock else words[:-1].tolist()

    def track(segments: Segmentation) -> list[list[Any]]:
        return [[s.start, s.link.cell, at[s.start], _percent(s.confidence)] for s in segments.segments]

    shown = visits(lesson, corrections or segmentation)
    beside = {"Labelled": lesson.labels, "Predicted": corrections and segmentation}
    summary = {
        "timed": clock is not None,
        "hasRoles": tally.has_roles,
        "corrected": corrections is not None,
        "note": note,
        "lineCount": len(at),
        "end": clock.end if clock else int(words[-1]),
        "silences": clock.silences if clock else [],
        "segments": track(shown),
        "totals": tally.totals(shown.starts),
        "beside": {name: track(visits(lesson, other)) for name, other in beside.items() if other},
    }
    lines = lesson.transcript.lines
    transcript = {
        "text": [line.text for line in lines],
        "speaker": [line.speaker for line in lines],
        "role": [line.role for line in lines],
        "start": [line.start for line in lines],
        "end": [line.end for line in lines],
        "at": at,
        "tally": tally.columns.tolist(),
        "confidence": shown.line_confidence
        and np.rint(np.multiply(shown.line_confidence, 100)).astype(int).tolist(),
    }
    reference = lesson.reference
    return Payload(
        name=lesson.name,
        tags=dict(lesson.tags),
        worksheet=Worksheet(
            key=reference.fingerprint, name=reference.name, items=[[i.id, i.text] for i in reference.items]
        ),
        summary=summary,
        transcript=_pack(transcript),
    )


def _percent(chance: float | None) -> int | None:
    return None if chance is None else round(100 * chance)


def _pack(value: object) -> str:
    """Compress, to keep a report of thousands of lessons small. The page unpacks one at a time."""
    return base64.b64encode(zlib.compress(to_json(value), 1)).decode()
