"""Transcripts in tables, a row for each line."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from posr_dspy.core.errors import InputError
from posr_dspy.readers.options import ReadOptions, TimeUnit
from posr_dspy.readers.speakers import role_in_label
from posr_dspy.readers.tables import Sheet, column_key, parse_number
from posr_dspy.readers.transcripts.draft import Draft, Turn
from posr_dspy.readers.transcripts.prefixes import split_speakers, take_turns
from posr_dspy.readers.transcripts.times import AmbiguousTimes, BadTime, Times, parse_times

_UNITS: dict[str, TimeUnit | None] = {
    "": None,
    **dict.fromkeys(["s", "sec", "secs", "seconds", "inseconds", "ssmsec", "mmss"], "s"),
    **dict.fromkeys(["ms", "msec", "millis", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["min", "mins", "minutes", "hhmm"], "min"),
    **dict.fromkeys(["hhmmss", "hmmss", "hhmmssms", "hhmmssmmm", "hhmmssff", "utc"], None),
}
# The usual headers, likeliest first. A time's header may end in its unit.
_HEADERS = {
    "text": """text utterance sentence dialogue dialog transcript message content caption speech transcription
        utterancetext messagetext transcripttext captiontext spokentext chatmessage body said words talk
        subtitle texte texto annotation whatwassaid line turn comment""",
    "speaker": """speaker speakername speakerlabel speakerdisplayname speakerid speakers name participant
        participantname sender sendername author who user username displayname person personname talker from
        sentfrom sentby sprecher locuteur hablante""",
    "role": "role speakerrole senderrole userrole participantrole speakertype sendertype usertype",
    "start": """start starttime starttimestamp begin begintime startoffset startedat starttimecode timestart
        onset timestamp time timecode offset sentat createdat datetime timesent clock clocktime timein
        ts zeit inicio début in from""",
    "end": """end endtime endtimestamp stop stoptime endoffset endedat endtimecode timeend finish timeout
        offset endts ende fin out to""",
    "duration": "duration dur",
    "lesson": """lessonid sessionid meetingid transcriptid conversationid dialogueid obsid lectureid
        recordingid lesson session meeting conversation lessonname sessionname filename file""",
}
HEADERS = {purpose: tuple(names.split()) for purpose, names in _HEADERS.items()}
_COUNTS = ("words", "line", "turn")
_TIMED = ("start", "end", "duration")
# A time's header may also say what it is the time of.
_TIME_OF = re.compile(r"^(utterance|sentence|turn|message|caption|chat|video|audio|recording|elapsed|local)")
# In these spellings only: Na and Nan are names.
_NOBODY = frozenset(["", "NA", "N/A", "n/a", "#N/A", "nan", "NaN", "null", "NULL"])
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
    spoken = [
        (None if name in _NOBODY else name.removesuffix(":"), text)
        for name, text in zip(speakers, cells["text"], strict=True)
    ]
    if not any(speakers):
        spoken = _with_names_in_the_text(cells["text"]) or spoken
    roles = {label: role_in_label(label) for label in set(cells["role"])}
    turns = [
        Turn(text, speaker, start, end, roles[label])
        for (speaker, text), start, end, label in zip(spoken, starts, ends, cells["role"], strict=True)
    ]
    return Draft("table", turns, reading, sheet=sheet, columns=columns)


def _with_names_in_the_text(texts: list[str]) -> list[tuple[str | None, str]]:
    """Captions pasted into a table keep their `Name:`. Empty if these are none."""
    opened = split_speakers(texts) if 2 * sum(":" in text for text in texts) > len(texts) else []
    return opened if take_turns(speaker for speaker, _ in opened) else []


def _choose_columns(sheet: Sheet, options: ReadOptions) -> dict[str, int]:
    columns = {
        purpose: sheet.require(name, remedy=f"Check --{purpose}-column")
        for purpose in ("text", "speaker", "start", "end")
        if (name := getattr(options, f"{purpose}_column"))
    }
    keys = [column_key(name) for name in sheet.columns]
    for purpose in ("text", "role", "start", "end", "duration", "speaker"):
        found = []
        for at, key in enumerate(keys):
            if at not in columns.values() and (name := _usual_header(key, purpose)[0]):
                top = list(islice((cell for row in sheet.rows if (cell := row[at].strip())), 20))
                if top and _fits(key, name, purpose, top):
                    found.append((HEADERS[purpose].index(name), at))
        if found:
            columns.setdefault(purpose, min(found)[1])
    if "text" not in columns:
        remedy = "Add a row of headers, or name the column that holds the talk with --text-column"
        columns["text"] = sheet.require(*(h for h in HEADERS["text"] if h not in _COUNTS), remedy=remedy)
    return columns


@lru_cache(maxsize=1024)
def _usual_header(key: str, purpose: str) -> tuple[str | None, TimeUnit | None]:
    """Which of the purpose's usual headers `key` is, and the unit that it states."""
    bare, units = (_TIME_OF.sub("", key), _UNITS) if purpose in _TIMED else (key, {"": None})
    for suffix, unit in units.items():
        if bare.endswith(suffix) and (name := bare.removesuffix(suffix)) in HEADERS[purpose]:
            return name, unit
    return None, None


def _fits(key: str, name: str, purpose: str, cells: list[str]) -> bool:
    """Whether a column's first cells bear out a header that has several meanings."""
    if name in ("from", "to", "in", "out", "ts", "fin"):  # times in one table, and people in the next
        return cells[0][0].isdigit() == (purpose in _TIMED)
    # Like `video_duration`, these may be of the whole lesson.
    if name == "transcript" or not key.startswith(name):
        return len(cells) == 1 or len(set(cells)) > 1
    return name not in _COUNTS or any(parse_number(cell) is None for cell in cells)


def _times(
    sheet: Sheet, columns: dict[str, int], cells: dict[str, list[str]], options: ReadOptions
) -> tuple[Times, Times, str]:
    words = " ".join(cells["text"]).count(" ") + 1

    def parse(purposes: tuple[str, ...], values: list[str], unit: TimeUnit | None) -> tuple[Times, str]:
        stated = [
            _usual_header(column_key(sheet.columns[columns[p]]), p)[1] for p in purposes if p in columns
        ]
        try:
            return parse_times(values, words, options.time_unit or next(filter(None, stated), unit))
        except AmbiguousTimes:
            problem = "a time such as 14:05 could be a time of day, or minutes and seconds"
            remedy = "Give --time-unit min for times of day, or --time-unit s"
            raise InputError.at(sheet.source, problem, remedy) from None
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
