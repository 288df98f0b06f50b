"""The main job's targets, for `local` fitted on LessonLink's train split alone."""

import csv

import pytest

from posr_dspy.cli.main import main
from posr_dspy.compiling.fitting import fit_program
from posr_dspy.evaluation.assertions import assert_meets
from posr_dspy.evaluation.evaluator import evaluate, read_split
from posr_dspy.evaluation.predictions import evaluate_predictions
from posr_dspy.programs.program import Program
from posr_dspy.readers.datasets import read_dataset

TALK_COLUMNS = ["problem_set", "text", "startTimestamp", "endTimestamp", "speaker", "speaker_#"]


@pytest.fixture(scope="module")
def local(lessonlink):
    return fit_program(Program("local"), read_dataset(lessonlink, "train"))


@pytest.fixture(scope="module")
def dev(lessonlink):
    return read_split(lessonlink, "dev")


def test_local_is_as_good_as_the_papers_best(local, dev, posr_evaluate):
    assert_meets(posr_evaluate(local, dev), line_srs=0.89, line_pk=0.13, line_windowdiff=0.20)


def test_a_run_on_files_without_label_columns_gives_the_evaluated_answers(local, dev, lessonlink, tmp_path):
    lessons = dev[::9]
    for lesson in lessons:
        with (lessonlink / "dev" / f"{lesson.name}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [[row[column] for column in TALK_COLUMNS] for row in csv.DictReader(file)]
        with (tmp_path / f"{lesson.name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([TALK_COLUMNS, *rows])
    local.save(tmp_path / "local.json")
    options = [
        "--worksheet",
        lessonlink / "ocr",
        "--program",
        tmp_path / "local.json",
        "--out",
        tmp_path / "out",
    ]
    assert main(["run", *map(str, [*tmp_path.glob("*.csv"), *options])]) == 0
    from_files, direct = evaluate_predictions(tmp_path / "out", lessons), evaluate(local, lessons)
    assert [row.scores for row in from_files.lessons] == [row.scores for row in direct.lessons]


def test_a_chosen_method_answers_every_lesson(posr_evaluate, posr_method, pytestconfig):
    """`pytest evals -k chosen --posr-method M` puts any method into the summary."""
    if not (pytestconfig.option.posr_method or pytestconfig.option.posr_program):
        pytest.skip("name a method with --posr-method or --posr-program")
    assert posr_evaluate(posr_method).failed == 0
