"""Transcripts and chats in running text: Zoom, Teams, Meet, Otter, and plain `Name: text`."""

import re
from dataclasses import dataclass, field

from posr_dspy.core.errors import InputError
from posr_dspy.readers.transcripts.draft import Draft, Turn
from posr_dspy.readers.transcripts.frame import Placed, is_from_meet, without_frame
from posr_dspy.readers.transcripts.prefixes import are_names, looks_like_name, split_speakers
from posr_dspy.readers.transcripts.times import CLOCK, DATE, AmbiguousTimes, BadTime, Times, parse_times

PLAIN = "plain lines, without speakers or times"

_WHEN = (
    rf"(?P<start>(?:{DATE},?(?:T|\s{{1,4}}))?{CLOCK}(?:Z|[+-]\d\d:\d\d(?![:\d]))?)"
    rf"(?: ?[-–] ?(?P<end>{CLOCK}))?"
)
_NAME = r"(?P<name>[^\s:][^:\t]{0,89}?)"
_ZOOM_CAPTION = re.compile(rf"\[(?P<name>.{{1,90}})\]\s+{_WHEN}")
# A chat is saved in the language of the app, whatever that of the lesson.
_ZOOM_CHAT = re.compile(
    rf"{_WHEN}\s+(?:[Ff]rom|(?P<translated>Von|De))\s+{_NAME}"
    r"(?(translated)\s{1,3}(?:an|à|para|a)\s[^:]{1,120}|(?:\s{1,3}[Tt]o\s[^:]{1,120})?)"
    r"\s{0,3}:(?:\s(?P<text>.*))?"
)
_ZOOM_COPIED_CHAT = re.compile(rf"[Ff]rom {_NAME} [Tt]o [^:]{{1,120}}:?\s{{1,4}}{_WHEN}")
_ZOOM_CLOUD_CHAT = re.compile(rf"{_WHEN}\t ?(?P<name>[^\t]{{1,90}}?) ?:(?:\t(?P<text>.*))?")
_NAME_ABOVE = re.compile(rf"{_NAME}(?:\s{{2,40}}|\t| [|•·—] ){_WHEN}")
_NAME_CLOSE_ABOVE = re.compile(rf"{_NAME}(?: -|,|:(?= \d\d:))? {_WHEN}")
_NAME_FIRST = re.compile(rf"{_NAME}:? ?[\[(]{_WHEN}[\])]:?(?P<text>.*)")
_NAME_THEN_TIME = re.compile(rf"{_NAME}\s{{1,40}}{_WHEN}(?::\s|:$|\t|  )(?P<text>.*)")
_TIME_FIRST = re.compile(rf"[\[(@]?{_WHEN}(?:[\])]:?|:?\s)\s*(?:[-–|:] )?(?P<text>\S.*)")
_TIME_ALONE = re.compile(rf"[\[(]?{_WHEN}[\])]?")
_MEET_MARKER = re.compile(r"\d\d?:\d\d:\d\d|[\[(]\d\d?:\d\d(:\d\d)?[\])]")
_REACTION = re.compile(
    r"Reacted to ([\"“].*[\"”] with|.* with \W{1,12}$)|Removed an? (.{1,20} )?reaction from ", re.S
)
_REPLY = re.compile(r"Replying to [\"“].{0,200}?[\"”]:?(?:\n|$)", re.S)


@dataclass(frozen=True)
class _Layout:
    """A way of heading each turn. `free_names` is for headings that only a tool would write."""

    name: str
    heading: re.Pattern[str]
    time_of_day: bool = False
    free_names: bool = True


_LAYOUTS = [
    _Layout("Zoom saved captions", _ZOOM_CAPTION, time_of_day=True),
    _Layout("chat saved from Zoom or Webex", _ZOOM_CHAT, time_of_day=True),
    _Layout("Zoom recording chat", _ZOOM_CLOUD_CHAT),
    _Layout("chat copied from Zoom or Webex", _ZOOM_COPIED_CHAT, time_of_day=True),
    _Layout("turns under a name and time, as from Teams or Otter", _NAME_ABOVE),
    _Layout("turns after a name and time", _NAME_FIRST, free_names=False),
    _Layout("turns after a name and time", _NAME_THEN_TIME, free_names=False),
    _Layout("lines that start with a time", _TIME_FIRST),
    _Layout("turns under a name and time", _NAME_CLOSE_ABOVE, free_names=False),
]
# The layouts in which a turn may have a time and no name.
_ODD_HEADINGS = (_ZOOM_CAPTION, _NAME_ABOVE, _NAME_FIRST)


