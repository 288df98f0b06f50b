"""Learning which spoken words go with which printed ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from posr_dspy.methods.local.arrays import Floats, Ints, find
from posr_dspy.methods.local.associations import Associations
from posr_dspy.methods.local.training.gold import Labelled

_MOST_SPOKEN = 40
# Reaching this takes the agreement of three different items, so no single item is learned by heart.
_LEAST_SUPPORT = 1.42


def learn_associations(lessons: Sequence[Labelled], vocabulary: Ints) -> Associations:
    """Only spoken words in the sorted `vocabulary` are considered."""
    texts: list[str] = []
    printed: list[tuple[Ints, Floats]] = []
    spoken: list[tuple[Ints, Floats]] = []
    for lesson in lessons:
        talk, listed = lesson.reading.talk_terms[0], lesson.reading.item_terms[0]
        talk = talk.where(find(vocabulary, talk.keys)[0])
        keys, word_of, totals = np.unique(talk.keys, return_inverse=True, return_counts=True)
        for item in np.unique(lesson.items[lesson.items >= 0]):
            # Each word's use is set against the rest of its own lesson, which takes out the speakers' habits.
            inside = lesson.items[talk.rows] == item
            expected = totals * inside.sum() / max(len(inside), 1)
            surplus = (np.bincount(word_of[inside], minlength=len(keys)) - expected) / np.sqrt(expected + 1)
            own = np.unique(listed.keys[listed.rows == item])
            texts.append(lesson.lesson.reference.items[item].text)
            printed.append((own, np.ones(len(own))))
            spoken.append((keys, surplus.clip(-2, 2)))
    printed_keys, holds = _mean_by_text(texts, printed)
    spoken_keys, surpluses = _mean_by_text(texts, spoken)

    counts = holds.sum(axis=0)
    common = np.flatnonzero(counts > 2.5)
    width = min(_MOST_SPOKEN, len(spoken_keys))
    best, weights = np.zeros((len(common), width), int), np.zeros((len(common), width))
    holders, squares = holds.T.tocsr()[common], surpluses * surpluses
    for first in range(0, len(common), 200):
        batch = slice(first, first + 200)
        sums = (holders[batch] @ surpluses).toarray()
        sums *= sums > _LEAST_SUPPORT * np.sqrt((holders[batch] @ squares).toarray() + 1)
        best[batch] = np.argsort(-sums, axis=1, kind="stable")[:, :width]
        weights[batch] = np.take_along_axis(sums, best[batch], axis=1) / (counts[common[batch], None] + 5)
    used = weights.any(axis=1)
    spoken_keys = spoken_keys[best] * (weights > 0)
    return Associations(printed=printed_keys[common][used], spoken=spoken_keys[used], weights=weights[used])


def _mean_by_text(texts: list[str], rows: list[tuple[Ints, Floats]]) -> tuple[Ints, sparse.csr_array]:
    """The distinct keys, and a matrix of distinct item texts by those keys."""
    counts = Counter(texts)
    places = {text: place for place, text in enumerate(counts)}
    keys, columns = np.unique(
        np.concatenate([np.zeros(0, np.uint32), *(k for k, _ in rows)]), return_inverse=True
    )
    sizes = np.array([len(values) for _, values in rows], int)
    values = np.concatenate([[], *(values for _, values in rows)]) / np.repeat(
        [counts[t] for t in texts], sizes
    )
    owners = np.repeat(np.array([places[text] for text in texts], int), sizes)
    return keys, sparse.csr_array((values, (owners, columns)), (len(places), len(keys)))
