"""The models of one search: one budget, one count of usage, and one way to stop."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from posr_dspy.core.errors import PosrError, UsageError
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.errors import ContextError
from posr_dspy.lm.model import Model
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.tokens import OTHER_TOKENIZERS, Body
from posr_dspy.lm.usage import Reply, Usage

LARGEST_PROMPT = 19_000


class Halt(BaseException):
    """Ends a search. DSPy's optimisers take any Exception for a bad candidate and go on, so it is not one."""


class Session:
    """`folder` keeps replies and spending, so that the same search again replays without paying."""

    def __init__(self, max_cost: float | None, folder: Path | None) -> None:
        self.budget = Budget(max_cost, ledger=folder and folder / "spent")
        self.stopped_by: BaseException | None = None
        self._folder = folder
        self._models: list[Model] = []
        self._under_way = 0
        self._change = threading.Condition()

    def model(self, settings: ModelSettings) -> Model:
        """A model with a count of its own, which is part of `usage`."""
        replay = {"replay_folder": self._folder and self._folder / "replies"}
        self._models.append(model := _HaltingModel(settings.model_copy(update=replay), self))
        return model

    @property
    def usage(self) -> Usage:
        return sum((model.usage for model in self._models), Usage())

    def check(self) -> None:
        if self.stopped_by:
            raise Halt

    def stop(self, cause: BaseException) -> None:
        self.stopped_by = self.stopped_by or cause

    @contextmanager
    def working(self) -> Iterator[None]:
        """Mark work that `wait` should let finish, so that what is paid for reaches the cache."""
        with self._change:
            self.check()
            self._under_way += 1
        try:
            yield
        finally:
            with self._change:
                self._under_way -= 1
                self._change.notify_all()

    def wait(self) -> None:
        with self._change:
            self._change.wait_for(lambda: not self._under_way)


class _HaltingModel(Model):
    def __init__(self, settings: ModelSettings, session: Session) -> None:
        super().__init__(settings, session.budget)
        self._session = session

    def fetch(self, body: Body, guess: str) -> Reply:
        self._session.check()
        try:
            return super().fetch(body, guess)
        except ContextError:
            raise  # Of this prompt alone. A spent budget or a dead server says nothing about the candidate.
        except PosrError as error:
            self._session.stop(error)
            raise Halt from None


def bounded(settings: ModelSettings) -> ModelSettings:
    """The same model, held to prompts of LARGEST_PROMPT tokens however long its context is."""
    if not (settings.is_live or settings.dry_run):
        raise UsageError("An optimiser needs each reply before its next request. Leave out the batch files.")
    facts = Model(settings).facts
    most = int(LARGEST_PROMPT * OTHER_TOKENIZERS) + facts.reply_tokens
    context = min(facts.context_tokens or most, most)
    return settings.model_copy(update={"context_tokens": context, "reply_tokens": facts.reply_tokens})


def prompt_room(settings: ModelSettings) -> int:
    """The tokens that one prompt of a search may have."""
    facts = Model(bounded(settings)).facts
    return int(((facts.context_tokens or 0) - facts.reply_tokens) / OTHER_TOKENIZERS)
