"""The one file format for every program: JSON, with no key, endpoint or pickle."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from posr_dspy.core.errors import ProgramError
from posr_dspy.core.reference import Domain


class Provenance(BaseModel, frozen=True):
    """How the program was compiled."""

    optimizer: str | None = None
    metric: str | None = None
    scores: dict[str, float] = Field(default_factory=dict)
    lessons: tuple[str, ...] = ()


class ProgramFile(BaseModel, frozen=True):
    format: Literal["posr-program"] = "posr-program"
    version: Literal[1] = 1
    method: str
    domain: Domain
    settings: dict[str, Any]
    provenance: Provenance
    state: dict[str, dict[str, Any]]


def read_program_file(path: Path) -> ProgramFile:
    try:
        return ProgramFile.model_validate_json(path.read_bytes())
    except OSError as error:
        raise ProgramError(f"{path}: {error.strerror}. Give a file that `posr compile` wrote.") from None
    except ValidationError as error:
        if any(problem["loc"] == ("version",) for problem in error.errors()):
            raise ProgramError(f"{path}: the format version is unknown. Upgrade posr-dspy.") from None
        raise ProgramError(
            f"{path}: this is not a program file, or it is damaged. Restore it or compile it again."
        ) from None
