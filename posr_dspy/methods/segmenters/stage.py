"""Stage segmentation (Althoff et al., 2016; Chen and Yang, 2020): an HMM over sentence embeddings."""

from collections.abc import Sequence
from statistics import mean
from typing import Annotated, Self

import dspy
import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, model_validator

from posr_dspy.core.errors import ProgramError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods import encoders
from posr_dspy.methods.contract import Fitted, Segmenter
from posr_dspy.methods.segmenters.hmm import Chain


class Stages(BaseModel, frozen=True):
    encoder: str
    means: list[list[FiniteFloat]] = Field(min_length=1)
    variance: list[Annotated[FiniteFloat, Field(gt=0)]]
    stay: list[Annotated[float, Field(gt=0, le=1)]]

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        if len(self.means) != len(self.stay) or any(len(row) != len(self.variance) for row in self.means):
            raise ValueError("there must be a mean for each stage and dimension")
        return self


class Stage(Fitted[Stages], Segmenter):
    """The labels decide only how many stages there are. A segment starts where the stage changes."""

    state_type = Stages
    loads_model = True

    def __init__(self, encoder: str = encoders.DEFAULT_ENCODER) -> None:
        super().__init__()
        self.encoder = encoder
        if encoder != encoders.DEFAULT_ENCODER:
            self.builtin_name = None

    def stage_count(self, segment_counts: Sequence[int]) -> int:
        raise NotImplementedError

    def learn(self, lessons: Sequence[Lesson], seed: int) -> Stages:
        count = self.stage_count([len(lesson.gold.segments) for lesson in lessons])
        chain = Chain.fit([self._embed(lesson.transcript) for lesson in lessons], count)
        return Stages(
            encoder=self.encoder,
            means=chain.means.round(5).tolist(),
            variance=chain.variance.round(7).tolist(),
            stay=chain.stay.round(5).tolist(),
        )

    def forward(self, transcript: Transcript, reference: Reference) -> dspy.Prediction:
        state = self.state
        if state.encoder != self.encoder:
            raise ProgramError(
                f"The stages were fitted with {state.encoder}, not {self.encoder}. Compile the program again."
            )
        chain = Chain(np.array(state.means), np.array(state.variance), np.array(state.stay))
        return dspy.Prediction(starts=chain.decode(self._embed(transcript)))

    def _embed(self, transcript: Transcript) -> encoders.Vectors:
        return encoders.embed([line.text for line in transcript.lines], self.encoder)


class StageAverage(Stage):
    builtin_name = "stage-avg"

    def stage_count(self, segment_counts: Sequence[int]) -> int:
        return round(mean(segment_counts))


class StageMaximum(Stage):
    builtin_name = "stage-max"

    def stage_count(self, segment_counts: Sequence[int]) -> int:
        return max(segment_counts)
