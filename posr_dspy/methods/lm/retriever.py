"""`...+lm`: a language model links segments, one at a time unless its signature answers with `labels`."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, starmap

import dspy

from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.segmentation import Link, Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.lm.errors import ReplyError
from posr_dspy.lm.reply_form import Values
from posr_dspy.methods.contract import Retriever
from posr_dspy.methods.lm.answers import Labels
from posr_dspy.methods.lm.asking import Question
from posr_dspy.methods.lm.prompt_text import Talk, show_items
from posr_dspy.methods.lm.windows import ask_each, in_windows
from posr_dspy.methods.lm.wording import RETRIEVING, SEGMENTING, Source, predictor


class LinkSegment(dspy.Signature):
    """Say what this part of a {event} is mainly about, with one of these labels:
    {labels}"""

    items: str = dspy.InputField(desc="each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    label: str = dspy.OutputField(desc="an id, off-list or informal")


class LMRetriever(Retriever):
    """In the `method` lm+lm, `signature` may be meant for the segmenter alone."""

    def __init__(self, domain: Domain = "lesson", signature: Source = None, method: str = "lm+lm") -> None:
        super().__init__()
        partner = SEGMENTING if method == "lm+lm" else None
        self.predict = predictor(RETRIEVING, LinkSegment, domain, signature, partner)

    def forward(self, transcript: Transcript, reference: Reference, starts: Sequence[int]) -> dspy.Prediction:
        talk = Talk(transcript)
        # A segment that is split over windows gets the link given to most of its lines.
        votes: list[Counter[Link]] = [Counter() for _ in starts]

        def ask(lines: range) -> Segmentation:
            answer = self._question(talk, reference, starts, lines).ask(self.predict)
            for part in answer.segments:
                votes[bisect(starts, lines.start + part.start) - 1][part.link] += len(part)
            return answer

        edges = [0, len(transcript)] if self._all_at_once else [*starts, len(transcript)]
        ask_each(starmap(range, pairwise(edges)), lambda lines: in_windows(transcript, lines, ask))
        return dspy.Prediction(links=[vote.most_common(1)[0][0] for vote in votes])

    def demonstration(self, transcript: Transcript, reference: Reference, gold: Segmentation) -> dspy.Example:
        """What `predict` would be asked of the middle segment, or of them all, with the right answer."""
        middle = gold.segments[len(gold.segments) // 2]
        lines = range(len(transcript)) if self._all_at_once else range(middle.start, middle.end)
        question = self._question(Talk(transcript), reference, gold.starts, lines)
        every = [question.labels.of(segment.link) for segment in gold.segments]
        return question.demonstration(
            self.predict, {"label": question.labels.of(middle.link), "labels": every}
        )

    @property
    def _all_at_once(self) -> bool:
        return "labels" in self.predict.signature.output_fields

    def _question(self, talk: Talk, reference: Reference, starts: Sequence[int], lines: range) -> Question:
        labels = Labels(reference)
        inside = [lines.start, *(start for start in starts if start in lines[1:])]
        headings = {start: f"segment {n}" for n, start in enumerate(inside, 1)} if self._all_at_once else None

        def read(values: Values) -> Segmentation:
            given = values["labels"] if self._all_at_once else [values["label"]]
            if len(given) != len(inside):
                raise ReplyError(f"it has {len(given)} labels for {len(inside)} segments")
            return Segmentation.from_starts(
                [s - lines.start for s in inside], map(labels.link, given), len(lines)
            )

        return Question(
            inputs={"items": show_items(reference, labels), "transcript": talk.show(lines, headings)},
            lines=lines,
            labels=labels,
            read=read,
            guess={"label": "off-list", "labels": ["off-list"] * len(inside)},
        )
