import random

import pytest
from pydantic import ValidationError

from posr_dspy import Item, Lesson, Line, Link, Reference, Segmentation, Transcript
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Kind, Segment
from tests.synthetic import make_lesson

LINKS = [INFORMAL, OFF_LIST, Link.to("1"), Link.to("4a")]


@pytest.mark.parametrize("spans", [[], [(1, 3)], [(0, 2), (3, 4)], [(0, 2), (1, 4)], [(0, 0)]])
def test_a_segmentation_covers_every_line_once(spans):
    with pytest.raises(ValidationError):
        Segmentation(segments=[Segment(start=start, end=end, link=INFORMAL) for start, end in spans])


@pytest.mark.parametrize("fields", [{"kind": Kind.ITEM}, {"kind": Kind.INFORMAL, "item_id": "1"}])
def test_only_an_items_link_has_an_id(fields):
    with pytest.raises(ValidationError):
        Link(**fields)


def test_links_are_spelled_in_files_as_lessonlink_spells_them():
    assert [link.cell for link in LINKS] == ["", "-1", "1", "4a"]
    assert [Link.from_cell(link.cell) for link in LINKS] == LINKS


def test_neighbouring_off_list_problems_stay_apart():
    assert Segmentation.from_lines([OFF_LIST] * 4, [1, 1, 2, 2]).starts == [0, 2]


@pytest.mark.parametrize("seed", range(20))
def test_cutting_keeps_each_lines_link_and_confidence(seed):
    rng = random.Random(seed)
    links, confidence = rng.choices(LINKS, k=12), [rng.random() for _ in range(12)]
    start, end = sorted(rng.sample(range(13), 2))
    part = Segmentation.from_lines(links, line_confidence=confidence).cut(start, end)
    assert (part.line_links, part.line_confidence) == (links[start:end], tuple(confidence[start:end]))


@pytest.mark.parametrize("ids", [[], ["1", "1"], ["-1"], [""]])
def test_a_reference_needs_usable_ids(ids):
    with pytest.raises(ValidationError):
        Reference(items=[Item(id=item_id, text="") for item_id in ids])


def test_labels_must_be_as_long_as_the_transcript():
    lesson = make_lesson()
    with pytest.raises(ValidationError, match="labels cover"):
        Lesson(
            name="x", transcript=lesson.transcript.cut(0, 3), reference=lesson.reference, labels=lesson.gold
        )


def test_a_transcript_is_known_again_however_its_lines_are_broken():
    def fingerprint(*texts):
        return Transcript(lines=[Line(text=text) for text in texts]).fingerprint

    assert fingerprint("two plus", "", "two") == fingerprint("two  plus two") != fingerprint("two plus three")
