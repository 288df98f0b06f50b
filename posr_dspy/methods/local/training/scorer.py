"""Learning to score spans, through the decoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats
from posr_dspy.methods.local.decoder import MOVE_KINDS, move_kinds, posterior
from posr_dspy.methods.local.features.spans import SpanFeatures
from posr_dspy.methods.local.lattice import Lattice
from posr_dspy.methods.local.model import Scorer, label_scores
from posr_dspy.methods.local.training.learner import Adam, Learner, Recipe

RECIPE = Recipe(hidden=(32,), rate=0.004, decay=0.1, dropout=0.1)
EPOCHS = 6


@dataclass(frozen=True)
class Example:
    lattice: Lattice
    features: SpanFeatures
    costs: Floats


def learn_scorer(examples: Sequence[Example], rng: np.random.Generator) -> Scorer:
    """Moves belief from all paths through the lattice to the paths that are close to gold."""
    steps = EPOCHS * len(examples)
    features = [example.features for example in examples]
    spans = Learner(np.vstack([each.spans[::17] for each in features]), 4, steps, RECIPE, rng)
    pairs = Learner(np.vstack([np.vstack(each.pairs[::17]) for each in features]), 1, steps, RECIPE, rng)
    moves = np.zeros(MOVE_KINDS, "f4")
    move_optimiser = Adam([moves], steps, rate=0.02)
    for index in rng.permutation(steps) % len(examples):
        example, seen = examples[index], features[index]
        item_count = example.costs.shape[1] - 2
        scores = label_scores(
            spans.forward(seen.spans), pairs.forward(seen.pairs), seen.shortlist, item_count
        )
        believed = posterior(example.lattice, scores, moves)
        wanted = posterior(example.lattice, scores - example.costs, moves)

        errors = believed.spans - wanted.spans
        of_pairs = np.take_along_axis(errors, seen.shortlist, axis=1)
        listed = of_pairs.sum(axis=1)
        spans.learn(np.column_stack([listed, errors[:, :-2].sum(axis=1) - listed, errors[:, -2:]]))
        pairs.learn(of_pairs)
        of_moves = np.bincount(
            move_kinds(item_count).ravel(), (believed.moves - wanted.moves).ravel(), MOVE_KINDS
        )
        move_optimiser.step([of_moves])
    return Scorer(spans=spans.network(), pairs=pairs.network(), moves=moves)
