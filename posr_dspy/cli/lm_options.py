"""The options that choose a language model, for every command that can use one."""

import argparse
import atexit
import gc
from pathlib import Path

from pydantic import ValidationError

from posr_dspy.core.errors import UsageError
from posr_dspy.lm.config import read_config
from posr_dspy.lm.settings import ModelSettings


def add_lm_options(parser: argparse.ArgumentParser, batch: bool = False) -> None:
    add = parser.add_argument_group("language model").add_argument
    add("--lm", metavar="NAME", help="send transcripts to this litellm model, such as openai/gpt-4o-mini")
    add("--api-base", metavar="URL", help="the model's server, such as http://localhost:8080/v1")
    add("--lm-config", type=Path, metavar="YAML", help="a litellm model_list with fallbacks and rate limits")
    add("--max-cost", type=float, metavar="USD", help="make no call that could take the spending past this")
    add("--dry-run", action="store_true", help="estimate tokens and cost, and call nothing")
    if batch:
        add("--batch-out", type=Path, metavar="FILE", help="write OpenAI Batch requests, and call nothing")
        add("--batch-in", type=Path, action="append", metavar="FILE", help="read that API's output file")
    add("--price", type=float, nargs=2, metavar=("IN", "OUT"), help="dollars per million tokens")
    add("--context-tokens", type=int, metavar="N", help="the model's context size, if litellm lacks it")
    add("--reply-tokens", type=int, metavar="N", help="the longest reply allowed")
    add("--timeout", type=float, metavar="SECONDS", help="how long to wait for a reply (default 300)")
    add("--retries", type=int, metavar="N", help="further tries after 429, 5xx or a timeout (default 4)")
    add("--no-cache", action="store_true", help="neither read nor write the cache of replies")


def model_settings(arguments: argparse.Namespace) -> ModelSettings | None:
    """None when no model is named. With --lm-config alone, the model is the first one in it."""
    names = ModelSettings.model_fields.keys() - {"name", "config", "cache"}
    given = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    config = read_config(arguments.lm_config) if arguments.lm_config else None
    name = arguments.lm or (config and config.model_list[0].model_name)
    if not name:
        if needy := given.keys() - {"dry_run", "max_cost"}:
            raise UsageError(f"{_option(min(needy))} needs a language model. Name one with --lm.")
        return None
    _collect_seldom()
    try:
        settings = ModelSettings(name=name, config=config, cache=not arguments.no_cache, **given)
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{_option(str(first['loc'][0]))}: {first['msg']}.") from None
    if settings.batch_in:
        from posr_dspy.lm.batch import read_batch

        for path in settings.batch_in:
            read_batch(path)  # A wrong file is said once, and not for every lesson.
    return settings


def _collect_seldom() -> None:
    """litellm brings some 300,000 lasting objects. Searching them for garbage took a quarter of a run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _option(field: str) -> str:
    return f"--{field.replace('_', '-')}"
