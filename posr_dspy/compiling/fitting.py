"""Fitting the parts of a program that learn from labels, without a language model."""

import hashlib
from collections.abc import Sequence

from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.programs.file import Provenance
from posr_dspy.programs.program import Program


def fit_program(program: Program, lessons: Sequence[Lesson], seed: int = 0) -> Program:
    """A copy of `program` in which every part that learns from labels has learned from `lessons` alone."""
    if not fitted_parts(program):
        raise UsageError(f"The method {program.method} has nothing to learn. Run it as it is.")
    data = data_fingerprint(lessons)
    fitted: Program = program.deepcopy()
    for part in fitted_parts(fitted):
        part.fit(lessons, seed)
    # Prompts are kept, and so is the record of the lessons that they came from.
    fitted.provenance = Provenance(optimizer="fit", seed=seed, data=data, lessons=program.provenance.lessons)
    return fitted


def data_fingerprint(lessons: Sequence[Lesson]) -> str:
    """A hash of the lessons' words, lists and labels, in any order. It raises for an unlabelled lesson."""
    listing = sorted(
        (
            lesson.transcript.fingerprint,
            lesson.reference.fingerprint,
            [(segment.start, segment.link.cell) for segment in lesson.gold.segments],
        )
        for lesson in lessons
    )
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]
