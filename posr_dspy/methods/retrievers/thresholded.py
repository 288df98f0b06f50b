"""The "no item" threshold that the scoring retrievers share (appendix C of the POSR paper)."""

from collections.abc import Sequence
from itertools import pairwise

import dspy
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import INFORMAL, Link
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Fitted, Retriever

Scores = NDArray[np.float64]

FOLDS = 5
CANDIDATES = np.arange(101) / 100


class Threshold(BaseModel, frozen=True):
    threshold: float = Field(ge=0, le=1)


class ThresholdedRetriever(Fitted[Threshold], Retriever):
    """A subclass writes `relevance`. Talk whose best item is not above the threshold is left informal."""

    state_type = Threshold

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        """A row for each segment's talk and a column for each item, with values of at most 1."""
        raise NotImplementedError

    def forward(self, transcript: Transcript, reference: Reference, starts: Sequence[int]) -> dspy.Prediction:
        threshold = self.state.threshold
        scores = self.relevance(segment_talk(transcript, starts), reference)
        links = [
            Link.to(reference.ids[row.argmax()]) if row.max() > threshold else INFORMAL for row in scores
        ]
        return dspy.Prediction(links=links)

    def learn(self, lessons: Sequence[Lesson], seed: int) -> Threshold:
        """Find the most accurate threshold on each fold's gold segments, and take the mean of the five."""
        curves = np.array([self._accuracy_by_threshold(lesson) for lesson in lessons])
        order = np.random.default_rng(seed).permutation(len(lessons))
        best = []
        for fold in np.array_split(order, min(FOLDS, len(lessons))):
            accuracy = curves[fold].mean(axis=0)
            # Of equally good thresholds, the middle one leaves the most room on both sides.
            best.append(np.median(CANDIDATES[np.isclose(accuracy, accuracy.max())]))
        return Threshold(threshold=round(float(np.mean(best)), 4))

    def _accuracy_by_threshold(self, lesson: Lesson) -> Scores:
        scores = self.relevance(segment_talk(lesson.transcript, lesson.gold.starts), lesson.reference)
        wanted = [segment.link.item_id for segment in lesson.gold.segments]
        best = [lesson.reference.ids[column] for column in scores.argmax(axis=1)]
        right_if_linked = [item == guess for item, guess in zip(wanted, best, strict=True)]
        right_if_not = [item is None for item in wanted]
        linked = scores.max(axis=1) > CANDIDATES[:, None]
        accuracy: Scores = np.where(linked, right_if_linked, right_if_not).mean(axis=1)
        return accuracy


def segment_talk(transcript: Transcript, starts: Sequence[int]) -> list[str]:
    """All that is said in each segment, as one text."""
    spans = pairwise([*starts, len(transcript)])
    return [" ".join(line.text for line in transcript.lines[start:end]) for start, end in spans]


def share_of_top_ten(scores: Scores) -> Scores:
    """Bound each row of unbounded scores by dividing it by the sum of its ten highest.

    A list of under ten items is filled up with its lowest score, so that one threshold suits any
    length. A single item has nothing to be compared with, and gets 1 for any score above zero.
    """
    scores = np.maximum(scores, 0)
    top = np.sort(scores, axis=1)[:, -10:]
    total = top.sum(axis=1, keepdims=True)
    if top.shape[1] > 1:
        total += (10 - top.shape[1]) * top[:, :1]
    shares: Scores = np.divide(scores, total, out=np.zeros(scores.shape), where=total > 0)
    return shares
