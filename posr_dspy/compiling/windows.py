"""Short labelled windows of long lessons, for prompts that hold several examples at once."""

from collections.abc import Iterable, Iterator

import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.lm.tokens import count_tokens

_LABEL_TOKENS = 4


def windows_of(lesson: Lesson, tokens: int) -> list[range]:
    """Runs of lines of at most about `tokens`. Every boundary that can be shown lies inside one of them.

    A window opens where a segment does, since the middle of a discussion seldom says what it is about.
    """
    before = np.cumsum([0, *(count_tokens(line.text) + _LABEL_TOKENS for line in lesson.transcript.lines)])
    count = len(lesson.transcript)

    def window_from(start: int) -> range:
        end = int(before.searchsorted(before[start] + tokens, "right")) - 1
        return range(start, min(max(end, start + 1), count))

    def around_boundaries() -> Iterator[range]:
        window = range(0)
        for segment in lesson.gold.segments[:-1]:
            if segment.end not in window:
                window = window_from(segment.start)
                if segment.end not in window:
                    window = window_from(int(before.searchsorted(before[segment.end] - tokens / 2)))
                if segment.end in window[1:]:
                    yield window

    return list(around_boundaries()) or [window_from(0)]


def shortlist(reference: Reference, needed: Iterable[str | None], tokens: int) -> Reference:
    """The `needed` items, and as many of their neighbours in the list as `tokens` allow."""
    wanted = set(needed)
    places = np.array([place for place, item_id in enumerate(reference.ids) if item_id in wanted] or [0])
    distance = np.abs(np.arange(len(reference))[:, None] - places).min(axis=1)
    kept = []
    for place in distance.argsort(kind="stable").tolist():
        tokens -= count_tokens(reference.items[place].text) + _LABEL_TOKENS
        if tokens < 0 and distance[place]:
            break
        kept.append(place)
    return Reference(name=reference.name, items=tuple(reference.items[place] for place in sorted(kept)))
