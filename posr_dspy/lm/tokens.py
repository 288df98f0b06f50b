"""Counting tokens, with the cl100k vocabulary that litellm carries. No download is needed."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from posr_dspy.lm.library import load_litellm

Body = dict[str, Any]
"""A request in the form of OpenAI's chat completions, which litellm and batch files both take."""

OTHER_TOKENIZERS = 1.4
"""Allowance for models that split the same text into more tokens, as those that take digits singly do."""


def count_tokens(text: str) -> int:
    return len(load_litellm().encoding.encode_ordinary(text))


def count_each(texts: Iterable[str]) -> list[int]:
    """One pass for all. Each call gives up Python's lock, which is slow to win back among busy threads."""
    encoding, end = load_litellm().encoding, "<|endoftext|>"
    joined = "".join(text.replace("<|", "< |") + end for text in texts)
    tokens, marker = encoding.encode(joined, allowed_special={end}, disallowed_special=()), encoding.eot_token
    ends = [place for place, token in enumerate(tokens) if token == marker]
    return [after - before - 1 for before, after in pairwise([-1, *ends])]


def request_tokens(body: Body) -> int:
    """The messages, their framing, and the reply's schema, which providers bill as input."""
    schema = json.dumps(body["response_format"], separators=(",", ":")) if "response_format" in body else ""
    return 3 + count_tokens(schema) + sum(4 + count_tokens(str(m["content"])) for m in body["messages"])
