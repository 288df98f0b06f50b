"""What one lesson shows about each problem that it discussed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from posr_dspy.analysis.time_use import time_use
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.readers.studies.episodes import Episode, EpisodeKind

GOALS: tuple[EpisodeKind, EpisodeKind] = ("collaborative", "informed")
IMPASSES: tuple[EpisodeKind, EpisodeKind] = ("helped_impasse", "unhelped_impasse")
FAMILIES = {"goal_setting": GOALS, "impasses": IMPASSES}
MEASURES = (
    "seconds",
    "turns",
    "words",
    "tutor_questions",
    "goal_setting",
    *GOALS,
    "impasses",
    *IMPASSES,
    "gain",
)

Measures = dict[str, float]


@dataclass(frozen=True)
class Observed:
    """A lesson without its text. `worksheet` is a fingerprint, and `problems` are by item id."""

    group: str
    name: str
    worksheet: str
    problems: dict[str, Measures]
    overall: Measures


def measure_problems(
    lesson: Lesson, segmentation: Segmentation, episodes: Sequence[Episode] | None
) -> dict[str, Measures]:
    """Measures by item id. One that the lesson cannot tell is left out."""
    links = segmentation.line_links
    found: dict[str | None, Counter[str]] = defaultdict(Counter)
    for episode in episodes or ():
        found[links[episode.line].item_id][episode.kind] += 1
    for line, link in zip(lesson.transcript.lines, links, strict=True):
        found[link.item_id]["tutor_questions"] += line.role == "tutor" and "?" in line.text

    problems = {}
    for use in time_use(lesson, segmentation):
        if use.item_id is None or not use.visits:
            continue
        counts = found[use.item_id]
        measures: Measures = {"turns": use.turns, "words": use.words}
        if use.elapsed_seconds is not None:
            measures["seconds"] = use.elapsed_seconds
        if use.tutor_share is not None:
            measures["tutor_questions"] = counts["tutor_questions"]
        if episodes is not None:
            for family, kinds in FAMILIES.items():
                measures |= {kind: counts[kind] for kind in kinds}
                measures[family] = sum(counts[kind] for kind in kinds)
        problems[use.item_id] = measures
    return problems
