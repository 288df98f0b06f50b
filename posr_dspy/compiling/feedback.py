"""What went wrong with a segmentation, in words that a model can act on."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Kind, Link, Segmentation
from posr_dspy.lm.usage import counted

NEAR = 5
"""A cut this many lines from a true boundary, or fewer, is that boundary misplaced."""
_WORDS_SHOWN = 18
_EACH_KIND = 2


@dataclass(frozen=True)
class _Mistake:
    kind: str
    lines_affected: int
    line: int
    description: str


def describe_mistakes(lesson: Lesson, predicted: Segmentation) -> str:
    """A count of each kind of mistake, then the costliest few of each with the lines around them.

    Lines are numbered from 0, as they are in prompts.
    """
    mistakes = [*_boundary_mistakes(lesson.gold, predicted), *_link_mistakes(lesson, predicted)]
    if not mistakes:
        return "Every boundary and every label is right."
    mistakes.sort(key=lambda mistake: (mistake.kind, -mistake.lines_affected))
    by_kind = {kind: list(group) for kind, group in groupby(mistakes, lambda mistake: mistake.kind)}
    counts = ", ".join(f"{kind}: {len(group)}" for kind, group in by_kind.items())
    costliest = [mistake for group in by_kind.values() for mistake in group[:_EACH_KIND]]
    details = [
        f"{mistake.kind.capitalize()}: {mistake.description}\n{_lines_around(lesson, mistake.line)}"
        for mistake in sorted(costliest, key=lambda mistake: mistake.line)
    ]
    return "\n".join([f"Mistakes ({counts}).", *details])


def _boundary_mistakes(gold: Segmentation, predicted: Segmentation) -> Iterator[_Mistake]:
    missed = {segment.start: segment for segment in gold.segments[1:]}
    invented = {segment.start: segment for segment in predicted.segments[1:]}
    close = [(abs(gap), true, true + gap) for true in missed for gap in range(-NEAR, NEAR + 1)]
    for distance, true, cut in sorted(close):
        if true in missed and cut in invented:
            link = missed.pop(true).link
            del invented[cut]
            if distance:
                when = f"{counted(distance, 'line')} {'late' if cut > true else 'early'}"
                told = f"{_named(link)} starts at line {true}; the answer cut {when}."
                yield _Mistake("misplaced boundary", distance, true, told)
    for line, segment in missed.items():
        told = f"{_named(segment.link)} starts at line {line}, but the answer has no cut there."
        yield _Mistake("missed boundary", len(segment), line, told)
    links = gold.line_links
    for line, segment in invented.items():
        told = f"the answer cut at line {line}, but {_named(links[line])} goes on there."
        yield _Mistake("invented boundary", len(segment), line, told)


def _link_mistakes(lesson: Lesson, predicted: Segmentation) -> Iterator[_Mistake]:
    texts = {item.id: f' ("{_shortened(item.text)}")' for item in lesson.reference.items}
    answered = predicted.line_links
    for segment in lesson.gold.segments:
        start = segment.start
        for link, run in groupby(answered[segment.start : segment.end]):
            length = len(list(run))
            # A few wrong lines at the edge of a segment are already told as a misplaced boundary.
            if link != segment.link and (length > NEAR or 2 * length > len(segment)):
                right, wrong = (_named(one) + texts.get(one.cell, "") for one in (segment.link, link))
                span = f"lines {start} to {start + length - 1}"
                yield _Mistake("wrong label", length, start, f"{span} are {right}, not {wrong}.")
            start += length


def _named(link: Link) -> str:
    if link.kind is Kind.ITEM:
        return f"item {link.item_id}"
    return "an off-list topic" if link.kind is Kind.OFF_LIST else "informal talk"


def _lines_around(lesson: Lesson, line: int) -> str:
    first = max(line - 1, 0)
    shown = enumerate(lesson.transcript.lines[first : line + 2], first)
    return "\n".join(f"  {index}: {_shortened(said.text)}" for index, said in shown)


def _shortened(text: str) -> str:
    whole = " ".join(text.split())
    kept = " ".join(whole.split()[:_WORDS_SHOWN])[: 8 * _WORDS_SHOWN]
    return kept if kept == whole else f"{kept} …"
