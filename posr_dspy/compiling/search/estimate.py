"""What a search will take, worked out without calling a model."""

from collections.abc import Sequence
from dataclasses import dataclass

import dspy

from posr_dspy.compiling.search.optimizers import LONGEST_INSTRUCTIONS, Plan
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.task import Task
from posr_dspy.compiling.search.trials import with_prompts
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.usage import Usage

_SAMPLE = 12
_INSTRUCTION_TOKENS = LONGEST_INSTRUCTIONS // 4
_FEEDBACK_TOKENS = 400
_PROPOSER_TOKENS = 600


@dataclass(frozen=True)
class Forecast:
    """The usage of each phase, if nothing comes from the cache."""

    search: Usage
    proposals: Usage
    comparison: Usage

    @property
    def total(self) -> Usage:
        return self.search + self.proposals + self.comparison


def forecast(
    task: Task, plan: Plan, options: SearchOptions, model: ModelSettings, reflection: ModelSettings
) -> Forecast:
    """Build the real prompts of some examples, and scale them by the optimiser's plan."""
    calls, sent, received = _mean_run(task, [*task.validation, *task.train], model)
    per_call = sent / max(calls, 1)
    # A candidate's prompt is longer than the start's, by its demonstrations and by some instructions.
    growth = options.demo_count * per_call + (_INSTRUCTION_TOKENS / 2 if plan.proposals else 0)
    search = _usage(model, plan.runs, calls, sent + calls * growth, received)
    shown = plan.examples_in_a_proposal * (per_call + _FEEDBACK_TOKENS)
    proposals = _usage(reflection, plan.proposals, 1, _PROPOSER_TOKENS + shown, _INSTRUCTION_TOKENS)
    calls, sent, received = _mean_run(task, task.held_out, model)
    comparison = _usage(model, 2 * len(task.held_out), calls, sent + calls * growth / 2, received)
    return Forecast(search, proposals, comparison)


def _mean_run(task: Task, examples: Sequence[dspy.Example], model: ModelSettings) -> tuple[float, ...]:
    """The calls, input tokens and output tokens that the start takes for one example."""
    sample = examples[:_SAMPLE]
    module = with_prompts(task.module, task.prompts)
    with Model(model.model_copy(update={"dry_run": True})).active() as dry:
        for example in sample:
            try:
                module(**example.inputs())
            except (ReplyError, ContextError, dspy.AdapterParseError):
                continue  # A dry run's reply is a guess, which a module need not accept.
    usage = dry.usage
    return tuple(amount / len(sample) for amount in (usage.calls, usage.input_tokens, usage.output_tokens))


def _usage(model: ModelSettings, times: int, calls: float, sent: float, received: float) -> Usage:
    cost = Model(model).facts.cost(times * sent, times * received)
    return Usage(
        calls=round(times * calls),
        input_tokens=round(times * sent),
        output_tokens=round(times * received),
        cost=cost,
        paid=cost,
    )
