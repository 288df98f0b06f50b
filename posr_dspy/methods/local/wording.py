"""What a line's own wording says: that a segment starts or ends, that the talk is informal, and so on."""

from typing import Self

import numpy as np
from pydantic import BaseModel, model_validator

from posr_dspy.methods.local.arrays import Floats, Ints, SavedHalves, SavedKeys, find, sum_by_row
from posr_dspy.methods.local.tokens import NUMBER, Tokens, key, mix

ANY_NUMBER, EDGE = key("0"), key("<edge>")
STARTS, ENDS = 0, 1  # The columns of the wording model that say a segment starts, or ends, on a line.


class Logistic(BaseModel, frozen=True):
    """Logistic regressions, a column each, over the hashed cues in a row."""

    keys: SavedKeys
    weights: SavedHalves
    bias: SavedHalves

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        if self.keys.ndim != 1 or self.weights.shape != (*self.keys.shape, *self.bias.shape):
            raise ValueError("keys and weights differ in shape")
        return self

    def logits(self, cues: Tokens) -> Floats:
        found, places = find(self.keys, cues.keys)
        sums = sum_by_row(cues.rows[found], self.weights[places], cues.row_count)
        return sums * cue_scale(cues)[:, None] + self.bias


def cue_scale(cues: Tokens) -> Floats:
    """Damps long rows, so that a whole turn does not outshout a caption."""
    return (3 / np.sqrt(cues.lengths + 6)).astype("f4")


def framed(talk: Tokens) -> tuple[Tokens, Ints]:
    """The talk with numbers made alike and a mark at each line's edge, and where each token went."""
    places = np.arange(len(talk.keys)) + talk.rows + 1
    keys = np.full(len(talk.keys) + talk.row_count + 1, EDGE, np.uint32)
    keys[places] = np.where(talk.kinds == NUMBER, ANY_NUMBER, talk.keys)
    rows = np.append(0, np.repeat(np.arange(talk.row_count), talk.lengths + 1))
    return Tokens(keys, rows, talk.row_count), places


def line_cues(talk: Tokens) -> Tokens:
    """Each line's tokens and pairs of tokens, its edges included."""
    frame, _ = framed(talk)
    cues = np.column_stack([frame.keys[1:], mix(frame.keys[:-1], frame.keys[1:])])
    return Tokens(cues.ravel(), np.repeat(frame.rows[1:], 2), talk.row_count)
