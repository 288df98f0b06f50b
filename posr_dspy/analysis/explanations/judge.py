"""A language model's view of whether a message would help a student who saw nothing else."""

from collections.abc import Sequence
from typing import NamedTuple

import dspy

from posr_dspy.analysis.concurrently import concurrently
from posr_dspy.analysis.explanations.messages import Message
from posr_dspy.lm.adapter import StrictAdapter
from posr_dspy.lm.errors import ContextError, ReplyError


class StandsAlone(dspy.Signature):
    """A tutor wrote this message to one student. Decide whether it could be shown unchanged to another
    student who is stuck on the same problem and has seen none of the conversation.

    It can if it is about this problem, is correct, explains a step or an idea, and leans on nothing
    said or drawn earlier. It cannot if it names anybody in the lesson or answers one student's slip."""

    problem: str = dspy.InputField()
    message: str = dspy.InputField()
    reason: str = dspy.OutputField(desc="one short sentence")
    stands_alone: bool = dspy.OutputField()


class Judgement(NamedTuple):
    stands_alone: bool
    reason: str


class StandaloneJudge(dspy.Module):
    """The prediction has `stands_alone` and `reason`."""

    def __init__(self) -> None:
        super().__init__()
        self.predict = dspy.Predict(StandsAlone)

    def forward(self, problem: str, message: str) -> dspy.Prediction:
        typical = {"reason": "It works through a step of this problem in full.", "stands_alone": True}
        with dspy.context(adapter=StrictAdapter(lambda values: None, {}, typical)):
            return self.predict(problem=problem, message=message)


def judge_messages(messages: Sequence[Message], judge: dspy.Module | None = None) -> dict[Message, Judgement]:
    """Ask the model in scope. A message that gets no usable reply is left out, and not counted as a no."""
    module = judge or StandaloneJudge()

    def ask(message: Message) -> Judgement | None:
        try:
            verdict = module(
                problem=message.problem.text if message.problem else "unknown", message=message.text
            )
        except (ReplyError, ContextError):
            return None
        return Judgement(verdict.stands_alone, verdict.reason)

    answers = zip(messages, concurrently(ask, messages), strict=True)
    return {message: judgement for message, judgement in answers if judgement}
