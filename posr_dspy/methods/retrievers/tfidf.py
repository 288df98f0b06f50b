"""The cosine of TF-IDF vectors."""

from collections.abc import Sequence

import numpy as np

from posr_dspy.core.reference import Reference
from posr_dspy.core.words import words
from posr_dspy.methods.retrievers.thresholded import Scores, ThresholdedRetriever


class TfIdf(ThresholdedRetriever):
    """The vocabulary and its weights come from the reference's items alone."""

    builtin_name = "tfidf"

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        from sklearn.feature_extraction.text import TfidfVectorizer

        texts = [item.text for item in reference.items]
        if not any(map(words, texts)):
            return np.zeros((len(talk), len(texts)))
        vectorizer = TfidfVectorizer(analyzer=words)
        items = vectorizer.fit_transform(texts)
        return np.asarray((vectorizer.transform(talk) @ items.T).toarray())
