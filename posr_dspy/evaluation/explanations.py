"""Scoring mined explanations on MathDial. Its `telling` move stands in for "a reusable explanation"."""

from collections.abc import Sequence
from pathlib import Path

from posr_dspy.analysis.explanations.classifier import OFFLINE_ENCODER
from posr_dspy.analysis.explanations.mining import FOLDS, Candidate, mine_explanations
from posr_dspy.readers.studies.mathdial import read_mathdial

TOP = 100


def measure_mining(data: str | Path, encoder: str = OFFLINE_ENCODER) -> dict[str, dict[str, float]]:
    """How many `telling` moves each method finds. The miner never sees a move."""
    mathdial = read_mathdial(data)
    lessons = [(lesson, lesson.gold) for lesson in mathdial.lessons]

    def telling(found: Sequence[Candidate]) -> int:
        return sum(mathdial.moves[one.message.lesson, one.message.line] == "telling" for one in found)

    base_rate = list(mathdial.moves.values()).count("telling") / max(len(mathdial.moves), 1)
    figures = {}
    for name, published, folds in [
        ("ours", False, FOLDS),
        ("published", True, 1),
        ("published+folds", True, FOLDS),
    ]:
        mined = mine_explanations(lessons, mathdial.bank, encoder=encoder, published=published, folds=folds)
        figures[name] = {
            f"telling_in_top_{TOP}": telling(mined.ranked[:TOP]),
            "candidates": len(mined.candidates),
            "telling_in_candidates": telling(mined.candidates),
            "components": mined.elbow.components,
            "base_rate": base_rate,
        }
    return figures
