"""Transcripts in tables, a row for each line."""

import re
from collections import defaultdict

from posr_dspy.readers.options import ReadOptions, TimeUnit
from posr_dspy.readers.speakers import role_in_label
from posr_dspy.readers.tables import Sheet, column_key
from posr_dspy.readers.transcripts.draft import Draft, Turn
from posr_dspy.readers.transcripts.times import BadTime, Times, parse_times

_UNITS: dict[str, TimeUnit | None] = {
    "": None,
    **dict.fromkeys(["s", "sec", "secs", "seconds", "inseconds", "ssmsec"], "s"),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], "ms"),
    **dict.fromkeys(["min", "mins", "minutes"], "min"),
    **dict.fromkeys(["mmss", "hhmmss", "hmmss", "hhmmssms", "utc"], None),
}
# The usual headers, likeliest first. A time's header may end in its unit.
_HEADERS = {
    "text": """text utterance sentence dialogue dialog transcript message content caption speech transcription
        utterancetext messagetext transcripttext captiontext spokentext chatmessage body said words talk
        subtitle texte texto line comment""",
    "speaker": """speaker speakername speakerlabel speakerid speakerdisplayname name participant
        participantname sender sendername author who user username displayname person talker from
        sprecher locuteur hablante""",
    "role": "role speakerrole senderrole userrole participantrole speakertype sendertype usertype",
    "start": """start starttime starttimestamp begin begintime startoffset startedat starttimecode timestart
        onset timestamp time timecode offset sentat createdat datetime timesent clock clocktime timein
        in from""",
    "end": """end endtime endtimestamp stop stoptime endoffset endedat endtimecode timeend finish timeout
        offset out to""",
    "duration": "duration dur",
    "lesson": """lessonid sessionid meetingid transcriptid conversationid dialogueid obsid lectureid
        recordingid lesson session meeting conversation lessonname sessionname filename file""",
}
HEADERS = {purpose: tuple(names.split()) for purpose, names in _HEADERS.items()}
_TIMED = ("start", "end", "duration")
_RANGE = re.compile(r"(?<=\d) ?(?:-->|–|-|to) ?(?=\d+:\d)")


def expected_headers(options: ReadOptions) -> list[str]:
    named = [options.text_column, options.speaker_column, options.start_column, options.end_column]
    return [*HEADERS["text"], *HEADERS["speaker"], "start", "end", "time", *filter(None, named)]


def split_lessons(sheet: Sheet, options: ReadOptions) -> dict[str, Sheet]:
    """Each lesson's rows under its name, or all rows under an empty name if there is one lesson."""
    if options.lesson_column:
        column = sheet.require(options.lesson_column, remedy="Check --lesson-column")
    elif (found := sheet.find(*HEADERS["lesson"])) is None:
        return {"": sheet}
    else:
        column = found
    cells = sheet.cells(column)
    if not options.lesson_column and len(set(cells)) == len(cells) > 3:
        return {"": sheet}  # it names each row, as a column of audio files does
    rows = defaultdict(list)
    name = next(filter(None, cells), "")
    for row, cell in enumerate(cells):
        name = cell or name  # people name a lesson on its first row only
        rows[name].append(row)
    return {name: sheet.select(part) for name, part in rows.items()} if len(rows) > 1 else {"": sheet}


def read_rows(sheet: Sheet, options: ReadOptions) -> Draft:
    """A turn for every row, even one without text, so that results line up with the input."""
    columns = _choose_columns(sheet, options)
    blank = [""] * len(sheet.rows)
    cells = defaultdict(lambda: blank, {purpose: sheet.cells(at) for purpose, at in columns.items()})
    starts, ends, reading = _times(sheet, columns, cells, options)
    speakers = cells["speaker" if "speaker" in columns else "role"]
    roles = {label: role_in_label(label) for label in set(cells["role"])}
    turns = [
        Turn(text, speaker.removesuffix(":") or None, start, end, roles[label])
        for text, speaker, start, end, label in zip(
            cells["text"], speakers, starts, ends, cells["role"], strict=True
        )
    ]
    return Draft("table", turns, reading, sheet=sheet, columns=columns)


def _choose_columns(sheet: Sheet, options: ReadOptions) -> dict[str, int]:
    columns = {
        purpose: sheet.require(name, remedy=f"Check --{purpose}-column")
        for purpose in ("text", "speaker", "start", "end")
        if (name := getattr(options, f"{purpose}_column"))
    }
    keys = [column_key(name) for name in sheet.columns]
    for purpose in ("text", "role", "start", "end", "duration", "speaker"):
        units = _UNITS if purpose in _TIMED else [""]
        found = [
            (HEADERS[purpose].index(name), at)
            for at, key in enumerate(keys)
            for unit in units
            if key.endswith(unit) and (name := key.removesuffix(unit)) in HEADERS[purpose]
        ]
        for _, at in sorted(found):
            first = next((cell for row in sheet.rows if (cell := row[at].strip())), "")
            # `From` and `To` head times in one table and people in the next.
            fits = keys[at] not in ("from", "to", "in", "out") or first[:1].isdigit() == (purpose in _TIMED)
            if first and fits and at not in columns.values():
                columns.setdefault(purpose, at)
    if "text" not in columns:
        columns["text"] = sheet.require(
            *HEADERS["text"], remedy="Name the column that holds the talk with --text-column"
        )
    return columns


def _times(
    sheet: Sheet, columns: dict[str, int], cells: dict[str, list[str]], options: ReadOptions
) -> tuple[Times, Times, str]:
    words = " ".join(cells["text"]).count(" ") + 1

    def parse(purposes: tuple[str, ...], values: list[str], unit: TimeUnit | None) -> tuple[Times, str]:
        headers = [column_key(sheet.columns[columns[p]]) for p in purposes if p in columns]
        stated = [
            _UNITS.get(header.removeprefix(name))
            for header in headers
            for purpose in purposes
            for name in HEADERS[purpose]
            if header.startswith(name)
        ]
        try:
            return parse_times(values, words, options.time_unit or next(filter(None, stated), unit))
        except BadTime as error:
            row, which = divmod(error.index, len(purposes))
            header = sheet.columns[columns.get(purposes[which], columns[purposes[0]])]
            remedy = "Write it like the others (75.5, 1:15.5 or 2026-03-02T14:01:15) or leave it empty"
            raise sheet.error(row, f"the cell under {header!r} is not a time", remedy) from None

    pairs = list(zip(cells["start"], cells["end"], strict=True))
    if "start" not in columns:
        ends, reading = parse(("end",), cells["end"], None)
        return [None] * len(ends), ends, reading
    if "end" not in columns and not re.match(r"\d{4}-", next(filter(None, cells["start"]), "")):
        pairs = [
            (parts[0], "".join(parts[1:])) for cell in cells["start"] if (parts := _RANGE.split(cell, 1))
        ]
    # No line is said in under a tenth of a second, so such lengths are not milliseconds.
    whole = [int(b) - int(a) for a, b in pairs[:50] if a.isdecimal() and b.isdecimal() and len(a + b) < 30]
    unit: TimeUnit | None = "s" if whole and 0 < max(whole) < 100 else None
    times, reading = parse(("start", "end"), [cell for pair in pairs for cell in pair], unit)
    starts, ends = times[::2], times[1::2]
    if "duration" in columns and "end" not in columns:
        lengths, _ = parse(("duration",), cells["duration"], "ms" if reading == "milliseconds" else "s")
        ends = [
            None if a is None or b is None else round(a + b, 3) for a, b in zip(starts, lengths, strict=True)
        ]
    return starts, ends, reading
