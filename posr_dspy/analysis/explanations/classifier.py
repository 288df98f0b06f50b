"""The published classifier: embeddings, PCA, and a logistic regression with the elbow's components."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from posr_dspy.methods.encoders import embed
from posr_dspy.methods.lsa.space import DIMENSIONS, Matrix, Space

OFFLINE_ENCODER = "lsa"
ENCODER_NAMES = {
    "bert": "google-bert/bert-base-uncased",
    "sbert": "all-MiniLM-L12-v2",
    "mathbert": "tbs17/MathBERT",
}
MAX_COMPONENTS = 20

# Style tells an explanation from chat, so stop words and signs are kept, and all numbers are one term.
_TERM = re.compile(r"[^\W\d_]+|\d|[^\w\s]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Elbow:
    """The classifier fitted on all texts.

    `mistaken[k - 1]` counts the messages that are taken for written explanations with k components.
    `points` places each text by its log odds (the boundary is at 0) and along the main direction left over.
    """

    mistaken: tuple[int, ...]
    components: int
    points: Matrix
    is_written: NDArray[np.bool_]


def encode(texts: Sequence[str], encoder: str) -> Matrix:
    if encoder.lower() == OFFLINE_ENCODER:
        bags = [_TERM.findall(_NUMBER.sub("0", text.lower())) for text in texts]
        return np.asarray(Space(bags, DIMENSIONS).documents)
    return embed(texts, ENCODER_NAMES.get(encoder.lower(), encoder)).astype(float)


def find_elbow(vectors: Matrix, is_written: NDArray[np.bool_], components: int | None = None) -> Elbow:
    """`components` overrides the elbow. More than the texts span gives those that they do span."""
    reduced = _pca(vectors, max(MAX_COMPONENTS, components or 0)).transform(vectors)
    models = [_regression(reduced[:, : k + 1], is_written) for k in range(reduced.shape[1])]
    mistaken = [int(model.predict(reduced[:, : k + 1])[~is_written].sum()) for k, model in enumerate(models)]
    chosen = min(components or elbow_of(mistaken), len(models))
    model = models[chosen - 1]
    normal = np.pad(model.coef_[0], (0, reduced.shape[1] - chosen))
    normal /= np.linalg.norm(normal) or 1
    rest = reduced - np.outer(reduced @ normal, normal)
    across = rest @ np.linalg.svd(rest, full_matrices=False)[2][0]
    points = np.column_stack([model.decision_function(reduced[:, :chosen]), across])
    return Elbow(tuple(mistaken), chosen, points, is_written)


def elbow_of(counts: Sequence[int]) -> int:
    """The number of components whose count lies farthest below the line from the peak to the last count.

    The curve can start low, when the first components are too weak for the model to name the rarer class.
    """
    peak = int(np.argmax(counts))
    falling = np.array(counts[peak:])
    chord = np.linspace(falling[0], falling[-1], len(falling))
    return peak + int(np.argmax(chord - falling)) + 1


def held_out_log_odds(
    vectors: Matrix, is_written: NDArray[np.bool_], folds: NDArray[np.int64], components: int
) -> Matrix:
    """Each text's log odds of being written, from a model that saw nothing of its fold.

    Fold -1 is never held out. Where holding a fold out would leave a side empty, that side is kept.
    """
    log_odds = np.zeros(len(vectors))
    for fold in np.unique(folds[folds >= 0]):
        held = folds == fold
        train = ~held
        for side in (is_written, ~is_written):
            if not (train & side).any():
                train |= side
        pca = _pca(vectors[train], components)
        model = _regression(pca.transform(vectors[train]), is_written[train])
        log_odds[held] = model.decision_function(pca.transform(vectors[held]))
    return log_odds


def _pca(vectors: Matrix, components: int) -> Any:
    from sklearn.decomposition import PCA

    with np.errstate(invalid="ignore"):  # Texts that are all alike have no variance to share out.
        return PCA(min(components, *vectors.shape), svd_solver="covariance_eigh").fit(vectors)


def _regression(features: Matrix, is_written: NDArray[np.bool_]) -> Any:
    from sklearn.linear_model import LogisticRegression

    # Unit vectors are short, and the default penalty would keep the model from fitting them.
    # Weights weaken it as C=100 does, and mean the same in every version of scikit-learn.
    return LogisticRegression(max_iter=1000).fit(features, is_written, np.full(len(features), 100.0))
