import random

import pytest

from posr_dspy.analysis.chapters import chapters
from posr_dspy.analysis.time_use import time_use
from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript

SHEET = Reference(items=[Item(id=str(n), text=f"Sum {n}") for n in (1, 2, 3)])


def lesson_of(*rows, reference=SHEET):
    """Each row is (link, start, end, number of words) and perhaps a role."""
    lines = [
        Line(text="word " * words, start=start, end=end, role=role[0] if role else None)
        for _, start, end, words, *role in rows
    ]
    labels = Segmentation.from_lines([Link.from_cell(row[0]) for row in rows])
    return Lesson(name="a", transcript=Transcript(lines=lines), reference=reference, labels=labels)


def use(*rows, **options):
    lesson = lesson_of(*rows)
    return {row.item_id or row.kind: row for row in time_use(lesson, lesson.gold, **options)}


def times(row):
    return row.speech_seconds, row.elapsed_seconds, row.long_silence_seconds


def test_a_lesson_worked_out_by_hand():
    rows = use(
        ("", 0, 10, 5, "tutor"),
        ("1", 12, 20, 6, "tutor"),
        ("1", 25, 30, 2, "student"),
        ("-1", 33, 40, 4, "tutor"),
        ("1", 40, 50, 2, "student"),
    )
    assert list(rows) == ["1", "2", "3", "off_list", "informal", "silence"]
    assert rows["1"][4:] == (2, 23, 31, 0, "measured", 10, 3, 0.6, 0.4)
    assert rows["2"][4:] == (0, 0, 0, 0, "measured", 0, 0, None, None)
    assert times(rows["off_list"]) == (7, 7, 0)
    assert times(rows["informal"]) == (10, 12, 0)


def test_a_long_silence_is_not_charged_to_the_problem_before_it():
    rows = use(("1", 0, 10, 5), ("2", 1210, 1220, 5))
    assert times(rows["1"]) == (10, 10, 0)
    assert times(rows["silence"]) == (0, 1200, 1200)
    assert rows["silence"].visits == 1


def test_a_long_silence_inside_a_problem_is_shown_beside_its_time():
    rows = use(("1", 0, 10, 5), ("1", 1210, 1220, 5))
    assert times(rows["1"]) == (20, 20, 1200)
    assert times(rows["silence"]) == (0, 1200, 0)


def test_where_a_pause_becomes_a_long_silence():
    lines = ("1", 0, 10, 5), ("2", 130, 140, 5)
    assert use(*lines)["1"].elapsed_seconds == 130
    assert use(*lines, long_silence=119)["1"].elapsed_seconds == 10


def test_overlapping_speech_counts_once_for_whoever_began():
    rows = use(("1", 0, 10, 5), ("1", 2, 4, 1), ("2", 8, 15, 5))
    assert (rows["1"].speech_seconds, rows["2"].speech_seconds) == (10, 5)


def test_missing_ends_are_estimated_from_words_and_stop_at_the_next_line():
    rows = use(("1", 0, None, 10), ("2", 1000, None, 100), ("3", 1010, 1020, 5))
    assert [(*times(rows[n]), rows[n].timing) for n in "123"] == [
        (4, 4, 0, "estimated"),
        (10, 10, 0, "estimated"),
        (10, 10, 0, "measured"),
    ]
    assert (rows["silence"].elapsed_seconds, rows["silence"].timing) == (996, "estimated")


def test_a_caption_left_on_screen_through_a_silence_is_not_speech():
    rows = use(("1", 0, 1200, 10), ("2", 1200, 1210, 5))
    assert (*times(rows["1"]), rows["1"].timing) == (4, 4, 0, "estimated")


def test_a_long_turn_keeps_its_measured_time():
    assert times(use(("1", 0, 1200, 2000))["1"]) == (1200, 1200, 0)


def test_without_times_there_are_words_and_turns_but_no_minutes():
    rows = use(("1", None, None, 7), ("1", None, None, 3))
    assert "silence" not in rows
    assert rows["1"][4:] == (1, None, None, None, None, 10, 2, None, None)


def test_a_line_without_a_time_makes_its_row_an_estimate():
    rows = use(("1", None, None, 7), ("2", 5, 9, 3))
    assert (rows["1"].timing, rows["2"].timing) == ("estimated", "measured")


def test_neighbours_on_one_item_are_one_visit_but_off_list_problems_are_two():
    lesson = lesson_of(*[("", n, n + 1, 1) for n in range(4)])
    split = Segmentation.from_starts(range(4), map(Link.from_cell, ["1", "1", "-1", "-1"]), 4)
    assert [row.visits for row in time_use(lesson, split)] == [1, 0, 0, 2, 0, 0]


def test_an_id_that_the_worksheet_lacks_keeps_its_time():
    assert use(("9", 0, 5, 1))["9"].elapsed_seconds == 5


def test_segments_of_another_lesson_are_refused():
    with pytest.raises(InputError, match="cover 2 lines"):
        time_use(lesson_of(("1", 0, 1, 1)), lesson_of(("1", 0, 1, 1), ("1", 1, 2, 1)).gold)


@pytest.mark.parametrize("seed", range(60))
def test_totals_add_up_whatever_the_times_and_links(seed):
    rng = random.Random(seed)
    lines, start = [], 500
    for _ in range(rng.randint(1, 30)):
        start += rng.choice([-15, 0, 1, 5, 30, 400])
        lines.append(
            (rng.choice(["", "-1", "1", "1", "2"]), start, start + rng.randint(0, 40), rng.randint(0, 9))
        )
    rows = use(*lines)
    spoken = {second for _, start, end, _ in lines for second in range(start, end)}
    length = max(line[2] for line in lines) - min(line[1] for line in lines)

    assert sum(row.speech_seconds for row in rows.values()) == len(spoken)
    assert sum(row.elapsed_seconds for row in rows.values()) == length
    assert sum(row.long_silence_seconds for row in rows.values()) == rows["silence"].elapsed_seconds
    assert sum(row.words for row in rows.values()) == sum(line[3] for line in lines)
    assert all(0 <= row.speech_seconds <= row.elapsed_seconds for row in rows.values())
    assert use(*[(link, start + 7, end + 7, words) for link, start, end, words in lines]) == rows


def test_chapters_follow_the_visits_and_set_long_silences_apart():
    lesson = lesson_of(("", 2, 10, 5), ("1", 12.5, 20, 5), ("1", 3620, 3630, 5), ("-1", 3631, 3640, 5))
    assert chapters(lesson, lesson.gold).split("\n\n") == [
        "WEBVTT",
        "1\n00:00:02.000 --> 00:00:12.500\nInformal talk",
        "2\n00:00:12.500 --> 00:00:20.000\nProblem 1: Sum 1",
        "3\n00:00:20.000 --> 01:00:20.000\nLong silence",
        "4\n01:00:20.000 --> 01:00:31.000\nProblem 1: Sum 1",
        "5\n01:00:31.000 --> 01:00:40.000\nOff the worksheet\n",
    ]


def test_a_chapter_title_cannot_break_out_of_its_cue():
    slides = Reference(items=[Item(id="1", text="a < b\n\n00:00.000 --> 00:09.000 & <i>")])
    lesson = lesson_of(("1", 0, 5, 1), reference=slides)
    title = chapters(lesson, lesson.gold, "lecture").splitlines()[4:]
    assert title == ["Slide 1: a &lt; b 00:00.000 --&gt; 00:09.000 &amp; &lt;i&gt;"]


def test_there_are_no_chapters_without_times():
    lesson = lesson_of(("1", None, None, 5))
    assert chapters(lesson, lesson.gold) is None
