"""Transcripts copied from a web page, which spells each time out a second time for screen readers."""

import re

from posr_dspy.readers.transcripts.times import span_seconds

_SPELLED = r"(?:\d\d? (?:hour|minute|second)s? ?){1,3}"
_CLOCK = re.compile(r"(?:(\d\d?):)?(\d\d?):(\d\d)")
_TEAMS_STAMP = re.compile(rf"{_SPELLED}[\d:]{{4,8}}")
_TEAMS_HEADING = re.compile(rf"(\D.{{0,89}}?) ({_SPELLED})")


def with_plain_times(lines: list[str]) -> list[str]:
    """The lines as an export would have them. Those that go are left blank, to keep the positions."""
    return _from_teams(lines) if any(map(_TEAMS_STAMP.fullmatch, lines[:60])) else _from_youtube(lines)


def _from_teams(lines: list[str]) -> list[str]:
    """Each entry is headed `Elm Fir 1 minute 5 seconds`. Initials, a name and a stamp open a run of them."""
    plain = list(lines)
    for at, line in enumerate(lines):
        if _TEAMS_STAMP.fullmatch(line):
            has_initials = at > 1 and len(lines[at - 2]) < 3 and lines[at - 2][:1] == lines[at - 1][:1]
            for above in range(max(at - 1 - has_initials, 0), at + 1):
                plain[above] = ""
        # Right under a heading, `It takes 5 minutes` is what was said.
        elif (heading := _TEAMS_HEADING.fullmatch(line)) and "\t" not in plain[at - 1]:
            minutes, seconds = divmod(int(span_seconds(heading[2].strip()) or 0), 60)
            plain[at] = f"{heading[1]}\t{minutes}:{seconds:02}"
    return plain


def _from_youtube(lines: list[str]) -> list[str]:
    """`1:05` runs into `1 minute, 5 seconds`, or stands above it."""
    plain = list(lines)
    for at, line in enumerate(lines):
        if not (clock := _CLOCK.match(line)):
            continue
        counts = zip(map(int, clock.groups("0")), ("hour", "minute", "second"), strict=True)
        spelled = ", ".join(f"{n} {unit}{'s' * (n > 1)}" for n, unit in counts if n) or "0 seconds"
        if line.startswith(clock[0] + spelled):
            plain[at] = f"{clock[0]} {line.removeprefix(clock[0] + spelled)}".strip()
        elif line == clock[0] and lines[at + 1 : at + 2] == [spelled]:
            plain[at + 1] = ""
    return plain
