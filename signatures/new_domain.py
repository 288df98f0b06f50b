"""A template for another kind of talk: here, support calls linked to help articles.

Copy it and rewrite the docstrings and descriptions. Keep the fields' names and types, by which each
method finds its own class, and the labels off-list and informal. You may delete the classes that you
do not need, and add text outputs, such as `reasoning`, before the answer.

posr run calls/ --agenda articles.txt --method joint --signature signatures/new_domain.py ...
"""

import dspy

from posr_dspy.methods.lm.answers import Span, Start


class ForJoint(dspy.Signature):
    """Divide this support call into consecutive segments, one for each issue. Label a segment with the id
    of the help article that covers its issue, off-list if none does, or informal for greetings and holds."""

    items: str = dspy.InputField(desc="the help articles, each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    reasoning: str = dspy.OutputField(desc="the caller's issues, in a few words each")
    segments: list[Start] = dspy.OutputField(
        desc="each one's first line and label, from the first line shown"
    )


class ForReview(dspy.Signature):
    """Correct this draft division of a support call into issues. Label a segment with the id of the help
    article that covers its issue, off-list if none does, or informal for greetings and holds."""

    items: str = dspy.InputField(desc="the help articles, each with its id in brackets")
    excerpts: str = dspy.InputField(desc="numbered lines, some skipped; [draft: LABEL] starts a segment")
    segments: list[Start] = dspy.OutputField(
        desc="each one's first line and label, from the first line shown"
    )


class ForSegmenter(dspy.Signature):
    """Find every stretch of this support call that deals with one issue. Leave out greetings and holds."""

    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    spans: list[Span] = dspy.OutputField(desc="each stretch's first and last line, in order")


class ForRetriever(dspy.Signature):
    """Label this part of a support call with the id of the help article that covers its issue, off-list
    if none does, or informal if it deals with no issue."""

    items: str = dspy.InputField(desc="the help articles, each with its id in brackets")
    transcript: str = dspy.InputField(desc="numbered lines; the speaker is named where it changes")
    label: str = dspy.OutputField()
