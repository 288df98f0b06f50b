"""WebVTT, SRT and SBV: cues, each under a line that gives its start and end."""

import html
import re
from dataclasses import dataclass
from itertools import pairwise

from posr_dspy.core.errors import InputError
from posr_dspy.readers import limits
from posr_dspy.readers.transcripts.draft import Draft, Turn
from posr_dspy.readers.transcripts.prefixes import are_names, split_speakers
from posr_dspy.readers.transcripts.times import LATEST_OFFSET, from_first

_TIME = r"(?:\d{1,3}:)?\d{1,4}:\d\d?(?:[.,:]\d{1,7})?"
_SBV_TIME = r"\d{1,3}:\d\d:\d\d\.\d{3}"
_TIMING = re.compile(
    rf"\[?({_TIME}) ?[-–—]{{1,3}} ?> ?({_TIME})(?:\](.*)|\s.*)?|({_SBV_TIME}) ?, ?({_SBV_TIME})"
)
# Plain seconds, as scripts around Whisper print them and as Audacity saves its labels.
_SECONDS = re.compile(r"\[?(\d{1,5}\.\d{1,6})s?(?: ?-{1,2}>? ?|\t)(\d{1,5}\.\d{1,6})s?[\]\t]:?(.*)")
_WEBEX_ID = re.compile(r'\d+ "(.{0,200})"(?: \(\d+\))?')
_BROKEN_TIMING = re.compile(r"\d+:\d\S{0,12} ?--?>|\S{0,16} ?--> ?\d+:\d+:")
# Old Teams files pad nothing, not even the milliseconds: 0:0:4.40 is 4.040 s.
_UNPADDED = re.compile(r"\d:\d[:.]\d")
_GUID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}\S*", re.I)
_VOICE = re.compile(r"(?:^|(?<=</v>)|(?<=[.?!] )) ?-? ?<v(?:\.[\w.-]+)? ([^<>]{0,200})>")
# Only real tags go: `a<b when b>a` is mathematics.
_TAG = re.compile(
    r"</(?:[ibucv]|font|span|lang|ruby|rt)>|<(?:c\.[\w.-]{1,80}|(?<=>.)c|ruby|rt|lang [\w-]{1,20})>"
    r"|<(?:font|span)\b[^<>]{0,200}>|<\d[\d:]{3,9}\.\d{3}>|\{\\[^{}]{1,80}\}|^<[ibuv]>",
    re.I,
)
_OPENING = re.compile(r"<([ibuc])(?:\.[\w.-]{1,80})?>", re.I)
_ENTITY = re.compile(r"&#?\w{1,10};")


@dataclass(slots=True)
class _Cue:
    start: float
    end: float
    lines: list[str]
    speaker: str = ""


def has_cues(lines: list[str]) -> bool:
    """Under a few lines of talk, `10:15 -> 10:45` is somebody's working."""
    top = [line for line in lines[:60] if line]
    return any(map(_SECONDS.fullmatch, top[:1])) or any(
        line == "WEBVTT" or (_TIMING.fullmatch(line) and (n < 2 or re.match(r"\[?\d+:\d+[:.,]\d", line)))
        for n, line in enumerate(top)
    )


def read_captions(lines: list[str], source: str) -> Draft:
    """Read lines that have been stripped of outer space."""
    cues = _without_highlights(_cues(lines, source))
    is_sbv = any(match[4] for line in lines[:60] if (match := _TIMING.fullmatch(line)))
    kind = "WebVTT" if any(line.startswith("WEBVTT") for line in lines[:5]) else "SBV" if is_sbv else "SRT"
    draft = Draft(f"{kind} captions", [])
    if cues and cues[0].start >= LATEST_OFFSET:
        draft.times = "times of day, counted from the first line"
        times = from_first([time for cue in cues for time in (cue.start, cue.end)])
        for n, cue in enumerate(cues):
            cue.start, cue.end = times[2 * n : 2 * n + 2]
    if _unroll(cues):
        draft.notes.append("the captions roll, so repeated rows were dropped")
    elif empty := sum(not any(cue.lines) for cue in cues):
        draft.notes.append(f"empty cues dropped: {empty}")
    draft.turns = _turns(
        [cue for cue in cues if any(cue.lines)], headed=bool(_UNPADDED.search("\n".join(lines[:9])))
    )

    # Teams lists overlapping speech out of order. A long step back is a second recording instead.
    if all(after.start > before.start - 600 for before, after in pairwise(cues)):
        draft.turns.sort(key=lambda turn: turn.start or 0)
    else:
        draft.notes.append("the times go far back, so the file's order was kept")
    return draft


