"""The segments worth considering: spans between likely boundaries."""

from bisect import bisect
from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, sigmoid

_SPARE_CUTS = 16
_REACH = 8


@dataclass(frozen=True)
class Lattice:
    """`cuts` are lines, from 0 to the line count. A span runs from one cut to a later one.

    `firsts` and `lasts` give each span's two cuts by their index, in order of the last.
    """

    cuts: Ints
    firsts: Ints
    lasts: Ints

    @property
    def starts(self) -> Ints:
        return self.cuts[self.firsts]

    @property
    def ends(self) -> Ints:
        return self.cuts[self.lasts]


def build_lattice(boundary_logits: Floats, cuts_a_boundary: int) -> Lattice:
    """Join each cut to the next few stronger cuts on either side.

    That allows segments of any length, while the number of spans grows only as the lines do.
    """
    strengths = np.concatenate([[np.inf], boundary_logits[1:], [np.inf]])
    wanted = _SPARE_CUTS + int(cuts_a_boundary * sigmoid(boundary_logits[1:]).sum())
    strongest_first = np.argsort(-strengths, kind="stable")[:wanted]
    cuts = np.sort(strongest_first)
    placed: list[int] = []
    firsts: list[int] = []
    lasts: list[int] = []
    for cut in np.searchsorted(cuts, strongest_first).tolist():
        at = bisect(placed, cut)
        before, after = placed[max(at - _REACH, 0) : at], placed[at : at + _REACH]
        firsts += before + [cut] * len(after)
        lasts += [cut] * len(before) + after
        placed.insert(at, cut)
    order = np.argsort(lasts, kind="stable")
    return Lattice(cuts, np.array(firsts)[order], np.array(lasts)[order])
