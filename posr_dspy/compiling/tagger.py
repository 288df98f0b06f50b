"""Optimising the episode tagger's prompt on labelled lessons."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import dspy

from posr_dspy.analysis.tutors.comparison import Segmented
from posr_dspy.analysis.tutors.tagger import prompt_inputs
from posr_dspy.compiling.result import resulting_program
from posr_dspy.compiling.search.estimate import Forecast
from posr_dspy.compiling.search.optimize import Progress, Search
from posr_dspy.compiling.search.options import SearchOptions
from posr_dspy.compiling.search.outcome import Outcome
from posr_dspy.compiling.search.task import Task, Verdict
from posr_dspy.compiling.split import split_lessons
from posr_dspy.evaluation.episodes import episode_examples, match_episodes
from posr_dspy.lm.settings import ModelSettings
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
        self._split = split = split_lessons(
            [lesson for lesson, _ in labelled.values()], self._options.seed, tagger.trained_on
        )
        train, validation, held_out = (
            episode_examples(labelled[id(lesson)] for lesson in part)
            for part in (split.train, split.validation, split.held_out)
        )
        demonstrate = partial(_demonstrate, tagger)
        task = Task(tagger, train, validation, held_out, _judge, split.talk, split.speakers, demonstrate)
        self._search = Search(task, model, self._options)

    def forecast(self) -> Forecast:
        return self._search.forecast()

    def run(self, progress: Progress | None = None) -> tuple[Program, Outcome]:
        """The tagger with the new prompt, or with its own if that did as well, and how they compared."""
        outcome = self._search.run(progress)
        compiled = resulting_program(self._tagger, outcome, self._split, self._options, "episode_f1", None)
        return compiled, outcome


def _judge(example: dspy.Example, prediction: dspy.Prediction) -> Verdict:
    match = match_episodes(example.episodes, prediction.episodes)
    mistakes = [f"Missed: {kind} at line {line}." for line, kind in match.missed]
    mistakes += [f"Not an episode: {kind} at line {line}." for line, kind in match.invented]
    return Verdict(match.f1, " ".join(mistakes) or "Every episode is right.")


def _demonstrate(tagger: Program, example: dspy.Example) -> dict[str, dspy.Example]:
    inputs = prompt_inputs(example.transcript, example.reference)
    answer = dspy.Example(**inputs, episodes=[episode._asdict() for episode in example.episodes])
    return {name: answer.with_inputs(*inputs) for name, _ in tagger.named_predictors()}
