import json
import math

import pytest

from posr_dspy.analysis.language import compare_language, compare_passages, passages, phrases
from posr_dspy.cli.main import main
from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from tests.synthetic import WORKSHEET, write_dataset


def result(seconds, text, *, item="1", tutor="A", reference=WORKSHEET):
    """A lesson of one segment: the tutor says `text`, and a student replies `seconds` later."""
    lines = [
        Line(text=text, role="tutor", start=seconds and 0, end=seconds and 1),
        Line(text="makes sense", role="student", start=seconds, end=seconds),
    ]
    lesson = Lesson(
        name=f"l{seconds}", transcript=Transcript(lines=lines), reference=reference, tags={"tutor": tutor}
    )
    return lesson, Segmentation.from_lines([Link.from_cell(item)] * 2)


def listed(group):
    return [phrase.phrase for phrase in group.phrases]


EIGHT = [
    *(result(seconds, "Answer choice.") for seconds in (10, 11)),
    *(result(seconds, "Middling talk.") for seconds in (20, 21, 22, 23)),
    *(result(seconds, "So, let's say", tutor="B") for seconds in (90, 91)),
]


def test_phrases_leave_out_small_words_numbers_and_placeholders():
    assert phrases("Okay, [STUDENT_1], let’s say the Slope is 3 times bigger") == [
        "let's say",
        "say slope",
        "times bigger",
    ]


def test_the_longest_quarter_is_compared_with_the_shortest():
    long, short = compare_language(EIGHT)
    assert (long.name, long.segments, listed(long)) == (
        "Longest quarter on item 1 of sheet",
        2,
        ["let's say"],
    )
    assert listed(short) == ["answer choice"]
    (phrase,) = long.phrases
    assert (phrase.count, phrase.other_count, phrase.quotation, phrase.lesson, phrase.line) == (
        2,
        0,
        "So, let's say",
        "l90",
        1,
    )
    # With the prior, the counts are 4 to 2 in one group and 2 to 4 in the other.
    assert phrase.log_odds == pytest.approx(math.log(4))
    assert phrase.z == pytest.approx(math.log(4) / math.sqrt(1 / 4 + 1 / 2))


def test_the_same_id_on_another_worksheet_is_another_problem():
    other = Reference(name="other", items=[Item(id="1", text="Something else")])
    results = [*EIGHT, *(result(100 + n, f"sheet {word}", reference=other) for n, word in enumerate("wxyz"))]
    assert listed(compare_language(results)[0]) == ["let's say"]
    assert listed(compare_language(results, worksheet="other", item="1")[0]) == ["sheet z"]


def test_without_times_length_is_in_words():
    results = [result(None, text) for text in ("aa bb", "cc dd ee ff", "gg hh ii", "jj kk ll")]
    assert listed(compare_language(results)[1]) == ["aa bb"]


def test_a_phrase_from_one_segment_alone_does_not_mark_a_group():
    results = [*EIGHT[:-1], result(91, "pet phrase, pet phrase, pet phrase: let's say")]
    assert listed(compare_language(results)[0]) == ["let's say"]


def test_groups_of_lessons_by_a_tag():
    results = [
        *EIGHT,
        result(5, "third way", tutor="C", item="-1"),
        result(6, "small talk", tutor="C", item=""),
    ]
    first, second = compare_language(results, by="tutor", between=["C", "B"])
    assert (first.name, listed(first), listed(second)) == ("tutor: C", ["third way"], ["let's say"])
    rest = compare_language(results, by="tutor", between=["B"], top=1)[1]
    assert (rest.name, rest.segments, listed(rest)) == ("All the rest", 7, ["middling talk"])


def test_a_column_and_its_values_are_found_in_any_letter_case():
    assert [group.name for group in compare_language(EIGHT, by="Tutor", between=["b", "a"])] == [
        "Tutor: B",
        "Tutor: A",
    ]


def test_any_two_groups_of_passages():
    groups = {who: list(passages(EIGHT, who)) for who in ("student", "tutor")}
    assert listed(compare_passages(groups)[0]) == ["makes sense"]


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (EIGHT[:3], {}, "at least 4 segments"),
        (EIGHT, {"item": "5"}, "No segment"),
        (EIGHT, {"by": "school"}, "Columns here: tutor"),
        (EIGHT, {"by": "tutor", "between": ["A", "Z"]}, "from: A, B"),
        (EIGHT, {"by": "tutor", "between": ["A", "A"]}, "from: A, B"),
        (EIGHT, {"between": ["A"]}, "--by"),
        (EIGHT, {"top": 0}, "at least one phrase"),
    ],
)
def test_what_cannot_be_compared_is_explained(results, options, message):
    with pytest.raises(UsageError, match=message):
        compare_language(results, **options)


def test_the_command_reads_a_run_and_its_groups(tmp_path, capsys):
    data, out = write_dataset(tmp_path / "data", train=8, dev=0), str(tmp_path / "out")
    groups = tmp_path / "tutors.csv"
    groups.write_text("lesson,tutor\n" + "".join(f"lesson{n},{'AB'[n % 2]}\n" for n in range(8)))
    assert (
        main(["run", str(data / "train"), "--worksheet", str(data / "ocr"), "--out", out, "--workers", "1"])
        == 0
    )
    assert main(["report", out, "--groups", str(groups), "--workers", "1"]) == 0
    capsys.readouterr()

    assert main(["language", out, "--by", "tutor", "--between", "B", "A", "--top", "2", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [(group["name"], len(group["phrases"])) for group in printed] == [("tutor: B", 2), ("tutor: A", 2)]
    assert main(["language", out]) == 0
    assert "Shortest quarter on item" in capsys.readouterr().out
