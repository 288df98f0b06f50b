"""Reading a chat completion, from a server or from a batch file."""

from pydantic import BaseModel, NonNegativeInt

from posr_dspy.lm.facts import Facts
from posr_dspy.lm.tokens import Body, count_tokens, request_tokens
from posr_dspy.lm.usage import Reply, Usage


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: NonNegativeInt = 0
    completion_tokens: NonNegativeInt = 0


class Completion(BaseModel):
    choices: list[_Choice]
    usage: _Tokens | None = None

    def reply(self, body: Body, facts: Facts, price_share: float = 1.0) -> Reply:
        choice = self.choices[0] if self.choices else _Choice(message=_Message())
        text = (choice.message.content or "").encode(errors="replace").decode()
        # A server that reports no usage must not look free.
        reported = self.usage or _Tokens()
        sent = reported.prompt_tokens or request_tokens(body)
        received = reported.completion_tokens or count_tokens(text)
        cost = facts.cost(sent * price_share, received * price_share)
        return Reply(
            text=text,
            cut_off=choice.finish_reason in ("length", "content_filter"),
            usage=Usage(calls=1, input_tokens=sent, output_tokens=received, cost=cost, paid=cost),
        )
