"""Tagging by injection: try each tag as a word of the text, and compare what is retrieved."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from posr_dspy.core.words import words
from posr_dspy.methods.lsa.space import DIMENSIONS, Space
from posr_dspy.methods.lsa.terms import Bag, tag_words
from posr_dspy.readers.studies.collections import Utterance

Dialogues = Sequence[Sequence[Utterance]]


class InjectionTagger:
    """Learns from bags that each hold their own tag as a synthetic word.

    A new bag retrieves its nearest documents once with each tag injected. The tag wins whose
    retrieved documents both carry it and are most like the bag as it came.
    """

    def __init__(self, bags: Sequence[Bag], tags: Sequence[str], dimensions: int = DIMENSIONS) -> None:
        # The commonest tag comes first, and so wins when a bag has no known term.
        self.tags = [tag for tag, _ in Counter(tags).most_common()]
        self.space = Space([_inject(bag, tag) for bag, tag in zip(bags, tags, strict=True)], dimensions)
        self._documents = self.space.documents.astype(np.float32)
        self._carries = np.array(self.tags)[:, None] == np.array(tags)
        self._depth = math.isqrt(len(bags))
        self._answers: dict[tuple[str, ...], str] = {}

    def tag(self, bag: Bag) -> str:
        key = tuple(sorted(bag))  # Talk repeats itself: "okay" need be looked up only once.
        if key not in self._answers:
            self._answers[key] = self._choose(bag)
        return self._answers[key]

    def _choose(self, bag: Bag) -> str:
        queries = self.space.vectors([bag, *(_inject(bag, tag) for tag in self.tags)]).astype(np.float32)
        cosines = np.ascontiguousarray((self._documents @ queries.T).T)
        plain, injected = cosines[0], cosines[1:]
        retrieved = injected >= np.partition(injected, -self._depth, axis=1)[:, [-self._depth]]
        # Equal documents tie at the cut-off, so the retrieved sets differ in size.
        support = ((retrieved & self._carries) @ plain) / retrieved.sum(axis=1)
        return self.tags[int(support.argmax())]


class ActTagger:
    """Dialogue acts by tag injection. `features` may hold `speaker` and `previous`, the act before."""

    def __init__(self, dialogues: Dialogues, features: Sequence[str], dimensions: int = DIMENSIONS) -> None:
        self._features = features
        bags = [
            self._bag(utterance.speaker, utterance.text, dialogue[place - 1].act if place else "")
            for dialogue in dialogues
            for place, utterance in enumerate(dialogue)
        ]
        acts = [utterance.act for dialogue in dialogues for utterance in dialogue]
        self._tagger = InjectionTagger(bags, acts, dimensions)
        self.vocabulary_size = self._tagger.space.vocabulary_size

    def tag(self, turns: Sequence[tuple[str, str]]) -> list[str]:
        """An act for each (speaker, text). The previous act is the one just predicted."""
        acts: list[str] = []
        for speaker, text in turns:
            acts.append(self._tagger.tag(self._bag(speaker, text, acts[-1] if acts else "")))
        return acts

    def _bag(self, speaker: str, text: str, previous: str) -> Bag:
        facts = {"speaker": speaker, "previous": previous}
        # "Do you" and "no" are what mark an act, so there is no stop list here.
        return words(text) + tag_words(f"{name}={facts[name]}" for name in self._features)


def _inject(bag: Bag, tag: str) -> Bag:
    return bag + tag_words([f"tag={tag}"])
