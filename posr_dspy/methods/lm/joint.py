"""`joint`: a language model segments and links the whole transcript in one call."""

import dspy

from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Method
from posr_dspy.methods.lm.answers import Start
from posr_dspy.methods.lm.whole import WholeTranscript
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


class Joint(WholeTranscript, Method):
    def __init__(self, domain: Domain = "lesson", signature: Source = None) -> None:
        super().__init__()
        self.predict = predictor(JOINT, SegmentAndLink, domain, signature)

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        return dspy.Prediction(segmentation=self.divide(transcript, reference))
