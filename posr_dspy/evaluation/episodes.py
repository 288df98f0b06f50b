"""Scoring the episode tagger against labelled lessons."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

import dspy

from posr_dspy.analysis.concurrently import concurrently
from posr_dspy.analysis.tutors.comparison import Segmented
from posr_dspy.analysis.tutors.tagger import passages
from posr_dspy.core.errors import InputError
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.readers.studies.episodes import Episode, EpisodeKind, labelled_episodes

TOLERANCE = 2
"""Lines by which a tag may miss its label. People, too, differ on where an episode begins."""


class Match(NamedTuple):
    found: list[Episode]
    missed: list[Episode]
    invented: list[Episode]

    @property
    def f1(self) -> float:
        """1 where there was nothing to find and nothing was made up."""
        wrong = len(self.missed) + len(self.invented)
        return 2 * len(self.found) / (2 * len(self.found) + wrong) if wrong else 1.0


def match_episodes(gold: Iterable[Episode], predicted: Iterable[Episode]) -> Match:
    """Pair labels and tags of one kind, each at most once. Taking both in order pairs the most."""
    match = Match([], [], sorted(predicted))
    for label in sorted(gold):
        near = (
            tag
            for tag in match.invented
            if tag.kind == label.kind and abs(tag.line - label.line) <= TOLERANCE
        )
        if tag := next(near, None):
            match.invented.remove(tag)
        (match.found if tag else match.missed).append(label)
    return match


def episode_examples(lessons: Iterable[Segmented]) -> list[dspy.Example]:
    """An example for each passage of the lessons that have episode labels."""
    examples = []
    for lesson, segmentation in lessons:
        if (labels := labelled_episodes(lesson)) is None:
            continue
        for start, transcript, reference in passages(lesson, segmentation):
            inside = [
                Episode(line - start, kind) for line, kind in labels if 0 <= line - start < len(transcript)
            ]
            example = dspy.Example(transcript=transcript, reference=reference, episodes=inside)
            examples.append(example.with_inputs("transcript", "reference"))
    if not examples:
        raise InputError("No talk about a problem has episode labels. Add and fill an `episode` column.")
    return examples


def evaluate_tagger(tagger: dspy.Module, lessons: Iterable[Segmented]) -> dict[str, dict[str, float | None]]:
    """Precision, recall and F1 for each kind and for `all`, with the model in scope.

    The labels of a passage that got no usable reply count as missed, and the passage as `failed`.
    """
    examples = episode_examples(lessons)

    def tag(example: dspy.Example) -> list[Episode] | None:
        try:
            return list(tagger(**example.inputs()).episodes)
        except (ReplyError, ContextError):
            return None

    answers = concurrently(tag, examples)
    matches = [match_episodes(one.episodes, tags or ()) for one, tags in zip(examples, answers, strict=True)]
    kinds = get_args(EpisodeKind)
    overall = _figures(matches, kinds) | {"failed": answers.count(None)}
    return {kind: _figures(matches, [kind]) for kind in kinds} | {"all": overall}


def _figures(matches: Sequence[Match], kinds: Sequence[str]) -> dict[str, float | None]:
    match = Match(
        *([one for some in part for one in some if one.kind in kinds] for part in zip(*matches, strict=True))
    )
    labels, tags = len(match.found) + len(match.missed), len(match.found) + len(match.invented)
    return {
        "labels": labels,
        "precision": len(match.found) / tags if tags else None,
        "recall": len(match.found) / labels if labels else None,
        "f1": match.f1 if labels or tags else None,
    }
