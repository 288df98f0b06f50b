"""Welch's t-test and Cohen's d for two independent samples."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

Interval = tuple[float, float]
Z_95 = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class MeanDifference:
    """First minus second, with 95% intervals. What the samples cannot support is None.

    A test needs two values in each sample, and some spread in at least one.
    """

    counts: tuple[int, int]
    means: tuple[float | None, float | None]
    difference: float | None = None
    interval: Interval | None = None
    t: float | None = None
    df: float | None = None
    p: float | None = None
    d: float | None = None
    d_interval: Interval | None = None


def welch(first: Sequence[float], second: Sequence[float]) -> MeanDifference:
    """Cohen's d uses the pooled deviation, and its interval Hedges and Olkin's normal approximation."""
    from scipy import stats

    n1, n2 = len(first), len(second)
    mean1, mean2 = (statistics.fmean(sample) if sample else None for sample in (first, second))
    result = MeanDifference((n1, n2), (mean1, mean2))
    if mean1 is None or mean2 is None:
        return result
    difference = mean1 - mean2
    result = replace(result, difference=difference)
    if min(n1, n2) < 2:
        return result
    sd1, sd2 = statistics.stdev(first), statistics.stdev(second)
    pooled = math.sqrt(((n1 - 1) * sd1**2 + (n2 - 1) * sd2**2) / (n1 + n2 - 2))
    # Spread that is only rounding error would make any difference look certain.
    if pooled <= 1e-12 * max(abs(mean1), abs(mean2)):
        return result
    test = stats.ttest_ind_from_stats(mean1, sd1, n1, mean2, sd2, n2, equal_var=False)
    error1, error2 = sd1**2 / n1, sd2**2 / n2
    df = (error1 + error2) ** 2 / (error1**2 / (n1 - 1) + error2**2 / (n2 - 1))
    margin = float(stats.t.ppf(0.975, df)) * math.sqrt(error1 + error2)
    d = difference / pooled
    d_margin = Z_95 * math.sqrt(1 / n1 + 1 / n2 + d**2 / (2 * (n1 + n2)))
    return replace(
        result,
        interval=(difference - margin, difference + margin),
        t=float(test.statistic),
        df=df,
        p=float(test.pvalue),
        d=d,
        d_interval=(d - d_margin, d + d_margin),
    )
