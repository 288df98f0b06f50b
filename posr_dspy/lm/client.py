"""Sending one request through litellm's router, with retries, inside the budget."""

import random
import threading
import time
from functools import lru_cache
from typing import Any

from dspy import lm15
from dspy.clients.engines.litellm_errors import to_lm15_error

from posr_dspy.core.errors import ModelError, UsageError
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.completion import Completion
from posr_dspy.lm.errors import ContextError
from posr_dspy.lm.facts import look_up
from posr_dspy.lm.library import load_litellm
from posr_dspy.lm.pace import Pace
from posr_dspy.lm.settings import ModelSettings, from_environment
from posr_dspy.lm.tokens import OTHER_TOKENIZERS, Body, request_tokens
from posr_dspy.lm.usage import Reply

RETRIES = 4
TIMEOUT = 300.0
FIRST_WAIT = 1.0
LONGEST_WAIT = 120.0

_TRANSIENT = (lm15.RateLimitError, lm15.ServerError, lm15.TimeoutError, lm15.TransportError)
_ADVICE = {
    lm15.ContextLengthError: "found the prompt too long. Use a model with a longer context",
    lm15.AuthError: "got no key, or refused it. Set the provider's variable, such as OPENAI_API_KEY",
    lm15.BillingError: "is out of credit. Check the account with the provider",
    lm15.RateLimitError: "kept refusing calls as too many. Use fewer --workers, or set rpm in --lm-config",
    lm15.UnsupportedModelError: "was not found. Check its name, and --api-base, which often ends in /v1",
    lm15.TimeoutError: "did not answer in time. Raise --timeout, or use fewer --workers",
    lm15.TransportError: "could not be reached. Check --api-base, and that the server is running",
    lm15.ServerError: "kept failing. Run the same command again later",
    Exception: "refused the request. Set LITELLM_LOG=DEBUG to see why; that log shows the prompt",
}
_opening = threading.Lock()


class Client:
    """One model with its fallbacks. Threads share it, and with it the connections and rate limits."""

    def __init__(self, settings: ModelSettings) -> None:
        config = settings.deployments
        self._name = settings.name
        self._routing = routing = config.routing
        self._entries = config.reachable(settings.name)
        self._retries = next(n for n in (settings.retries, routing.num_retries, RETRIES) if n is not None)
        self._timeout = settings.timeout or routing.timeout or routing.request_timeout or TIMEOUT
        self._reachable = [look_up(entry, settings) for entry in self._entries]
        group = self._reachable[: len(config.group(settings.name))]
        self.facts = min(group, key=lambda facts: facts.context_tokens or float("inf"))
        self.is_priced = all(facts.price for facts in self._reachable)
        self._requests = _pace([facts.rpm for facts in group])
        self._tokens = _pace([facts.tpm for facts in group])
        if settings.is_live:
            self._router = self._open_router()

    def send(self, body: Body, budget: Budget) -> Reply:
        tokens = request_tokens(body)
        longest = body.get("max_tokens") or body["max_completion_tokens"]
        most = max(facts.cost(tokens * OTHER_TOKENIZERS, longest) or 0.0 for facts in self._reachable)
        attempt = 0
        while True:
            if self._requests:
                self._requests.wait(1)
            if self._tokens:
                self._tokens.wait(tokens)
            while not budget.reserve(most):
                time.sleep(0.05)
            # Unless the server says otherwise, it may have done the work and billed it.
            cost = most
            try:
                reply = self._complete(body)
                cost = reply.usage.cost or 0.0
                return reply
            except lm15.LM15Error as error:
                failure = error
                cost = most if isinstance(error, lm15.TimeoutError) else 0.0
            finally:
                budget.settle(most, cost)
            if attempt == self._retries or not isinstance(failure, _TRANSIENT):
                raise self._explain(failure)
            backoff = FIRST_WAIT * 2**attempt * random.uniform(0.5, 1)
            time.sleep(min(max(failure.retry_after or 0, backoff), LONGEST_WAIT))
            attempt += 1

    def _complete(self, body: Body) -> Reply:
        try:
            raw = self._router.completion(**body | {"model": self._entries[0].model_name})
        except Exception as error:
            known = to_lm15_error(error)
            raise known if isinstance(known, lm15.LM15Error) else lm15.ProviderError("") from None
        facts = self._reachable[int(raw._hidden_params["model_id"].removeprefix("posr-"))]
        return Completion.model_validate(raw, from_attributes=True).reply(body, facts)

    def _explain(self, failure: Any) -> ModelError:
        advice = next(text for kind, text in _ADVICE.items() if isinstance(failure, kind))
        kind = ContextError if isinstance(failure, lm15.ContextLengthError) else ModelError
        return kind(f"The model {self._name} {advice}.")

    def _open_router(self) -> Any:
        deployments = []
        for number, (entry, facts) in enumerate(zip(self._entries, self._reachable, strict=True)):
            for value in entry.litellm_params.values():
                if value is not None and from_environment(value) is None:
                    raise UsageError(f"The model {entry.model_name} needs {value}. Set that variable.")
            params = {key: from_environment(value) for key, value in entry.litellm_params.items()}
            params |= {"model": f"{facts.provider}/{facts.model}", "num_retries": 0, "max_retries": 0}
            if facts.provider.startswith("ollama"):
                params["num_ctx"] = facts.context_tokens
            if facts.provider == "openai" and not (params.get("api_key") or _openai_key()):
                if not facts.endpoint:
                    raise UsageError(f"The model {entry.model_name} needs a key. Set OPENAI_API_KEY.")
                # Local servers need no key, but OpenAI's client does not start without one.
                params["api_key"] = "none"
            deployments.append(
                {
                    "model_name": entry.model_name,
                    "litellm_params": params,
                    "model_info": {"id": f"posr-{number}"},
                }
            )
        rules = self._routing.model_dump(exclude={"num_retries", "timeout", "request_timeout"})
        # Retries are made in `send`, where each is paced and counted against the budget.
        return load_litellm().Router(
            deployments,
            num_retries=0,
            timeout=self._timeout,
            disable_cooldowns=True,
            default_litellm_params={"drop_params": True},
            **{name: rule for name, rule in rules.items() if rule},
        )


def _openai_key() -> object:
    return from_environment("os.environ/OPENAI_API_KEY")


def _pace(limits: list[int | None]) -> Pace | None:
    return Pace(sum(filter(None, limits))) if all(limits) else None


def open_client(settings: ModelSettings) -> Client:
    """The process's one client for these settings."""
    with _opening:
        return _open_client(settings.model_dump_json(), settings.fingerprint)


@lru_cache(maxsize=16)
def _open_client(settings: str, _endpoints: str) -> Client:
    return Client(ModelSettings.model_validate_json(settings))
