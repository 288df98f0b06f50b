"""Pearson's chi-squared test of whether two groups split alike between two outcomes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from posr_dspy.stats.t_test import Z_95, Interval

Counts = tuple[float, float]


@dataclass(frozen=True)
class ShareDifference:
    """`shares` are each group's share of the first outcome. An empty row or column allows no test."""

    counts: tuple[Counts, Counts]
    shares: tuple[float | None, float | None]
    chi_squared: float | None = None
    p: float | None = None
    phi: float | None = None
    odds_ratio: float | None = None
    odds_ratio_interval: Interval | None = None


def chi_squared(first: Counts, second: Counts) -> ShareDifference:
    """For independent events, without Yates's correction. The odds ratio has Woolf's 95% interval."""
    from scipy import stats

    result = _untested(first, second)
    table = np.array([first, second], dtype=float)
    if not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return result
    test = stats.chi2_contingency(table, correction=False)
    cells = table if table.all() else table + 0.5  # Haldane's correction keeps the ratio finite.
    ratio = float(cells[0, 0] * cells[1, 1] / (cells[0, 1] * cells[1, 0]))
    factor = math.exp(Z_95 * math.sqrt((1 / cells).sum()))
    return replace(
        result,
        chi_squared=float(test.statistic),
        p=float(test.pvalue),
        phi=math.copysign(math.sqrt(test.statistic / table.sum()), np.linalg.det(table)),
        odds_ratio=ratio,
        odds_ratio_interval=(ratio / factor, ratio * factor),
    )


def clustered_chi_squared(first: Sequence[Counts], second: Sequence[Counts]) -> ShareDifference:
    """For events that come in clusters, such as lessons, with a pair of counts for each cluster.

    Each group's counts are divided by its design effect (Rao and Scott, 1992), so that many like
    events in one cluster do not pass for independent evidence. It needs two clusters in each group.
    """
    groups = [[cluster for cluster in group if any(cluster)] for group in (first, second)]
    totals = [(sum(yes for yes, _ in group), sum(no for _, no in group)) for group in groups]
    plain = _untested(*totals)
    if min(map(len, groups)) < 2:
        return plain
    effects = map(_design_effect, groups)
    effective = [(yes / effect, no / effect) for (yes, no), effect in zip(totals, effects, strict=True)]
    return replace(chi_squared(*effective), counts=plain.counts, shares=plain.shares)


def _untested(first: Counts, second: Counts) -> ShareDifference:
    share1, share2 = (yes / (yes + no) if yes + no else None for yes, no in (first, second))
    return ShareDifference((first, second), (share1, share2))


def _design_effect(clusters: Sequence[Counts]) -> float:
    """How many events are worth one independent event. Never under 1."""
    yes, no = np.array(clusters, dtype=float).T
    sizes = yes + no
    share = yes.sum() / sizes.sum()
    if share in (0, 1):
        # The events may as well be copies of each other, so a cluster counts once.
        return float(sizes.mean())
    spread = ((yes - sizes * share) ** 2).sum() * len(clusters) / (len(clusters) - 1)
    return max(float(spread / (sizes.sum() * share * (1 - share))), 1.0)
