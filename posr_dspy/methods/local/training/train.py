"""From labelled lessons to a Model. Each stage learns from what the one before says of unseen lessons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.methods.local.arrays import Floats
from posr_dspy.methods.local.evidence import Evidence
from posr_dspy.methods.local.features.lines import line_features, own_features
from posr_dspy.methods.local.features.spans import span_features
from posr_dspy.methods.local.lattice import build_lattice
from posr_dspy.methods.local.memory import Memory, Note, recall
from posr_dspy.methods.local.model import Model
from posr_dspy.methods.local.network import Network
from posr_dspy.methods.local.training.boundaries import learn_boundaries
from posr_dspy.methods.local.training.gold import Labelled
from posr_dspy.methods.local.training.language import learn_language
from posr_dspy.methods.local.training.scorer import Example, learn_scorer
from posr_dspy.methods.local.training.variations import vary

FOLDS = 4
COPIES = 6
SCORERS = 1
_MOST_COPIES_IN_ALL = 1200


@dataclass(frozen=True)
class Copy:
    """A lesson or a variation of it, as seen by a Language that did not learn from it."""

    fold: int
    gold: Labelled
    evidence: Evidence
    own: Floats
    lines: Floats


def train(lessons: Sequence[Lesson], domain: Domain, seed: int) -> Model:
    rng = np.random.default_rng(seed)
    # One thread is faster on matrices this small, and adds up in the same order every time.
    with threadpool_limits(1):
        labelled = [Labelled(lesson, domain) for lesson in lessons]
        notes = [each.reading.notes(each.items) for each in labelled]
        language = learn_language(labelled)
        learned = Memory().extended(chain.from_iterable(notes), language.rarity)
        copies = list(_copies(labelled, notes, learned, rng))
        boundaries = [_boundaries_without(fold, copies, rng) for fold in range(min(FOLDS, len(lessons)))]
        examples = [_example(copy, boundaries[copy.fold]) for copy in copies]
        scorers = [learn_scorer(examples, rng) for _ in range(SCORERS)]
    return Model(language=language, boundaries=tuple(boundaries), scorers=tuple(scorers), learned=learned)


def _copies(
    labelled: Sequence[Labelled], notes: Sequence[list[Note]], learned: Memory, rng: np.random.Generator
) -> Iterator[Copy]:
    """Each lesson as it is and varied, with all, few or none of the other lessons remembered."""
    references = list(dict.fromkeys(each.lesson.reference for each in labelled))
    folds = rng.permutation(len(labelled)) % FOLDS
    for fold in np.unique(folds).tolist():
        others = np.flatnonzero(folds != fold)
        language = learn_language([labelled[index] for index in others] or labelled)
        some = chain.from_iterable(notes[index] for index in others if rng.random() < 0.4)
        memories = [[learned], [], [learned], [], [Memory().extended(some, language.rarity)]]
        for index in np.flatnonzero(folds == fold):
            for copy in range(min(COPIES, max(2, _MOST_COPIES_IN_ALL // len(labelled)))):
                gold = labelled[index]
                if copy > 1:
                    gold = Labelled(vary(gold.lesson, references, rng), gold.domain)
                remembered = recall(gold.reading.signatures, memories[copy % len(memories)], notes[index])
                evidence = Evidence(gold.reading, language, remembered)
                own = own_features(evidence)
                yield Copy(fold, gold, evidence, own, line_features(evidence, own))


def _boundaries_without(fold: int, copies: Sequence[Copy], rng: np.random.Generator) -> Network:
    others = [copy for copy in copies if copy.fold != fold] or copies
    targets = np.vstack([copy.gold.boundary_targets() for copy in others])
    return learn_boundaries(np.vstack([copy.lines for copy in others]), targets, rng)


def _example(copy: Copy, boundaries: Network) -> Example:
    logits = boundaries(copy.lines)
    lattice = build_lattice(logits[:, 0])
    return Example(lattice, span_features(copy.evidence, copy.own, logits, lattice), copy.gold.costs(lattice))
