"""The paper's third segmentation wording: look for the turns into and out of problems.

posr run ... --method lm+tfidf --signature signatures/segment_transitions.py
"""

import dspy


class FindTransitions(dspy.Signature):
    """Mark the turning points of this tutoring lesson: every line at which the tutor or a student begins
    to move to a new problem, and every line that comes straight after the work on a problem is over."""

    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    starts: list[int] = dspy.OutputField(desc="those lines, in order and each once")
