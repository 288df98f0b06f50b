"""Sentence encoders by name. Each is loaded once in a process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from posr_dspy.core.errors import ProgramError
from posr_dspy.core.extras import require_extra

DEFAULT_ENCODER = "all-MiniLM-L12-v2"
Vectors = NDArray[np.float32]

# Fast tokenizers fail when two threads share them, and two threads must not both load a model.
MODEL_LOCK = threading.RLock()


def embed(texts: Sequence[str], encoder: str = DEFAULT_ENCODER) -> Vectors:
    """A read-only unit vector for each text. `encoder` is a sentence-transformers name, or a folder."""
    with MODEL_LOCK:
        return _embed(tuple(texts), encoder)


# Methods that are compared in one run ask for the same lessons. This holds about 300 of them.
@cached(LRUCache(maxsize=256 * 2**20, getsizeof=lambda vectors: vectors.nbytes))
def _embed(texts: tuple[str, ...], encoder: str) -> Vectors:
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    distinct = _load(encoder).encode(
        list(rows), batch_size=16, normalize_embeddings=True, show_progress_bar=False
    )
    vectors: Vectors = np.asarray(distinct, dtype=np.float32)[[rows[text] for text in texts]]
    vectors.flags.writeable = False
    return vectors


@cache
def _load(encoder: str) -> Any:
    require_extra("encoders", "A sentence encoder", "sentence_transformers")
    from sentence_transformers import SentenceTransformer

    with loading(encoder):
        return SentenceTransformer(encoder)


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Load a Hugging Face model without its progress bars, and word a failure as ours."""
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise ProgramError(
            f"The model {model} could not be loaded ({type(error).__name__}). "
            "Check its name, and that huggingface.co can be reached the first time it is used."
        ) from error
