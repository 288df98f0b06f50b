"""How long each item was discussed, and who did the talking: the rows of items.csv."""

from typing import Literal, NamedTuple

from posr_dspy.analysis.clock import LONG_SILENCE
from posr_dspy.analysis.tally import Totals, tally_of
from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation


class TimeUse(NamedTuple):
    """A row for an item, for off-list problems, for informal talk or for long silences.

    Over a lesson's rows `elapsed_seconds` sums to its length. Long silences count in the `silence` row's
    `elapsed_seconds` alone; `long_silence_seconds` says where they fell, inside a row's segments or (in the
    `silence` row) between two. Shares are of words. What the transcript cannot tell is None.
    """

    lesson: str
    worksheet: str
    kind: str
    item_id: str | None
    visits: int
    speech_seconds: float | None
    elapsed_seconds: float | None
    long_silence_seconds: float | None
    timing: Literal["measured", "estimated"] | None
    words: int
    turns: int
    tutor_share: float | None
    student_share: float | None


def time_use(lesson: Lesson, segmentation: Segmentation, long_silence: float = LONG_SILENCE) -> list[TimeUse]:
    """A row for every item in listed order, then the off-list, informal and (given times) silence rows."""
    tally = tally_of(lesson.transcript, long_silence)
    clock = tally.clock

    def row(kind: str, item_id: str | None, visits: int, total: Totals) -> TimeUse:
        shared = tally.has_roles and total.words > 0
        return TimeUse(
            lesson=lesson.name,
            worksheet=lesson.reference.name,
            kind=kind,
            item_id=item_id,
            visits=visits,
            speech_seconds=total.speech / 1000 if clock else None,
            elapsed_seconds=total.elapsed / 1000 if clock else None,
            long_silence_seconds=total.silence / 1000 if clock else None,
            timing=("estimated" if total.estimated else "measured") if clock else None,
            words=total.words,
            turns=total.turns,
            tutor_share=round(total.tutor / total.words, 4) if shared else None,
            student_share=round(total.student / total.words, 4) if shared else None,
        )

    visited = visits(lesson, segmentation)
    totals = tally.totals(visited.starts)
    by_link: dict[Link, list[Totals]] = {link: [] for link in all_links(lesson, segmentation)}
    for segment, total in zip(visited.segments, totals, strict=True):
        by_link[segment.link].append(total)
    rows = [
        row(link.kind.value, link.item_id, len(parts), Totals(*map(sum, zip(*parts, strict=True))))
        for link, parts in by_link.items()
    ]
    if clock:
        quiet = int(clock.silence.sum())
        between = quiet - sum(total.silence for total in totals)
        guesses = int(clock.estimated[clock.silence > 0].sum())
        rows.append(
            row(
                "silence",
                None,
                len(clock.silences),
                Totals(elapsed=quiet, silence=between, estimated=guesses),
            )
        )
    return rows


def visits(lesson: Lesson, segmentation: Segmentation) -> Segmentation:
    """Join neighbours with one link, off-list problems aside: each of those is another problem."""
    if segmentation.line_count != len(lesson.transcript):
        raise InputError.at(
            lesson.name,
            f"the segments cover {segmentation.line_count} lines, but it has {len(lesson.transcript)}",
            "Give the segmentation that was made for this transcript",
        )
    segments = segmentation.segments
    firsts = [
        segment
        for index, segment in enumerate(segments)
        if index == 0 or segment.link == OFF_LIST or segment.link != segments[index - 1].link
    ]
    if len(firsts) == len(segments):
        return segmentation
    return Segmentation.from_starts(
        [segment.start for segment in firsts],
        [segment.link for segment in firsts],
        segmentation.line_count,
        segmentation.line_confidence,
    )


def all_links(lesson: Lesson, segmentation: Segmentation) -> list[Link]:
    """The listed items, any other id that labels use, off-list and informal."""
    used = [segment.link.item_id for segment in segmentation.segments if segment.link.item_id]
    return [*map(Link.to, dict.fromkeys([*lesson.reference.ids, *used])), OFF_LIST, INFORMAL]
