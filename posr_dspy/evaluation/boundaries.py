"""Error analysis: what is said where a method cuts and should not have (table 5 of the POSR paper)."""

from collections import Counter
from itertools import pairwise

from posr_dspy.core.words import STOPWORDS, words
from posr_dspy.evaluation.evaluator import Split, readable
from posr_dspy.evaluation.results import Evaluation
from posr_dspy.stats.log_odds import TermOdds, log_odds

NEAR_LINES = 2
"""A cut this close to a labelled boundary has found it, if imprecisely, and is not false."""


def boundary_bigrams(evaluation: Evaluation, lessons: Split) -> list[TermOdds]:
    """The bigrams of lines at false boundaries (first) against those at labelled ones (second)."""
    answers = {result.name: result.segmentation for result in evaluation.lessons}
    false: Counter[str] = Counter()
    true: Counter[str] = Counter()
    for lesson in readable(lessons):
        if (answer := answers.get(lesson.name)) is None:
            continue
        lines, gold = lesson.transcript.lines, lesson.gold.starts[1:]
        near = {start + step for start in gold for step in range(-NEAR_LINES, NEAR_LINES + 1)}
        for counts, starts in ((true, gold), (false, set(answer.starts[1:]) - near)):
            counts.update(bigram for start in starts for bigram in _bigrams(lines[start].text))
    return log_odds(false, true)


def _bigrams(text: str) -> list[str]:
    return [" ".join(pair) for pair in pairwise(words(text)) if not STOPWORDS.issuperset(pair)]
