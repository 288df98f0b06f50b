"""Searching texts by TF-IDF, LSA or Feature LSA."""

from collections.abc import Sequence

from posr_dspy.methods.lsa.space import DIMENSIONS, Matrix, Space, cosines
from posr_dspy.methods.lsa.terms import Bag, collocations, noun_chunks, pair_words, stems, tag_words

Tags = Sequence[Sequence[str]]


class Index:
    """Plain LSA, or TF-IDF with `dimensions=None`.

    Feature LSA adds synthetic words: with `pairs`, for the documents' noun-chunk collocations, and
    with `tags`, for any facts about each document, such as `["speaker=tutor"]`.
    """

    def __init__(
        self,
        documents: Sequence[str],
        dimensions: int | None = DIMENSIONS,
        pairs: bool = False,
        tags: Tags | None = None,
    ) -> None:
        chunks = [noun_chunks(text) if pairs else [] for text in documents]
        self.pairs = collocations([chunk for document in chunks for chunk in document])
        self.space = Space(self._bags(documents, chunks, tags), dimensions)

    def similarities(
        self, queries: Sequence[str], tags: Tags | None = None, among: slice = slice(None)
    ) -> Matrix:
        """The cosine of each query with each document, or with those `among` a range."""
        chunks = [noun_chunks(text) if self.pairs else [] for text in queries]
        return cosines(self.space.vectors(self._bags(queries, chunks, tags)), self.space.documents[among])

    def _bags(self, texts: Sequence[str], chunks: Sequence[list[Bag]], tags: Tags | None) -> list[Bag]:
        return [
            stems(text) + pair_words(its_chunks, self.pairs) + tag_words(its_tags)
            for text, its_chunks, its_tags in zip(texts, chunks, tags or [()] * len(texts), strict=True)
        ]
