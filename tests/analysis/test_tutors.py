import csv
import json

import pytest

from posr_dspy.analysis.tutors.comparison import compare_tutors
from posr_dspy.analysis.tutors.groups import group_by
from posr_dspy.cli.main import main
from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.files import write_csv
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.readers.studies.scores import Score, read_scores
from tests.study_lessons import lesson_of, run_of


def talk(item, turns, *episodes):
    rows = [(item, ("tutor", "student")[n % 2], "And then?") for n in range(turns)]
    return [(*row, label) for row, label in zip(rows, episodes, strict=False)] + rows[len(episodes) :]


def two_groups():
    return {
        "expert": [lesson_of("a", talk("1", 4) + talk("2", 8)), lesson_of("b", talk("1", 6))],
        "novice": [lesson_of("c", talk("", 9) + talk("1", 2)), lesson_of("d", talk("1", 4))],
    }


def test_a_lesson_is_one_observation_and_only_of_the_problems_that_it_discussed():
    means = compare_tutors(two_groups()).means
    assert list(means) == ["all", "1", "2"]
    assert (means["1"]["turns"].means, means["1"]["seconds"].means) == ((5, 3), (50, 30))
    assert means["1"]["tutor_questions"].means == (2.5, 1.5)
    assert (means["2"]["turns"].counts, means["2"]["turns"].p) == ((1, 0), None)
    assert (means["all"]["turns"].counts, means["all"]["turns"].means) == ((2, 2), (6, 3))


def test_what_cannot_be_told_is_absent_and_never_zero():
    groups = two_groups()
    comparison = compare_tutors(groups)
    assert (
        set(comparison.means["all"]) == {"seconds", "turns", "words", "tutor_questions"}
        and not comparison.shares
    )

    groups["expert"] += [lesson_of("e", talk("1", 4, "informed")), lesson_of("f", talk("1", 4, "None"))]
    groups["novice"] += [lesson_of("waiting", talk("1", 4, ""))]
    overall = compare_tutors(groups).means["all"]
    assert (overall["informed"].counts, overall["informed"].means) == ((2, 0), (0.5, None))
    assert "impasses" not in overall

    lesson, labels = lesson_of("bare", talk("1", 1))
    bare = lesson.model_copy(update={"transcript": Transcript(lines=[Line(text="Hm")])})
    assert set(compare_tutors({"x": [(bare, labels)], "y": [(bare, labels)]}).means["1"]) == {
        "turns",
        "words",
    }


def test_the_averages_of_the_papers_table_come_back_from_its_counts():
    def examples(first, second, collaborative, informed):
        """The paper gives only totals, so they are dealt out in turn."""
        episodes, count = ["collaborative"] * collaborative + ["informed"] * informed, first + second
        return [
            lesson_of(str(n), talk("1" if n < first else "2", 12, *episodes[n::count])) for n in range(count)
        ]

    comparison = compare_tutors({"expert": examples(9, 8, 66, 27), "novice": examples(6, 4, 10, 5)})
    overall = comparison.means["all"]
    assert overall["collaborative"].means == pytest.approx((3.88, 1.00), abs=0.005)
    assert overall["informed"].means == pytest.approx((1.59, 0.50), abs=0.005)
    assert overall["goal_setting"].means == pytest.approx((5.47, 1.50), abs=0.005)
    split = comparison.shares["all"]["collaborative"]
    assert split.counts == ((66, 27), (10, 5)) and split.p == pytest.approx(0.735, abs=0.001)


def test_impasses_are_counted_by_whether_the_tutor_stepped_in():
    helped = lesson_of("a", talk("1", 4, "Helped impasse; informed", "helped_impasse", "unhelped-impasse"))
    alone = lesson_of("b", talk("", 2, "helped_impasse") + talk("1", 4, "unhelped_impasse"))
    comparison = compare_tutors({"x": [helped], "y": [alone]})
    assert comparison.means["1"]["impasses"].means == (3, 1)
    assert comparison.shares["1"]["helped_impasse"].counts == ((2, 1), (0, 1))
    assert comparison.shares["1"]["helped_impasse"].p is None and "one lesson" in comparison.notes[0]
    with pytest.raises(InputError, match="c, line 2"):
        compare_tutors({"x": [helped], "y": [lesson_of("c", talk("1", 2, "", "impasse"))]})


