"""What run.json holds: how the results were made, and how each lesson fared."""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

from posr_dspy.core.reference import Domain
from posr_dspy.lm.usage import Usage

Status = Literal["pending", "done", "unreviewed", "waiting", "failed"]
"""`unreviewed` keeps the draft of a review that failed; `waiting` needs the replies to a batch file."""


class Setup(BaseModel, frozen=True):
    """All the lessons in one folder are made alike. `program` and `endpoint` are hashes."""

    method: str
    domain: Domain
    program: str
    model: str | None = None
    endpoint: str | None = None
    adapt: bool = False
    anonymize: bool = False


class Entry(BaseModel, frozen=True):
    """One lesson. `hash` covers its transcript, its worksheet and the options for reading them."""

    status: Status
    input: str
    part: str = ""
    hash: str = ""
    error: str | None = None
    usage: Usage = Usage()
    tags: dict[str, str] = Field(default_factory=dict)

    @property
    def has_result(self) -> bool:
        return self.status in ("done", "unreviewed")


class Manifest(Setup, frozen=True):
    """`spent` is every dollar paid for this folder, over all its runs and including failed attempts."""

    format: Literal["posr-run"] = "posr-run"
    version: Literal[1] = 1
    spent: float | None = 0.0
    lessons: dict[str, Entry] = Field(repr=False)

    @property
    def setup(self) -> Setup:
        return Setup(**{name: getattr(self, name) for name in Setup.model_fields})

    @computed_field  # type: ignore[prop-decorator]
    @property
    def usage(self) -> Usage:
        return sum((entry.usage for entry in self.lessons.values() if entry.usage.calls), Usage())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cost_per_100(self) -> float | None:
        return self.usage.cost_per_100(sum(entry.usage.calls > 0 for entry in self.lessons.values()))
