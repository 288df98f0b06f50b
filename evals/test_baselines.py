"""The paper's baselines, with their built-in states, on LessonLink's dev split."""

import pytest

from posr_dspy.evaluation.assertions import assert_meets
from posr_dspy.evaluation.evaluator import read_split
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.programs.program import Program, load_program
from posr_dspy.readers.datasets import read_dataset
from tests.methods.models import real_models

SLOW = [real_models, pytest.mark.slow]


@pytest.fixture(scope="module")
def dev(lessonlink):
    return read_split(lessonlink, "dev")


@pytest.mark.parametrize(
    ("retriever", "published"),
    [("jaccard", 0.644), ("tfidf", 0.675), ("bm25", 0.511), pytest.param("colbert", 0.577, marks=SLOW)],
)
def test_retrieval_on_gold_segments_is_near_the_papers(retriever, published, dev, posr_evaluate):
    assert_meets(posr_evaluate(load_program(f"gold+{retriever}"), dev), retrieval_accuracy=published - 0.04)


@pytest.mark.parametrize(
    ("segmenter", "extra_segments"),
    [
        ("top10", 236.84),
        ("top20", 305.37),
        ("texttiling", 42.97),
        pytest.param("topic", 148.61, marks=SLOW),
        pytest.param("stage-avg", 367.40, marks=SLOW),
        pytest.param("stage-max", 371.27, marks=SLOW),
    ],
)
def test_segmenters_are_no_worse_than_the_papers(segmenter, extra_segments, dev, posr_evaluate):
    found = posr_evaluate(load_program(f"{segmenter}+jaccard"), dev)
    assert_meets(found, line_pk=0.58 + 0.02, segment_diff=extra_segments * 1.05)


@pytest.mark.parametrize("method", ["top10+jaccard", "top20+tfidf", "gold+bm25"])
def test_the_built_in_states_are_what_fitting_on_train_gives(method, lessonlink):
    train = read_dataset(lessonlink, "train")
    fresh = [part.fit(train).dump_state() for part in fitted_parts(Program(method))]
    assert fresh == [part.dump_state() for part in fitted_parts(load_program(method))]


@pytest.mark.parametrize("method", ["stage-avg+colbert", "stage-max+colbert"])
def test_the_dearer_built_in_states_come_from_train_alone(method, lessonlink):
    train = {lesson.transcript.fingerprint for lesson in read_dataset(lessonlink, "train")}
    assert [set(part.trained_on) for part in fitted_parts(load_program(method))] == [train, train]
