"""Getting one reply from a server: rate limits, retries and fallbacks, all inside the budget."""

import os
import random
import threading
import time
from functools import lru_cache
from weakref import WeakKeyDictionary

from dspy import lm15

from posr_dspy.core.errors import ModelError
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.lm.facts import look_up
from posr_dspy.lm.outage import Outage
from posr_dspy.lm.pace import Pace
from posr_dspy.lm.router import FilteredError, Router, UnreadableError
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.lm.tokens import OTHER_TOKENIZERS, Body, request_tokens
from posr_dspy.lm.usage import Reply

RETRIES = 4
RETRIES_BEFORE_FALLBACK = 1
TIMEOUT = 300.0
FIRST_WAIT = 1.0
LONGEST_WAIT = 120.0

_TRANSIENT = (lm15.RateLimitError, lm15.ServerError, lm15.TimeoutError, lm15.TransportError)
_ADVICE = {
    lm15.AuthError: "got no key, or refused it. Set the provider's variable, such as OPENAI_API_KEY",
    lm15.BillingError: "is out of credit. Check the account with the provider",
    lm15.RateLimitError: "kept refusing calls as too many. Use fewer --workers, or set rpm in --lm-config",
    lm15.UnsupportedModelError: "was not found. Check its name, and --api-base, which often ends in /v1",
    lm15.TimeoutError: "did not answer in time. Raise --timeout, or use fewer --workers",
    lm15.TransportError: "could not be reached. Check --api-base, and that the server is running",
    lm15.ServerError: "kept failing. Run the same command again later",
    UnreadableError: "replied in another provider's form. Start its name with its own, such as mistral/",
    Exception: "refused the request. Set LITELLM_LOG=DEBUG to see why; that log shows the prompt",
}
_opening = threading.Lock()


class Client:
    """One model with its fallbacks. Threads share it, and with it the connections and rate limits."""

    def __init__(self, settings: ModelSettings) -> None:
        self._name = settings.name
        self._routing = settings.deployments.routing
        self._groups = {name: _Group(name, settings) for name in self._routing.reachable(settings.name)}
        own = self._groups[settings.name].facts
        self.facts = min(own, key=lambda facts: facts.context_tokens or float("inf"))
        self.is_priced = all(facts.price for group in self._groups.values() for facts in group.facts)

    def send(self, body: Body, budget: Budget) -> Reply:
        names, failures = [self._name], []
        for name in names:
            try:
                return self._groups[name].send(body, budget)
            except lm15.LM15Error as failure:
                failures.append(failure)
                others = self._routing.after(name, too_long=isinstance(failure, lm15.ContextLengthError))
                names += [other for other in others if other not in names]
        if any(isinstance(failure, lm15.ContextLengthError) for failure in failures):
            raise ContextError(f"The prompt is too long for {self._name}. Use a model with a longer context.")
        if isinstance(failures[0], FilteredError):
            # This concerns one lesson, as a bad reply does, and must not stop the others.
            raise ReplyError("the provider's content filter refused the prompt")
        advice = next(text for kind, text in _ADVICE.items() if isinstance(failures[0], kind))
        also = " Its fallbacks failed too." if len(failures) > 1 else ""
        raise ModelError(f"The model {self._name} {advice}.{also}")


class _Group:
    """The deployments under one name."""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        entries, routing = settings.deployments.group(name), settings.deployments.routing
        self.facts = [look_up(entry, settings) for entry in entries]
        usual = RETRIES_BEFORE_FALLBACK if routing.after(name, too_long=False) else RETRIES
        self._retries = next(n for n in (settings.retries, routing.num_retries, usual) if n is not None)
        self._requests = Pace([facts.rpm for facts in self.facts])
        self._tokens = Pace([facts.tpm for facts in self.facts])
        self._surcharge = 1.0
        # A budget stands for one job. The next job tries afresh, since the fault may have been mended.
        self._outages: WeakKeyDictionary[Budget, Outage] = WeakKeyDictionary()
        if settings.is_live:
            timeout = settings.timeout or routing.timeout or routing.request_timeout or TIMEOUT
            self._router = Router(entries, self.facts, timeout)

    def send(self, body: Body, budget: Budget) -> Reply:
        outage, retry = self._outages.setdefault(budget, Outage()), 0
        while True:
            outage.check()
            try:
                reply = self._attempt(body, budget)
            except lm15.LM15Error as failure:
                if retry == self._retries or not isinstance(failure, _TRANSIENT):
                    outage.record(failure)
                    raise
                backoff = FIRST_WAIT * 2 ** min(retry, 10) * random.uniform(0.5, 1)
                time.sleep(min(max(failure.retry_after or 0, backoff), LONGEST_WAIT))
                retry += 1
            else:
                outage.record(None)
                return reply

    def _attempt(self, body: Body, budget: Budget) -> Reply:
        tokens, longest = request_tokens(body), body.get("max_tokens") or body["max_completion_tokens"]
        self._requests.wait(1)
        self._tokens.wait(tokens)
        bound = max(facts.cost(tokens * OTHER_TOKENIZERS, longest) or 0.0 for facts in self.facts)
        while not budget.reserve(reserved := bound * self._surcharge):
            time.sleep(0.05)
        # Until the server says otherwise, it may have done the work and billed it.
        cost = reserved
        try:
            reply = self._router.complete(body)
            cost = reply.usage.cost or 0.0
        except lm15.LM15Error as failure:
            cost = reserved if isinstance(failure, lm15.TimeoutError | UnreadableError) else 0.0
            raise
        finally:
            # A server that once bills past the bound, as for hidden thinking, is expected to do so again.
            self._surcharge = max(self._surcharge, cost / bound if bound else 0)
            budget.settle(reserved, cost)
        return reply


def open_client(settings: ModelSettings) -> Client:
    """The process's one client for these settings. A key that is corrected in a notebook gets a new one."""
    keys = tuple(os.environ[name] for name in os.environ if "KEY" in name)
    with _opening:
        return _open_client(settings.model_dump_json(), settings.fingerprint, keys)


@lru_cache(maxsize=16)
def _open_client(settings: str, *_environment: object) -> Client:
    return Client(ModelSettings.model_validate_json(settings))
