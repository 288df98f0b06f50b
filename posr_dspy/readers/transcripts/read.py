"""Any transcript, whatever its format."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from posr_dspy.core.errors import InputError
from posr_dspy.core.transcript import Line, Transcript
from posr_dspy.readers import limits
from posr_dspy.readers.options import DEFAULTS, ReadOptions
from posr_dspy.readers.speakers import settle_speakers
from posr_dspy.readers.tables import TABLE_SUFFIXES, Sheet, read_table, table_of_records
from posr_dspy.readers.transcripts.draft import Draft
from posr_dspy.readers.transcripts.tabular import expected_headers, read_rows, split_lessons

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
    return understand(only_part(parts, name), options, name).transcript


def read_parts(path: Path, options: ReadOptions) -> dict[str, Sheet | Draft]:
    """The lessons in a file by name. A file of one lesson gives it under an empty name."""
    return {**split_lessons(read_table(path, expected_headers(options)), options)}


def only_part(parts: dict[str, Sheet | Draft], source: str) -> Sheet | Draft:
    if "" not in parts:
        raise InputError.at(source, f"it holds {len(parts)} lessons", "Read them with find_lessons")
    return parts[""]


def understand(part: Sheet | Draft, options: ReadOptions, source: str) -> Reading:
    limits.LINES.check(len(part.rows if isinstance(part, Sheet) else part.turns), source)
    draft = read_rows(part, options) if isinstance(part, Sheet) else part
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
    reasons = settle_speakers(draft.turns, options, source)
    lines = [Line(text=t.text, speaker=t.speaker, role=t.role, start=t.start, end=t.end) for t in draft.turns]
    return Reading(Transcript(lines=tuple(lines)), draft, reasons)
