"""Which terms mark one group of texts against another (Monroe, Colaresi and Quinn, 2008)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class TermOdds:
    """`log_odds` and its z-score are positive for a term that leans to the first group."""

    term: str
    first_count: int
    second_count: int
    log_odds: float
    z: float


def log_odds(
    first: Mapping[str, int], second: Mapping[str, int], prior: Mapping[str, float] | None = None
) -> list[TermOdds]:
    """Log odds ratios with an informative Dirichlet prior, from the highest z-score to the lowest.

    `prior` holds pseudo-counts, and defaults to both groups' counts together. Terms that it lacks
    are left out. So is everything when a group is empty or there is only one term: no odds exist then.
    """
    pooled = Counter(first) + Counter(second)
    pseudo = pooled if prior is None else prior
    terms = sorted(term for term in pooled if pseudo.get(term, 0) > 0)
    if len(terms) < 2 or not any(first.values()) or not any(second.values()):
        return []
    alpha = np.array([pseudo[term] for term in terms], dtype=float)
    smoothed = np.array([[group.get(term, 0) for term in terms] for group in (first, second)]) + alpha
    totals = np.array([[sum(first.values())], [sum(second.values())]]) + sum(pseudo.values())
    odds = np.log(smoothed / (totals - smoothed))
    delta = odds[0] - odds[1]
    z = delta / np.sqrt((1 / smoothed).sum(axis=0))
    return [
        TermOdds(terms[i], first.get(terms[i], 0), second.get(terms[i], 0), float(delta[i]), float(z[i]))
        for i in np.argsort(-z, kind="stable")
    ]
