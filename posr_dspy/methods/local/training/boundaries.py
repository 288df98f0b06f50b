"""Learning where segments start."""

import numpy as np

from posr_dspy.methods.local.arrays import Floats, sigmoid
from posr_dspy.methods.local.network import Network
from posr_dspy.methods.local.training.learner import Learner, Recipe

_RECIPE = Recipe(hidden=(48,), rate=0.004, decay=0.6, dropout=0.2)
_MOST_STEPS = 1500
_BATCH = 512
_FAVOUR = 7.0


def learn_boundaries(features: Floats, targets: Floats, rng: np.random.Generator) -> Network:
    """Rows are lines. The first target is that any segment starts."""
    steps = min(_MOST_STEPS, 100 + len(features) // 20)
    sample = features[rng.integers(len(features), size=4096)]
    learner = Learner(sample, targets.shape[1], steps, _RECIPE, rng)
    learner.biases[-1] -= 2
    # Starts are rare, so they are drawn more often, and the bias takes that back out afterwards.
    odds = np.where(targets[:, 0] > 0, _FAVOUR, 1)
    for batch in rng.choice(len(features), (steps, _BATCH), p=odds / odds.sum()):
        learner.learn(sigmoid(learner.forward(features[batch])) - targets[batch])
    learner.biases[-1] -= np.log(_FAVOUR)
    return learner.network()
