"""Fit a baseline: the segmenter's boundary words, and the score below which the retriever links nothing.

python optimizers/thresholds.py data/lessonlink baseline.json
"""

import sys

import posr_dspy as posr

data, out = sys.argv[1:]

program = posr.fit_program(posr.Program("top20+bm25"), posr.read_dataset(data, "train"), seed=0)
print(f"Threshold: {program.module.retriever.state.threshold}")
program.save(out)
