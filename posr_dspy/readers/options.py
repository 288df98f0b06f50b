"""What the user can say about their files."""

from dataclasses import dataclass
from typing import Literal

TimeUnit = Literal["s", "ms", "min"]


@dataclass(frozen=True)
class ReadOptions:
    """Nothing here is needed for usual files. Names of columns and speakers match in any letter case."""

    text_column: str | None = None
    speaker_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    lesson_column: str | None = None
    time_unit: TimeUnit | None = None
    tutors: tuple[str, ...] = ()
    students: tuple[str, ...] = ()
    #: Pairs of (display name, the person's name).
    aliases: tuple[tuple[str, str], ...] = ()
    anonymize: bool = False
    #: Each page of a PDF or deck is one item, whatever is numbered on it.
    slides: bool = False

    def __post_init__(self) -> None:
        # Options are cache keys, so lists become tuples; one name alone is not a list of letters.
        for field in ("tutors", "students"):
            names = getattr(self, field)
            object.__setattr__(self, field, (names,) if isinstance(names, str) else tuple(names))
        object.__setattr__(self, "aliases", tuple(dict(self.aliases).items()))


DEFAULTS = ReadOptions()
