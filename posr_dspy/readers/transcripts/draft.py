"""A transcript as a format's reader hands it over, before roles are given and names replaced."""

from dataclasses import dataclass, field

from posr_dspy.core.transcript import Role
from posr_dspy.readers.tables import Sheet


@dataclass(slots=True, repr=False)
class Turn:
    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    role: Role | None = None


@dataclass(repr=False)
class Draft:
    """`times` says how the times were read, and `notes` what was dropped or mended.

    A table keeps its `sheet`, with a row for each turn, and the `columns` that were used, by purpose.
    """

    format: str
    turns: list[Turn]
    times: str = "offsets into the recording"
    notes: list[str] = field(default_factory=list)
    #: Those whom the file names outside the talk: attendees, and the recipients of messages.
    people: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    columns: dict[str, int] = field(default_factory=dict)