def _cues(lines: list[str], source: str) -> list[_Cue]:
    timings = []
    timing = _SECONDS if _SECONDS.fullmatch(next(filter(None, lines), "")) else _TIMING
    for at, line in enumerate(lines):
        if match := timing.fullmatch(line):
            timings.append((at, match))
        elif _BROKEN_TIMING.match(line):
            remedy = "Write them as 00:01:02.500 --> 00:01:05.000"
            raise InputError.at(source, "the cue's times cannot be read", remedy, f"line {at + 1}")
    limits.LINES.check(len(timings) / 2, source)  # rolling captions have two cues a line
    unpadded = any(_UNPADDED.search(match[0][:40]) for _, match in timings)

    cues = []
    counter = next((line for line in reversed(lines[: timings[0][0]]) if line), "") if timings else ""
    for (at, match), until in zip(timings, [*(at for at, _ in timings[1:]), None], strict=False):
        body = [match[3].strip()] if match[3] else []
        body += lines[at + 1 : until]
        last = max((n for n, line in enumerate(body) if line), default=None)
        if until is not None and last is not None:
            touches, apart = last == len(body) - 1, last > 0 and not body[last - 1]
            counts_on = counter.isdecimal() and len(counter) < 9 and body[last] == str(int(counter) + 1)
            numbered = counter.isdecimal() and body[last].isdecimal() and (apart or touches)
            is_id = _GUID.fullmatch(body[last]) or _WEBEX_ID.fullmatch(body[last])
            if (touches and apart) or numbered or (counts_on and last > 0) or is_id:
                counter = body.pop(last)
        start, end = (_seconds(time, unpadded) for time in (match[1] or match[4], match[2] or match[5]))
        named = _WEBEX_ID.fullmatch(next(filter(None, reversed(lines[max(at - 2, 0) : at])), ""))
        cues.append(_Cue(start, end, _without_comments(body), named[1] if named else ""))
    return cues


def _without_comments(body: list[str]) -> list[str]:
    """The cue's rows. A blank first row stays, since it shows that rolling captions start afresh."""
    for at in range(1, len(body)):
        if not body[at - 1] and re.match(r"NOTE(\s|$)|(STYLE|REGION)$", body[at]):
            body = body[:at]
            break
    return body[:1] + [line for line in body[1:] if line]


def _seconds(time: str, unpadded: bool) -> float:
    parts = re.split("[:.,]", time)
    fraction = parts.pop() if len(parts) == 4 or re.search("[.,]", time) else "0"
    whole = sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
    return round(whole + float(f"0.{fraction.zfill(3) if unpadded else fraction}"), 3)


def _without_highlights(cues: list[_Cue]) -> list[_Cue]:
    """Whisper can repeat a cue for each of its words, with that word underlined."""
    kept = cues[:1]
    for before, cue in pairwise(cues):
        old, new = " ".join(before.lines), " ".join(cue.lines)
        if old != new and "<u>" in old + new and _clean(old) == _clean(new):
            kept[-1].end = cue.end
        else:
            kept.append(cue)
    return kept


