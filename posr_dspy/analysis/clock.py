"""Shares a lesson's time out among its lines, so that any stretch of lines is a plain sum."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from posr_dspy.core.transcript import Transcript

LONG_SILENCE = 120.0
"""Seconds. A shorter gap is thinking time, and belongs to the talk before it."""

USUAL_WORD = 0.4
SLOWEST_WORD = 1.0
"""Seconds that a word takes: 150 a minute where an end must be estimated, and never under 60."""


class Clock(NamedTuple):
    """An entry for each line, in milliseconds. `elapsed` and `silence` sum to the lesson's length."""

    at: NDArray[np.int64]
    """Where the line lies on the timeline. It never goes back, and a line without a time has one too."""
    speech: NDArray[np.int64]
    """The line's duration, less what a line that began earlier already covers."""
    elapsed: NDArray[np.int64]
    """Its speech and the short pause after it."""
    silence: NDArray[np.int64]
    """The long silence after it, or 0."""
    estimated: NDArray[np.bool_]
    silences: list[tuple[int, int]]
    """When each long silence begins and ends."""
    end: int


def read_clock(transcript: Transcript, words: NDArray[np.int64], long_silence: float) -> Clock | None:
    """The clock of a transcript whose lines have `words` words, or None if no line has a start."""
    starts = np.array([line.start for line in transcript.lines], dtype=float)
    ends = np.array([line.end for line in transcript.lines], dtype=float)
    untimed = np.isnan(starts)
    if untimed.all():
        return None
    order = np.argsort(starts, kind="stable")[: np.count_nonzero(~untimed)]
    start, end, said = starts[order], ends[order], words[order]

    # Some exports hold a caption on screen until the next, however long the room is quiet.
    guessed = np.isnan(end) | (end - start > said * SLOWEST_WORD + long_silence)
    guess = np.minimum(start + said * USUAL_WORD, np.append(start[1:], np.inf))
    begins = _milliseconds(start)
    covered = np.maximum.accumulate(_milliseconds(np.where(guessed, guess, end)))
    speech = covered - np.maximum(begins, np.append(begins[0], covered[:-1]))
    gap = np.append(np.maximum(begins[1:] - covered[:-1], 0), 0)
    long = gap > long_silence * 1000

    by_line = np.zeros((5, len(starts)), dtype=np.int64)
    by_line[0] = begins[0]
    by_line[:, order] = begins, speech, speech + gap * ~long, gap * long, guessed
    return Clock(
        at=np.maximum.accumulate(by_line[0]),
        speech=by_line[1],
        elapsed=by_line[2],
        silence=by_line[3],
        estimated=(by_line[4] > 0) | (untimed & (words > 0)),
        silences=list(zip(covered[long].tolist(), (covered + gap)[long].tolist(), strict=True)),
        end=int(covered[-1]),
    )


def _milliseconds(seconds: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.rint(seconds * 1000).astype(np.int64)
