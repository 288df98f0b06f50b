"""Compiling a program on labelled lessons."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from posr_dspy.compiling.drafts import out_of_fold_drafts
from posr_dspy.compiling.fitting import data_fingerprint
from posr_dspy.compiling.lesson_task import lesson_task, missing_metrics
from posr_dspy.compiling.objective import DEFAULT_METRIC, Objective
from posr_dspy.compiling.result import resulting_program
from posr_dspy.compiling.search.estimate import Forecast
from posr_dspy.compiling.search.optimize import Progress, Search, compiles_folder
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.outcome import Outcome
from posr_dspy.compiling.search.session import prompt_room
from posr_dspy.compiling.search.trials import Trial, with_prompts
from posr_dspy.compiling.split import Split, split_lessons
from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.methods.lm.review import Review
from posr_dspy.metrics import score, worst_score
from posr_dspy.programs.program import Program


@dataclass(frozen=True)
class Compiled:
    """`program` has the new prompts, or the starting ones if those did at least as well.

    `before` and `after` are each metric's mean on the held-out lessons, for the start and for what the
    optimiser found, with the number of lessons that `failed`.
    """

    program: Program
    outcome: Outcome
    before: dict[str, float]
    after: dict[str, float]
    split: Split = field(repr=False)

    def __str__(self) -> str:
        warning = "\nThe program's demonstrations hold transcript text. Guard it as you do the lessons."
        return self.outcome.describe("lesson") + warning * self.program.holds_transcript_text


def compile_program(
    program: Program,
    lessons: Sequence[Lesson],
    model: ModelSettings | str,
    *,
    metric: str = DEFAULT_METRIC,
    reflection: ModelSettings | str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Compiled:
    """Optimise a copy of the program's prompts. `options` are those of SearchOptions, such as `optimizer`.

    `model` answers and `reflection`, by default the same, writes instructions. `model.max_cost` caps both.
    """
    job = _Job(program, lessons, model, metric, reflection, SearchOptions(**options))
    outcome = job.search().run(progress)
    data = data_fingerprint(lessons)
    compiled = resulting_program(job.program, outcome, job.split, job.options, str(job.objective), data)
    before, after = (_means(job.split.held_out, trials) for trials in (outcome.before, outcome.after))
    return Compiled(compiled, outcome, before, after, job.split)


def estimate_compile(
    program: Program,
    lessons: Sequence[Lesson],
    model: ModelSettings | str,
    *,
    metric: str = DEFAULT_METRIC,
    reflection: ModelSettings | str | None = None,
    **options: Any,
) -> Forecast:
    """What `compile_program` would take with the same arguments. No model is called."""
    job = _Job(program, lessons, model, metric, reflection, SearchOptions(**options), dry_run=True)
    return job.search().forecast()


class _Job:
    def __init__(
        self,
        program: Program,
        lessons: Sequence[Lesson],
        model: ModelSettings | str,
        metric: str,
        reflection: ModelSettings | str | None,
        options: SearchOptions,
        dry_run: bool = False,
    ) -> None:
        if not program.uses_lm:
            raise UsageError(f"The method {program.method} has no prompts. Fit it with fit_program instead.")
        self.options = options
        self.objective = Objective.parse(metric)
        for lesson in lessons:
            if missing := missing_metrics(self.objective, lesson):
                problem = f"{missing[0]} is not defined for this lesson, which lacks times or linked lines"
                raise InputError.at(lesson.name, problem, "Choose another --metric, such as line_srs")
        self.split = split_lessons(lessons, options.seed, program.provenance.lessons)
        self.model, self.reflection = (_settings(one, dry_run) for one in (model, reflection or model))
        self.room = min(prompt_room(self.model), prompt_room(self.reflection))
        self.program: Program = with_prompts(program, {})
        for part in fitted_parts(self.program):
            if not part.is_fitted:
                part.fit(self.split.seen, options.seed)

    def search(self) -> Search:
        module, drafts = self.program.module, {}
        # Whoever makes a draft, its excerpts are as long, so an estimate saves the fitting.
        if isinstance(module, Review) and not self.model.dry_run:
            lessons = [*self.split.seen, *self.split.held_out]
            folder = compiles_folder() if self.model.cache else None
            drafts = out_of_fold_drafts(module.local, lessons, self.options.seed, folder)
        task = lesson_task(self.program, self.split, self.objective, self.options, self.room, drafts)
        return Search(task, self.model, self.options, self.reflection)


def _settings(model: ModelSettings | str, dry_run: bool) -> ModelSettings:
    settings = ModelSettings(name=model) if isinstance(model, str) else model
    return settings.model_copy(update={"dry_run": True}) if dry_run else settings


def _means(lessons: Sequence[Lesson], trials: Sequence[Trial]) -> dict[str, float]:
    rows = [
        worst_score(lesson.gold, lesson.transcript)
        if trial.prediction is None
        else score(lesson.gold, trial.prediction.segmentation, lesson.transcript)
        for lesson, trial in zip(lessons, trials, strict=False)
    ]
    names = dict.fromkeys(name for row in rows for name in row)
    means = {name: fmean(row[name] for row in rows if name in row) for name in names}
    return means | {"failed": sum(trial.prediction is None for trial in trials)}
