"""Retrieval in a semantic space that is learned from the items and the lesson's own talk."""

import re
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from posr_dspy.core.reference import Reference
from posr_dspy.methods.lsa.index import Index, Tags
from posr_dspy.methods.lsa.space import DIMENSIONS
from posr_dspy.methods.lsa.terms import stems
from posr_dspy.methods.retrievers.thresholded import Scores, ThresholdedRetriever

PASSAGE_WORDS = 100
_NAMED_ITEM = re.compile(r"\b(?:number|question|problem|item|slide) (\d+)\b")


class LSA(ThresholdedRetriever):
    """A worksheet alone is too small to show which words go together, so passages of talk join it."""

    builtin_name = "lsa"
    with_features: ClassVar[bool] = False

    def __init__(self, dimensions: int = DIMENSIONS) -> None:
        super().__init__()
        self.dimensions = dimensions

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        items = [item.text for item in reference.items]
        passages = [passage for text in talk for passage in _passages(text)]
        if not any(map(stems, items + passages)):
            return np.zeros((len(talk), len(items)))
        own_ids = [[item_id] if self.with_features else [] for item_id in reference.ids]
        tags = [*own_ids, *self._named_items(passages)]
        index = Index(items + passages, self.dimensions, pairs=self.with_features, tags=tags)
        cosines = index.similarities(talk, self._named_items(talk), among=slice(len(items)))
        return np.minimum(cosines, 1)

    def _named_items(self, texts: Sequence[str]) -> Tags:
        return [_NAMED_ITEM.findall(text.lower()) if self.with_features else [] for text in texts]


class FLSA(LSA):
    """Adds noun-chunk word pairs, and a tag that an item shares with talk that names it ("number 9")."""

    builtin_name = "flsa"
    with_features = True


def _passages(text: str) -> list[str]:
    said = text.split()
    return [" ".join(said[start : start + PASSAGE_WORDS]) for start in range(0, len(said), PASSAGE_WORDS)]
