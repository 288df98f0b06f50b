"""What the published method left out: whether a message is about the problem, tells, and was taken up."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from posr_dspy.analysis.explanations.messages import Message
from posr_dspy.core.words import words
from posr_dspy.methods.lsa.space import Matrix, Space
from posr_dspy.methods.lsa.terms import stems

FEWEST_WORDS = 8
READ_OUT = 1 / 3
"""The share of word pairs that a reading keeps, after the slips of captions and of OCR."""
ON_TOPIC = 0.3
"""A cosine that counts as fully relevant. Going higher takes reading the problem out, not explaining it."""

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_ASKS = re.compile(
    r"\?|_|(?:\.\.|…|=)$"  # A blank, or a sentence left for the student to finish, asks too.
    r"|^(?:(?:so|now|and|but|then|ok|okay)\W+)*(?:how|what|why|which|who|(?:can|could|do) you|tell me)\b",
    re.IGNORECASE,
)
_LOST = re.compile(
    r"\b(?:(?:do ?n[o']?t|did ?n[o']?t|not) (?:really |quite )?(?:get|understand|know|see|follow|sure)"
    r"|(?:does ?n[o']?t|not) make sense|makes no sense|idk"
    r"|(?:i'?m|am|still) (?:\w+ )?(?:confused|lost|stuck))\b"
)
_TAKEN_UP = re.compile(
    r"\b(?:oh+|ah+|thanks?|i see|i understand|i get it|got it|makes (?:more )?sense|you(?:'re| are) right)\b"
)


def could_explain(message: Message) -> bool:
    """A scrap such as "Number 17.", or the problem read aloud, looks like a solution but explains nothing."""
    problem = message.problem.text if message.problem else ""
    if "=" in message.text and "=" not in problem:
        return True  # A worked step may well be short, or borrow the problem's words.
    pairs = list(pairwise(words(message.text)))
    in_problem = set(pairwise(words(problem)))
    is_read_out = sum(pair in in_problem for pair in pairs) > READ_OUT * len(pairs)
    return len(message.text.split()) >= FEWEST_WORDS and not is_read_out


def relevance(messages: Sequence[Message]) -> Matrix:
    """From 0 to 1, by the TF-IDF cosine of each message with the text of its problem."""
    problems = [message.problem.text if message.problem else "" for message in messages]
    distinct = {text: stems(text) for text in problems}
    bags = [stems(message.text) for message in messages]
    if not any(bags):
        return np.zeros(len(messages))
    space = Space([*bags, *distinct.values()], None)
    row_of = {text: row for row, text in enumerate(distinct, len(bags))}
    products = space.documents[: len(bags)].multiply(space.documents[[row_of[text] for text in problems]])
    cosines: Matrix = np.asarray(products.sum(axis=1)).ravel()
    return np.minimum(cosines / ON_TOPIC, 1)


def statement_share(text: str) -> float:
    """The share of a message's words that are outside questions. An explanation tells; it does not ask."""
    told = [sentence for sentence in _SENTENCE_END.split(text) if not _ASKS.search(sentence)]
    return sum(len(sentence.split()) for sentence in told) / len(text.split())


def uptake(reply: str) -> int:
    """1 if the student's reply shows understanding or thanks, -1 if confusion, and otherwise 0."""
    reply = reply.lower().replace("’", "'")
    # Later in a long reply, an "oh" is about the student's own thought.
    opening = " ".join(reply.split()[:12])
    return -1 if _LOST.search(reply) else 1 if _TAKEN_UP.search(opening) else 0
