"""The language model as DSPy sees it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import dspy
from dspy import lm15
from dspy.clients.call_result import CallResult, combine
from dspy.clients.execution import finalize, prepare
from dspy.clients.lm15_boundary import request_kwargs

from posr_dspy.core.errors import UsageError
from posr_dspy.lm import batch
from posr_dspy.lm import cache as replies
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.client import open_client
from posr_dspy.lm.errors import AwaitingBatch, ContextError, ReplyError, UnansweredError
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.tokens import OTHER_TOKENIZERS, Body, count_tokens, request_tokens
from posr_dspy.lm.usage import Reply, Usage

GUESSED_REPLY = "word " * 400
"""What a dry run takes for the reply to a free-form prompt, such as an optimiser's."""


class _Meter:
    def __init__(self) -> None:
        self.usage = Usage()
        self._lock = threading.Lock()

    def add(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage


class Model(dspy.BaseLM):
    """A DSPy language model that counts its usage, keeps to a budget and has a private cache.

    It is cheap to make, so make one for each thing to be counted, such as a lesson, and give them
    all one `budget`. Copies, which optimisers make, count with the original. With `batch_out`,
    `requests` collects what is to be written to the batch file.
    """

    def __init__(self, settings: ModelSettings | str, budget: Budget | None = None) -> None:
        self.settings = settings = ModelSettings(name=settings) if isinstance(settings, str) else settings
        self.budget = budget or Budget(settings.max_cost)
        self.requests: list[Body] = []
        self._client = open_client(settings)
        self.facts = facts = self._client.facts
        self._endpoint = settings.fingerprint
        self._meter = _Meter()
        self._batch = [batch.read_batch(path) for path in reversed(settings.batch_in)]
        capped = settings.max_cost is not None or getattr(budget, "limit", None) is not None
        if capped and not self._client.is_priced:
            raise UsageError(
                f"The price of {settings.name} or of a fallback is unknown, so --max-cost cannot hold. "
                "Give --price, or input_cost_per_token and output_cost_per_token in --lm-config."
            )
        super().__init__(settings.name, temperature=facts.temperature, max_tokens=facts.reply_tokens)

    @property
    def usage(self) -> Usage:
        """Of every reply so far, unusable ones included. In a dry run, an estimate."""
        return self._meter.usage

    @property
    def supports_response_schema(self) -> bool:
        return self.facts.takes_schema

    @property
    def supported_params(self) -> set[str]:
        return {"response_format"} if self.supports_response_schema else set()

    @contextmanager
    def active(self) -> Iterator[Self]:
        """Have DSPy modules in this thread use this model."""
        # By default DSPy keeps its last 10,000 prompts in memory, twice.
        with dspy.context(lm=self, disable_history=True, max_trace_size=1000):
            yield self

    def __call__(
        self, prompt: Any = None, *, cache: bool | None = None, rollout_id: Any = None, **options: Any
    ) -> Any:
        """Answer a free-form prompt. The methods' own questions go through `adapter.py` instead."""
        call = prepare(self, prompt, options, cache=cache, rollout_id=rollout_id)
        results = []
        for sample in range(call.n):
            body, variant = self.body(call.request), (call.rollout_id, sample)
            reply = self.recall(body, variant) if call.cache else None
            if reply is None:
                reply = self.fetch(body, GUESSED_REPLY)
                if call.cache:
                    self.remember(body, variant, reply, usable=not reply.cut_off)
            if reply.cut_off:
                raise ReplyError(f"The reply of {self.model} was cut off. Raise --reply-tokens.")
            results.append(CallResult.native(_as_response(reply, self.model)))
        return finalize(self, call, combine(results, model_type="chat"))

    def __deepcopy__(self, memo: object) -> Self:
        copied: Self = self.copy()
        return copied

    def body(self, request: lm15.Request) -> Body:
        facts = self.facts
        body: Body = {"model": facts.model, **request_kwargs(request, "chat")}
        longest = body.pop("max_completion_tokens", None) or body.pop("max_tokens", facts.reply_tokens)
        # OpenAI's thinking models take only the new name, and some local servers only the old.
        return body | {"max_completion_tokens" if facts.thinks else "max_tokens": longest}

    def fetch(self, body: Body, guess: str) -> Reply:
        """Get a new reply: from the server, from a batch file, or, in a dry run, `guess`."""
        facts = self.facts
        tokens = request_tokens(body)
        if facts.context_tokens and tokens * OTHER_TOKENIZERS + facts.reply_tokens > facts.context_tokens:
            raise ContextError(
                f"A prompt of about {tokens:,} tokens and its reply do not fit the {facts.context_tokens:,} "
                f"of {self.model}. Use a model with a longer context, or correct --context-tokens."
            )
        if self.settings.is_live:
            reply = self._client.send(body, self.budget)
        elif self.settings.dry_run:
            cost = facts.cost(tokens, received := count_tokens(guess))
            usage = Usage(calls=1, input_tokens=tokens, output_tokens=received, cost=cost, paid=cost)
            reply = Reply(text=guess, usage=usage)
        else:
            reply = self._from_batch(body)
        self._meter.add(reply.usage)
        return reply

    def recall(self, body: Body, variant: object) -> Reply | None:
        """`variant` tells apart samples of one request."""
        if not self._folder:
            return None
        reply = replies.recall(self._folder, replies.request_key(self._endpoint, body, variant))
        if reply:
            self._meter.add(reply.usage)
        return reply

    def remember(self, body: Body, variant: object, reply: Reply, usable: bool = True) -> None:
        if self._folder and (usable or self.settings.replay_folder):
            replies.remember(self._folder, replies.request_key(self._endpoint, body, variant), reply)

    @property
    def _folder(self) -> Path | None:
        if not self.settings.is_live:
            return None
        return self.settings.replay_folder or (replies.cache_folder() if self.settings.cache else None)

    def _from_batch(self, body: Body) -> Reply:
        name = batch.batch_id(body)
        for results in self._batch:
            if name in results:
                return results[name].reply(body, self.facts, batch.PRICE_SHARE)
        if not self.settings.batch_out:
            raise UnansweredError(
                "The batch file has no reply to one of the requests. Use the same model, method and files "
                "as for --batch-out, or add --batch-out to write the requests that are still open."
            )
        self.requests.append(body)
        raise AwaitingBatch("The lesson waits for replies to the batch file.")


def _as_response(reply: Reply, model: str) -> lm15.Response:
    tokens = {"prompt_tokens": reply.usage.input_tokens, "completion_tokens": reply.usage.output_tokens}
    choice = {"message": {"role": "assistant", "content": reply.text}, "finish_reason": "stop"}
    return lm15.response_from_openai_chat({"choices": [choice], "usage": tokens}, model=model)
