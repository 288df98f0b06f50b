"""Agendas: where the list stands in the notes, and topics that have no number or bullet of their own."""

import re
from itertools import dropwhile, pairwise

from posr_dspy.readers.references.blocks import AGENDA, ASIDE, FIELD, SECTION
from posr_dspy.readers.references.numbering import indent_of, item_markers
from posr_dspy.readers.references.unnumbered import BULLET, item_headings, outer_bullets, sets_task

_HEADING = re.compile(r"(#+ )?agenda( items| \(.{1,20}\))?:?|(#{2,} )items:?", re.I)
_TIMED = re.compile(r"\s*\d\d?([:.]\d\d| ?[ap]m\b)(.*[a-z]{3}|[-–\d:. apm]*$)", re.I)
_DURATION = re.compile(r"\d ?min(ute)?s?\b")
_TABLE_HEAD = re.compile(
    r"(\w[\w ]{0,20}(\t| {2})){0,3}(topic|(agenda )?item)s?((\t| {2})\w[\w ]{0,20}){0,4}", re.I
)
_WHEN_OR_WHERE = re.compile(
    r"\b((mon|tues|wednes|thurs|fri|satur|sun)day\b(?!')|room \d|\d\d?[./-]\d\d?[./-]\d\d"
    r"|\d(st|nd|rd|th)?,? 20\d\d|\d\w{0,2} [a-z]{3,9},? 20\d\d)|, \d\d?:\d\d",
    re.I,
)
_GROUP = re.compile(
    r"^[#\s]*((old|new|unfinished) business|morning|afternoon|day \d|items|topics|discussion\W*$"
    r"|(to|for) (discuss|inform|deci|approv)|(agenda|consent|decision|discussion|information|standing) items)"
    r"|\b(practice|problems|(?<=\w )questions)\W*$",
    re.I,
)


def agenda_section(lines: list[str]) -> list[str]:
    """The list under an Agenda heading, in notes that have other sections too."""
    start = next((at for at, line in enumerate(lines) if _HEADING.fullmatch(line.strip())), None)
    if start is None:
        return []
    level = len(lines[start]) - len(lines[start].lstrip("#"))
    ends = (at for at in range(start + 1, len(lines)) if re.match(rf"#{{0,{level}}}(?<=#) ", lines[at]))
    section = ["Agenda", "", *lines[start + 1 : next(ends, None)]]
    return section if outer_bullets(section)[1:] or item_markers(section)[1:] else []


def plain_topics(lines: list[str], is_agenda: bool) -> list[int]:
    """The lines of a timetable, or of a list of topics in which nothing is marked."""
    rows = [line.strip() for line in lines if line and not FIELD.match(line) and line[0] != "#"]
    if timed := _timetable(lines):
        return timed if is_agenda or not any(map(sets_task, rows)) else []
    terse = len(rows) > 2 and all(len(row.split()) < 13 and row[-1] not in ".:" for row in rows)
    return _outer_lines(lines) if is_agenda or (terse and 2 * sum(map(sets_task, rows)) < len(rows)) else []


def topics_above(lines: list[str], points: list[int], is_agenda: bool) -> list[int]:
    """The lines or headings that have the list's `points` as their details, if they are topics.

    Empty if the points are the items, and the lines above only put them in groups.
    """
    if not is_agenda and 2 * sum(sets_task(lines[at]) for at in points) >= len(points):
        return []
    if (timed := _timetable(lines)) and timed[0] < points[0] and (timed[2:] or points[0] < timed[1]):
        return timed
    headings = [at for at in item_headings(lines) if not AGENDA.search(lines[at])]
    topics = headings if headings[1:] else [at for at in _outer_lines(lines) if _is_label(lines[at])]
    listed = set(points)
    leaders = [at for at, end in pairwise([*topics, len(lines)]) if not listed.isdisjoint(range(at, end))]
    if not leaders or points[0] < topics[0]:
        return []
    if 2 * sum(bool(_GROUP.search(lines[at]) or SECTION.match(lines[at])) for at in leaders) >= len(leaders):
        return []
    in_table = any(_TABLE_HEAD.fullmatch(line) and re.search("\t|  ", line) for line in lines[: topics[0]])
    indented = in_table or indent_of(lines[points[0]]) > indent_of(lines[leaders[0]]) + 1
    timed_topics = all(_DURATION.search(lines[at]) for at in leaders)
    if not BULLET.match(lines[points[0]]):
        # A topic's own numbers start again under the next, and are set in unless the topics have times.
        firsts = sum(bool(re.match(r"\W*1\b", lines[at])) for at in points)
        if firsts < len(leaders) or not (indented or timed_topics):
            return []
    if len(leaders) == 1:
        amid = topics[0] < leaders[0] < topics[-1] and not lines[leaders[0]].endswith(":")
        return topics if is_agenda and amid and (indented or topics is headings) else []
    return topics if indented or (is_agenda and (timed_topics or len(topics) > 2)) else []


def _timetable(lines: list[str]) -> list[int]:
    timed = [at for at, line in enumerate(lines) if _TIMED.match(line)]
    return timed if len(timed) > 1 else []


def _is_label(line: str) -> bool:
    """Neither a sentence about the meeting nor the rest of a wrapped line."""
    return line.lstrip()[0].isupper() and len(line.split()) < 13 and not line.endswith((".", "!"))


def _is_when_or_where(lines: list[str], at: int) -> bool:
    has_points = any(map(BULLET.match, lines[at + 1 : at + 2]))
    return bool(_WHEN_OR_WHERE.search(lines[at])) and not has_points


def _outer_lines(lines: list[str]) -> list[int]:
    """The least indented lines of plain text, below the title and what it says of time and place."""
    rows = [at for at, line in enumerate(lines) if line]
    titles = [n + 1 for n, at in enumerate(rows[:6]) if AGENDA.search(lines[at])]
    start = max((n for n in titles if n == 1 or "meeting" not in lines[rows[n - 1]].lower()), default=0)
    if not start and rows[1:]:
        below = lines[rows[1]]
        set_off = rows[1] > rows[0] + 1 and lines.count("") < len(rows) - 1 and not BULLET.match(below)
        start = int(bool(set_off or FIELD.match(below) or ASIDE.fullmatch(below)))
    plain = [
        at
        for at in rows[start:]
        if not (BULLET.match(lines[at]) or FIELD.match(lines[at]) or lines[at].startswith("#"))
        and not (ASIDE.fullmatch(lines[at].strip()) or _TABLE_HEAD.fullmatch(lines[at].strip()))
    ]
    plain = list(dropwhile(lambda at: _is_when_or_where(lines, at), plain))
    outermost = min((indent_of(lines[at]) for at in plain), default=0)
    return [at for at in plain if indent_of(lines[at]) <= outermost + 1]
