"""The answer: contiguous segments, each with a link."""

from collections.abc import Hashable, Iterable, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from posr_dspy.core.notebook import timeline_html

Chance = Annotated[float, Field(ge=0, le=1)]


class Kind(StrEnum):
    ITEM = "item"
    OFF_LIST = "off_list"
    INFORMAL = "informal"


class Link(BaseModel, frozen=True):
    """What a stretch of talk is about: a listed item, a problem not on the list, or neither."""

    kind: Kind
    item_id: str | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _only_items_have_ids(self) -> Self:
        if (self.kind is Kind.ITEM) != (self.item_id is not None):
            raise ValueError("a link has an item_id exactly when its kind is 'item'")
        return self

    @classmethod
    def to(cls, item_id: str) -> "Link":
        return cls(kind=Kind.ITEM, item_id=item_id)

    @classmethod
    def from_cell(cls, cell: str) -> "Link":
        """The inverse of `cell`."""
        return INFORMAL if cell == "" else OFF_LIST if cell == "-1" else cls.to(cell)

    @property
    def cell(self) -> str:
        """The spelling in files, which is LessonLink's: the id, `-1` when off the list, else empty."""
        return self.item_id or ("-1" if self.kind is Kind.OFF_LIST else "")

    def __str__(self) -> str:
        return self.item_id or ("off-list" if self.kind is Kind.OFF_LIST else "informal")


INFORMAL = Link(kind=Kind.INFORMAL)
OFF_LIST = Link(kind=Kind.OFF_LIST)


class Segment(BaseModel, frozen=True):
    """The lines from `start` up to, but not including, `end`, counted from 0."""

    start: int = Field(ge=0)
    end: int
    link: Link
    confidence: Chance | None = None

    @model_validator(mode="after")
    def _holds_a_line(self) -> Self:
        if self.end <= self.start:
            raise ValueError(f"a segment from line {self.start} to line {self.end} is empty")
        return self

    def __len__(self) -> int:
        return self.end - self.start


class Segmentation(BaseModel, frozen=True):
    """Segments that cover every line once. Neighbours may share a link, as off-list problems do."""

    segments: tuple[Segment, ...] = Field(min_length=1)
    line_confidence: tuple[Chance, ...] | None = Field(default=None, repr=False)

    @model_validator(mode="after")
    def _covers_every_line_once(self) -> Self:
        if self.segments[0].start != 0 or any(a.end != b.start for a, b in pairwise(self.segments)):
            raise ValueError("segments must start at line 0 and leave no gap or overlap")
        if self.line_confidence is not None and len(self.line_confidence) != self.line_count:
            raise ValueError(f"{len(self.line_confidence)} confidences for {self.line_count} lines")
        return self

    @classmethod
    def from_starts(
        cls,
        starts: Sequence[int],
        links: Iterable[Link],
        line_count: int,
        line_confidence: Sequence[float] | None = None,
    ) -> Self:
        """Build from each segment's first line and link. Its confidence is the mean of its lines'."""
        known = None if line_confidence is None else tuple(line_confidence)
        segments = tuple(
            Segment(
                start=start,
                end=end,
                link=link,
                confidence=sum(known[start:end]) / (end - start) if known and end > start else None,
            )
            for (start, end), link in zip(pairwise([*starts, line_count]), links, strict=True)
        )
        return cls(segments=segments, line_confidence=known)

    @classmethod
    def from_lines(
        cls,
        links: Sequence[Link],
        numbers: Sequence[Hashable] | None = None,
        line_confidence: Sequence[float] | None = None,
    ) -> Self:
        """Build from a link for each line. A segment starts where the link or the segment number changes."""
        keys = list(zip([link.cell for link in links], numbers or [0] * len(links), strict=True))
        starts = [line for line, key in enumerate(keys) if line == 0 or key != keys[line - 1]]
        return cls.from_starts(starts, [links[line] for line in starts], len(links), line_confidence)

    @property
    def line_count(self) -> int:
        return self.segments[-1].end

    @property
    def starts(self) -> list[int]:
        return [segment.start for segment in self.segments]

    @property
    def line_links(self) -> list[Link]:
        return [link for segment in self.segments for link in [segment.link] * len(segment)]

    def cut(self, start: int, end: int) -> "Segmentation":
        """The part that goes with `Transcript.cut(start, end)`."""
        end = min(end, self.line_count)
        inside = [segment for segment in self.segments if segment.end > start and segment.start < end]
        return Segmentation.from_starts(
            [max(segment.start - start, 0) for segment in inside],
            [segment.link for segment in inside],
            end - start,
            self.line_confidence and self.line_confidence[start:end],
        )

    def _repr_html_(self) -> str:
        return timeline_html((str(s.link), s.link.kind is Kind.ITEM, s.start, s.end) for s in self.segments)
