"""Sorting lessons into the two groups that are compared."""

from collections.abc import Iterable, Sequence

from posr_dspy.analysis.tags import chosen_values, has_value
from posr_dspy.analysis.tutors.comparison import Segmented


def group_by(
    lessons: Iterable[Segmented], tag: str, between: Sequence[str] = ()
) -> dict[str, list[Segmented]]:
    """Group by a tag, in any letter case. `between` picks two values, or one against the rest."""
    pairs = list(lessons)
    values = chosen_values((lesson.tags for lesson, _ in pairs), tag, between)
    groups = {value: [pair for pair in pairs if has_value(pair[0].tags, tag, value)] for value in values}
    if len(values) == 1:
        groups[f"not {values[0]}"] = [
            pair for pair in pairs if not any(has_value(pair[0].tags, tag, v) for v in (values[0], ""))
        ]
    return groups
