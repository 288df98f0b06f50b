"""Jaccard similarity of word sets."""

from collections.abc import Sequence

import numpy as np

from posr_dspy.core.reference import Reference
from posr_dspy.core.words import words
from posr_dspy.methods.retrievers.thresholded import Scores, ThresholdedRetriever


class Jaccard(ThresholdedRetriever):
    builtin_name = "jaccard"

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        items = [set(words(item.text)) for item in reference.items]
        spoken = [set(words(text)) for text in talk]
        return np.array([[len(said & item) / max(len(said | item), 1) for item in items] for said in spoken])
