"""Topic segmentation: C99 (Choi, 2000) over sentence embeddings, as in Chen and Yang (2020)."""

from bisect import bisect, insort
from itertools import product

import dspy
import numpy as np

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods import encoders
from posr_dspy.methods.contract import Segmenter

MAX_LINES = 6_000
"""C99 compares every line with every other, which takes about 0.7 GB at this length."""

# Choi's values.
_RANK_RADIUS = 5
_SMOOTHING = np.array([1, 2, 4, 8, 4, 2, 1])
_DEVIATIONS = 1.2


class Topic(Segmenter):
    loads_model = True

    def __init__(self, encoder: str = encoders.DEFAULT_ENCODER) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        if len(transcript) > MAX_LINES:
            raise InputError(f"topic reads up to {MAX_LINES:,} lines. Split the transcript into parts.")
        vectors = encoders.embed([line.text for line in transcript.lines], self.encoder)
        return dspy.Prediction(starts=c99(vectors))


def c99(vectors: encoders.Vectors) -> list[int]:
    """The first row of each segment. The number of segments is chosen from the data."""
    if len(vectors) < 3:
        return [0]
    cuts, densities = _divide(_ranks(vectors @ vectors.T))
    gains = np.diff(densities)
    radius = len(_SMOOTHING) // 2
    smooth = np.convolve(np.pad(gains, radius, mode="edge"), _SMOOTHING / _SMOOTHING.sum(), "valid")
    # Cuts are kept up to the last one whose gain in density is unusually large.
    count = int(np.flatnonzero(smooth > smooth.mean() + _DEVIATIONS * smooth.std()).max(initial=-1)) + 1
    return [0, *sorted(cuts[:count])]


def _ranks(similarity: encoders.Vectors) -> encoders.Vectors:
    """Replace each similarity by the share of its neighbours in the matrix that are lower."""
    size = len(similarity)
    padded = np.pad(similarity, _RANK_RADIUS, constant_values=np.inf)
    lower = np.zeros((size, size), dtype=np.uint8)
    for row, column in product(range(2 * _RANK_RADIUS + 1), repeat=2):
        lower += padded[row : row + size, column : column + size] < similarity
    line = np.arange(size, dtype=np.float32)
    reach = np.minimum(line, _RANK_RADIUS) + np.minimum(line[::-1], _RANK_RADIUS) + 1
    ranks: encoders.Vectors = lower / (np.outer(reach, reach) - 1)
    return ranks


def _divide(ranks: encoders.Vectors) -> tuple[list[int], list[float]]:
    """Every cut, in the order in which each most raises the mean rank inside segments, and those means."""
    size = len(ranks)
    table = np.zeros((size + 1, size + 1))
    np.cumsum(ranks, axis=0, dtype=float, out=table[1:, 1:])
    np.cumsum(table, axis=1, out=table)

    # What a cut before each line would take out of the sum of ranks and out of the area.
    lost_rank, lost_area = np.zeros(size), np.zeros(size)

    def price_cuts(start: int, end: int) -> None:
        cut = np.arange(start + 1, end)
        lost_rank[cut] = 2 * (table[cut, end] - table[start, end] - table[cut, cut] + table[start, cut])
        lost_area[cut] = 2 * (cut - start) * (end - cut)

    price_cuts(0, size)
    rank, area = table[size, size], float(size * size)
    edges, free = [0, size], np.arange(1, size)
    cuts, densities = [], [rank / area]
    while len(free):
        cut = int(free[np.argmax((rank - lost_rank[free]) / (area - lost_area[free]))])
        rank, area = rank - lost_rank[cut], area - lost_area[cut]
        place = bisect(edges, cut)
        price_cuts(edges[place - 1], cut)
        price_cuts(cut, edges[place])
        insort(edges, cut)
        free = free[free != cut]
        cuts.append(cut)
        densities.append(rank / area)
    return cuts, densities