@dataclass(slots=True)
class _Entry:
    line: int
    speaker: str | None = None
    start: str = ""
    end: str = ""
    texts: list[str] = field(default_factory=list)


def read_log(lines: list[str], source: str) -> Draft:
    """Read lines that have been stripped of outer space."""
    notes = []
    is_meet = is_from_meet(lines)
    unframed, people = without_frame(lines, is_meet)
    spoken = _with_names_joined(unframed, lines)
    talk = [(at, line) for at, line in spoken if not _MEET_MARKER.fullmatch(line)]
    opened = split_speakers([line for _, line in talk], known=people)
    prefixed = dict(zip((at for at, _ in talk), opened, strict=True))
    named = [speaker for speaker, _ in prefixed.values() if speaker]
    layout, headings = _best_layout(spoken)

    time_of_day = False
    alone = {n: match for n, (_, line) in enumerate(spoken) if (match := _TIME_ALONE.fullmatch(line))}
    first_name = next((at for at, (speaker, _) in prefixed.items() if speaker), len(lines))
    if headings and not is_meet and len(headings) >= len(named) / (1 if layout is _LAYOUTS[-1] else 2):
        # Zoom's captions without names carry the time of day, and no recording starts an hour in.
        late = layout.heading is _TIME_FIRST and re.match(
            r"(?!00)\d\d:\d\d:\d\d ", headings[min(headings)][0]
        )
        kind, time_of_day = layout.name, layout.time_of_day or bool(late)
        entries = _headed(spoken, headings, lines, layout)
    elif (
        len(alone) >= max(2, len(spoken) / 5, len(named))
        and spoken[min(alone)][0] < first_name
        and not (is_meet and named)
    ):
        kind = "text under times"
        entries = _headed(spoken, alone, lines, _Layout(kind, _TIME_ALONE))
    elif named and (25 if len(set(named)) > 1 else 4) * len(named) >= len(spoken):
        kind = "Google Meet transcript" if is_meet else "lines that start with a name"
        entries = _named(spoken, prefixed, is_meet)
    else:
        kind, entries = PLAIN, [_Entry(at, texts=[line]) for at, line in spoken]

    first = entries[0].line if entries else 0
    if framing := sum(map(bool, lines)) - sum(at >= first for at, _ in unframed):
        notes.append(f"lines of title, attendees or the tool's notices dropped: {framing}")
    texts = ["\n".join(entry.texts).strip() for entry in entries]
    kept = [
        (entry, text[reply.end() :] if (reply := _REPLY.match(text)) else text)
        for entry, text in zip(entries, texts, strict=True)
        if not _REACTION.match(text)
    ]
    if len(kept) < len(entries):
        notes.append(f"chat reactions dropped: {len(entries) - len(kept)}")
    kept = [(entry, text) for entry, text in kept if text]

    times, reading = _times([entry for entry, _ in kept], " ".join(texts), time_of_day, source)
    turns = [
        Turn(text, entry.speaker, times[2 * n], times[2 * n + 1]) for n, (entry, text) in enumerate(kept)
    ]
    # Somebody who only reacted has no turn, but may be spoken to.
    people += {entry.speaker or "" for entry in entries} - {turn.speaker for turn in turns}
    return Draft(kind, turns, reading, notes, list(filter(looks_like_name, people)))


def _times(entries: list[_Entry], talk: str, time_of_day: bool, source: str) -> tuple[Times, str]:
    cells, words = [cell for entry in entries for cell in (entry.start, entry.end)], len(talk.split())
    try:
        return parse_times(cells, words, time_of_day=time_of_day)
    except AmbiguousTimes:
        return parse_times(cells, words, "s")  # transcribers count from the start of the recording
    except BadTime as error:
        place = f"line {entries[error.index // 2].line + 1}"
        raise InputError.at(source, "the time cannot be read", "Write it like the others", place) from None


def _with_names_joined(spoken: Placed, lines: list[str]) -> Placed:
    """Join a name on a line of its own to the time below it, or else give it its colon."""

    def all_name_somebody(rows: set[int]) -> bool:
        names = [spoken[n][1] for n in rows]
        return len(set(names)) < len(names) and are_names(names)

    alone = [bool(_TIME_ALONE.fullmatch(line)) for _, line in spoken]
    timed = {n for n in range(len(spoken) - 1) if alone[n + 1] and not alone[n]}
    if 10 * len(timed) >= len(spoken) and not any(alone[:1]) and all_name_somebody(timed):
        return [
            (at, f"{line}  {spoken[n + 1][1]}" if n in timed else line)
            for n, (at, line) in enumerate(spoken)
            if n - 1 not in timed
        ]
    above = {n for n, (at, _) in enumerate(spoken[:-1]) if at == 0 or not lines[at - 1]}
    if all_name_somebody(above):
        return [(at, f"{line}:" if n in above else line) for n, (at, line) in enumerate(spoken)]
    return spoken


