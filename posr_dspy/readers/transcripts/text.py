"""Which family a transcript in running text belongs to. The content decides, not the file's name."""

import re
from operator import ne

from posr_dspy.core.errors import InputError
from posr_dspy.readers import limits
from posr_dspy.readers.references.numbering import marker_in
from posr_dspy.readers.speakers import role_in_label
from posr_dspy.readers.transcripts.captions import has_cues, read_captions
from posr_dspy.readers.transcripts.draft import Draft
from posr_dspy.readers.transcripts.logs import PLAIN, read_log
from posr_dspy.readers.transcripts.pasted import with_plain_times
from posr_dspy.readers.transcripts.prefixes import take_turns

_TURN_MARK = re.compile(r"^(?:\(?\d{1,5}[.)]?|\[\d{1,5}\]|[-*•])\s+(?=.{1,100}[:\t])")


def read_running_text(text: str, source: str) -> Draft:
    lines = _stripped(text)
    if has_cues(lines):
        return read_captions(lines, source)
    limits.LINES.check(sum(map(bool, lines)) / 3, source)  # a turn may take a few lines
    lines = with_plain_times(lines)
    # Researchers number the turns, and notes list them. So does a worksheet, but there nobody takes turns.
    unmarked = [_TURN_MARK.sub("", line) for line in lines]
    if 2 * sum(map(ne, unmarked, lines)) > sum(":" in line or "\t" in line for line in lines):
        draft = read_log(unmarked, source)
        speakers = [turn.speaker or "" for turn in draft.turns]
        if take_turns(speakers) or all(map(role_in_label, set(speakers))):
            return draft
    draft = read_log(lines, source)
    if take_turns(turn.speaker for turn in draft.turns):
        return draft
    listed = _listed(lines)
    if (draft.format == PLAIN and listed >= max(1, len(draft.turns) / 8)) or listed > 2 * len(draft.turns):
        remedy = "Give it with --worksheet, or start each line of talk with `Name:`"
        raise InputError.at(source, "it looks like a worksheet, not a transcript", remedy)
    return draft


def is_talk(text: str) -> bool:
    """Whether text given as a worksheet is a transcript instead."""
    lines = _stripped(text[:20_000])
    if has_cues(lines):
        return True
    try:
        turns = read_log(lines, "").turns
    except InputError:
        return False
    speakers = [turn.speaker for turn in turns if turn.speaker]
    return len(speakers) > max(len(set(speakers)), 2 * _listed(lines))


def _stripped(text: str) -> list[str]:
    return [re.sub(r"^#{1,7} ", "", line.strip()) for line in text.split("\n")]


def _listed(lines: list[str]) -> int:
    """How many lines open as a numbered item or a bullet does."""
    markers = [marker for line in lines if (marker := marker_in(line))]
    numbered = sum(
        bool(m.rest and (m.mark or m.rest[0].isupper()) and m.style not in ("bare", "dotted"))
        for m in markers
    )
    return numbered + sum(line.startswith(("- ", "* ", "• ")) for line in lines)
