"""Lines far longer than those learned from are read in pieces, since a whole turn can span problems."""

from itertools import chain

import numpy as np

from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods.local.arrays import Ints
from posr_dspy.methods.local.decoder import Answer
from posr_dspy.methods.local.search import Search


def split_turns(transcript: Transcript, search: Search) -> tuple[Transcript, Ints]:
    """The transcript in pieces, and how many pieces each line became."""
    pieces = [
        _pieces(line, search.usual_line) if len(line.text) > search.longest_line else [line]
        for line in transcript.lines
    ]
    return transcript.model_copy(update={"lines": tuple(chain.from_iterable(pieces))}), np.array(
        [*map(len, pieces)]
    )


def rejoin(answer: Answer, piece_counts: Ints) -> Answer:
    """Each line goes to the segment that holds most of its pieces."""
    firsts = np.cumsum(piece_counts) - piece_counts
    chosen = firsts.copy()
    for line in np.flatnonzero(piece_counts > 1):
        segments = answer.line_segments[firsts[line] : firsts[line] + piece_counts[line]]
        inside = np.flatnonzero(segments == np.bincount(segments - segments[0]).argmax() + segments[0])
        chosen[line] += inside[len(inside) // 2]
    passed = np.diff(np.cumsum(answer.boundary_chance)[chosen], prepend=0)
    return Answer(
        answer.line_segments[chosen], answer.line_labels[chosen], answer.confidence[chosen], passed.clip(0, 1)
    )


def _pieces(line: Line, usual: int) -> list[Line]:
    """Cut at the ends of sentences where there are any. Times are shared out by length."""
    texts, words, size = [], [], 0
    for word in line.text.split():
        words.append(word)
        size += len(word) + 1
        if size > 2 * usual or (size > usual / 2 and word[-1] in ".?!"):
            texts.append(" ".join(words))
            words, size = [], 0
    if words or not texts:
        texts.append(" ".join(words))
    if line.start is None or line.end is None:
        times: list[float | None] = [line.start, *[None] * (len(texts) - 1), line.end]
    else:
        lengths = np.cumsum([0, *(len(text) + 1 for text in texts)])
        times = (line.start + (line.end - line.start) * lengths / lengths[-1]).tolist()
    ends = times[1:]
    return [
        line.model_copy(update={"text": text, "start": start, "end": end})
        for text, start, end in zip(texts, times[:-1], ends, strict=True)
    ]
