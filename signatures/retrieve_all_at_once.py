"""The paper's first retrieval wording: one call links every segment.

posr run ... --method texttiling+lm --signature signatures/retrieve_all_at_once.py
"""

import dspy


class LinkEverySegment(dspy.Signature):
    """This tutoring lesson is already divided into segments. Label each with the id of the worksheet
    problem that it discusses, with off-list for a problem that is not on the worksheet, or with informal
    if it discusses no problem. Spoken numbers may differ from the ids, so go by content."""

    items: str = dspy.InputField(desc="the worksheet's problems, each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; [segment N] starts a segment")
    labels: list[str] = dspy.OutputField(desc="exactly one for each segment, in order")
