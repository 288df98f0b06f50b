import dspy
import pytest

from posr_dspy.core.errors import ProgramError, UsageError
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.programs.program import Program, load_program
from posr_dspy.running.outcomes import run_lessons
from tests.running.support import BY_NUMBER
from tests.synthetic import make_lesson

LESSONS = [make_lesson(seed) for seed in range(5)]


def saying(text):
    return LESSONS[0].model_copy(update={"name": "bad", "transcript": Transcript(lines=[Line(text=text)])})


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_costs_one_lesson_and_does_not_quote_it(workers):
    lessons = [LESSONS[0], saying("RAISE a child's secret"), LESSONS[1]]
    outcomes = list(run_lessons(Program(BY_NUMBER[1]), lessons, workers=workers))
    assert [outcome.name for outcome in outcomes] == ["lesson0", "bad", "lesson1"]
    assert [outcome.segmentation is None for outcome in outcomes] == [False, True, False]
    assert "ValueError in support.py" in outcomes[1].error
    assert "secret" not in outcomes[1].error


def test_a_lesson_that_kills_its_worker_is_the_only_one_blamed():
    lessons = [*LESSONS[:2], saying("DIE"), *LESSONS[2:]]
    outcomes = list(run_lessons(Program(BY_NUMBER[1], pause=0.01), lessons, workers=2))
    assert len(outcomes) == len(lessons)
    assert [outcome.name for outcome in outcomes if outcome.error] == ["bad"]


def test_progress_counts_every_lesson():
    seen = []
    list(run_lessons(Program(BY_NUMBER[1]), LESSONS[:2], progress=lambda *counts: seen.append(counts)))
    assert seen == [(1, 2), (2, 2)]


def test_a_pipeline_can_link_the_labelled_segments():
    (outcome,) = run_lessons(load_program("gold+jaccard"), LESSONS[:1], gold_starts=True)
    assert outcome.segmentation.starts == LESSONS[0].gold.starts


def test_adapting_leaves_the_callers_program_alone():
    program = load_program()
    before = program.fingerprint
    assert all(outcome.segmentation for outcome in run_lessons(program, LESSONS[:2], adapt=True))
    assert program.fingerprint == before


def test_what_would_fail_every_lesson_stops_the_run():
    with pytest.raises(ProgramError, match="not fitted"):
        list(run_lessons(Program("local"), LESSONS, workers=2))
    with pytest.raises(UsageError, match="--lm"):
        run_lessons(load_program("joint"), LESSONS)
    with pytest.raises(UsageError, match="cannot adapt"):
        run_lessons(Program(BY_NUMBER[1]), LESSONS, adapt=True)
    with pytest.raises(UsageError, match="0 workers"):
        run_lessons(Program(BY_NUMBER[1]), LESSONS, workers=0)


def test_each_lesson_has_its_own_tokens_and_cost(lm_server):
    outcomes = list(run_lessons(load_program("joint"), LESSONS, model=lm_server.settings()))
    assert all(outcome.usage.calls == 1 and outcome.usage.cost > 0 for outcome in outcomes)
    assert sum(outcome.usage.input_tokens for outcome in outcomes) == lm_server.input_tokens


def test_threads_see_the_model_set_in_dspy(lm_server):
    from posr_dspy.lm.model import Model

    with dspy.context(lm=Model(lm_server.settings())):
        outcomes = list(run_lessons(load_program("joint"), LESSONS, workers=3))
    assert [outcome.error for outcome in outcomes] == [None] * 5
