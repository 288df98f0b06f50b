"""Altered copies of labelled lessons, so that the model does not count on one platform's habits."""

import re
from collections.abc import Sequence

import numpy as np

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain, Item, Reference
from posr_dspy.core.segmentation import OFF_LIST, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.core.words import words

_NAME = re.compile(
    r"\b(?:(?:number|question|problem)s?[.,:]? )+(?:\d+|one)\b"
    r"|(?<=go over )\d+\b|(?<=on to )\d+\b|^\d+[.,?]?$",
    re.IGNORECASE,
)


def vary(lesson: Lesson, domain: Domain, references: Sequence[Reference], rng: np.random.Generator) -> Lesson:
    """`lesson` with a random few of the changes below."""
    # Order is much of a meeting's evidence and most of a lecture's. Upsetting it teaches to ignore it.
    if domain == "lesson" or (domain == "meeting" and rng.random() < 0.4):
        lesson = _crop(_relist(lesson, references, rng), rng)
    chance = rng.random()
    if chance < 0.12:
        lesson = unnamed(lesson)
    elif chance < 0.22:
        lesson = unread(lesson)
    if rng.random() < 0.12:
        lesson = merged(lesson, int(rng.integers(2, 5)))
    chance = rng.random()
    return without(lesson, times=chance < 0.28, speakers=chance > 0.07) if chance < 0.35 else lesson


def blinded(lesson: Lesson, rng: np.random.Generator) -> Lesson:
    """Print and names usually suffice, so the use of memory is learned only where they are withheld."""
    return unnamed(unread(lesson) if rng.random() < 0.6 else illegible(lesson, 0.8, rng))


def _relist(lesson: Lesson, references: Sequence[Reference], rng: np.random.Generator) -> Lesson:
    """Sometimes the wrong list, a shorter or longer one, or one of pictures."""
    others = [reference.items for reference in references if reference != lesson.reference]
    chance = rng.random()
    if chance < 0.08 and others:
        return with_items(lesson, others[rng.integers(len(others))])
    if chance < 0.3:
        kept = [item for item in lesson.reference.items if rng.random() < 0.7]
        return with_items(lesson, kept or lesson.reference.items)
    if chance < 0.4:
        # A class's off-list problems are often another list's, and those labels would then be wrong.
        picked = rng.permutation(len(others))[: rng.integers(1, 7)]
        return among(listed_part(lesson), [item for index in picked for item in others[index]])
    return illegible(lesson, rng.choice([0.4, 1]), rng) if chance < 0.5 else lesson


def _crop(lesson: Lesson, rng: np.random.Generator) -> Lesson:
    chance = rng.random()
    if chance < 0.12:
        return listed_part(lesson)
    if chance < 0.75:
        length = int(len(lesson.transcript) * rng.uniform(0.25, 0.75) ** 2) + 1
        start = int(rng.integers(len(lesson.transcript) - length + 1))
        return lesson.cut(start, start + length)
    return brisk(lesson, rng) if chance < 0.85 else lesson


def with_items(lesson: Lesson, items: Sequence[Item]) -> Lesson:
    """Another list. A problem that is no longer on it becomes off-list."""
    gone = {item.id for item in set(lesson.reference.items) - set(items)}
    links = [OFF_LIST if segment.link.item_id in gone else segment.link for segment in lesson.gold.segments]
    labels = Segmentation.from_starts(lesson.gold.starts, links, len(lesson.transcript))
    return lesson.model_copy(update={"reference": Reference(items=tuple(items)), "labels": labels})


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
    return _reworded(lesson, lines)


def unread(lesson: Lesson) -> Lesson:
    """Nobody reads the items aloud: the lines that quote one are emptied."""
    triples = {item.id: _triples(item.text) for item in lesson.reference.items}
    lines = [
        line.model_copy(update={"text": ""})
        if len(_triples(line.text) & triples.get(link.cell, set())) > 1
        else line
        for line, link in zip(lesson.transcript.lines, lesson.gold.line_links, strict=True)
    ]
    return _reworded(lesson, lines)


def _triples(text: str) -> set[tuple[str, ...]]:
    spoken = words(text)
    return set(zip(spoken, spoken[1:], spoken[2:], strict=False))


def illegible(lesson: Lesson, share: float, rng: np.random.Generator) -> Lesson:
    """About `share` of the items keep only their first few words, as pictures do."""
    items = [
        Item(id=item.id, text=" ".join(item.text.split()[: rng.integers(4)]))
        if rng.random() < share
        else item
        for item in lesson.reference.items
    ]
    return lesson.model_copy(update={"reference": Reference(items=tuple(items))})


def listed_part(lesson: Lesson) -> Lesson:
    """From the first linked line to the last."""
    linked = [segment for segment in lesson.gold.segments if segment.link.item_id]
    return lesson.cut(linked[0].start, linked[-1].end) if linked else lesson


def brisk(lesson: Lesson, rng: np.random.Generator) -> Lesson:
    """Each segment cut down to its opening and closing lines, with the time in between taken out."""
    lines: list[Line] = []
    starts, saved, most = [], 0.0, rng.integers(4, 16)
    for segment in lesson.gold.segments:
        starts.append(len(lines))
        spoken = lesson.transcript.lines[segment.start : segment.end]
        opening = rng.integers(2, most)
        rest = spoken[opening:]
        closing = rest[-rng.integers(1, most // 2 + 1) :]
        lines += [_earlier(line, saved) for line in spoken[:opening]]
        if rest and rest[0].start is not None and closing[0].start is not None:
            saved += closing[0].start - rest[0].start
        lines += [_earlier(line, saved) for line in closing]
    labels = Segmentation.from_starts(starts, [segment.link for segment in lesson.gold.segments], len(lines))
    return _reworded(lesson, lines, labels)


def _earlier(line: Line, seconds: float) -> Line:
    times = {"start": line.start, "end": line.end}
    return line.model_copy(update={name: time - seconds for name, time in times.items() if time is not None})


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
    return _reworded(lesson, turns, labels)


def without(lesson: Lesson, times: bool, speakers: bool) -> Lesson:
    kept = {"text", *([] if times else ["start", "end"]), *([] if speakers else ["speaker", "role"])}
    lines = tuple(Line(**{field: getattr(line, field) for field in kept}) for line in lesson.transcript.lines)
    return _reworded(lesson, lines)


def _reworded(lesson: Lesson, lines: Sequence[Line], labels: Segmentation | None = None) -> Lesson:
    transcript = Transcript(lines=tuple(lines))
    return lesson.model_copy(
        update={"transcript": transcript, "labels": labels or lesson.labels, "table": None}
    )
