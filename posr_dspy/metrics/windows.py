"""Pk (Beeferman et al., 1997) and WindowDiff (Pevzner and Hearst, 2002), over lines and over time.

A window is a range of values, and holds the boundaries whose position falls inside it. Positions are
line numbers or milliseconds. The two sets of formulas differ only in where they lay the windows.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Windows:
    first: Integers
    last: Integers
    """The last position that is still inside each window."""

    def count(self, boundaries: Integers) -> Integers:
        ordered = np.sort(boundaries)  # Overlapping speech puts times out of order.
        inside: Integers = ordered.searchsorted(self.last, "right") - ordered.searchsorted(self.first, "left")
        return inside.clip(min=0)

    def pk(self, gold: Integers, predicted: Integers) -> float:
        return float(np.mean((self.count(gold) > 0) != (self.count(predicted) > 0)))

    def windowdiff(self, gold: Integers, predicted: Integers) -> float:
        return float(np.mean(self.count(gold) != self.count(predicted)))


def half_segment(line_count: int, segment_count: int) -> int:
    """The customary window, `k`: half the mean segment, and at least a line."""
    return max(round(line_count / (2 * max(segment_count, 1))), 1)


def published_line_windows(line_count: int, k: int) -> Windows:
    """Every run of `k` lines."""
    first = np.arange(line_count - k + 1)
    return Windows(first, first + k - 1)


def published_time_windows(start: Integers, end: Integers, gold: Integers, k: int) -> Windows:
    """From each line's start, for the mean length of the inner segments in whole seconds.

    A segment is measured to the end of the next one's first line. With no inner segment, all count.
    """
    edges = gold[1:] if len(gold) >= 3 else np.append(gold, len(start) - 1)
    span = 1000 * round(float(np.mean(end[edges[1:]] - start[edges[:-1]])) / 1000)
    first = start[: len(start) - k + 1]
    return Windows(first, first + span)


def text_line_windows(line_count: int, k: int) -> Windows:
    """The gaps between line j and line j + k. A one-line lesson gets one empty window."""
    line = np.arange(max(line_count - k, 1))
    return Windows(line + 1, line + k)


def text_time_windows(start: Integers, end: Integers, gold: Integers, k: int) -> Windows:
    """From each line's start until half a mean segment after its end."""
    last_lines = np.append(gold[1:], len(start)) - 1
    half = round(float(np.mean(end[last_lines] - start[gold])) / 2)
    count = max(len(start) - k, 1)
    # As with lines, a boundary just before the window's own first line is outside it.
    return Windows(start[:count] + 1, end[:count] + half)
