"""Whether the letters under an item are parts to work out or answers to choose from."""

import re

TASK = re.compile(
    r"(?:^|[.:;,] )(?:now |then |hence )?(?:find|solve|calculate|compute|evaluate|simplify|expand"
    r"|factori[sz]e|factor|work out|write|show|prove|explain|describe|determine|draw|sketch|plot|graph"
    r"|estimate|state|give"
    r"|convert|round|express|complete|compare|list|name|identify|use|add|subtract|multiply|divide|differentiate"
    r"|integrate|rewrite|order|justify|check|what|how|why)\b|\?",
    re.I,
)
_CHOICE = re.compile(r"\b(which|choose|select|circle|tick|pick|true)\b", re.I)
_EACH = re.compile(r"\b(each|following|these)\b|:$", re.I)
_LETTER = re.compile(
    r"(?:^|(?<=\t)|(?<=  )|(?<=[.?:] ))(?:- |Part )?\(?([A-Za-z])(?:\)|[.:](?=\s))"
    r"|(?<=\s)(?<!part )(?<!parts )(?<!and )(?<!in )(?<!to )\(?([a-z])\)",
    re.M,
)


def split_parts(text: str) -> list[tuple[str, str]]:
    """Each part's letter and text, with the stem before it. Empty if the item is one problem."""
    letters: list[re.Match[str]] = []
    for match in _LETTER.finditer(text):
        letter = match[1] or match[2]
        first = letters[0][1] or letters[0][2] if letters else "A" if letter.isupper() else "a"
        if ord(letter) == ord(first) + len(letters):
            letters.append(match)
    if len(letters) < 2:
        return []
    stem = text[: letters[0].start()].strip()
    ends = [match.start() for match in letters[1:]] + [len(text)]
    parts = [text[match.end() : end].strip() for match, end in zip(letters, ends, strict=True)]
    if not _are_parts(" ".join(stem.split()), parts, capitals=letters[0][0].isupper()):
        return []
    return [(chr(ord("a") + n), f"{stem} {part}") for n, part in enumerate(parts)]


def _are_parts(stem: str, parts: list[str], capitals: bool) -> bool:
    tasks = sum(bool(TASK.search(" ".join(part.split()))) for part in parts)
    if _CHOICE.search(stem) and not any("?" in part for part in parts):
        return False
    if capitals or "?" in stem:
        return tasks == len(parts) and (not stem.endswith("?") or any("?" in part for part in parts))
    # A stem that only sets the scene leaves the asking to its parts.
    if (
        2 * tasks >= len(parts)
        or not stem
        or (stem.endswith(".") and not TASK.search(stem) and "___" not in stem)
    ):
        return True
    # `Simplify: a) 4/8 b) 6/9` has parts, and `Find x. a) 2 b) 3 c) 4` has answers.
    sums = all(re.search(r"[\w)] ?[-+×÷*=^(] ?[\w(]", part) for part in parts)
    drill = not re.search(r"\d ?[-+×÷*=a-z]\W*\d|=", stem)
    return bool(TASK.search(stem)) and drill and (sums or len(parts) == 2 or bool(_EACH.search(stem)))
