"""Everything that is made from the stored results: the two tables, the chapters and the page."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from posr_dspy.analysis.chapters import chapters
from posr_dspy.analysis.tags import tag_name
from posr_dspy.analysis.time_use import TimeUse, time_use
from posr_dspy.core.errors import InputError, OutputError, UsageError
from posr_dspy.core.files import write_rows, write_text, writing
from posr_dspy.core.reference import Domain
from posr_dspy.report.payload import Payload, lesson_payload
from posr_dspy.report.write import write_report
from posr_dspy.running.corrections import read_correction
from posr_dspy.running.folder import RunFolder
from posr_dspy.running.groups import save_groups
from posr_dspy.running.manifest import Manifest
from posr_dspy.running.outcomes import CRASHED, describe
from posr_dspy.running.reading import Finished, finished_lessons
from posr_dspy.running.segments import SegmentRow, segment_rows
from posr_dspy.running.workers import Progress, Workers

_UNFINISHED = {"pending": "It has not been run yet.", "waiting": "It waits for the replies to a batch file."}


@dataclass
class Report:
    """`problems` are the corrections and stored results that could not be used."""

    path: Path
    corrected: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    ungrouped: list[str] = field(default_factory=list)


class _Parts(NamedTuple):
    payload: Payload | None = None
    segments: tuple[SegmentRow, ...] = ()
    items: tuple[TimeUse, ...] = ()
    corrected: bool = False
    problem: str | None = None


def report(
    path: str | Path,
    *,
    groups: str | Path | None = None,
    group_by: str | None = None,
    summary: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Report:
    """Write a run's tables, chapters and page again, with any corrections. No method is run.

    `groups` is a table with a `lesson` column and others, such as `tutor`, to group by; the page
    opens grouped by `group_by`. With `summary` it is summary.html, which holds nothing that was said.
    """
    folder = RunFolder(Path(path))
    folder.read_manifest()  # A mistyped path must not become a new folder.
    if groups and folder.holds(Path(groups)):
        raise UsageError(f"{groups}: the report would overwrite this table. Copy it elsewhere first.")
    with folder.locked():
        manifest = folder.read_manifest()
        ungrouped = save_groups(folder, Path(groups), manifest.lessons) if groups else []
        written = write_outputs(folder, manifest, Workers(workers), progress, group_by, summary)
    written.ungrouped = ungrouped
    return written


def write_outputs(
    folder: RunFolder,
    manifest: Manifest,
    workers: Workers,
    progress: Progress | None,
    group_by: str | None = None,
    summary: bool = False,
) -> Report:
    """Lessons stream through one at a time, so memory does not grow with their transcripts."""
    lessons, unused = finished_lessons(folder, manifest)
    written = Report(folder.path / ("summary.html" if summary else "report.html"), problems=unused)
    taken = {*SegmentRow._fields, *TimeUse._fields, "source", "problem_set"}
    all_tags = dict.fromkeys(name for lesson in lessons for name in lesson.tags)
    tag_names = [name for name in all_tags if name not in taken]
    group_by = group_by and tag_name(group_by)
    if group_by and group_by not in all_tags:
        known = f"Use {', '.join(all_tags)}, or add" if all_tags else "Add"
        raise UsageError(f"No lesson has a column {group_by!r} with one value. {known} it with --groups.")
    failures = {
        name: entry.error or _UNFINISHED.get(entry.status, "")
        for name, entry in manifest.lessons.items()
        if not entry.has_result
    }

    def payloads() -> Generator[Payload, None, None]:
        made = workers.map(
            partial(_parts, manifest.domain), lessons, lambda _: _Parts(problem=CRASHED), progress=progress
        )
        with (
            closing(made),
            writing(folder.path / "segments.csv") as segments_file,
            writing(folder.path / "items.csv") as items_file,
        ):
            write_rows(segments_file, [[*SegmentRow._fields, "source", *tag_names]])
            write_rows(items_file, [[*TimeUse._fields, "source", *tag_names]])
            for lesson, parts in zip(lessons, made, strict=True):
                if parts.problem:
                    written.problems.append(f"{lesson.name}: {parts.problem}")
                if parts.payload is None:
                    failures[lesson.name] = parts.problem or ""
                    continue
                if parts.corrected:
                    written.corrected.append(lesson.name)
                source = (
                    "corrected" if parts.corrected else "unreviewed" if lesson.unreviewed else "predicted"
                )
                more = (source, *map(lesson.tags.get, tag_names))
                write_rows(segments_file, (row + more for row in parts.segments))
                write_rows(items_file, (row + more for row in parts.items))
                yield parts.payload

    with closing(payloads()) as stream:
        write_report(
            stream,
            written.path,
            domain=manifest.domain,
            method=manifest.method,
            failures=failures,
            group_by=group_by,
            summary=summary,
        )
    return written


def _parts(domain: Domain, finished: Finished) -> _Parts:
    try:
        result, path = finished.load()
        correction, problem = None, None
        try:
            correction = read_correction(path, result) if path else None
        except InputError as error:
            problem = f"{error} The prediction is shown instead."
        lesson, shown = result.lesson, correction or result.segmentation
        _put(finished.folder.chapters(finished.name), chapters(lesson, shown, domain))
        note = "unreviewed draft" if finished.unreviewed and not correction else ""
        return _Parts(
            lesson_payload(lesson, result.segmentation, correction, note=note),
            tuple(segment_rows(lesson, shown)),
            tuple(time_use(lesson, shown)),
            correction is not None,
            problem,
        )
    except OutputError:
        raise
    except Exception as failure:
        return _Parts(problem=describe(failure))


def _put(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
