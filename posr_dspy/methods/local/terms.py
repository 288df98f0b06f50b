"""The terms that talk can share with an item, and how rare each is in ordinary talk."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel, model_validator

from posr_dspy.methods.local.arrays import Floats, Ints, SavedHalves, SavedKeys, distinct, find
from posr_dspy.methods.local.tokens import FILLER, NUMBER, WORD, Tokens, mix

# About one problem's discussion. A term's weight is its surprise at being heard in so many tokens.
STRETCH = 400
_MOST_TERMS = 60_000


def terms_of(tokens: Tokens, across_rows: bool) -> list[Tokens]:
    """Words, numbers, pairs, triples, and pairs of numbers whatever lies between them.

    Captions break anywhere, so terms of talk run `across_rows`. Those of items do not.
    """
    content = tokens.where(tokens.kinds != FILLER)
    numbers = tokens.where(tokens.kinds == NUMBER)
    number_pairs = numbers.runs(2, across_rows)
    return [
        tokens.where(tokens.kinds == WORD),
        numbers,
        content.runs(2, across_rows),
        content.runs(3, across_rows),
        Tokens(mix(number_pairs.keys, 1), number_pairs.rows, tokens.row_count),
    ]


class Rarity(BaseModel, frozen=True):
    """How often each term is heard in talk that is not quoting it from the item under discussion."""

    keys: SavedKeys
    log_counts: SavedHalves
    token_count: int

    @model_validator(mode="after")
    def _has_a_count_for_each_key(self) -> Self:
        if self.keys.ndim != 1 or self.keys.shape != self.log_counts.shape or self.token_count < 0:
            raise ValueError("keys and counts differ in shape")
        return self

    @classmethod
    def count(cls, by_lesson: Sequence[Ints], token_count: int) -> Self:
        """A term that only one lesson used is not kept, since it may be personal."""
        keys, counts = np.unique(np.concatenate(by_lesson), return_counts=True)
        _, lessons = np.unique(np.concatenate([distinct(heard) for heard in by_lesson]), return_counts=True)
        kept = np.flatnonzero((counts >= 3) & (lessons >= 2))
        kept = np.sort(kept[np.argsort(-counts[kept], kind="stable")[:_MOST_TERMS]])
        return cls(keys=keys[kept], log_counts=np.log(counts[kept]), token_count=token_count)

    def expected(self, keys: Ints) -> Floats:
        """How many times each term is heard, by chance, in one stretch of talk."""
        log_counts = np.zeros(len(keys), "f4")
        found, places = find(self.keys, keys)
        log_counts[found] = self.log_counts[places]
        return np.exp(log_counts) * np.float32(STRETCH / (self.token_count + 20 * STRETCH))

    def weights(self, keys: Ints) -> Floats:
        return np.minimum(-np.log(-np.expm1(-self.expected(keys))), 6)
