"""Running a candidate on an example, once."""

import copy
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import dspy

from posr_dspy.compiling.search.session import Halt, Session
from posr_dspy.compiling.search.task import Prompts, Task, Verdict
from posr_dspy.lm.cache import request_key
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.usage import Usage
from posr_dspy.methods.contract import fitted_parts

Call = tuple[dict[str, Any], dspy.Prediction]


@dataclass(frozen=True)
class Trial:
    """A failed trial has no prediction and scores 0. `calls` has one call of each predictor, by name."""

    prediction: dspy.Prediction | None
    verdict: Verdict
    score: float
    usage: Usage
    calls: Mapping[str, Call] = field(repr=False)


class Trials:
    """Runs candidates from any thread, and remembers how each did."""

    def __init__(self, task: Task, model: ModelSettings, session: Session, token_price: float) -> None:
        self.on_trial: Callable[[], None] = lambda: None
        self._session = session
        self._task = task
        self._model = model
        self._token_price = token_price
        self._candidates: dict[str, Prompts] = {}
        self._done: dict[tuple[str, int, str], Trial] = {}
        self._locks: dict[tuple[str, int, str], threading.Lock] = {}

    def run(
        self, prompts: Prompts, example: dspy.Example, sampling: Mapping[str, Any] | None = None
    ) -> Trial:
        name = _name(prompts)
        key = (name, id(example), request_key(sampling) if sampling else "")
        # DSPy starts a slow example a second time. The second start waits for the first and pays nothing.
        with self._session.working(), self._locks.setdefault(key, threading.Lock()):
            self._candidates.setdefault(name, prompts)
            if key not in self._done:
                try:
                    self._done[key] = self._attempt(prompts, example, sampling or {})
                except Exception as fault:
                    self._session.stop(fault)
                    raise Halt from None
        self.on_trial()
        return self._done[key]

    @property
    def candidate_count(self) -> int:
        """How many were tried besides the start."""
        return len(self._candidates.keys() - {_name(self._task.prompts)})

    def best(self, examples: list[dspy.Example]) -> Prompts:
        """The candidate with most gain over the start, summed over those of `examples` that both ran."""
        start = _name(self._task.prompts)
        wanted = set(map(id, examples))
        gains: dict[str, float] = defaultdict(float)
        for (name, example, sampling), trial in self._done.items():
            if example in wanted and not sampling and (before := self._done.get((start, example, ""))):
                gains[name] += trial.score - before.score
        best = max(sorted(gains), key=lambda name: round(gains[name], 9), default=start)
        return self._candidates[best] if gains[best] > 0 else self._task.prompts

    def _attempt(self, prompts: Prompts, example: dspy.Example, sampling: Mapping[str, Any]) -> Trial:
        module = with_prompts(self._task.module, prompts)
        model = self._session.model(self._model)
        model.kwargs.update(sampling)
        trace: list[tuple[Any, dict[str, Any], dspy.Prediction]] = []
        try:
            with model.active(), dspy.context(trace=trace):
                prediction = module(**example.inputs())
            verdict = self._task.metric(example, prediction)
        except (ReplyError, ContextError) as error:
            prediction, verdict = None, Verdict(0.0, f"The reply could not be used. {error}")
        except dspy.AdapterParseError:
            prediction, verdict = None, Verdict(0.0, "The reply was not in the form that was asked for.")
        usage = model.usage
        price = self._token_price * (usage.input_tokens + usage.output_tokens) / 1000
        # One call stands for each predictor, or a prompt about this trial would grow with its calls.
        by_length = sorted(trace, key=lambda call: (len(str(call[1])), str(call[1])))
        longest = {id(predictor): (inputs, outputs) for predictor, inputs, outputs in by_length}
        calls = {name: longest[id(one)] for name, one in module.named_predictors() if id(one) in longest}
        return Trial(prediction, verdict, max(verdict.score - price, 0.0), usage, calls)


def with_prompts(module: dspy.Module, prompts: Prompts) -> dspy.Module:
    """A copy of `module` with these prompts and no model of its own."""
    # A fitted state is large and never changed in place, so the copy shares it.
    shared = {id(part.state): part.state for part in fitted_parts(module) if part.is_fitted}
    copied = copy.deepcopy(module, shared)
    for name, predictor in copied.named_predictors():
        if name in prompts:
            prompts[name].apply(predictor)
        predictor.lm = None
    return copied


def _name(prompts: Prompts) -> str:
    return request_key({name: prompt.model_dump() for name, prompt in prompts.items()})
