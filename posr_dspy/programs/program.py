"""A method together with its settings and everything it has learned."""

import hashlib
import json
from pathlib import Path
from typing import Any

import dspy
from dspy.predict.parameter import Parameter

from posr_dspy.core.errors import PosrError, ProgramError
from posr_dspy.core.reference import Domain, Reference
from posr_dspy.core.transcript import Transcript
from posr_dspy.methods.contract import fitted_parts
from posr_dspy.methods.registry import build_method
from posr_dspy.programs.file import ProgramFile, Provenance, read_program_file, write_program_file
from posr_dspy.programs.prompt import Prompt
from posr_dspy.programs.trust import require_harmless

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
        return bool(self._parts()[0])

    @property
    def holds_transcript_text(self) -> bool:
        return any(predictor.demos for predictor in self._parts()[0].values())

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
        predictors, others = self._parts()
        return ProgramFile(
            method=self.method,
            domain=self.domain,
            settings=json.loads(json.dumps(self.settings, default=_as_text)),
            holds_transcript_text=self.holds_transcript_text,
            provenance=self.provenance,
            prompts={name: Prompt.of(predictor) for name, predictor in predictors.items()},
            state={name: part.dump_state() for name, part in others.items()},
        )

    @classmethod
    def from_file(cls, contents: ProgramFile) -> "Program":
        """The inverse of `to_file`. It imports whatever `contents` names; `open_program` checks first."""
        program = cls(contents.method, contents.domain, **contents.settings)
        predictors, others = program._parts()
        if predictors.keys() != contents.prompts.keys() or others.keys() != contents.state.keys():
            raise _misfit(contents)
        for name, predictor in predictors.items():
            contents.prompts[name].apply(predictor)
        for name, part in others.items():
            part.load_state(contents.state[name])
        program.provenance = contents.provenance
        return program

    def save(self, path: str | Path) -> None:
        write_program_file(Path(path), self.to_file())

    def load(self, path: str | Path, *, trust: bool = False) -> None:
        """DSPy's way to say `open_program`: become the saved program, or raise and change nothing."""
        self.__dict__.update(vars(open_program(path, trust=trust)))

    def _parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The predictors, and the other parts that have a state, by path.

        DSPy's `named_parameters` would leave out every part that an optimiser has marked `_compiled`.
        """
        parts = {path.removeprefix("self."): part for path, part in self.named_sub_modules(Parameter)}
        predictors = {path: part for path, part in parts.items() if hasattr(part, "demos")}
        return predictors, {path: part for path, part in parts.items() if path not in predictors}


def load_program(method: str = "local", domain: Domain = "lesson", **settings: Any) -> Program:
    """The named method, with the built-in state in each part that has one."""
    program = Program(method, domain, **settings)
    for part in fitted_parts(program):
        if (path := BUILTIN / domain / f"{part.builtin_name}.json").is_file():
            (state,) = read_program_file(path).state.values()
            part.load_state(state)
    return program


def open_program(path: str | Path, *, trust: bool = False) -> Program:
    """The program that `Program.save` or `posr compile` wrote.

    Without `trust`, a file that names code to import or a model to download is refused.
    """
    contents = read_program_file(Path(path))
    try:
        if not trust:
            require_harmless(contents)
        try:
            return Program.from_file(contents)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise _misfit(contents) from None
    except PosrError as error:
        raise ProgramError(f"{path}: {error}") from None


def _misfit(contents: ProgramFile) -> ProgramError:
    return ProgramError(
        f"what was saved does not fit the method {contents.method!r}. Restore the file or compile it again."
    )


def _as_text(setting: object) -> str:
    if isinstance(setting, Path):
        return str(setting)
    if isinstance(setting, type):
        return f"{setting.__module__}:{setting.__qualname__}"
    raise ProgramError(
        f"A setting of type {type(setting).__name__} cannot be saved. Use numbers, text, paths and classes."
    )
