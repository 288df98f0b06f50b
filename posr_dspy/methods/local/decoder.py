"""From the chances of spans to one answer."""

from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, between, running_total
from posr_dspy.methods.local.chain import INFORMAL_LABEL, OFF_LIST_LABEL
from posr_dspy.methods.local.lattice import Lattice
from posr_dspy.methods.local.search import Search

_BOUNDARY_WORTH = 4  # In lines.
_LIKELY = 0.42  # A cut pays when a boundary close by is likelier than this.


@dataclass(frozen=True)
class Answer:
    """Each array has a value for every line."""

    line_segments: Ints
    line_labels: Ints
    confidence: Floats
    """The chance that the label is right."""
    boundary_chance: Floats


def decode(lattice: Lattice, spans: Floats, aligned: Floats, search: Search) -> Answer:
    """The segments with the most lines and boundaries expected right, from the chances in `spans`."""
    chances, boundary_chance = _line_chances(lattice, spans)
    chances *= 1 - search.order_share
    chances[:, :OFF_LIST_LABEL] += search.order_share * aligned
    # Taking informal talk for an off-list problem, or the reverse, is half a mistake.
    credit = chances.copy()
    credit[:, [OFF_LIST_LABEL, INFORMAL_LABEL]] += chances[:, [INFORMAL_LABEL, OFF_LIST_LABEL]] / 2
    right = between(running_total(credit), lattice.starts, lattice.ends)
    nearness = 1 - np.abs(np.arange(-search.near, search.near + 1)) / (search.near + 1)
    nearby = np.minimum(np.convolve(boundary_chance, nearness)[search.near :], 1)
    # Two close cuts must not both be paid for one boundary.
    sliver = np.where(lattice.ends - lattice.starts <= 1.5 * search.near, 0.6 * (1 - spans.sum(axis=1)), 0)
    cutting = _BOUNDARY_WORTH * search.grain * (nearby[lattice.starts] - _LIKELY - sliver)
    cutting += _unbroken_windows(lattice, spans.sum(axis=1))
    path = _best_path(lattice, right.max(axis=1) + (1 - search.order_share) * cutting)

    line_segments = np.repeat(np.arange(len(path)), lattice.ends[path] - lattice.starts[path])
    line_labels = right[path].argmax(axis=1)[line_segments]
    return Answer(line_segments, line_labels, chances[np.arange(len(chances)), line_labels], boundary_chance)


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


def _unbroken_windows(lattice: Lattice, span_chances: Floats) -> Floats:
    """For each span, how many more of Pk's windows inside it are expected to hold no boundary than one."""
    line_count = int(lattice.cuts[-1])
    width = round(line_count / (2 * span_chances.sum()))
    firsts = lattice.starts + 1
    lasts = np.maximum(lattice.ends - width + 1, firsts)
    size = line_count + 2
    unbroken = np.cumsum(np.bincount(firsts, span_chances, size) - np.bincount(lasts, span_chances, size))
    return between(running_total(2 * unbroken - 1), firsts, lasts)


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
