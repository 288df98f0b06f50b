"""Okapi BM25, from rank-bm25."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rank_bm25 import BM25Okapi

from posr_dspy.core.reference import Reference
from posr_dspy.core.words import words
from posr_dspy.methods.retrievers.thresholded import Scores, ThresholdedRetriever, share_of_top_ten


class BM25(ThresholdedRetriever):
    builtin_name = "bm25"

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        items = [words(item.text) for item in reference.items]
        if not any(items):
            return np.zeros((len(talk), len(items)))
        index = BM25Okapi(items)
        # Okapi's weight is zero or less for a word in half the items, which on a list of one or two is
        # every word. Lucene's form of it is always positive.
        holders = Counter(word for item in items for word in set(item))
        index.idf = {word: math.log((len(items) + 1) / (count + 0.5)) for word, count in holders.items()}
        queries = [[word for word in words(text) if word in holders] for text in talk]
        return share_of_top_ten(np.array([index.get_scores(query) for query in queries]))
