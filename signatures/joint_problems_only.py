"""The paper's first joint wording: list only the discussions of problems. What is left is informal.

posr run ... --method joint --signature signatures/joint_problems_only.py
"""

import dspy

from posr_dspy.methods.lm.answers import Discussion


class FindAndLinkProblems(dspy.Signature):
    """Find every stretch of this tutoring lesson in which a problem is discussed. A stretch never holds
    more than one problem. Label it with that problem's id on the worksheet, or with off-list if the
    worksheet does not have it."""

    items: str = dspy.InputField(desc="the worksheet's problems, each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    discussions: list[Discussion] = dspy.OutputField(desc="each stretch's first line, last line and label")
