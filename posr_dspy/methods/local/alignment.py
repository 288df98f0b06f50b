"""Where each line would belong if the list were followed strictly in order.

Meetings and lectures mostly do so and lessons often do not; the networks learn how far to trust it.
"""

import numpy as np

from posr_dspy.methods.local.arrays import Floats, running_total

_SKIP = -6.0
_SKIP_AT_EDGE = -1.0  # Starting late in the list, or stopping early, is common.
_NEVER = -1e9


def align(likeness: Floats, turning: Floats) -> Floats:
    """Lines by items: chances, given how well each line's words fit each item, in log odds.

    `turning` has the log odds that the talk moves on in each gap between two lines.
    """
    logs = (
        _paths_to(likeness, turning) + _paths_to(likeness[::-1, ::-1], turning[::-1])[::-1, ::-1] - likeness
    )
    odds = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30).astype("f4"))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _paths_to(likeness: Floats, turning: Floats) -> Floats:
    """The log weight of the ordered paths that end on each line and item. The loop is over items only."""
    entering = np.full(len(likeness), _NEVER)
    entering[0] = 0
    paths = np.empty(likeness.shape[::-1])
    for item, total in enumerate(running_total(likeness).T):
        paths[item] = np.logaddexp.accumulate(entering - total[:-1]) + total[1:]
        entering[0] += _SKIP_AT_EDGE
        entering[1:] += _SKIP
        np.maximum(entering[1:], paths[item, :-1] + turning, out=entering[1:])
    return paths.T
