"""Markdown as plain lines. A full parser would take the stars of 3*4*5 for emphasis."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

_STEPS = [
    (re.compile(r"\A---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]|- ).*\n)*---\n"), ""),  # front matter
    (
        re.compile(
            r"^\[image\d+\]: .*|<!--[^>]{0,500}-->|</?(?:details|summary)>| ?\{#[^{}\n]{1,200}\}", re.M
        ),
        "",
    ),
    (re.compile(r"(?<![\w*\\])(\*{2,3})(?=[^\s*])((?:[^*\n]|\*(?!\*)){1,500}?)\1"), r"\2"),
    (re.compile(r"(?<![\w*\\)])([*_])(?=[^\W_])([^*_\n]{1,500})(?<![\s\\])\1(?![\w(])"), r"\2"),
    (
        re.compile(
            r"!?\[([^\[\]\n]{0,300})\](?:\((?:[a-z]+:|#|[\w./-]+\.[a-z]{2})[^()\s]{0,500}\)|\[image\d+\])"
        ),
        r"\1",
    ),
    (re.compile(r"(?<![\w\\])__(?=[^\W_])([^_\n]{1,500})(?<!\s)__(?!\w)"), r"\1"),
    (re.compile(r"<sup>"), "^"),
    (re.compile(r"</sup>|</?(?:sub|strong|em)>"), ""),
    (re.compile(r"<br ?/?>"), " "),
    (re.compile(r"^> ?|`|\\$", re.M), ""),
    (re.compile(r"^(\S.*)\n={3,} *$", re.M), r"# \1"),
    (re.compile(r"(?<=\n\n)([A-Z].{0,60}\w)\n-{4,} *$", re.M), r"## \1"),
]
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
_ESCAPE = re.compile(r"\\([-\\`*_{}\[\]()#+.!<>=|~&])")


def plain_text(markdown: str) -> str:
    """Drop emphasis, links and escapes. Headings keep their `#`, and table cells are parted by tabs."""
    for pattern, replacement in _STEPS:
        markdown = pattern.sub(replacement, markdown)
    text = _ESCAPE.sub(r"\1", "\n".join(_with_tabs(markdown.split("\n"))))
    return re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)


def _with_tabs(lines: list[str]) -> Iterator[str]:
    in_table = False
    for line, below in pairwise([*lines, ""]):
        row = line.strip()
        in_table = "|" in row and (in_table or bool(_TABLE_RULE.fullmatch(below)))
        if _TABLE_RULE.fullmatch(row):
            continue
        if in_table or (line.startswith("|") and row.endswith("|") and row.count("|") > 2):
            cells = re.split(r"(?<!\\)\|", row.removeprefix("|").removesuffix("|"))
            line = line[: len(line) - len(line.lstrip())] + "\t".join(cell.strip() for cell in cells)
        yield line
