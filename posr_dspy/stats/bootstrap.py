"""Percentile bootstrap intervals. They are seeded, so the same data always gives the same interval."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 10_000
_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval. One value alone has no spread and no interval."""

    mean: float
    sd: float | None
    low: float | None
    high: float | None
    count: int

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


def bootstrap_mean(values: ArrayLike, seed: int = 0) -> Estimate:
    """The mean of independent `values`, their sample standard deviation, and an interval for the mean."""
    sample = np.asarray(values, dtype=float)
    count = len(sample)
    if count == 0:
        raise ValueError("a mean needs at least one value")
    if count == 1:
        return Estimate(float(sample[0]), None, None, None, 1)
    random = np.random.default_rng(seed)
    step = max(_DRAWS_AT_ONCE // count, 1)
    means = [
        random.choice(sample, (min(step, RESAMPLES - done), count)).mean(axis=1)
        for done in range(0, RESAMPLES, step)
    ]
    low, high = np.quantile(np.concatenate(means), [0.025, 0.975])
    return Estimate(float(sample.mean()), float(sample.std(ddof=1)), float(low), float(high), count)


def paired_difference(first: ArrayLike, second: ArrayLike, seed: int = 0) -> Estimate:
    """The mean of `first - second`, resampling pairs, so that what both have in common cancels."""
    if np.shape(first) != np.shape(second):
        raise ValueError("paired samples must have one length")
    return bootstrap_mean(np.subtract(first, second, dtype=float), seed)
