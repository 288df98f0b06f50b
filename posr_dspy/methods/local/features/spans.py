"""Features of each span as a whole: whether it looks like one segment, and of which kind."""

from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, between, running_total, sigmoid
from posr_dspy.methods.local.evidence import Evidence
from posr_dspy.methods.local.features.lines import LineFeatures
from posr_dspy.methods.local.features.pairs import Pairs
from posr_dspy.methods.local.lattice import Lattice

_EDGE = 6


@dataclass(frozen=True)
class SpanFeatures:
    spans: Floats
    """Spans by features."""
    shortlist: Ints
    """Spans by places: the items that each span most likely belongs to."""
    pairs: Floats
    """Spans by places by features."""
    likeness: Floats
    """Spans by items: evidence that simply adds up line by line, which networks are poor at."""


def span_features(
    evidence: Evidence, lines: LineFeatures, logits: Floats, lattice: Lattice, shortlist: int
) -> SpanFeatures:
    """`logits` are the boundary networks' outputs for each line."""
    pairs = Pairs(evidence, lattice, shortlist)
    context = _context(evidence, lines, pairs)
    of_spans = np.column_stack(
        [
            context,
            *_boundaries(logits, lattice),
            *_edges(lines, lattice),
            np.log1p(between(running_total(sigmoid(evidence.wording)), lattice.starts, lattice.ends)),
            pairs.token_share * evidence.item_count,
            pairs.printed[0],
            pairs.peak.max(axis=0),
            pairs.aligned.max(axis=0),
        ]
    )
    own = pairs.features()
    of_pairs = np.empty((len(own) + context.shape[1], *pairs.shortlist.shape), "f4")
    np.stack(own, out=of_pairs[: len(own)], casting="same_kind")
    of_pairs[len(own) :] = context.T[:, None]
    likeness = between(evidence.likeness_total, lattice.starts, lattice.ends)
    return SpanFeatures(of_spans.astype("f4"), pairs.shortlist.T, np.ascontiguousarray(of_pairs.T), likeness)


def _context(evidence: Evidence, lines: LineFeatures, pairs: Pairs) -> Floats:
    """What both networks see: the kind of talk, and whether the list is in use nearby or at all."""
    starts, ends = pairs.starts, pairs.ends
    lengths = (ends - starts)[:, None]
    other_names = between(running_total(evidence.named[:, -1]), starts - 1, pairs.opening_ends)
    quoting = running_total(evidence.peaks.max(axis=1) ** 3)
    of_lesson = [
        np.log1p(np.sort(evidence.peaks.max(axis=0))[-3:].mean()),
        np.log(evidence.item_count),
        np.log(min(pairs.token_total[-1] + 1, 4000)),
        np.log1p(evidence.lessons_remembered.mean()),
    ]
    return np.column_stack(
        [
            starts == 0,
            ends == evidence.line_count,
            np.log(lengths),
            np.log1p(pairs.tokens),
            between(lines.own_total, starts, ends) / lengths,
            np.tanh(other_names[:, [0, 2]]),
            np.log1p(between(quoting, starts - 80, starts)) / 3,
            np.log1p(between(quoting, ends, ends + 80)) / 3,
            np.tile(of_lesson, (len(starts), 1)),
        ]
    )


def _boundaries(logits: Floats, lattice: Lattice) -> list[Floats]:
    """How likely the span's two cuts are, and how many boundaries it would swallow."""
    starts, ends = lattice.starts, lattice.ends
    at_cuts = np.pad(logits[1:], ((1, 1), (0, 0)))
    total = running_total(sigmoid(logits))
    deep = np.maximum(between(total[:, 0], starts + 4, ends - 3), 0)
    inner = np.log1p(between(total, starts + 1, ends))
    return [at_cuts[starts], at_cuts[ends], inner, np.log1p(deep), np.minimum(deep, 4)]


def _edges(lines: LineFeatures, lattice: Lattice) -> list[Floats]:
    """How the span opens and closes, and where."""
    starts, ends = lattice.starts, lattice.ends
    edge = np.minimum(ends - starts, _EDGE)
    return [
        1 / (ends - starts),
        between(lines.own_total, starts, starts + edge) / edge[:, None],
        between(lines.own_total, ends - edge, ends) / edge[:, None],
        lines.place[starts],
        lines.place[ends - 1],
    ]
