"""One unit of work, with everything that a method must not see kept beside the transcript."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript


class Table(BaseModel, frozen=True):
    """The input's own columns, a row for each line, so that results can be written beside them."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = Field(repr=False)


class Lesson(BaseModel, frozen=True):
    """A lesson, meeting or lecture. Methods receive only its `transcript` and `reference`.

    `tags` are facts about the whole lesson, such as its tutor, by which reports group lessons.
    """

    name: str
    transcript: Transcript
    reference: Reference
    labels: Segmentation | None = None
    table: Table | None = None
    tags: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _parts_have_one_length(self) -> Self:
        lines = len(self.transcript)
        if self.labels is not None and self.labels.line_count != lines:
            raise ValueError(f"the labels cover {self.labels.line_count} lines of {lines}")
        if self.table is not None and len(self.table.rows) != lines:
            raise ValueError(f"the table has {len(self.table.rows)} rows for {lines} lines")
        return self

    @property
    def gold(self) -> Segmentation:
        """The labels, for work that cannot do without them."""
        if self.labels is None:
            raise InputError.at(self.name, "the lesson has no labels", "Add an actual_question_id column")
        return self.labels

    def cut(self, start: int, end: int) -> "Lesson":
        """The lines from `start` up to `end` as a lesson of their own, without the table."""
        labels = self.labels and self.labels.cut(start, end)
        return self.model_copy(
            update={"transcript": self.transcript.cut(start, end), "labels": labels, "table": None}
        )
