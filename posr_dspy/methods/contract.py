"""What every method promises, so that one runner, one evaluator and one compiler serve them all."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar

import dspy
from dspy.predict.parameter import Parameter
from pydantic import BaseModel, ValidationError

from posr_dspy.core.errors import InputError, ProgramError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript


class Method(dspy.Module):
    """Segments and links. The prediction's `segmentation` is a Segmentation of the transcript."""

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        raise NotImplementedError


class Segmenter(dspy.Module):
    """Only segments. The prediction's `starts` lists each segment's first line, rising from 0."""

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        raise NotImplementedError


class Retriever(dspy.Module):
    """Only links. The prediction's `links` has a Link for each of `starts`."""

    def forward(self, transcript: Transcript, reference: Reference, starts: Sequence[int]) -> dspy.Prediction:
        raise NotImplementedError


State = TypeVar("State", bound=BaseModel)


class _Saved(BaseModel, Generic[State]):
    version: int
    trained_on: tuple[str, ...]
    state: State


class Fitted(dspy.Module, Parameter, Generic[State]):
    """A module that learns from labelled lessons, without a language model.

    A subclass names its pydantic `state_type` and writes `learn`. Being a Parameter is what makes
    DSPy save and load that state when the module is nested in another.
    """

    state_type: type[State]
    state_version: ClassVar[int] = 1
    builtin_name: str | None = None
    """The file in `programs/builtin/DOMAIN` that holds a ready-made state, without its `.json`."""

    _state: State | None = None
    trained_on: tuple[str, ...] = ()
    """Fingerprints of the transcripts that the state was learned from."""

    def learn(self, lessons: Sequence[Lesson], seed: int) -> State:
        raise NotImplementedError

    def fit(self, lessons: Sequence[Lesson], seed: int = 0) -> Self:
        if not lessons:
            raise InputError("There are no lessons to learn from. Give at least one labelled lesson.")
        self._state = self.learn(lessons, seed)
        self.trained_on = tuple(sorted(lesson.transcript.fingerprint for lesson in lessons))
        return self

    @property
    def is_fitted(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> State:
        if self._state is None:
            raise ProgramError(
                f"{type(self).__name__} is not fitted. Get a built-in one from load_program, "
                "or fit it on labelled lessons with `posr compile` or its fit method."
            )
        return self._state

    def dump_state(self, json_mode: bool = True) -> dict[str, Any]:
        state = None if self._state is None else self._state.model_dump(mode="json")
        return {"version": self.state_version, "trained_on": list(self.trained_on), "state": state}

    def load_state(self, state: dict[str, Any], **_: object) -> None:
        """Load the whole state, or raise and change nothing."""
        name = type(self).__name__
        if not isinstance(state, dict) or state.get("version") != self.state_version:
            raise ProgramError(
                f"The saved state of {name} is not of version {self.state_version}. "
                "Upgrade posr-dspy, or compile the program again."
            )
        if state.get("state", {}) is None:
            self.reset()
            return
        try:
            saved = _Saved[self.state_type].model_validate(state)  # type: ignore[name-defined]
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise ProgramError(
                f"The saved state of {name} is damaged at {place}. Restore the file or compile it again."
            ) from None
        self._state, self.trained_on = saved.state, saved.trained_on

    def reset(self) -> None:
        self._state, self.trained_on = None, ()


def fitted_parts(module: dspy.Module) -> list[Fitted[Any]]:
    """Every part of `module`, itself included, that learns from labels."""
    return [part for _, part in module.named_sub_modules(Fitted)]
