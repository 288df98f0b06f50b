"""The items in a sheet's text, without its title, instructions, page furniture and answer key."""

import re
from collections import Counter
from itertools import pairwise

from posr_dspy.readers.references.listing import Listing
from posr_dspy.readers.references.numbering import Marker, item_markers, marker_in
from posr_dspy.readers.references.parts import TASK, split_parts
from posr_dspy.readers.word import roman

Items = list[tuple[str, str]]

_FURNITURE = re.compile(
    r"page \d+( ?(of|/) ?\d+)?|[-–] ?\d+ ?[-–]|[-_=*.…\s]{3,}|(©|copyright\b|\(c\) \d{4}).*"
    r"|(please )?turn over\W*"
    r"|((student )?(name|date|class|period|score|teacher)\b[:\s]*[_.…/][_.…/\s]*)+|good luck\W*",
    re.I,
)
_KEY = re.compile(
    r"\W{0,9}(?:.{0,60}?\b(?:answer key|mark scheme)|(?:.{0,50}[-–—:] )?(?:worked |selected )?"
    r"(?:answers|solutions|answer sheet|key))(?:\W{0,9}$|\s?[:(].*| [-–—] .{0,50}| (?:to|for) [^.?]{0,50})",
    re.I,
)
_SECTION = re.compile(
    r"(?:#+ )?(?i:part|section|round|level|task|activity|exercise) ([A-Z]|\d{1,2}|[IVX]{2,4})"
    r"(?:(?: ?[-–—:.(]\W{0,3}| )[A-Z].{0,70}|[:.]?)"
)
_ASIDE = re.compile(
    r"(?:#+ )?(?:attendees|attendance|present|participants|invitees|apologies|absent|instructions"
    r"|directions|rules|(?:learning |lesson )?(?:objectives?|goals?|outcomes)|materials|resources"
    r"|you will need|vocabulary"
    r"|reminders?|notes?|action items|pre-?reading|success criteria)(?: to \w+)?:?",
    re.I,
)
_STAGE = re.compile(
    r"(warm.?up|starter|challenges?|extension|bonus|review|homework|multiple.choice|(short|free) \w{6,8}"
    r"|(\w+ )?(practice|problems|questions)):?",
    re.I,
)
_AGENDA = re.compile(r"\b(agenda|topics)\b", re.I)
_BULLET = re.compile(r"(\s*)(?:[-*+–o] +|[-*+–o]\t|[•◦▪‣●○■□☐·\uf0b7\uf0a7]\s*)(?:\[[ xX]\] )?(?=\S)")
_FIELD = re.compile(r"(name|date|time|class|period|location|room|chair|attendees|present|teacher)\s?:", re.I)
_SIDE_BY_SIDE = re.compile(r"(?<=\S)(?:\t| {2})\s*(?=(?:\(?\d{1,3}[.)]|Q\d{1,3}[.):]?(?=\t))\s+\S)")


def read_outline(text: str, kind: str) -> Listing:
    """Numbered items if there are any; else bullets, headings, or paragraphs that set a task."""
    lines = [
        "" if _FURNITURE.fullmatch(line.strip()[:200]) else re.sub(r"_{3,}|\.{5,}", "___", line.rstrip())
        for row in re.split("[\n\v\f]", text.replace("\xa0", " "))
        for line in _SIDE_BY_SIDE.split(row)
    ]
    notes = []
    if (key := _answer_key(lines)) is not None:
        lines = lines[:key]
        notes.append("the answer key was dropped")
    is_agenda = any(_AGENDA.search(line) for line in lines[:40] if len(line.split()) < 9)

    markers = item_markers(lines)
    bullets = _bullets(lines)
    if markers and len(bullets) > 1 and markers[0].indent > _indent(lines[bullets[0]]):
        # Numbers that stand under a bullet, with more bullets to come, are that point's details.
        nested = bullets[0] < markers[0].line and (is_agenda or markers[0].line < bullets[-1])
        markers = [] if nested and not _follows_aside(lines, bullets[0]) else markers
    lettered = _lettered(lines)
    if lettered and (not markers or (is_agenda and min(lettered) < markers[0].line)):
        items, how = _opened_by(lines, lettered), "lettered items"
    elif markers:
        items, how = _numbered(lines, markers, notes, split=not is_agenda), "numbered items"
    elif bullets:
        items, how = _bulleted(lines, bullets), "bullets, counted from 1"
    elif len(headings := _item_headings(lines)) > 1:
        openings = {at: (str(n), lines[at].lstrip("#")) for n, at in enumerate(headings, 1)}
        items, how = _opened_by(lines, openings), "headings, counted from 1"
    else:
        items, how = _paragraphs(lines, is_agenda), "unnumbered paragraphs, counted from 1"
    return Listing(f"{kind}, {how}", items, notes)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _answer_key(lines: list[str]) -> int | None:
    """Where the key starts. An `Answers:` within an item is told apart by the count going on after it."""
    highest: tuple[int, ...] = ()
    heading = None
    for at, line in enumerate(lines):
        if (marker := marker_in(line)) and marker.style != "bare":
            if heading is not None and marker.number <= highest:
                return heading
            highest, heading = max(highest, marker.number), None
        elif heading is None and _is_key_heading(line.strip()[:200]):
            heading = at if highest or any(map(_BULLET.match, lines[max(at - 9, 0) : at])) else None
    if heading is None:
        return None
    # No count starts again below it, so it may be a chart's key or the last item's choices.
    plain = re.search(r"(?i)answer key|scheme|^#|(answers|solutions)\W*(1[.):-]|$)", lines[heading])
    choices = re.match(r"\s*\(?[Aa][.)]", "".join(lines[heading + 1 : heading + 3]))
    return heading if plain and not choices else None


