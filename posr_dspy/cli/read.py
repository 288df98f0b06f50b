"""`posr read`: what was understood of a file, before any run."""

import argparse
import json
from collections import Counter
from pathlib import Path
from textwrap import shorten

from posr_dspy.cli.console import print_table, say
from posr_dspy.cli.reading_options import (
    add_reading_options,
    add_reference_options,
    chosen_reference,
    reading_options,
)
from posr_dspy.core.errors import UsageError
from posr_dspy.readers.options import ReadOptions
from posr_dspy.readers.references.read import understand_reference
from posr_dspy.readers.transcripts.read import Reading, read_parts, understand

_FIRST_LINES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a transcript")
    add_reference_options(parser)
    parser.add_argument("--json", action="store_true", help="print every line or item as JSON")
    add_reading_options(parser)


def execute(arguments: argparse.Namespace) -> int:
    reference, _ = chosen_reference(arguments)
    if not (arguments.file or reference):
        raise UsageError("Give a transcript, or a worksheet with --worksheet.")
    if arguments.file and reference and arguments.json:
        raise UsageError("--json prints one list. Give the transcript or the worksheet, not both.")
    options = reading_options(arguments)
    if arguments.file:
        _show_transcripts(arguments.file, options, arguments.json)
    if reference:
        _show_reference(reference, options, arguments.json)
    return 0


def _show_transcripts(path: Path, options: ReadOptions, as_json: bool) -> None:
    readings = {
        name: understand(part, options, str(path)) for name, part in read_parts(path, options).items()
    }
    if not as_json:
        for name, reading in readings.items():
            _summarise(f"{path.name}, lesson {name}" if name else path.name, reading)
        say("Correct a role with --tutor NAME or --student NAME, and merge names with --alias SHOWN=NAME.")
        return
    lines = [
        {"speaker": line.speaker, "text": line.text, "start": line.start, "end": line.end}
        | ({"lesson": name} if name else {})
        for name, reading in readings.items()
        for line in reading.transcript.lines
        if line.text
    ]
    print(json.dumps(lines, indent=1))


def _summarise(title: str, reading: Reading) -> None:
    draft, lines = reading.draft, reading.transcript.lines
    starts, ends = (
        [t for line in lines if (t := getattr(line, edge)) is not None] for edge in ("start", "end")
    )
    times = "none"
    if known := starts + ends:
        times = f"{_clock(min(known))} to {_clock(max(known))}, {len(starts)} starts and {len(ends)} ends"
        times += f", read as {draft.times}"
    silent = sum(not line.text for line in lines)
    facts = [("format", draft.format), ("lines", f"{len(lines)}" + f", {silent} without text" * bool(silent))]
    if sheet := draft.sheet:
        facts.append(
            ("columns", ", ".join(f"{use}: {sheet.columns[at]}" for use, at in draft.columns.items()))
        )
    print_table([title, ""], [*facts, ("times", times), *(("note", note) for note in draft.notes)])

    turns = Counter((line.speaker, line.role) for line in lines)
    print_table(
        ["speaker", "role", "going by", "lines"],
        [
            (who, role, reading.role_reasons.get(who or ""), count)
            for (who, role), count in turns.most_common()
        ],
    )
    print_table(
        ["start", "speaker", "first lines"],
        [(_clock(line.start), line.speaker, shorten(line.text[:300], 100)) for line in lines[:_FIRST_LINES]],
    )


def _clock(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    minutes, rest = divmod(int(abs(seconds)), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _show_reference(path: Path, options: ReadOptions, as_json: bool) -> None:
    reference, listing = understand_reference(path, options.slides)
    if as_json:
        print(json.dumps([item.model_dump() for item in reference.items], indent=1))
        return
    facts = [("format", listing.format), ("items", len(reference))]
    print_table([path.name, ""], [*facts, *(("note", note) for note in listing.notes)])
    print_table(["id", "text"], [(item.id, shorten(item.text[:500], 160)) for item in reference.items])
