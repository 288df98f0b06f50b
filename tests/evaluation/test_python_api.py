import dspy
import pytest

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.evaluation.assertions import assert_better, assert_meets, assert_no_regression
from posr_dspy.evaluation.dspy_metric import as_examples, dspy_metric
from posr_dspy.evaluation.evaluator import evaluate
from posr_dspy.evaluation.results import Evaluation
from posr_dspy.programs.program import Program, load_program
from tests.evaluation.own_methods import ANNOUNCED, Announced
from tests.synthetic import make_lesson

LESSONS = [make_lesson(seed) for seed in range(5)]


@pytest.fixture(scope="module")
def good():
    return evaluate(Program(ANNOUNCED), LESSONS)


@pytest.fixture(scope="module")
def poor():
    return evaluate(load_program("top10+bm25"), LESSONS)


def dspy_score(module, name, **options):
    examples = as_examples(LESSONS, **options)
    return dspy.Evaluate(devset=examples, metric=dspy_metric(name), num_threads=1)(module).score / 100


def test_dspy_evaluate_agrees_and_higher_is_always_better(poor):
    program = load_program("top10+bm25")
    assert dspy_score(program, "line_srs") == pytest.approx(poor.mean("line_srs"), abs=1e-4)
    assert dspy_score(program, "line_pk") == pytest.approx(1 - poor.mean("line_pk"), abs=1e-4)
    assert dspy_score(Announced(fail_over=0), "line_pk") == 0
    assert dspy_score(load_program("gold+bm25"), "segment_diff", gold_starts=True) == 1


def test_differences_pair_lessons_by_name_and_need_the_same_ones(good, poor):
    backwards = evaluate(load_program("top10+bm25"), LESSONS[::-1])
    assert good.difference(backwards, "line_pk") == good.difference(poor, "line_pk")
    with pytest.raises(UsageError, match="different lessons"):
        good.difference(evaluate(Program(ANNOUNCED), LESSONS[1:]), "line_pk")


@pytest.mark.parametrize(
    ("lessons", "message"),
    [
        ([], "no lessons"),
        (LESSONS[:1] * 2, "this name"),
        ([LESSONS[0].model_copy(update={"labels": None})], "labels"),
    ],
)
def test_lessons_that_cannot_be_scored_are_refused(lessons, message):
    with pytest.raises(InputError, match=message):
        evaluate(Program(ANNOUNCED), lessons)


def test_limits_follow_each_metrics_direction(good, poor):
    assert_meets(good, line_srs=1, line_pk=0.2, segment_diff=1)
    with pytest.raises(AssertionError, match=r"line_srs is .*; line_pk is .*; segment_diff is"):
        assert_meets(poor, line_srs=1, line_pk=0.05, segment_diff=1)
    with pytest.raises(UsageError, match="no metric 'srs'"):
        assert_meets(good, srs=1)


def test_no_assertion_passes_on_training_lessons():
    program = Program("gold+bm25")
    program.module.retriever.fit(LESSONS[:1])
    with pytest.raises(AssertionError, match="1 of 5 trained on"):
        assert_meets(evaluate(program, LESSONS), line_srs=0)


def test_better_needs_the_whole_interval(good, poor):
    assert_better(good, poor, "line_windowdiff")
    with pytest.raises(AssertionError, match="worse"):
        assert_better(poor, good)
    with pytest.raises(AssertionError, match="no clear difference"):
        assert_better(good, good)


def test_regressions_against_a_saved_result(good, poor, tmp_path):
    saved = tmp_path / "saved.json"
    with pytest.raises(AssertionError, match="--posr-update"):
        assert_no_regression(good, saved)
    assert_no_regression(poor, saved, update=True)
    assert_no_regression(poor, saved, tolerance=0)
    assert Evaluation.open(saved).summary() == poor.summary()
    good.save(saved)
    assert_no_regression(poor, saved, tolerance=1)
    with pytest.raises(AssertionError, match=r"line_srs went from 1\.000"):
        assert_no_regression(poor, saved)
    with pytest.raises(AssertionError, match="failures rose"):
        assert_no_regression(evaluate(Program(ANNOUNCED, fail_over=0), LESSONS), saved, tolerance=1)
    with pytest.raises(AssertionError, match="other lessons"):
        assert_no_regression(evaluate(Program(ANNOUNCED), LESSONS[1:]), saved)
    saved.write_text("{")
    with pytest.raises(InputError, match="not a saved evaluation"):
        assert_no_regression(good, saved)
