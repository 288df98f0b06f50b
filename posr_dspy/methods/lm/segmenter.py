"""`lm+...`: a language model finds the segments, without seeing the items."""

import dspy

from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Segmenter
from posr_dspy.methods.lm.answers import Span
from posr_dspy.methods.lm.whole import WholeTranscript
from posr_dspy.methods.lm.wording import RETRIEVING, SEGMENTING, Source, predictor


class FindDiscussions(dspy.Signature):
    """Find every stretch of this {event} in which a {item} is discussed. A stretch never holds more than
    one {item}. Leave out small talk and organisation.
    {boundaries}"""

    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    spans: list[Span] = dspy.OutputField(desc="each stretch's first and last line, in order")


class LMSegmenter(WholeTranscript, Segmenter):
    """In the `method` lm+lm, `signature` may be meant for the retriever alone."""

    def __init__(self, domain: Domain = "lesson", signature: Source = None, method: str = "lm+lm") -> None:
        super().__init__()
        partner = RETRIEVING if method == "lm+lm" else None
        self.predict = predictor(SEGMENTING, FindDiscussions, domain, signature, partner)

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        return dspy.Prediction(starts=self.divide(transcript, reference).starts)
