"""Which model to use, and how. Importing this does not import litellm."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, PositiveInt, model_validator

from posr_dspy.core.errors import UsageError
from posr_dspy.lm.config import Config, Entry

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

# These decide how a server is reached or billed, and not what it answers.
_NOT_ANSWERS = re.compile("key|secret|header|credential|_token$|cost|rpm|tpm|timeout|retries|weight")


class ModelSettings(BaseModel, frozen=True, extra="forbid"):
    """A picklable value from which any thread or process can open the model.

    `name` is litellm's, such as `openai/gpt-4o-mini`, or a `model_name` in `config`. `price` is in
    dollars per million input and output tokens. What is None is looked up or given a default.
    A `replay_folder` stands in for the cache during one search and keeps unusable replies too,
    so that the search, when resumed, takes the same path.
    """

    name: str = Field(min_length=1)
    api_base: str | None = Field(default=None, repr=False)
    config: Config | None = Field(default=None, repr=False)
    price: tuple[Dollars, Dollars] | None = None
    context_tokens: PositiveInt | None = None
    reply_tokens: PositiveInt | None = None
    timeout: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    retries: int | None = Field(default=None, ge=0)
    cache: bool = True
    replay_folder: Path | None = None
    max_cost: Dollars | None = None
    dry_run: bool = False
    batch_out: Path | None = None
    batch_in: tuple[Path, ...] = ()

    @model_validator(mode="after")
    def _parts_go_together(self) -> Self:
        for name in self.deployments.routing.reachable(self.name):
            if not self.deployments.group(name):
                names = ", ".join(dict.fromkeys(entry.model_name for entry in self.deployments.model_list))
                raise UsageError(f"The configuration has no model_name {name!r}. Use one of: {names}.")
        if self.config and self.api_base:
            raise UsageError("--api-base does not go with --lm-config. Put api_base in the configuration.")
        if self.api_base and not self.api_base.startswith(("http://", "https://")):
            raise UsageError("--api-base must start with http:// or https://.")
        if self.dry_run and (self.batch_in or self.batch_out):
            raise UsageError("--dry-run does not go with batch files, which call nothing either. Choose one.")
        if self.batch_out and self.batch_out.resolve() in [path.resolve() for path in self.batch_in]:
            raise UsageError("--batch-out would overwrite the file given to --batch-in. Choose another name.")
        return self

    @property
    def is_live(self) -> bool:
        """Whether requests go to a server."""
        return not (self.dry_run or self.batch_in or self.batch_out)

    @property
    def deployments(self) -> Config:
        """The configuration, or one that holds just the named model."""
        params = {"model": self.name} | ({"api_base": self.api_base} if self.api_base else {})
        return self.config or Config(model_list=[Entry(model_name=self.name, litellm_params=params)])

    @property
    def fingerprint(self) -> str:
        """A hash of who answers: the models, their endpoints and their sampling settings. No key is in it."""
        answering = [
            {
                key: from_environment(value)
                for key, value in entry.litellm_params.items()
                if not _NOT_ANSWERS.search(key)
            }
            | {"endpoint": endpoint_in_environment(entry)}
            for name in self.deployments.routing.reachable(self.name)
            for entry in self.deployments.group(name)
        ]
        return hashlib.sha256(json.dumps(answering, sort_keys=True, default=str).encode()).hexdigest()[:16]


def from_environment(value: object) -> object:
    """litellm spells a variable's value `os.environ/NAME`."""
    if isinstance(value, str) and value.startswith("os.environ/"):
        return os.environ.get(value.removeprefix("os.environ/"))
    return value


def endpoint_in_environment(entry: Entry) -> str | None:
    """Where litellm sends an entry that has no api_base, if a variable such as OPENAI_BASE_URL says so."""
    if entry.litellm_params.get("api_base"):
        return None
    prefix, slash, _ = entry.litellm_params["model"].partition("/")
    provider = prefix.removesuffix("_chat") if slash else "anthropic" if "claude" in prefix else "openai"
    return os.environ.get(f"{provider.upper()}_BASE_URL") or os.environ.get(f"{provider.upper()}_API_BASE")
