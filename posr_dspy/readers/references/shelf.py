"""Which worksheet a lesson used."""

import re
from functools import lru_cache
from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.readers.files import entries
from posr_dspy.readers.references.ids import bare_id
from posr_dspy.readers.references.read import DOMAIN_BY_NAME, REFERENCE_SUFFIXES, item_files


def reference_in(folder: Path) -> Path | None:
    """The file or folder called worksheet, agenda or slides."""
    return _reference_in(folder, _changed(folder))


@lru_cache(maxsize=16)
def _reference_in(folder: Path, _: int) -> Path | None:
    return next((path for path in entries(folder) if path.stem.lower() in DOMAIN_BY_NAME), None)


def pick_reference(given: Path | None, transcript: Path, lesson: str, problem_set: str) -> Path:
    """`given` itself or, if it is a folder of worksheets, the one named like the problem set or lesson."""
    if given is None:
        if found := reference_in(transcript.parent):
            return found
        raise InputError.at(transcript, "it has no worksheet", "Give --worksheet, --agenda or --slides")
    shelf = _shelf(given, _changed(given))
    if shelf is None:
        return given
    # LessonLink writes 490, 490.0 and 490 (B1) for one worksheet.
    short = bare_id(re.sub(r"\([^()]*\)$", "", problem_set))
    names = [problem_set, Path(problem_set).stem if problem_set[-1:].isalpha() else "", short]
    for name in [*names, lesson, transcript.parent.name]:
        if path := shelf.get(name.casefold()):
            return (path.is_dir() and reference_in(path)) or path
    if found := reference_in(given):
        return found
    if len(shelf) == 1 and not problem_set:
        return next(iter(shelf.values()))
    problem = (
        f"its problem_set {problem_set[:40]!r} is not in {given}"
        if problem_set
        else f"nothing says which worksheet in {given} it used"
    )
    choices = ", ".join(list(shelf)[:10]) or "nothing that can be read"
    remedy = f"Give the worksheet itself, or name it in a problem_set column. The folder holds: {choices}"
    raise InputError.at(transcript, problem, remedy)


def _changed(path: Path) -> int:
    """A folder's own time moves when its list of files does."""
    return path.stat().st_mtime_ns if path.exists() else 0


@lru_cache(maxsize=16)
def _shelf(path: Path, _: int) -> dict[str, Path] | None:
    """The worksheets in a folder by name, or None if `path` is itself one."""
    if not path.is_dir() or item_files(path):
        return None
    shelf: dict[str, Path] = {}
    for entry in entries(path):
        if entry.is_dir() or entry.suffix.lower() in REFERENCE_SUFFIXES:
            shelf.setdefault((entry.name if entry.is_dir() else entry.stem).casefold(), entry)
    return shelf
