"""The fitted model, and the way from evidence to an answer."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from posr_dspy.methods.local.arrays import Floats, Ints, SavedFloats
from posr_dspy.methods.local.decoder import Answer, decode
from posr_dspy.methods.local.evidence import Evidence, Language, Reading
from posr_dspy.methods.local.features.lines import line_features, own_features
from posr_dspy.methods.local.features.spans import span_features
from posr_dspy.methods.local.lattice import build_lattice
from posr_dspy.methods.local.memory import Memory, Note, recall
from posr_dspy.methods.local.network import Network


class Scorer(BaseModel, frozen=True):
    """Scores every span under every label, and every move from one label to the next."""

    spans: Network
    pairs: Network
    moves: SavedFloats


class Model(BaseModel, frozen=True):
    """Several boundary networks and scorers are trained alike, and averaged."""

    language: Language
    boundaries: tuple[Network, ...] = Field(min_length=1)
    scorers: tuple[Scorer, ...] = Field(min_length=1)
    learned: Memory
    adapted: Memory = Memory()

    def weigh(self, reading: Reading, memories: Sequence[Memory], own: Sequence[Note] = ()) -> Evidence:
        return Evidence(reading, self.language, recall(reading.signatures, memories, own))

    def answer(self, evidence: Evidence) -> Answer:
        own = own_features(evidence)
        lines = line_features(evidence, own)
        logits = np.mean([network(lines) for network in self.boundaries], axis=0)
        lattice = build_lattice(logits[:, 0])
        features = span_features(evidence, own, logits, lattice)
        scores = label_scores(
            np.mean([scorer.spans(features.spans) for scorer in self.scorers], axis=0),
            np.mean([scorer.pairs(features.pairs) for scorer in self.scorers], axis=0),
            features.shortlist,
            evidence.item_count,
        )
        return decode(lattice, scores, np.mean([scorer.moves for scorer in self.scorers], axis=0))


def label_scores(of_spans: Floats, of_pairs: Floats, shortlist: Ints, item_count: int) -> Floats:
    """Spans by labels. `of_spans` holds a shortlisted item's base, any other item's, off-list and informal."""
    scores = np.empty((len(of_spans), item_count + 2))
    scores[:, :-2] = of_spans[:, 1:2] - np.log(item_count)
    scores[:, -2:] = of_spans[:, 2:]
    np.put_along_axis(scores, shortlist, of_spans[:, :1] + of_pairs[:, :, 0], axis=1)
    return scores
