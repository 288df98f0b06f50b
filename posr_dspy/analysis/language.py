"""Which two-word phrases mark one group of segments against another (Figure 2 of the POSR paper).

The report's page does the same in report/page/phrases.js, and a test holds the two to one answer.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from posr_dspy.analysis.tags import chosen_values, has_value
from posr_dspy.analysis.tally import tally_of
from posr_dspy.analysis.time_use import visits
from posr_dspy.core.errors import UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Kind, Link, Segmentation
from posr_dspy.core.words import STOPWORDS, words
from posr_dspy.stats.log_odds import TermOdds, log_odds

Speakers = Literal["tutor", "student", "all"]

_FILLERS = "ah alright gonna hmm like mhm oh ok okay right uh um well yeah yep yes"
# "Let's say" and "let's see" open the examples that the paper found in long segments.
IGNORED = (STOPWORDS | set(_FILLERS.split())) - {"let's"}
QUOTATION_WORDS = 14
"""Of the lines that hold a phrase, the one nearest to this length is quoted."""

_ASIDE = re.compile(r"\[[^\][]*\]")  # [STUDENT_1], [inaudible]
_DIGIT = re.compile(r"\d")  # Numbers tell which problem it is, not how it was taught.


@dataclass(frozen=True)
class Passage:
    """What the chosen speakers said in one segment, by line number from 1. The lengths are the segment's."""

    lesson: str
    tags: Mapping[str, str]
    worksheet: str
    worksheet_fingerprint: str
    link: Link
    seconds: float | None
    words: int
    lines: Mapping[int, str]


@dataclass(frozen=True)
class Phrase:
    """`log_odds` and `z` are positive, in favour of the group that lists the phrase."""

    phrase: str
    log_odds: float
    z: float
    count: int
    other_count: int
    quotation: str
    lesson: str
    line: int


@dataclass(frozen=True)
class Group:
    name: str
    segments: int
    phrases: list[Phrase]


def passages(
    results: Iterable[tuple[Lesson, Segmentation]], speakers: Speakers = "tutor"
) -> Iterator[Passage]:
    """A passage for each visit to a problem, listed or not. Without roles, all talk is the tutor's."""
    for lesson, segmentation in results:
        tally = tally_of(lesson.transcript)
        wanted = ("tutor", "student", None) if speakers == "all" else (speakers,)
        visited = visits(lesson, segmentation)
        fingerprint = lesson.reference.fingerprint
        for segment, total in zip(visited.segments, tally.totals(visited.starts), strict=True):
            if segment.link.kind is Kind.INFORMAL:
                continue
            lines = enumerate(lesson.transcript.lines[segment.start : segment.end], segment.start + 1)
            yield Passage(
                lesson=lesson.name,
                tags=lesson.tags,
                worksheet=lesson.reference.name,
                worksheet_fingerprint=fingerprint,
                link=segment.link,
                seconds=total.elapsed / 1000 if tally.clock else None,
                words=total.words,
                lines={
                    n: line.text for n, line in lines if (line.role if tally.has_roles else "tutor") in wanted
                },
            )


def compare_language(
    results: Iterable[tuple[Lesson, Segmentation]],
    *,
    item: str | None = None,
    worksheet: str | None = None,
    by: str | None = None,
    between: Sequence[str] = (),
    speakers: Speakers = "tutor",
    top: int = 10,
) -> tuple[Group, Group]:
    """Compare the longest and shortest quarter of the segments on `item`, or on the most visited one.

    With `by`, the name of a tag, compare lessons instead: `between` two of its values, or one and the rest.
    """
    if between and by is None:
        raise UsageError("--between takes values of a column. Name that column too, with --by.")
    chosen = [
        passage
        for passage in passages(results, speakers)
        if item in (None, passage.link.item_id) and worksheet in (None, passage.worksheet)
    ]
    if not chosen:
        raise UsageError("No segment is linked to such an item. Check the item and worksheet in items.csv.")
    return compare_passages(_quartiles(chosen) if by is None else _by_tag(chosen, by, between), top)


def compare_passages(groups: Mapping[str, Sequence[Passage]], top: int = 10) -> tuple[Group, Group]:
    """The `top` phrases of any two named groups. The prior is both groups' counts together."""
    if len(groups) != 2 or top < 1:
        raise UsageError("A comparison takes two groups, and lists at least one phrase of each.")
    first, second = (_Counted(name, members) for name, members in groups.items())
    return first.against(second, top), second.against(first, top)


def phrases(text: str) -> list[str]:
    kept = [word for word in words(_ASIDE.sub(" ", text)) if word not in IGNORED]
    return [pair for pair in map(" ".join, pairwise(kept)) if not _DIGIT.search(pair)]


def _quartiles(chosen: Sequence[Passage]) -> dict[str, Sequence[Passage]]:
    by_item = defaultdict(list)
    for passage in chosen:
        if passage.link.kind is Kind.ITEM:
            by_item[passage.worksheet_fingerprint, passage.link].append(passage)
    same = max(by_item.values(), key=len, default=[])
    if not (size := len(same) // 4):
        raise UsageError(
            f"Quartiles need at least 4 segments on one item, and the most here is {len(same)}. "
            "Run more lessons on one worksheet, or compare groups with --by."
        )
    timed = all(passage.seconds is not None for passage in same)
    same.sort(key=lambda passage: (passage.seconds or 0) if timed else passage.words)
    subject = f"item {same[0].link}" + (f" of {same[0].worksheet}" if same[0].worksheet else "")
    return {f"Longest quarter on {subject}": same[-size:], f"Shortest quarter on {subject}": same[:size]}


def _by_tag(chosen: Sequence[Passage], by: str, between: Sequence[str]) -> dict[str, Sequence[Passage]]:
    values = chosen_values((passage.tags for passage in chosen), by, between)
    members: dict[str, Sequence[Passage]] = {
        f"{by}: {value}": [one for one in chosen if has_value(one.tags, by, value)] for value in values
    }
    if len(values) == 1:
        members["All the rest"] = [one for one in chosen if not has_value(one.tags, by, values[0])]
    return members


class _Counted:
    def __init__(self, name: str, members: Sequence[Passage]) -> None:
        self.name = name
        self.size = len(members)
        self.counts: Counter[str] = Counter()
        self.spread: Counter[str] = Counter()
        self.quotations: dict[str, tuple[int, str, str, int]] = {}
        for passage in members:
            heard = []
            for number, text in passage.lines.items():
                quotation = (abs(len(text.split()) - QUOTATION_WORDS), text, passage.lesson, number)
                for phrase in phrases(text):
                    heard.append(phrase)
                    if quotation[0] < self.quotations.setdefault(phrase, quotation)[0]:
                        self.quotations[phrase] = quotation
            self.counts.update(heard)
            self.spread.update(set(heard))

    def against(self, other: "_Counted", top: int) -> Group:
        # What is said in one segment alone tells nothing about a group of them.
        marked = [
            odds
            for odds in log_odds(self.counts, other.counts)
            if odds.z > 0 and self.spread[odds.term] >= min(2, self.size)
        ]
        return Group(self.name, self.size, [self._quoted(odds) for odds in marked[:top]])

    def _quoted(self, odds: TermOdds) -> Phrase:
        _, text, lesson, line = self.quotations[odds.term]
        return Phrase(
            odds.term, odds.log_odds, odds.z, odds.first_count, odds.second_count, text, lesson, line
        )