def test_gain_is_normalised_and_a_pretest_of_one_is_left_out():
    scores = [
        Score("a", 0.5, 1),
        Score("a", 0, 0.5),
        Score("a", 0, 1, "2"),
        Score("b", 1, 1),
        Score("b", 0, None),
    ]
    scores += [Score("C.csv", 0.6, 0.4, "1"), Score("d", 0, 1, "2"), Score("nobody", 0, 1)]
    comparison = compare_tutors(two_groups(), scores)
    assert comparison.means["all"]["gain"].means == pytest.approx((0.75, -0.5))
    assert comparison.means["all"]["gain"].counts == (1, 1)
    assert comparison.means["2"]["gain"].means == (1, None)
    assert len(comparison.notes) == 4 and "full marks" in comparison.notes[0]


def test_scores_for_lessons_of_one_name_must_say_their_group():
    groups = {name: [lesson_of("week1", talk("1", 2))] for name in ("x", "y")}
    with pytest.raises(InputError, match="group column"):
        compare_tutors(groups, [Score("week1", 0, 1)])
    assert compare_tutors(groups, [Score("week1", 0, 1, group="Y")]).means["all"]["gain"].means == (None, 1)


def test_scores_are_shares_per_cents_or_marks(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("Lesson;Pre-test;Post-test\na;2,5;80 %\n")
    assert read_scores(path, out_of=10) == [Score("a", 0.25, 0.8)]
    with pytest.raises(InputError, match=r"row 2.*--out-of"):
        read_scores(path)


def test_problems_of_different_worksheets_are_not_mixed():
    def group(text):
        return [lesson_of("a", talk("1", 2), Reference(name="sheet", items=[Item(id="1", text=text)]))]

    means = compare_tutors({"x": group("Add."), "y": group("Subtract.")}).means
    assert [tests["turns"].counts for tests in means.values()] == [(1, 1), (1, 0), (0, 1)]


def test_groups_must_be_two_and_not_empty():
    with pytest.raises(InputError, match="'novice' has no lessons"):
        compare_tutors(two_groups() | {"novice": []})
    lessons = [
        lesson_of(str(n), talk("1", 2), tutor=tutor) for n, tutor in enumerate(["Ann", "ann", "Bo", "Cy"])
    ]
    with pytest.raises(UsageError, match="--between"):
        group_by(lessons, "tutor")
    with pytest.raises(UsageError, match="Columns here: tutor"):
        group_by(lessons, "level")
    assert {name: len(found) for name, found in group_by(lessons, "tutor", ["ANN"]).items()} == {
        "Ann": 2,
        "not Ann": 2,
    }


def test_the_command_compares_two_runs_or_the_values_of_a_column(tmp_path, capsys):
    runs = [
        run_of(
            tmp_path / level,
            [lesson_of(f"{level}{n}", talk("1", turns + 2 * n, *episodes), level=level) for n in range(2)],
        )
        for level, turns, episodes in [
            ("expert", 8, ["collaborative", "informed"]),
            ("novice", 2, ["informed"]),
        ]
    ]
    (tmp_path / "scores.csv").write_text("lesson,pretest,posttest\nexpert0,50,75\nnovice0,100,100\n")
    options = ["--scores", str(tmp_path / "scores.csv"), "--out-of", "100"]
    capsys.readouterr()
    assert main(["compare", *runs, *options, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["groups"] == ["expert", "novice"] and result["means"]["1"]["turns"]["means"] == [9, 3]
    assert result["means"]["all"]["gain"]["means"] == [0.5, None]
    assert main(["compare", *runs, *options, "--by", "Level", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == result
    assert main(["compare", *runs]) == 0
    assert "2 of 4" in capsys.readouterr().out
    assert main(["compare", runs[0]]) == main(["compare", *runs, "--tagger", "tagger.json"]) == 1


def test_episodes_may_be_labelled_in_a_runs_own_files(tmp_path, capsys):
    runs = [run_of(tmp_path / name, [lesson_of("a", talk("1", 4))]) for name in ("x", "y")]
    lines = tmp_path / "x" / "lines" / "a.csv"
    header, *rows = csv.reader(lines.read_text().splitlines())
    rows[2][header.index("episode")] = "collaborative"
    write_csv(lines, header, rows)
    capsys.readouterr()
    assert main(["compare", *runs, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["means"]["1"]["collaborative"]["means"] == [1, None]
