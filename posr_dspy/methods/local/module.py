"""The default method as a DSPy module."""

from collections.abc import Iterable, Sequence
from itertools import chain

import dspy
import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Fitted, Method
from posr_dspy.methods.local.decoder import Answer
from posr_dspy.methods.local.evidence import Reading
from posr_dspy.methods.local.memory import Note
from posr_dspy.methods.local.model import Model
from posr_dspy.methods.local.turns import rejoin, split_turns

_SURE = 0.6
_HALF_OVERLAP = 10


class Local(Fitted[Model], Method):
    """Proposes boundaries, scores the spans between them against each item, and decodes both together.

    Besides `segmentation`, the prediction has two arrays with a value in [0, 1] for each line:
    `boundary_chance`, that a new segment starts there, and `overlap`, how strongly it quotes any item.
    """

    state_type = Model
    builtin_name = "local"

    def __init__(self, domain: Domain = "lesson") -> None:
        super().__init__()
        self.domain = domain

    def learn(self, lessons: Sequence[Lesson], seed: int) -> Model:
        from posr_dspy.methods.local.training.train import train  # Brings SciPy, which running does without.

        return train(lessons, self.domain, seed)

    def listen(self, transcript: Transcript, reference: Reference) -> list[Note]:
        """Small, picklable notes on how this lesson speaks of each item, for `adapt`."""
        return self._notes(Reading(split_turns(transcript, self.state.search)[0], reference))

    def adapt(self, notes: Iterable[list[Note]]) -> None:
        """Learn in place from many lessons' notes, taken one at a time. The result is part of the state."""
        model = self.state
        fresh = (note for note in chain.from_iterable(notes) if note.lesson not in model.learned.lessons)
        self._state = model.model_copy(
            update={"adapted": model.adapted.extended(fresh, model.language.rarity)}
        )

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        model = self.state
        pieces, piece_counts = split_turns(transcript, model.search)
        reading = Reading(pieces, reference)
        was_heard = model.adapted.items and transcript.fingerprint in model.adapted.lessons
        own_notes = self._notes(reading) if was_heard else []
        evidence = model.weigh(reading, [model.learned, model.adapted], own_notes)
        answer = rejoin(model.answer(evidence), piece_counts)
        quoted = np.maximum.reduceat(evidence.quoted.max(axis=1), np.cumsum(piece_counts) - piece_counts)
        return dspy.Prediction(
            segmentation=_segmentation(answer, reference),
            boundary_chance=answer.boundary_chance,
            overlap=quoted / (quoted + _HALF_OVERLAP),
        )

    def _notes(self, reading: Reading) -> list[Note]:
        answer = self.state.answer(self.state.weigh(reading, [self.state.learned]))
        sure = (answer.line_labels < len(reading.reference)) & (answer.confidence > _SURE)
        return reading.notes(np.where(sure, answer.line_labels, -1))


def _segmentation(answer: Answer, reference: Reference) -> Segmentation:
    """Neighbours with one label are one segment, unless they are different off-list problems."""
    labels, off_list = answer.line_labels, len(reference)
    is_cut = np.diff(answer.line_segments, prepend=-1) != 0
    starts = np.flatnonzero((np.diff(labels, prepend=-1) != 0) | (is_cut & (labels == off_list)))
    unlisted = {off_list: OFF_LIST, off_list + 1: INFORMAL}
    links = [unlisted.get(label) or Link.to(reference.items[label].id) for label in labels[starts].tolist()]
    # Rounding hides the last digits, which differ between processors.
    return Segmentation.from_starts(starts.tolist(), links, len(labels), answer.confidence.round(3).tolist())
