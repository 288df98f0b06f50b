"""What a worker does with one lesson of a run: skip it, or predict it and put the result on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from posr_dspy.core.errors import InputError
from posr_dspy.core.files import write_text
from posr_dspy.lm.budget import Budget
from posr_dspy.lm.settings import ModelSettings
from posr_dspy.programs.program import Program
from posr_dspy.readers.lessons import LessonSource
from posr_dspy.running.folder import Receipt, Result, RunFolder
from posr_dspy.running.lines import is_edited, lines_text, short_hash
from posr_dspy.running.manifest import Entry, Status
from posr_dspy.running.outcomes import CRASHED, RUN_ERRORS, attempt, describe


class Step(NamedTuple):
    """What one lesson came to. A `reused` one was finished by an earlier run."""

    entry: Entry
    reused: bool = False
    requests: Sequence[dict[str, Any]] = ()


@dataclass(frozen=True)
class LessonJob:
    """`made_by` stands for all that decides an answer besides the lesson. A `dry_run` writes nothing."""

    folder: RunFolder
    program: Program
    made_by: str
    settings: ModelSettings | None
    budget: Budget | None
    dry_run: bool

    def __call__(self, source: LessonSource) -> Step:
        try:
            return self._step(source)
        except RUN_ERRORS:
            raise
        except Exception as failure:
            return Step(entry_for(source, "failed", error=describe(failure)))

    @staticmethod
    def crashed(source: LessonSource) -> Step:
        return Step(entry_for(source, "failed", error=CRASHED))

    def _step(self, source: LessonSource) -> Step:
        digest, receipt = source.digest(), self.folder.receipt(source.name)
        lines = self.folder.lines(source.name)
        written_hash = receipt.lines_hash if receipt else None
        edited = is_edited(lines, written_hash)
        if receipt and receipt.entry.hash == digest:
            finished = receipt.entry.status == "done" and receipt.made_by == self.made_by
            if finished and not (lines.exists() or self.dry_run):
                write_text(lines, lines_text(source.read(), self.folder.load(source.name)[1].segmentation))
            if finished or (edited and receipt.entry.status == "done"):
                return Step(receipt.entry.model_copy(update={"input": _place(source)}), reused=True)
        if edited and receipt:
            raise self._would_lose(lines)
        return self._predict(source, digest, written_hash)

    def _predict(self, source: LessonSource, digest: str, written_hash: str | None) -> Step:
        lesson = source.read()
        outcome = attempt(self.program, self.settings, self.budget, lesson)
        facts = {"hash": digest, "usage": outcome.usage, "tags": lesson.tags}
        if outcome.requests:
            return Step(entry_for(source, "waiting", **facts), requests=outcome.requests)
        if outcome.segmentation is None:
            return Step(entry_for(source, "failed", error=outcome.error, **facts))
        entry = entry_for(source, "unreviewed" if outcome.error else "done", error=outcome.error, **facts)
        if not self.dry_run:
            text, lines = lines_text(lesson, outcome.segmentation), self.folder.lines(source.name)
            new_hash = short_hash(text.encode())
            # A file that has lost its receipt, or was edited meanwhile, gives way only to its like.
            if is_edited(lines, written_hash) and is_edited(lines, new_hash):
                raise self._would_lose(lines)
            # In this order, a kill at any point leaves either no lines file or the one on the receipt.
            lines.unlink(missing_ok=True)
            self.folder.store(
                source.name,
                Receipt(entry=entry, made_by=self.made_by, lines_hash=new_hash),
                Result(lesson=lesson.model_copy(update={"table": None}), segmentation=outcome.segmentation),
            )
            write_text(lines, text)
        return Step(entry)

    def _would_lose(self, lines: Path) -> InputError:
        remedy = f"Move it to {self.folder.corrections} to keep your changes, or delete it"
        return InputError.at(lines, "it was edited, so a new result cannot replace it", remedy)


def entry_for(source: LessonSource, status: Status, **facts: Any) -> Entry:
    return Entry(status=status, input=_place(source), part=_unnamed(source, source.part), **facts)


def for_the_record(source: LessonSource, entry: Entry) -> Entry:
    """The terminal names the file that failed. With `anonymize` the folder must not."""
    if entry.error and source.options.anonymize:
        return entry.model_copy(update={"error": entry.error.replace(str(source.path), "its input")})
    return entry


def _place(source: LessonSource) -> str:
    # A file name need not be valid text, but JSON must be.
    return _unnamed(source, str(source.path.resolve()).encode(errors="replace").decode())


def _unnamed(source: LessonSource, text: str) -> str:
    """Files, and the lessons in a table, are often named after the student."""
    return short_hash(text.encode()) if text and source.options.anonymize else text
