"""Make the baselines' built-in programs again: `python evals/fit_baselines.py data`."""

import sys
from pathlib import Path

from posr_dspy.compiling.fitting import fit_program
from posr_dspy.methods.registry import SEGMENTERS
from posr_dspy.programs.program import BUILTIN, Program
from posr_dspy.readers.datasets import read_dataset

CUE_WORDS = ["top10", "top20"]
BY_WORDS = ["jaccard", "tfidf", "bm25", "lsa", "flsa"]
# MaViLS has no train split, so lectures take their cue words from meetings.
PLAN = [
    ("lesson", "lessonlink", [*CUE_WORDS, *BY_WORDS, "stage-avg", "stage-max", "colbert"]),
    ("meeting", "qmsum", [*CUE_WORDS, *BY_WORDS]),
    ("lecture", "qmsum", CUE_WORDS),
]


def fit(data):
    for domain, dataset, names in PLAN:
        lessons = read_dataset(data / dataset, "train")
        for name in names:
            # A built-in file holds one part, and only its import path names a segmenter alone.
            method = f"posr_dspy.methods.{SEGMENTERS[name]}" if name in SEGMENTERS else f"gold+{name}"
            fit_program(Program(method, domain), lessons).save(BUILTIN / domain / f"{name}.json")


def link_all_lecture_talk(names):
    """A lecture is nearly always on some slide, so its threshold is 0 and is not fitted."""
    for name in names:
        program = Program(f"gold+{name}", "lecture")
        retriever = program.module.retriever
        retriever.load_state(retriever.dump_state() | {"state": {"threshold": 0}})
        program.save(BUILTIN / "lecture" / f"{name}.json")


if __name__ == "__main__":
    fit(Path(sys.argv[1]))
    link_all_lecture_talk(BY_WORDS)
