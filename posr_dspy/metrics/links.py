"""Whether lines and segments are linked to the right item."""

import numpy as np

from posr_dspy.core.segmentation import Segmentation
from posr_dspy.metrics.windows import Integers

INFORMAL_CODE, OFF_LIST_CODE = 0, 1


def line_codes(*segmentations: Segmentation) -> list[Integers]:
    """Each line's link as a number, the same link getting the same number in all the segmentations."""
    codes = {"": INFORMAL_CODE, "-1": OFF_LIST_CODE}
    return [
        np.repeat(
            [codes.setdefault(segment.link.cell, len(codes)) for segment in segmentation.segments],
            np.diff([*segmentation.starts, segmentation.line_count]),
        )
        for segmentation in segmentations
    ]


def merge_unlinked(codes: Integers) -> Integers:
    """Count informal talk and off-list problems as one label, as the published scoring does."""
    return np.maximum(codes, OFF_LIST_CODE)


def retrieval_accuracy(gold: Integers, predicted: Integers, gold_starts: Integers) -> float:
    """The share of gold segments in which the right link has more lines than any other link."""
    hits = 0
    for code, lines in zip(gold[gold_starts], np.split(predicted, gold_starts[1:]), strict=True):
        votes = np.bincount(lines, minlength=code + 1)
        hits += int(np.count_nonzero(votes >= votes[code]) == 1)
    return hits / len(gold_starts)
