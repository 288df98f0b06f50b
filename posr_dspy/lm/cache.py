"""Replies kept for the user alone, so that an interrupted job does not pay twice. Prompts are not kept."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from posr_dspy.core.errors import OutputError
from posr_dspy.core.files import write_text
from posr_dspy.lm.usage import Reply


def request_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]


def cache_folder() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("POSR_CACHE_DIR") or shared / "posr-dspy") / "replies"


def recall(folder: Path, key: str) -> Reply | None:
    try:
        reply = Reply.model_validate_json((folder / f"{key}.json").read_bytes())
    except (OSError, ValidationError):
        return None
    return reply.model_copy(update={"usage": reply.usage.model_copy(update={"cached_calls": 1, "paid": 0.0})})


def remember(folder: Path, key: str, reply: Reply) -> None:
    # A full or read-only disk must not cost the caller a reply that is already paid for.
    with suppress(OSError, OutputError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        write_text(folder / f"{key}.json", reply.model_dump_json())
        (folder / f"{key}.json").chmod(0o600)
