"""Telling `Birch: twelve` from `Hint: divide first`."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from posr_dspy.core.words import STOPWORDS
from posr_dspy.readers.speakers import STUDENT_WORDS, TUTOR_WORDS, role_in_label

_PREFIX = re.compile(r"(?:>> ?|- )?((?:[^:()\t]|\([^()]{0,40}\)){1,90})[:：\t](?!//)(?!(?<=\d:)\d)\s*")
_BRACKETED = re.compile(r"(?:>> ?|- )?(\[[^\[\]\n]{1,60}\])\s+(?=\S)")
_DASHED = re.compile(r"((?i:tutor|teacher|student|speaker)(?: ?\d+| [A-Z])?) [-–—] ")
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
    good great nice correct exactly sorry wait think notice again here today instead actually perfect
    hi hello hey thanks thank welcome final practice plan figure diagram table row column graph point line
    side angle triangle square circle rectangle radius diameter circumference base speed distance cost
    numerator denominator fraction probability input output top bottom left case one two three four five
    monday tuesday wednesday thursday friday saturday sunday
    solve simplify expand factorise factor evaluate calculate find add subtract multiply divide easy hard
    """.split()  # noqa: SIM905
)
_PARTICLES = frozenset(["de", "del", "da", "di", "la", "le", "van", "von", "der", "bin", "al", "and", "of"])
_DEVICE = re.compile(
    r"\b(iphone|ipad|phone|android|galaxy|laptop|macbook|chromebook|user)(?![a-z])|\w@\w+\.\w", re.I
)
# A transcript that calls its speakers so has no other kind of name.
_CODE = re.compile(
    rf"\[?({'|'.join(TUTOR_WORDS | STUDENT_WORDS)}|speaker|spk|parent|observer|t|ss?)[ _]?\d*\]?", re.I
)
_CHORUS = frozenset(["class", "all", "everyone", "both", "several", "s?"])


def looks_like_name(label: str) -> bool:
    # Display names carry pronouns, classes and schools after the name itself.
    name = re.split(r" ?[(|]| - ", label.removeprefix("Audio shared by ").strip("[]() "))[0]
    parts = re.findall(r"[^\W_][\w'’]*", name)
    if not parts or len(parts) > 7 or re.search(r"[?!=<>^]|^[\"“][^\"”]*$", name):
        return False
    if len(parts) < 5 and _DEVICE.search(name):
        return True
    if parts[0][0].isdigit():
        return bool(re.fullmatch(r"\+?[\d *-]{7,}|\d+[\w -]*[A-Z][a-z]{2}[\w ]*", name))
    if re.sub(r"\d+$", "", parts[0].lower()) in _NOT_NAMES or re.fullmatch(r"[a-z]|[Qq] ?\d+", name):
        return False
    if all(not part[0].islower() or part in _PARTICLES for part in parts):
        return True
    own = [part for part in parts if part not in _PARTICLES - {"and", "of"}]
    return len(own) <= 3 and not any(part.lower() in STOPWORDS or part in _NOT_NAMES for part in own)


def are_names(rows: Sequence[str]) -> bool:
    """Whether the first rows of all turns are their speakers' names. The odd one can be anything."""
    short = all(len(row) < 90 and not re.search(r":|\w{4}\.$|[,?!]$", row) for row in set(rows))
    counts = Counter(rows if short else ())
    return 5 * sum(count for row, count in counts.items() if looks_like_name(row)) > 3 * len(rows)


def split_speakers(lines: Sequence[str], known: Iterable[str] = ()) -> list[tuple[str | None, str]]:
    """Each line as (speaker, the rest). Whether a prefix is a name depends on the other lines too."""
    matches = [_PREFIX.match(line) or _DASHED.match(line) or _BRACKETED.match(line) for line in lines]
    labels = [match and " ".join(match[1].split()) for match in matches]
    with_colon = {
        label
        for label, match in zip(labels, matches, strict=True)
        if label and match and match.re is not _BRACKETED
    }
    names = _without_options(_names(labels, with_colon), labels).union(known)
    return [
        (_without_brackets(label), line[match.end() :])
        if match and label and label in names
        else (None, line)
        for line, match, label in zip(lines, matches, labels, strict=True)
    ]


