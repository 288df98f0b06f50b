"""WebVTT chapters, by which a player can jump to a problem."""

import html
import textwrap
from bisect import bisect_right
from itertools import pairwise

from posr_dspy.analysis.tally import tally_of
from posr_dspy.analysis.time_use import visits
from posr_dspy.analysis.wording import WORDING
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.core.segmentation import Segmentation

TITLE_LENGTH = 70


def chapters(lesson: Lesson, segmentation: Segmentation, domain: Domain = "lesson") -> str | None:
    """The text of a .vtt file with a chapter for each visit and long silence, or None without times."""
    clock = tally_of(lesson.transcript).clock
    if clock is None:
        return None
    wording = WORDING[domain]
    texts: dict[str | None, str] = {item.id: item.text for item in lesson.reference.items}
    segments = visits(lesson, segmentation).segments
    starts = [int(clock.at[segment.start]) for segment in segments]
    quiet = dict(clock.silences)
    cues = ["WEBVTT"]
    cuts = {max(time, 0) for time in (*starts, *quiet, *quiet.values(), clock.end)}
    for number, (start, end) in enumerate(pairwise(sorted(cuts)), 1):
        link = segments[bisect_right(starts, start) - 1].link
        title = wording.silence if start in quiet else wording.title(link)
        if start not in quiet and (text := texts.get(link.item_id, "").strip()):
            title = f"{title}: {text[: 2 * TITLE_LENGTH]}"
        # A blank line would end the cue, and WebVTT reads &, < and --> as its own.
        title = html.escape(textwrap.shorten(title, TITLE_LENGTH, placeholder="…"), quote=False)
        cues.append(f"{number}\n{_timestamp(start)} --> {_timestamp(end)}\n{title}")
    return "\n\n".join(cues) + "\n"


def _timestamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
