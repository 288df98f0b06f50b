"""Learning how people talk: rarity, wording, and the naming of items."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from posr_dspy.methods.local.arrays import Floats, Ints, distinct, find, running_total, sigmoid, window
from posr_dspy.methods.local.evidence import Language
from posr_dspy.methods.local.terms import Rarity
from posr_dspy.methods.local.tokens import Tokens, mix
from posr_dspy.methods.local.training.associations import learn_associations
from posr_dspy.methods.local.training.gold import Labelled
from posr_dspy.methods.local.training.learner import Adam
from posr_dspy.methods.local.wording import Logistic, cue_scale

_LEAST_LESSONS = 3
_STEPS = 40


def learn_language(lessons: Sequence[Labelled]) -> Language:
    token_count = sum(len(lesson.reading.talk.keys) for lesson in lessons)
    rarity = Rarity.count([_unquoted(lesson) for lesson in lessons], token_count)
    return Language(
        rarity=rarity,
        associations=learn_associations(lessons, rarity.keys),
        wording=_logistic(
            [lesson.reading.cues for lesson in lessons], [*map(_wording_targets, lessons)], penalty=2
        ),
        naming=_logistic(
            [lesson.reading.names.cues for lesson in lessons], [*map(_naming_targets, lessons)], 1.0
        ),
    )


def _quoted(lesson: Labelled, kind: int) -> np.ndarray:
    """Whether each term of the talk stands in the item under discussion."""
    talk, listed = lesson.reading.talk_terms[kind], lesson.reading.item_terms[kind]
    quoted = np.zeros(len(talk.keys), bool)
    quoted[find(np.sort(mix(listed.keys, listed.rows)), mix(talk.keys, lesson.items[talk.rows]))[0]] = True
    return quoted


def _unquoted(lesson: Labelled) -> Ints:
    kinds = enumerate(lesson.reading.talk_terms)
    return np.concatenate([terms.keys[~_quoted(lesson, kind)] for kind, terms in kinds])


def _wording_targets(lesson: Labelled) -> Floats:
    starts = running_total(lesson.starts)
    triples = lesson.reading.talk_terms[3]
    reads_aloud = np.bincount(triples.rows, _quoted(lesson, 3), triples.row_count) >= 3
    return np.column_stack(
        [
            lesson.starts,
            window(starts, 1, 1) > 0,
            lesson.starts & lesson.informal,
            (window(starts, -4, -1) > 0) & ~lesson.informal,
            window(starts, 1, 4) > 0,
            lesson.informal,
            lesson.off_list,
            reads_aloud,
        ]
    ).astype("f4")


def _naming_targets(lesson: Labelled) -> Floats:
    """Whether each name means the item that starts close by."""
    names = lesson.reading.names
    right = np.zeros(len(names.rows), bool)
    for offset in range(-4, 4):
        lines = np.clip(names.rows + offset, 0, len(lesson.items) - 1)
        items = lesson.items[lines]
        right |= lesson.starts[lines] & (items >= 0) & ((items == names.by_id) | (items == names.by_place))
    return right[:, None].astype("f4")


def _logistic(cues: Sequence[Tokens], targets: Sequence[Floats], penalty: float) -> Logistic:
    """All the columns at once. A cue must be used in several lessons, so nothing personal is kept."""
    keys, lessons = np.unique(np.concatenate([distinct(each.keys) for each in cues]), return_counts=True)
    keys = keys[lessons >= _LEAST_LESSONS]
    blocks = []
    for each in cues:
        found, places = find(keys, each.keys)
        rows = each.rows[found]
        blocks.append(sparse.csr_array((cue_scale(each)[rows], (rows, places)), (each.row_count, len(keys))))
    matrix, wanted = sparse.vstack(blocks, "csr"), np.vstack(targets)
    rate = (wanted.sum(axis=0) + 0.5) / (len(wanted) + 1)
    weights, bias = np.zeros((len(keys), len(rate)), "f4"), np.log(rate / (1 - rate))
    optimiser = Adam([weights, bias], _STEPS, rate=0.15)
    for _ in range(_STEPS):
        errors = sigmoid(matrix @ weights + bias) - wanted
        optimiser.step([matrix.T @ errors + penalty * weights, errors.sum(axis=0)])
    return Logistic(keys=keys, weights=weights, bias=bias)
