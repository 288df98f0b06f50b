"""The dynamic programmes against plain enumeration, on small random cases."""

from itertools import combinations_with_replacement, pairwise, product

import numpy as np
import pytest

from posr_dspy.methods.local.alignment import align
from posr_dspy.methods.local.chain import MOVE_KINDS, Posterior, move_kinds
from posr_dspy.methods.local.decoder import decode
from posr_dspy.methods.local.lattice import build_lattice
from posr_dspy.methods.local.search import Search

SEARCH = Search(grain=1, cuts_a_boundary=6, shortlist=4, order_share=0, usual_line=80, longest_line=400)


def paths(lattice, cut=0):
    if cut == len(lattice.cuts) - 1:
        yield []
    for span in np.flatnonzero(lattice.firsts == cut):
        yield from ([span, *rest] for rest in paths(lattice, lattice.lasts[span]))


@pytest.mark.parametrize("seed", range(10))
def test_the_posterior_is_the_sum_over_all_paths(seed):
    rng = np.random.default_rng(seed)
    lattice, label_count = build_lattice(rng.normal(size=seed % 5 + 1), 6), 4
    scores, move_scores = rng.normal(0, 3, (len(lattice.firsts), label_count)), rng.normal(size=MOVE_KINDS)
    spans, moves, total = np.zeros_like(scores), np.zeros((label_count, label_count)), 0
    for path in paths(lattice):
        for labels in product(range(label_count), repeat=len(path)):
            moving = sum(move_scores[move_kinds(label_count - 2)[move]] for move in pairwise(labels))
            weight = np.exp(scores[path, labels].sum() + moving)
            total += weight
            spans[path, labels] += weight
            for move in pairwise(labels):
                moves[move] += weight
    posterior = Posterior(lattice, scores, move_scores)
    np.testing.assert_allclose(posterior.spans, spans / total, atol=1e-9)
    np.testing.assert_allclose(posterior.moves(), moves / total, atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_a_certain_path_is_decoded_as_it_is(seed):
    rng = np.random.default_rng(seed)
    starts = np.append(0, np.sort(rng.choice(np.arange(10, 300, 10), 5, replace=False)))
    logits = rng.normal(-5, 1, 300)
    logits[starts] = 3
    lattice, labels = build_lattice(logits, 6), rng.permutation(8)[:6]
    scores = np.full((len(lattice.firsts), 8), -500.0)
    for start, end, label in zip(starts, [*starts[1:], 300], labels, strict=True):
        scores[(lattice.starts == start) & (lattice.ends == end), label] = 0
    answer = decode(
        lattice, Posterior(lattice, scores, np.zeros(MOVE_KINDS)).spans, np.zeros((300, 6)), SEARCH
    )
    assert answer.line_labels.tolist() == np.repeat(labels, np.diff(starts, append=300)).tolist()
    assert np.flatnonzero(answer.boundary_chance > 0.5).tolist() == starts[1:].tolist()
    np.testing.assert_allclose(answer.confidence, 1)


@pytest.mark.parametrize("line_count", [1, 2, 50, 5000])
def test_the_lattice_covers_any_lesson_with_spans_in_proportion(line_count):
    lattice = build_lattice(np.random.default_rng(0).normal(-3, 2, line_count), 6)
    spans = set(zip(lattice.firsts.tolist(), lattice.lasts.tolist(), strict=True))
    assert (lattice.cuts[0], lattice.cuts[-1]) == (0, line_count)
    assert spans >= {*pairwise(range(len(lattice.cuts))), (0, len(lattice.cuts) - 1)}
    assert len(spans) == len(lattice.firsts) <= 16 * len(lattice.cuts)


@pytest.mark.parametrize("seed", range(10))
def test_strong_evidence_is_aligned_to_the_best_path_in_list_order(seed):
    likeness = np.random.default_rng(seed).normal(0, 1000, (7, 4))
    best = max(combinations_with_replacement(range(4), 7), key=lambda path: likeness[range(7), path].sum())
    assert align(likeness, np.zeros(6)).argmax(axis=1).tolist() == list(best)
