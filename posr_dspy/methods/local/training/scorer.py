"""Learning to score spans, through the decoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posr_dspy.methods.local.arrays import Floats
from posr_dspy.methods.local.chain import MOVE_KINDS, Posterior, move_kinds
from posr_dspy.methods.local.features.spans import SpanFeatures
from posr_dspy.methods.local.lattice import Lattice
from posr_dspy.methods.local.model import Scorer, label_scores
from posr_dspy.methods.local.training.learner import Adam, Learner, Recipe

_RECIPE = Recipe(hidden=(32,), rate=0.004, decay=0.4, dropout=0.2)
_EPOCHS = 4


@dataclass(frozen=True)
class Example:
    lattice: Lattice
    features: SpanFeatures
    costs: Floats


def learn_scorer(examples: Sequence[Example], rng: np.random.Generator) -> Scorer:
    """Moves belief from all paths through the lattice to the paths that are close to gold."""
    steps = _EPOCHS * len(examples)
    features = [example.features for example in examples]
    spans = Learner(np.vstack([each.spans[::17] for each in features]), 4, steps, _RECIPE, rng)
    pairs = Learner(
        np.vstack([rows for each in features for rows in each.pairs[::17]]), 1, steps, _RECIPE, rng
    )
    moves = _counted_moves(examples)
    move_optimiser = Adam([moves], steps, rate=0.02)
    trust = np.full(1, 0.4, "f4")
    trust_optimiser = Adam([trust], steps, rate=_RECIPE.rate)
    for index in rng.permutation(steps) % len(examples):
        example, seen = examples[index], features[index]
        item_count = example.costs.shape[1] - 2
        scores = label_scores(seen, spans.forward(seen.spans), pairs.forward(seen.pairs), trust)
        believed = Posterior(example.lattice, scores, moves)
        wanted = Posterior(example.lattice, scores - example.costs, moves)

        errors = believed.spans - wanted.spans
        of_pairs = np.take_along_axis(errors, seen.shortlist, axis=1)
        listed = of_pairs.sum(axis=1)
        spans.learn(np.column_stack([listed, errors[:, :-2].sum(axis=1) - listed, errors[:, -2:]]))
        pairs.learn(of_pairs)
        of_moves = np.bincount(
            move_kinds(item_count).ravel(), (believed.moves() - wanted.moves()).ravel(), MOVE_KINDS
        )
        move_optimiser.step([of_moves])
        trust_optimiser.step([np.sum(errors[:, :-2] * seen.likeness)])
    return Scorer(spans=spans.network(), pairs=pairs.network(), moves=moves, trust=trust)


def _counted_moves(examples: Sequence[Example]) -> Floats:
    """How often each kind of move is made when it could be. Descent alone is slow to make rare ones rare."""
    made, possible = np.full(MOVE_KINDS, 0.1), np.full(MOVE_KINDS, 1.0)
    for example in examples[:: len(examples) // 200 + 1]:
        moves = Posterior(example.lattice, -example.costs.astype(float), np.zeros(MOVE_KINDS)).moves()
        kinds = move_kinds(len(moves) - 2).ravel()
        made += np.bincount(kinds, moves.ravel(), MOVE_KINDS)
        possible += np.bincount(kinds, np.repeat(moves.sum(axis=1), len(moves)), MOVE_KINDS)
    return np.log(made / possible).astype("f4") + 1
