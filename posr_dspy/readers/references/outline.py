"""The items in a sheet's text, without its title, instructions, page furniture and answer key."""

import re
from collections import Counter

from posr_dspy.readers.references.blocks import (
    AGENDA,
    SECTION,
    Items,
    follows_aside,
    opened_by,
)
from posr_dspy.readers.references.listing import Listing
from posr_dspy.readers.references.numbering import Marker, indent_of, item_markers, marker_in
from posr_dspy.readers.references.parts import split_parts
from posr_dspy.readers.references.unnumbered import (
    BULLET,
    bulleted_items,
    item_headings,
    lettered_openings,
    outer_bullets,
    paragraph_items,
)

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
    is_agenda = any(AGENDA.search(line) for line in lines[:40] if len(line.split()) < 9)

    markers = item_markers(lines)
    bullets = outer_bullets(lines)
    if markers and len(bullets) > 1 and markers[0].indent > indent_of(lines[bullets[0]]):
        # Numbers that stand under a bullet, with more bullets to come, are that point's details.
        nested = bullets[0] < markers[0].line and (is_agenda or markers[0].line < bullets[-1])
        markers = [] if nested and not follows_aside(lines, bullets[0]) else markers
    lettered = lettered_openings(lines)
    if lettered and (not markers or (is_agenda and min(lettered) < markers[0].line)):
        items, how = opened_by(lines, lettered), "lettered items"
    elif markers:
        items, how = _numbered(lines, markers, notes, split=not is_agenda), "numbered items"
    elif bullets:
        items, how = bulleted_items(lines, bullets), "bullets, counted from 1"
    elif len(headings := item_headings(lines)) > 1:
        openings = {at: (str(n), lines[at].lstrip("#")) for n, at in enumerate(headings, 1)}
        items, how = opened_by(lines, openings), "headings, counted from 1"
    else:
        items, how = paragraph_items(lines, is_agenda), "unnumbered paragraphs, counted from 1"
    return Listing(f"{kind}, {how}", items, notes)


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
            heading = at if highest or any(map(BULLET.match, lines[max(at - 9, 0) : at])) else None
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


def _numbered(lines: list[str], markers: list[Marker], notes: list[str], split: bool) -> Items:
    texts = opened_by(lines, {marker.line: (marker.label, marker.rest) for marker in markers})
    sections: list[list[tuple[Marker, str]]] = [[]]
    seen: set[tuple[tuple[int, ...], str]] = set()
    for marker, (_, text) in zip(markers, texts, strict=True):
        if marker.number[-1] == 1 and (marker.number, marker.part) in seen and len(seen) > 1:
            sections.append([])
            seen = set()
        seen.add((marker.number, marker.part))
        sections[-1].append((marker, text))
    if len(sections) > 1:
        sections = [part for part in sections if not follows_aside(lines, part[0][0].line)] or sections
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
            (found[1] for line in reversed(lines[max(at - 5, 0) : at]) if (found := SECTION.match(line))), ""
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
