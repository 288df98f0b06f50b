"""Labelled lessons in a folder of splits, as LessonLink, QMSum and MaViLS are laid out."""

from pathlib import Path

from posr_dspy.core.errors import InputError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Domain
from posr_dspy.readers.files import entries
from posr_dspy.readers.lessons import LessonSource, find_lessons
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.readers.references.read import DOMAIN_BY_NAME
from posr_dspy.readers.references.shelf import reference_in

_SHARED: dict[str, Domain] = {**DOMAIN_BY_NAME, "ocr": "lesson", "worksheets": "lesson", "agendas": "meeting"}


def read_dataset(folder: str | Path, split: str, options: ReadOptions = DEFAULTS) -> list[Lesson]:
    """The labelled lessons of one split, in the order of their names."""
    return [source.read(labelled=True) for source in dataset_sources(folder, split, options)]


def dataset_sources(folder: str | Path, split: str, options: ReadOptions = DEFAULTS) -> list[LessonSource]:
    """The same lessons unread. Read each with `read(labelled=True)`."""
    folder = Path(folder)
    splits = _splits(folder)
    if split not in splits:
        remedy = f"Put labelled lessons in {folder / split}"
        if folder.resolve().name == split:
            remedy = "Give the folder above it"
        elif splits:
            remedy = f"Choose one of: {', '.join(list(splits)[:10])}"
        raise InputError.at(folder, f"there is no split named {split!r}", remedy)
    path = splits[split]
    beside = path.is_dir() and reference_in(path)
    sources = find_lessons(path, beside or _shared_reference(folder), options)
    return sorted(sources, key=lambda source: source.name)


def dataset_splits(folder: str | Path) -> list[str]:
    return list(_splits(Path(folder)))


def dataset_domain(folder: str | Path) -> Domain:
    """Lessons, meetings or lectures, by what the references are called."""
    folder = Path(folder)
    if shared := _shared_reference(folder):
        return _SHARED[shared.stem.lower()]
    for split in _splits(folder):
        source = dataset_sources(folder, split)[0]
        if reference := reference_in(source.path.parent):
            domain = DOMAIN_BY_NAME[reference.stem.lower()]
            # MaViLS calls its slides an agenda, but one voice is no meeting.
            if domain == "meeting" and len({line.speaker for line in source.read().transcript.lines}) == 1:
                return "lecture" if source.read().transcript.lines[0].speaker else domain
            return domain
    return "lesson"


def _shared_reference(folder: Path) -> Path | None:
    return next((path for path in entries(folder) if path.stem.lower() in _SHARED), None)


def _splits(folder: Path) -> dict[str, Path]:
    """A split is a folder of lessons, or one table that holds them all."""
    return {
        path.name if path.is_dir() else path.stem: path
        for path in entries(folder)
        if path.stem.lower() not in _SHARED and (path.is_dir() or path.suffix.lower() in (".csv", ".xlsx"))
    }
