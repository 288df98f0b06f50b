"""A method together with its settings and everything it has learned."""

import hashlib
import json
from pathlib import Path
from typing import Any

import dspy

from posr_dspy.core.errors import ProgramError
from posr_dspy.core.files import write_text
from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.methods.registry import build_method
from posr_dspy.programs.file import ProgramFile, Provenance, read_program_file

BUILTIN = Path(__file__).parent / "builtin"


class Program(dspy.Module):
    """Call it with a transcript and a reference; the prediction's `segmentation` is the answer.

    `Program(name)` is unfitted. `load_program` gives one that is ready to run.
    """

    def __init__(self, method: str = "local", domain: Domain = "lesson", **settings: Any) -> None:
        super().__init__()
        self.method = method
        self.domain = domain
        self.settings = settings
        self.provenance = Provenance()
        self.module = build_method(method, domain, **settings)

    def forward(self, transcript: Transcript, reference: Reference, **more: Any) -> dspy.Prediction:
        return self.module(transcript=transcript, reference=reference, **more)

    @property
    def uses_lm(self) -> bool:
        return bool(self.predictors())

    @property
    def trained_on(self) -> set[str]:
        """Fingerprints of every transcript that any part of the program has learned from."""
        return set(self.provenance.lessons).union(*(part.trained_on for part in fitted_parts(self)))

    @property
    def fingerprint(self) -> str:
        """A hash of all that decides the program's answers, the language model aside."""
        contents = self.to_file().model_dump(mode="json", exclude={"provenance"})
        return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()[:16]

    def to_file(self) -> ProgramFile:
        state = self.dump_state()
        for name, _ in self.named_predictors():
            # A bound model would bring its endpoint and headers along.
            state[name].update(lm=None, traces=[], train=[])
        return ProgramFile(
            method=self.method,
            domain=self.domain,
            settings=self.settings,
            provenance=self.provenance,
            state=state,
        )

    @classmethod
    def from_file(cls, contents: ProgramFile) -> "Program":
        program = cls(contents.method, contents.domain, **contents.settings)
        program.load_state(contents.state)
        program.provenance = contents.provenance
        return program

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.to_file().model_dump_json(indent=1) + "\n")


def load_program(method: str = "local", domain: Domain = "lesson", **settings: Any) -> Program:
    """The named method, with the built-in state in each part that has one."""
    program = Program(method, domain, **settings)
    for part in fitted_parts(program):
        if (path := BUILTIN / domain / f"{part.builtin_name}.json").is_file():
            (state,) = read_program_file(path).state.values()
            part.load_state(state)
    return program


def open_program(path: str | Path) -> Program:
    """The program that `Program.save` or `posr compile` wrote."""
    contents = read_program_file(Path(path))
    try:
        return Program.from_file(contents)
    except ProgramError as error:
        raise ProgramError(f"{path}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ProgramError(
            f"{path}: the saved state does not fit the method {contents.method}. "
            "Restore the file or compile it again."
        ) from None
