"""A Network while it is being trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posr_dspy.methods.local.arrays import Floats
from posr_dspy.methods.local.network import Layer, Network


@dataclass(frozen=True)
class Recipe:
    hidden: tuple[int, ...]
    rate: float
    decay: float
    dropout: float


class Adam:
    """AdamW, with a rate that falls to zero over `steps`."""

    def __init__(self, values: Sequence[Floats], steps: int, rate: float, decay: float = 0.0) -> None:
        self.values, self.steps, self.rate, self.decay = values, steps, rate, decay
        self.means = [np.zeros_like(value) for value in values]
        self.squares = [np.zeros_like(value) for value in values]
        self.taken = 0

    def step(self, gradients: Sequence[Floats]) -> None:
        rate = self.rate * (1 - self.taken / self.steps)
        self.taken += 1
        unbiased = rate * (1 - 0.99**self.taken) ** 0.5 / (1 - 0.9**self.taken)
        for value, gradient, mean, square in zip(
            self.values, gradients, self.means, self.squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-16 - square)
            value -= unbiased * mean / np.sqrt(square) + rate * self.decay * value


class Learner:
    """Standardises its inputs by `sample`, and drops inputs and hidden units at random."""

    def __init__(
        self, sample: Floats, outputs: int, steps: int, recipe: Recipe, rng: np.random.Generator
    ) -> None:
        sizes = [*recipe.hidden, outputs]
        self.centre = sample.mean(axis=0, dtype=float).astype("f4")
        spread = sample.std(axis=0, dtype=float)
        # A feature that never varied in training must count for nothing later.
        self.scale = np.where(spread > 1e-4, 1 / (spread + 0.05), 0).astype("f4")
        shapes = list(pairwise([sample.shape[1], *sizes]))
        self.weights = [(rng.standard_normal(shape) * 0.7 / shape[0] ** 0.5).astype("f4") for shape in shapes]
        self.biases = [np.zeros(size, "f4") for size in sizes]
        self.dropout, self.rng = recipe.dropout, rng
        self.optimiser = Adam([*self.weights, *self.biases], steps, recipe.rate, recipe.decay)
        self.inputs: list[Floats] = []
        self.masks: list[Floats] = []

    def forward(self, features: Floats) -> Floats:
        """One mask serves all rows, so that the rows of a lesson are scored by the same network."""
        self.masks = [
            ((self.rng.random(len(weights)) >= self.dropout) / (1 - self.dropout)).astype("f4")[:, None]
            for weights in self.weights
        ]
        self.masks[0] *= self.scale[:, None]
        values = features.reshape(-1, features.shape[-1]) - self.centre
        self.inputs = []
        for depth, (weights, bias, mask) in enumerate(
            zip(self.weights, self.biases, self.masks, strict=True)
        ):
            self.inputs.append(np.maximum(values, 0, out=values) if depth else values)
            values = self.inputs[-1] @ (weights * mask)
            values += bias
        return values.reshape(*features.shape[:-1], -1)

    def learn(self, gradient: Floats) -> None:
        """Take a step, given the loss's gradient at the last outputs."""
        gradient = gradient.reshape(len(self.inputs[0]), -1)
        # Most spans are plainly impossible and teach nothing.
        rows = np.flatnonzero(np.abs(gradient).max(axis=1) > 1e-5)
        gradient = gradient[rows].astype("f4")
        of_weights, of_biases = [], []
        for depth in reversed(range(len(self.weights))):
            inputs = self.inputs[depth][rows]
            of_weights.append(inputs.T @ gradient * self.masks[depth])
            of_biases.append(gradient.sum(axis=0))
            if depth:
                gradient = gradient @ (self.weights[depth] * self.masks[depth]).T * (inputs > 0)
        self.optimiser.step([*of_weights[::-1], *of_biases[::-1]])

    def network(self) -> Network:
        """The result, with the standardising folded into its first layer."""
        first = self.weights[0] * self.scale[:, None]
        weights = [first, *self.weights[1:]]
        biases = [self.biases[0] - self.centre @ first, *self.biases[1:]]
        return Network(layers=tuple(Layer(weights=w, bias=b) for w, b in zip(weights, biases, strict=True)))