def _is_key_heading(line: str) -> bool:
    """A sentence may wrap so that a line starts with `solutions to`."""
    wrapped = line.endswith("?") or (line[:1].islower() and line.rstrip(":") not in ("answers", "answer key"))
    return bool(_KEY.fullmatch(line)) and not wrapped


def _is_heading(line: str) -> bool:
    return bool(re.match(r"#+ ", line) or (_SECTION.fullmatch(line.strip()) and "?" not in line))


def _body(lines: list[str], start: int, end: int) -> list[str]:
    """The lines after an item's first, up to a heading that starts something else."""
    own = len(lines[start]) - len(lines[start].lstrip("#")) if lines[start].startswith("##") else 0
    # Part A and Part B may be the halves of one problem, or the sections of the sheet.
    has_parts = {"part a", "part b"} <= {line.strip()[:6].lower() for line in lines[start + 1 : end]}
    body = []
    for before, line in pairwise(lines[start:end]):
        if own and line.startswith("#" * (own + 1)):
            body.append(line.lstrip("#"))
            continue
        if _is_heading(line) and not (has_parts and line.strip().lower().startswith("part")):
            break
        if not before and (_ASIDE if end == len(lines) else _STAGE).fullmatch(line.strip()):
            break
        body.append(line)
    return body


def _opened_by(lines: list[str], openings: dict[int, tuple[str, str]]) -> Items:
    return [
        (openings[start][0], "\n".join([openings[start][1], *_body(lines, start, end)]))
        for start, end in pairwise([*openings, len(lines)])
    ]


def _follows_aside(lines: list[str], at: int) -> bool:
    above = next((line for line in reversed(lines[max(at - 3, 0) : at]) if line), "")
    return bool(_ASIDE.fullmatch(above.strip()))


def _numbered(lines: list[str], markers: list[Marker], notes: list[str], split: bool) -> Items:
    texts = _opened_by(lines, {marker.line: (marker.label, marker.rest) for marker in markers})
    sections: list[list[tuple[Marker, str]]] = [[]]
    seen: set[tuple[tuple[int, ...], str]] = set()
    for marker, (_, text) in zip(markers, texts, strict=True):
        if marker.number[-1] == 1 and (marker.number, marker.part) in seen and len(seen) > 1:
            sections.append([])
            seen = set()
        seen.add((marker.number, marker.part))
        sections[-1].append((marker, text))
    if len(sections) > 1:
        sections = [part for part in sections if not _follows_aside(lines, part[0][0].line)] or sections
    if any(lines[: sections[0][0][0].line]):
        notes.append(
            f"lines of title or instructions dropped: {sum(map(bool, lines[: sections[0][0][0].line]))}"
        )
    if len(sections) > 1:
        notes.append("the numbers start again, so each id begins with its section's letter")

    items: Items = []
    for letter, section in zip(
        _section_letters(lines, [part[0][0].line for part in sections]), sections, strict=True
    ):
        section.sort(key=lambda entry: entry[0].number)
        items += [(letter + item_id, text) for item_id, text in _with_parts(section, split)]
    uses: Counter[str] = Counter()
    for at, (item_id, text) in enumerate(items):
        uses[item_id] += 1
        if uses[item_id] > 1:
            items[at] = f"{item_id} ({uses[item_id]})", text
            notes.append(f"the number {item_id} is used again, for the item now called {items[at][0]}")
    return items


