"""Where an item's text ends, and the headings that are no part of any item."""

import re
from itertools import pairwise

Items = list[tuple[str, str]]
SECTION = re.compile(
    r"(?:#+ )?(?i:part|section|round|level|task|activity|exercise) ([A-Z]|\d{1,2}|[IVX]{2,4})"
    r"(?:(?: ?[-–—:.(]\W{0,3}| )[A-Z].{0,70}|[:.]?)"
)
ASIDE = re.compile(
    r"(?:#+ )?(?:attendees|attendance|present|participants|invitees|apologies|absent|instructions"
    r"|directions|rules|(?:learning |lesson )?(?:objectives?|goals?|outcomes)|materials|resources"
    r"|you will need|vocabulary"
    r"|reminders?|notes?|action items|pre-?reading|success criteria|next (?:meeting|steps)"
    r"|actions(?: from [\w ]{1,30})?|parking lot)(?: to \w+)?:?",
    re.I,
)
FIELD = re.compile(
    r"(name|date|time|class|period|location|room|chair|attendees|present|teacher|next meeting)\s?:", re.I
)
_STAGE = re.compile(
    r"(warm.?up|starter|challenges?|extension|bonus|review|homework|multiple.choice|(short|free) \w{6,8}"
    r"|(\w+ )?(practice|problems|questions)( (with|on) \w+( \w+)?)?):?",
    re.I,
)
# `For questions 3 and 4, use the graph` belongs to what follows.
_LEAD_IN = re.compile(
    r"(?:(?:For|In) |Use .{0,60} (?:for|to answer) )?(?i:questions|problems|exercises|items) "
    r"(\d{1,4}) ?(?:[-–,&]|and|to|through) ?\d"
)
_ROMAN = re.compile(r"[IVX]{2,4}[.)] ")
AGENDA = re.compile(r"\bagenda\b|^\W*topics\b|\b(meeting|topics)\b ?($|[-–—:,(\d])", re.I)


def is_heading(line: str) -> bool:
    return bool(re.match(r"#+ ", line) or (SECTION.fullmatch(line.strip()) and "?" not in line))


def item_body(lines: list[str], start: int, end: int) -> list[str]:
    """The lines after an item's first, up to a heading that starts something else."""
    own = len(lines[start]) - len(lines[start].lstrip("#")) if lines[start].startswith("##") else 0
    # Part A and Part B may be the halves of one problem, or the sections of the sheet.
    has_parts = {"part a", "part b"} <= {line.strip()[:6].lower() for line in lines[start + 1 : end]}
    has_statements = any(re.search(r"\bI[.)] ", line) for line in lines[start:end])
    body = []
    for before, line in pairwise(lines[start:end]):
        if own and line.startswith("#" * (own + 1)):
            body.append(line.lstrip("#"))
            continue
        if is_heading(line) and not (has_parts and line.strip().lower().startswith("part")):
            break
        # `II. Practice` heads a section, unless it is the second statement of a question.
        if _ROMAN.match(line) and not has_statements:
            break
        if not before and (ASIDE if end == len(lines) else _STAGE).fullmatch(line.strip()):
            break
        if (lead_in := _LEAD_IN.match(line.strip())) and lead_in[1] in "".join(lines[end : end + 1])[:20]:
            break
        body.append(line)
    return body


def opened_by(lines: list[str], openings: dict[int, tuple[str, str]]) -> Items:
    return [
        (openings[start][0], "\n".join([openings[start][1], *item_body(lines, start, end)]))
        for start, end in pairwise([*openings, len(lines)])
    ]


def follows_aside(lines: list[str], at: int) -> bool:
    above = next((line for line in reversed(lines[max(at - 3, 0) : at]) if line), "")
    return bool(ASIDE.fullmatch(above.strip()))
