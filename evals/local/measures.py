"""Fitting on some lessons, answering others, and the figures of the answers."""

from statistics import fmean

import numpy as np

import posr_dspy as posr
from posr_dspy.stats.bootstrap import bootstrap_mean


def fit(lessons, domain="lesson"):
    return posr.fit_program(posr.Program("local", domain), lessons)


def folds(lessons, groups, domain="lesson"):
    """For each group, a program fitted on the other groups, and the group's own lessons."""
    grouped = list(zip(lessons, groups, strict=True))
    return [
        (
            fit([each for each, g in grouped if g != group], domain),
            [each for each, g in grouped if g == group],
        )
        for group in sorted(set(groups))
    ]


def answers(splits, change=lambda lesson: lesson, adapt=False):
    """Each lesson of each (program, lessons) pair, changed, with its segmentation."""
    found = []
    for program, lessons in splits:
        changed = [*map(change, lessons)]
        rows = posr.evaluate(program, changed, adapt=adapt, workers=1).lessons
        assert not any(row.error or row.trained_on for row in rows)
        found += [(lesson, row.segmentation) for lesson, row in zip(changed, rows, strict=True)]
    return found


def scores(answered, metric):
    return [posr.score(lesson.gold, answer, lesson.transcript)[metric] for lesson, answer in answered]


def mean(answered, metric="line_srs"):
    return fmean(scores(answered, metric))


def with_interval(answered, metric="line_srs"):
    estimate = bootstrap_mean(scores(answered, metric))
    return f"{estimate.mean:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"


def calibration_error(answered):
    """Over all lines, in ten equal bins. A line is right only if its kind is right too."""
    confidence = np.concatenate([answer.line_confidence for _, answer in answered])
    right = np.concatenate(
        [np.equal(lesson.gold.line_links, answer.line_links) for lesson, answer in answered]
    )
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(right))


def linked_on_wrong_worksheets(splits):
    """The share of lines linked when each lesson is given one of the other worksheets, in turn."""
    sheets = list(dict.fromkeys(lesson.reference for _, lessons in splits for lesson in lessons))
    shares = []
    for program, lessons in splits:
        for lesson in lessons:
            others = [sheet for sheet in sheets if sheet != lesson.reference]
            answer = program(lesson.transcript, others[len(shares) % len(others)]).segmentation
            shares.append(fmean(link.item_id is not None for link in answer.line_links))
    return fmean(shares)
