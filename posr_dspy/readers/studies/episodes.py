"""Goal-setting episodes and impasses, as labelled in a transcript's `episode` column."""

import re
from typing import Literal, NamedTuple, get_args

from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson
from posr_dspy.readers.tables import MISSING, column_key

EpisodeKind = Literal["collaborative", "informed", "helped_impasse", "unhelped_impasse"]
_KINDS: dict[str, EpisodeKind] = {column_key(kind): kind for kind in get_args(EpisodeKind)}
_KINDS |= {
    "collab": "collaborative",
    "impassehelped": "helped_impasse",
    "impasseunhelped": "unhelped_impasse",
}


class Episode(NamedTuple):
    """`line` is where it begins, counted from 0."""

    line: int
    kind: EpisodeKind


def labelled_episodes(lesson: Lesson) -> list[Episode] | None:
    """The lesson's episodes, or None if nobody has labelled it.

    An empty column may just be waiting for its labels, so a lesson without episodes says `none` once.
    """
    table = lesson.table
    keys = [column_key(name).removesuffix("s") for name in table.columns] if table else []
    if table is None or "episode" not in keys:
        return None
    column = keys.index("episode")
    cells = [row[column].strip().casefold() for row in table.rows]
    episodes = []
    for line, cell in enumerate(cells):
        for label in [] if cell in MISSING else filter(None, map(column_key, re.split("[;,+|/]", cell))):
            if label not in _KINDS:
                raise InputError.at(
                    lesson.name,
                    "the cell under 'episode' is not a kind of episode",
                    f"Write {', '.join(get_args(EpisodeKind))} or none",
                    f"line {line + 1}",
                )
            episodes.append(Episode(line, _KINDS[label]))
    return episodes if episodes or "none" in cells else None
