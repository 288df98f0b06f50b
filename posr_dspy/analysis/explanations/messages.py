"""Tutors' messages, each with the problem under discussion and what the student said next."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item
from posr_dspy.core.segmentation import Segment, Segmentation
from posr_dspy.core.transcript import Line

MESSAGE_WORDS = 60
REPLY_WITHIN = 10
"""Lines. Students who stay quiet for longer are not answering this message."""


@dataclass(frozen=True)
class Message:
    """`line` is its first line, counted from 0. `problem` is None outside a segment linked to an item."""

    lesson: str
    worksheet: str
    problem: Item | None
    line: int
    text: str
    reply: str


def tutor_messages(lesson: Lesson, segmentation: Segmentation) -> Iterator[Message]:
    """A caption is a scrap of a sentence, so a tutor's consecutive lines are joined, up to a length."""
    lines = lesson.transcript.lines
    items = {item.id: item for item in lesson.reference.items}
    for segment in segmentation.segments:
        problem = items.get(segment.link.item_id or "")
        for start, end in _spans(lines, segment):
            if text := _joined(lines[start:end]):
                reply = _reply(lines[end : min(end + REPLY_WITHIN, segment.end)])
                yield Message(lesson.name, lesson.reference.name, problem, start, text, reply)


def _spans(lines: Sequence[Line], segment: Segment) -> Iterator[tuple[int, int]]:
    start, length = segment.start, 0
    for number in range(segment.start, segment.end):
        line = lines[number]
        size = len(line.text.split())
        if line.role != "tutor" or line.speaker != lines[start].speaker or length + size > MESSAGE_WORDS:
            yield start, number
            start, length = number, 0
        if line.role == "tutor":
            length += size
        else:
            start = number + 1
    yield start, segment.end


def _reply(following: Sequence[Line]) -> str:
    """What students say next, until the tutor answers them."""
    rest = dropwhile(lambda line: line.role != "student", following)
    return _joined(takewhile(lambda line: line.role == "student", rest))


def _joined(lines: Iterable[Line]) -> str:
    return " ".join(word for line in lines for word in line.text.split())
