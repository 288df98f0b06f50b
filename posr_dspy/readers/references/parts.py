"""Whether the letters under an item are parts to work out or answers to choose from."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase

TASK = re.compile(
    r"(?:^|[.:;,] )(?:now |then |hence )?(?:find|solve|calculate|compute|evaluate|simplify|expand"
    r"|factori[sz]e|factor|work out|write|show|prove|explain|describe|determine|draw|sketch|plot|graph"
    r"|estimate|state|give"
    r"|convert|change|round|express|complete|compare|list|name|identify|use|add|subtract|multiply|divide|differentiate"
    r"|integrate|rewrite|order|justify|check|what|how|why)\b|\?",
    re.I,
)
_CHOICE = re.compile(
    r"(?:^|[.:;,?)] )(?:which|choose|select|circle|tick|pick|true)\b[^.?]{0,200}\W{0,3}$"
    r"|\bwhich (?:of|one)\b",
    re.I,
)
_EACH = re.compile(r"\b(each|following|these)\b|:$|^[a-z]+( and \w+| fully| to .*)?\.$", re.I)
_UNFINISHED = re.compile(r"\b(find|calculate|evaluate|solve|simplify|work out|when|if|of|for):?$", re.I)
_ROMAN = re.compile(r"(?:^|(?<=\s))\(?(i{1,3}|iv|vi{0,3})(?:\)|\.(?=\s))")
_ROMANS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii"]
_LETTER = re.compile(
    r"(?:^|(?<=\t)|(?<=  )|(?<=[.?:] ))(?:- |Part )?\(?([A-Za-z])(?:\)|[.:](?=\s))"
    r"|(?<=\s)(?<!part )(?<!parts )(?<!and )(?<!in )(?<!to )\(?([a-z])\)",
    re.M,
)
# Textbooks print a part's letter in bold, with no mark after it.
_UNMARKED = re.compile(
    r"(?:^ {0,40}|(?<=\t)|(?<=  ))\(?([a-h])(?:\)|\t|  | (?=[A-Z][a-z]))(?=.{0,40}[-+×÷=/A-Za-z])", re.M
)
_DECIMAL = re.compile(r"^[ \t]{0,40}(\d{1,4}\.\d\d?)[.)]?[ \t]+(?![a-z]{2})(?=.{0,40}[A-Za-z])", re.M)


def split_parts(text: str, number: str = "") -> list[tuple[str, str]]:
    """What each part adds to the id (`a`, or `.1` under `number`), and its text with the stem before it.

    Empty if the item is one problem.
    """
    counts = [
        (_LETTER, ascii_lowercase),
        (_LETTER, ascii_uppercase),
        (_ROMAN, _ROMANS),
        (_UNMARKED, ascii_lowercase),
        (_DECIMAL, [f"{number}.{n}" for n in range(1, 27)]),
    ]
    runs = [run for pattern, labels in counts if len(run := _counting(pattern, labels, text)) > 1]
    if not runs:
        return []
    letters = min(runs, key=lambda run: run[0].start(run[0].lastindex or 0))
    stem = text[: letters[0].start()].strip()
    ends = dict(pairwise([*sorted(match.start() for match in letters), len(text)]))
    parts = [text[match.end() : ends[match.start()]].strip() for match in letters]
    # Capitals mostly mark options, and Roman numerals statements.
    if not _are_parts(
        " ".join(stem.split()), parts, doubtful=letters[0][0].isupper() or letters[0].re is _ROMAN
    ):
        return []
    labels = [_label(match).lower().removeprefix(number) for match in letters]
    return [(label, f"{stem} {part}") for label, part in zip(labels, parts, strict=True)]


def _counting(pattern: re.Pattern[str], labels: Sequence[str], text: str) -> list[re.Match[str]]:
    found, run = list(pattern.finditer(text)), list[re.Match[str]]()
    for label in labels:
        same = [match for match in found if _label(match) == label]
        later = [match for match in same if not run or match.start() > run[-1].start()]
        # Parts in two columns come as a, c, b, d.
        beside = [
            match
            for match in same
            if run and match.start() > run[0].start() and text.endswith(("\t", "  "), 0, match.start())
        ]
        if not (later or beside):
            break
        run.append((later or beside)[0])
    return run


def _label(match: re.Match[str]) -> str:
    return "".join(match.groups(""))


def _are_parts(stem: str, parts: list[str], doubtful: bool) -> bool:
    tasks = sum(bool(TASK.search(" ".join(part.split()))) for part in parts)
    if _CHOICE.search(stem) and not any("?" in part for part in parts):
        return False
    if re.search(r"\beach of (the following|these)\b[^.?]{0,80}[.?]?$", stem) and not doubtful:
        return True
    if doubtful or "?" in stem:
        return tasks == len(parts) and (not stem.endswith("?") or any("?" in part for part in parts))
    # A stem that only sets the scene leaves the asking to its parts.
    asks = bool(TASK.search(stem))
    sets_scene = stem.endswith(".") and not asks and "___" not in stem
    if 2 * tasks >= len(parts) or not stem or sets_scene or (asks and _UNFINISHED.search(stem)):
        return True
    # `Simplify: a) 4/8 b) 6/9` has parts, and `Find x. a) 2 b) 3 c) 4` has answers.
    sums = all(re.search(r"[\w)] ?[-+×÷*=^(] ?[\w(]", part) for part in parts)
    drill = not re.search(r"\d ?[-+×÷*=a-z]\W*\d|=|[a-z] ?[-+] ?\d", stem)
    return asks and drill and (sums or len(parts) == 2 or bool(_EACH.search(stem)))
