"""Altered copies of labelled lessons, so that the model does not count on one platform's habits."""

import re
from collections.abc import Sequence

import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript

_NAME = re.compile(
    r"\b(?:(?:number|question|problem)s?[.,:]? )+(?:\d+|one)\b"
    r"|(?<=go over )\d+\b|(?<=on to )\d+\b|^\d+[.,?]?$",
    re.IGNORECASE,
)


def vary(lesson: Lesson, references: Sequence[Reference], rng: np.random.Generator) -> Lesson:
    """`lesson` with a random few of the changes below."""
    others = [reference for reference in references if reference != lesson.reference]
    chance = rng.random()
    if chance < 0.08 and others:
        lesson = with_items(lesson, others[rng.integers(len(others))].items)
    elif chance < 0.3:
        kept = [item for item in lesson.reference.items if rng.random() < 0.7]
        lesson = with_items(lesson, kept or lesson.reference.items)
    elif chance < 0.4 and others:
        picked = rng.permutation(len(others))[: rng.integers(1, 7)]
        # A class's off-list problems are often another list's, and those labels would then be wrong.
        lesson = among(listed_part(lesson), [item for index in picked for item in others[index].items])
    if rng.random() < 0.12:
        lesson = unnamed(lesson)
    chance = rng.random()
    if chance < 0.12:
        lesson = listed_part(lesson)
    elif chance < 0.55:
        length = int(len(lesson.transcript) * rng.uniform(0.25, 0.75) ** 2) + 1
        start = int(rng.integers(len(lesson.transcript) - length + 1))
        lesson = lesson.cut(start, start + length)
    if rng.random() < 0.12:
        lesson = merged(lesson, int(rng.integers(2, 5)))
    chance = rng.random()
    if chance < 0.35:
        lesson = without(lesson, times=chance < 0.28, speakers=chance > 0.07)
    return lesson


def with_items(lesson: Lesson, items: Sequence[Item]) -> Lesson:
    """Another list. A problem that is no longer on it becomes off-list."""
    gone = {item.id for item in set(lesson.reference.items) - set(items)}
    links = [OFF_LIST if segment.link.item_id in gone else segment.link for segment in lesson.gold.segments]
    return _relinked(lesson, items, links)


def among(lesson: Lesson, distractors: Sequence[Item]) -> Lesson:
    """A longer list, with more items after the lesson's own."""
    texts = {item.text for item in lesson.reference.items}
    ids = (str(n) for n in range(40, 10**9) if str(n) not in lesson.reference.ids)
    extra = [Item(id=next(ids), text=item.text) for item in distractors if item.text not in texts]
    return with_items(lesson, [*lesson.reference.items, *extra])


def unnamed(lesson: Lesson) -> Lesson:
    """Nobody says which number they are on."""
    lines = [
        line.model_copy(update={"text": _NAME.sub("this one", line.text)}) for line in lesson.transcript.lines
    ]
    return lesson.model_copy(update={"transcript": Transcript(lines=tuple(lines))})


def listed_part(lesson: Lesson) -> Lesson:
    """From the first linked line to the last."""
    linked = [segment for segment in lesson.gold.segments if segment.link.item_id]
    return lesson.cut(linked[0].start, linked[-1].end) if linked else lesson


def merged(lesson: Lesson, most: int) -> Lesson:
    """Up to `most` neighbouring captions of one speaker as one line, labelled as its middle caption is."""
    lines, groups = lesson.transcript.lines, [[0]]
    for row in range(1, len(lines)):
        if len(groups[-1]) < most and lines[row].speaker == lines[row - 1].speaker:
            groups[-1].append(row)
        else:
            groups.append([row])
    turns = [
        lines[group[0]].model_copy(
            update={"text": " ".join(lines[row].text for row in group), "end": lines[group[-1]].end}
        )
        for group in groups
    ]
    middles = [group[len(group) // 2] for group in groups]
    links, numbers = lesson.gold.line_links, np.searchsorted(lesson.gold.starts, middles, "right").tolist()
    labels = Segmentation.from_lines([links[row] for row in middles], numbers)
    return lesson.model_copy(
        update={"transcript": Transcript(lines=tuple(turns)), "labels": labels, "table": None}
    )


def without(lesson: Lesson, times: bool, speakers: bool) -> Lesson:
    kept = {"text", *([] if times else ["start", "end"]), *([] if speakers else ["speaker", "role"])}
    lines = tuple(Line(**{field: getattr(line, field) for field in kept}) for line in lesson.transcript.lines)
    return lesson.model_copy(update={"transcript": Transcript(lines=lines)})


def _relinked(lesson: Lesson, items: Sequence[Item], links: Sequence[Link]) -> Lesson:
    labels = Segmentation.from_starts(lesson.gold.starts, links, len(lesson.transcript))
    return lesson.model_copy(update={"reference": Reference(items=tuple(items)), "labels": labels})
