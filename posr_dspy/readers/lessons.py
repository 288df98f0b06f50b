"""Finding the lessons in files and folders, and reading each with its worksheet."""

import hashlib
import os
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from posr_dspy.core.errors import InputError, PosrError
from posr_dspy.core.lesson import Lesson, Table
from posr_dspy.readers.files import Stamp, entries, read_bytes, stamp
from posr_dspy.readers.labels import ANSWER_COLUMN, corrected_labels, labels_in
from posr_dspy.readers.names import names_anybody
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.readers.references.read import DOMAIN_BY_NAME, understand_reference
from posr_dspy.readers.references.shelf import pick_reference
from posr_dspy.readers.tables import TABLE_SUFFIXES, Sheet, column_key
from posr_dspy.readers.transcripts.draft import Draft
from posr_dspy.readers.transcripts.read import TRANSCRIPT_SUFFIXES, read_parts, understand
from posr_dspy.readers.transcripts.tabular import HEADERS

_PROBLEM_SET = ("problem_set", "worksheet", "worksheet_id", "agenda", "slides")
_LESSON_HEADER = re.compile(
    "(?:^|[,;\t|\"'])(?:" + "|".join(HEADERS["lesson"]) + ")(?:[,;\t|\"'\r]|$)", re.MULTILINE
)


@dataclass(frozen=True)
class LessonSource:
    """Where one lesson is. `name` is safe as a file name; `part` picks it out of a table of many."""

    name: str
    path: Path
    reference_path: Path | None
    options: ReadOptions = DEFAULTS
    part: str = ""
    #: Tells one search from the next. Its lessons share one look at a worksheet that is a folder.
    search: int = field(default_factory=time.time_ns, compare=False, repr=False)

    def read(self, *, labelled: bool = False) -> Lesson:
        """Read the lesson. Missing or faulty labels are None or, with `labelled`, an error."""
        part = self._part()
        reading = understand(part, self.options, str(self.path))
        path = self._reference_path(part)
        reference = understand_reference(path, self.options.slides, self._stamp(path))[0]
        labels = None
        if isinstance(part, Sheet) and labelled:
            labels = corrected_labels(part, reference)
        elif isinstance(part, Sheet):
            with suppress(InputError):
                labels = labels_in(part, "actual", reference)
        if labelled and labels is None:
            raise InputError.at(self.path, "it has no labels", "Add and fill an actual_question_id column")
        sheet = reading.draft.sheet
        tags = _tags(sheet, set(reading.draft.columns.values())) if sheet else {}
        if "problem_set" in tags and _problem_set(part).casefold().startswith(reference.name.casefold()):
            tags["problem_set"] = reference.name
        return Lesson(
            name=self.name,
            transcript=reading.transcript,
            reference=reference,
            labels=labels,
            table=sheet and Table(columns=sheet.columns, rows=tuple(sheet.rows)),
            tags=tags,
        )

    def digest(self) -> str:
        """A hash of all that decides the reading. A lesson that cannot be read has one too."""
        digest = hashlib.sha256(repr(self.options).encode())
        with suppress(PosrError):
            part = self._part() if self.part else None
            content = repr((part.columns, part.rows)).encode() if isinstance(part, Sheet) else None
            digest.update(content or read_bytes(self.path))
            is_file = self.reference_path and self.reference_path.is_file()
            path = self._reference_path(None if is_file else self._part())
            digest.update(_content_hash(path, self._stamp(path)))
        return digest.hexdigest()

    def _stamp(self, reference: Path) -> Stamp:
        return _folder_stamp(reference, self.search) if reference.is_dir() else stamp(reference)

    def _part(self) -> Sheet | Draft:
        parts = _parts(self.path, stamp(self.path), self.options)
        if self.part not in parts:
            raise InputError.at(self.path, "the file changed while it was read", "Run the command again")
        return parts[self.part]

    def _reference_path(self, part: Sheet | Draft | None) -> Path:
        return pick_reference(
            self.reference_path, self.path, self.part or _stem(self.path), _problem_set(part)
        )


def find_lessons(
    paths: str | Path | Iterable[str | Path],
    reference_path: str | Path | None,
    options: ReadOptions = DEFAULTS,
) -> list[LessonSource]:
    """The lessons in the given files and folders, without reading more of them than it takes to count.

    With no `reference_path`, each lesson uses the file called worksheet, agenda or slides beside it.
    """
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
    reference = None if reference_path is None else Path(reference_path)
    for path in filter(None, [*given, reference]):
        if not path.exists():
            raise InputError.at(path, "there is no such file or folder", "Check the path")
    files: dict[Path, Path] = {}
    for path in given:
        found = list(_transcripts_in(path, reference and reference.resolve())) if path.is_dir() else [path]
        if not found:
            remedy = f"Give a folder with files that end in {', '.join(TRANSCRIPT_SUFFIXES)}"
            raise InputError.at(path, "the folder holds no transcripts", remedy)
        for file in found:
            files.setdefault(file.resolve(), file)
    search = time.time_ns()
    sources = _with_distinct_names(
        [
            LessonSource(part or _stem(file), file, reference, options, part, search)
            for file in files.values()
            for part in _part_names(file, options)
        ]
    )
    return [_anonymous(source) for source in sources] if options.anonymize else sources


