"""Labelled lessons made unlike the ones that `local` learned from."""

import re
from string import ascii_uppercase

from posr_dspy import Item, Link, Reference, Segmentation, Transcript
from posr_dspy.methods.local.training.variations import listed_part, merged, unnamed, unread, without

NAMED = re.compile(r"\b((?:number|question|problem|go over|on to)[.,:]? )(\d+)\b", re.IGNORECASE)


def renumbered(lesson, name_of):
    """Other ids, on the worksheet, in the labels and where the talk announces one."""
    new = {item_id: name_of(place) for place, item_id in enumerate(lesson.reference.ids)}
    lines = [
        line.model_copy(update={"text": NAMED.sub(lambda m: m[1] + new.get(m[2], m[2]), line.text)})
        for line in lesson.transcript.lines
    ]
    links = [
        Link.from_cell(new.get(segment.link.cell, segment.link.cell)) for segment in lesson.gold.segments
    ]
    return lesson.model_copy(
        update={
            "transcript": Transcript(lines=lines),
            "reference": Reference(items=[Item(id=new[i.id], text=i.text) for i in lesson.reference.items]),
            "labels": Segmentation.from_starts(lesson.gold.starts, links, len(lines)),
        }
    )


def ten_minutes(lesson, share):
    """From the line that lies `share` of the way through, which is usually in the middle of a problem."""
    lines = lesson.transcript.lines
    first = int(len(lines) * share)
    return lesson.cut(first, first + sum(line.start < lines[first].start + 600 for line in lines[first:]))


CHANGES = {
    "No times and no speakers": lambda lesson: without(lesson, times=True, speakers=True),
    "Items named 1a, 1b, 2a": lambda lesson: renumbered(lesson, lambda n: f"{n // 2 + 1}{'ab'[n % 2]}"),
    "Items named A, B, C": lambda lesson: renumbered(lesson, ascii_uppercase.__getitem__),
    "Only the worksheet part": listed_part,
    "The first ten minutes": lambda lesson: ten_minutes(lesson, 0),
    "Ten minutes, from a quarter of the lines in": lambda lesson: ten_minutes(lesson, 0.25),
    "Ten minutes, from half way": lambda lesson: ten_minutes(lesson, 0.5),
    "Ten minutes, from three quarters in": lambda lesson: ten_minutes(lesson, 0.75),
    "Up to five captions merged into a line": lambda lesson: merged(lesson, 5),
    "Each speaker's whole turn as a line": lambda lesson: merged(lesson, len(lesson.transcript)),
    "No announced numbers": unnamed,
    "Problems never read aloud": unread,
}
