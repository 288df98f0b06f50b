import subprocess
import sys

import numpy as np
import pytest

from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import INFORMAL, OFF_LIST, Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods.retrievers.bm25 import BM25
from posr_dspy.methods.retrievers.colbert import ColBERT
from posr_dspy.methods.retrievers.jaccard import Jaccard
from posr_dspy.methods.retrievers.tfidf import TfIdf
from posr_dspy.methods.retrievers.thresholded import ThresholdedRetriever, share_of_top_ten
from posr_dspy.programs.program import load_program
from tests.methods.models import real_models
from tests.synthetic import PROBLEMS, WORKSHEET, make_lesson, write_dataset


def reference_of(*texts):
    return Reference(items=[Item(id=str(n), text=text) for n, text in enumerate(texts, 1)])


class Spoken(ThresholdedRetriever):
    """The talk is its own score."""

    def relevance(self, talk, reference):
        return np.array([[float(text)] for text in talk])


def scores_lesson(unlinked, linked):
    return Lesson(
        name="a",
        transcript=Transcript(lines=[Line(text=str(unlinked)), Line(text=str(linked))]),
        reference=reference_of(""),
        labels=Segmentation.from_lines([OFF_LIST, Link.to("1")]),
    )


def test_the_threshold_is_the_mean_of_the_five_folds_best():
    lessons = [scores_lesson(best - 0.005, best + 0.005) for best in (0.1, 0.2, 0.3, 0.4, 0.75)]
    fitted = Spoken().fit(lessons)
    assert fitted.state.threshold == 0.35
    lesson = scores_lesson(0.34, 0.36)
    assert fitted(lesson.transcript, lesson.reference, [0, 1]).links == [INFORMAL, Link.to("1")]


def test_one_lesson_is_enough_and_gets_the_middle_of_the_good_thresholds():
    assert Spoken().fit([scores_lesson(0.195, 0.605)]).state.threshold == 0.4


def test_jaccard_is_shared_words_over_all_words():
    assert Jaccard().relevance(["Red, red FISH", ""], reference_of("one red fish", "")).tolist() == [
        [2 / 3, 0],
        [0, 0],
    ]


@pytest.mark.parametrize("retriever", [Jaccard, TfIdf, BM25])
@pytest.mark.parametrize("size", [1, 2, 6])
def test_a_problem_read_out_is_found_on_a_list_of_any_size(retriever, size):
    talk = [problem.upper() for problem in PROBLEMS[:size]]
    scores = retriever().relevance(talk, reference_of(*PROBLEMS[:size]))
    assert scores.argmax(axis=1).tolist() == list(range(size))
    assert scores.diagonal().min() > 0.3


@pytest.mark.parametrize("name", ["jaccard", "tfidf", "bm25"])
def test_built_in_thresholds_link_problems_and_leave_a_farewell(name):
    lesson = make_lesson(2)
    answer = load_program(f"gold+{name}")(lesson.transcript, WORKSHEET, starts=lesson.gold.starts)
    pairs = list(zip(lesson.gold.segments, answer.segmentation.segments, strict=True))
    assert all(found.link == gold.link for gold, found in pairs if gold.link.item_id)
    assert name != "jaccard" or pairs[-1][1].link == INFORMAL


def test_shares_do_not_grow_as_the_list_gets_shorter():
    for size in (2, 10, 30):
        assert share_of_top_ten(np.array([[3.0] + [1.0] * (size - 1)]))[0, 0] == 0.25
    assert share_of_top_ten(np.array([[0.0, -1.0]])).tolist() == [[0, 0]]


def test_colbert_has_no_built_in_threshold_for_another_query_length():
    assert load_program("gold+colbert").module.retriever.is_fitted
    assert not load_program("gold+colbert", query_tokens=256).module.retriever.is_fitted
    with pytest.raises(UsageError, match="32 to 512"):
        ColBERT(query_tokens=600)


@real_models
def test_real_colbert_matches_meaning_and_reads_past_32_tokens():
    late = "Okay, so is everybody ready to go on with it? " * 4 + PROBLEMS[5]
    talk = ["how many cupcakes does the bakery have to sell", late, "?"]
    scores = ColBERT().relevance(talk, WORKSHEET)
    assert scores[:2].argmax(axis=1).tolist() == [0, 5]
    assert not scores[2].any()
    assert ColBERT(query_tokens=32).relevance([late], WORKSHEET)[0, 5] < scores[1, 5] - 0.02
    assert ColBERT().relevance(talk[:1], WORKSHEET) == pytest.approx(scores[:1], abs=1e-4)


@real_models
def test_real_colbert_needs_no_git_or_compiler_and_prints_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    data = write_dataset(tmp_path / "data", train=0, dev=1)
    command = ["run", data / "dev", "--worksheet", data / "ocr", "--out", tmp_path / "out"]
    done = subprocess.run(
        [sys.executable, "-m", "posr_dspy", *command, "--method", "texttiling+colbert"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "warning" not in (done.stdout + done.stderr).lower()
