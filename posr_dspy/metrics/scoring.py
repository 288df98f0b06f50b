"""Every metric for one lesson."""

from typing import Literal

import numpy as np

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.metrics import links, windows
from posr_dspy.metrics.catalogue import METRICS
from posr_dspy.metrics.windows import Integers

Formulas = Literal["published", "text"]
"""`published` follows the code behind the POSR paper's tables; `text` follows the paper's equations."""


def score(
    gold: Segmentation, predicted: Segmentation, transcript: Transcript, formulas: Formulas = "published"
) -> dict[str, float]:
    """The metrics by name. One that is undefined for the lesson, such as a time metric, is absent."""
    if not gold.line_count == predicted.line_count == len(transcript):
        raise InputError(
            f"The transcript has {len(transcript)} lines, the labels {gold.line_count} and the prediction "
            f"{predicted.line_count}. Give one label and one prediction for each line."
        )
    if formulas not in ("published", "text"):
        raise UsageError(f"There are no formulas called {formulas!r}. Use published or text.")
    times = _milliseconds(transcript)
    gold_starts, predicted_starts = np.array(gold.starts), np.array(predicted.starts)
    found = {
        **_link_scores(gold, predicted, times),
        **_boundary_scores(gold_starts, predicted_starts, len(transcript), times, formulas),
        "segment_diff": float(len(predicted_starts) - len(gold_starts)),
    }
    return {name: found[name] for name in METRICS if name in found}


def worst_score(gold: Segmentation, transcript: Transcript) -> dict[str, float]:
    """What a lesson scores when a method fails on it: the worst value of each metric that it has."""
    worst = {name: float(METRICS[name].best == "low") for name in score(gold, gold, transcript)}
    extremes = [count - len(gold.segments) for count in (len(transcript), 1)]
    return worst | {"segment_diff": float(max(extremes, key=abs))}


def _milliseconds(transcript: Transcript) -> Integers | None:
    """Starts and ends as two rows, if every line has both. Whole numbers compare exactly."""
    lines = transcript.lines
    seconds = np.array([[line.start for line in lines], [line.end for line in lines]], dtype=float)
    return None if np.isnan(seconds).any() else np.rint(seconds * 1000).astype(np.int64)


def _link_scores(gold: Segmentation, predicted: Segmentation, times: Integers | None) -> dict[str, float]:
    strict_gold, strict_predicted = links.line_codes(gold, predicted)
    merged_gold, merged_predicted = links.merge_unlinked(strict_gold), links.merge_unlinked(strict_predicted)
    right, strictly_right = merged_gold == merged_predicted, strict_gold == strict_predicted
    found = {
        "line_srs": right.mean(),
        "strict_line_srs": strictly_right.mean(),
        "retrieval_accuracy": links.retrieval_accuracy(merged_gold, merged_predicted, np.array(gold.starts)),
    }
    if (labelled := strict_gold > links.OFF_LIST_CODE).any():
        found["labelled_accuracy"] = right[labelled].mean()
    if times is not None and (lengths := times[1] - times[0]).any():
        found["time_srs"] = lengths[right].sum() / lengths.sum()
        found["strict_time_srs"] = lengths[strictly_right].sum() / lengths.sum()
    return {name: float(value) for name, value in found.items()}


def _boundary_scores(
    gold: Integers, predicted: Integers, line_count: int, times: Integers | None, formulas: Formulas
) -> dict[str, float]:
    k = windows.half_segment(line_count, len(gold))
    if formulas == "published":
        # WindowDiff's window is sized by the changes of segment, and Pk's by the segments.
        windowdiff_k = windows.half_segment(line_count, len(gold) - 1)
        by_line, by_time = windows.published_line_windows, windows.published_time_windows
        true_cuts, cuts = gold, predicted
    else:
        windowdiff_k = k
        by_line, by_time = windows.text_line_windows, windows.text_time_windows
        true_cuts, cuts = gold[1:], predicted[1:]
    found = {
        "line_pk": by_line(line_count, k).pk(true_cuts, cuts),
        "line_windowdiff": by_line(line_count, windowdiff_k).windowdiff(true_cuts, cuts),
    }
    if times is not None:
        start, end = times
        timed = by_time(start, end, gold, windowdiff_k)
        found["time_pk"] = timed.pk(start[true_cuts], start[cuts])
        found["time_windowdiff"] = timed.windowdiff(start[true_cuts], start[cuts])
    return found
