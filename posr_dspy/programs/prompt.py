"""What an optimiser can change in a predictor, as plain data."""

from collections.abc import Sequence
from typing import Any, Self

import dspy  # Annotations quote its classes, which load slowly and which `local` does without.
from pydantic import BaseModel
from pydantic_core import to_jsonable_python


class Prompt(BaseModel, frozen=True, extra="forbid"):
    """Instructions and demonstrations.

    DSPy's own saved state is not used. It writes a bound model's endpoint and headers, and on loading
    sets any attribute that the file names, so a file could send the transcripts elsewhere.
    """

    instructions: str
    demos: tuple[dict[str, Any], ...] = ()

    @classmethod
    def of(cls, predictor: "dspy.Predict", demos: Sequence[Any] | None = None) -> Self:
        """The predictor's prompt, with `demos` if given. Of each, only the signature's fields are kept."""
        fields = predictor.signature.fields
        demos = predictor.demos if demos is None else demos
        kept = [{name: demo[name] for name in fields if name in demo} for demo in demos]
        return cls(instructions=predictor.signature.instructions, demos=to_jsonable_python(kept))

    def apply(self, predictor: "dspy.Predict") -> None:
        if predictor.signature.instructions != self.instructions:
            predictor.signature = predictor.signature.with_instructions(self.instructions)
        predictor.demos = [dspy.Example(demo) for demo in self.demos]
