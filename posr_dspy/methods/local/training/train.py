"""From labelled lessons to a Model. Each stage learns from what the one before says of unseen lessons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.methods.local.evidence import Evidence
from posr_dspy.methods.local.features.lines import LineFeatures, line_features
from posr_dspy.methods.local.features.spans import span_features
from posr_dspy.methods.local.lattice import build_lattice
from posr_dspy.methods.local.memory import Memory, Note, recall
from posr_dspy.methods.local.model import Model
from posr_dspy.methods.local.network import Network
from posr_dspy.methods.local.search import Search
from posr_dspy.methods.local.training.boundaries import learn_boundaries
from posr_dspy.methods.local.training.gold import Labelled
from posr_dspy.methods.local.training.language import learn_language
from posr_dspy.methods.local.training.scorer import Example, learn_scorer
from posr_dspy.methods.local.training.variations import blinded, vary

_FOLDS = 4
_SCORERS = 3
# A tutor announces a problem, but little marks a change of topic or slide, so more is tried there.
_SEARCHES: dict[Domain, dict[str, float]] = {
    "lesson": {"cuts_a_boundary": 6, "shortlist": 4, "order_share": 0},
    "meeting": {"cuts_a_boundary": 8, "shortlist": 5, "order_share": 0.15},
    "lecture": {"cuts_a_boundary": 24, "shortlist": 5, "order_share": 0.5},
}
_COPIES: dict[Domain, int] = {"lesson": 18, "meeting": 7, "lecture": 6}
_MOST_COPIES_IN_ALL = 1560


@dataclass(frozen=True)
class Copy:
    """A lesson or a variation of it, as seen by a Language that did not learn from it."""

    fold: int
    gold: Labelled
    evidence: Evidence
    lines: LineFeatures


def train(lessons: Sequence[Lesson], domain: Domain, seed: int) -> Model:
    rng = np.random.default_rng(seed)
    search = _search(lessons, domain)
    # One thread is faster on matrices this small, and adds up in the same order every time.
    with threadpool_limits(1):
        labelled = [Labelled(lesson, domain) for lesson in lessons]
        notes = [each.reading.notes(each.items) for each in labelled]
        language = learn_language(labelled)
        learned = Memory().extended(chain.from_iterable(notes), language.rarity)
        copies = list(_copies(labelled, notes, learned, rng))
        boundaries = [_boundaries_without(fold, copies, rng) for fold in range(min(_FOLDS, len(lessons)))]
        examples = []
        while copies:  # Each is let go as it is used, to keep the peak of memory down.
            copy = copies.pop()
            examples.append(_example(copy, boundaries[copy.fold], search))
        scorers = [learn_scorer(examples, rng) for _ in range(_SCORERS)]
    return Model(
        search=search,
        language=language,
        boundaries=tuple(boundaries),
        scorers=tuple(scorers),
        learned=learned,
    )


def _search(lessons: Sequence[Lesson], domain: Domain) -> Search:
    usual = np.median([len(segment) for lesson in lessons for segment in lesson.gold.segments])
    sizes = [len(line.text) for lesson in lessons for line in lesson.transcript.lines]
    return Search(
        grain=np.clip(usual / 32, 0.2, 3),
        **_SEARCHES[domain],
        usual_line=max(round(np.mean(sizes)), 40),
        longest_line=max(round(np.quantile(sizes, 0.997)), 200),
    )


def _copies(
    labelled: Sequence[Labelled], notes: Sequence[list[Note]], learned: Memory, rng: np.random.Generator
) -> Iterator[Copy]:
    """Each lesson as it is and varied, with all, few or none of the other lessons remembered."""
    references = list(dict.fromkeys(each.lesson.reference for each in labelled))
    copy_count = min(_COPIES[labelled[0].domain], max(1, _MOST_COPIES_IN_ALL // len(labelled)))
    folds = rng.permutation(len(labelled)) % _FOLDS
    for fold in np.unique(folds).tolist():
        others = np.flatnonzero(folds != fold).tolist()
        language = learn_language([labelled[index] for index in others] or labelled)
        some = chain.from_iterable(notes[index] for index in others if rng.random() < 0.4)
        memories = [[learned], [], [learned], [], [Memory().extended(some, language.rarity)]]
        for index in np.flatnonzero(folds == fold).tolist():
            for copy in range(copy_count):
                gold = labelled[index]
                if copy % 3:
                    gold = Labelled(vary(gold.lesson, gold.domain, references, rng), gold.domain)
                remembered = recall(
                    gold.reading.signatures, memories[(index + copy) % len(memories)], notes[index]
                )
                if copy and any(remembered) and rng.random() < 0.45:
                    gold = Labelled(blinded(gold.lesson, rng), gold.domain)
                evidence = Evidence(gold.reading, language, remembered)
                yield Copy(fold, gold, evidence, line_features(evidence))


def _boundaries_without(fold: int, copies: Sequence[Copy], rng: np.random.Generator) -> Network:
    others = [copy for copy in copies if copy.fold != fold] or copies
    targets = np.vstack([copy.gold.boundary_targets() for copy in others])
    return learn_boundaries(np.vstack([copy.lines.in_context for copy in others]), targets, rng)


def _example(copy: Copy, boundaries: Network, search: Search) -> Example:
    logits = boundaries(copy.lines.in_context)
    lattice = build_lattice(logits[:, 0], search.cuts_a_boundary)
    return Example(
        lattice,
        span_features(copy.evidence, copy.lines, logits, lattice, search.shortlist),
        copy.gold.costs(lattice, search),
    )
