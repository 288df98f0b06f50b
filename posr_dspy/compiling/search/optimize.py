"""A whole search: plan it, run it within the budget, and compare the result with the start."""

import io
import itertools
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import replace
from functools import partialmethod
from pathlib import Path
from unittest.mock import patch

import dspy
import tqdm

from posr_dspy.compiling.search.estimate import Forecast, forecast
from posr_dspy.compiling.search.optimizers import plan_search
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.outcome import Outcome
from posr_dspy.compiling.search.session import Halt, Session, bounded
from posr_dspy.compiling.search.student import Course, Student
from posr_dspy.compiling.search.task import Prompts, Task
from posr_dspy.compiling.search.trials import Trial, Trials
from posr_dspy.core.errors import BudgetError, InputError, UsageError
from posr_dspy.lm.cache import cache_folder, request_key
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.settings import ModelSettings

Progress = Callable[[int, int], None]


class Search:
    """Making one checks everything that can be checked without a call. Then `forecast` it or `run` it.

    `model` answers and `reflection`, by default the same, writes instructions. `model.max_cost` caps both.
    """

    def __init__(
        self,
        task: Task,
        model: ModelSettings,
        options: SearchOptions | None = None,
        reflection: ModelSettings | None = None,
    ) -> None:
        if not task.module.predictors():
            raise UsageError("The module has no prompt to optimise. Give one that holds a dspy.Predict.")
        if not (task.train and task.validation and task.held_out):
            raise InputError(
                "There are too few examples. Give some to learn from, to validate and to hold out."
            )
        self._options = options = options or SearchOptions()
        self._task = task = replace(task, validation=task.validation[: options.validation_size])
        self._model = bounded(model)
        self._reflection = bounded((reflection or model).model_copy(update={"max_cost": model.max_cost}))
        self._folder = self._replay_folder() if model.cache and model.is_live else None
        self._session = Session(model.max_cost, self._folder)
        self._trials = Trials(task, self._model, self._session, options.token_price)
        self._course = Course(task, self._trials, options.demo_count)
        self._plan = plan_search(Student(self._course), options)

    def forecast(self) -> Forecast:
        return forecast(self._task, self._plan, self._options, self._model, self._reflection)

    def run(self, progress: Progress | None = None) -> Outcome:
        if self._model.dry_run:
            raise UsageError("The model is set to a dry run. Ask for the forecast instead.")
        if progress:
            done, total = itertools.count(1), self._plan.runs + 2 * len(self._task.held_out)
            self._trials.on_trial = lambda: progress(min(next(done), total), total)
        budget, cap = self._session.budget, self._model.max_cost
        if cap is not None:
            # Money is held back for the comparison, without which the result could not be trusted.
            budget.limit = cap - min(1.25 * (self.forecast().comparison.cost or 0), cap / 2)
        found, stopped = self._search()
        budget.limit = cap
        pairs = self._compare(found)
        if len(pairs) < len(self._task.held_out):
            stopped = stopped or "The spending cap cut the comparison short."
        outcome = Outcome(
            start=self._task.prompts,
            found=found,
            before=[before for before, _ in pairs],
            after=[after for _, after in pairs],
            candidates=self._trials.candidate_count,
            usage=self._session.usage,
            stopped=stopped,
        )
        if self._folder and not stopped:
            (self._folder / "spent").unlink(missing_ok=True)
        if self._folder and outcome.all_failed:
            # A replay would fail alike, even after the server has been put right.
            shutil.rmtree(self._folder / "replies", ignore_errors=True)
        return outcome

    def _search(self) -> tuple[Prompts, str | None]:
        examples = self._course.behind(self._plan.compared_on)
        stopped = "The spending cap stopped the search; with a higher --max-cost it goes on from here."
        with _quiet(), self._until_halted(), self._session.model(self._model).active():
            # The optimiser will ask for these anyway. Knowing them first lets it be stopped at any time.
            self._in_parallel(lambda example: self._trials.run(self._task.prompts, example), examples)
            try:
                with dspy.context(trace=[], max_trace_size=10**6):
                    return self._plan.run(self._session.model(self._reflection)).prompts, None
            except (ReplyError, ContextError, dspy.AdapterParseError):
                stopped = (
                    f"The search ended early: {self._reflection.name} gave no usable proposal. "
                    "Another --seed asks afresh."
                )
        return self._trials.best(examples), stopped

    def _compare(self, found: Prompts) -> list[tuple[Trial, Trial]]:
        pairs: dict[int, tuple[Trial, Trial]] = {}

        def compare(example: dspy.Example) -> None:
            pairs[id(example)] = (
                self._trials.run(self._task.prompts, example),
                self._trials.run(found, example),
            )

        self._course.is_over = True
        self._session.stopped_by = None
        with self._until_halted():
            self._in_parallel(compare, self._task.held_out)
        compared = itertools.takewhile(lambda example: id(example) in pairs, self._task.held_out)
        return [pairs[id(example)] for example in compared]

    def _in_parallel(self, work: Callable[[dspy.Example], object], examples: Sequence[dspy.Example]) -> None:
        with ThreadPoolExecutor(self._options.workers) as pool:
            list(pool.map(work, examples))

    @contextmanager
    def _until_halted(self) -> Iterator[None]:
        """The spending cap ends the block quietly. Whatever else halted the session is raised."""
        try:
            yield
        except Halt:
            pass
        except BaseException as error:
            self._session.stop(error)
            raise
        finally:
            self._session.wait()
        if (cause := self._session.stopped_by) and not isinstance(cause, BudgetError):
            raise cause

    def _replay_folder(self) -> Path:
        """One folder for each job. A higher cap or more metric calls is the same job, going on."""
        options = self._options
        job = request_key(
            self._model.fingerprint,
            self._reflection.fingerprint,
            self._task.prompts,
            self._task.private,
            (options.optimizer, options.demo_count, options.token_price, options.seed),
        )
        return compiles_folder() / job


def compiles_folder() -> Path:
    """Where unfinished work is kept, for the user alone."""
    folder = cache_folder().parent / "compiles"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def _quiet() -> Iterator[None]:
    """Optimisers print, draw progress bars and log what they propose, quotations and all."""
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(
            patch.object(tqdm.tqdm, "__init__", partialmethod(tqdm.tqdm.__init__, disable=True))
        )
        for logger in map(logging.getLogger, ("dspy", "optuna")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield
