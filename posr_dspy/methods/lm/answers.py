"""The shapes in which a model may answer, and turning them into segments. Every answer is untrusted."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pydantic import BaseModel

from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.lm.errors import ReplyError


class Start(BaseModel):
    """Where a segment starts, and what it is about. A list of these cannot overlap or leave a gap."""

    line: int
    label: str


class Span(BaseModel):
    """The first and last line of one discussion. Lines in no span are informal."""

    first: int
    last: int


class Discussion(Span):
    label: str


class Labels:
    """How links are spelled in prompts and replies."""

    def __init__(self, reference: Reference) -> None:
        self._links = {"informal": INFORMAL, "off-list": OFF_LIST}
        for item in reference.items:
            # An id must read the same after the prompt is defused, and differ from every other label.
            label = " ".join(item.id.translate(str.maketrans("<[", "((")).split())
            while label in self._links:
                label = f"item {label}"
            self._links[label] = Link.to(item.id)
        self._labels = {link: label for label, link in self._links.items()}

    @property
    def all(self) -> list[str]:
        return list(self._links)

    def of(self, link: Link) -> str:
        return self._labels.get(link, "off-list")

    def link(self, label: str) -> Link:
        for spelling in (label.strip(), label.strip().lower()):
            if spelling in self._links:
                return self._links[spelling]
        raise ReplyError("a label is neither an item's id nor informal nor off-list")


def read_segments(values: dict[str, Any], lines: range, labels: Labels | None = None) -> Segmentation:
    """The segmentation of `lines`, counted from their first, that an answer of any shape describes.

    Without `labels`, discussions are marked off-list and all else informal.
    """
    starts: list[tuple[int, Link]]
    if "segments" in values and labels:
        starts = [(start.line, labels.link(start.label)) for start in values["segments"]]
        _check_lines([line for line, _ in starts], lines)
        if not starts or starts[0][0] != lines.start:
            raise ReplyError(f"the first segment must start at line {lines.start}")
    elif "starts" in values:
        _check_lines(values["starts"], lines)
        starts = [(line, OFF_LIST) for line in sorted({lines.start, *values["starts"]})]
    else:
        starts = _around_spans(values["discussions" if labels else "spans"], lines, labels)
    kept = [
        (line, link)
        for index, (line, link) in enumerate(starts)
        # Only off-list problems can follow their like; any other repeat is one segment.
        if index == 0 or link == OFF_LIST or link != starts[index - 1][1]
    ]
    return Segmentation.from_starts(
        [line - lines.start for line, _ in kept], [k for _, k in kept], len(lines)
    )


def write_segments(segmentation: Segmentation, lines: range, labels: Labels) -> dict[str, Any]:
    """The inverse of `read_segments`, in every shape at once, for demonstrations and dry runs."""
    spans = [
        {"first": lines.start + s.start, "last": lines.start + s.end - 1, "label": labels.of(s.link)}
        for s in segmentation.segments
    ]
    discussions = [span for span in spans if span["label"] != "informal"]
    return {
        "segments": [{"line": span["first"], "label": span["label"]} for span in spans],
        "starts": [span["first"] for span in spans],
        "discussions": discussions,
        "spans": [{"first": span["first"], "last": span["last"]} for span in discussions],
    }


def _around_spans(spans: Sequence[Any], lines: range, labels: Labels | None) -> list[tuple[int, Link]]:
    _check_lines([span.first for span in spans], lines)
    _check_lines([span.last for span in spans], lines)
    if any(span.last < span.first for span in spans) or any(a.last > b.first for a, b in pairwise(spans)):
        raise ReplyError("the spans overlap, or one ends before it starts")
    # Spans may share one line, which often does end a problem and open the next. It goes to the later.
    starts = {lines.start: INFORMAL} | {span.last + 1: INFORMAL for span in spans if span.last + 1 in lines}
    for before, after in pairwise(spans):
        if before.last == after.first:
            starts.pop(before.last + 1, None)
    starts |= {span.first: labels.link(span.label) if labels else OFF_LIST for span in spans}
    return sorted(starts.items(), key=lambda start: start[0])


def _check_lines(numbers: Sequence[int], lines: range) -> None:
    if any(number not in lines for number in numbers):
        raise ReplyError(f"a line number is outside {lines.start} to {lines.stop - 1}")
    if any(a >= b for a, b in pairwise(numbers)):
        raise ReplyError("the line numbers must rise")
