"""Any segmenter followed by any retriever."""

from collections.abc import Sequence

import dspy

from posr_dspy.core.errors import UsageError
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import Method, Retriever, Segmenter


class Pipeline(Method):
    """With no segmenter this is `gold+RETRIEVER`, and the evaluator passes the labelled `starts`."""

    def __init__(self, segmenter: Segmenter | None, retriever: Retriever) -> None:
        super().__init__()
        self.segmenter = segmenter
        self.retriever = retriever

    def forward(
        self, transcript: Transcript, reference: Reference, starts: Sequence[int] | None = None
    ) -> dspy.Prediction:
        if starts is None:
            if self.segmenter is None:
                raise UsageError("The gold segmenter needs labels, so it works in eval and compile only.")
            starts = self.segmenter(transcript=transcript, reference=reference).starts
        links = self.retriever(transcript=transcript, reference=reference, starts=starts).links
        return dspy.Prediction(segmentation=Segmentation.from_starts(starts, links, len(transcript)))
