"""litellm's YAML configuration: the parts of it that concern a client."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError, field_validator

from posr_dspy.core.errors import InputError


class Entry(BaseModel, frozen=True):
    """One deployment. Several may share a `model_name`, and calls are then spread over them."""

    model_name: str
    litellm_params: dict[str, Any] = Field(repr=False)
    model_info: dict[str, Any] = Field(default_factory=dict)

    @field_validator("litellm_params")
    @classmethod
    def _names_a_model(cls, params: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(params.get("model"), str):
            raise ValueError("it needs a model")
        return params


class Routing(BaseModel, frozen=True):
    """What is read of `router_settings` and `litellm_settings`."""

    fallbacks: list[dict[str, list[str]]] = Field(default_factory=list)
    context_window_fallbacks: list[dict[str, list[str]]] = Field(default_factory=list)
    default_fallbacks: list[str] = Field(default_factory=list)
    model_group_alias: dict[str, str] = Field(default_factory=dict)
    num_retries: int | None = Field(default=None, ge=0)
    timeout: float | None = Field(default=None, gt=0)
    request_timeout: float | None = Field(default=None, gt=0)

    def after(self, name: str, too_long: bool) -> list[str]:
        """The models to try, in order, when `name` has failed."""
        for rules in ([self.context_window_fallbacks] if too_long else []) + [self.fallbacks]:
            for key in (name, self.model_group_alias.get(name, name), "*"):
                if found := [other for rule in rules for other in rule.get(key, [])]:
                    return found
        return [other for other in self.default_fallbacks if other != name]

    def reachable(self, name: str) -> list[str]:
        """`name`, and every model that it could fall back on."""
        names = [name]
        for known in names:
            others = dict.fromkeys(self.after(known, too_long=False) + self.after(known, too_long=True))
            names += [other for other in others if other not in names]
        return names


class Config(BaseModel, frozen=True):
    model_list: list[Entry] = Field(min_length=1)
    router_settings: Routing | None = None
    litellm_settings: Routing | None = None

    @property
    def routing(self) -> Routing:
        """litellm takes these settings under either heading."""
        parts = [part for part in (self.litellm_settings, self.router_settings) if part]
        return Routing(**{k: v for part in parts for k, v in part.model_dump(exclude_defaults=True).items()})

    def group(self, name: str) -> list[Entry]:
        name = self.routing.model_group_alias.get(name, name)
        return [entry for entry in self.model_list if entry.model_name == name]


def read_config(path: str | Path) -> Config:
    import yaml

    remedy = "Write a model_list as docs/language-models.md shows"
    # The libraries' own messages quote the file, which may hold a key.
    try:
        return Config.model_validate(yaml.safe_load(Path(path).read_bytes()))
    except OSError as error:
        raise InputError.at(path, str(error.strerror), "Check the path after --lm-config") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError.at(
            path, "this is not YAML", remedy, f"line {mark.line + 1}" if mark else ""
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError.at(path, first["msg"], remedy, ".".join(map(str, first["loc"]))) from None
