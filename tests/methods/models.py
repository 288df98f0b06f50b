"""Real pretrained models for the tests, and a stand-in for the sentence encoder."""

import os
import zlib

import numpy as np
import pytest

from posr_dspy.core.words import words
from posr_dspy.methods import encoders

real_models = pytest.mark.skipif(
    not os.environ.get("POSR_TEST_MODELS"),
    reason="set POSR_TEST_MODELS=1 to download and run real models; it needs the encoders and colbert extras",
)


class BagOfWords:
    """Hashes words. It has the one method of a SentenceTransformer that is used."""

    def __init__(self):
        self.batches = []

    def encode(self, texts, **_):
        self.batches.append(texts)
        vectors = np.full((len(texts), 64), 0.01)
        for row, text in zip(vectors, texts, strict=True):
            np.add.at(row, [zlib.crc32(word.encode()) % 64 for word in words(text)], 1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.fixture
def bag_of_words(monkeypatch):
    """Makes `encoder="bag"` work, with no download."""
    bag, load = BagOfWords(), encoders._load
    monkeypatch.setattr(encoders, "_load", lambda name: bag if name == "bag" else load(name))
    encoders._embed.cache_clear()
    return bag
