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
from posr_dspy.readers.references.clutter import clean_lines, without_keys
from posr_dspy.readers.references.listing import Listing
from posr_dspy.readers.references.numbering import Marker, indent_of, item_markers
from posr_dspy.readers.references.parts import TASK, split_parts
from posr_dspy.readers.references.topics import agenda_section, plain_topics, topics_above
from posr_dspy.readers.references.unnumbered import (
    bulleted_items,
    item_headings,
    lettered_openings,
    outer_bullets,
    paragraph_items,
)

_TITLE = re.compile(r"[\w ,&:-]{1,60}")


def read_outline(text: str, kind: str, is_agenda: bool = False) -> Listing:
    """Numbered items if there are any; else bullets, headings, or paragraphs that set a task."""
    lines, notes = clean_lines(text), []
    if (unanswered := without_keys(lines)) != lines:
        lines = unanswered
        notes.append("the answer key was dropped")

    lines = agenda_section(lines) or lines
    markers = item_markers(lines)
    top = lines[: min(markers[0].line if markers else 40, 40)]
    is_agenda = is_agenda or any(AGENDA.search(line) for line in top if len(line.split()) < 9)
    bullets = outer_bullets(lines)
    if markers and len(bullets) > 1 and markers[0].indent > indent_of(lines[bullets[0]]):
        # Numbers that stand under a bullet, with more bullets to come, are that point's details.
        nested = bullets[0] < markers[0].line and (is_agenda or markers[0].line < bullets[-1])
        markers = [] if nested and not follows_aside(lines, bullets[0]) else markers
    if is_agenda and markers and bullets[1:] and bullets[0] < markers[0].line:
        markers = [] if follows_aside(lines, markers[0].line) else markers
    points = [marker.line for marker in markers] or bullets
    topics = topics_above(lines, points, is_agenda) if points and (is_agenda or not markers) else []
    lettered = lettered_openings(lines)
    if lettered and (not markers or (is_agenda and min(lettered) < markers[0].line)):
        items, how = opened_by(lines, lettered), "lettered items"
    elif topics:
        items, how = _counted(lines, topics), "topics with their points, counted from 1"
    elif markers:
        items, how = _numbered(lines, markers, notes, split=not is_agenda), "numbered items"
    elif bullets:
        items, how = bulleted_items(lines, bullets), "bullets, counted from 1"
    elif len(headings := item_headings(lines)) > 1:
        items, how = _counted(lines, headings), "headings, counted from 1"
    elif topics := plain_topics(lines, is_agenda):
        items, how = _counted(lines, topics), "topics, counted from 1"
    else:
        items, how = paragraph_items(lines), "unnumbered paragraphs, counted from 1"
    return Listing(f"{kind}, {how}", items, notes)


def _counted(lines: list[str], starts: list[int]) -> Items:
    return opened_by(lines, {at: (str(n), lines[at].lstrip("#")) for n, at in enumerate(starts, 1)})


def _numbered(lines: list[str], markers: list[Marker], notes: list[str], split: bool) -> Items:
    title = markers[0]
    if markers[1:] and markers[1].number == (1,) and not markers[1].part and _TITLE.fullmatch(title.rest):
        markers = markers if TASK.search(title.rest) else markers[1:]  # `3. Ratio`, above item 1
    texts = opened_by(lines, {marker.line: (marker.label, marker.rest) for marker in markers})
    sections: list[list[tuple[Marker, str]]] = [[]]
    seen: set[tuple[tuple[int, ...], str]] = set()
    for marker, (_, text) in zip(markers, texts, strict=True):
        if marker.number[-1] == 1 and (marker.number, marker.part) in seen:
            sections.append([])
            seen = set()
        seen.add((marker.number, marker.part))
        sections[-1].append((marker, text))
    if len(sections) > 1:
        sections = [part for part in sections if not follows_aside(lines, part[0][0].line)] or sections
        sections = sections[:1] + [part for part in sections[1:] if not _is_for_answers(part, sections[0])]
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
        if max(m.number[0] for m, _ in section) - min(m.number[0] for m, _ in section) < len(section):
            section.sort(key=lambda entry: entry[0].number)  # a grid, read across
        items += [(letter + item_id, text) for item_id, text in _with_parts(section, split)]
    uses: Counter[str] = Counter()
    for at, (item_id, text) in enumerate(items):
        uses[item_id] += 1
        if uses[item_id] > 1:
            items[at] = f"{item_id} ({uses[item_id]})", text
            notes.append(f"the number {item_id} is used again, for the item now called {items[at][0]}")
    return items


def _is_for_answers(section: list[tuple[Marker, str]], first: list[tuple[Marker, str]]) -> bool:
    """A column of numbered blanks, or the same sheet again with its answers filled in."""
    again = len(section) == len(first) and all(
        old.rest.strip("_ ") and new.rest.startswith(old.rest.strip("_ "))
        for (old, _), (new, _) in zip(first, section, strict=True)
    )
    return again or not any(text.strip("_ \n") for _, text in section)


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
            inner = (split and split_parts(text, marker.label)) or [("", text)]
            items += [(marker.label + letter, part) for letter, part in inner]
    return items
