"""Score predictions that were made earlier, by `posr run` or by any other system."""

from dataclasses import replace
from pathlib import Path

from posr_dspy.core.errors import InputError, PosrError
from posr_dspy.core.lesson import Lesson
from posr_dspy.core.segmentation import Segmentation
from posr_dspy.evaluation.evaluator import Split, readable, score_outcomes
from posr_dspy.evaluation.results import Evaluation
from posr_dspy.metrics import Formulas
from posr_dspy.programs.program import load_program
from posr_dspy.readers.labels import read_labels
from posr_dspy.running.folder import RunFolder
from posr_dspy.running.manifest import Manifest
from posr_dspy.running.outcomes import Outcome


def evaluate_predictions(folder: str | Path, lessons: Split, formulas: Formulas = "published") -> Evaluation:
    """Score a run's folder, or a folder with a table of `pred_*` columns named after each lesson."""
    path = Path(folder)
    if not path.is_dir():
        raise InputError.at(folder, "there is no such folder", "Give the folder that holds the predictions")
    if not (path / "run.json").is_file():
        outcomes = [_read_outcome(path / f"{lesson.name}.csv", lesson) for lesson in readable(lessons)]
        return score_outcomes(str(folder), lessons, outcomes, formulas, trained_on=set())
    run = RunFolder(path)
    manifest = run.read_manifest()
    outcomes = []
    for lesson in readable(lessons):
        outcome = _read_outcome(run.lines(lesson.name), lesson)
        if entry := manifest.lessons.get(lesson.name):
            outcome = replace(outcome, error=entry.error or outcome.error, usage=entry.usage)
        outcomes.append(outcome)
    return score_outcomes(str(folder), lessons, outcomes, formulas, _trained_on(manifest))


def _trained_on(manifest: Manifest) -> set[str]:
    """What the run's program learned from, if it was a built-in one. Nothing a file names is imported."""
    if ":" in manifest.method:
        return set()
    built_in = load_program(manifest.method, manifest.domain)
    return built_in.trained_on if built_in.fingerprint == manifest.program else set()


def _read_outcome(path: Path, lesson: Lesson) -> Outcome:
    try:
        predicted = _read_prediction(path, lesson)
    except PosrError as error:
        return Outcome(name=lesson.name, error=str(error))
    if predicted.line_count != len(lesson.transcript):
        problem = f"{predicted.line_count} rows for {len(lesson.transcript)} lines"
        return Outcome(name=lesson.name, error=str(InputError.at(path, problem, "Give one for each")))
    return Outcome(name=lesson.name, segmentation=predicted)


def _read_prediction(path: Path, lesson: Lesson) -> Segmentation:
    try:
        return read_labels(path, "pred", lesson.reference)
    except InputError:
        return read_labels(path, "pred")  # An invented id is a wrong answer, and not a failed lesson.
