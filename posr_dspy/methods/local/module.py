"""The default method as a DSPy module."""

from collections.abc import Iterable, Sequence

import dspy
import numpy as np
from pydantic import BaseModel

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import INFORMAL, Link, Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.core.words import STOPWORDS, words
from posr_dspy.methods.contract import Fitted, Method


class Weights(BaseModel, frozen=True):
    shared_words: int = 3


class Local(Fitted[Weights], Method):
    """Stays with the item last quoted.

    Besides `segmentation`, the prediction has two arrays with a value in [0, 1] for each line:
    `boundary_chance`, that a segment starts there, and `overlap`, how strongly it quotes any item.
    """

    state_type = Weights
    builtin_name = "local"

    def learn(self, lessons: Sequence[Lesson], seed: int) -> Weights:
        return Weights()

    def listen(self, transcript: Transcript, reference: Reference) -> object:
        """Small, picklable notes on how this lesson speaks of each item, for `adapt`."""
        return None

    def adapt(self, notes: Iterable[object]) -> None:
        """Learn in place from many lessons' notes, taken one at a time. The result is part of the state."""
        for _ in notes:
            pass

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        items = [set(words(item.text)) - STOPWORDS for item in reference.items]
        shared = np.array(
            [[len(item & set(words(line.text))) for item in items] for line in transcript.lines]
        )
        links = [INFORMAL]
        for row in shared:
            links.append(Link.to(reference.ids[row.argmax()]) if row.max() >= 3 else links[-1])
        overlap = 1 - 0.7 ** shared.max(axis=1)
        segmentation = Segmentation.from_lines(links[1:], None, overlap.tolist())
        return dspy.Prediction(segmentation=segmentation, boundary_chance=overlap, overlap=overlap)
