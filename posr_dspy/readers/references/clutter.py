"""What goes before a sheet's items are looked for: page furniture and answer keys."""

import re
from itertools import pairwise

from posr_dspy.readers.references.blocks import is_heading
from posr_dspy.readers.references.numbering import marker_in
from posr_dspy.readers.references.unnumbered import BULLET

_FURNITURE = re.compile(
    r"page \d+( ?(of|/) ?\d+)?|[-–] ?\d+ ?[-–]|[-_=*.…\s]{3,}|(©|copyright\b|\(c\) \d{4}).*"
    r"|(please )?turn over\W*|[\[(]\d\d?[\])]"  # the marks for a question
    r"|((student )?(name|date|class|period|score|teacher)[:\s]*[_.…/][_.…/\s]*)+|good luck\W*"
    r"|end of (test|quiz|paper|worksheet)\W*|(total|score):? ?_+ ?/ ?\d+"
    r"|\(?total for (question|paper)\b.*|[\w ]{1,40}\(continued\)",
    re.I,
)
_KEY = re.compile(
    r"\W{0,9}(?:.{0,60}?\b(?:answer key|mark scheme)|(?:.{0,50}[-–—:] )?(?:worked |selected )?"
    r"(?:answers|solutions|answer sheet|key|for (?:the )?teachers?|teacher'?s? notes))"
    r"(?:\W{0,9}$|\s?[:(].*| [-–—] .{0,50}| (?:to|for) [^.?]{0,50})",
    re.I,
)
_SIDE_BY_SIDE = re.compile(r"(?<=\S)(?:\t| {2})\s*(?=(?:\(?\d{1,3}[.)]|Q\d{1,3}[.):]?(?=\t))\s+\S)")


def clean_lines(text: str) -> list[str]:
    """The sheet's lines with its furniture blanked, and a line for each of the items that share a row."""
    return [
        "" if _FURNITURE.fullmatch(line.strip()[:200]) else re.sub(r"_{3,}|\.{5,}", "___", line.rstrip())
        for row in re.split("[\n\v\f]", text.replace("\xa0", " "))
        for line in _side_by_side(row)
    ]


def _side_by_side(row: str) -> list[str]:
    """The items on one row: set apart by space, or run on and counting up."""
    if own := re.match(r"(\d{1,3})([.)]) ", row):
        found = list(re.finditer(rf"(?<=[.?]) (?=(\d{{1,3}})\{own[2]} [A-Z\d])", row))
        if found and all(int(match[1]) == number for number, match in enumerate(found, int(own[1]) + 1)):
            cuts = [0, *(match.end() for match in found), len(row)]
            return [row[start:end] for start, end in pairwise(cuts)]
    return _SIDE_BY_SIDE.split(row)


def without_keys(lines: list[str]) -> list[str]:
    """A key runs to the end, or to a section whose numbers count on from the items before it.

    An `Answers:` within an item is told apart by the count going on after it.
    """
    kept: list[str] = []
    highest: tuple[int, ...] = ()
    heading, in_key = None, False
    for at, line in enumerate(lines):
        marker = marker_in(line)
        if marker and marker.style != "bare":
            if in_key and marker.number > highest and any(map(is_heading, lines[max(at - 3, 0) : at])):
                in_key = False
            elif heading is not None and marker.number <= highest:
                del kept[heading:]
                in_key = True
            highest, heading = highest if in_key else max(highest, marker.number), None
        elif heading is None and not in_key and is_key_heading(line):
            heading = len(kept) if highest or any(map(BULLET.match, kept[-9:])) else None
        if not in_key:
            kept.append(line)
    if heading is None:
        return kept
    # No count starts again below it, so it may be a chart's key or the last item's choices.
    plain = re.search(
        r"(?i)answer key|scheme|^#|(answers|solutions)\W*$|(answers|solutions|key)\W*1[.):-]", kept[heading]
    )
    choices = re.match(r"\s*\(?[Aa][.)]", "".join(kept[heading + 1 : heading + 3]))
    return kept[:heading] if plain and not choices else kept


def is_key_heading(line: str) -> bool:
    """A sentence may wrap so that a line starts with `solutions to`."""
    line = line.strip()[:200]
    wrapped = line.endswith("?") or (line[:1].islower() and line.rstrip(":") not in ("answers", "answer key"))
    return bool(_KEY.fullmatch(line)) and not wrapped
