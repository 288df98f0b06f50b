"""Choosing groups of lessons by a fact about each, such as its tutor."""

import re
from collections.abc import Iterable, Mapping, Sequence

from posr_dspy.core.errors import UsageError

_MOST_LISTED = 20


def tag_name(column: str) -> str:
    return re.sub(r"\W+", "_", column.lower()).strip("_")


def chosen_values(tags: Iterable[Mapping[str, str]], column: str, between: Sequence[str]) -> list[str]:
    """The two values to compare, or the one to set against the rest, as the lessons' `tags` spell them."""
    spellings: dict[str, str] = {}
    columns: set[str] = set()
    tag = tag_name(column)
    for own in tags:
        columns.update(own)
        if value := own.get(tag):
            spellings.setdefault(value.casefold(), value)
    if len(spellings) < 2:
        known = ", ".join(sorted(columns)) or "none"
        raise UsageError(
            f"The column {column!r} does not give two groups of lessons. Columns here: {known}. "
            "`posr report --groups` adds more."
        )
    chosen = [value.casefold() for value in between] or sorted(spellings)
    if len(chosen) > 2 or len(spellings.keys() & chosen) < len(chosen):
        listed = ", ".join(sorted(spellings.values())[:_MOST_LISTED])
        raise UsageError(f"Choose one or two values of {column!r} with --between, from: {listed}.")
    return [spellings[value] for value in chosen]


def has_value(tags: Mapping[str, str], column: str, value: str) -> bool:
    """In any letter case. A lesson without the column has the empty value."""
    return tags.get(tag_name(column), "").casefold() == value.casefold()
