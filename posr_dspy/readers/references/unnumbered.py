"""Items without numbers: letters, bullets, headings or plain paragraphs."""

import re
from collections import Counter
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase

from posr_dspy.readers.references.blocks import (
    AGENDA,
    ASIDE,
    FIELD,
    Items,
    follows_aside,
    is_heading,
    item_body,
)
from posr_dspy.readers.references.ids import ITEM_WORD
from posr_dspy.readers.references.numbering import indent_of, marker_in
from posr_dspy.readers.references.parts import TASK
from posr_dspy.readers.word import roman

BULLET = re.compile(
    r"(\s*)(?:[-*+–o] +|[-*+–o]\t|-(?=[A-Za-z][a-z]{2})|[•◦▪‣●○■□☐·➢➤►→❖◆✓\uf076\uf0a7\uf0b7\uf0d8\uf0fc]\s*)"
    r"(?:\[[ xX]\] )?(?=\S)"
)
LETTERED = re.compile(r"\(?([A-Ea-e]|[IVX]{1,4})[.)]")


def unbulleted(line: str) -> str:
    return line[bullet.end() :] if (bullet := BULLET.match(line)) else line


def sets_task(text: str) -> bool:
    return bool(TASK.search(unbulleted(text)) or re.search(r"\d ?[-+×÷=] ?\d", text))


def lettered_openings(lines: list[str]) -> dict[int, tuple[str, str]]:
    """The outermost lines that count I, II, III or A, B, C, unless they answer the question above."""
    listed = (
        line for line in lines if LETTERED.match(line.lstrip()) or BULLET.match(line) or marker_in(line)
    )
    indent = indent_of(next(listed, ""))
    for labels in (map(roman, range(1, 40)), iter(ascii_uppercase), iter(ascii_lowercase)):
        openings = {}
        label = next(labels)
        for at, line in enumerate(lines):
            if match := re.match(
                rf"\s{{0,{indent}}}(?:#+ )?(?:\(?{label}[.)]\s+|(?i:{ITEM_WORD}) {label}(?:[.):]\s*|$))",
                line,
            ):
                openings[at] = label, line[match.end() :]
                label = next(labels, "\0")
        if len(openings) > 1 and not any("?" in line for line in lines[: min(openings)]):
            return openings
    return {}


def outer_bullets(lines: list[str]) -> list[int]:
    """The outermost bullets, without those under Attendees and the like."""
    groups: list[list[int]] = [[]]
    for at, line in enumerate(lines):
        if bullet := BULLET.match(line):
            if groups[-1] or not FIELD.match(line, bullet.end()):
                groups[-1].append(at)
        elif (
            line
            and not indent_of(line)
            and (is_heading(line) or line.endswith(":") or not lines[at - 1] or AGENDA.search(line))
        ):
            groups.append([])
    groups = [group for group in groups if group]
    found = [at for group in groups if not follows_aside(lines, group[0]) for at in group]
    found = found or [at for group in groups for at in group]
    outermost = min((indent_of(lines[at]) for at in found), default=0)
    found = [at for at in found if indent_of(lines[at]) <= outermost + 1]
    # Nested bullets that have lost their indent, as in a PDF, still have another shape.
    shapes = [lines[at].lstrip()[0] for at in found]
    return [
        at
        for at, shape in zip(found, shapes, strict=True)
        if shape == shapes[0] or not (shape in "◦○o" or shapes[-1] == shapes[0])
    ]


def bulleted_items(lines: list[str], bullets: list[int]) -> Items:
    items = []
    for number, (start, end) in enumerate(pairwise([*bullets, len(lines)]), 1):
        texts = [lines[start]]
        for before, line in pairwise([lines[start], *item_body(lines, start, end)]):
            if line and not before and not indent_of(line) and not TASK.search(line):
                break
            texts.append(line)
        items.append((str(number), "\n".join(map(unbulleted, texts))))
    return items


def item_headings(lines: list[str]) -> list[int]:
    levels = {
        at: line.index(" ")
        for at, line in enumerate(lines)
        if re.match("#+ ", line) and not ASIDE.fullmatch(line)
    }
    repeated = min((level for level, count in Counter(levels.values()).items() if count > 1), default=0)
    return [at for at, level in levels.items() if level == repeated]


def paragraph_items(lines: list[str]) -> Items:
    """With no marks to go by, take only what is plainly a list of tasks."""
    lines = [
        "" if FIELD.match(line) or (is_heading(line) and not line.endswith((".", "?"))) else line.strip()
        for line in lines
    ]
    blocks = [block for block in re.split(r"\n{2,}", "\n".join(lines).strip()) if block]
    rows = list(filter(None, lines))
    if sum(bool(TASK.search(block)) for block in blocks) < 2 and (
        len(blocks) == 1 or sum(bool(TASK.search(row)) for row in rows) > 1
    ):
        blocks = rows
    tasks = [at for at, block in enumerate(blocks) if sets_task(block)]
    blocks = blocks[tasks[0] :] if tasks and 2 * len(tasks) >= len(blocks) else []
    return [(str(number), block) for number, block in enumerate(blocks, 1)]
