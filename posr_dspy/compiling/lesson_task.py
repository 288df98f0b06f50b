"""Lessons as a task for the search: examples, a metric with feedback, and labelled demonstrations."""

import random
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

import dspy

from posr_dspy.compiling.drafts import Draft
from posr_dspy.compiling.feedback import describe_mistakes
from posr_dspy.compiling.objective import Objective
from posr_dspy.compiling.search.optimizers import EXAMPLES_IN_A_PROPOSAL
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.task import Task, Verdict
from posr_dspy.compiling.split import Split
from posr_dspy.compiling.windows import shortlist, windows_of
from posr_dspy.core.lesson import Lesson
from posr_dspy.methods.lm.excerpts import FEWEST_TOKENS
from posr_dspy.methods.lm.review import Review
from posr_dspy.methods.pipeline import Pipeline
from posr_dspy.metrics import score
from posr_dspy.programs.program import Program

WINDOW_TOKENS = 1500
"""The talk that one example shows: some 80 captions."""


def lesson_task(
    program: Program,
    split: Split,
    objective: Objective,
    options: SearchOptions,
    prompt_room: int,
    drafts: Mapping[str, Draft],
) -> Task:
    """The optimiser works on windows. The comparison is on whole lessons, as the program will meet them."""
    # A prompt holds some examples and its instructions. An example is talk, a list and feedback.
    share = prompt_room // (max(EXAMPLES_IN_A_PROPOSAL, options.demo_count + 1) + 1)
    examples = _Examples(program.module, objective, share * 2 // 5, drafts)
    rng = random.Random(options.seed)
    return Task(
        module=program,
        train=examples.windows(split.train, options.metric_calls, rng),
        validation=examples.windows(split.validation, options.validation_size, rng),
        held_out=[examples.whole(lesson) for lesson in split.held_out],
        metric=partial(_judge, objective),
        private=split.talk,
        names=split.speakers,
        demonstrate=partial(_demonstrate, program),
    )


class _Examples:
    """`room` is the tokens that a window may take for its talk, and again for its list."""

    def __init__(
        self, module: dspy.Module, objective: Objective, room: int, drafts: Mapping[str, Draft]
    ) -> None:
        self._module = module
        self._objective = objective
        self._room = room
        self._drafts = dict(drafts)
        self._talk = min(room, WINDOW_TOKENS)
        if isinstance(module, Review) and room >= FEWEST_TOKENS:
            # The longest window whose excerpts cost no more than a short one's. It looks like a real lesson.
            self._talk = int(FEWEST_TOKENS / module.share)

    def whole(self, lesson: Lesson) -> dspy.Example:
        return self._example(lesson, self._draft(lesson, range(len(lesson.transcript))))

    def windows(self, lessons: Sequence[Lesson], most: int, rng: random.Random) -> list[dspy.Example]:
        """The lessons take turns, so that the first few windows come from as many lessons as they can."""
        spans = [[(lesson, lines) for lines in windows_of(lesson, self._talk)] for lesson in lessons[:most]]
        turns = zip_longest(*(rng.sample(own, len(own)) for own in spans))
        examples = [self._window(*span) for span in [span for turn in turns for span in turn if span][:most]]
        return [example for example in examples if not missing_metrics(self._objective, example.lesson)]

    def _window(self, lesson: Lesson, lines: range) -> dspy.Example:
        window, draft = lesson.cut(lines.start, lines.stop), self._draft(lesson, lines)
        segments = [*window.gold.segments, *(() if draft is None else draft.segmentation.segments)]
        reference = shortlist(lesson.reference, (segment.link.item_id for segment in segments), self._room)
        return self._example(window.model_copy(update={"reference": reference}), draft)

    def _draft(self, lesson: Lesson, lines: range) -> dspy.Prediction | None:
        if not isinstance(self._module, Review):
            return None
        if (fingerprint := lesson.transcript.fingerprint) not in self._drafts:
            self._drafts[fingerprint] = Draft.by(self._module.local, lesson)
        return self._drafts[fingerprint].of_lines(lines)

    def _example(self, lesson: Lesson, draft: dspy.Prediction | None) -> dspy.Example:
        inputs: dict[str, Any] = {"transcript": lesson.transcript, "reference": lesson.reference}
        if draft is not None:
            inputs["draft"] = draft
        if isinstance(self._module, Pipeline) and self._module.segmenter is None:
            inputs["starts"] = lesson.gold.starts
        return dspy.Example(lesson=lesson, **inputs).with_inputs(*inputs)


def missing_metrics(objective: Objective, lesson: Lesson) -> list[str]:
    """Those of the objective's metrics that are not defined for the lesson, whatever is predicted."""
    defined = score(lesson.gold, lesson.gold, lesson.transcript)
    return [name for name in objective.weights if name not in defined]


def _judge(objective: Objective, example: dspy.Example, prediction: dspy.Prediction) -> Verdict:
    if failure := prediction.get("unreviewed"):
        raise failure  # The draft that `review` falls back on earns the prompt nothing.
    lesson = example.lesson
    scores = score(lesson.gold, prediction.segmentation, lesson.transcript)
    return Verdict(objective.value(scores), describe_mistakes(lesson, prediction.segmentation))


def _demonstrate(program: Program, example: dspy.Example) -> dict[str, dspy.Example]:
    """The right answer to what each predictor would be asked, where its module can write one."""
    inputs = {name: value for name, value in example.inputs().items() if name != "starts"}
    names = {id(predictor): name for name, predictor in program.named_predictors()}
    return {
        names[id(part.predict)]: part.demonstration(**inputs, gold=example.lesson.gold)
        for _, part in program.named_sub_modules()
        if hasattr(part, "demonstration")
    }
