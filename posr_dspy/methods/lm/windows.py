"""Talk that is too long for the model: halve it, with an overlap, until it fits, then stitch the answers."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.lm.errors import AwaitingBatch, ContextError

OVERLAP = 30
"""At most so many lines on each side of the middle are seen by both halves."""
CLEARANCE = 4
"""Two windows seldom put one boundary further apart than this."""
FEWEST_CHARACTERS = 1200
"""When so little talk does not fit, the items or instructions are to blame, and halving is no cure."""

Part = TypeVar("Part")


def in_windows(transcript: Transcript, lines: range, ask: Callable[[range], Segmentation]) -> Segmentation:
    """What `ask` says of `lines`, counted from their first."""
    try:
        return ask(lines)
    except ContextError:
        if len(lines) == 1 or sum(len(transcript.lines[n].text) + 8 for n in lines) < FEWEST_CHARACTERS:
            raise
    middle = len(lines) // 2
    overlap = min(max(len(lines) // 8, 1), OVERLAP, middle - 1)
    halves = [lines[: middle + overlap], lines[middle - overlap :]]
    left, right = ask_each(halves, lambda half: in_windows(transcript, half, ask))
    return stitch(left, right, middle - overlap)


def ask_each(parts: Iterable[Part], ask: Callable[[Part], Segmentation]) -> list[Segmentation]:
    """Ask independent questions. One that waits for a batch does not keep the others out of the file."""
    answers, waiting = [], None
    for part in parts:
        try:
            answers.append(ask(part))
        except AwaitingBatch as error:
            waiting = error
    if waiting:
        raise waiting
    return answers


def stitch(left: Segmentation, right: Segmentation, offset: int) -> Segmentation:
    """Join two answers, of which `right` begins at line `offset` of `left`.

    The seam goes where both agree and neither has a boundary near, so none is lost or doubled.
    """
    ours = {segment.start: segment.link for segment in left.segments}
    # The first segment of `right` starts only because its window does.
    theirs = {offset + segment.start: segment.link for segment in right.segments[1:]}
    left_links, right_links = left.line_links, right.line_links
    boundaries = [
        line for line in [*ours, *theirs] if line and offset - CLEARANCE < line < len(left_links) + CLEARANCE
    ]

    def merit(line: int) -> tuple[bool, int, int]:
        clearance = min([CLEARANCE, *(abs(line - boundary) for boundary in boundaries)])
        return (
            left_links[line] == right_links[line - offset],
            clearance,
            -abs(2 * line - offset - len(left_links)),
        )

    seam = max(range(offset, len(left_links)), key=merit, default=offset - 1)
    starts = {line: link for line, link in ours.items() if line <= seam}
    link = right_links[max(seam - offset, 0)]
    if link != left_links[seam]:
        # Believe `right` if it saw this segment begin, or if nothing overlaps. Otherwise `left` saw more.
        seen = [line for line in theirs if line <= seam] or ([offset] if seam < offset else [])
        if seen:
            starts = {line: old for line, old in starts.items() if line < seen[-1]} | {seen[-1]: link}
    starts |= {line: link for line, link in theirs.items() if line > seam}
    return Segmentation.from_starts(list(starts), starts.values(), offset + right.line_count)