def take_turns(speakers: Iterable[str | None]) -> bool:
    """Whether somebody speaks again after somebody else, as the headings of a document seldom do."""
    runs = [speaker for speaker, _ in groupby(filter(None, speakers))]
    return len(runs) > len(set(runs))


def _names(labels: list[str | None], with_colon: set[str]) -> set[str]:
    """The more of the lines open with a name, the less a label needs to show that it is one."""
    counts, lines = Counter(filter(None, labels)), len(labels)
    likely = {label for label in counts if looks_like_name(label)}
    sure = {label for label in likely if role_in_label(label) or _CODE.fullmatch(label)}
    # `[sighs] well` is no speaker, but `[Elm] well` is where such labels come back.
    if not any(counts[label] > 1 and label[1].isupper() for label in likely - with_colon):
        likely &= with_colon
    phrases = {label for label in likely if counts[label] == 1 and _is_phrase(label)}
    likely = sure | {label for label in likely - phrases if label in with_colon or label[1].isupper()}
    chorus = {label for label in with_colon if sure and label.lower() in _CHORUS}
    sure |= {label for label in chorus if counts[label] > 1}
    likely |= sure
    names = sure | {label for label in likely if counts[label] > 2 or (label.isupper() and len(label) > 2)}
    # A display name can be anything at all, but then it comes back, or no line is without one.
    no_remarks = set(filter(_is_no_remark, with_colon))
    short = {label for label in no_remarks if label.count(" ") < 3 and not _is_phrase(label)}
    odd = {label for label in no_remarks if counts[label] > 2}
    if counts.total() == lines and take_turns(labels):
        odd |= short | (phrases if lines > 20 else set())
    named = sum(counts[label] for label in likely | (odd & short))
    if 4 * named < lines or not (sure or named > len(likely) or 2 * named > lines):
        # Some captions name a speaker only where the voice changes.
        full = {label for label in likely if re.fullmatch(r"\w\w+ \w\w+", label) and label.istitle()}
        names |= full if names or full.intersection(labels[:1]) else set()
        return names & with_colon  # `[STUDENT_1] has it` is a name taken out of the talk
    if sum(bool(_CODE.fullmatch(label)) for label in sure) > 1:
        return names | chorus | {label for label in likely if counts[label] > 1 or " " in label}
    return likely | odd


def _without_options(names: set[str], labels: list[str | None]) -> set[str]:
    """Among longer names, an `A:` that always has `B:` under it opens a list of answer options."""
    under = {below for label, below in pairwise([*labels, None]) if label == "A"}
    return names - set("ABCDE") if under == {"B"} and names - set("ABCDE") else names


def _is_phrase(label: str) -> bool:
    """`Units matter` opens a sentence. People write their names with all capitals or with none."""
    first, *rest = label.split()
    opens_sentence = first.isalpha() and first.istitle() and not _DEVICE.search(label)
    return opens_sentence and bool(rest) and all(map(str.islower, rest))


def _is_no_remark(label: str) -> bool:
    """`So Young Park` opens as a remark does, but goes on as a name."""
    first, *rest = re.split(r"[\W\d]+", label)
    if re.fullmatch(r"[a-z]|[Qq]? ?[\d.]+|.*[=<>^].*", label):
        return False
    return first.lower() not in _NOT_NAMES or any(
        len(word) > 2 and word.istitle() and looks_like_name(word) for word in rest
    )


def _without_brackets(label: str) -> str:
    return label[1:-1].strip() if re.fullmatch(r"\[[^\[\]]+\]", label) else label