def _section_letters(lines: list[str], starts: list[int]) -> list[str]:
    if len(starts) == 1:
        return [""]
    stated = [
        next(
            (found[1] for line in reversed(lines[max(at - 5, 0) : at]) if (found := _SECTION.match(line))), ""
        )
        for at in starts
    ]
    if len(set(stated)) == len(stated) and all(re.fullmatch("[A-H]", letter) for letter in stated):
        return stated
    return [chr(ord("A") + n % 26) * (n // 26 + 1) for n in range(len(starts))]


def _with_parts(section: list[tuple[Marker, str]], split: bool) -> Items:
    items: Items = []
    stems = {marker.number: text for marker, text in section if not marker.part}
    parts = Counter(marker.number for marker, _ in section if marker.part)
    for marker, text in section:
        stem = stems.get(marker.number, "")
        if (
            marker.part
            and parts[marker.number] == 1
            and (inner := split_parts(f"{stem}\n({marker.part}) {text}"))
        ):
            items += [(marker.label + letter, part) for letter, part in inner]
        elif marker.part:
            items.append((marker.label + marker.part, f"{stem} {text}"))
        elif not parts[marker.number]:
            inner = (split and split_parts(text)) or [("", text)]
            items += [(marker.label + letter, part) for letter, part in inner]
    return items


def _lettered(lines: list[str]) -> dict[int, tuple[str, str]]:
    """Unindented lines that count I, II, III or A, B, C, unless they answer the question above."""
    for labels in (map(roman, range(1, 40)), iter("ABCDEFGHIJKLMNOPQRST"), iter("abcdefghijklmnopqrst")):
        openings = {}
        label = next(labels)
        for at, line in enumerate(lines):
            if match := re.match(rf"(?:#+ )?\(?{label}[.)]\s+", line):
                openings[at] = label, line[match.end() :]
                label = next(labels, "\0")
        if len(openings) > 1 and not any("?" in line for line in lines[: min(openings)]):
            return openings
    return {}


def _bullets(lines: list[str]) -> list[int]:
    """The outermost bullets, without those under Attendees and the like."""
    groups: list[list[int]] = [[]]
    for at, line in enumerate(lines):
        if bullet := _BULLET.match(line):
            if not _FIELD.match(line, bullet.end()):
                groups[-1].append(at)
        elif (
            line
            and not _indent(line)
            and (_is_heading(line) or line.endswith(":") or not lines[at - 1] or _AGENDA.search(line))
        ):
            groups.append([])
    groups = [group for group in groups if group]
    found = [at for group in groups if not _follows_aside(lines, group[0]) for at in group]
    found = found or [at for group in groups for at in group]
    outermost = min((_indent(lines[at]) for at in found), default=0)
    found = [at for at in found if _indent(lines[at]) <= outermost + 1]
    # PDFs keep no indent, but their nested bullets have another shape.
    return [
        at
        for at in found
        if lines[at].lstrip()[0] not in "◦○o" or lines[at].lstrip()[0] == lines[found[0]].lstrip()[0]
    ]


def _bulleted(lines: list[str], bullets: list[int]) -> Items:
    items = []
    for number, (start, end) in enumerate(pairwise([*bullets, len(lines)]), 1):
        texts = [lines[start]]
        for before, line in pairwise([lines[start], *_body(lines, start, end)]):
            if line and not before and not _indent(line) and not TASK.search(line):
                break
            texts.append(line)
        items.append(
            (
                str(number),
                "\n".join(line[m.end() :] if (m := _BULLET.match(line)) else line for line in texts),
            )
        )
    return items


def _item_headings(lines: list[str]) -> list[int]:
    levels = {
        at: line.index(" ")
        for at, line in enumerate(lines)
        if re.match("#+ ", line) and not _ASIDE.fullmatch(line)
    }
    repeated = min((level for level, count in Counter(levels.values()).items() if count > 1), default=0)
    return [at for at, level in levels.items() if level == repeated]


def _paragraphs(lines: list[str], is_agenda: bool) -> Items:
    """With no marks to go by, take only what is plainly a list of tasks or of topics."""
    lines = ["" if _is_heading(line) or _FIELD.match(line) else line.strip() for line in lines]
    blocks = [block for block in re.split(r"\n{2,}", "\n".join(lines).strip()) if block]
    rows = list(filter(None, lines))
    if sum(bool(TASK.search(block)) for block in blocks) < 2 and len(rows) > len(blocks):
        blocks = (
            rows
            if len(blocks) == 1 or is_agenda or sum(bool(TASK.search(row)) for row in rows) > 1
            else blocks
        )
    tasks = [
        at for at, block in enumerate(blocks) if TASK.search(block) or re.search(r"\d ?[-+×÷=] ?\d", block)
    ]
    if tasks and not is_agenda and 2 * len(tasks) >= len(blocks):
        blocks = blocks[tasks[0] :]
    elif is_agenda or (len(rows) > 2 and all(len(row.split()) < 13 and row[-1] not in ".:" for row in rows)):
        title = max((at + 1 for at, row in enumerate(rows[:6]) if _AGENDA.search(row)), default=0)
        blocks = rows[title:]
    else:
        blocks = []
    return [(str(number), block) for number, block in enumerate(blocks, 1)]
