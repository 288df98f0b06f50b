"""One attempt at one call, through litellm's router, which spreads calls over a model's deployments."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import httpx
from dspy import lm15
from dspy.clients.engines.litellm_errors import to_lm15_error
from pydantic import ValidationError

from posr_dspy.core.errors import UsageError
from posr_dspy.lm.completion import Completion
from posr_dspy.lm.config import Entry
from posr_dspy.lm.facts import Facts
from posr_dspy.lm.library import load_litellm
from posr_dspy.lm.settings import from_environment
from posr_dspy.lm.tokens import Body
from posr_dspy.lm.usage import Reply


class FilteredError(lm15.InvalidRequestError):
    """A prompt that the provider's content filter refused."""


class UnreadableError(lm15.ProviderError):
    """The server did the work, but answered in a form that litellm does not expect of this provider."""


class Router:
    """Serves the deployments that share one `model_name`. Failures are raised as DSPy's lm15 errors."""

    def __init__(self, entries: Sequence[Entry], facts: Sequence[Facts], timeout: float) -> None:
        self._name = entries[0].model_name
        self._refuses_schemas = False
        self._facts = {f"posr-{number}": known for number, known in enumerate(facts)}
        deployments = [
            {
                "model_name": self._name,
                "litellm_params": _parameters(entry, known),
                "model_info": {"id": name},
            }
            for entry, (name, known) in zip(entries, self._facts.items(), strict=True)
        ]
        # Retries and fallbacks made inside the router would escape the budget, so the client makes them.
        self._router = load_litellm().Router(
            deployments,
            num_retries=0,
            timeout=timeout,
            disable_cooldowns=True,
            default_litellm_params={"drop_params": True},
        )

    def complete(self, body: Body) -> Reply:
        if self._refuses_schemas:
            body = {key: value for key, value in body.items() if key != "response_format"}
        try:
            raw = self._router.completion(**body | {"model": self._name})
        except Exception as error:
            if "response_format" in body and _is_about_the_schema(error):
                self._refuses_schemas = True  # The prompt shows the form of the reply too.
                return self.complete(body)
            raise _classify(error) from None
        facts = self._facts[raw._hidden_params["model_id"]]
        return Completion.model_validate(raw, from_attributes=True).reply(body, facts)


def _parameters(entry: Entry, facts: Facts) -> dict[str, Any]:
    params = {key: from_environment(value) for key, value in entry.litellm_params.items()}
    for key, value in entry.litellm_params.items():
        if value is not None and params[key] is None:
            variable = value.removeprefix("os.environ/")
            raise UsageError(
                f"The model {entry.model_name} takes its {key} from {variable}. Set that variable."
            )
    # The request itself carries the length of the reply, under the name that the model takes.
    params.pop("max_tokens", None)
    params |= {"model": f"{facts.provider}/{facts.model}", "num_retries": 0, "max_retries": 0}
    if facts.provider.startswith("ollama"):
        params["num_ctx"] = facts.context_tokens
    if facts.provider == "openai" and not (params.get("api_key") or os.environ.get("OPENAI_API_KEY")):
        if not facts.endpoint:
            raise UsageError(f"The model {entry.model_name} needs a key. Set OPENAI_API_KEY.")
        # Local servers need no key, but OpenAI's client does not start without one.
        params["api_key"] = "none"
    return params


def _is_about_the_schema(error: Exception) -> bool:
    refused = getattr(error, "status_code", None) in (400, 422)
    return refused and any(word in str(error) for word in ("response_format", "json_schema"))


def _classify(error: Exception) -> Exception:
    # litellm reports a refused connection, and a reply that it cannot read, as the server's own error.
    if any(isinstance(cause, httpx.ConnectError | httpx.ConnectTimeout) for cause in _causes(error)):
        known = lm15.TransportError("")
    elif any(isinstance(cause, ValidationError) for cause in _causes(error)):
        known = UnreadableError("")
    elif isinstance(error, load_litellm().ContentPolicyViolationError):
        known = FilteredError("")
    else:
        known = to_lm15_error(error)
    result: Exception = known if isinstance(known, lm15.LM15Error) else lm15.ProviderError("")
    return result


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__context__
