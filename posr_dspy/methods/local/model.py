"""The fitted model, and the way from evidence to an answer."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from posr_dspy.core.reference import Item, Reference
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.methods.local.arrays import Floats, SavedFloats
from posr_dspy.methods.local.chain import Posterior
from posr_dspy.methods.local.decoder import Answer, decode
from posr_dspy.methods.local.evidence import Evidence, Language, Reading
from posr_dspy.methods.local.features.lines import line_features
from posr_dspy.methods.local.features.spans import SpanFeatures, span_features
from posr_dspy.methods.local.lattice import build_lattice
from posr_dspy.methods.local.memory import Memory, Note, recall
from posr_dspy.methods.local.network import Network
from posr_dspy.methods.local.search import Search


class Scorer(BaseModel, frozen=True):
    """Scores every span under every label, and every move from one label to the next."""

    spans: Network
    pairs: Network
    moves: SavedFloats
    trust: SavedFloats


class Model(BaseModel, frozen=True):
    """Several boundary networks and scorers are trained alike, and averaged."""

    search: Search
    language: Language
    boundaries: tuple[Network, ...] = Field(min_length=1)
    scorers: tuple[Scorer, ...] = Field(min_length=1)
    learned: Memory
    adapted: Memory = Memory()

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        """A trial run, so that a damaged program fails as it is loaded and not on a lesson."""
        transcript = Transcript(lines=(Line(text="Number 1."), Line(text="Add 2 and 3.")))
        reading = Reading(transcript, Reference(items=(Item(id="1", text="Add 2 and 3."),)))
        try:
            with np.errstate(over="raise", invalid="raise"):
                self.answer(self.weigh(reading, [self.learned, self.adapted]))
        except (IndexError, FloatingPointError) as error:
            raise ValueError("the parts do not fit together") from error
        return self

    def weigh(self, reading: Reading, memories: Sequence[Memory], own: Sequence[Note] = ()) -> Evidence:
        return Evidence(reading, self.language, recall(reading.signatures, memories, own))

    def answer(self, evidence: Evidence) -> Answer:
        lines = line_features(evidence)
        logits = np.mean([network(lines.in_context) for network in self.boundaries], axis=0)
        lattice = build_lattice(logits[:, 0], self.search.cuts_a_boundary)
        features = span_features(evidence, lines, logits, lattice, self.search.shortlist)
        scores = label_scores(
            features,
            np.mean([scorer.spans(features.spans) for scorer in self.scorers], axis=0),
            np.mean([scorer.pairs(features.pairs) for scorer in self.scorers], axis=0),
            np.mean([scorer.trust for scorer in self.scorers], axis=0),
        )
        moves = np.mean([scorer.moves for scorer in self.scorers], axis=0)
        return decode(
            lattice,
            Posterior(lattice, scores, moves).spans,
            np.diff(evidence.aligned_total, axis=0),
            self.search,
        )


def label_scores(features: SpanFeatures, of_spans: Floats, of_pairs: Floats, trust: Floats) -> Floats:
    """Spans by labels. `of_spans` scores a shortlisted item, any other item, off-list and informal."""
    span_count, item_count = features.likeness.shape
    scores = np.empty((span_count, item_count + 2))
    scores[:, :-2] = of_spans[:, 1:2] - np.log(item_count)
    scores[:, -2:] = of_spans[:, 2:]
    np.put_along_axis(scores, features.shortlist, of_spans[:, :1] + of_pairs[:, :, 0], axis=1)
    scores[:, :-2] += trust * features.likeness
    return scores