def _anonymous(source: LessonSource) -> LessonSource:
    """Lessons are often named after the student. One that cannot be read may be too."""
    with suppress(PosrError):
        draft = understand(source._part(), replace(source.options, anonymize=False), "").draft
        if not names_anybody(source.name, draft, source.options.aliases):
            return source
    return replace(source, name=f"lesson-{_short_hash(source.name)}")


def _transcripts_in(folder: Path, reference: Path | None) -> Iterator[Path]:
    for path in entries(folder):
        if path.stem.lower().removesuffix("s") in ("slide", *DOMAIN_BY_NAME):
            continue
        if reference and path.name == reference.name and path.resolve() == reference:
            continue
        if path.is_dir():
            # A run's folder holds results, and a link may lead back here.
            if not (path / "run.json").exists() and not folder.resolve().is_relative_to(path.resolve()):
                yield from _transcripts_in(path, reference)
        elif path.suffix.lower() in TRANSCRIPT_SUFFIXES:
            yield path


def _part_names(path: Path, options: ReadOptions) -> list[str]:
    suffix = path.suffix.lower()
    if suffix not in (*TABLE_SUFFIXES, ".txt") and not options.lesson_column:
        return [""]
    try:
        if suffix in (".csv", ".tsv", ".txt") and not options.lesson_column:
            with path.open("rb") as file:
                top = file.read(16_000).translate(None, b"\0 _-.\xef\xbb\xbf\xff\xfe").decode("latin-1")
            if not _LESSON_HEADER.search(top.lower()):
                return [""]
        return list(_parts(path, stamp(path), options))
    except (PosrError, OSError):
        return [""]  # reading it will say what is wrong, at no cost to the other lessons


@lru_cache(maxsize=2)
def _parts(path: Path, _: Stamp, options: ReadOptions) -> dict[str, Sheet | Draft]:
    """A table of a thousand lessons is parsed once, not a thousand times."""
    return read_parts(path, options)


@lru_cache(maxsize=256)
def _folder_stamp(folder: Path, _: int) -> Stamp:
    return stamp(folder)


@lru_cache(maxsize=256)
def _content_hash(path: Path, _: Stamp) -> bytes:
    digest = hashlib.sha256()
    for file in entries(path) if path.is_dir() else [path]:
        with suppress(InputError):
            digest.update(file.name.encode(errors="replace") + read_bytes(file))
    return digest.digest()


def _stem(path: Path) -> str:
    return path.resolve().parent.name if path.stem.lower() == "transcript" else path.stem


def _with_distinct_names(sources: list[LessonSource]) -> list[LessonSource]:
    """Namesakes take on what tells their paths apart, so no name depends on the order of the inputs."""
    names = [_file_name(source.name) for source in sources]
    for widen in (
        lambda s: f"{s.path.stem}-{s.part}" if s.part else f"{s.path.resolve().parent.name}-{s.path.stem}",
        lambda s: f"{s.name}-{s.path.suffix[1:]}",
        lambda s: f"{_file_name(s.name)[:40]}-{_short_hash(f'{s.path.resolve()}/{s.part}')}",
    ):
        # Some file systems ignore letter case.
        taken = Counter(name.casefold() for name in names)
        names = [
            name if taken[name.casefold()] == 1 else _file_name(widen(source))  # type: ignore[no-untyped-call]
            for name, source in zip(names, sources, strict=True)
        ]
    return [replace(source, name=name) for source, name in zip(sources, names, strict=True)]


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _file_name(name: str) -> str:
    name = "".join(char if char.isprintable() and char not in '<>:"/\\|?*' else "_" for char in name)
    name = name.encode()[:200].decode(errors="ignore").strip(". ") or "lesson"
    return f"_{name}" if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.I) else name


def _problem_set(part: Sheet | Draft | None) -> str:
    if not isinstance(part, Sheet) or (column := part.find(*_PROBLEM_SET)) is None:
        return ""
    return next((cell for row in part.rows if (cell := row[column].strip())), "")


def _tags(sheet: Sheet, used: set[int]) -> dict[str, str]:
    """The columns with one value for the whole lesson, on every row or on the first alone."""
    tags = {}
    for column, (name, first) in enumerate(zip(sheet.columns, sheet.rows[0], strict=True)):
        key = column_key(name)
        if column in used or not key or not first.strip() or ANSWER_COLUMN.fullmatch(key) or "speaker" in key:
            continue
        if all(row[column] in (first, "") for row in sheet.rows):
            tags[re.sub(r"\W+", "_", name.lower()).strip("_")] = first.strip()
    return tags
