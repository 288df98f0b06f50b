"""Features of a span paired with each item on its shortlist. None depends on which item it is."""

from collections.abc import Iterator

import numpy as np

from posr_dspy.methods.local.arrays import Floats, Ints, between, running_total
from posr_dspy.methods.local.evidence import Channel, Evidence
from posr_dspy.methods.local.lattice import Lattice

OPENING = 3
_SPANS_AT_ONCE = 4096


class Pairs:
    """Each feature is an array of shortlist places by spans."""

    def __init__(self, evidence: Evidence, lattice: Lattice, shortlist: int) -> None:
        self.evidence, self.starts, self.ends = evidence, lattice.starts, lattice.ends
        self.opening_ends = np.minimum(self.starts + OPENING, self.ends)
        self.token_total = running_total(evidence.reading.talk.lengths)
        self.tokens = between(self.token_total, self.starts, self.ends)
        self.token_share = self.tokens / (self.token_total[-1] + 1)

        self.heard = [_heard(channel, lattice) for channel in evidence.channels]
        printed = np.sqrt(sum(self.heard[:-1]))
        named = between(evidence.named_total, self.starts - 2, self.opening_ends)
        aligned = between(evidence.aligned_total, self.starts, self.ends) / (self.ends - self.starts)[:, None]
        appeal = printed + np.sqrt(self.heard[-1]) + 6 * np.minimum(named, 1) + 4 * aligned**0.25
        self.shortlist = np.ascontiguousarray(np.argsort(-appeal, axis=1)[:, :shortlist].T)
        self.printed, self.appeal, self.aligned = map(self._shortlisted, (printed, appeal, aligned))
        self.peak = np.log1p(np.cbrt(self._sum(running_total(evidence.peaks**3), self.starts, self.ends)))

    def features(self) -> list[Floats]:
        return [*self._coverage(), *self._concentration(), *self._placing(), *self._naming(), *self._order()]

    def _coverage(self) -> Iterator[Floats]:
        """How much of the item is heard in the span, and how much of the item there is to hear."""
        for channel, heard in zip(self.evidence.channels, self.heard, strict=True):
            weight = self._shortlisted(heard)
            root = np.sqrt(weight)
            yield from (np.log1p(weight), _lead(root), root - np.sqrt(heard.mean(axis=1)))
            yield np.sqrt(weight / (channel.totals + 3)[self.shortlist])
            yield weight / (channel.weights.sum(axis=0) + 3)[self.shortlist]
        yield from (self.printed, _lead(self.printed), _lead(self.appeal))
        *printed, remembered = self.evidence.channels
        yield np.log1p(sum(channel.totals for channel in printed))[self.shortlist]
        yield np.log1p(remembered.totals)[self.shortlist]
        yield np.log1p(self.evidence.lessons_remembered)[self.shortlist]

    def _concentration(self) -> Iterator[Floats]:
        """Whether the item is heard of here rather than elsewhere, since most are discussed once."""
        evidence = self.evidence
        for total in (
            running_total(evidence.topical),
            evidence.related_total,
            evidence.quoted_total,
            evidence.echoed_total,
        ):
            inside, anywhere = self._sum(total, self.starts, self.ends), total[-1][self.shortlist]
            expected = self.token_share * anywhere
            excess = np.arcsinh((inside - expected) / np.sqrt(expected + 1))
            yield from (inside / (anywhere + 1), excess, _lead(excess))
            yield np.log1p(100 * inside / (self.tokens + 30))
        peaks = np.pad(evidence.peaks, ((2, 2), (0, 0)))
        yield from (self.peak, _lead(self.peak))
        yield np.log1p(self._at(np.maximum.accumulate(peaks), self.starts))
        yield np.log1p(self._at(np.maximum.accumulate(peaks[::-1])[::-1], self.ends + 3))

    def _placing(self) -> Iterator[Floats]:
        """Where around the span's edges the item is heard: a problem is read out just after it starts."""
        starts, ends = self.starts, self.ends
        stretches = [
            (starts - 20, starts),
            (starts - 4, starts),
            (starts, starts + 1),
            (starts, self.opening_ends),
            (starts, np.minimum(starts + 8, ends)),
            (np.maximum(ends - 6, starts), ends),
            (ends, ends + 4),
            (ends, ends + 20),
        ]
        for total in (self.evidence.quoted_total, self.evidence.echoed_total):
            yield from (np.log1p(self._sum(total, *stretch)) for stretch in stretches)

    def _naming(self) -> Iterator[Floats]:
        starts, ends = self.starts, self.ends
        for named in np.moveaxis(self.evidence.named[:, :-1], 2, 0):
            total = running_total(named)
            opening = np.tanh(self._sum(total, starts - 1, self.opening_ends))
            yield from (opening, _lead(opening))
            for stretch in [(starts, starts + 1), (starts - 6, starts), (self.opening_ends, ends)]:
                yield np.tanh(self._sum(total, *stretch))
            yield np.tanh(total[-1][self.shortlist] - self._sum(total, starts - 6, ends))

    def _order(self) -> Iterator[Floats]:
        """How well the item's place on the list suits the span's place in the lesson."""
        evidence, starts, ends = self.evidence, self.starts, self.ends
        place = (self.shortlist + 0.5) / evidence.item_count
        early, late = (self.token_total[edge] / (self.token_total[-1] + 1) for edge in (starts, ends))
        yield from (place, place - early, place - late, np.abs(2 * place - early - late))
        first, last = self.shortlist == 0, self.shortlist == evidence.item_count - 1
        yield from (first, last, first & (starts == 0), last & (ends == evidence.line_count))

        inside = self.aligned * (ends - starts)
        anywhere = evidence.aligned_total[-1][self.shortlist]
        yield from (self.aligned, np.log(self.aligned + 1e-3), inside / (anywhere + 0.5))
        yield np.log1p(np.maximum(ends - starts - inside, 0))
        yield (1 - self.aligned) * self.token_share * evidence.item_count
        likeness = self._at(evidence.likeness_total, ends) - self._at(evidence.likeness_total, starts)
        yield from (np.arcsinh(likeness), np.arcsinh(_lead(likeness)), np.clip(likeness, -30, 30))

    def _shortlisted(self, spans_by_items: Floats) -> Floats:
        return self._at(spans_by_items, np.arange(len(spans_by_items)))

    def _at(self, rows_by_items: Floats, rows: Ints) -> Floats:
        rows = np.minimum(np.maximum(rows, 0), len(rows_by_items) - 1)
        return rows_by_items.take(rows * rows_by_items.shape[1] + self.shortlist)

    def _sum(self, total: Floats, starts: Ints, ends: Ints) -> Floats:
        return np.maximum(self._at(total, ends) - self._at(total, starts), 0, dtype="f4")


def _lead(values: Floats) -> Floats:
    """Each shortlisted item's margin over the best of the others, or over nothing."""
    best = second = np.zeros_like(values[0])
    for row in values:
        best, second = np.maximum(best, row), np.maximum(second, np.minimum(best, row))
    return values - np.where(values == best, second, best)


def _heard(channel: Channel, lattice: Lattice) -> Floats:
    """Spans by items: the weight of the distinct terms heard."""
    # For each cut and term, the cut that followed the term's latest use.
    latest = np.zeros((len(lattice.cuts), len(channel.weights)), np.min_scalar_type(len(lattice.cuts)))
    following = np.searchsorted(lattice.cuts, channel.rows, "right")
    latest[following, channel.terms] = following
    np.maximum.accumulate(latest, out=latest)
    firsts = lattice.firsts.astype(latest.dtype)[:, None]
    batches = [slice(at, at + _SPANS_AT_ONCE) for at in range(0, len(firsts), _SPANS_AT_ONCE)]
    return np.vstack([(latest[lattice.lasts[b]] > firsts[b]).astype("f4") @ channel.weights for b in batches])
