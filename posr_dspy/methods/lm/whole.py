"""What `joint` and the segmenter share: the model reads the whole transcript and divides it."""

import dspy

from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import OFF_LIST, Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.lm.answers import Labels, read_segments, write_segments
from posr_dspy.methods.lm.asking import Question
from posr_dspy.methods.lm.prompt_text import Talk, show_items
from posr_dspy.methods.lm.windows import in_windows

LINES_A_SEGMENT = 40
"""LessonLink's average, by which a dry run guesses the reply and goes on to price retrieval."""


class WholeTranscript(dspy.Module):
    """The segments are linked too when the signature of `predict` takes the items."""

    predict: dspy.Predict

    def divide(self, transcript: Transcript, reference: Reference) -> Segmentation:
        talk, whole = Talk(transcript), range(len(transcript))
        return in_windows(
            transcript, whole, lambda lines: self._question(talk, reference, lines).ask(self.predict)
        )

    def demonstration(self, transcript: Transcript, reference: Reference, gold: Segmentation) -> dspy.Example:
        """What `predict` would be asked, with the right answer."""
        question = self._question(Talk(transcript), reference, range(len(transcript)))
        return question.demonstration(self.predict, write_segments(gold, question.lines, question.labels))

    def _question(self, talk: Talk, reference: Reference, lines: range) -> Question:
        labels, linked = Labels(reference), "items" in self.predict.signature.input_fields
        starts = range(0, len(lines), LINES_A_SEGMENT)
        typical = Segmentation.from_starts(starts, [OFF_LIST] * len(starts), len(lines))
        return Question(
            inputs=({"items": show_items(reference, labels)} if linked else {})
            | {"transcript": talk.show(lines)},
            lines=lines,
            labels=labels,
            read=lambda values: read_segments(values, lines, labels if linked else None),
            guess=write_segments(typical, lines, labels),
        )
