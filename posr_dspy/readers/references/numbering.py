"""Which of the lines that start with a number are the items of a sheet."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal
from unicodedata import normalize

from posr_dspy.core.words import STOPWORDS
from posr_dspy.readers.references.blocks import SECTION
from posr_dspy.readers.references.ids import ITEM_WORD

Place = Literal["fresh", "unclear", "mid-sentence"]

_NUMBER = (
    r"(?P<number>\d{1,4}(?:[.-]\d{1,3}){0,2})(?: ?\((?P<inner>[a-h])\)|(?P<part>[a-h])(?=[.):]|\s+[A-Z]))?"
)
_STYLES = {
    "word": re.compile(
        r"(?:[-*•] |[(\[]|(?i:bonus|challenge|extra|practice|review|word) )?"
        rf"(?P<word>(?i:{ITEM_WORD})\.? ?(?i:#|no\.? ?|(?<=q)-)?|# ?){_NUMBER}(?: of \d+\b)?"
        r"(?:(?P<mark>\.\)|[.):\]](?!\d)| ?[-–—:] |-(?=[A-Z]))|\s(?![\s]*[=<>+×÷])|$)"
    ),
    "plain": re.compile(
        r"(?P<word>[A-H]?)[(\[]?(?P<number>\d{1,4})"
        r"(?:(?: ?\(|\.(?=.(?:[.)]|\s+[A-Z][a-z])))(?P<inner>[a-h])(?:\)|(?<=\..))"
        r"|(?P<part>[a-hA-H])(?=[.):]))?"
        r"(?(inner)[.:]?|\*{0,2}(?P<mark>\.\)|\.(?![\d.])| \.(?= \D)| ?[)\]]\.?|、"
        r"|[:/](?=\s\D|\s\d+[a-z]|$)| ?[-–—] (?=[A-Z][a-z ])|-(?=[A-Z][a-z]+ )))"
    ),
    "dotted": re.compile(r"(?P<number>\d{1,2}(?:\.\d{1,2}){1,2})(?P<mark>[.)]?)\s+(?![a-z]{2})"),
    "dashed": re.compile(
        r"(?P<number>\d{1,2}-\d{1,3})(?P<part>[a-h])?(?:(?P<mark>[.):])(?:\s+|$)|\t|\s+(?=[A-Z]))"
    ),
    "bare": re.compile(r"(?P<number>\d{1,3})(?P<part>[a-h])?(?:\t|\s+(?=[A-Z][a-z ])|$)(?!\s*[\d.]+(\t|$))"),
}
# A blank for the answer, a box to tick, a star for a hard problem, a rule or an emoji.
_ORNAMENT = re.compile(
    r"(?:_{2,}|[-=]{2,}|\*+(?=\S)|[■-➿⬀-⯿\U0001f300-\U0001faff\ufe0f]+(?<![■◦○●▪►➢➤❖◆]))\s*"
)
# An item's successor is looked for among this many of the numbered lines after it.
_REACH = 60


@dataclass(frozen=True)
class Marker:
    """A line that may open an item. `rest` is its text, and `place` says how the line above ends."""

    line: int
    style: str
    label: str
    number: tuple[int, ...]
    part: str
    mark: str
    indent: int
    rest: str
    place: Place


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def marker_in(line: str, at: int = 0, before: str = "") -> Marker | None:
    heading = re.match(r"#{1,7} (?!\d+$)", line)
    text = line[heading.end() if heading else 0 :].lstrip()
    blank = "_" * text.startswith("__")
    text = text[ornament.end() :] if (ornament := _ORNAMENT.match(text)) else text
    if "０" <= text[:1] <= "９" or text[:1] == "（":
        text = normalize("NFKC", text[:5]) + text[5:]
    if "①" <= text[:1] <= "⑳":
        text = f"{ord(text[0]) - ord('①') + 1}. {text[1:]}"
    for style, pattern in _STYLES.items():
        if not (match := pattern.match(text)):
            continue
        found = match.groupdict("")
        if "-" in found["number"] and not found["mark"] and re.match("[a-z]{2}", text[match.end() :]):
            return None  # `Question 1-3 refer to the table`
        prefix = found["word"] if style == "plain" else ""
        if style == "word":
            style = f"word {found['word'][0].lower()}"
        style = "dotted" if style == "dashed" else style  # 2-1 counts as 2.1 does
        return Marker(
            at,
            f"heading {len(heading[0])}" if heading else style,
            prefix + re.sub(r"^0+(?=\d)", "", found["number"]),
            (*map(ord, prefix), *map(int, re.split("[.-]", found["number"]))),
            found.get("inner") or found.get("part", "").lower(),
            blank + "(" * text.startswith("(") + found.get("mark", "").strip(),
            indent_of(line),
            text[match.end() :].strip(),
            _place(before),
        )
    return None


def _place(before: str) -> Place:
    """A line that ends in `is` or `+` all but surely goes on; one that only lacks its stop may not."""
    last = "".join(before[-20:].split()[-1:])
    if before.startswith("#") or not re.search(r"([A-Za-z][a-z]|[,=+×÷(])$", last):
        return "fresh"
    return "mid-sentence" if last.lower() in STOPWORDS or last[-1] in ",+×÷(" else "unclear"


def item_markers(lines: list[str]) -> list[Marker]:
    """The lines that open items, in the order of the lines."""
    found = [m for at, line in enumerate(lines) if (m := marker_in(line, at, lines[at - 1] if at else ""))]
    markers = _of_main_style(found)
    if len(markers) > 2 and len({(m.number, m.part) for m in markers if m.indent == markers[0].indent}) == 1:
        # Markdown counts 1. 1. 1. up by itself.
        outer = [m for m in markers if m.indent == markers[0].indent]
        if len(outer) > 1:
            return [replace(m, label=str(n), number=(n,)) for n, m in enumerate(outer, outer[0].number[-1])]
    return _shuffled(markers) or _picked(markers) or _best_chain(_without_steps(markers, lines))


def _of_main_style(found: list[Marker]) -> list[Marker]:
    """`Problem 3` outranks the steps numbered under it, unless those count on from one to the next."""
    plain = [m for m in found if m.style == "plain"]
    worded = [m for m in found if m.style.startswith(("word", "heading"))]
    firm = Counter(m.style for m in worded if m.mark or not m.rest[:1].islower())
    if firm:
        style = firm.most_common(1)[0][0]
        main = [m for m in worded if m.style == style]
        lines = [m.line for m in main]
        counts_on = all(a.number < b.number or b.part for a, b in pairwise(plain))
        spans = bool(plain) and any(plain[0].line < line < plain[-1].line for line in lines[1:2] or lines)
        is_title = len(main[0].rest.split()) < 7 and not main[0].rest.endswith((".", "?"))
        under_title = len(main) == 1 and len(plain) > 1 and (is_title or plain[0].line < lines[0])
        examples = len(plain) > len(main) and lines[-1] < plain[0].line and style == "word e"
        if not plain or not ((counts_on and spans) or under_title or examples):
            taken = {m.number for m in main}
            top = max(taken)
            others = [m for m in worded + plain if m.number not in taken and m.indent <= main[0].indent]
            # Teachers mix styles, so another one may fill a gap or go on from the end.
            nested = {m.line for m in _steps_from_one(plain, after=lines[0])}
            fits = [m for m in others if m.line not in nested and (m.number < top or m.line > lines[-1])]
            return sorted(main + fits, key=lambda m: m.line)
    bare = [m for m in found if m.style == "bare" and m.rest]
    opens = plain and bare[1:] and bare[0].line < plain[0].line and _step(bare[0], bare[1]) == 1
    if opens and all(m.mark == "()" for m in plain):
        plain = []  # the options of an exam paper, whose own numbers stand bare
    if plain and _is_within(plain, found):
        plain = []
    if plain:
        taken = {m.number for m in plain}
        strays = [m for m in found if m.number not in taken and m.style != "dotted"]
        near = [m for m in strays if m.rest and (m.number[0] - 1,) in taken and m.line > plain[0].line]
        first = [
            m for m in strays if m.mark and (m.number[0] + 1,) == plain[0].number and m.line < plain[0].line
        ]
        fits = [m for m in near if m.style != "bare" or (m.number[0] + 1,) in taken]
        return sorted(plain + fits + first, key=lambda m: m.line)
    for style in ("dotted", "bare"):
        markers = [m for m in found if m.style == style]
        if wholes := [m for m in markers if m.number[1:] == (0,)]:  # 2.0 is an item, and 2.1 a point in it
            markers = [replace(m, label=str(m.number[0]), number=m.number[:1]) for m in wholes]
        if any(_step(a, b) == 1 for a, b in pairwise(markers)):
            return markers
    return []


def _is_within(plain: list[Marker], found: list[Marker]) -> bool:
    """Whether `plain` are only the steps of problems numbered `2.1` or `2`, or ends of their sentences."""
    stray = plain[0].number != (1,) and all(_step(a, b) != 1 for a, b in pairwise(plain))
    dotted = [m for m in found if m.style == "dotted" and (stray or m.rest.endswith((".", "?", ":")))]
    bare = [m for m in found if m.style == "bare" and stray]
    return any(
        outer[0].line < plain[0].line
        and _step(outer[0], outer[1]) == 1
        and (2 * len(plain) < len(outer) or plain[-1].line < outer[-1].line)
        for outer in (dotted, bare)
        if outer[1:]
    )


def _steps_from_one(markers: list[Marker], after: int) -> list[Marker]:
    steps: list[Marker] = []
    for marker in markers:
        if marker.line > after and (marker.number == (1,) or (steps and _step(steps[-1], marker) == 1)):
            steps.append(marker)
    return steps


def _step(before: Marker, after: Marker) -> int:
    """How far the count moves on: 1 from 4 to 5, from 4a to 4b and from 1.9 to 2.1."""
    if before.number == after.number:
        return int(after.part > before.part)
    if before.number[:-1] == after.number[:-1]:
        return after.number[-1] - before.number[-1]
    return -1 if after.number < before.number else 1 if after.number[-1] == 1 else 2


def _without_steps(markers: list[Marker], lines: list[str]) -> list[Marker]:
    """Drop a list within an item: one that is indented, or after which the outer count goes on."""
    kept: list[Marker] = []
    inner_looks: set[tuple[str, int]] = set()
    at = 0
    while at < len(markers):
        first, end = markers[at], at + 1
        if kept and first.number == (1,) and not first.part:
            outer, look = kept[-1], (first.mark, first.indent)
            while end < len(markers) and _step(markers[end - 1], markers[end]) == 1:
                if (markers[end].mark, markers[end].indent) != look:
                    break
                end += 1
            unlike = look != (outer.mark, outer.indent)
            goes_on = (
                end < len(markers) and _step(outer, markers[end]) == 1 and (unlike or outer.number > (1,))
            )
            introduced = outer.rest.endswith(":") and first.line == outer.line + 1
            if introduced and not unlike and not goes_on:
                # Steps that count like the items: they end where the next item's number comes up.
                end = next((n for n in range(end - 1, at + 1, -1) if _step(outer, markers[n]) == 1), end)
            optional = unlike and (
                look in inner_looks or (first.mark == "()" and first.line == outer.line + 1)
            )
            headed = any(
                map(SECTION.fullmatch, map(str.strip, lines[max(first.line - 5, outer.line) : first.line]))
            )
            if goes_on or introduced or optional or (first.indent > outer.indent + 1 and not headed):
                inner_looks.add(look)
                at = end
                continue
        kept += markers[at:end]
        at = end
    return kept


def _shuffled(markers: list[Marker]) -> list[Marker]:
    """Items set in a grid come out of order, but hold every number of a range once."""
    numbers = sorted(m.number[0] for m in markers if m.part in ("", "a") and len(m.number) == 1)
    complete = len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return markers if complete and len({m.indent for m in markers if m.number[0] < 10}) < 2 else []


def _picked(markers: list[Marker]) -> list[Marker]:
    """Problems picked from a book come in any order, but all are typed alike."""
    alike = len({(m.style, m.mark, m.indent) for m in markers}) == 1
    clear = all(m.mark and m.rest and (m.place == "fresh" or m is markers[0]) for m in markers)
    numbers = {m.number[-1] for m in markers}
    scattered = 2 * sum(number + 1 in numbers for number in numbers) < len(markers) - 1
    return markers if alike and clear and scattered and len(numbers) == len(markers) else []


def _best_chain(markers: list[Marker]) -> list[Marker]:
    """The likeliest count through the markers, which leaves out a `36.` that only ends a sentence."""
    punctuated = 2 * sum(marker.place == "fresh" for marker in markers) >= len(markers)
    scores: list[float] = []
    previous: list[int | None] = []
    for at, marker in enumerate(markers):
        mention = marker.style.startswith("word") and not marker.mark and marker.rest[:1].islower()
        titled = marker.style != "plain" and bool(marker.mark)
        # A list may start under a title. Later, where sentences have their stops, one without goes on.
        unclear = 1.5 if marker.number == (1,) else 0.4 if punctuated and at else 0.7
        by_place = {"fresh": 1.5, "unclear": unclear, "mid-sentence": 0.4}
        own = (1.5 if titled else by_place[marker.place]) - 1.2 * mention
        links = [(scores[n] + _link(markers[n], marker), n) for n in range(max(at - _REACH, 0), at)]
        score, origin = max(links, default=(0.0, None))
        scores.append(own + max(score, 0))
        previous.append(origin if score > 0 else None)
    chain = []
    last = max(range(len(markers)), key=scores.__getitem__, default=None)
    while last is not None:
        chain.append(markers[last])
        last = previous[last]
    return chain[::-1]


def _link(before: Marker, after: Marker) -> float:
    step = _step(before, after)
    deeper = after.indent > before.indent + 2 and not after.part
    if after.place == "mid-sentence" and after.style == before.style == "plain" and after.mark != before.mark:
        return -2.0
    if step == 1:
        return 0.0 if deeper else 1.0
    if deeper:
        return -2.0
    if step > 1:
        return -0.5 if step <= 5 else -1.2
    if after.number[-1] == 1:
        return -1.2  # a new section
    return -1.4 if step == 0 and after.mark == before.mark and after.rest else -9.0  # a number typed twice
