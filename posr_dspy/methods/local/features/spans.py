"""Features of each span as a whole, and of the span paired with each item on its shortlist."""

from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, between, running_total, sigmoid
from posr_dspy.methods.local.evidence import Channel, Evidence
from posr_dspy.methods.local.features.lines import place_features
from posr_dspy.methods.local.lattice import Lattice

SHORTLIST = 4
_SPANS_AT_ONCE = 4096


@dataclass(frozen=True)
class SpanFeatures:
    spans: Floats
    """Spans by features."""
    shortlist: Ints
    """Spans by places: the items most heard of in each span."""
    pairs: Floats
    """Spans by places by features."""


def span_features(evidence: Evidence, own: Floats, logits: Floats, lattice: Lattice) -> SpanFeatures:
    starts, ends = lattice.starts, lattice.ends
    count = evidence.line_count
    token_total = running_total(evidence.reading.talk.lengths)
    tokens = between(token_total, starts, ends)
    heard = [_heard(channel, lattice) for channel in evidence.channels]
    printed = sum(heard[:-1])
    named_total = running_total(evidence.named[:, :-1])
    opening_ends = np.minimum(starts + 3, ends)

    by_name = between(running_total(evidence.named[:, :-1, :2].max(axis=2)), starts - 2, opening_ends)
    appeal = np.sqrt(printed) + np.sqrt(heard[-1]) + 6 * np.minimum(by_name, 1)
    shortlist = np.argsort(-appeal, axis=1)[:, :SHORTLIST]
    spans = np.arange(len(starts))[:, None]

    def listed(total: Floats, firsts: Ints, lasts: Ints) -> Floats:
        firsts, lasts = np.clip(firsts, 0, count)[:, None], np.clip(lasts, 0, count)[:, None]
        return np.maximum(total[lasts, shortlist] - total[firsts, shortlist], 0).astype("f4")

    def lead(values: Floats) -> Floats:
        """Each shortlisted item's margin over the best of the others."""
        ranked = np.sort(np.column_stack([values, np.zeros(len(values), "f4")]), axis=1)
        return values - np.where(values == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])

    pairs = []
    for channel, weights in [*zip(evidence.channels, heard, strict=True)]:
        weight = weights[spans, shortlist]
        pairs += [
            np.log1p(weight),
            lead(np.sqrt(weight)),
            np.sqrt(weight / (channel.totals[shortlist] + 3)),
            weight / (channel.weights.sum(axis=0)[shortlist] + 3),
            np.sqrt(weight) - np.sqrt(weights.mean(axis=1, keepdims=True)),
        ]
    overall = np.sqrt(printed[spans, shortlist])
    pairs += [overall, lead(overall), lead(appeal[spans, shortlist])]
    token_share = (tokens / (token_total[-1] + 1))[:, None]
    for total in (running_total(evidence.topical), evidence.quoted_total, evidence.echoed_total):
        inside, anywhere = listed(total, starts, ends), total[-1][shortlist]
        excess = (inside - token_share * anywhere) / np.sqrt(token_share * anywhere + 1)
        excess = np.arcsinh(excess)
        pairs += [
            inside / (anywhere + 1),
            excess,
            lead(excess),
            np.log1p(100 * inside / (tokens[:, None] + 30)),
        ]
    for total in (evidence.quoted_total, evidence.echoed_total):
        edges = [
            (starts - 4, starts),
            (starts, starts + 1),
            (starts, opening_ends),
            (starts, np.minimum(starts + 8, ends)),
            (np.maximum(ends - 6, starts), ends),
            (ends, ends + 4),
            (ends, ends + 20),
            (starts - 20, starts),
        ]
        pairs += [np.log1p(listed(total, *edge)) for edge in edges]
    peak = listed(running_total(evidence.peaks.astype(float) ** 3), starts, ends) ** (1 / 3)
    peaks = np.pad(evidence.peaks, ((2, 2), (0, 0)))
    before = np.maximum.accumulate(peaks)[starts[:, None], shortlist]
    after = np.maximum.accumulate(peaks[::-1])[::-1][ends[:, None] + 3, shortlist]
    pairs += [np.log1p(peak), lead(np.log1p(peak)), np.log1p(before), np.log1p(after)]
    for way in range(3):
        total = named_total[:, :, way]
        opening = np.tanh(listed(total, starts - 1, opening_ends))
        pairs += [
            opening,
            lead(opening),
            np.tanh(listed(total, starts, starts + 1)),
            np.tanh(listed(total, starts - 6, starts)),
            np.tanh(listed(total, opening_ends, ends)),
            np.tanh(total[-1][shortlist] - listed(total, starts - 6, ends)),
        ]
    item_place = (shortlist + 0.5) / evidence.item_count
    start_place, end_place = (token_total[edge][:, None] / (token_total[-1] + 1) for edge in (starts, ends))
    pairs += [
        item_place,
        item_place - start_place,
        item_place - end_place,
        np.abs(2 * item_place - start_place - end_place),
        shortlist == 0,
        shortlist == evidence.item_count - 1,
        np.log1p(sum(channel.totals for channel in evidence.channels[:-1]))[shortlist],
        np.log1p(np.minimum(evidence.lessons_remembered, 15))[shortlist],
        np.log1p(evidence.channels[-1].totals)[shortlist],
    ]

    lengths = (ends - starts)[:, None]
    own_total = running_total(own)
    chances = sigmoid(logits)
    inner = between(running_total(chances), starts + 1, ends)
    deep = np.maximum(between(running_total(chances[:, :1]), starts + 4, ends - 3), 0)
    place = place_features(evidence)
    edge_logits = np.vstack([np.zeros_like(logits[:1]), logits[1:], np.zeros_like(logits[:1])])
    every_peak = np.sort(evidence.peaks.max(axis=0))[::-1]
    shared = np.column_stack(
        [
            np.log(lengths),
            np.log1p(tokens),
            between(own_total, starts, ends) / lengths,
            np.tanh(between(running_total(evidence.named[:, -1]), starts - 1, opening_ends))[:, [0, 2]],
            np.full(len(starts), np.log1p(every_peak[:3].mean())),
            np.full(len(starts), np.log(evidence.item_count)),
            np.full(len(starts), np.log1p(np.minimum(evidence.lessons_remembered, 15).mean())),
            np.log1p(
                between(
                    running_total(evidence.peaks.max(axis=1).astype(float) ** 3), starts - 80, starts
                ).clip(0)
            )
            / 3,
            np.log1p(
                between(running_total(evidence.peaks.max(axis=1).astype(float) ** 3), ends, ends + 80).clip(0)
            )
            / 3,
        ]
    )
    whole = np.column_stack(
        [
            shared,
            1 / lengths,
            token_share * evidence.item_count,
            starts == 0,
            ends == count,
            edge_logits[starts],
            edge_logits[ends],
            np.log1p(inner),
            np.log1p(deep),
            np.minimum(deep, 4),
            between(own_total, starts, np.minimum(starts + 6, ends)) / np.minimum(lengths, 6),
            between(own_total, np.maximum(ends - 6, starts), ends) / np.minimum(lengths, 6),
            np.log1p(between(running_total(sigmoid(evidence.wording)), starts, ends)),
            place[starts],
            place[ends - 1][:, :-3],
            overall[:, 0],
            np.log1p(peak.max(axis=1)),
        ]
    ).astype("f4")
    stacked = np.empty((len(pairs) + shared.shape[1], *shortlist.shape), "f4")
    stacked[: len(pairs)] = pairs
    stacked[len(pairs) :] = shared.T[:, :, None]
    return SpanFeatures(whole, shortlist, np.moveaxis(stacked, 0, 2))


def _heard(channel: Channel, lattice: Lattice) -> Floats:
    """Spans by items: the weight of the distinct terms heard."""
    # For each cut and term, the last cut before which the term was heard.
    last_heard = np.zeros((len(lattice.cuts), len(channel.weights)), np.int32)
    following = np.searchsorted(lattice.cuts, channel.rows, "right")
    last_heard[following, channel.terms] = following
    np.maximum.accumulate(last_heard, out=last_heard)
    batches = [slice(at, at + _SPANS_AT_ONCE) for at in range(0, len(lattice.firsts), _SPANS_AT_ONCE)]
    firsts = lattice.firsts.astype(np.int32)[:, None]
    return np.vstack(
        [(last_heard[lattice.lasts[b]] > firsts[b]).astype("f4") @ channel.weights for b in batches]
    )
