"""TextTiling (Hearst, 1997), from nltk, with its default block sizes."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import dspy
import numpy as np
from nltk.tokenize import TextTilingTokenizer

from posr_dspy.core.errors import InputError
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.core.words import STOPWORDS, words
from posr_dspy.methods.contract import Segmenter

MAX_WORDS = 150_000
_SEQUENCE_WORDS = 20
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "abcdefghij")
_STOPWORD = "x"


class TextTiling(Segmenter):
    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        lines = [words(line.text) for line in transcript.lines]
        spoken = [word for line in lines for word in line]
        if len(spoken) > MAX_WORDS:
            raise InputError(f"texttiling reads up to {MAX_WORDS:,} words. Split the transcript into parts.")
        if len(spoken) <= 3 * _SEQUENCE_WORDS:  # nltk smooths over three gaps.
            return dspy.Prediction(starts=[0])
        tiler = _Tiler(w=_SEQUENCE_WORDS, stopwords={_STOPWORD}, demo_mode=True)
        *_, is_boundary = tiler.tokenize(_in_letters(spoken))
        # nltk's own way back from gaps to paragraphs lands a sequence early, and skips short ones.
        first_words = np.cumsum([0, *map(len, lines[:-1])])
        cuts = (np.flatnonzero(is_boundary) + 1) * _SEQUENCE_WORDS
        return dspy.Prediction(starts=sorted({0, *(int(abs(first_words - cut).argmin()) for cut in cuts)}))


def _in_letters(spoken: Sequence[str]) -> str:
    """nltk drops all but a to z, problem numbers included, so give it each word as a code in those."""
    codes = {word: str(n).translate(_DIGITS_AS_LETTERS) for n, word in enumerate(dict.fromkeys(spoken))}
    return " ".join(_STOPWORD if word in STOPWORDS else codes[word] for word in spoken) + "\n\n"


class _Tiler(TextTilingTokenizer):
    def _block_comparison(self, tokseqs: list[Any], token_table: object) -> list[float]:
        """The same cosines as nltk's, which go through the whole vocabulary at each gap."""
        sequences = [[word for word, _ in sequence.wrdindex_list] for sequence in tokseqs]
        cosines = []
        for gap in range(1, len(sequences)):
            size = min(self.k, gap) if gap < self.k else min(self.k, len(sequences) - gap)
            left, right = (
                Counter(word for sequence in block for word in sequence)
                for block in (sequences[gap - size : gap], sequences[gap : gap + size])
            )
            norm = math.sqrt(sum(n * n for n in left.values()) * sum(n * n for n in right.values()))
            cosines.append(sum(n * right[word] for word, n in left.items()) / norm if norm else 0.0)
        return cosines
