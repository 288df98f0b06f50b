"""TF-IDF, LSA and Feature LSA on test collections: retrieval, and the tagging of dialogue acts."""

from collections import Counter
from pathlib import Path

import numpy as np

from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.methods.lsa.index import Index
from posr_dspy.methods.lsa.space import DIMENSIONS
from posr_dspy.methods.lsa.tagging import ActTagger, Dialogues
from posr_dspy.readers.studies.collections import Collection, read_collection, read_dialogues

DEPTH = 100
ACT_FEATURES = {
    "words": (),
    "words+speaker": ("speaker",),
    "words+previous": ("previous",),
    "words+speaker+previous": ("speaker", "previous"),
}
_QUERIES_AT_ONCE = 200

Figures = dict[str, dict[str, float]]


def measure_lsa(
    folder: str | Path, dimensions: int = DIMENSIONS, depth: int = DEPTH, split: str = "test"
) -> Figures:
    """Figures by method, for a folder of judged documents or one of dialogues with labelled acts."""
    folder = Path(folder)
    if (folder / "docs.csv").is_file():
        return measure_retrieval(read_collection(folder), dimensions, depth)
    if (folder / "train.csv").is_file():
        train, test = (read_dialogues(folder / f"{name}.csv") for name in ("train", split))
        return measure_tagging(train, test, dimensions)
    raise InputError.at(
        folder,
        "it is not a folder with docs.csv, queries.csv and qrels.csv, or with train.csv and test.csv",
        "Check the path. For lessons, run `posr eval --method gold+lsa --method gold+flsa`",
    )


def measure_retrieval(collection: Collection, dimensions: int = DIMENSIONS, depth: int = DEPTH) -> Figures:
    """Means over the judged queries. `recall` is among the first `depth` documents."""
    if depth < 1:
        raise UsageError(f"Recall cannot be measured among {depth} documents. Give a depth of 1 or more.")
    texts = list(collection.documents.values())
    figures: Figures = {}
    for name, reduced, pairs in [
        ("tfidf", None, False),
        ("lsa", dimensions, False),
        ("flsa", dimensions, True),
    ]:
        index = Index(texts, reduced, pairs)
        vocabulary = index.space.vocabulary_size
        plain = figures["tfidf"]["vocabulary"] if figures else vocabulary
        figures[name] = _ranking_figures(index, collection, depth) | {
            "vocabulary": vocabulary,
            "vocabulary_growth": vocabulary / plain,
            "dimensions": index.space.dimensions,
        }
    return figures


def _ranking_figures(index: Index, collection: Collection, depth: int) -> dict[str, float]:
    row_of = {name: row for row, name in enumerate(collection.documents)}
    judged = list(collection.relevant)
    rows = []
    for first in range(0, len(judged), _QUERIES_AT_ONCE):
        queries = judged[first : first + _QUERIES_AT_ONCE]
        similarities = index.similarities([collection.queries[query] for query in queries])
        for query, scores in zip(queries, similarities, strict=True):
            is_relevant = np.zeros(len(row_of), dtype=bool)
            is_relevant[[row_of[name] for name in collection.relevant[query]]] = True
            # Ties go against the relevant document, so that the order of the file earns nothing.
            hits = is_relevant[np.lexsort((is_relevant, -scores))]
            ranks = np.flatnonzero(hits) + 1
            precisions = np.arange(1, len(ranks) + 1) / ranks
            rows.append([hits[: len(ranks)].mean(), np.mean(ranks <= depth), precisions.mean()])
    return dict(zip(("r_precision", "recall", "map"), np.mean(rows, axis=0).tolist(), strict=True))


def measure_tagging(train: Dialogues, test: Dialogues, dimensions: int = DIMENSIONS) -> Figures:
    """The share of `test` acts that tag injection gets right, with each set of features."""
    acts = np.array([utterance.act for dialogue in test for utterance in dialogue])
    commonest = Counter(utterance.act for dialogue in train for utterance in dialogue).most_common(1)[0][0]
    figures = {"majority": {"accuracy": float(np.mean(acts == commonest))}}
    for name, features in ACT_FEATURES.items():
        tagger = ActTagger(train, features, dimensions)
        predicted = [act for dialogue in test for act in tagger.tag([(u.speaker, u.text) for u in dialogue])]
        figures[name] = {"accuracy": float(np.mean(acts == predicted)), "vocabulary": tagger.vocabulary_size}
    return figures
