"""What stands around the talk in running text: the title block, lists of people and the tool's notices."""

import re
from itertools import pairwise

from posr_dspy.readers.speakers import role_in_label
from posr_dspy.readers.transcripts.prefixes import looks_like_name
from posr_dspy.readers.transcripts.times import CLOCK

#: Filled lines, each with its position in the file.
Placed = list[tuple[int, str]]

_MEET_END = re.compile(r"(Meeting|Transcription) ended after \d|This editable transcript was computer gen")
_TOOL_NOTICE = re.compile(
    r"Transcribed by https?://otter\.ai\S*"
    r"|(?P<name>[^:]{2,90}) (?:(?:started|stopped) transcription|(?:joined|left) the meeting)"
)
_RECIPIENT = re.compile(
    r"[^A-Za-z]{0,30}From\s.{1,90}\s[Tt]o\s{1,3}(?!\s|(?i:everyone|me|all|hosts|waiting)\b)(?P<name>[^:(]{1,90})[:(]"
)
_TITLE = re.compile(r"(\W{0,4}|.* - )transcript:?", re.I)
_DATE_LINE = re.compile(rf"[\w ,.]{{6,30}} 20\d\d,? (?:at )?{CLOCK}(?: • {CLOCK})?")
_LISTS = ("attendees", "participants", "speakers")
_FIELD = re.compile(
    r"(date|time|duration|title|topic|subject|location|(lesson|session|meeting)( id| title| \d+)?): "
    r"|(class|grade): (?=.{0,12}\d)\S+( \S+){0,2}$",
    re.I,
)


def is_from_meet(lines: list[str]) -> bool:
    return any(_MEET_END.match(line) for line in lines) or (
        any(line.endswith(" - Transcript") for line in lines[:3]) and "Attendees" in lines[:6]
    )


def without_frame(lines: list[str], is_meet: bool) -> tuple[Placed, list[str]]:
    """The lines of talk, and the people whom the other lines name."""
    filled = [(at, line) for at, line in enumerate(lines) if line]
    # Meet's notes may put a whole summary before the transcript.
    top = filled if is_meet else filled[:8]
    start = max((n + 1 for n, (_, line) in enumerate(top) if _TITLE.fullmatch(line[-200:])), default=0)
    fields, people = _fields(filled[:12])
    start = max(start, fields)
    people += [below for (_, line), (_, below) in pairwise(filled[:40]) if line.lower() in _LISTS]
    for _, line in filled:
        if match := _TOOL_NOTICE.fullmatch(line) or _RECIPIENT.match(line):
            people.append(match["name"] or "")
    talk = [
        (at, line)
        for n, (at, line) in enumerate(filled[start:], start)
        if not _is_notice(line, apart=at == 0 or not lines[at - 1])
        and not (n < 4 and _DATE_LINE.fullmatch(line))
    ]
    return talk, [name for listed in people for name in listed.split(", ")]


def _fields(top: Placed) -> tuple[int, list[str]]:
    """How many lines a head such as `Tutor: Kim Rowan`, `Date: 2 March` takes, and whom it names."""
    size, named = 0, []
    for n, ((at, line), (below, _)) in enumerate(pairwise(top)):
        label, _, value = line.partition(": ")
        closes = below > at + 1
        if label.lower() in _LISTS:
            named.append((n, value))
            size = n + 1
        elif _FIELD.match(line):
            size = n + 1 if closes or not named else size
        elif (label == "Host" or (role_in_label(label) and " " not in label)) and _lists_names(value):
            named.append((n, value))
            # `Student: Twelve` could be talk, unless it closes a paragraph of fields.
            if closes and (" " in value or (size and top[n - 1][0] == at - 1)):
                size = n + 1
        elif value or n > 0:
            break
    return size, [value for n, value in named if n < size]


def _lists_names(value: str) -> bool:
    return all(name.istitle() and name[-1].isalpha() and looks_like_name(name) for name in value.split(", "))


def _is_notice(line: str, apart: bool) -> bool:
    """Within a paragraph, `Elm left the meeting` is what somebody said."""
    notice = _TOOL_NOTICE.fullmatch(line)
    if notice and notice["name"]:
        return looks_like_name(notice["name"]) and (apart or line.endswith("transcription"))
    return bool(notice or _MEET_END.match(line))
