"""A left-to-right hidden Markov model whose states emit Gaussian vectors with one shared variance.

Every sequence starts in the first state, and each step either stays or moves on by one. So a pass over
a sequence is one running maximum or sum for each state, and needs no loop over its steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

_ROUNDS = 30
_LEAST_VARIANCE = 1e-6


@dataclass(frozen=True)
class Chain:
    means: Floats
    variance: Floats
    stay: Floats
    """Each state's chance of lasting another step. The last state is never left."""

    @classmethod
    def fit(cls, sequences: Sequence[Floats], states: int) -> "Chain":
        """Baum-Welch, starting from sequences cut into equal parts."""
        shares: list[Floats] = [np.eye(states)[np.arange(len(s)) * states // len(s)] for s in sequences]
        for _ in range(_ROUNDS):
            chain = cls._estimate(sequences, shares)
            shares = [chain.posterior(sequence) for sequence in sequences]
        return chain

    @classmethod
    def _estimate(cls, sequences: Sequence[Floats], shares: Sequence[Floats]) -> "Chain":
        steps = np.sum([share.sum(axis=0) for share in shares], axis=0)
        sums = np.sum([share.T @ s for share, s in zip(shares, sequences, strict=True)], axis=0)
        means = sums / np.maximum(steps, 1e-9)[:, None]
        squares = np.sum([np.square(s).sum(axis=0, dtype=float) for s in sequences], axis=0)
        variance = (squares - steps @ means**2) / steps.sum()
        # A sequence has left a state exactly if it ends in a later one.
        endings = np.sum([share[-1] for share in shares], axis=0)
        leaves = endings.sum() - endings.cumsum()
        stay = np.clip(1 - leaves / np.maximum(steps - endings, 1e-9), 0.001, 0.999)
        return cls(means, np.maximum(variance, _LEAST_VARIANCE), np.append(stay[:-1], 1))

    def decode(self, sequence: Floats) -> list[int]:
        """The step at which the likeliest path (Viterbi) enters each state that it reaches."""
        best, entries = self._sweep(self._emissions(sequence), np.maximum)
        starts = [len(sequence)]
        for state in range(int(best[:, -1].argmax()), -1, -1):
            starts.append(int(entries[state, : starts[-1]].argmax()))
        return starts[:0:-1]

    def posterior(self, sequence: Floats) -> Floats:
        """The chance of each state at each step, as a row for each step."""
        emissions = self._emissions(sequence)
        forward, _ = self._sweep(emissions, np.logaddexp)
        backward = np.zeros(emissions.shape)
        for state in reversed(range(len(self.stay))):
            lasting = np.cumsum(emissions[state] + np.log(self.stay[state]))
            exits = np.append(np.full(len(sequence) - 1, -np.inf), 0)
            if state + 1 < len(self.stay):
                exits[:-1] = np.log1p(-self.stay[state]) + (emissions + backward)[state + 1, 1:]
            backward[state] = np.logaddexp.accumulate((lasting + exits)[::-1])[::-1] - lasting
        chances: Floats = np.exp(forward + backward - np.logaddexp.reduce(forward[:, -1])).T
        return chances

    def _emissions(self, sequence: Floats) -> Floats:
        """Log densities, a row for each state, less a term that all states share."""
        scaled = self.means / self.variance
        densities: Floats = scaled @ sequence.T - (scaled * self.means).sum(axis=1, keepdims=True) / 2
        return densities

    def _sweep(self, emissions: Floats, combine: np.ufunc) -> tuple[Floats, Floats]:
        """The score of being in each state at each step, and the merit of having entered it there."""
        scores, entries = np.zeros(emissions.shape), np.zeros(emissions.shape)
        arriving = np.append(0, np.full(emissions.shape[1] - 1, -np.inf))
        for state, stay in enumerate(self.stay):
            lasting = np.cumsum(emissions[state] + np.log(stay))
            entries[state] = arriving + emissions[state] - lasting
            scores[state] = lasting + combine.accumulate(entries[state])
            if state + 1 < len(self.stay):
                arriving = np.append(-np.inf, scores[state, :-1] + np.log1p(-stay))
        return scores, entries
