"""Print the tables of docs/local.md: `python -m evals.local DATA [STUDY...]`."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

import posr_dspy as posr
from evals.local.changes import CHANGES
from evals.local.measures import (
    answers,
    calibration_error,
    fit,
    folds,
    linked_on_wrong_worksheets,
    mean,
    with_interval,
)
from posr_dspy.methods.local.training.variations import among

FOLDS = 6
# What each ablation replaces, under posr_dspy.methods.local, and with what.
ABLATIONS = {
    "Spoken names of items": (
        "naming.Names.strengths",
        lambda s, _, n: np.zeros((s.talk.row_count, n + 1, 3)),
    ),
    "The wording of lines": ("evidence.line_cues", lambda talk: talk.where(slice(0))),
    "Rarity (all terms weigh the same)": (
        "terms.Rarity.weights",
        lambda _, keys: np.full(len(keys), 3, "f4"),
    ),
    "Memory of other lessons": ("memory.Memory.closest", lambda *_: None),
    "The alignment to list order": ("evidence.align", lambda likeness, _: np.zeros_like(likeness)),
    "Varied copies in training": ("training.train.vary", lambda lesson, *_: lesson),
    "Decoding for Pk": ("decoder._unbroken_windows", lambda *_: 0),
}


def row(*cells):
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|", flush=True)


def figures(name, answered):
    errors = [mean(answered, "line_pk"), mean(answered, "line_windowdiff"), calibration_error(answered)]
    row(name, len(answered), with_interval(answered), *errors)


def lessonlink(data):
    return [posr.read_dataset(data / "lessonlink", split) for split in ("train", "dev")]


def lessons(data):
    train, dev = lessonlink(data)
    thirty = [(fit(train), dev)]
    figures("Trained on the 30, scored on dev", answers(thirty))
    figures("The same with `--adapt`", answers(thirty, adapt=True))
    by_sheet = defaultdict(list)
    for lesson in dev:
        by_sheet[lesson.reference].append(lesson)
    in_twos = [
        (thirty[0][0], group[n : n + 2]) for group in by_sheet.values() for n in range(0, len(group), 2)
    ]
    figures("The same, adapting to two lessons at a time", answers(in_twos, adapt=True))
    crossed = folds(train + dev, [n % FOLDS for n in range(len(train + dev))])
    figures("Cross-validated", answers(crossed))
    figures("The same with `--adapt`", answers(crossed, adapt=True))

    crossed_dev = [(program, [each for each in held if each in dev]) for program, held in crossed]
    with (data / "mathdial" / "test.jsonl").open(encoding="utf-8") as file:
        others = [
            posr.Item(id="?", text=t) for t in dict.fromkeys(json.loads(line)["question"] for line in file)
        ]
    changes = {"None": lambda lesson: lesson, **CHANGES}
    changes["A list of 200 items"] = lambda lesson: among(lesson, others[: 200 - len(lesson.reference)])
    for name, change in changes.items():
        row(name, *(mean(answers(splits, change)) for splits in (thirty, crossed_dev)))
    row("Lines linked to the wrong worksheet", *map(linked_on_wrong_worksheets, (thirty, crossed_dev)))


def worksheets(data):
    train, dev = lessonlink(data)
    splits = folds(train + dev, [lesson.reference.name for lesson in train + dev])
    figures("Worksheet absent from training", answers(splits))
    figures("The same with `--adapt`", answers(splits, adapt=True))


def ablations(data):
    train, dev = lessonlink(data)
    for name, (target, replacement) in ABLATIONS.items():
        with patch(f"posr_dspy.methods.local.{target}", replacement):
            figures(name, answers([(fit(train), dev)]))


def domains(data):
    figures(
        "QMSum dev",
        answers([(posr.load_program(domain="meeting"), posr.read_dataset(data / "qmsum", "dev"))]),
    )
    lectures = posr.read_dataset(data / "mavils", "dev")
    splits = folds(lectures, [n % FOLDS for n in range(len(lectures))], "lecture")
    row(
        "MaViLS, accuracy on labelled lines",
        len(lectures),
        with_interval(answers(splits), "labelled_accuracy"),
    )


if __name__ == "__main__":
    studies = {study.__name__: study for study in (lessons, worksheets, ablations, domains)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(studies):
        sys.exit(f"{__doc__} The studies are {', '.join(studies)}.")
    for chosen in sys.argv[2:] or studies:
        studies[chosen](Path(sys.argv[1]))
