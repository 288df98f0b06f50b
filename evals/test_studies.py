"""The companion studies on public data. Run with -s to see the figures that the docs give."""

import json
from collections import defaultdict

import pytest

from posr_dspy.analysis.tutors.comparison import compare_tutors
from posr_dspy.cli.compare import print_comparison
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.evaluation.explanations import measure_mining
from posr_dspy.evaluation.lsa import measure_lsa
from posr_dspy.readers.datasets import read_dataset


@pytest.mark.parametrize(("name", "least"), [("med", 0.65), ("cranfield", 0.30)])
def test_lsa_beats_tfidf(data_folder, name, least):
    figures = measure_lsa(data_folder(name))
    assert figures["lsa"]["r_precision"] >= least > figures["tfidf"]["r_precision"]
    assert figures["flsa"]["r_precision"] > figures["tfidf"]["r_precision"]
    assert figures["flsa"]["vocabulary_growth"] > 1.2


@pytest.mark.slow
def test_features_help_to_tag_dialogue_acts(data_folder):
    accuracy = {name: row["accuracy"] for name, row in measure_lsa(data_folder("maptask")).items()}
    assert accuracy["words"] > 2 * accuracy["majority"]
    assert accuracy["words+speaker+previous"] > accuracy["words"] + 0.05


def test_mined_messages_are_mostly_telling(data_folder):
    figures = measure_mining(data_folder("mathdial"))
    # A guard against getting worse. The aim of 90 is not reached.
    assert figures["ours"]["telling_in_top_100"] >= 84
    assert figures["ours"]["telling_in_top_100"] > figures["published"]["telling_in_top_100"] >= 75


def test_bridges_experts_say_less_and_ask_more_than_its_novices(data_folder):
    sessions = defaultdict(dict)
    for split in ("train", "validation", "test"):
        # The splits overlap, and a mistake may have several experts' replies. The first is taken.
        for row in json.loads((data_folder("bridge") / f"{split}.json").read_text(encoding="utf-8")):
            sessions[row["c_id"].partition("_")[0]].setdefault(row["c_id"], row)

    def replies(field):
        """Each session as a lesson whose problems are its mistakes, with one reply to each."""
        for name, rows in sessions.items():
            lines = [
                Line(text=" ".join(m["text"] for m in row[field]), role="tutor") for row in rows.values()
            ]
            items = [Item(id=mistake, text=row["lesson_topic"]) for mistake, row in rows.items()]
            lesson = Lesson(name=name, transcript=Transcript(lines=lines), reference=Reference(items=items))
            yield lesson, Segmentation.from_lines([Link.to(mistake) for mistake in rows])

    comparison = compare_tutors({"expert": replies("c_r_"), "novice": replies("c_r")})
    print_comparison(comparison, ["all"])
    overall = comparison.means["all"]
    assert set(overall) == {"turns", "words", "tutor_questions"} and overall["words"].counts == (383, 383)
    assert overall["words"].interval[1] < 0 < overall["tutor_questions"].interval[0]


def test_lessonlink_lessons_with_few_and_with_many_students_speaking(lessonlink):
    groups = {"1 to 4 students": [], "5 or more": []}
    for lesson in [*read_dataset(lessonlink, "train"), *read_dataset(lessonlink, "dev")]:
        column = lesson.table.columns.index("speaker_#")
        students = {row[column] for row in lesson.table.rows if row[column].startswith("student")}
        if students:
            groups["5 or more" if len(students) > 4 else "1 to 4 students"].append((lesson, lesson.gold))
    comparison = compare_tutors(groups)
    print_comparison(comparison, ["all"])
    overall = comparison.means["all"]
    assert set(overall) == {"seconds", "turns", "words", "tutor_questions"} and not comparison.shares
    assert all(
        10 < count <= len(group)
        for count, group in zip(overall["turns"].counts, groups.values(), strict=True)
    )
    assert all(60 < mean < 900 for mean in overall["seconds"].means)
