"""Drafts for compiling `review`.

`local` is nearly always right about lessons that it has learned from, and such drafts would teach the
reviewer to change nothing. Those lessons are drafted by copies that were fitted without them.
"""

import copy
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import dspy
import numpy as np
from pydantic import BaseModel, TypeAdapter, ValidationError

from posr_dspy.compiling.fitting import data_fingerprint
from posr_dspy.core.errors import OutputError
from posr_dspy.core.files import write_text
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.cache import request_key
from posr_dspy.methods.local.module import Local

FOLDS = 3


class Draft(BaseModel, frozen=True):
    """A prediction of `local` that can be saved and cut. It holds no text."""

    segmentation: Segmentation
    boundary_chance: list[float]
    overlap: list[float]

    @classmethod
    def by(cls, local: Local, lesson: Lesson) -> Self:
        made = local(transcript=lesson.transcript, reference=lesson.reference)
        return cls(
            segmentation=made.segmentation,
            boundary_chance=made.boundary_chance.tolist(),
            overlap=made.overlap.tolist(),
        )

    def of_lines(self, lines: range) -> dspy.Prediction:
        return dspy.Prediction(
            segmentation=self.segmentation.cut(lines.start, lines.stop),
            boundary_chance=np.array(self.boundary_chance[lines.start : lines.stop]),
            overlap=np.array(self.overlap[lines.start : lines.stop]),
        )


_DRAFTS = TypeAdapter(dict[str, Draft])


def out_of_fold_drafts(
    local: Local, lessons: Sequence[Lesson], seed: int, folder: Path | None = None
) -> dict[str, Draft]:
    """A draft for each of `lessons` that `local` has learned from, by fingerprint. `folder` keeps them."""
    seen = sorted({lesson.transcript.fingerprint for lesson in lessons}.intersection(local.trained_on))
    job = request_key(data_fingerprint(lessons), seen, seed, FOLDS, local.domain, local.state_version)
    path = folder and folder / f"drafts-{job}.json"
    if path:
        with suppress(OSError, ValidationError):
            return _DRAFTS.validate_json(path.read_bytes())
    drafts = {}
    for fold in filter(None, (set(seen[first::FOLDS]) for first in range(FOLDS))):
        others = [lesson for lesson in lessons if lesson.transcript.fingerprint not in fold]
        stranger = copy.copy(local).fit(others, seed)
        for lesson in lessons:
            if (fingerprint := lesson.transcript.fingerprint) in fold:
                drafts[fingerprint] = Draft.by(stranger, lesson)
    if path and drafts:
        with suppress(OutputError):
            write_text(path, _DRAFTS.dump_json(drafts).decode())
    return drafts
