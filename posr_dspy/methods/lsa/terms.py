"""Bags of terms: stemmed words, and the synthetic words that Feature LSA adds to them.

A synthetic word holds a character that no real word can, so the two never collide.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from posr_dspy.core.words import STOPWORDS, words

Bag = list[str]
Pair = tuple[str, str]

# A longer run of nouns is a list or a table, and its pairs would grow with the square of its length.
_NOUN_CHUNK = "NP: {<JJ.*|VBN|NN.*>{0,7}<NN.*>}"


def stems(text: str) -> Bag:
    """The stems of the words in `text`, stop words aside."""
    return [_stem(word) for word in words(text) if word not in STOPWORDS]


def tag_words(tags: Iterable[str]) -> Bag:
    """A synthetic word for each fact about a text, such as `speaker=tutor`."""
    return [f"${tag}" for tag in tags]


def noun_chunks(text: str) -> list[Bag]:
    """The stems of each noun chunk. The tagger's lexicon ships with TextBlob, so nothing is downloaded."""
    tagger, chunker = _chunking()
    tagged = tagger.tag(text)
    if not tagged:
        return []
    chunks = chunker.parse(tagged).subtrees(lambda tree: tree.label() == "NP")
    return [stems(" ".join(word for word, _ in chunk)) for chunk in chunks]


def collocations(chunks: Sequence[Bag], min_count: int = 2, min_ratio: float = 10) -> frozenset[Pair]:
    """Word pairs that share a chunk `min_ratio` times as often as chance predicts, adjacent or not."""
    singles = Counter(word for chunk in chunks for word in set(chunk))
    return frozenset(
        (first, second)
        for (first, second), count in Counter(_pairs(chunks)).items()
        if count >= min_count and count * len(chunks) >= min_ratio * singles[first] * singles[second]
    )


def pair_words(chunks: Iterable[Bag], kept: frozenset[Pair]) -> Bag:
    """A synthetic word for each time that one of the `kept` pairs shares a chunk."""
    return ["+".join(pair) for pair in _pairs(chunks) if pair in kept]


def _pairs(chunks: Iterable[Bag]) -> Iterable[Pair]:
    return (pair for chunk in chunks for pair in combinations(sorted(set(chunk)), 2))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return str(_stemmer().stem(word))


@cache
def _stemmer() -> Any:
    from nltk.stem import PorterStemmer

    return PorterStemmer()


@cache
def _chunking() -> tuple[Any, Any]:
    from nltk import RegexpParser
    from textblob.en.taggers import PatternTagger

    return PatternTagger(), RegexpParser(_NOUN_CHUNK)
