"""What each line adds to its segment's totals. The report's page sums the same columns after a correction."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posr_dspy.analysis.clock import LONG_SILENCE, read_clock
from posr_dspy.core.transcript import Transcript


class Totals(NamedTuple):
    """Times are in milliseconds, and 0 without a clock. `estimated` counts lines."""

    speech: int = 0
    elapsed: int = 0
    silence: int = 0
    estimated: int = 0
    words: int = 0
    turns: int = 0
    tutor: int = 0
    student: int = 0


class Tally:
    """`columns` has a row for each field of Totals and a column for each line."""

    def __init__(self, transcript: Transcript, long_silence: float = LONG_SILENCE) -> None:
        self.transcript, self.long_silence = transcript, long_silence
        words = np.array([len(line.text.split()) for line in transcript.lines])
        self.clock = clock = read_clock(transcript, words, long_silence)
        self.columns = np.zeros((len(Totals._fields), len(transcript)), dtype=np.int64)
        if clock is not None:
            self.columns[:4] = clock.speech, clock.elapsed, clock.silence, clock.estimated
        roles = np.array([line.role for line in transcript.lines], dtype=object)
        self.columns[4:] = (
            words,
            _new_turns(transcript),
            words * (roles == "tutor"),
            words * (roles == "student"),
        )
        self.has_roles = bool(self.columns[6:].any())

    def totals(self, starts: Sequence[int]) -> list[Totals]:
        """The totals of each segment, given their first lines.

        A segment opens a turn even if the speaker goes on, and a silence after its last line is not its own.
        """
        firsts = np.array(starts)
        lasts = np.append(firsts[1:], self.columns.shape[1]) - 1
        lines = Totals(*self.columns.copy())
        np.asarray(lines.silence)[lasts] = 0
        np.asarray(lines.turns)[firsts] = 1
        return [Totals(*sums) for sums in np.add.reduceat(lines, firsts, axis=1).T.tolist()]


_latest: Tally | None = None


def tally_of(transcript: Transcript, long_silence: float = LONG_SILENCE) -> Tally:
    """A lesson's tables, chapters and page ask in turn, so the latest answer is kept. Do not change it."""
    global _latest
    tally = _latest
    if tally is None or tally.transcript is not transcript or tally.long_silence != long_silence:
        tally = _latest = Tally(transcript, long_silence)
    return tally


def _new_turns(transcript: Transcript) -> list[bool]:
    """Whether each line has another speaker than the one before. Without speakers, every line has."""
    speakers = [line.speaker or line.role for line in transcript.lines]
    if not any(speakers):
        return [True] * len(speakers)
    return [now != before for now, before in zip(speakers, ["", *speakers], strict=False)]
