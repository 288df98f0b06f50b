"""Markdown as plain lines. A full parser would take the stars of 3*4*5 for emphasis."""

import re

_STEPS = [
    (re.compile(r"\A---\n(?:\w+:.*\n)+---\n"), ""),  # front matter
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
    (re.compile(r"^> ?|`|\\$", re.M), ""),
    (re.compile(r"^\|[-:| ]+$\n?", re.M), ""),
    (re.compile(r"^(\S.*)\n={3,} *$", re.M), r"# \1"),
    (re.compile(r"(?<=\n\n)([A-Z].{0,60}\w)\n-{4,} *$", re.M), r"## \1"),
]
_ESCAPE = re.compile(r"\\([-\\`*_{}\[\]()#+.!<>=|~&])")


def plain_text(markdown: str) -> str:
    """Drop emphasis, links and escapes. Headings keep their `#`, and table cells are parted by tabs."""
    for pattern, replacement in _STEPS:
        markdown = pattern.sub(replacement, markdown)
    lines = [
        "\t".join(cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip())[1:-1])
        if line.startswith("|") and line.rstrip().endswith("|") and line.count("|") > 2
        else line
        for line in markdown.split("\n")
    ]
    return _ESCAPE.sub(r"\1", "\n".join(lines))
