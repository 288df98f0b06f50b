"""A small feed-forward network. Scoring needs NumPy alone, which keeps start-up short."""

from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from posr_dspy.methods.local.arrays import Floats, SavedFloats


class Layer(BaseModel, frozen=True):
    weights: SavedFloats
    bias: SavedFloats


class Network(BaseModel, frozen=True):
    layers: tuple[Layer, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _layers_fit_together(self) -> Self:
        shapes = [layer.weights.shape for layer in self.layers]
        if any(len(shape) != 2 for shape in shapes) or any(a[1] != b[0] for a, b in pairwise(shapes)):
            raise ValueError("the layers do not fit together")
        if any(layer.bias.shape != layer.weights.shape[1:] for layer in self.layers):
            raise ValueError("a bias does not fit its layer")
        return self

    def __call__(self, features: Floats) -> Floats:
        values = features.reshape(-1, features.shape[-1])
        for depth, layer in enumerate(self.layers):
            values = (np.maximum(values, 0, out=values) if depth else values) @ layer.weights
            values += layer.bias
        return values.reshape(*features.shape[:-1], -1)
