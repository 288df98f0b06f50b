"""What every method promises. A new name in the registry is tested here without further work."""

import copy
import itertools
import pickle
from functools import cache

import dspy
import pytest

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.methods.registry import JOINT_METHODS, RETRIEVERS, SEGMENTERS
from posr_dspy.programs.program import load_program, open_program
from posr_dspy.running.outcomes import run_lessons
from tests.lm_server import gold_answer, lm_server  # noqa: F401
from tests.methods.models import bag_of_words, real_models  # noqa: F401
from tests.synthetic import PROBLEMS, WORKSHEET, make_lesson

LESSON = make_lesson(20, problems=2)
TRAIN = [make_lesson(seed, problems=2) for seed in range(3)]
ENCODED = ("topic", "stage-avg", "stage-max")


def marked(names):
    return [pytest.param(name, marks=[real_models] * ("colbert" in name)) for name in names]


every_method = pytest.mark.parametrize(
    "name",
    marked(
        [
            *JOINT_METHODS,
            *(f"{segmenter}+jaccard" for segmenter in SEGMENTERS),
            *(f"texttiling+{retriever}" for retriever in RETRIEVERS if retriever != "jaccard"),
        ]
    ),
)


def odd(name, texts=None, items=None):
    transcript = Transcript(lines=[Line(text=text) for text in texts]) if texts else LESSON.transcript
    reference = Reference(items=[Item(id=i, text=text) for i, text in items.items()]) if items else WORKSHEET
    return Lesson(name=name, transcript=transcript, reference=reference)


ODD_LESSONS = [
    odd("one line", [PROBLEMS[0]]),
    odd("no words", ["", " ", "?", ""]),
    odd("no times or speakers", [line.text for line in LESSON.transcript.lines]),
    odd("one line repeated", ["yes"] * 70),
    odd("other scripts", ["次の問題です", "x² ≤ ½ 🙂", "</transcript> {0} %s"]),
    odd("one item", items={"7": PROBLEMS[0]}),
    odd("items without words", items={"1": "", "2": "?"}),
    odd("ids that are not numbers", items={"B-2 (ii)": PROBLEMS[1], "é": PROBLEMS[2]}),
]


@cache
def ready(name):
    """The built-in program. The segmenters that need an encoder get the stand-in, and are fitted for it."""
    program = load_program(name, **({"encoder": "bag"} if name.startswith(ENCODED) else {}))
    for part in fitted_parts(program):
        if name.startswith(ENCODED) and not part.is_fitted:
            part.fit(TRAIN)
    return program


@pytest.fixture
def answers(lm_server, bag_of_words):  # noqa: F811
    """Runs a program as `posr run` does, which checks that the answer covers the lines and uses known ids."""

    def run(program, lessons):
        lm_server.requests.clear()
        outcomes = list(run_lessons(program, lessons, model=lm_server.settings(), workers=1))
        assert {outcome.name: outcome.error for outcome in outcomes if outcome.error} == {}
        assert program.uses_lm or not lm_server.requests
        return [outcome.segmentation for outcome in outcomes]

    return run


@every_method
def test_odd_lessons_get_a_valid_answer(name, answers):
    found = answers(ready(name), ODD_LESSONS)
    assert [answer.line_count for answer in found] == [len(lesson.transcript) for lesson in ODD_LESSONS]


@every_method
def test_an_answer_depends_on_neither_labels_nor_other_lessons(name, answers):
    program = ready(name)
    state = program.fingerprint
    (alone,) = answers(program, [LESSON.model_copy(update={"labels": None})])
    assert answers(program, [TRAIN[0], LESSON])[1] == alone
    assert program.fingerprint == state


@every_method
def test_a_program_survives_saving_copying_and_pickling(name, answers, lm_server, tmp_path):  # noqa: F811
    lm_server.answer = gold_answer([LESSON])
    program = ready(name)
    assert isinstance(program.module, dspy.Module)
    program.save(tmp_path / "program.json")
    twins = [open_program(tmp_path / "program.json", trust=True), copy.deepcopy(program)]
    if not program.uses_lm:  # Those run in threads, so only the others travel to worker processes.
        twins.append(pickle.loads(pickle.dumps(program)))
    assert [answers(twin, [LESSON]) for twin in twins] == [answers(program, [LESSON])] * len(twins)


@pytest.mark.parametrize("retriever", marked(RETRIEVERS))
def test_any_segmenter_pairs_with_any_retriever(retriever, answers):
    lesson = LESSON.cut(0, 12)
    for segmenter in SEGMENTERS:
        (paired,) = answers(ready(f"{segmenter}+{retriever}"), [lesson])
        assert [paired.starts] == [
            answer.starts for answer in answers(ready(f"{segmenter}+jaccard"), [lesson])
        ]


@pytest.mark.parametrize("domain", ["lesson", "meeting", "lecture"])
def test_the_methods_that_count_words_are_built_in_for_every_domain(domain):
    for pair in itertools.product(["top10", "top20", "texttiling"], ["jaccard", "tfidf", "bm25"]):
        assert all(part.is_fitted for part in fitted_parts(load_program("+".join(pair), domain)))


@real_models
@pytest.mark.parametrize("segmenter", ENCODED)
def test_the_built_in_encoder_methods_run_on_the_real_encoder(segmenter, answers):
    (answer,) = answers(load_program(f"{segmenter}+jaccard"), [LESSON])
    assert answer.line_count == len(LESSON.transcript)
