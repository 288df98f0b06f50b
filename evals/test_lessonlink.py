"""The main job's targets, for `local` fitted on LessonLink's train split alone."""

import csv

import pytest

import posr_dspy as posr
from evals.local.changes import CHANGES
from evals.local.measures import answers, calibration_error, linked_on_wrong_worksheets, mean
from posr_dspy.cli.main import main
from posr_dspy.evaluation.assertions import assert_meets
from posr_dspy.evaluation.evaluator import evaluate, read_split
from posr_dspy.evaluation.predictions import evaluate_predictions

TALK_COLUMNS = ["problem_set", "text", "startTimestamp", "endTimestamp", "speaker", "speaker_#"]


@pytest.fixture(scope="module")
def local(local_on_train):
    return local_on_train


@pytest.fixture(scope="module")
def dev(lessonlink):
    return read_split(lessonlink, "dev")


@pytest.fixture(scope="module")
def answered(local, dev):
    return answers([(local, dev)])


def test_local_halves_the_papers_error(local, dev, posr_evaluate):
    assert_meets(posr_evaluate(local, dev), line_srs=0.94, line_pk=0.09, line_windowdiff=0.14)


def test_its_confidence_is_calibrated(answered):
    assert calibration_error(answered) <= 0.03


@pytest.mark.parametrize(
    "change", ["No times and no speakers", "Items named 1a, 1b, 2a", "Items named A, B, C"]
)
def test_it_loses_little_on_lessons_of_another_form(local, dev, answered, change):
    assert mean(answers([(local, dev)], CHANGES[change])) >= mean(answered) - 0.02


def test_it_hardly_links_to_the_wrong_worksheet(local, dev):
    assert linked_on_wrong_worksheets([(local, dev)]) < 0.05


def test_the_builtin_program_for_meetings(data_folder, posr_evaluate):
    meetings = read_split(data_folder("qmsum"), "dev")
    assert_meets(posr_evaluate(posr.load_program(domain="meeting"), meetings), line_srs=0.78)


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
