"""A semi-Markov chain over the lattice, which weighs segments and links together.

Labels are numbered with the items first, in list order, then off-list, then informal.
"""

from functools import lru_cache

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints
from posr_dspy.methods.local.lattice import Lattice

OFF_LIST_LABEL, INFORMAL_LABEL = -2, -1
_STEP_EDGES = [-8, -3, -1, 0, 1, 2, 3, 5, 9]
MOVE_KINDS = 3 * 3 + len(_STEP_EDGES) + 1


class Posterior:
    """Forward and backward sums. `scores` is spans by labels; `move_scores` is by kind of move."""

    def __init__(self, lattice: Lattice, scores: Floats, move_scores: Floats) -> None:
        self._odds = np.exp(move_scores.astype(float))[move_kinds(scores.shape[1] - 2)]
        self._ended, entered = _sweep(lattice.firsts, lattice.lasts, scores, self._odds)
        last, order = len(lattice.cuts) - 1, np.argsort(-lattice.firsts, kind="stable")
        backwards = _sweep(
            last - lattice.lasts[order], last - lattice.firsts[order], scores[order], self._odds.T
        )
        self._begun, left = (logs[::-1] for logs in backwards)
        self._log_total = np.logaddexp.reduce(self._ended[-1])
        self.spans: Floats = np.exp(entered[lattice.firsts] + scores + left[lattice.lasts] - self._log_total)
        """Spans by labels: the chance that the span is a segment with that label."""

    def moves(self) -> Floats:
        """Labels by labels: how often one is expected to follow the other."""
        ended, begun = self._ended[1:-1], self._begun[1:-1]
        tops = ended.max(axis=1, keepdims=True)
        return np.exp(ended - tops).T @ np.exp(begun + tops - self._log_total) * self._odds


@lru_cache(maxsize=8)
def move_kinds(item_count: int) -> Ints:
    """Labels by labels. Moves between items differ only by their step along the list, never by id."""
    kinds = np.array([0] * item_count + [1, 2], np.int8)
    moves = 3 * kinds[:, None] + kinds
    places = np.arange(item_count, dtype=np.int32)
    moves[:item_count, :item_count] = 9 + np.digitize(places - places[:, None], _STEP_EDGES)
    return moves


def _sweep(firsts: Ints, lasts: Ints, scores: Floats, odds: Floats) -> tuple[Floats, Floats]:
    """Log weights, cuts by labels, of the paths that end at a cut, and of those about to go on from it."""
    bounds = np.searchsorted(lasts, np.arange(lasts[-1] + 2)).tolist()
    ended = np.zeros((lasts[-1] + 1, scores.shape[1]))
    entered = np.zeros_like(ended)
    for cut in range(1, len(ended)):
        spans = slice(bounds[cut], bounds[cut + 1])
        paths = entered[firsts[spans]] + scores[spans]
        top = paths.max()
        weights = np.exp(paths - top).sum(axis=0) + 1e-300
        entered[cut] = np.log(weights @ odds) + top
        ended[cut] = np.log(weights) + top
    return ended, entered
