"""Objectives, feedback, windows, splits and drafts."""

import random

import pytest

from posr_dspy.compiling import drafts
from posr_dspy.compiling.compiler import compile_program
from posr_dspy.compiling.feedback import describe_mistakes
from posr_dspy.compiling.objective import Objective
from posr_dspy.compiling.split import split_lessons
from posr_dspy.compiling.windows import shortlist, windows_of
from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.lm.tokens import request_tokens
from posr_dspy.methods.local.module import Local
from posr_dspy.programs.program import load_program
from tests.compiling.teachable import is_proposal, propose
from tests.lm_server import valid_answer
from tests.synthetic import WORKSHEET

LONG_LIST = Reference(
    items=[Item(id=str(n), text=f"Find the value of term {n}. " * 3) for n in range(1, 201)]
)


def cut(cells, lines=60):
    return Segmentation.from_starts(list(cells), map(Link.from_cell, cells.values()), lines)


def lesson_of(cells, lines=60, reference=WORKSHEET, tag="said"):
    transcript = Transcript(lines=[Line(text=f"{tag} words of line {n}") for n in range(lines)])
    return Lesson(name=tag, transcript=transcript, reference=reference, labels=cut(cells, lines))


@pytest.mark.parametrize(
    ("text", "value"),
    [("srs", 0.8), ("WindowDiff", 0.6), ("Line-Pk", 0.9), ("blend", 0.7), ("time_srs=3, pk=1", 0.6)],
)
def test_objectives_point_upwards(text, value):
    scores = {"line_srs": 0.8, "time_srs": 0.5, "line_windowdiff": 0.4, "line_pk": 0.1}
    assert Objective.parse(text).value(scores) == pytest.approx(value)


@pytest.mark.parametrize("text", ["", "srs=0", "srs=-1,pk=2", "srs=much", "srs=nan", "f1"])
def test_a_wrong_objective_is_refused(text):
    with pytest.raises(UsageError):
        Objective.parse(text)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ({0: "", 20: "1", 40: "2"}, ["Every boundary and every label is right."]),
        ({0: "", 22: "1", 40: "2"}, ["(misplaced boundary: 1)", "line 20; the answer cut 2 lines late"]),
        ({0: "", 20: "1", 39: "2"}, ["(misplaced boundary: 1)", "1 line early", "40: said words of line 40"]),
        ({0: "", 20: "1"}, ["Missed boundary: item 2 starts at line 40", "lines 40 to 59 are item 2"]),
        ({0: "", 10: "", 20: "1", 40: "2"}, ["(invented boundary: 1)", "line 10, but informal talk goes on"]),
        (
            {0: "", 20: "3", 40: "2"},
            ["(wrong label: 1)", 'item 1 ("A baker sells', 'not item 3 ("The radius'],
        ),
        ({0: "-1", 20: "1", 40: "2"}, ["are informal talk, not an off-list topic"]),
    ],
)
def test_feedback_names_each_kind_of_mistake(answer, told):
    feedback = describe_mistakes(lesson_of({0: "", 20: "1", 40: "2"}), cut(answer))
    assert all(part in feedback for part in told), feedback


def test_feedback_stays_short_however_wrong_the_answer():
    lesson = lesson_of({line: str(line % 3 + 1) for line in range(0, 3000, 20)}, 3000)
    feedback = describe_mistakes(lesson, cut(dict.fromkeys(range(0, 3000, 14), "6"), 3000))
    assert len(feedback) < 3000


@pytest.mark.parametrize("seed", range(20))
def test_windows_are_short_and_hold_every_boundary(seed):
    rng = random.Random(seed)
    lines = rng.randint(1, 400)
    starts = sorted({0, *rng.choices(range(lines), k=rng.randint(0, 12))})

    windows = windows_of(lesson_of(dict.fromkeys(starts, "-1"), lines), tokens=300)

    assert windows and all(0 < len(window) <= 30 and window.stop <= lines for window in windows)
    assert all(any(start in window[1:] for window in windows) for start in starts[1:])


def test_a_long_list_is_cut_down_to_the_needed_items_and_their_neighbours():
    assert shortlist(LONG_LIST, ["50", None, "120"], 170).ids == ("49", "50", "51", "119", "120")
    assert shortlist(LONG_LIST, ["50"], 0).ids == ("50",)
    assert shortlist(WORKSHEET, [None], 1000) == WORKSHEET


def test_long_lessons_and_lists_fit_a_small_context(server):
    cells = {line: str(line // 50 + 1) for line in range(0, 800, 50)}
    lessons = [lesson_of(cells, 800, Reference(items=LONG_LIST.items[:80]), tag) for tag in "abcd"]
    server.answer = lambda request: (
        propose(request, "Try.") if is_proposal(request) else valid_answer(request)
    )

    compiled = compile_program(
        load_program("joint"), lessons, server.settings(context_tokens=8192), metric_calls=10
    )

    assert compiled.outcome.candidates and compiled.before["failed"] == 0
    assert max(map(request_tokens, server.requests)) < 8192 * 3 / 4


def test_a_split_is_by_lesson_whatever_the_order_or_the_copies(lessons):
    split = split_lessons([*lessons, *lessons], seed=0)

    assert split == split_lessons(lessons[::-1], seed=0) != split_lessons(lessons, seed=1)
    assert [len(part) for part in (split.train, split.validation, split.held_out)] == [10, 5, 5]
    assert len({lesson.name for lesson in [*split.seen, *split.held_out]}) == 20


def test_lessons_that_shaped_the_start_are_not_held_out(lessons):
    first = split_lessons(lessons, seed=0)
    again = split_lessons(lessons, seed=1, used_before={one.transcript.fingerprint for one in first.seen})
    assert {one.name for one in again.held_out} == {one.name for one in first.held_out}


def test_review_learns_from_drafts_made_out_of_fold_which_are_kept(server, lessons, monkeypatch):
    program, given = load_program("review"), lessons[:6]
    local = program.module.local
    local.trained_on = known = tuple(lesson.transcript.fingerprint for lesson in given[:5])
    fits, drafted, forward = [], [], Local.forward

    def watched(self, transcript, reference):
        drafted.append(transcript.fingerprint in self.trained_on)
        return forward(self, transcript, reference)

    monkeypatch.setattr(Local, "learn", lambda self, lessons, seed: fits.append(lessons) or local.state)
    monkeypatch.setattr(Local, "forward", watched)

    for _ in range(2):
        compiled = compile_program(program, given, server.settings(), metric_calls=10)

    assert len(fits) == drafts.FOLDS
    assert drafted == [False] * 7  # Five out of fold, once, and the unknown lesson each time.
    assert compiled.program.module.local.trained_on == known
