"""`joint`: a language model segments and links the whole transcript in one call."""

import dspy

from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Method
from posr_dspy.methods.lm.answers import Labels, Start, read_segments, write_segments
from posr_dspy.methods.lm.asking import Question, typical_segments
from posr_dspy.methods.lm.prompt_text import Talk, show_items
from posr_dspy.methods.lm.windows import in_windows
from posr_dspy.methods.lm.wording import JOINT, Source, predictor


class SegmentAndLink(dspy.Signature):
    """Divide the transcript of a {event} into consecutive segments, and give each one of these labels:
    {labels}
    {boundaries}"""

    items: str = dspy.InputField(desc="each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    segments: list[Start] = dspy.OutputField(
        desc="each one's first line and label (an id, off-list or informal), from the first line shown"
    )


class Joint(Method):
    def __init__(self, domain: Domain = "lesson", signature: Source = None) -> None:
        super().__init__()
        self.predict = predictor(JOINT, SegmentAndLink, domain, signature)

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        talk = Talk(transcript)
        segmentation = in_windows(
            transcript,
            range(len(transcript)),
            lambda lines: _question(talk, reference, lines).ask(self.predict),
        )
        return dspy.Prediction(segmentation=segmentation)

    def demonstration(self, transcript: Transcript, reference: Reference, gold: Segmentation) -> dspy.Example:
        """What `predict` would be asked, with the right answer."""
        question = _question(Talk(transcript), reference, range(len(transcript)))
        return question.demonstration(self.predict, write_segments(gold, question.lines, question.labels))


def _question(talk: Talk, reference: Reference, lines: range) -> Question:
    labels = Labels(reference)
    return Question(
        inputs={"items": show_items(reference, labels), "transcript": talk.show(lines)},
        lines=lines,
        labels=labels,
        read=lambda values: read_segments(values, lines, labels),
        guess=write_segments(typical_segments(lines), lines, labels),
    )
