"""Any transcript, whatever its format."""

import os
import re
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from posr_dspy.core.errors import InputError
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.readers import limits
from posr_dspy.readers.documents import document_text
from posr_dspy.readers.grids import Grid, sample
from posr_dspy.readers.names import replace_names
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.readers.speakers import settle_speakers
from posr_dspy.readers.tables import (
    TABLE_SUFFIXES,
    Sheet,
    find_header,
    read_table,
    split_text,
    table_of_grid,
    table_of_records,
)
from posr_dspy.readers.transcripts.draft import Draft
from posr_dspy.readers.transcripts.tabular import expected_headers, read_rows, split_lessons
from posr_dspy.readers.transcripts.text import read_running_text

TRANSCRIPT_SUFFIXES = (*TABLE_SUFFIXES, ".vtt", ".srt", ".sbv", ".txt", ".md", ".docx")


@dataclass(frozen=True, repr=False)
class Reading:
    """A transcript with what was understood on the way. `role_reasons` are by speaker."""

    transcript: Transcript
    draft: Draft
    role_reasons: dict[str, str]


def read_transcript(source: str | Path | Any, options: ReadOptions = DEFAULTS) -> Transcript:
    """Read one lesson's transcript from a file, a list of dicts or a DataFrame."""
    if isinstance(source, str | os.PathLike):
        name, parts = str(source), read_parts(Path(source), options)
    else:
        name = "the rows"
        parts = {**split_lessons(table_of_records(source, name), options)}
    if "" not in parts:
        raise InputError.at(name, f"it holds {len(parts)} lessons", "Read them with find_lessons")
    return understand(parts[""], options, name).transcript


def read_parts(path: Path, options: ReadOptions) -> dict[str, Sheet | Draft]:
    """The lessons in a file by name. A file of one lesson gives it under an empty name."""
    headers = expected_headers(options)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return {**split_lessons(read_table(path, headers), options)}
    text = document_text(path)
    if path.suffix.lower() in (".vtt", ".srt", ".sbv") and not re.search(r"\d:\d|WEBVTT", text):
        raise InputError.at(path, "it holds no cues", "Export the captions again")
    # Excel's "Unicode Text", or a table in a Word or Markdown file.
    if any(_is_table(sample(text, mark), mark, headers) for mark in ",;|\t"):
        return {
            **split_lessons(table_of_grid(split_text(text, str(path), headers), str(path), headers), options)
        }
    return {"": read_running_text(text, str(path))}


def _is_table(top: Grid, separator: str, headers: list[str]) -> bool:
    """`Find the start, end, time` is talk, unless the lines under it have as many commas."""
    (named, as_wide), at = find_header(top, headers)
    return named > 1 and (separator == "\t" or 3 * as_wide > 2 * sum(map(any, top[at:])) > 2)


def understand(part: Sheet | Draft, options: ReadOptions, source: str) -> Reading:
    limits.LINES.check(len(part.rows if isinstance(part, Sheet) else part.turns), source)
    if isinstance(part, Sheet):
        draft = read_rows(part, options)
    else:
        draft = replace(part, turns=[copy(turn) for turn in part.turns], notes=[*part.notes])
    backwards = 0
    for turn in draft.turns:
        turn.text = " ".join(turn.text.split())
        if turn.start is not None and turn.end is not None and turn.end < turn.start:
            turn.end = turn.start
            backwards += 1
    if backwards:
        draft.notes.append(f"lines that ended before their start, and now take no time: {backwards}")
    if not any(turn.text for turn in draft.turns):
        raise InputError.at(
            source, "it holds no talk", "Check that it is the transcript, and export it again"
        )
    shown = [turn.speaker for turn in draft.turns]
    reasons = settle_speakers(draft.turns, options, source)
    if options.anonymize:
        speakers = [turn.speaker for turn in draft.turns]
        names = {a: b for a, b in [*options.aliases, *zip(shown, speakers, strict=True)] if a and b}
        replace_names(draft, names)
        reasons = {
            t.speaker: reasons[old] for old, t in zip(speakers, draft.turns, strict=True) if old and t.speaker
        }
    lines = [Line(text=t.text, speaker=t.speaker, role=t.role, start=t.start, end=t.end) for t in draft.turns]
    return Reading(Transcript(lines=tuple(lines)), draft, reasons)
