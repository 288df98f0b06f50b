"""What was said."""

import hashlib
from typing import Literal, Self

from pydantic import BaseModel, Field, FiniteFloat, model_validator

Role = Literal["tutor", "student"]


class Line(BaseModel, frozen=True):
    """One caption, message or turn. Times are in seconds; what the source does not say is None."""

    text: str
    speaker: str | None = None
    role: Role | None = None
    start: FiniteFloat | None = None
    end: FiniteFloat | None = None

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.start is not None and self.end is not None and self.end < self.start:
            raise ValueError(f"a line ends at {self.end} s, before its start at {self.start} s")
        return self


class Transcript(BaseModel, frozen=True):
    """The lines of one lesson, meeting or lecture, in order. It never holds labels."""

    lines: tuple[Line, ...] = Field(min_length=1, repr=False)

    def __len__(self) -> int:
        return len(self.lines)

    def cut(self, start: int, end: int) -> "Transcript":
        """The lines from `start` up to, but not including, `end`."""
        return Transcript(lines=self.lines[start:end])

    @property
    def fingerprint(self) -> str:
        """A hash of the words alone, so that a lesson is known again under any name or format."""
        words = " ".join(line.text for line in self.lines).split()
        return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16]
