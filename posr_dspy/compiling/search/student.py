"""What a DSPy optimiser is given in place of the real module and the real examples.

Optimisers copy modules by the hundred, reset their fitted parts, and write examples into logs and
prompts. So they get a module that holds only prompts, and examples that hold only a number.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import dspy

from posr_dspy.compiling.search.quotations import Quotations
from posr_dspy.compiling.search.session import Halt
from posr_dspy.compiling.search.task import Prompts, Task
from posr_dspy.compiling.search.trials import Trials
from posr_dspy.lm.adapter import as_text
from posr_dspy.programs.prompt import Prompt


class Course:
    """What all the copies of a student share: the examples behind the numbers, and the rules of privacy."""

    def __init__(self, task: Task, trials: Trials, demos: int) -> None:
        self.task = task
        self.trials = trials
        self.demos = demos
        self.is_over = False
        self.examples = [*task.validation, *task.train]
        tickets = [dspy.Example(ticket=n).with_inputs("ticket") for n in range(len(self.examples))]
        self.validation, self.train = tickets[: len(task.validation)], tickets[len(task.validation) :]
        self.start = task.prompts
        public = "\n".join(prompt.instructions for prompt in self.start.values())
        self.without_quotations = cache(Quotations(task.private, task.names, public).remove)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def behind(self, tickets: Sequence[dspy.Example]) -> list[dspy.Example]:
        return [self.examples[ticket.ticket] for ticket in tickets]

    def prompt(self, name: str, predictor: dspy.Predict) -> Prompt:
        """The predictor's prompt as it may be run and saved, so that what is scored is what is kept."""
        instructions = self.without_quotations(predictor.signature.instructions)
        if not self.demos:
            return Prompt(instructions=instructions, demos=self.start[name].demos)
        demos = [self._labelled(name, demo) if "ticket" in demo else demo for demo in predictor.demos]
        prompt = Prompt.of(predictor, [demo for demo in demos if demo is not None][-self.demos :])
        return Prompt(instructions=instructions, demos=prompt.demos)

    def _labelled(self, name: str, ticket: dspy.Example) -> Any:
        return self.task.demonstrate and self.task.demonstrate(self.examples[ticket.ticket]).get(name)


# SIMBA shows the source of this class to the model that writes advice.
class Student(dspy.Module):
    """Runs the program's steps on the example with the given number, and grades the answer."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.course = course
        for step, (name, original) in enumerate(course.task.module.named_predictors(), 1):
            setattr(self, f"step{step}", predictor := dspy.Predict(original.signature))
            course.start[name].apply(predictor)

    @property
    def prompts(self) -> Prompts:
        return {name: self.course.prompt(name, predictor) for name, predictor in self._steps()}

    def forward(self, ticket: int) -> dspy.Prediction:
        if self.course.is_over:
            raise Halt  # A halted optimiser leaves its queue of examples running.
        sampler = self.get_lm()
        example = self.course.examples[ticket]
        trial = self.course.trials.run(self.prompts, example, sampler and sampler.kwargs)
        for name, predictor in self._steps():
            # Even a reply that could not be read is something to reflect on.
            if name in trial.calls or trial.prediction is None:
                inputs, outputs = trial.calls.get(name, ({}, dspy.Prediction()))
                dspy.settings.trace.append((predictor, _defused(inputs), outputs))
        return dspy.Prediction(
            score=trial.score, quality=trial.verdict.score, feedback=as_text(trial.verdict.feedback)
        )

    def _steps(self) -> list[tuple[str, dspy.Predict]]:
        return list(zip(self.course.start, self.predictors(), strict=True))


def _defused(inputs: dict[str, Any]) -> dict[str, Any]:
    """The optimisers put these into prompts of their own, where talk must not pass for markup."""
    return {name: as_text(value) if isinstance(value, str) else value for name, value in inputs.items()}
