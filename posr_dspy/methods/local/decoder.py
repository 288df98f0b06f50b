"""A semi-Markov chain over the lattice: segments and links are chosen together.

Labels are numbered with the items first, in list order, then off-list, then informal.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, between, running_total
from posr_dspy.methods.local.lattice import Lattice

OFF_LIST_LABEL, INFORMAL_LABEL = -2, -1
_BOUNDARY_WORTH = 4  # In lines.
_LIKELY = 0.42
_NEARNESS = [0.4, 0.6, 0.8, 1, 0.8, 0.6, 0.4]
_STEP_EDGES = [-8, -3, -1, 0, 1, 2, 3, 5, 9]
MOVE_KINDS = 9 + len(_STEP_EDGES) + 1


@dataclass(frozen=True)
class Posterior:
    spans: Floats
    """Spans by labels: the chance that the span is a segment with that label."""
    moves: Floats
    """Labels by labels: how often one is expected to follow the other."""


@dataclass(frozen=True)
class Answer:
    starts: Ints
    line_labels: Ints
    confidence: Floats
    """For each line, the chance that its label is right."""
    boundary_chance: Floats


def decode(lattice: Lattice, scores: Floats, move_scores: Floats) -> Answer:
    """The segments with the most lines and boundaries expected right, which beats the likeliest ones."""
    spans = posterior(lattice, scores, move_scores).spans
    chances, boundary_chance = _line_chances(lattice, spans)
    # Taking informal talk for an off-list problem, or the reverse, is half a mistake.
    credit = chances.copy()
    credit[:, [OFF_LIST_LABEL, INFORMAL_LABEL]] += chances[:, [INFORMAL_LABEL, OFF_LIST_LABEL]] / 2
    right = between(running_total(credit), lattice.starts, lattice.ends)
    nearby = np.minimum(np.convolve(boundary_chance, _NEARNESS)[3:-3], 1)
    # Two close cuts must not both be paid for one boundary.
    sliver = np.where(lattice.ends - lattice.starts < 5, 0.6 * (1 - spans.sum(axis=1)), 0)
    path = _best_path(
        lattice, right.max(axis=1) + _BOUNDARY_WORTH * (nearby[lattice.starts] - _LIKELY - sliver)
    )

    starts, labels = lattice.starts[path], right[path].argmax(axis=1)
    line_labels = np.repeat(labels, lattice.ends[path] - starts)
    is_new = (np.diff(labels, prepend=-1) != 0) | (labels == scores.shape[1] + OFF_LIST_LABEL)
    return Answer(starts[is_new], line_labels, chances[np.arange(len(chances)), line_labels], boundary_chance)


@lru_cache(maxsize=8)
def move_kinds(item_count: int) -> Ints:
    """Labels by labels. Moves between items differ only by their step along the list, never by id."""
    kinds = np.array([0] * item_count + [1, 2], np.int8)
    moves = 3 * kinds[:, None] + kinds
    places = np.arange(item_count, dtype=np.int32)
    moves[:item_count, :item_count] = 9 + np.digitize(places - places[:, None], _STEP_EDGES)
    return moves


def posterior(lattice: Lattice, scores: Floats, move_scores: Floats) -> Posterior:
    """Forward and backward sums. `scores` is spans by labels; `move_scores` is by kind of move."""
    odds = np.exp(move_scores.astype(float))[move_kinds(scores.shape[1] - 2)]
    last = len(lattice.cuts) - 1
    ended, entered = _sweep(lattice.firsts, lattice.lasts, scores, odds)
    order = np.argsort(-lattice.firsts, kind="stable")
    begun, left = _sweep(last - lattice.lasts[order], last - lattice.firsts[order], scores[order], odds.T)
    begun, left = begun[::-1], left[::-1]
    log_total = np.logaddexp.reduce(ended[-1])
    spans = np.exp(entered[lattice.firsts] + scores + left[lattice.lasts] - log_total)
    tops = ended[1:-1].max(axis=1, keepdims=True)
    moves = np.exp(ended[1:-1] - tops).T @ np.exp(begun[1:-1] + tops - log_total)
    return Posterior(spans, moves * odds)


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


def _line_chances(lattice: Lattice, spans: Floats) -> tuple[Floats, Floats]:
    """For each line, the chance of each label, and the chance that a new segment starts there."""
    opened = np.zeros((len(lattice.cuts), spans.shape[1]))
    closed = np.zeros_like(opened)
    np.add.at(opened, lattice.firsts, spans)
    np.add.at(closed, lattice.lasts, spans)
    labels = np.repeat(np.cumsum(opened - closed, axis=0)[:-1], np.diff(lattice.cuts), axis=0)
    boundaries = np.zeros(len(labels))
    boundaries[lattice.cuts[1:-1]] = opened[1:-1].sum(axis=1)
    return labels.clip(0, 1), boundaries.clip(0, 1)


def _best_path(lattice: Lattice, gains: Floats) -> list[int]:
    """The spans, in order, that cover the lesson with the greatest total gain."""
    totals = [0.0] + [-np.inf] * (len(lattice.cuts) - 1)
    arrivals = [0] * len(totals)
    firsts = lattice.firsts.tolist()
    for span, (first, last, gain) in enumerate(
        zip(firsts, lattice.lasts.tolist(), gains.tolist(), strict=True)
    ):
        if totals[first] + gain > totals[last]:
            totals[last], arrivals[last] = totals[first] + gain, span
    path = [arrivals[-1]]
    while firsts[path[-1]]:
        path.append(arrivals[firsts[path[-1]]])
    return path[::-1]
