"""A run's folder read back, with the user's corrections and groups."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.running.corrections import find_corrections, read_correction
from posr_dspy.running.folder import Result, RunFolder
from posr_dspy.running.groups import saved_groups, spelled_alike
from posr_dspy.running.lines import is_edited
from posr_dspy.running.manifest import Manifest


class Finished(NamedTuple):
    """Where a lesson's result is. It is small, so a worker is sent this and does the reading."""

    folder: RunFolder
    name: str
    tags: dict[str, str]
    unreviewed: bool
    correction: Path | None

    def load(self) -> tuple[Result, Path | None]:
        """The prediction, and the file that may correct it."""
        receipt, result = self.folder.load(self.name)
        result.lesson.tags.update(self.tags)
        lines = self.folder.lines(self.name)
        return result, self.correction or (lines if is_edited(lines, receipt.lines_hash) else None)


def read_run(path: str | Path, names: Container[str] | None = None) -> Iterator[tuple[Lesson, Segmentation]]:
    """The finished lessons of a run, or those in `names`, one at a time, with their corrected segments."""
    folder = RunFolder(Path(path))
    lessons, _ = finished_lessons(folder, folder.read_manifest())
    return (_corrected(lesson) for lesson in lessons if names is None or lesson.name in names)


def finished_lessons(folder: RunFolder, manifest: Manifest) -> tuple[list[Finished], list[str]]:
    """The lessons that have results, and a message for each file of corrections that is not used."""
    entries = {name: entry for name, entry in manifest.lessons.items() if entry.has_result}
    corrections, unused = find_corrections(folder, entries)
    groups = saved_groups(folder)
    tags = spelled_alike({name: entry.tags | groups.get(name, {}) for name, entry in entries.items()})
    return [
        Finished(folder, name, tags[name], entry.status == "unreviewed", corrections.get(name))
        for name, entry in entries.items()
    ], unused


def _corrected(finished: Finished) -> tuple[Lesson, Segmentation]:
    result, path = finished.load()
    return result.lesson, (read_correction(path, result) if path else None) or result.segmentation
