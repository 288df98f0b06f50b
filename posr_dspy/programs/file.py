"""The one file format for every program: JSON, with no key, endpoint or pickle."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from posr_dspy.core.errors import ProgramError
from posr_dspy.core.files import write_text
from posr_dspy.core.reference import Domain
from posr_dspy.programs.prompt import Prompt

MAX_BYTES = 200_000_000


class Provenance(BaseModel, frozen=True):
    """How the program was compiled. `lessons` are fingerprints of transcripts; `data` covers labels too."""

    optimizer: str | None = None
    metric: str | None = None
    seed: int | None = None
    scores: dict[str, float] = Field(default_factory=dict)
    data: str | None = None
    lessons: tuple[str, ...] = ()


class ProgramFile(BaseModel, frozen=True):
    """`prompts` and `state` are keyed by the path of the part within the program."""

    format: Literal["posr-program"] = "posr-program"
    version: Literal[1] = 1
    method: str
    domain: Domain
    settings: dict[str, Any]
    holds_transcript_text: bool = False
    provenance: Provenance
    prompts: dict[str, Prompt] = Field(default_factory=dict)
    state: dict[str, dict[str, Any]]


def read_program_file(path: Path) -> ProgramFile:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ProgramError(
                f"{path}: over {MAX_BYTES // 10**6} MB is too large for a program. "
                "Give a file that `posr compile` wrote."
            )
        # An editor may have put a byte order mark in front, after a change to the instructions.
        return ProgramFile.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except OSError as error:
        raise ProgramError(f"{path}: {error.strerror}. Give a file that `posr compile` wrote.") from None
    except ValidationError as error:
        if any(problem["loc"] == ("version",) for problem in error.errors()):
            raise ProgramError(f"{path}: the format version is unknown. Upgrade posr-dspy.") from None
        raise ProgramError(
            f"{path}: this is not a program file, or it is damaged. Restore it or compile it again."
        ) from None


def write_program_file(path: Path, contents: ProgramFile) -> None:
    """What people read is indented. The fitted state, which can be a million numbers, is one last line."""
    readable = contents.model_dump_json(indent=1, exclude={"state"}).removesuffix("\n}")
    state = json.dumps(contents.state, separators=(",", ":"))
    write_text(path, f'{readable},\n "state": {state}\n}}\n')
