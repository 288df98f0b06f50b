"""ColBERTv2 (Santhanam et al., 2022), from colbert-ai. A list is short, so every item is scored exactly."""

import io
import os
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache, lru_cache
from typing import Any
from unittest.mock import patch

import numpy as np

from posr_dspy.core.errors import UsageError
from posr_dspy.core.extras import require_extra
from posr_dspy.core.reference import Reference
from posr_dspy.core.words import words
from posr_dspy.methods.encoders import MODEL_LOCK, loading
from posr_dspy.methods.retrievers.thresholded import Scores, ThresholdedRetriever, share_of_top_ten

# Not a setting: colbert-ai runs any code that a checkpoint brings, and settings arrive in program files.
CHECKPOINT = "colbert-ir/colbertv2.0"
QUERY_TOKENS = 128
_TRAINED_QUERY_TOKENS = 32
_BERT_TOKENS = 512
_BATCH = 8


class ColBERT(ThresholdedRetriever):
    """Reads the first `query_tokens` tokens of each segment, which is where a problem is read out."""

    loads_model = True

    def __init__(self, query_tokens: int = QUERY_TOKENS) -> None:
        super().__init__()
        if not isinstance(query_tokens, int) or not _TRAINED_QUERY_TOKENS <= query_tokens <= _BERT_TOKENS:
            raise UsageError(f"query_tokens is {query_tokens!r}. Give a whole number from 32 to 512.")
        self.query_tokens = query_tokens
        # A threshold holds only for the length that it was fitted with.
        self.builtin_name = "colbert" if query_tokens == QUERY_TOKENS else None

    def relevance(self, talk: Sequence[str], reference: Reference) -> Scores:
        with MODEL_LOCK, warnings.catch_warnings():
            # colbert-ai asks for CUDA's mixed precision, in a deprecated way, also where there is no GPU.
            warnings.filterwarnings("ignore", message=".*(torch.cuda.amp|CUDA)")
            scores = _late_interaction(talk, reference, self.query_tokens)
        # With no words to match, the mask tokens alone would pick an item.
        scores[[not words(text) for text in talk]] = 0
        return share_of_top_ten(scores)


def _late_interaction(talk: Sequence[str], reference: Reference, query_tokens: int) -> Scores:
    model = _load()
    from colbert.modeling.colbert import colbert_score

    items = _embed_items(tuple(item.text for item in reference.items))
    is_token = items.abs().sum(-1) > 0
    # Queries are filled up with mask tokens, which score too. So each is filled only to the next
    # multiple of the trained length, and shares a batch only with others of that length.
    encoded = model.raw_tokenizer(list(talk), truncation=True, max_length=query_tokens)["input_ids"]
    blocks = np.array([len(ids) for ids in encoded]) // _TRAINED_QUERY_TOKENS + 1
    lengths = np.minimum(blocks * _TRAINED_QUERY_TOKENS, query_tokens)
    scores = np.zeros((len(talk), len(reference)))
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length).tolist()
        model.query_tokenizer.query_maxlen = int(length)
        queries = model.queryFromText([talk[row] for row in rows], bsize=_BATCH)
        for row, query in zip(rows, queries, strict=True):
            scores[row] = colbert_score(query[None], items, is_token, model.colbert_config).cpu().numpy()
    return scores


@lru_cache(maxsize=16)
def _embed_items(texts: tuple[str, ...]) -> Any:
    """Many lessons share a worksheet."""
    return _load().docFromText(list(texts), bsize=_BATCH)[0]


@cache
def _load() -> Any:
    require_extra("colbert", "The colbert retriever", "colbert", "torch")
    # colbert-ai imports GitPython to log training runs, and that import fails where git is not installed.
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    with redirect_stdout(io.StringIO()):  # It also prints a warning about faiss, which only indexes need.
        from colbert.infra import ColBERTConfig
        from colbert.modeling import base_colbert, hf_colbert
        from colbert.modeling.checkpoint import Checkpoint

    def model_class(name: str) -> type:
        """colbert-ai's class never calls `post_init`, without which transformers 5 cannot load it."""

        class Initialised(hf_colbert.class_factory(name)):  # type: ignore[misc]
            def __init__(self, config: Any, colbert_config: Any) -> None:
                super().__init__(config, colbert_config)
                self.post_init()

        return Initialised

    with (
        loading(CHECKPOINT),
        patch.object(base_colbert, "class_factory", model_class),
        # The C++ extension needs a compiler, and serves only searches of an index.
        patch("colbert.modeling.colbert.ColBERT.try_load_torch_extensions"),
    ):
        config = ColBERTConfig(checkpoint=CHECKPOINT, doc_maxlen=_BERT_TOKENS)
        return Checkpoint(CHECKPOINT, colbert_config=config, verbose=0)
