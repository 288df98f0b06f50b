"""The vectorised metrics against their definitions, on real lessons, whose times overlap and have gaps."""

import random
from itertools import pairwise
from statistics import fmean

import pytest
from nltk.metrics.segmentation import pk, windowdiff

from posr_dspy.core.segmentation import INFORMAL, Segmentation
from posr_dspy.metrics import score
from posr_dspy.readers.datasets import read_dataset


def by_definition(lesson, cuts):
    lines, gold = lesson.transcript.lines, lesson.gold.starts
    marks = ["".join("01"[n in starts] for n in range(len(lines))) for starts in (gold, cuts)]
    k = round(len(lines) / (2 * (len(gold) - 1)))
    span = round(fmean(lines[after].end - lines[first].start for first, after in pairwise(gold[1:])))
    counts = [
        [sum(0 <= round(lines[n].start - line.start, 3) <= span for n in starts) for starts in (gold, cuts)]
        for line in lines[: len(lines) - k + 1]
    ]
    return {
        "line_pk": pk(*marks, round(len(lines) / (2 * len(gold)))),
        "line_windowdiff": windowdiff(*marks, k),
        "time_pk": fmean(bool(true) != bool(found) for true, found in counts),
        "time_windowdiff": fmean(true != found for true, found in counts),
    }


def test_the_window_metrics_equal_their_definitions(lessonlink):
    rng = random.Random(0)
    for lesson in read_dataset(lessonlink, "train"):
        size = len(lesson.transcript)
        cuts = [0, *sorted(rng.sample(range(1, size), rng.randrange(30)))]
        found = score(
            lesson.gold, Segmentation.from_starts(cuts, [INFORMAL] * len(cuts), size), lesson.transcript
        )
        expected = by_definition(lesson, cuts)
        assert {name: found[name] for name in expected} == pytest.approx(expected), lesson.name
