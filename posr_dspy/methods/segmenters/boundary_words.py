"""Cut at every line that holds one of the words most often heard where a labelled segment starts."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import dspy
from pydantic import BaseModel

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.core.words import STOPWORDS, words
from posr_dspy.methods.contract import Fitted, Segmenter


class Cues(BaseModel, frozen=True):
    words: tuple[str, ...]


class BoundaryWords(Fitted[Cues], Segmenter):
    state_type = Cues
    count: ClassVar[int]

    def learn(self, lessons: Sequence[Lesson], seed: int) -> Cues:
        heard = Counter(
            word
            for lesson in lessons
            for start in lesson.gold.starts[1:]
            for word in set(words(lesson.transcript.lines[start].text))
        )
        ranked = sorted(heard.keys() & _common_words(lessons), key=lambda word: (-heard[word], word))
        return Cues(words=tuple(ranked[: self.count]))

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        cues = set(self.state.words)
        lines = enumerate(transcript.lines)
        return dspy.Prediction(starts=[n for n, line in lines if n == 0 or cues & set(words(line.text))])


class Top10(BoundaryWords):
    builtin_name = "top10"
    count = 10


class Top20(BoundaryWords):
    builtin_name = "top20"
    count = 20


def _common_words(lessons: Sequence[Lesson]) -> set[str]:
    """The words that may be saved. One never written in lower case, or that a speaker bears, is a name."""
    lines = [line for lesson in lessons for line in lesson.transcript.lines]
    lower_case = words(
        " ".join(token for line in lines for token in line.text.split() if token == token.lower())
    )
    speakers = words(" ".join({line.speaker or "" for line in lines}))
    return set(lower_case) - set(speakers) - STOPWORDS
