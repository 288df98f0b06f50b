"""Two groups of lessons, compared per problem and over all problems. A lesson is one observation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from posr_dspy.analysis.tutors.gains import add_gains
from posr_dspy.analysis.tutors.measures import FAMILIES, MEASURES, Measures, Observed, measure_problems
from posr_dspy.core.errors import InputError, UsageError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.reference import Reference
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.lm.errors import ContextError, ReplyError
from posr_dspy.readers.studies.episodes import Episode, labelled_episodes
from posr_dspy.readers.studies.scores import Score
from posr_dspy.stats.chi_squared import ShareDifference, clustered_chi_squared
from posr_dspy.stats.t_test import MeanDifference, welch

ALL = "all"
Segmented = tuple[Lesson, Segmentation]


@dataclass(frozen=True)
class Comparison:
    """Tests of the first group against the second, by problem and then by measure.

    The problem `all` has each lesson's mean over the problems that it discussed. `shares` tests the split
    of goal-setting into collaborative and informed, and of impasses into helped and not. `notes` say what
    was left out, and `untagged` names the lessons that have no episodes because the tagger failed on them.
    """

    groups: tuple[str, str]
    means: dict[str, dict[str, MeanDifference]]
    shares: dict[str, dict[str, ShareDifference]]
    notes: list[str]
    untagged: list[str]


def compare_tutors(
    groups: Mapping[str, Iterable[Segmented]],
    scores: Sequence[Score] = (),
    tag: Callable[[Lesson, Segmentation], Sequence[Episode]] | None = None,
) -> Comparison:
    """Compare two named groups. A lesson's episodes are its own labels or, without any, those of `tag`."""
    if len(groups) != 2:
        raise UsageError(f"A comparison takes two groups, not {len(groups)}. Choose two.")
    first, second = groups
    sides: dict[str, list[Observed]] = {first: [], second: []}
    worksheets: dict[str, Reference] = {}
    untagged = []
    for group, lessons in sides.items():
        for lesson, segmentation in groups[group]:
            episodes = labelled_episodes(lesson)
            if episodes is None and tag is not None:
                try:
                    episodes = list(tag(lesson, segmentation))
                except (ReplyError, ContextError):
                    untagged.append(lesson.name)
            worksheets.setdefault(worksheet := lesson.reference.fingerprint, lesson.reference)
            problems = measure_problems(lesson, segmentation, episodes)
            lessons.append(Observed(group, lesson.name, worksheet, problems, _lesson_means(problems)))
        if not lessons:
            raise InputError(f"The group {group!r} has no lessons. Give each group at least one.")

    everybody = [*sides[first], *sides[second]]
    notes = [
        f"The group {name!r} has one lesson, so nothing is tested." for name in sides if len(sides[name]) == 1
    ]
    if idle := sum(not lesson.problems for lesson in everybody):
        notes.append(f"Lessons that discussed no listed problem, and count for gain alone: {idle}.")
    notes += _drop_unlabelled_families(everybody) + add_gains(everybody, scores)

    means = {ALL: _mean_tests(*([lesson.overall for lesson in side] for side in sides.values()))}
    shares = {
        ALL: _share_tests(*([list(lesson.problems.values()) for lesson in side] for side in sides.values()))
    }
    found: dict[tuple[str, str], dict[str, list[Measures]]] = defaultdict(lambda: {first: [], second: []})
    for observed in everybody:
        for item, measures in observed.problems.items():
            found[observed.worksheet, item][observed.group].append(measures)
    for problem, name in _problem_names(worksheets).items():
        if problem in found:
            means[name] = _mean_tests(*found[problem].values())
            shares[name] = _share_tests(*([[one] for one in side] for side in found[problem].values()))
    shares = {name: tests for name, tests in shares.items() if tests}
    return Comparison((first, second), means, shares, notes, untagged)


def _lesson_means(problems: Mapping[str, Measures]) -> Measures:
    values = {name: _values(name, problems.values()) for name in MEASURES}
    return {name: fmean(known) for name, known in values.items() if known}


def _values(name: str, observations: Iterable[Measures]) -> list[float]:
    return [measures[name] for measures in observations if name in measures]


def _mean_tests(first: Sequence[Measures], second: Sequence[Measures]) -> dict[str, MeanDifference]:
    samples = {name: (_values(name, first), _values(name, second)) for name in MEASURES}
    return {name: welch(*pair) for name, pair in samples.items() if any(pair)}


def _share_tests(*sides: Sequence[Sequence[Measures]]) -> dict[str, ShareDifference]:
    """Each side has, for each of its lessons, the measures of one or more problems."""
    tests: dict[str, ShareDifference] = {}
    for yes, no in FAMILIES.values():
        counts = [
            [(sum(_values(yes, lesson)), sum(_values(no, lesson))) for lesson in side] for side in sides
        ]
        if any(any(pair) for side in counts for pair in side):
            tests[yes] = clustered_chi_squared(*counts)
    return tests


def _drop_unlabelled_families(lessons: Sequence[Observed]) -> list[str]:
    """Somebody who labels only goal-setting has not found that there were no impasses."""
    notes = []
    for family, kinds in FAMILIES.items():
        counts = _values(family, (lesson.overall for lesson in lessons))
        if counts and not any(counts):
            notes.append(f"No lesson has any {family.replace('_', '-')} marked, so those rows are left out.")
            for measures in (
                one for lesson in lessons for one in (lesson.overall, *lesson.problems.values())
            ):
                for name in (family, *kinds):
                    measures.pop(name, None)
    return notes


def _problem_names(worksheets: Mapping[str, Reference]) -> dict[tuple[str, str], str]:
    """Worksheets are told apart by their text, since any two may be called worksheet.pdf."""
    names = [worksheet.name for worksheet in worksheets.values()]
    is_clear = all(names) and len(set(names)) == len(names)
    labels = {}
    for fingerprint, worksheet in worksheets.items():
        prefix = worksheet.name if is_clear else f"{worksheet.name}#{fingerprint[:6]}"
        for item in worksheet.ids:
            labels[fingerprint, item] = f"{prefix}/{item}" if len(names) > 1 or item == ALL else item
    return labels
