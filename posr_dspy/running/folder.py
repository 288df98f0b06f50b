"""A run's folder: where each thing lies, who may write there, and each lesson's stored result."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError, model_validator

from posr_dspy.core.errors import InputError, OutputError
from posr_dspy.core.files import write_text
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.running.manifest import Entry, Manifest, Setup

OWN_FILES = ("run.json", "segments.csv", "items.csv", "report.html", "summary.html")
OWN_FOLDERS = ("lines", "chapters", "state")
# The workers of a killed run hold its lock for a moment longer.
LOCK_WAIT_SECONDS = 1
_DRAFT = re.compile(r"\.[0-9a-f]{32}\.part")
_SETUP_PARTS = {
    "method": "another method",
    "domain": "another kind of list (worksheet, agenda or slides)",
    "program": "another program, or other settings",
    "model": "another language model",
    "endpoint": "another server or configuration for the model",
    "adapt": "another choice of --adapt",
    "anonymize": "another choice of --anonymize",
}


class Receipt(BaseModel, frozen=True):
    """The first line of a stored result: enough to tell whether it is still good."""

    entry: Entry
    made_by: str
    lines_hash: str


class Result(BaseModel, frozen=True):
    """The second line. It holds the lesson too, so that a report does not need the inputs."""

    lesson: Lesson
    segmentation: Segmentation

    @model_validator(mode="after")
    def _covers_the_lesson(self) -> Self:
        if self.segmentation.line_count != len(self.lesson.transcript):
            raise ValueError("the segments do not cover the transcript")
        return self


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def lines(self, name: str) -> Path:
        return self.path / "lines" / f"{name}.csv"

    def chapters(self, name: str) -> Path:
        return self.path / "chapters" / f"{name}.vtt"

    def state(self, file_name: str) -> Path:
        return self.path / "state" / file_name

    @property
    def corrections(self) -> Path:
        """The user's own: nothing in it is ever written or removed."""
        return self.path / "corrections"

    def holds(self, path: Path) -> bool:
        """Whether a run may write at `path`."""
        path, root = path.resolve(), self.path.resolve()
        top = path.relative_to(root).parts[:1] if path.is_relative_to(root) else ()
        return any(name.casefold() in OWN_FILES + OWN_FOLDERS for name in top)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out, and clear away the drafts that a killed one left."""
        lock = FileLock(self.path / ".lock")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=LOCK_WAIT_SECONDS)
        except Timeout:
            raise OutputError(
                f"{self.path}: another run is using this folder. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise OutputError(
                f"{self.path}: this cannot be used as a folder ({error.strerror}). Choose another --out."
            ) from error
        try:
            for part in ("", *OWN_FOLDERS):
                for draft in (self.path / part).glob(".*.part"):
                    if _DRAFT.fullmatch(draft.name):
                        draft.unlink(missing_ok=True)
            yield
        finally:
            lock.release()

    def read_manifest(self) -> Manifest:
        """With the lessons that a killed run finished but could not enter."""
        path = self.path / "run.json"
        try:
            manifest = Manifest.model_validate_json(path.read_bytes())
        except OSError as error:
            remedy = "Give the folder that was the --out of `posr run`"
            raise InputError.at(path, str(error.strerror), remedy) from None
        except ValidationError as error:
            if any(problem["loc"] == ("version",) for problem in error.errors()):
                raise InputError.at(path, "the format version is unknown", "Upgrade posr-dspy") from None
            remedy = "Restore it, or use another folder"
            raise InputError.at(path, "it is damaged, or `posr run` did not write it", remedy) from None
        for name, entry in manifest.lessons.items():
            if Path(name).name != name:
                raise InputError.at(path, "a lesson's name is a path", "Restore it, or use another folder")
            if entry.status == "pending" and (receipt := self.receipt(name)):
                manifest.lessons[name] = receipt.entry
        return manifest

    def write_manifest(self, manifest: Manifest) -> None:
        write_text(self.path / "run.json", manifest.model_dump_json(indent=1) + "\n")

    def earlier_lessons(self, setup: Setup) -> dict[str, Entry]:
        """The lessons that already have results here. Refuses a folder that `setup` must not add to."""
        if not (self.path / "run.json").exists():
            for name in OWN_FILES + OWN_FOLDERS:
                if (self.path / name).exists():
                    raise OutputError(
                        f"{self.path / name}: a run would write here, and no run made this folder. "
                        "Choose another --out."
                    )
            return {}
        manifest = self.read_manifest()
        if manifest.setup == setup:
            return {name: entry for name, entry in manifest.lessons.items() if entry.has_result}
        # With nothing finished, as after a mistyped model name, there is nothing to mix or lose.
        if any(receipt.entry.status == "done" for receipt in self._receipts()):
            part = next(part for part in _SETUP_PARTS if getattr(manifest, part) != getattr(setup, part))
            made = manifest.method + (f" and {manifest.model}" if manifest.model else "")
            raise OutputError(
                f"{self.path}: its results were made with {_SETUP_PARTS[part]} (that run used {made}). "
                "Choose another --out, or delete the folder."
            )
        return {}

    def store(self, name: str, receipt: Receipt, result: Result) -> None:
        write_text(self._stored(name), f"{receipt.model_dump_json()}\n{result.model_dump_json()}\n")

    def receipt(self, name: str) -> Receipt | None:
        try:
            with self._stored(name).open("rb") as file:
                return Receipt.model_validate_json(file.readline())
        except (OSError, ValidationError):
            return None

    def load(self, name: str) -> tuple[Receipt, Result]:
        path = self._stored(name)
        try:
            first, _, second = path.read_bytes().partition(b"\n")
            return Receipt.model_validate_json(first), Result.model_validate_json(second)
        except (OSError, ValidationError):
            remedy = "Delete it if it is there, and repeat the run"
            raise InputError.at(path, "the stored result is missing or damaged", remedy) from None

    def _stored(self, name: str) -> Path:
        return self.state(f"{name}.jsonl")

    def _receipts(self) -> Iterable[Receipt]:
        return filter(None, (self.receipt(path.stem) for path in (self.path / "state").glob("*.jsonl")))
