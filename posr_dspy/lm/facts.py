"""What is known of a model without asking it: from the settings, the configuration, then litellm's table."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, NonNegativeFloat, PositiveInt, ValidationError

from posr_dspy.core.errors import UsageError
from posr_dspy.lm.config import Entry
from posr_dspy.lm.library import load_litellm
from posr_dspy.lm.settings import ModelSettings, endpoint_in_environment, from_environment

REPLY_TOKENS = 4096
THINKING_REPLY_TOKENS = 16384
# Ollama drops the start of a long prompt without a word, so its context is never left unknown.
# Its own API lets us ask for a size; its OpenAI-like one, on the same port, has the default.
OLLAMA_CONTEXT = 8192
OLLAMA_DEFAULT_CONTEXT = 4096
OLLAMA_PORT = ":11434"


class _Listed(BaseModel):
    """litellm's names for the facts."""

    input_cost_per_token: NonNegativeFloat | None = None
    output_cost_per_token: NonNegativeFloat | None = None
    max_input_tokens: PositiveInt | None = None
    max_output_tokens: PositiveInt | None = None
    max_tokens: PositiveInt | None = None
    temperature: NonNegativeFloat | None = None
    num_ctx: PositiveInt | None = None
    supports_reasoning: bool | None = None
    supports_response_schema: bool | None = None
    rpm: PositiveInt | None = None
    tpm: PositiveInt | None = None


@dataclass(frozen=True)
class Facts:
    """About one deployment. `model` has no provider prefix, and `price` is per token."""

    model: str
    provider: str
    endpoint: str | None
    price: tuple[float, float] | None
    context_tokens: int | None
    reply_tokens: int
    thinks: bool
    temperature: float | None
    takes_schema: bool
    rpm: int | None
    tpm: int | None

    def cost(self, input_tokens: float, output_tokens: float) -> float | None:
        return self.price and input_tokens * self.price[0] + output_tokens * self.price[1]


def look_up(entry: Entry, settings: ModelSettings) -> Facts:
    params = {key: from_environment(value) for key, value in entry.litellm_params.items()}
    model, provider = _split_name(entry)
    endpoint = str(params.get("api_base") or endpoint_in_environment(entry) or "")
    try:
        listed = _Listed.model_validate(
            _table_row(model, provider) | entry.model_info | {"max_tokens": None} | params
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"In the model {entry.model_name}, {first['loc'][0]}: {first['msg']}.") from None

    price = None
    if settings.price:
        price = (settings.price[0] / 1e6, settings.price[1] / 1e6)
    elif listed.input_cost_per_token is not None and listed.output_cost_per_token is not None:
        price = (listed.input_cost_per_token, listed.output_cost_per_token)

    context = settings.context_tokens or listed.num_ctx or listed.max_input_tokens
    if provider.startswith("ollama") and not (settings.context_tokens or listed.num_ctx):
        context = min(context or OLLAMA_CONTEXT, entry.model_info.get("max_input_tokens", OLLAMA_CONTEXT))
    elif OLLAMA_PORT in endpoint:
        context = context or OLLAMA_DEFAULT_CONTEXT

    thinks = bool(listed.supports_reasoning)
    limits = [
        THINKING_REPLY_TOKENS if thinks else REPLY_TOKENS,
        listed.max_output_tokens,
        context and context // 4,
    ]
    # llama.cpp, Ollama and vLLM all take a schema, and their models are in no table.
    self_hosted = bool(endpoint) or provider.startswith("ollama")
    schema = listed.supports_response_schema
    return Facts(
        model=model,
        provider=provider,
        endpoint=endpoint or None,
        price=price,
        context_tokens=context,
        reply_tokens=settings.reply_tokens or listed.max_tokens or min(limit for limit in limits if limit),
        thinks=thinks,
        # Models that think refuse a temperature of 0.
        temperature=listed.temperature if thinks else listed.temperature or 0.0,
        takes_schema=self_hosted if schema is None else schema,
        rpm=listed.rpm,
        tpm=listed.tpm,
    )


def _split_name(entry: Entry) -> tuple[str, str]:
    litellm = load_litellm()
    name = entry.litellm_params["model"]
    prefix, _, rest = name.partition("/")
    if provider := entry.litellm_params.get("custom_llm_provider"):
        return name.removeprefix(f"{provider}/"), provider
    if rest and prefix in litellm.provider_list:
        return rest, prefix
    try:
        model, provider, *_ = litellm.get_llm_provider(name)
    except litellm.BadRequestError:
        if entry.litellm_params.get("api_base"):
            return name, "openai"
        raise UsageError(
            f"litellm knows no provider for the model {name!r}. "
            "Write it as PROVIDER/MODEL, such as openai/gpt-4o-mini or ollama_chat/qwen3."
        ) from None
    return model, provider


def _table_row(model: str, provider: str) -> dict[str, Any]:
    """Read the table directly: `litellm.get_model_info` contacts the server for some providers."""
    table = load_litellm().model_cost
    row = table.get(f"{provider}/{model}") or table.get(model, {})
    if not str(row.get("litellm_provider")).startswith(provider):
        return {}
    # The table's rate limits are one account tier's, not the user's.
    return {key: value for key, value in row.items() if key not in ("rpm", "tpm")}
