"""Sorting lessons into two groups by a fact about each, such as its tutor."""

from collections.abc import Iterable, Sequence

from posr_dspy.analysis.tutors.comparison import Segmented
from posr_dspy.core.errors import UsageError


def group_by(
    lessons: Iterable[Segmented], tag: str, between: Sequence[str] = ()
) -> dict[str, list[Segmented]]:
    """Group by a tag, in any letter case. `between` picks two values, or one against the rest."""
    groups: dict[str, list[Segmented]] = {}
    known: set[str] = set()
    for lesson, segmentation in lessons:
        known.update(lesson.tags)
        if value := lesson.tags.get(tag):
            groups.setdefault(value.casefold(), []).append((lesson, segmentation))
    if len(groups) < 2:
        columns = ", ".join(sorted(known)) or "none"
        raise UsageError(f"The column {tag!r} does not give two groups of lessons. Columns here: {columns}.")
    chosen = list(dict.fromkeys(value.casefold() for value in between)) or sorted(groups)
    if len(chosen) > 2 or not groups.keys() >= set(chosen):
        raise UsageError(f"Choose one or two groups with --between, from: {', '.join(sorted(groups)[:20])}.")
    picked = {groups[value][0][0].tags[tag]: groups.pop(value) for value in chosen}
    if len(picked) == 1:
        picked[f"not {next(iter(picked))}"] = [pair for others in groups.values() for pair in others]
    return picked
