"""Choosing the lines that `review` shows: where a boundary may lie, and where the draft may be wrong."""

from itertools import pairwise

import dspy
import numpy as np
from numpy.typing import NDArray

from posr_dspy.lm.tokens import count_each
from posr_dspy.methods.lm.prompt_text import Talk

LONGEST_UNSEEN = 20
"""No more lines in a row are ever skipped."""
FEWEST_TOKENS = 2000
"""Excerpts may always take so many, so a short lesson is shown whole."""

_KEY_WORDS, _OTHER_WORDS = 30, 14
_KEY_WORTH = 0.35
_LINE_TOKENS = 3  # A line's number, break and occasional speaker.
_NEARNESS = [0.02, 0.02, 0.05, 0.05, 0.1, 0.2, 1, 0.2, 0.1, 0.05, 0.05, 0.02, 0.02]
_FIRST_ROUND = 0.9  # Of the allowance; the rest is kept for filling gaps.


def choose_excerpts(talk: Talk, draft: dspy.Prediction, share: float) -> dict[int, int | None]:
    """The lines to show, in order, each with the number of words to keep of it (None for all).

    The draft's own boundaries and the lines that fill gaps are shown even when `share` does not cover them.
    """
    lines = range(len(talk))
    whole = sum(count_each(map(talk.text, lines))) + _LINE_TOKENS * len(lines)
    allowance = max(share * whole, FEWEST_TOKENS)
    if whole <= allowance:
        return dict.fromkeys(lines)

    worth = _worth(talk, draft)
    # With tokens to spare, lines grow longer as well as more.
    spare = max(3 * allowance / whole, 1) ** 2
    words = (np.where(worth >= _KEY_WORTH, _KEY_WORDS, _OTHER_WORDS) * spare).astype(int).tolist()
    costs = np.array(count_each(map(talk.text, lines, words))) + _LINE_TOKENS
    # Dividing by the whole cost would fill the excerpts with "Okay."
    value = worth / np.sqrt(costs)
    ranked = np.argsort(-value, kind="stable")
    shown = np.isin(lines, draft.segmentation.starts)

    def spend(up_to: float) -> None:
        waiting = ranked[~shown[ranked]]
        shown[waiting[np.cumsum(costs[waiting]) <= up_to - costs[shown].sum()]] = True

    spend(_FIRST_ROUND * allowance)
    for last, following in pairwise([*np.flatnonzero(shown).tolist(), len(lines)]):
        while following - last - 1 > LONGEST_UNSEEN:
            earliest = last + LONGEST_UNSEEN // 2
            last = earliest + int(value[earliest : last + LONGEST_UNSEEN + 2].argmax())
            shown[last] = True
    spend(allowance)
    return {line: words[line] for line in lines if shown[line]}


def _worth(talk: Talk, draft: dspy.Prediction) -> NDArray[np.float64]:
    """How much each line could tell a reviewer. A sure boundary is worth 1."""
    count, overlap = len(talk), np.asarray(draft.overlap)
    doubt = 1 - np.array(draft.segmentation.line_confidence or [1.0] * count)
    # The root lifts the boundaries that the draft rejected, among which its misses are.
    boundary = np.convolve(np.sqrt(draft.boundary_chance), _NEARNESS)[len(_NEARNESS) // 2 :][:count]
    pause = np.log1p(np.array([max(talk.silence_before(line), 0) for line in range(count)]) / 5)
    worth: NDArray[np.float64] = boundary + 0.2 * doubt * overlap + 0.025 * pause * (1 + 3 * doubt)
    for segment in draft.segmentation.segments:
        # The line that quotes an item most is the best evidence for or against the segment's label.
        telling = segment.start + overlap[segment.start : segment.end].argmax()
        worth[telling] += overlap[telling]
        worth[segment.start] = max(worth[segment.start], _KEY_WORTH)
    return worth
