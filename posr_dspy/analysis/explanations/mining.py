"""Rank tutors' messages by how well they would serve as written explanations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from posr_dspy.analysis.explanations import signals
from posr_dspy.analysis.explanations.classifier import (
    OFFLINE_ENCODER,
    Elbow,
    encode,
    find_elbow,
    held_out_log_odds,
)
from posr_dspy.analysis.explanations.messages import Message, tutor_messages
from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.methods.lsa.space import Matrix
from posr_dspy.readers.studies.bank import Explanation

FOLDS = 5
WEIGHTS = {"likeness": 1.0, "statements": 1.0, "relevance": 0.25, "uptake": 0.25}
"""Of each signal, in standard deviations. They are set by judgement, and not fitted to labels."""


@dataclass(frozen=True)
class Candidate:
    """`likeness` is the classifier's log odds that the message is a written explanation."""

    message: Message
    score: float
    likeness: float
    statements: float
    relevance: float
    uptake: float


@dataclass(frozen=True)
class Mined:
    """`ranked` has the best first. `candidates` are those worth a reviewer's time."""

    ranked: list[Candidate]
    candidates: list[Candidate]
    elbow: Elbow


def mine_explanations(
    lessons: Iterable[tuple[Lesson, Segmentation]],
    bank: Sequence[Explanation | str],
    *,
    encoder: str = OFFLINE_ENCODER,
    published: bool = False,
    components: int | None = None,
    folds: int | None = None,
) -> Mined:
    """Find the tutor messages that read like the `bank` of written explanations.

    With `published`, the candidates are the messages that the classifier takes for written ones, wherever
    they were said. Otherwise only messages that could explain a listed problem count, they are
    ranked by all four signals, and the candidates are those that score above average.

    Problems are split into `folds`, so that no message is scored by a model that saw its problem.
    There are five by default, and with `published` one, which holds nothing out.
    """
    folds = (1 if published else FOLDS) if folds is None else folds
    if folds < 1 or (components is not None and components < 1):
        raise UsageError("The numbers of folds and of components must be 1 or more.")
    written = [Explanation(entry) if isinstance(entry, str) else entry for entry in bank]
    written = [entry for entry in written if entry.text.strip()]
    if not written:
        raise InputError("The bank holds no explanations. Give at least one written explanation.")
    messages = _messages(lessons, linked_only=not published)

    vectors = encode([message.text for message in messages] + [entry.text for entry in written], encoder)
    is_written = np.arange(len(vectors)) >= len(messages)
    elbow = find_elbow(vectors, is_written, components)
    log_odds = elbow.points[:, 0]
    if folds > 1:
        log_odds = held_out_log_odds(vectors, is_written, _folds(messages, written, folds), elbow.components)

    values = {
        "likeness": log_odds[: len(messages)],
        "statements": np.array([signals.statement_share(message.text) for message in messages]),
        "relevance": signals.relevance(messages),
        "uptake": np.array([signals.uptake(message.reply) for message in messages]),
    }
    scores = values["likeness"] if published else _combined(values)
    # A tutor who pastes one message into ten lessons has written one explanation.
    best: dict[object, Candidate] = {}
    for i in np.argsort(-scores, kind="stable"):
        message, signal_values = messages[i], {name: float(row[i]) for name, row in values.items()}
        best.setdefault(
            (message.problem, message.text), Candidate(message, float(scores[i]), **signal_values)
        )
    ranked = [one for one in best.values() if published or signals.could_explain(one.message)]
    return Mined(ranked, [candidate for candidate in ranked if candidate.score >= 0], elbow)


def _messages(lessons: Iterable[tuple[Lesson, Segmentation]], linked_only: bool) -> list[Message]:
    messages = [message for pair in lessons for message in tutor_messages(*pair)]
    if not messages:
        raise InputError(
            "No line is known to be a tutor's. Give lessons with a role column, or name the tutor."
        )
    linked = [message for message in messages if message.problem]
    if linked_only and not linked:
        raise InputError(
            "No tutor message lies in a segment linked to a problem. Check the worksheet, "
            "or use the published method, which takes every message."
        )
    return linked if linked_only else messages


def _folds(messages: Sequence[Message], written: Sequence[Explanation], count: int) -> NDArray[np.int64]:
    """A fold for each text. Unlinked messages go by lesson; explanations of no known problem get -1."""
    keys = [message.problem.id if message.problem else f"\n{message.lesson}" for message in messages]
    fold_of: dict[str | None, int] = {key: place % count for place, key in enumerate(sorted(set(keys)))}
    return np.array([fold_of.get(key, -1) for key in (*keys, *(entry.problem for entry in written))])


def _combined(values: dict[str, Matrix]) -> Matrix:
    standard = [(values[name] - values[name].mean()) / (values[name].std() or 1) for name in WEIGHTS]
    return np.asarray(np.dot(list(WEIGHTS.values()), standard))
