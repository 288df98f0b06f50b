"""Independent questions to a language model, several at a time."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

CALLS_AT_ONCE = 8

Question = TypeVar("Question")
Answer = TypeVar("Answer")


def concurrently(ask: Callable[[Question], Answer], questions: Iterable[Question]) -> list[Answer]:
    """The answers in order. The first error is raised, and questions not yet begun are dropped."""
    context = copy_context()  # It holds DSPy's settings, and with them the model in scope.
    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        return list(pool.map(lambda question: context.copy().run(ask, question), questions))
