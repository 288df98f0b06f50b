"""Normalised learning gain from test scores."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from posr_dspy.analysis.tutors.measures import Observed
from posr_dspy.core.errors import InputError
from posr_dspy.readers.studies.scores import Score


def normalised_gain(pretest: float, posttest: float) -> float | None:
    """The share of the room for improvement that was gained. Full marks at the start leave no room."""
    return None if pretest == 1 else (posttest - pretest) / (1 - pretest)


def add_gains(lessons: Sequence[Observed], scores: Sequence[Score]) -> list[str]:
    """Give each lesson its students' mean gain, per problem and overall. Returns notes on unused scores.

    The overall gain comes from the scores for the whole lesson or, without any, from those for its problems.
    """
    by_name: dict[str, list[int]] = defaultdict(list)
    for place, lesson in enumerate(lessons):
        by_name[lesson.name.casefold()].append(place)
    gains: dict[int, dict[str | None, list[float]]] = defaultdict(lambda: defaultdict(list))
    unused: Counter[str] = Counter()
    for score in scores:
        name = score.lesson.casefold()
        places = by_name.get(name) or by_name.get(Path(name).stem, [])
        if len(places) > 1:
            places = [_namesake(lessons, places, score)]
        if not places:
            unused["they name no lesson of either group"] += 1
        elif score.pretest is None or score.posttest is None:
            unused["a test is missing"] += 1
        elif (gain := normalised_gain(score.pretest, score.posttest)) is None:
            unused["a pretest of full marks has no normalised gain"] += 1
        elif score.problem is not None and score.problem not in lessons[places[0]].problems:
            unused["the lesson did not discuss their problem"] += 1
        else:
            gains[places[0]][score.problem].append(gain)
    for place, by_problem in gains.items():
        means = {problem: fmean(values) for problem, values in by_problem.items()}
        lessons[place].overall["gain"] = means.pop(None) if None in means else fmean(means.values())
        for problem, mean in means.items():
            lessons[place].problems[str(problem)]["gain"] = mean
    return [f"Scores left out because {reason}: {count}." for reason, count in unused.items()]


def _namesake(lessons: Sequence[Observed], places: Sequence[int], score: Score) -> int:
    meant = [place for place in places if lessons[place].group.casefold() == (score.group or "").casefold()]
    if len(meant) != 1:
        groups = " or ".join(dict.fromkeys(lessons[place].group for place in places))
        raise InputError(
            f"Two lessons are named {score.lesson}. Give the scores a group column with {groups}."
        )
    return meant[0]
