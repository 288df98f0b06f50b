"""Fit the baselines' built-in programs again: `python evals/fit_baselines.py data`.

Each is fitted on a train split alone. MaViLS has none, so lectures get what was fitted on meetings.
"""

import sys
from pathlib import Path

from posr_dspy.compiling.fitting import fit_program
from posr_dspy.methods.registry import SEGMENTERS
from posr_dspy.programs.program import BUILTIN, Program
from posr_dspy.readers.datasets import read_dataset

BY_WORDS = ["top10", "top20", "jaccard", "tfidf", "bm25", "lsa", "flsa"]
PLAN = [
    ("lesson", "lessonlink", [*BY_WORDS, "stage-avg", "stage-max", "colbert"]),
    ("meeting", "qmsum", BY_WORDS),
    ("lecture", "qmsum", BY_WORDS),
]


def main(data):
    for domain, dataset, names in PLAN:
        lessons = read_dataset(data / dataset, "train")
        for name in names:
            # A built-in file holds one part, and only its import path names a segmenter alone.
            method = f"posr_dspy.methods.{SEGMENTERS[name]}" if name in SEGMENTERS else f"gold+{name}"
            fit_program(Program(method, domain), lessons).save(BUILTIN / domain / f"{name}.json")
            print(domain, name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
