"""Choosing the lines that `review` shows: where a boundary may lie, and where the draft may be wrong."""

import dspy
import numpy as np

from posr_dspy.core.transcript import Transcript
from posr_dspy.lm.tokens import count_tokens
from posr_dspy.methods.lm.prompt_text import shorten

LONGEST_UNSEEN = 25
FEWEST_TOKENS = 1500
"""A lesson as short as this is shown whole, whatever the share."""
WORDS = 28
NUMBER_TOKENS = 3


def choose_excerpts(transcript: Transcript, draft: dspy.Prediction, share: float) -> dict[int, int | None]:
    """The lines to show, in order, each with the words to keep of it (None for all)."""
    texts = [line.text for line in transcript.lines]
    whole = sum(count_tokens(text) + NUMBER_TOKENS for text in texts)
    allowance = max(share * whole, FEWEST_TOKENS)
    if whole <= allowance:
        return dict.fromkeys(range(len(texts)))
    costs = np.array([count_tokens(shorten(text, WORDS)) + NUMBER_TOKENS for text in texts])
    doubt = 1 - np.array(draft.segmentation.line_confidence or [1.0] * len(texts))
    chance = np.asarray(draft.boundary_chance)
    worth = chance + 0.5 * np.roll(chance, 1) + doubt * draft.overlap
    shown = set(draft.segmentation.starts)
    for start in range(0, len(texts), LONGEST_UNSEEN // 2):
        shown.add(start + int(np.argmax(worth[start : start + LONGEST_UNSEEN // 2])))
    spent = costs[list(shown)].sum()
    for line in map(int, np.argsort(-worth / costs, kind="stable")):
        if line not in shown and spent + costs[line] <= allowance:
            shown.add(line)
            spent += costs[line]
    return dict.fromkeys(sorted(shown), WORDS)
