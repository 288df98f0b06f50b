"""Words that go with an item's words without being in it: "euro" with a budget, "hypotenuse" with a sine."""

from typing import Self

import numpy as np
from pydantic import BaseModel, model_validator

from posr_dspy.methods.local.arrays import Floats, SavedHalves, SavedKeys, find
from posr_dspy.methods.local.tokens import Tokens


class Associations(BaseModel, frozen=True):
    """A row for each printed word, holding spoken words and their weights."""

    printed: SavedKeys
    spoken: SavedKeys
    weights: SavedHalves

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        if (
            self.spoken.ndim != 2
            or self.spoken.shape != self.weights.shape
            or self.printed.shape != self.spoken.shape[:1]
        ):
            raise ValueError("words and weights differ in shape")
        return self

    def expand(self, item_words: Tokens) -> tuple[Tokens, Floats]:
        """The spoken words that go with each item, and how strongly."""
        found, places = find(self.printed, item_words.keys)
        rows, columns = np.nonzero(self.weights[places])
        pairs = item_words.rows[found][rows] << 32 | self.spoken[places[rows], columns]
        pairs, inverse = np.unique(pairs, return_inverse=True)
        weights = np.bincount(inverse, self.weights[places[rows], columns])
        return Tokens(pairs.astype(np.uint32), pairs >> 32, item_words.row_count), weights
