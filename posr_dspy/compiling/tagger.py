"""Optimising the episode tagger's prompt on labelled lessons."""

from collections.abc import Iterable
from typing import Any

import dspy

from posr_dspy.analysis.tutors.comparison import Segmented
from posr_dspy.analysis.tutors.tagger import prompt_inputs
from posr_dspy.compiling.search.estimate import Forecast
from posr_dspy.compiling.search.optimize import Progress, Search
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.outcome import Outcome
from posr_dspy.compiling.search.task import Task, Verdict
from posr_dspy.compiling.search.trials import with_prompts
from posr_dspy.compiling.split import split_lessons
from posr_dspy.evaluation.episodes import episode_examples, match_episodes
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.programs.file import Provenance
from posr_dspy.programs.program import Program
from posr_dspy.readers.studies.episodes import labelled_episodes


class TaggerCompiler:
    """Raises F1 on the labelled `lessons`, a quarter of which are held out. `options` are SearchOptions'."""

    def __init__(
        self, tagger: Program, lessons: Iterable[Segmented], model: ModelSettings, **options: Any
    ) -> None:
        self._tagger = tagger
        self._options = SearchOptions(**options)
        labelled = {id(pair[0]): pair for pair in lessons if labelled_episodes(pair[0]) is not None}
        episode_examples(labelled.values())  # Having no labels is the first thing to be told.
        split = split_lessons(
            [lesson for lesson, _ in labelled.values()], self._options.seed, tagger.trained_on
        )
        self._seen = {lesson.transcript.fingerprint for lesson in split.seen}
        train, validation, held_out = (
            episode_examples(labelled[id(lesson)] for lesson in part)
            for part in (split.train, split.validation, split.held_out)
        )
        task = Task(
            tagger,
            train,
            validation,
            held_out,
            episode_metric,
            private=[" ".join(line.text for line in lesson.transcript.lines) for lesson in split.seen],
            names=sorted({line.speaker or "" for lesson in split.seen for line in lesson.transcript.lines}),
            demonstrate=lambda example: {
                name: _demonstration(example) for name, _ in tagger.named_predictors()
            },
        )
        self._search = Search(task, model, self._options)

    def forecast(self) -> Forecast:
        return self._search.forecast()

    def run(self, progress: Progress | None = None) -> tuple[Program, Outcome]:
        """The tagger with the new prompt, or with its own if that did as well, and how they compared."""
        outcome = self._search.run(progress)
        compiled: Program = with_prompts(self._tagger, outcome.prompts)
        compiled.provenance = Provenance(
            optimizer=self._options.optimizer,
            metric="episode_f1",
            seed=self._options.seed,
            scores=outcome.scores,
            lessons=tuple(sorted(self._tagger.trained_on | (self._seen if outcome.changed else set()))),
        )
        return compiled, outcome


def episode_metric(example: dspy.Example, prediction: dspy.Prediction) -> Verdict:
    match = match_episodes(example.episodes, prediction.episodes)
    mistakes = [f"Missed: {kind} at line {line}." for line, kind in match.missed]
    mistakes += [f"Not an episode: {kind} at line {line}." for line, kind in match.invented]
    return Verdict(match.f1, " ".join(mistakes) or "Every episode is right.")


def _demonstration(example: dspy.Example) -> dspy.Example:
    inputs = prompt_inputs(example.transcript, example.reference)
    return dspy.Example(**inputs, episodes=[episode._asdict() for episode in example.episodes]).with_inputs(
        *inputs
    )
