"""Stacked fractions on a page, put on one line."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from posr_dspy.readers.equations import grouped
from posr_dspy.readers.references.layout import Piece

# The most characters above or below a bar, and the most rules looked at on one level of the page.
_REACH = 40


def with_fractions(chars: list[Piece], rules: list[Piece]) -> Iterator[Piece]:
    """The characters in drawing order, with those above and below a bar as one piece: `(x+1)/2`."""
    levels: defaultdict[int, list[Piece]] = defaultdict(list)
    for rule in rules:
        levels[round(rule.middle / 10)].append(rule)
    done = 0
    for at in range(1, len(chars)):
        last, new = chars[at - 1], chars[at]
        if at <= done or new.middle < last.middle + last.height / 2:
            continue
        level = round((last.middle + new.middle) / 20)
        for bar in (rule for near in (-1, 0, 1) for rule in levels[level + near][:_REACH]):
            if not last.middle < bar.middle < new.middle:
                continue
            above = _along(bar, chars[max(at - _REACH, done) : at][::-1], -1)[::-1]
            below = _along(bar, chars[at : at + _REACH], 1)
            if above and below and _is_fraction(above, bar, below):
                yield from chars[done : at - len(above)]
                top, bottom = (grouped("".join(c.text for c in side).strip()) for side in (above, below))
                half = max(char.height for char in above + below) / 2
                yield Piece(f" {top}/{bottom}", bar.left, bar.middle - half, bar.right, bar.middle + half)
                done = at + len(below)
                break
    yield from chars[done:]


def _along(bar: Piece, chars: list[Piece], side: int) -> list[Piece]:
    def is_next_to_bar(char: Piece) -> bool:
        within = bar.left < (char.left + char.right) / 2 < bar.right
        return within and 0 < side * (char.middle - bar.middle) < 1.5 * char.height

    return list(takewhile(is_next_to_bar, chars))


def _is_fraction(above: list[Piece], bar: Piece, below: list[Piece]) -> bool:
    """Unlike an underline or a table's border, the bar just spans the longer of two centred lines."""
    margins = [(side[0].left - bar.left, bar.right - side[-1].right) for side in (above, below)]
    slack = 0.3 * above[0].height
    return all(abs(left - right) < slack for left, right in margins) and min(map(max, margins)) < slack
