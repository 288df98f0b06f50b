"""Dividing the lessons, each whole, so that no window of a held-out lesson is ever learned from."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson

MOST_HELD_OUT = 30


@dataclass(frozen=True)
class Split:
    train: list[Lesson]
    validation: list[Lesson]
    held_out: list[Lesson]

    @property
    def seen(self) -> list[Lesson]:
        return [*self.train, *self.validation]

    @property
    def talk(self) -> list[str]:
        """Of each lesson that the optimiser sees, and so could quote."""
        return [" ".join(line.text for line in lesson.transcript.lines) for lesson in self.seen]

    @property
    def speakers(self) -> list[str]:
        return sorted({line.speaker or "" for lesson in self.seen for line in lesson.transcript.lines})


def split_lessons(lessons: Sequence[Lesson], seed: int, used_before: Collection[str] = ()) -> Split:
    """A quarter is held out and a quarter validates. Copies of a transcript count once.

    Lessons whose fingerprints are in `used_before` shaped the starting prompts, and are never held out.
    """
    distinct = {lesson.transcript.fingerprint: lesson for lesson in lessons}
    order = sorted(distinct)
    random.Random(seed).shuffle(order)
    quarter = max(round(len(order) / 4), 1)
    held_out = [name for name in order if name not in used_before][: min(quarter, MOST_HELD_OUT)]
    if len(order) < 3 or not held_out:
        raise InputError(
            f"Optimising prompts takes at least 3 different lessons, one of them new to the program; there "
            f"are {len(order)}. Label more of them: 20 or more give a comparison worth reading."
        )
    rest = [distinct[name] for name in order if name not in held_out]
    return Split(rest[quarter:], rest[:quarter], [distinct[name] for name in held_out])
