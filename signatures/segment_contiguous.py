"""The paper's second segmentation wording: segments cover everything, other talk included.

posr run ... --method lm+tfidf --signature signatures/segment_contiguous.py
"""

import dspy


class CoverTranscript(dspy.Signature):
    """Divide this tutoring lesson into consecutive segments that leave no line out. Each is of one of
    two kinds: work on exactly one problem, or anything else, such as the welcome, small talk and the
    goodbye. Talk of the second kind that runs on unbroken is a single segment."""

    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    starts: list[int] = dspy.OutputField(desc="each segment's first line, in order")
