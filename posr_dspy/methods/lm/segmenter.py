"""`lm+...`: a language model finds the segments, without seeing the items."""

import dspy

from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Segmenter
from posr_dspy.methods.lm.answers import Labels, Span, read_segments, write_segments
from posr_dspy.methods.lm.asking import Question, typical_segments
from posr_dspy.methods.lm.prompt_text import Talk
from posr_dspy.methods.lm.windows import in_windows
from posr_dspy.methods.lm.wording import RETRIEVING, SEGMENTING, Source, predictor


class FindDiscussions(dspy.Signature):
    """Find every stretch of this {event} in which a {item} is discussed. A stretch never holds more than
    one {item}. Leave out small talk and organisation.
    {boundaries}"""

    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    spans: list[Span] = dspy.OutputField(desc="each stretch's first and last line, in order")


class LMSegmenter(Segmenter):
    """In the `method` lm+lm, `signature` may be meant for the retriever alone."""

    def __init__(self, domain: Domain = "lesson", signature: Source = None, method: str = "lm+lm") -> None:
        super().__init__()
        partner = RETRIEVING if method == "lm+lm" else None
        self.predict = predictor(SEGMENTING, FindDiscussions, domain, signature, partner)

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        talk = Talk(transcript)
        segmentation = in_windows(
            transcript,
            range(len(transcript)),
            lambda lines: _question(talk, reference, lines).ask(self.predict),
        )
        return dspy.Prediction(starts=segmentation.starts)

    def demonstration(self, transcript: Transcript, reference: Reference, gold: Segmentation) -> dspy.Example:
        """What `predict` would be asked, with the right answer."""
        question = _question(Talk(transcript), reference, range(len(transcript)))
        return question.demonstration(self.predict, write_segments(gold, question.lines, question.labels))


def _question(talk: Talk, reference: Reference, lines: range) -> Question:
    labels = Labels(reference)
    return Question(
        inputs={"transcript": talk.show(lines)},
        lines=lines,
        labels=labels,
        read=lambda values: read_segments(values, lines),
        guess=write_segments(typical_segments(lines), lines, labels),
    )