def _best_layout(spoken: Placed) -> tuple[_Layout, dict[int, re.Match[str]]]:
    timed = [(n, line) for n, (_, line) in enumerate(spoken) if re.search(r"\d[:;]\d\d", line[:160])]
    timed = [(n, line) for n, line in timed if not _TIME_ALONE.fullmatch(line)]
    found = {}
    for layout in _LAYOUTS:
        matches = {n: match for n, line in timed if (match := layout.heading.fullmatch(line))}
        if not layout.free_names:
            matches = {n: match for n, match in matches.items() if looks_like_name(match["name"])}
        if layout.heading is _TIME_FIRST and matches:
            # Among 14:02:11 and the like, a typed `10:45 is the bus` is no heading.
            shapes = {n: (match[0][0].isdigit(), match["start"].count(":")) for n, match in matches.items()}
            usual = shapes[min(shapes)]
            matches = {n: m for n, m in matches.items() if shapes[n][0] == usual[0] and shapes[n] >= usual}
        # Plain speech mentions the odd time too.
        opens = min(matches, default=9) <= (4 if layout.heading is _NAME_ABOVE else 0)
        enough = len(matches) >= len(spoken) / 25 and (len(matches) > 1 or opens)
        found[layout] = matches if enough or layout in _LAYOUTS[:4] else {}
    most = max(map(len, found.values()))
    # The earlier layouts are the more particular, and a later one may match their headings as well.
    return next((layout, matches) for layout, matches in found.items() if 2 * len(matches) >= most)


def _headed(
    spoken: Placed, headings: dict[int, re.Match[str]], lines: list[str], layout: _Layout
) -> list[_Entry]:
    entries: list[_Entry] = []
    for n, (at, line) in enumerate(spoken):
        match = headings.get(n)
        if match and "text" not in match.re.groupindex and "name" in match.re.groupindex:
            # Right under a heading, `It takes  2:30` is what was said.
            if entries and entries[-1].line == at - 1 and not looks_like_name(match["name"]):
                match = None
        elif not match and layout.heading in _ODD_HEADINGS and (at == 0 or not lines[at - 1]):
            has_text = lines[at + 1 : at + 2] != [""] and n + 1 < len(spoken) and n + 1 not in headings
            match = _odd_heading(line) if has_text and (not entries or entries[-1].texts) else None
        if match:
            parts = match.groupdict("")
            texts = [parts["text"].strip()] if parts.get("text", "").strip() else []
            entries.append(_Entry(at, parts.get("name") or None, parts["start"], parts["end"], texts))
        elif entries:
            entries[-1].texts.append(line)
    if "name" not in layout.heading.groupindex:
        entries = [entry for entry in entries if entry.texts]
        firsts = [entry.texts[0] for entry in entries]
        own_row = all(entry.texts[1:] for entry in entries) and are_names(firsts)
        opened = [(name, "") for name in firsts] if own_row else split_speakers(firsts)
        for entry, (speaker, rest) in zip(entries, opened, strict=True):
            entry.speaker, entry.texts[0] = speaker, rest
    return entries


def _odd_heading(line: str) -> re.Match[str] | None:
    """A time alone, for a voice that the tool could not name, or a heading retyped with one space."""
    close = _NAME_CLOSE_ABOVE.fullmatch(line)
    return close if close and looks_like_name(close["name"]) else _TIME_ALONE.fullmatch(line)


def _named(spoken: Placed, prefixed: dict[int, tuple[str | None, str]], is_meet: bool) -> list[_Entry]:
    entries: list[_Entry] = []
    marker = "00:00:00" if is_meet else ""
    for at, line in spoken:
        speaker, rest = prefixed.get(at, (None, ""))
        # Under a name with nothing after it, a time is the answer.
        if at not in prefixed and (is_meet or not entries or any(entries[-1].texts)):
            marker = line.strip("[]()")
        elif speaker:
            entries.append(_Entry(at, speaker, marker, texts=[rest]))
            marker = ""
        elif entries:
            entries[-1].texts.append(line)
    return entries
