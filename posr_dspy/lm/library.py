"""litellm, imported so that it opens no connection of its own and logs no prompt."""

import logging
import os
import threading
import warnings
from functools import cache
from typing import Any

_OFFLINE = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_AUTOROUTER_PRESETS": "True",
    # In any other mode the import reads a .env file.
    "LITELLM_MODE": "PRODUCTION",
}
_importing = threading.Lock()


def load_litellm() -> Any:
    with _importing:
        return _load()


@cache
def _load() -> Any:
    for name, value in _OFFLINE.items():
        os.environ.setdefault(name, value)
    from dspy.clients._litellm import get_litellm

    litellm = get_litellm(feature="A language model")
    if "LITELLM_LOG" not in os.environ:
        # Its warnings quote servers' messages, which can echo a prompt or a key.
        for name in ("LiteLLM", "LiteLLM Router"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        # So does pydantic's, about a reply of an unexpected form.
        warnings.filterwarnings("ignore", "Pydantic serializer warnings")
    return litellm
