"""OpenAI's Batch files. A request's id is a hash of its body, so a reply fits only the same question."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from posr_dspy.core.errors import InputError, OutputError
from posr_dspy.core.files import writing
from posr_dspy.lm.cache import request_key
from posr_dspy.lm.completion import Completion
from posr_dspy.lm.tokens import Body

PRICE_SHARE = 0.5


class _Response(BaseModel):
    status_code: int = 200
    body: object = None


class _Result(BaseModel):
    custom_id: str
    response: _Response | None


def batch_id(body: Body) -> str:
    return f"posr-{request_key(body)}"


def write_batch(path: Path, requests: Iterable[Body]) -> int:
    """Write each different request once, and return how many there are."""
    if path.is_file() and path.stat().st_size and not _holds_requests(path):
        raise OutputError(f"{path}: this file holds something else. Give --batch-out another name.")
    written: set[str] = set()
    with writing(path) as file:
        for body in requests:
            if (name := batch_id(body)) not in written:
                written.add(name)
                line = {"custom_id": name, "method": "POST", "url": "/v1/chat/completions", "body": body}
                file.write(json.dumps(line) + "\n")
    return len(written)


def _holds_requests(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return start.startswith(b'{"custom_id": "posr-') and b'"method": "POST"' in start


def read_batch(path: Path) -> dict[str, Completion]:
    """The successful replies of an output file, by id. Requests that failed are left out."""
    try:
        status = path.stat()
        return _read_batch(path.resolve(), status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError.at(path, str(error.strerror), "Check the path after --batch-in") from None


@lru_cache(maxsize=16)
def _read_batch(path: Path, *_version: int) -> dict[str, Completion]:
    replies = {}
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            try:
                result = _Result.model_validate_json(line)
            except ValidationError:
                remedy = "Give the output file that the Batch API returned, not the file of requests"
                raise InputError.at(path, "this is not a batch result", remedy, f"line {number}") from None
            if result.response and result.response.status_code == 200:
                try:
                    replies[result.custom_id] = Completion.model_validate(result.response.body)
                except ValidationError:
                    replies[result.custom_id] = Completion(choices=[])
    return replies
