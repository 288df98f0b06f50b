"""A semantic space: TF-IDF weights, reduced by a truncated singular value decomposition."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.methods.lsa.terms import Bag

Matrix = NDArray[np.float64]
DIMENSIONS = 100


class Space:
    """Learned from bags of terms. With `dimensions=None` nothing is reduced, which is plain TF-IDF.

    Asking for more dimensions than the bags span gives those that they do span.
    """

    def __init__(self, bags: Sequence[Bag], dimensions: int | None) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        if dimensions is not None and dimensions < 1:
            raise UsageError(f"A space cannot have {dimensions} dimensions. Ask for 1 or more.")
        if not any(bags):
            raise InputError("The documents hold no words to index. Give documents with some text.")
        self._weights = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        weighted = self._weights.fit_transform(bags)
        self._axes = None if dimensions is None else _leading_axes(weighted, dimensions)
        self.documents = self._reduce(weighted)

    @property
    def vocabulary_size(self) -> int:
        return len(self._weights.vocabulary_)

    @property
    def dimensions(self) -> int:
        return int(self.documents.shape[1])

    def vectors(self, bags: Sequence[Bag]) -> Any:
        """A unit vector for each bag, or zeros if it has no known term. Sparse when nothing is reduced."""
        return self._reduce(self._weights.transform(bags))

    def _reduce(self, weighted: Any) -> Any:
        from sklearn.preprocessing import normalize

        return weighted if self._axes is None else normalize(weighted @ self._axes)


def cosines(first: Any, second: Any) -> Matrix:
    """A row for each of the `first` vectors of a space, and a column for each of the `second`."""
    from sklearn.utils.extmath import safe_sparse_dot

    return np.asarray(safe_sparse_dot(first, second.T, dense_output=True))


def _leading_axes(weighted: Any, dimensions: int) -> Matrix:
    from scipy.sparse.linalg import svds

    if dimensions < min(weighted.shape):
        start = np.random.default_rng(0).uniform(-1, 1, min(weighted.shape))
        _, values, axes = svds(weighted, dimensions, v0=start)
    else:  # ARPACK cannot give every axis.
        _, values, axes = np.linalg.svd(weighted.toarray(), full_matrices=False)
    # An axis beyond the rank points anywhere, and would make results differ between machines.
    return np.ascontiguousarray(axes[values > 1e-6 * values.max()].T)