def _unroll(cues: list[_Cue]) -> bool:
    """Keep only the new rows of captions in which each cue starts with the end of the last."""
    overlaps = [0]
    for before, after in pairwise([_clean(line) for line in cue.lines] for cue in cues):
        sizes = range(min(len(before), max(len(after) - 1, 1), 3), 0, -1)
        overlaps.append(next((n for n in sizes if any(after[:n]) and before[-n:] == after[:n]), 0))
    rolled = sum(0 < n < len(cue.lines) for cue, n in zip(cues, overlaps, strict=False))
    flashes = sum(n > 0 and cue.end - cue.start < 0.02 for cue, n in zip(cues, overlaps, strict=False))
    if 2 * (rolled + flashes) < max(len(cues) - 1, 1):
        return False
    for cue, overlap in zip(cues, overlaps, strict=True):
        del cue.lines[:overlap]
    return True


def _turns(cues: list[_Cue], headed: bool) -> list[Turn]:
    rows = [[line for line in cue.lines if line] for cue in cues]
    if any("<v" in line and _VOICE.search(line) for lines in rows for line in lines):
        spoken = [_voices(lines) for lines in rows]
    elif any(cue.speaker for cue in cues):
        spoken = [
            [(cue.speaker or None, _clean(" ".join(cue.lines)).removeprefix(f"{cue.speaker}: "))]
            for cue in cues
        ]
    else:
        spoken = _prefixed(
            [[_clean(line, " ".join(lines)) for line in lines] for lines in _grouped(rows)], headed
        )
    return [
        Turn(text, speaker, cue.start, cue.end)
        for cue, parts in zip(cues, spoken, strict=True)
        for speaker, text in parts
        if text.strip()
    ]


def _grouped(rows: list[list[str]]) -> list[list[str]]:
    """No real cue has dozens of rows. Joining the rest keeps the work on each cue bounded."""
    return [lines if len(lines) < 20 else [*lines[:19], " ".join(lines[19:])] for lines in rows]


def _voices(lines: list[str]) -> list[tuple[str | None, str]]:
    parts: list[tuple[str | None, list[str]]] = [(None, [])]
    for line in lines:
        before, *voiced = _VOICE.split(line)
        parts[-1][1].append(before)
        parts += [
            (_clean(name) or None, [text]) for name, text in zip(voiced[::2], voiced[1::2], strict=True)
        ]
    return [(speaker, _clean(" ".join(texts))) for speaker, texts in parts]


def _prefixed(rows: list[list[str]], headed: bool) -> list[list[tuple[str | None, str]]]:
    firsts = [lines[0] for lines in rows]
    # Teams' older Word files and Meet's recordings give the name a row of its own, if they know it.
    above = [lines[0] for lines in rows if len(lines) > 1]
    bracketed = all(row.startswith("(") for row in above)
    recur = len(set(above)) < len(above)
    if 3 * len(above) > 2 * len(rows) and are_names(above) and (headed or bracketed or recur):
        return [_under_names(lines) for lines in rows]

    opened = split_speakers(firsts)
    known = {speaker for speaker, _ in opened}
    spoken = []
    for first, lines in zip(opened, rows, strict=True):
        parts = [first]
        for line in lines[1:]:
            speaker, rest = split_speakers([line])[0] if ":" in line else (None, line)
            if speaker and (speaker in known or line.startswith(("- ", ">>")) or speaker.isupper()):
                parts.append((speaker, rest))
            else:
                parts[-1] = parts[-1][0], f"{parts[-1][1]} {line}"
        spoken.append(parts)
    return spoken


def _under_names(lines: list[str]) -> list[tuple[str | None, str]]:
    """Meet closes one voice with a dash, and opens the next with its name in brackets."""
    parts = []
    for part in re.split(r"\n-\n(?=\()", "\n".join(lines)):
        name, _, text = part.partition("\n")
        parts.append((re.sub(r"^[(\[](.*)[)\]]$", r"\1", name) or None, text) if text else (None, name))
    return parts


def _clean(text: str, cue: str = "") -> str:
    """Drop tags and decode entities. `<b>` is a tag only if the cue closes it."""
    if "<" in text or "{" in text:
        closed = set(re.findall(r"</([ibuc])>", (cue or text).lower()))
        text = _TAG.sub("", _OPENING.sub(lambda tag: "" if tag[1].lower() in closed else tag[0], text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return " ".join(text.replace("[br]", " ").split())
