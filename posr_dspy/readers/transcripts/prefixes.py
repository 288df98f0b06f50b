"""Telling `Birch: twelve` from `Hint: divide first`."""

import re
from collections import Counter
from collections.abc import Sequence

from posr_dspy.core.words import STOPWORDS
from posr_dspy.readers.speakers import STUDENT_WORDS, TUTOR_WORDS, role_in_label

_PREFIX = re.compile(r"(?:>> ?|- )?((?:[^:()\n]|\([^()\n]{0,40}\)){1,90})[:：](?!//)(?!(?<=\d:)\d)\s*")
_BRACKETED = re.compile(r"(?:>> ?|- )?(\[[^\[\]\n]{1,60}\])\s+(?=\S)")
# What people say or write before a colon, and what captions put in brackets.
_NOT_NAMES = frozenset(
    """
    hint hints step steps note notes remember answer answers ans question questions problem exercise task
    example examples ex eg ie number part option options choice solution rule formula definition tip check
    first second third next then now last finally also so ok okay yes no right well and but or try look listen
    careful warning important reminder recap summary homework bonus challenge goal given equation ratio total
    area perimeter volume length width height slope gradient mean median mode range sum result method working
    correction edit ps btw link page date time title subject topic duration location attendees participants
    speakers keywords name class directions instructions agenda music applause laughter inaudible crosstalk
    """.split()  # noqa: SIM905
)
_PARTICLES = frozenset(["de", "del", "da", "di", "la", "le", "van", "von", "der", "bin", "al", "and", "of"])


def looks_like_name(label: str) -> bool:
    # Display names carry pronouns, classes and schools after the name itself.
    name = re.split(r" ?[(|]| - ", label.removeprefix("Audio shared by ").strip("[]() "))[0]
    parts = re.findall(r"[^\W_][\w'’]*", name)
    if not parts or len(parts) > 7 or re.search(r"[?!=<>\"“^]", name):
        return False
    if parts[0][0].isdigit():
        return bool(re.fullmatch(r"\+?[\d *-]{7,}|\d+[\w -]*[A-Z][a-z]{2}[\w ]*", name))
    if re.sub(r"\d+$", "", parts[0].lower()) in _NOT_NAMES or re.fullmatch(r"[a-z]|[Qq] ?\d+", name):
        return False
    if all(not part[0].islower() or part in _PARTICLES for part in parts):
        return True
    return len(parts) <= 3 and not any(part.lower() in STOPWORDS or part in _NOT_NAMES for part in parts)


def split_speakers(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each line as (speaker, the rest). Whether a prefix is a name depends on the other lines too."""
    matches = [_PREFIX.match(line) or _BRACKETED.match(line) for line in lines]
    labels = [match and " ".join(match[1].split()) for match in matches]
    counts = Counter(filter(None, labels))
    likely = {label for label in counts if looks_like_name(label)}
    # `[sighs] well` is no speaker, but `[SPEAKER_00]: well` is.
    with_colon = {
        label for label, match in zip(labels, matches, strict=True) if match and match.re is _PREFIX
    }
    sure = {label for label in likely if role_in_label(label) or re.match(r"\W?(speaker|spk)", label, re.I)}
    likely = sure | {
        name for name in likely if name in with_colon or (counts[name] > 1 and name[1].isupper())
    }

    bare = {role_in_label(name) for name in sure if name.lower() in TUTOR_WORDS | STUDENT_WORDS}
    named_often = 4 * sum(counts[name] for name in likely) >= len(lines)
    names = sure | {name for name in likely if counts[name] > 2 or (name.isupper() and len(name) > 2)}
    if named_often and len(bare) < 2:
        names = likely if sure or len(likely) > 1 or 2 * counts.total() > len(lines) else names
        # A display name can be anything at all, but then it comes back.
        names |= {name for name in with_colon if name and counts[name] > 2 and _is_no_remark(name)}
    elif named_often:
        names |= {name for name in likely if counts[name] > 1 or " " in name}
    return [
        (_without_brackets(label), line[match.end() :])
        if match and label and label in names
        else (None, line)
        for line, match, label in zip(lines, matches, labels, strict=True)
    ]


def _is_no_remark(label: str) -> bool:
    return len(label) > 1 and re.split(r"[\W\d]", label.lower())[0] not in _NOT_NAMES


def _without_brackets(label: str) -> str:
    return label[1:-1].strip() if re.fullmatch(r"\[[^\[\]]+\]", label) else label
